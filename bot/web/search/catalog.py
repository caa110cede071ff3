"""The search services that the settings choose."""

from bot.settings import Settings
from bot.web.search.brave import Brave
from bot.web.search.ddgs_engine import ENGINES, DdgsEngine
from bot.web.search.searxng import Searxng
from bot.web.search.service import SearchService
from bot.web.search.tavily import Tavily


def service_names(settings: Settings) -> list[str]:
    """In the order in which they are asked."""
    if settings.search_services:
        return list(dict.fromkeys(name.lower() for name in settings.search_services))
    paid = [name for name, key in (("brave", settings.brave_key), ("tavily", settings.tavily_key)) if key]
    return ["searxng", *paid] if settings.searxng_url else [*paid, "ddgs"]


def services_for(settings: Settings) -> list[SearchService]:
    """Raises ValueError if the settings name a service that does not exist or is not set up."""
    return [service for name in service_names(settings) for service in _services(name, settings)]


def _services(name: str, settings: Settings) -> list[SearchService]:
    match name:
        case "ddgs":
            return [DdgsEngine(engine, settings) for engine in ENGINES]
        case "searxng" if settings.searxng_url:
            return [Searxng(settings.searxng_url, settings)]
        case "brave" if settings.brave_key:
            return [Brave(settings.brave_key, settings)]
        case "tavily" if settings.tavily_key:
            return [Tavily(settings.tavily_key, settings)]
        case "searxng" | "brave" | "tavily":
            needed = "SEARXNG_URL" if name == "searxng" else f"{name.upper()}_KEY"
            raise ValueError(f"SPADEWORK_SEARCH_SERVICES names {name}, so SPADEWORK_{needed} must be set.")
    raise ValueError(f'SPADEWORK_SEARCH_SERVICES names "{name}"; the services are searxng, brave, tavily and ddgs.')
