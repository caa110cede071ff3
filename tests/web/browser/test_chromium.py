import subprocess
import sys

import pytest

from bot.settings import Settings
from bot.web.browser import chromium
from bot.web.browser.driver import Browser
from bot.web.fetcher import FetchCause, FetchFailed


@pytest.mark.parametrize(
    ("settings", "installed", "advice"),
    [
        ({"browser": False}, True, "SPADEWORK_BROWSER=true"),
        ({}, False, "spadework[browser]"),
        ({}, True, "No Chromium was found"),
        ({"chromium": "absent/chromium"}, True, "SPADEWORK_CHROMIUM names no program"),
    ],
)
async def test_a_missing_browser_says_how_to_get_one(server, fetcher, monkeypatch, settings, installed, advice):
    monkeypatch.setattr(chromium, "find_spec", lambda name: installed)
    monkeypatch.setattr(chromium, "_NAMES", ("absent/chrome",))
    async with Browser(Settings(**settings), fetcher) as browser:
        assert advice in browser.missing
        assert await browser.render(server.url) == FetchFailed(FetchCause.UNUSABLE, browser.missing)
    assert server.paths == []


async def test_a_chromium_that_does_not_start_counts_as_missing(server, fetcher):
    pytest.importorskip("playwright")
    server.reply("/")
    async with Browser(Settings(chromium=sys.executable), fetcher) as browser:
        assert browser.missing is None
        assert "could not be started" in (await browser.render(server.url)).detail
        assert "could not be started" in browser.missing


def test_chromium_is_given_no_secrets(monkeypatch):
    monkeypatch.setenv("SPADEWORK_BRAVE_KEY", "hidden")
    assert "hidden" not in chromium.environment().values()


def test_heavy_libraries_are_imported_only_when_used():
    check = "import sys, bot.web.browser.driver; print(*{'playwright', 'pdfplumber', 'openpyxl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check]).strip() == b""
