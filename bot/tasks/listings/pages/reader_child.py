"""Reads pages, here or in a process of the reader pool."""

import copyreg
import gc
import os
import signal
import threading
import traceback
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from multiprocessing import parent_process
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from bot.extraction.page import Cell, Page, PageLink, Record
from bot.extraction.profiles.memory import SiteMemory, read_on_site
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon, load_lexicon
from bot.language.synonyms import reading_lexicon

_YOUNG_OBJECTS = 50_000

Reading = tuple[Page, SiteMemory]  # with the site's memory after it
Answer = tuple[Page, SiteMemory | None] | Exception  # a memory that is unchanged is not sent back


class ReaderFault(Exception):
    """With the traceback from the other process."""


class Unread(NamedTuple):
    html: str
    url: str
    memory: SiteMemory
    item: bool
    group: str = ""  # of the list that it should continue


def read(page: Unread, brief: Brief, lexicon: Lexicon) -> Reading:
    fields, words = _terms(brief, lexicon)
    return read_on_site(page.html, page.url, fields, words, page.memory, item=page.item, group=page.group)


@lru_cache(maxsize=8)
def _terms(brief: Brief, lexicon: Lexicon) -> tuple[tuple[str, ...], Lexicon]:
    return tuple(brief.needed_fields), reading_lexicon(brief, lexicon)


def _reduced(
    kind: type, fields: Callable[[object], tuple[object, ...]], value: object
) -> tuple[type, tuple[object, ...]]:
    return kind, fields(value)


_lexicon = cache(load_lexicon)


def start(words: Path) -> None:
    """Prepares a process of the pool."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the bot, which then ends the pool
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(_YOUNG_OBJECTS)
    for kind in (Cell, PageLink, Record):  # by default, each object's slots are looked up and sent by name
        copyreg.pickle(kind, partial(_reduced, kind, attrgetter(*kind.__match_args__)))
    _lexicon(words)
    gc.freeze()


def _end_with_parent() -> None:
    """A pool's process would otherwise outlive a bot that is killed."""
    if parent := parent_process():
        parent.join()
        os._exit(0)


def read_all(brief: Brief, words: Path, pages: Sequence[Unread]) -> list[Answer]:
    readings: list[Answer] = []
    for unread in pages:
        try:
            page, memory = read(unread, brief, _lexicon(words))
            readings.append((page, None if memory == unread.memory else memory))
        except Exception:
            readings.append(ReaderFault(traceback.format_exc()))
    return readings
