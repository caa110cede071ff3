"""The real child process, with a stub in place of the ddgs package."""

import asyncio
import json
import os
import sys
from itertools import pairwise

import pytest

from bot.settings import Settings
from bot.web.search import Hit, Search, SearchUnavailable
from bot.web.search.ddgs_engine import ENGINES, Ddgs, region_of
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
        (folder / "calls").touch()
        self.offer(ENGINES)
        self.set_moods({})

    def offer(self, engines):
        (self.folder / "ddgs/engines.py").write_text(f"ENGINES = {{'text': {engines}}}")

    def set_moods(self, moods):
        (self.folder / "moods").write_text(json.dumps(moods))

    def calls(self, field):
        return [json.loads(line)[field] for line in (self.folder / "calls").read_text().splitlines()]


@pytest.fixture(autouse=True)
def stub(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return Stub(tmp_path)


@pytest.fixture
def ddgs():
    return Ddgs(Settings(), gap=0)


async def test_it_is_the_default_and_asks_one_engine_for_a_whole_page(stub):
    async with Search(Settings()) as search:
        assert await search.page("Alcalá", "es", 3) == [Hit(f"https://{FIRST}.example/", "Alcalá", "text")]
    asked = [stub.calls(field) for field in ("backend", "region", "page", "max_results")]
    assert asked == [[FIRST], ["es-es"], [3], [None]]


async def test_it_gets_the_proxy_and_none_of_the_bots_keys(stub, monkeypatch):
    monkeypatch.setenv("DDGS_PROXY", "http://proxy.example")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    async with Search(Settings()) as search:
        await search.page("Alcalá", "es", 1)
    variables = (stub.folder / "variables").read_text().split()
    assert "DDGS_PROXY" in variables and "OPENAI_API_KEY" not in variables


async def test_it_backs_up_searxng_only_when_named(server, stub):
    async with Search(Settings(searxng_url=server.url)) as search:
        with pytest.raises(SearchUnavailable):
            await search.page("land", None, 1)
    assert stub.calls("query") == []
    async with Search(Settings(searxng_url=server.url, search_services="searxng,ddgs")) as search:
        assert await search.page("land", None, 1)


async def test_an_empty_page_is_believed_after_a_paced_control_query(stub):
    assert await Ddgs(Settings(), gap=0.3).page("nothing", None, 1) == []
    assert stub.calls("query") == ["nothing", CONTROL_QUERY]
    assert all(later - earlier >= 0.3 for earlier, later in pairwise(stub.calls("time")))


async def test_a_query_keeps_its_engine_while_new_ones_avoid_a_blocked_one(ddgs, stub):
    await ddgs.page("land", None, 1)
    stub.set_moods({FIRST: "blocked"})
    await ddgs.page("plots", None, 1)
    stub.set_moods({})
    for query, number in [("land", 2), ("plots", 2), ("farms", 1)]:
        await ddgs.page(query, None, number)
    assert stub.calls("backend")[-3:] == [FIRST, SECOND, SECOND]


@pytest.mark.parametrize("mood", ["blocked", "offline"])
async def test_no_working_engine_is_an_outage(ddgs, stub, mood):
    stub.set_moods(dict.fromkeys(ENGINES, mood))
    with pytest.raises(SearchUnavailable, match="SPADEWORK_SEARXNG_URL"):
        await ddgs.page("land", None, 1)


async def test_an_engine_that_ddgs_has_dropped_is_skipped(ddgs, stub):
    stub.offer(ENGINES[1:])
    await ddgs.page("land", None, 1)
    assert stub.calls("backend") == [SECOND]


@pytest.mark.skipif(sys.platform == "win32", reason="signal 0 is POSIX")
async def test_a_hung_child_is_killed_and_its_engine_avoided(ddgs, stub):
    stub.set_moods({FIRST: "hung"})
    searching = asyncio.create_task(ddgs.page("land", None, 1))
    while not stub.calls("pid"):
        await asyncio.sleep(0.01)
    searching.cancel()
    await asyncio.wait([searching])
    with pytest.raises(ProcessLookupError):
        os.kill(stub.calls("pid")[0], 0)
    assert (await ddgs.page("land", None, 1))[0].url == f"https://{SECOND}.example/"


def test_the_region_follows_the_language():
    regions = {None: "us-en", "en": "us-en", "de": "de-de", "es-MX": "mx-es", "sv": "se-sv"}
    assert {language: region_of(language) for language in regions} == regions
