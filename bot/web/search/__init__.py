"""Web search, over whichever of the configured services answers."""

from bot.web.search.catalog import service_names
from bot.web.search.client import Search
from bot.web.search.service import Hit, SearchBlocked, SearchFault, SearchUnavailable, SpendingRefused, Toll

__all__ = [
    "Hit",
    "Search",
    "SearchBlocked",
    "SearchFault",
    "SearchUnavailable",
    "SpendingRefused",
    "Toll",
    "service_names",
]
