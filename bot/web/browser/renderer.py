"""Lets a page's scripts run until it has settled, and takes what it shows."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from playwright.async_api import BrowserContext, Error, Frame, Page

from bot.web.addresses import request_url
from bot.web.browser.actions import Actions, BrowserViews
from bot.web.browser.relay import Relay
from bot.web.fetcher import SENT_TO_SIGN_IN, FetchCause, Fetched, FetchFailed, is_sign_in

QUIET_SECONDS = 0.5  # with no request and no change in the text
EMPTY_SECONDS = 4  # how long a page with little text is given, for a script on a timer
RESTLESS_SECONDS = 4  # how long the text may keep changing with no request, as a clock's does
LITTLE_TEXT = 200
NO_TEXT = 80  # "Loading" and a logo
MAX_SCROLLS = 10
MAX_FRAMES = 10
MAX_PRESSES = 100

_BEAT = 0.05
_CHANGING_LINES = 2  # a count and a button; if more go, the items were replaced
# A second wall, behind Chromium's arguments.
_WITHOUT_SOCKETS = "for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) delete window[name]"
# On a busy machine, a request can take long to reach the relay. The page knows of it at once.
_COUNT_REQUESTS = """{
    const open = Symbol.for("open requests"), {fetch} = window, {send} = XMLHttpRequest.prototype;
    const end = () => window[open]--;
    window[open] = 0;
    window.fetch = (...asked) => (window[open]++, fetch(...asked).finally(end));
    XMLHttpRequest.prototype.send = function (body) {
        window[open]++;
        this.addEventListener("loadend", end, {once: true});
        send.call(this, body);
    };
}"""
_IS_LOADING = '() => document.readyState !== "complete" || window[Symbol.for("open requests")] > 0'
_TEXT_LENGTH = "() => document.body ? document.body.innerText.length : 0"
_SCROLL = """() => {
    const before = scrollY;
    scrollTo(0, document.documentElement.scrollHeight);
    return scrollY !== before;
}"""
_TEXT = "() => document.body ? document.body.innerText : ''"
_CHOOSE = """choices => choices.filter(([name, value]) => {
    const select = [...document.querySelectorAll("select")].find(each => !each.form && (each.name || each.id) === name);
    if (!select) return false;
    select.value = value;
    for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, {bubbles: true}));
    return true;
}).length"""
_PRESS = """([labels, anyTag]) => {
    const words = each => (each.innerText || each.value || each.ariaLabel || "").trim().split(/\\s+/).join(" ");
    const submits = each => each.closest("form") && each.closest("button:not([type=button]), input[type=submit]");
    const usable = each => each.getClientRects().length && !each.closest(":disabled, .disabled, [aria-disabled=true]");
    const control = [...document.querySelectorAll(anyTag ? "a, button, input, div, span, li" : "button")]
        .findLast(each => each.childElementCount < 5 && labels.includes(String(words(each)).toLowerCase()));
    if (!control || submits(control) || !usable(control)) return false;
    control.click();
    return true;
}"""
_CONTENT = """([limit, framed]) => {
    if (framed) for (const link of document.links) link.setAttribute("href", link.href);
    const html = framed ? document.body.innerHTML : document.documentElement.outerHTML;
    return html.length <= limit ? html.toWellFormed() : null;
}"""


async def rendered(
    context: BrowserContext, relay: Relay, url: str, actions: Actions, seconds: float, max_chars: int
) -> BrowserViews | FetchFailed:
    """At the deadline, what is shown by then is taken."""
    deadline = time.monotonic() + seconds
    await context.add_init_script(_WITHOUT_SOCKETS)
    await context.add_init_script(_COUNT_REQUESTS)
    page = await context.new_page()
    await context.route("**/*", partial(relay.take, page))
    await page.goto(url, wait_until="commit", timeout=0)
    length = await _settled(page, relay, deadline)
    if actions.choices and await page.evaluate(_CHOOSE, actions.choices):
        await _settled(page, relay, deadline, is_loaded=True)
        await page.evaluate(_PRESS, [actions.apply_labels, False])
        length = await _settled(page, relay, deadline)
    html = await _content(page, max_chars)
    for _ in range(MAX_SCROLLS):
        if relay.verdict or time.monotonic() > deadline or not await page.evaluate(_SCROLL):
            break
        before, length = length, await _settled(page, relay, deadline)
        if length <= before:  # some lists drop their top as they are scrolled
            break
        html = await _content(page, max_chars)
    earlier: list[str] = []
    is_exhausted = False
    if actions.more_label and html:
        (*earlier, html), is_exhausted = await _pressed(page, relay, actions.more_label, html, deadline, max_chars)
    address = request_url(page.url)
    if relay.verdict:
        return relay.verdict
    if address is None:
        return FetchFailed(FetchCause.UNUSABLE, "its scripts lead to something that is not a web page")
    if is_sign_in(address) and not is_sign_in(url):
        return SENT_TO_SIGN_IN
    if html is None:
        return FetchFailed(FetchCause.UNUSABLE, f"larger than {max_chars:,} characters once its scripts have run")
    if length < LITTLE_TEXT and relay.is_waiting:
        return FetchFailed(FetchCause.DOWN, f"what its scripts asked for did not come in {seconds:g} s")
    if length < NO_TEXT and relay.loss:
        return relay.loss
    return BrowserViews([Fetched(address, f"<!doctype html>{each}") for each in (*earlier, html)], is_exhausted)


async def _pressed(
    page: Page, relay: Relay, label: str, html: str, deadline: float, max_chars: int
) -> tuple[list[str], bool]:
    """What the page showed while its control was pressed, and whether that ran out."""
    views, text = [html], await page.evaluate(_TEXT)
    for presses in range(MAX_PRESSES):
        losses = relay.losses
        if not await page.evaluate(_PRESS, [[label.lower()], True]):
            return views, presses > 0
        await _settled(page, relay, deadline, is_loaded=True)
        before, text, shown = text, await page.evaluate(_TEXT), await _content(page, max_chars)
        if shown is None or relay.verdict or relay.losses > losses or time.monotonic() > deadline:
            break
        if text == before:
            return views, presses > 0
        is_added = len(text) > len(before) and _lost_lines(before, text) <= _CHANGING_LINES
        views = [*views[:-1], shown] if is_added else [*views, shown]
        if sum(map(len, views)) > max_chars:
            break
    return views, False


def _lost_lines(before: str, after: str) -> int:
    return len(set(before.splitlines()) - set(after.splitlines()))


async def _settled(page: Page, relay: Relay, deadline: float, *, is_loaded: bool = False) -> int:
    """The length of the text. Stillness is counted in looks, which a busy machine slows as it slows the page."""
    started = time.monotonic()
    length = still_looks = 0
    while (now := time.monotonic()) < deadline and not relay.verdict:
        await asyncio.sleep(_BEAT)
        before, length = length, max(await _lengths(page))
        still_looks = 0 if length != before or await _is_loading(page) else still_looks + 1
        quiet = min(relay.quiet_seconds, now - started)
        needed = EMPTY_SECONDS if length < LITTLE_TEXT and not is_loaded else QUIET_SECONDS
        if quiet >= needed and (still_looks * _BEAT >= QUIET_SECONDS or quiet >= RESTLESS_SECONDS):
            break
    return length


async def _is_loading(page: Page) -> bool:
    with suppress(Error):  # between two pages
        return bool(await page.evaluate(_IS_LOADING))
    return True


async def _lengths(page: Page) -> list[int]:
    return [await _text_length(frame) for frame in page.frames[:MAX_FRAMES]]


async def _text_length(frame: Frame) -> int:
    if frame.parent_frame and not request_url(frame.url):
        return 0  # one that has not loaded would keep us waiting
    try:
        return int(await frame.evaluate(_TEXT_LENGTH))
    except Error as error:
        if frame.page.is_closed() or "crashed" in error.message:
            raise
        return 0  # between two pages


async def _content(page: Page, max_chars: int) -> str | None:
    """With the content of a frame that says more than the page around it."""
    html: str | None = await page.evaluate(_CONTENT, [max_chars, False])
    frames = page.frames[:MAX_FRAMES]
    lengths = [await _text_length(frame) for frame in frames]
    fullest = frames[lengths.index(max(lengths))]
    if html and fullest is not page.main_frame:
        with suppress(Error):
            inner = await fullest.evaluate(_CONTENT, [max_chars - len(html), True])
            return inner and f"{html.removesuffix('</body></html>')}<div>{inner}</div></body></html>"
    return html
