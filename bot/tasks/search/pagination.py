"""The order of a task's searches: page 1 of every query, then deeper where a query keeps bringing new sites."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from pydantic import BaseModel

from bot.settings import Settings
from bot.tasks.search.queries import SearchQuery
from bot.web.addresses import site_of
from storage.tables import Task


class SearchRequest(NamedTuple):
    query: SearchQuery
    page: int


class OpenQuery(BaseModel):
    """A query whose last page brought a new site."""

    page: int  # the next to ask for


class Outage(BaseModel):
    reason: str
    waited: float = 0  # seconds for which the task has had nothing else to do


class SearchState(BaseModel):
    """Stored with the task, in the transaction that stores each page's hits."""

    answered: list[str] = []  # queries that have no more to give
    asking: dict[str, OpenQuery] = {}
    dry: int = 0  # first pages in a row that brought no new site
    sites: list[str] = []  # that search has brought. The task may have had some already, by a link or from its notebook
    outage: Outage | None = None

    @classmethod
    def of(cls, task: Task) -> Self:
        return cls.model_validate(task.search)

    def save(self, task: Task) -> None:
        task.search = self.model_dump()

    def due(self, queries: Sequence[SearchQuery], settings: Settings) -> list[SearchRequest]:
        """The next requests: those that must be made even if none brings a new site."""
        if len(self.sites) >= settings.max_sites:
            return []
        begun = {*self.answered, *self.asking}
        first_pages = [SearchRequest(query, 1) for query in queries if query.text not in begun]
        if first_pages and self.dry < settings.dry_queries:
            return first_pages[: settings.dry_queries - self.dry]
        deeper = [SearchRequest(query, self.asking[query.text].page) for query in queries if query.text in self.asking]
        shallowest = min((request.page for request in deeper), default=0)
        return [request for request in deeper if request.page == shallowest]

    def note(self, request: SearchRequest, urls: Sequence[str], settings: Settings) -> None:
        """Take in a page's hits."""
        new_sites = sorted(set(map(site_of, urls)).difference(self.sites))
        self.sites += new_sites
        self.outage = None
        if request.page == 1:
            self.dry = 0 if new_sites else self.dry + 1
        if new_sites and request.page < settings.search_pages:
            self.asking[request.query.text] = OpenQuery(page=request.page + 1)
        else:
            self.asking.pop(request.query.text, None)
            self.answered.append(request.query.text)


def next_search(task: Task, queries: Sequence[SearchQuery], settings: Settings) -> SearchRequest | None:
    """None when searching is over."""
    return next(iter(SearchState.of(task).due(queries, settings)), None)


def search_on(task: Task) -> None:
    """Give a search that had run dry its remaining queries."""
    SearchState.of(task).model_copy(update={"dry": 0}).save(task)
