"""The real child process, with a stub in place of the ddgs package."""

import asyncio
import json
import os
import sys
from itertools import pairwise

import pytest

from bot.settings import Settings
from bot.web.search import SearchBlocked, SearchHit, SearchUnavailable
from bot.web.search.ddgs_engine import ENGINES, DdgsEngine, region_of
from bot.web.search.service import CONTROL_QUERY

FIRST, SECOND = ENGINES[:2]
STUB = """
import json, os, pathlib, time
from .exceptions import DDGSException

FOLDER = pathlib.Path(__file__).parents[1]

class DDGS:
    def __init__(self, timeout):
        pass

    def text(self, query, **options):
        with (FOLDER / "calls").open("a") as calls:
            print(json.dumps({"query": query, "pid": os.getpid(), "time": time.time(), **options}), file=calls)
        (FOLDER / "variables").write_text(" ".join(os.environ))
        mood = json.loads((FOLDER / "moods").read_text()).get(options["backend"])
        if mood == "hung":
            time.sleep(60)
        if mood == "offline":
            raise DDGSException("ConnectError")
        if mood == "blocked" or query == "nothing":
            raise DDGSException("No results found.")
        return [{"href": f"https://{options['backend']}.example/", "title": query, "body": "text"}]
"""


class Stub:
    def __init__(self, folder):
        self.folder = folder
        (folder / "ddgs").mkdir()
        (folder / "ddgs/__init__.py").write_text(STUB)
        (folder / "ddgs/exceptions.py").write_text("class DDGSException(Exception): pass")
        (folder / "ddgs/results.py").write_text("class TextResult: _normalizers = {}")
        (folder / "calls").touch()
        self.offer(ENGINES)
        self.set_moods({})

    def offer(self, engines):
        (self.folder / "ddgs/engines.py").write_text(f"ENGINES = {{'text': {engines}}}")

    def set_moods(self, moods):
        (self.folder / "moods").write_text(json.dumps(moods))

    def calls(self, field):
        return [json.loads(line)[field] for line in (self.folder / "calls").read_text().splitlines()]


@pytest.fixture
def stub(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return Stub(tmp_path)


@pytest.fixture
def ddgs(stub, new_search):
    return new_search()


async def test_it_is_the_default_and_asks_one_engine_for_a_whole_page(ddgs, stub):
    assert await ddgs.page("Alcalá", "es", 1) == [SearchHit(f"https://{FIRST}.example/", "Alcalá", "text")]
    asked = [stub.calls(field) for field in ("backend", "region", "page", "max_results")]
    assert asked == [[FIRST], ["es-es"], [1], [None]]


async def test_duckduckgo_is_asked_for_page_1_only_and_the_next_engine_from_its_own(ddgs, stub):
    await ddgs.page("land", None, 3)
    assert list(zip(stub.calls("backend"), stub.calls("page"), strict=True)) == [
        ("duckduckgo", 1),
        (SECOND, 1),
        (SECOND, 2),
    ]


async def test_it_gets_the_proxy_and_none_of_the_bots_keys(ddgs, stub, monkeypatch):
    monkeypatch.setenv("DDGS_PROXY", "http://proxy.example")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    await ddgs.page("Alcalá", "es", 1)
    variables = (stub.folder / "variables").read_text().split()
    assert "DDGS_PROXY" in variables and "OPENAI_API_KEY" not in variables


async def test_it_backs_up_searxng_only_when_named(server, stub, new_search):
    with pytest.raises(SearchUnavailable):
        await new_search(searxng_url=server.url).page("land", None, 1)
    assert stub.calls("query") == []
    assert await new_search(searxng_url=server.url, search_services="searxng,ddgs").page("land", None, 1)


async def test_an_empty_page_is_believed_after_a_paced_control_query(stub, new_search):
    assert await new_search(search_delay=0.3).page("nothing", None, 1) == []
    assert stub.calls("query") == ["nothing", CONTROL_QUERY]
    assert all(later - earlier >= 0.3 for earlier, later in pairwise(stub.calls("time")))


async def test_new_queries_avoid_a_blocked_engine(ddgs, stub):
    stub.set_moods({FIRST: "blocked"})
    await ddgs.page("plots", None, 1)
    stub.set_moods({})
    await ddgs.page("farms", None, 1)
    assert stub.calls("backend") == [FIRST, FIRST, SECOND, SECOND]


@pytest.mark.parametrize("mood", ["blocked", "offline"])
async def test_no_working_engine_is_an_outage(ddgs, stub, mood):
    stub.set_moods(dict.fromkeys(ENGINES, mood))
    with pytest.raises(SearchUnavailable, match="SPADEWORK_SEARXNG_URL") as outage:
        await ddgs.page("land", None, 1)
    assert isinstance(outage.value, SearchBlocked) == (mood == "blocked")


async def test_an_engine_that_ddgs_has_dropped_is_skipped(ddgs, stub):
    stub.offer(ENGINES[1:])
    await ddgs.page("land", None, 1)
    assert stub.calls("backend") == [SECOND]


@pytest.mark.skipif(sys.platform == "win32", reason="signal 0 is POSIX")
async def test_a_hung_child_is_killed(ddgs, stub):
    stub.set_moods({FIRST: "hung"})
    searching = asyncio.create_task(ddgs.page("land", None, 1))
    while not stub.calls("pid"):
        await asyncio.sleep(0.01)
    searching.cancel()
    await asyncio.wait([searching])
    with pytest.raises(ProcessLookupError):
        os.kill(stub.calls("pid")[0], 0)


async def test_the_real_library_leaves_an_address_as_the_engine_gave_it(server, tmp_path, monkeypatch):
    address = "https://land.example/plots%20for%20sale/a+b?q=1%262"
    server.reply("/", f'<div class="body"><h2>Plots</h2><a href="{address}">For sale</a></div>')
    to_loopback = f"from ddgs.engines.duckduckgo import Duckduckgo\nDuckduckgo.search_url = {server.url!r}\n"
    # Python would only warn of an error here, and the search would then go out.
    (tmp_path / "sitecustomize.py").write_text(
        f"import os\ntry:\n exec({to_loopback!r})\nexcept Exception:\n os._exit(1)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("DDGS_PROXY", server.url)
    results = await DdgsEngine("duckduckgo", Settings()).page("land", None, 1)
    assert results.hits == [SearchHit(address, "Plots", "For sale")]


def test_the_region_follows_the_language():
    regions = {None: "us-en", "en": "us-en", "de": "de-de", "es-MX": "mx-es", "sv": "se-sv"}
    assert {language: region_of(language) for language in regions} == regions
