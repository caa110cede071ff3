"""Web search, over whichever of the configured services answers."""

from bot.web.search.client import Search, service_names
from bot.web.search.service import Hit, SearchService, SearchUnavailable, SpendingRefused, Toll

__all__ = ["Hit", "Search", "SearchService", "SearchUnavailable", "SpendingRefused", "Toll", "service_names"]
