"""Reads a site for the posts that are new since the schedule's last report."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import ClassVar

from bot.agents.credits import Payer
from bot.agents.roles import Role
from bot.flows import posts
from bot.flows.execution.outbound import hold_reading
from bot.flows.posts import Post
from bot.flows.step_kind import Context, Done, Result, StepGap, StepKind, StepWork, Then, digest
from bot.tasks.search.billing import search_toll
from bot.tasks.sign_ins import access_to
from bot.tasks.tools import Tools
from bot.web.access import SiteAccess
from bot.web.addresses import site_of
from bot.web.fetcher import FetchCause, FetchFailed
from bot.web.search import SearchFault
from storage.tables import StoredAgent

_SHOWN, _SHOWN_AT_FIRST, _REMEMBERED = 10, 5, 1000


@dataclass(frozen=True)
class _Site:
    url: str
    company: str
    access: SiteAccess | None
    told: list[str] | None  # the keys of the posts that were reported; None before the first report


class _Posts(StepKind):
    needs: ClassVar[tuple[str, ...]] = ("web",)
    lists_links_in = "items"

    def _visit(self, url: str, company: str, context: Context) -> Result:
        access = None
        if context.author.role >= Role.MEMBER:
            access = access_to(context.store, context.tools.secret_store, context.run.agent_id, site_of(url))
        told = _memory(context).get(url)
        site = _Site(url, company, access, told if isinstance(told, list) else None)
        return StepWork(partial(_report, context.tools, context.store.agents.get(context.run.agent_id), site))


class News(_Posts):
    """List the `items` (title, link, date, lead) on a page that the schedule has not yet reported, also as `text`."""

    name = "news"
    reaches_hosts = True

    url: str

    def describe(self) -> str:
        return f"Read what is new on {self.url}"

    def run(self, context: Context) -> Result:
        return hold_reading(context, self.url, self.describe()) or self._visit(self.url, "", context)


class CompanyNews(_Posts):
    """The same for a company's own site, which is searched for until a report has been made from it."""

    name = "company_news"
    internal = True
    needs = ("web", "search")

    company: str

    def describe(self) -> str:
        return f"Find the site of {self.company}, and read its news"

    def run(self, context: Context) -> Result:
        url = _memory(context).get(_site_key(self.company))
        return self._visit(str(url), self.company, context) if url else StepWork(partial(self._search, context))

    async def _search(self, context: Context) -> Result:
        tools = context.tools
        toll = partial(search_toll, tools.billing, Payer(context.run.agent_id), "search")
        try:
            hits = await tools.search.page(f"{self.company} official site", None, 1, toll=toll)
        except SearchFault as fault:
            return StepGap(f"I could not search for the site of {self.company}. {fault}")
        if (url := posts.own_site(self.company, hits)) is None:
            return StepGap(f"I found no site of {self.company}. Change the schedule, and give its address.")
        return Then(partial(self._visit, url, self.company))


async def _report(tools: Tools, agent: StoredAgent, site: _Site) -> Result:
    host = site_of(site.url) or site.url
    listed = await _listed(tools, site)
    if isinstance(listed, FetchFailed):
        advice = f" An admin can give me access with /access {host} cookie." if listed.cause is FetchCause.LOGIN else ""
        return StepGap(f"{host} was not read: {listed.detail.rstrip('.')}.{advice}")
    if not listed:
        return StepGap(f"I see no list of posts on {site.url}. Name the page that has them.")
    keyed = {_key(post): post for post in listed}
    new = _latest_first([post for key, post in keyed.items() if key not in (site.told or ())])
    most = _SHOWN_AT_FIRST if site.told is None else _SHOWN
    opened = [await posts.opened(tools, post, host, site.access) for post in new[:most]]
    shown = _latest_first(await posts.summarised(tools, agent, opened))
    state = "the latest" if site.told is None else f"{len(new)} new" if new else "nothing new"
    heading = f"{site.company} ({host}): {state}" if site.company else f"{host}: {state}"
    lines = [heading, *map(_entry, shown)]
    if site.told is not None and len(new) > most:
        lines.append(f"And {len(new) - most} more on {site.url}")
    # End stores this with the report, so that nothing counts as told that was not.
    remember: dict[str, object] = {site.url: list(dict.fromkeys([*keyed, *(site.told or ())]))[:_REMEMBERED]}
    remember |= {_site_key(site.company): site.url} if site.company else {}
    items = [asdict(post) for post in (*shown, *new[most:])]
    return Done({"items": items, "text": "\n".join(lines), "remember": remember}, heading)


async def _listed(tools: Tools, site: _Site) -> list[Post] | FetchFailed:
    """A front page sells, so the posts are taken from its news or blog, unless earlier reports were of the page."""
    page = await posts.load(tools, site.url, site.access)
    if isinstance(page, FetchFailed):
        return page
    own = posts.posts_on(page)
    was_reported = bool(own) and sum(_key(post) in (site.told or ()) for post in own) > len(own) / 2
    if own and (was_reported or not posts.is_front_page(site.url)):
        return own
    found: list[Post] = []
    for url in posts.news_pages(page, tools.lexicon):
        news = await posts.load(tools, url, site.access if site_of(url) == site_of(site.url) else None)
        if isinstance(news, FetchFailed):
            if site.told and not found:  # the front page's links would all pass for new posts
                return news
        else:
            found += posts.posts_on(news)
    return found or own


def _memory(context: Context) -> dict[str, object]:
    schedule = context.store.runs.schedule(context.run.schedule_id) if context.run.schedule_id else None
    return schedule.memory if schedule else {}


def _site_key(company: str) -> str:
    return f"site of {company.casefold()}"


def _key(post: Post) -> str:
    return digest(post.link or post.title)


def _latest_first(listed: list[Post]) -> list[Post]:
    """Where some have no date, the site's own order is the best guess."""
    return sorted(listed, key=lambda post: post.date, reverse=True) if all(post.date for post in listed) else listed


def _entry(post: Post) -> str:
    title = f"{post.shown_date}: {post.title}" if post.shown_date else post.title
    return "\n  ".join(filter(None, [f"• {title}", post.lead, post.link]))
