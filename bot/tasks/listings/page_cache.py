"""Keeps what was read from a page, so that a later round need only ask whether the page has changed."""

import zlib

from pydantic import TypeAdapter, ValidationError

from bot.extraction.page import Page
from bot.web.fetcher import Fetched
from storage.tables import Visit
from storage.tables.watches import Copy

_PAGE = TypeAdapter(Page)


def copy_of(visit: Visit, fetched: Fetched, page: Page, now: float) -> Copy:
    packed = zlib.compress(_PAGE.dump_json(page, exclude_defaults=True))
    return Copy(source_id=visit.source_id, key=visit.key, conditions=dict(fetched.conditions), page=packed, at=now)


def page_in(copy: Copy) -> Page | None:
    """None if another version's reader made it in another shape."""
    try:
        return _PAGE.validate_json(zlib.decompress(copy.page))
    except ValidationError:
        return None
