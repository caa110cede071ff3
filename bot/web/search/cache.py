"""Keeps each query's pages of hits for a day, for every task and worker."""

import asyncio
import hashlib
from contextlib import suppress
from functools import partial

from pydantic import BaseModel

from bot.web.search.service import SearchHit
from storage.database import Database
from storage.errors import StorageError
from storage.store import Store

_NO_AGENT = 0
KEEP_SECONDS = 23 * 3600  # just under a day, so that a daily schedule searches afresh


class ResultPage(BaseModel):
    service: str
    hits: list[SearchHit]
    is_last: bool


class _Pages(BaseModel):
    pages: list[ResultPage] = []


def key_of(query: str, language: str | None) -> str:
    """A digest, so that the cache holds nobody's words."""
    return hashlib.sha256(f"{language} {query}".encode(errors="replace")).hexdigest()


class ResultCache:
    """Writes in the background, so that a search does not wait behind a crawl's transactions."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: dict[str, _Pages] = {}
        self._saving: asyncio.Task[None] | None = None

    async def get(self, key: str) -> list[ResultPage]:
        if unsaved := self._unsaved.get(key):
            return list(unsaved.pages)
        stored = await self._database.read(lambda store: store.searches.get(key, since=store.now - KEEP_SECONDS))
        return _Pages.model_validate(stored or {}).pages

    def put(self, key: str, pages: list[ResultPage]) -> None:
        self._unsaved[key] = _Pages(pages=list(pages))
        if self._saving is None or self._saving.done():
            self._saving = asyncio.create_task(self._save())

    async def close(self) -> None:
        if self._saving:
            await self._saving

    async def _save(self) -> None:
        while batch := dict(self._unsaved):
            with suppress(StorageError):  # the queries are then asked again
                await self._database.write_bulk(partial(_store, batch), _NO_AGENT)
            self._unsaved = {key: pages for key, pages in self._unsaved.items() if pages is not batch.get(key)}


def _store(batch: dict[str, _Pages], store: Store) -> None:
    store.searches.forget(before=store.now - KEEP_SECONDS)
    store.searches.put({key: pages.model_dump() for key, pages in batch.items()}, store.now)
