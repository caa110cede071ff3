"""Keeps what was read from a page, so that a later round or task need only ask whether the page has changed."""

import hashlib
import zlib
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version

from pydantic import TypeAdapter, ValidationError

from bot.extraction.page import Page
from bot.language.brief import Brief
from bot.tasks.listings.frontier import AS_ITEMS
from storage.tables import Visit
from storage.tables.watches import Copy

_PAGE = TypeAdapter(Page)
_SETTLED_SECONDS = 60  # a page may change again within the second that its date names, and clocks differ
_own_version = cache(lambda: version("spadework"))


def reader_of(brief: Brief, realm: str, *, has_model: bool, is_signed_in: bool) -> str:
    """A digest of what a reading depends on besides the page. Only a task with the same one may use a copy."""
    terms = (_own_version(), sorted(brief.needed_fields), brief.synonyms, realm, has_model, is_signed_in)
    return hashlib.sha256(repr(terms).encode(errors="replace")).hexdigest()[:16]


def copy_of(visit: Visit, reader: str, conditions: dict[str, str], page: Page, now: float) -> Copy | None:
    """None if the site gave no sound way to ask."""
    sound = {name: value for name, value in conditions.items() if name != "If-Modified-Since" or _is_old(value, now)}
    if not sound:
        return None
    packed, reader = zlib.compress(_PAGE.dump_json(page, exclude_defaults=True)), _for_visit(reader, visit)
    return Copy(source_id=visit.source_id, key=visit.key, conditions=sound, page=packed, at=now, reader=reader)


def page_in(copy: Copy, visit: Visit, reader: str) -> Page | None:
    """None if it was read in another way, or stored in another shape."""
    try:
        return _PAGE.validate_json(zlib.decompress(copy.page)) if copy.reader == _for_visit(reader, visit) else None
    except ValidationError:
        return None


def _for_visit(reader: str, visit: Visit) -> str:
    return f"{reader} item" if visit.role in AS_ITEMS else reader


def _is_old(date: str, now: float) -> bool:
    try:
        return parsedate_to_datetime(date).timestamp() < now - _SETTLED_SECONDS
    except (ValueError, OverflowError):
        return False
