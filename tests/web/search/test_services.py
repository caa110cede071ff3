import asyncio
import json

import pytest
from aiohttp import web

from bot.web.search import SearchBlocked, SearchHit, SearchUnavailable
from bot.web.search.service import CONTROL_QUERY, SearchResults, SearchService

HIT = SearchHit("https://land.example/", "Land", "Plots for sale")
RESULT = {"url": HIT.url, "title": HIT.title, "content": HIT.snippet}


class Scripted(SearchService):
    def __init__(self, name, answer):
        self.name, self.answer = name, answer
        self.pages = []

    async def page(self, query, language, number):
        self.pages.append(number)
        if self.answer == "never":
            await asyncio.Event().wait()
        if isinstance(self.answer, str):
            raise SearchUnavailable(self.answer)
        return SearchResults(self.answer)


@pytest.fixture
def searxng_page(new_search):
    return lambda url, **settings: new_search(searxng_url=url, **settings).page("terreno & más", "es", 1)


async def test_a_service_that_never_answers_is_ended_and_then_asked_last(new_search):
    silent, sound = Scripted("silent", "never"), Scripted("sound", [HIT])
    search = new_search([silent, sound], search_timeout=0.05)
    assert await search.page("land", None, 1) == [HIT]
    assert await search.page("farms", None, 1) == [HIT]
    assert silent.pages == [1]


async def test_empty_is_an_answer(new_search):
    spare = Scripted("spare", [HIT])
    assert await new_search([Scripted("empty", []), spare]).page("land", None, 1) == []
    assert spare.pages == []


async def test_an_outage_gives_every_reason_and_ends_when_a_service_is_back(new_search):
    broken = Scripted("broken", "It is broken.")
    search = new_search([Scripted("silent", "never"), broken], search_timeout=0.05)
    with pytest.raises(SearchUnavailable, match=r"no answer in 0\.05 s.*It is broken"):
        await search.page("land", None, 1)
    broken.answer = [HIT]
    assert await search.page("land", None, 1) == [HIT]


async def test_a_service_that_takes_over_begins_at_its_first_page(new_search):
    first, second = Scripted("first", [HIT]), Scripted("second", [HIT])
    search = new_search([first, second])
    await search.page("land", None, 2)
    first.answer = "It is blocked."
    await search.page("land", None, 4)
    assert (first.pages, second.pages) == ([1, 2, 3], [1, 2])


async def test_results_serve_every_caller_and_process_for_a_day(new_search, clock):
    service = Scripted("service", [HIT])
    async with new_search([service]) as search:
        assert await asyncio.gather(search.page("land", "es", 1), search.page("land", "es", 1)) == [[HIT], [HIT]]
    clock.now += 22 * 3600
    async with new_search([service]) as search:
        assert await search.page("land", "es", 1) == [HIT]
        await search.page("land", "es", 2)
    assert service.pages == [1, 2]
    clock.now += 2 * 3600
    await new_search([service]).page("land", "es", 1)
    assert service.pages == [1, 2, 1]


@pytest.mark.parametrize("names", ["altavista", "searxng"])
def test_a_service_that_cannot_work_is_refused_at_the_start(new_search, names):
    with pytest.raises(ValueError, match="SPADEWORK_SEARCH_SERVICES"):
        new_search(search_services=names)


@pytest.mark.parametrize("ending", ["", "/", "/search"])
async def test_searxng_is_asked_on_its_private_address_and_its_hits_are_cleaned(server, searxng_page, ending):
    results = [RESULT | {"url": f"{HIT.url}?utm_source=x"}, RESULT, {"url": "magnet:?x"}, {"title": None}]
    server.reply("/search", json.dumps({"results": results}))
    assert await searxng_page(server.url + ending) == [HIT]
    assert dict(server.requests[0].query) == {"q": "terreno & más", "format": "json", "pageno": "1", "language": "es"}


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (403, "", "search.formats"),
        (429, "", "limiter"),
        (502, "", "SPADEWORK_SEARXNG_URL"),
        (200, "<html>", "not a list of results"),
        (200, "{}", "not a list of results"),
        (200, '{"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]}', "brave: CAPTCHA"),
    ],
)
async def test_searxng_trouble_is_never_an_empty_page(server, searxng_page, status, body, advice):
    server.reply("/search", body, status=status)
    with pytest.raises(SearchUnavailable, match=advice) as trouble:
        await searxng_page(server.url)
    assert isinstance(trouble.value, SearchBlocked) == (status == 429 or "CAPTCHA" in body)


async def test_one_failing_engine_is_no_outage(server, searxng_page):
    async def answer(request):
        results = [RESULT] if request.query["q"] == CONTROL_QUERY else []
        return web.json_response({"results": results, "unresponsive_engines": [["brave", "timeout"]]})

    server.handlers["/search"] = answer
    assert await searxng_page(server.url) == []


async def test_a_stalled_searxng_is_ended(server, searxng_page):
    server.reply("/search", after=60)
    with pytest.raises(SearchUnavailable, match="SearXNG gave no answer"):
        await searxng_page(server.url, search_timeout=0.1)
