"""Works, in the browser, the filters and the "load more" for which a page names no address."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.extraction.page import Page
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.tasks.listings.navigation.form_queries import queries_for
from bot.tasks.listings.navigation.relevance import Relevance
from bot.tasks.listings.trail import Trail, shape_of
from bot.web.browser.actions import Actions, BrowserViews
from bot.web.outcomes import Fetched, FetchFailed

Act = Callable[[Actions], Awaitable[BrowserViews | FetchFailed]]
Read = Callable[[Fetched], Awaitable[Page]]


def needs_press(page: Page) -> bool:
    control = page.navigation.control
    has_all = page.stated_total is not None and page.stated_total <= len(page.records)
    return bool(control and control.label and not (control.url or page.next_url or has_all))


async def with_more(page: Page, act: Act, read: Read, actions: Actions | None = None) -> Page:
    """The page with all that its control brings. The control stays on it unless it was pressed to the end."""
    control = page.navigation.control
    views = await act(replace(actions or Actions(), more_label=control.label)) if control else None
    if not isinstance(views, BrowserViews):
        return page
    expected, shown = Trail(shape=shape_of(page)), [await read(view) for view in views.pages]
    lists = [each for each in shown if expected.is_shape_of(each)]
    records = {(each.text, *each.cells.items()): each for view in lists or [page] for each in view.records}
    is_whole = views.is_exhausted and len(lists) == len(shown)
    navigation = replace(page.navigation, control=None if is_whole else control)
    is_cut = any(each.is_cut for each in lists)
    return replace(page, records=list(records.values()), navigation=navigation, is_cut=is_cut)


def filter_for(page: Page, brief: Brief, relevance: Relevance, lexicon: Lexicon) -> tuple[Actions, str] | None:
    """The one setting of the page's scripted selects that the brief calls for, and its words."""
    form = next((form for form in page.navigation.forms if form.method == "script"), None)
    queries = queries_for(form, brief, relevance) if form else []
    if len(queries) != 1 or not queries[0].labels:
        return None
    labels = tuple(word.lower() for word in lexicon.words("navigation", "search"))
    return Actions(tuple(queries[0].values.items()), labels), ", ".join(queries[0].labels)


async def filtered(page: Page, actions: Actions, words: str, act: Act, read: Read) -> Page:
    """The page under that setting, or as it was if the setting changed nothing."""
    views = await act(actions)
    after = await read(views.pages[-1]) if isinstance(views, BrowserViews) else page
    if not after.records or after.records == page.records:
        return page
    after = replace(after, heading=f"{after.heading} | {words}")
    return await with_more(after, act, read, actions) if needs_press(after) else after
