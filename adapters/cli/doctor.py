"""`spadework doctor`: what is ready, and how to mend what is not. It stores nothing, so it can run beside the bot."""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from difflib import get_close_matches
from pathlib import Path

from dotenv import dotenv_values

from adapters.cli.live_checks import chat_checks, page_checks
from adapters.cli.model_checks import model_checks
from adapters.configuration import StartError, load_settings
from adapters.platforms import configured
from adapters.wiring import url_of
from bot.agents.roles import TERMINAL_USER
from bot.delivery.ports import SetupCheck
from bot.flows.capabilities import Capability, StoredCapabilities, capabilities, known_to
from bot.language.lexicon import WordFileError, load_lexicon
from bot.settings import Settings
from bot.web.mail import MailError, operators_account
from bot.web.search import SearchUnavailable
from bot.web.search.catalog import services_for
from bot.web.search.service import CONTROL_QUERY, SearchService
from bot.web.search.throttle import Throttle
from storage.database import Database
from storage.errors import StorageError
from storage.queries.agents import FIRST_AGENT


async def examine(*, search_the_web: bool, pay_the_model: bool, page: str | None, chat: str) -> list[SetupCheck]:
    try:
        settings = load_settings()
    except StartError as error:
        return [SetupCheck("Settings", False, str(error))]
    platforms = configured(settings)
    asked = await asyncio.gather(
        _search(settings, search_the_web),
        model_checks(settings, may_pay=pay_the_model, each_kind=page is not None),
        *(each.checks() for each in platforms),
    )
    checks = [_home(settings.home), _database(settings), _words(settings), *_notices(settings), *_misspelt()]
    checks += [check for found in asked for check in found]
    if page is not None:
        checks += await page_checks(settings, page)
    if page is not None or chat:
        checks += await chat_checks(platforms, chat)
    if not platforms:
        advice = "None has a token. `find` and `chat` need none; `serve` needs one, or SPADEWORK_HTTP_PORT."
        checks.append(SetupCheck("Platforms", True, advice))
    return checks


def _home(home: Path) -> SetupCheck:
    nearest = next(folder for folder in (home, *home.absolute().parents) if os.path.lexists(folder))
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return SetupCheck("Home", True, str(home))
    return SetupCheck("Home", False, f"Can't write to {nearest}. Set SPADEWORK_HOME to a folder of yours.")


def _database(settings: Settings) -> SetupCheck:
    try:
        url = url_of(settings)
        if url.get_backend_name() == "sqlite" and not os.path.lexists(str(url.database)):
            return SetupCheck("Database", True, f"{url.database} will be made at the first start.")
        database = Database(url, time.time)
        try:
            database.check()
        finally:
            database.close()
    except StorageError as error:
        return SetupCheck("Database", False, str(error))
    return SetupCheck("Database", True, url.set(query={}).render_as_string(hide_password=True))


def _words(settings: Settings) -> SetupCheck:
    try:
        return SetupCheck("Word files", True, ", ".join(sorted(load_lexicon(settings.home / "words").languages)))
    except WordFileError as error:
        return SetupCheck("Word files", False, str(error))


def _notices(settings: Settings) -> list[SetupCheck]:
    try:
        operators_account(settings)
    except MailError as fault:
        return [SetupCheck("SPADEWORK_SMTP", False, str(fault))]
    return []


def _misspelt() -> Iterator[SetupCheck]:
    known = [f"SPADEWORK_{name.upper()}" for name in Settings.model_fields]
    for name in sorted({*map(str.upper, (*os.environ, *dotenv_values(".env", encoding="utf-8-sig")))} - {*known}):
        if name.startswith("SPADEWORK_"):
            likely = "".join(f" Did you mean {each}?" for each in get_close_matches(name, known, n=1, cutoff=0.8))
            yield SetupCheck(name, False, f"There is no such setting, so it does nothing.{likely}")


def list_capabilities() -> list[Capability]:
    """As "what can you do" gives them. What can't be read is left to the checks to name."""
    try:
        settings = load_settings()
    except StartError:
        return []
    known = StoredCapabilities(time.time())
    with suppress(StorageError):
        url = url_of(settings)
        if url.get_backend_name() != "sqlite" or os.path.lexists(str(url.database)):
            with closing(Database(url, time.time)) as database:
                known = asyncio.run(
                    database.read(lambda store: known_to(store, store.agents.get(FIRST_AGENT), TERMINAL_USER))
                )
    return capabilities(settings, known)


async def _search(settings: Settings, search_the_web: bool) -> list[SetupCheck]:
    try:
        services = services_for(settings)
    except ValueError as error:
        return [SetupCheck("Search", False, str(error))]
    return await asyncio.gather(*(_search_service(settings, service, search_the_web) for service in services))


async def _search_service(settings: Settings, service: SearchService, search_the_web: bool) -> SetupCheck:
    try:
        if not (search_the_web or service.name == "SearXNG"):
            return SetupCheck(
                "Search", True, f"{service.name}, not tried. `spadework doctor --search` sends one query."
            )
        results = await Throttle(service, settings).page(CONTROL_QUERY, "en", 1)
    except SearchUnavailable as error:
        return SetupCheck("Search", False, str(error))
    finally:
        await service.close()
    return SetupCheck("Search", True, f"{service.name} answered a test query, with {len(results.hits)} hits.")
