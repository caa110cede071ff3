"""Works through search queries for as long as they bring new sites."""

from collections.abc import Sequence

from pydantic import BaseModel

from bot.settings import Settings
from bot.tasks.search.queries import Query
from bot.tasks.sources import FOUND, add_sources
from storage.store import Store
from storage.tables import Task


class Asking(BaseModel):
    """A query that has more result pages."""

    page: int = 1
    hits: list[str] = []
    is_fruitful: bool = False  # new sites came while it was asked. Among queries asked together, luck picks the finder
    is_over: bool = False

    def turn(self, urls: Sequence[str], settings: Settings) -> list[str]:
        """Note a page's hits, and return the fresh ones."""
        fresh = [url for url in urls if url not in self.hits]
        self.hits += fresh
        self.page += 1
        # Past its last page, a service gives nothing or repeats itself.
        self.is_over = not fresh or self.page > settings.search_pages
        return fresh


class SearchState(BaseModel):
    """Stored with the task, in the transaction that stores each page's hits."""

    answered: list[str] = []
    dry: int = 0  # answered queries in a row that brought no new site
    asking: dict[str, Asking] = {}

    @classmethod
    def of(cls, task: Task) -> "SearchState":
        return cls.model_validate(task.search)

    @property
    def page(self) -> int:
        """The result page that the next query has come to."""
        return next((each.page for each in self.asking.values()), 1)

    def due(self, queries: Sequence[Query], settings: Settings) -> list[Query]:
        """The next queries: those that must be asked even if all turn out dry."""
        answered = set(self.answered)
        return [query for query in queries if query.text not in answered][: max(settings.dry_queries - self.dry, 0)]


def next_search(task: Task, queries: Sequence[Query], settings: Settings) -> Query | None:
    """None when searching is over."""
    return next(iter(SearchState.of(task).due(queries, settings)), None)


def save_hits(store: Store, settings: Settings, task: Task, pages: Sequence[tuple[Query, list[str]]]) -> SearchState:
    """Each query's pages come in order."""
    state = SearchState.of(task)
    fresh = [url for query, urls in pages for url in state.asking.setdefault(query.text, Asking()).turn(urls, settings)]
    is_fruitful = bool(add_sources(store, settings, task, fresh, FOUND))
    for text, asking in list(state.asking.items()):
        asking.is_fruitful |= is_fruitful
        if asking.is_over:
            del state.asking[text]
            state.answered.append(text)
            state.dry = 0 if asking.is_fruitful else state.dry + 1
    task.search = state.model_dump()
    return state


def search_on(task: Task) -> None:
    """Give a search that had run dry its remaining queries."""
    task.search = SearchState(answered=SearchState.of(task).answered).model_dump()
