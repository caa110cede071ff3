"""Web search, over whichever of the configured services answers."""

from bot.web.search.catalog import service_names
from bot.web.search.client import Search
from bot.web.search.service import SearchBlocked, SearchFault, SearchHit, SearchUnavailable, SpendingRefused, Toll

__all__ = [
    "Search",
    "SearchBlocked",
    "SearchFault",
    "SearchHit",
    "SearchUnavailable",
    "SpendingRefused",
    "Toll",
    "service_names",
]
