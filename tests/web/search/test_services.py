import asyncio
import json

import pytest
from aiohttp import web

from bot.settings import Settings
from bot.web.search import Hit, Search, SearchService, SearchUnavailable
from bot.web.search.service import CONTROL_QUERY

HIT = Hit("https://land.example/", "Land", "Plots for sale")
RESULT = {"url": HIT.url, "title": HIT.title, "content": HIT.snippet}


class Scripted(SearchService):
    def __init__(self, answer):
        self.answer = answer
        self.calls = 0

    async def page(self, query, language, number):
        self.calls += 1
        if self.answer == "never":
            await asyncio.Event().wait()
        if isinstance(self.answer, str):
            raise SearchUnavailable(self.answer)
        return self.answer


async def searxng_page(url, **settings):
    async with Search(Settings(searxng_url=url, **settings)) as search:
        return await search.page("terreno & más", "es", 2)


async def test_a_service_that_never_answers_is_ended_and_then_asked_last():
    silent, sound = Scripted("never"), Scripted([HIT])
    async with Search(Settings(search_timeout=0.05), [silent, sound]) as search:
        assert await search.page("land", None, 1) == [HIT]
        assert await search.page("land", None, 2) == [HIT]
    assert silent.calls == 1


async def test_empty_is_an_answer():
    spare = Scripted([HIT])
    assert await Search(Settings(), [Scripted([]), spare]).page("land", None, 1) == []
    assert spare.calls == 0


async def test_an_outage_gives_every_reason_and_ends_when_a_service_is_back():
    broken = Scripted("It is broken.")
    search = Search(Settings(search_timeout=0.05), [Scripted("never"), broken])
    with pytest.raises(SearchUnavailable, match=r"no answer in 0\.05 s.*It is broken"):
        await search.page("land", None, 1)
    broken.answer = [HIT]
    assert await search.page("land", None, 1) == [HIT]


@pytest.mark.parametrize("names", ["altavista", "searxng"])
def test_a_service_that_cannot_work_is_refused_at_the_start(names):
    with pytest.raises(ValueError, match="SPADEWORK_SEARCH_SERVICES"):
        Search(Settings(search_services=names))


@pytest.mark.parametrize("ending", ["", "/", "/search"])
async def test_searxng_is_asked_on_its_private_address_and_its_hits_are_cleaned(server, ending):
    results = [RESULT | {"url": f"{HIT.url}?utm_source=x"}, RESULT, {"url": "magnet:?x"}, {"title": None}]
    server.reply("/search", json.dumps({"results": results}))
    assert await searxng_page(server.url + ending) == [HIT]
    assert dict(server.requests[0].query) == {"q": "terreno & más", "format": "json", "pageno": "2", "language": "es"}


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
async def test_searxng_trouble_is_never_an_empty_page(server, status, body, advice):
    server.reply("/search", body, status=status)
    with pytest.raises(SearchUnavailable, match=advice):
        await searxng_page(server.url)


async def test_one_failing_engine_is_no_outage(server):
    async def answer(request):
        results = [RESULT] if request.query["q"] == CONTROL_QUERY else []
        return web.json_response({"results": results, "unresponsive_engines": [["brave", "timeout"]]})

    server.handlers["/search"] = answer
    assert await searxng_page(server.url) == []


async def test_a_stalled_searxng_is_ended(server):
    server.reply("/search", after=60)
    with pytest.raises(SearchUnavailable, match="SearXNG gave no answer"):
        await searxng_page(server.url, search_timeout=0.1)
