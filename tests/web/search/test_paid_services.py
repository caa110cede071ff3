import json
import logging
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from bot.settings import Settings
from bot.web.search import SearchBlocked, SearchHit, SearchUnavailable, SpendingRefused, paid_service, service_names

BRAVE, TAVILY = "/res/v1/web/search", "/search"
FROM_BRAVE, FROM_TAVILY = SearchHit("https://a.example/", "A", "Plots"), SearchHit("https://b.example/", "B", "Farms")


def brave_reply(*, more=True):
    results = [{"type": "search_result", "url": FROM_BRAVE.url, "title": "A", "description": "Plots"}]
    return json.dumps({"type": "search", "query": {"more_results_available": more}, "web": {"results": results}})


@pytest.fixture
def paid(server, new_search, monkeypatch):
    async def tavily(request):
        server.posted = await request.json()
        return web.json_response({"results": [{"url": FROM_TAVILY.url, "title": "B", "content": "Farms", "score": 1}]})

    def make(services="brave,tavily", **more):
        keys = {"brave_key": "hidden-1", "tavily_key": " hidden-2\n"}
        return new_search(search_services=services, brave_url=server.url, tavily_url=server.url, **keys, **more)

    monkeypatch.setattr(paid_service, "BURST_PAUSE", 0)
    server.reply(BRAVE, brave_reply())
    server.handlers[TAVILY] = tavily
    return make


class Till:
    def __init__(self, most=1):
        self.most, self.paid = most, []

    @asynccontextmanager
    async def __call__(self, service, price):
        if price > self.most:
            raise SpendingRefused
        yield
        self.paid.append((service, price))


async def test_brave_is_asked_in_its_own_terms(server, paid):
    assert await paid().page("terreno " * 60, "pt-PT", 3) == [FROM_BRAVE]
    request = server.requests[-1]
    assert request.headers["X-Subscription-Token"] == "hidden-1"
    assert request.query["q"].split() == ["terreno"] * 50
    assert [request.query[name] for name in ("count", "offset", "search_lang", "country")] == ["20", "2", "pt-pt", "PT"]


@pytest.mark.parametrize(
    ("tag", "language", "country"),
    [
        ("es-MX", "es", "MX"),
        ("pt-BR", "pt-br", "BR"),
        ("en-GB", "en", "GB"),
        ("es-PE", "es", "ALL"),
        ("es", "es", "ALL"),
    ],
)
async def test_brave_gets_the_querys_country_if_it_knows_it(server, paid, tag, language, country):
    await paid().page("land", tag, 1)
    assert [server.requests[0].query[name] for name in ("search_lang", "country")] == [language, country]


async def test_only_braves_addresses_are_kept(paid):
    search = paid()
    assert [await search.page("land", None, 1) for _ in range(2)] == [[FROM_BRAVE], [SearchHit(FROM_BRAVE.url, "", "")]]


async def test_a_key_backs_up_searxng_and_without_consent_the_block_is_still_told(new_server, paid):
    searxng = await new_server()
    searxng.reply("/search", status=429)
    search = paid("", searxng_url=searxng.url)
    with pytest.raises(SearchBlocked, match="limiter"):
        await search.page("land", None, 1, toll=Till(most=0))
    assert await search.page("land", None, 1, toll=Till()) == [FROM_BRAVE]
    assert await search.outage() is None


async def test_tavily_is_asked_in_its_own_terms_and_for_one_page_only(server, paid):
    search = paid("tavily")
    assert [await search.page("land", "en", number) for number in (1, 2)] == [[FROM_TAVILY], []]
    (request,) = server.requests
    assert (request.method, request.headers["Authorization"]) == ("POST", "Bearer hidden-2")
    assert server.posted == {"query": "land", "max_results": 20, "search_depth": "basic"}


async def test_no_page_is_bought_after_braves_last(server, paid):
    server.reply(BRAVE, brave_reply(more=False))
    search, billing = paid(), Till()
    assert [await search.page("land", None, number, toll=billing) for number in (1, 2)] == [[FROM_BRAVE], []]
    assert billing.paid == [("Brave", 0.005)]


async def test_no_hits_is_an_answer(server, paid):
    server.reply(BRAVE, '{"type": "search"}')
    assert await paid().page("land", "xx", 1) == []
    assert "search_lang" not in server.requests[0].query


@pytest.mark.parametrize(
    ("service", "status", "advice"),
    [
        ("brave", 422, "SPADEWORK_BRAVE_KEY"),
        ("brave", 429, "limit is reached"),
        ("brave", 200, "not a list of results"),
        ("brave", 302, "SPADEWORK_BRAVE_URL"),
        ("tavily", 401, "SPADEWORK_TAVILY_KEY"),
        ("tavily", 432, "limit is reached"),
        ("tavily", 500, "Try again later"),
    ],
)
async def test_trouble_is_explained_unpaid_and_shows_no_key(server, paid, caplog, service, status, advice):
    caplog.set_level(logging.DEBUG)
    for path in (BRAVE, TAVILY):
        server.reply(path, '{"detail": {"error": "hidden-1 hidden-2"}}', status, {"Location": "/elsewhere"})
    billing = Till()
    with pytest.raises(SearchUnavailable, match=advice) as trouble:
        await paid(service).page("land", None, 1, toll=billing)
    assert "hidden" not in str(trouble.value) + caplog.text
    assert billing.paid == []
    assert "/elsewhere" not in server.paths


async def test_a_burst_that_is_refused_is_tried_once_more_and_paid_once(server, paid):
    async def busy_once(request):
        server.reply(BRAVE, brave_reply())
        return web.Response(status=429)

    server.handlers[BRAVE], billing = busy_once, Till()
    assert await paid().page("land", None, 1, toll=billing) == [FROM_BRAVE]
    assert len(billing.paid) == 1


async def test_the_next_service_takes_over_and_only_it_is_paid(server, paid):
    server.reply(BRAVE, status=503)
    billing = Till()
    assert await paid().page("land", None, 1, toll=billing) == [FROM_TAVILY]
    assert billing.paid == [("Tavily", 0.008)]


async def test_an_outage_on_a_later_page_is_not_the_end_of_the_hits(server, paid):
    search = paid("brave")
    await search.page("land", None, 1)
    server.reply(BRAVE, status=503)
    with pytest.raises(SearchUnavailable):
        await search.page("land", None, 2)


async def test_a_refused_toll_sends_nothing_and_lets_a_cheaper_service_answer(server, paid):
    search = paid("tavily,brave")
    with pytest.raises(SpendingRefused):
        await search.page("land", None, 1, toll=Till(most=0))
    assert server.requests == []
    assert await search.page("land", None, 1, toll=Till(most=0.005)) == [FROM_BRAVE]
    assert await search.page("farms", None, 1, toll=Till()) == [FROM_TAVILY]


def test_keys_choose_the_services():
    assert service_names(Settings(tavily_key="a", brave_key="b")) == ["brave", "tavily", "ddgs"]
    assert service_names(Settings(brave_key="b", searxng_url="http://search.example")) == ["searxng", "brave"]


@pytest.mark.parametrize("settings", [{"search_services": "brave"}, {"brave_key": "two words"}])
def test_a_missing_or_malformed_key_is_refused_at_the_start(new_search, settings):
    with pytest.raises(ValueError, match="SPADEWORK_BRAVE_KEY"):
        new_search(**settings)
