"""Reads pages for a busy bot, on another core. Batches come on standard input, and it ends when that does."""

import copyreg
import gc
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from bot.extraction.page import Cell, Link, Page, Record
from bot.extraction.profiles.memory import SiteMemory, read_on_site
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon, load_lexicon
from bot.language.synonyms import reading_lexicon

_YOUNG_OBJECTS = 50_000


class Unread(NamedTuple):
    html: str
    url: str
    memory: SiteMemory
    item: bool
    has_model: bool


def read(page: Unread, brief: Brief, lexicon: Lexicon) -> tuple[Page, SiteMemory]:
    fields, words = _terms(brief, lexicon)
    return read_on_site(page.html, page.url, fields, words, page.memory, item=page.item, has_model=page.has_model)


@lru_cache(maxsize=8)
def _terms(brief: Brief, lexicon: Lexicon) -> tuple[tuple[str, ...], Lexicon]:
    return tuple(brief.needed_fields), reading_lexicon(brief, lexicon)


def _reduced(
    kind: type, fields: Callable[[object], tuple[object, ...]], value: object
) -> tuple[type, tuple[object, ...]]:
    return kind, fields(value)


def main() -> None:
    """Answers each page with what was read, and the memory if that changed; or with a traceback."""
    gc.set_threshold(_YOUNG_OBJECTS)
    for kind in (Cell, Link, Record):  # by default, each object's slots are looked up and sent by name
        copyreg.pickle(kind, partial(_reduced, kind, attrgetter(*kind.__match_args__)))
    lexicon, answers = load_lexicon(Path(sys.argv[1])), sys.stdout.buffer
    gc.freeze()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            brief, pages = pickle.load(sys.stdin.buffer)
            for unread in pages:
                try:
                    page, memory = read(unread, brief, lexicon)
                    answer = pickle.dumps((page, None if memory == unread.memory else memory))
                except Exception:
                    answer = pickle.dumps(traceback.format_exc())
                answers.write(answer)
                answers.flush()
