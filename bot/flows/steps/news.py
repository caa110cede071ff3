"""Reads a page for what is new on it since the schedule's last report."""

from functools import partial

from bot.agents.roles import Role
from bot.extraction.page import Page
from bot.extraction.reader import read_page
from bot.flows.kind import Context, Done, Gap, Kind, Result, Then, Work, digest
from bot.flows.outbound import hold_reading
from bot.tasks.sign_ins import access_to
from bot.web.access import SiteAccess
from bot.web.addresses import site_of
from bot.web.fetcher import Cause, Failed, Fetched
from bot.wording import shorten

_SHOWN, _REMEMBERED = 10, 1000
_HEADLINE_WORDS = 3
_OBSTACLES = {"login": Cause.LOGIN, "captcha": Cause.BLOCKED, "script": Cause.UNUSABLE}


class News(Kind):
    """List the `items` on a page (title and link) that the schedule has not yet reported, also as `text`."""

    name = "news"
    needs = ("web",)
    reaches_hosts = True
    lists_links_in = "items"

    url: str

    def describe(self) -> str:
        return f"Read what is new on {self.url}"

    def run(self, context: Context) -> Result:
        if held := hold_reading(context, self.url, self.describe()):
            return held
        access = None
        if context.author.role >= Role.MEMBER:
            access = access_to(context.store, context.tools.vault, context.run.agent_id, site_of(self.url))
        return Work(partial(self._fetch, context, access))

    async def _fetch(self, context: Context, access: SiteAccess | None) -> Result:
        tools, site = context.tools, site_of(self.url) or self.url
        page = await self._read(context, await tools.fetcher.fetch(self.url, access))
        if isinstance(page, Page) and page.obstacle == "script" and not tools.browser.missing:
            page = await self._read(context, await tools.browser.render(self.url, access))
        if isinstance(page, Page) and page.obstacle:
            page = Failed(_OBSTACLES[page.obstacle], f"it needs a {page.obstacle.replace('script', 'browser')}")
        if isinstance(page, Failed):
            advice = f" An admin can give me access with /access {site} cookie." if page.cause is Cause.LOGIN else ""
            return Gap(f"{site} was not read: {page.detail.rstrip('.')}.{advice}")
        if not (items := _items(page)):
            return Gap(f"I see no list of posts on {self.url}. Name the page that has them.")
        return Then(partial(self._compare, items))

    async def _read(self, context: Context, fetched: Fetched | Failed) -> Page | Failed:
        tools = context.tools
        page = await tools.converter.page(fetched) if isinstance(fetched, Fetched) else fetched
        if isinstance(page, Failed):
            return page
        return await tools.off_loop(partial(read_page, page.text, page.url, tools.lexicon))

    def _compare(self, items: list[dict[str, str]], context: Context) -> Done:
        schedule = context.store.runs.schedule(context.run.schedule_id) if context.run.schedule_id else None
        known: list[str] | None = schedule.memory.get(self.url) if schedule else None
        keyed = {digest(item["link"] or item["title"]): item for item in items}
        new = [item for key, item in keyed.items() if key not in (known or ())]
        heading = "the latest" if known is None else f"{len(new)} new" if new else "nothing new"
        lines = [
            f"{site_of(self.url)}: {heading}",
            *(f"• {each['title']} {each['link']}".strip() for each in new[:_SHOWN]),
        ]
        if known is not None and len(new) > _SHOWN:
            lines.append(f"And {len(new) - _SHOWN} more on {self.url}")
        # End stores this with the report, so that nothing counts as told that was not.
        remember = {self.url: list(dict.fromkeys([*keyed, *(known or ())]))[:_REMEMBERED]}
        return Done({"items": new, "text": "\n".join(lines), "remember": remember}, lines[0])


def _items(page: Page) -> list[dict[str, str]]:
    records = [record.cells for record in page.records if page.kind == "list" and "title" in record.cells]
    pairs = [(str(cells["title"].value), str(cells["link"].value) if "link" in cells else "") for cells in records]
    headlines = (
        (link.text, link.url) for link in page.links if link.in_content and len(link.text.split()) >= _HEADLINE_WORDS
    )
    return [{"title": shorten(title, 140), "link": link} for title, link in pairs or headlines]
