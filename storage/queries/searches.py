"""The cache of web searches."""

from collections.abc import Mapping

from sqlalchemy import delete, select

from storage.queries.base import Queries
from storage.tables import Json
from storage.tables.searches import CachedSearch


class SearchQueries(Queries):
    def get(self, key: str, since: float) -> Json | None:
        query = select(CachedSearch.results).where(CachedSearch.key == key, CachedSearch.at >= since)
        return self._session.scalar(query)

    def put(self, results: Mapping[str, Json], now: float) -> None:
        """A search that gains a page keeps the age of its first."""
        old = delete(CachedSearch).where(CachedSearch.key.in_(results)).returning(CachedSearch.key, CachedSearch.at)
        ages = dict(self._session.execute(old).all())
        rows = [{"key": key, "results": found, "at": ages.get(key, now)} for key, found in results.items()]
        self._insert_new(CachedSearch, rows)

    def forget(self, before: float) -> None:
        self._session.execute(delete(CachedSearch).where(CachedSearch.at < before))
