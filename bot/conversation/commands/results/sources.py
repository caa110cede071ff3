"""The registry of sources: each site with its status, yield and last visit, and what can be done with one."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from bot.agents.roles import Role
from bot.conversation.command import Command, Effect, Number
from bot.conversation.commands.results.answers import task_meant
from bot.conversation.commands.tasks.choice import TaskCommand, numbered_task, require_not_cancelled
from bot.conversation.commands.tasks.control import slots_refusal
from bot.conversation.situation import Situation
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.flows.step_kind import shown_time
from bot.language.requests.sources import open_request
from bot.messages import Span, bold
from bot.notebook.statuses import ResultStatus, SourceStatus
from bot.tasks import lifecycle, sources
from bot.tasks.messages.reports import name_of
from bot.tasks.state import Status, schedule_pass
from bot.web.addresses import site_of
from bot.wording import counted, shorten
from storage.tables import Exclusion, Site, Source, Task

_PAGE, _LONGEST_NAME = 7, 260
_LISTING = re.compile(r"(all|banned|failed)? ?(?:page )?([0-9]{1,9})?")
_BY_NUMBER = re.compile(r"site ([0-9]{1,9})")
_USAGE = (
    "Send /sources for the list, /sources failed, /sources banned, or add, retry, exclude, ban or unban with a site."
)
_FOR_ADMINS = (
    "A ban holds for all of this agent's tasks, so only an admin sets or lifts one. "
    "To leave a site out of your own task, send /sources exclude SITE."
)
_READ = (SourceStatus.CHECKED, SourceStatus.NOT_CHECKED)


@dataclass(frozen=True)
class _SiteEntry:
    site: Site
    sources: list[Source]  # in each task that the user may see, oldest first
    matches: int

    @property
    def has_failed(self) -> bool:
        return not self.site.banned and bool(self.sources) and self.sources[-1].status not in _READ


class ListSources(TaskCommand):
    """List the sites with their status and yield: all, those that could not be read, or the banned ones."""

    effect = Effect.SHOWS
    title = "List the sites"

    which: Literal["all", "failed", "banned"] = "all"
    page: Number = 1
    named: str = ""  # a site that the user asked about

    def run(self, turn: Turn) -> None:
        _list(turn, self)


class SiteCommand(TaskCommand, abstract=True):
    site: str = ""  # its address
    card: Number | None = None  # or its number in the registry, since a name may be too long for a button

    def fits(self, situation: Situation) -> bool:
        """Tells "exclude example.com" from "exclude node.js"."""
        return not self.site or bool(open_request(self.site, situation.lexicon)[1].addresses)

    def name(self, turn: Turn) -> str:
        if self.card is None:
            names = [site_of(address) for address in open_request(self.site, turn.lexicon)[1].addresses]
        else:
            names = [entry.site.name for entry in _entries(turn, None) if entry.site.id == self.card]
        if len(names) != 1 or not names[0] or len(names[0]) > _LONGEST_NAME:
            raise Refusal(f"Name one site, such as example.com. {_USAGE}")
        return names[0]


class ShowSite(SiteCommand):
    """Show what one site has given."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        _show(turn, self.task, self.name(turn))


class AddSource(SiteCommand):
    """Have a task read a site."""

    def run(self, turn: Turn) -> None:
        _add(turn, self.task, self.site)


class RetrySites(SiteCommand):
    """Try a site that could not be read again, or all such sites."""

    title = "Retry the failed sites"

    def run(self, turn: Turn) -> None:
        _retry(turn, self.task, self.name(turn) if self.site or self.card else None)


class ExcludeSite(SiteCommand):
    """Leave a site out of one task."""

    def run(self, turn: Turn) -> None:
        _exclude(turn, self.task, self.name(turn))


class BanSite(SiteCommand):
    """Keep all of the agent's tasks off a site, or lift that ban. Only an admin may."""

    lift: bool = False

    def run(self, turn: Turn) -> None:
        if turn.person.role is not Role.ADMIN:
            raise Refusal(_FOR_ADMINS)
        (_unban if self.lift else _ban)(turn, self.name(turn))


@slash(
    "sources source",
    HelpTopic.RESULTS,
    "List the sites; add, retry, exclude, ban or unban one",
    "action",
    numbers="task",
)
def _sources(line: SlashArguments) -> Command:
    if listing := _LISTING.fullmatch(" ".join(line.words)):
        return ListSources.model_validate({"task": line.number, "which": listing[1] or "all", "page": listing[2] or 1})
    actions = {
        "add": AddSource(),
        "retry": RetrySites(),
        "exclude": ExcludeSite(),
        "ban": BanSite(),
        "unban": BanSite(lift=True),
    }
    command, site = (actions[line.verb], line.rest) if line.verb in actions else (ShowSite(), line.text)
    if card := _BY_NUMBER.fullmatch(site):
        return command.but(task=line.number, card=int(card[1]))
    return command.but(task=line.number, site="" if site in ("all", "failed") else site)


def _entries(turn: Turn, number: int | None) -> list[_SiteEntry]:
    """Those with the most matches first."""
    tasks = turn.visible_tasks() if number is None else [numbered_task(turn, number, manage=False)]
    ids, by_site = {task.id for task in tasks}, defaultdict(list)
    for source in turn.store.sources.of_agent(turn.agent.id):
        if source.task_id in ids:
            by_site[source.site].append(source)
    matches = turn.store.views.yields(ids, ResultStatus.MATCHES.rank)
    sees_all = number is None and turn.person.role >= Role.MEMBER
    sites = (site for site in turn.store.views.registry(turn.agent.id).values() if sees_all or site.name in by_site)
    return sorted(
        (_SiteEntry(site, by_site[site.name], matches.get(site.name, 0)) for site in sites), key=lambda e: -e.matches
    )


def _list(turn: Turn, listing: ListSources) -> None:
    number, which = listing.task, listing.which
    entries = _entries(turn, number)
    kinds = {
        "all": entries,
        "failed": [entry for entry in entries if entry.has_failed],
        "banned": [entry for entry in entries if entry.site.banned],
    }
    pages = max(math.ceil(len(kinds[which]) / _PAGE), 1)
    page = min(max(listing.page, 1), pages)
    shown = kinds[which][(page - 1) * _PAGE : page * _PAGE]
    turns = (("Previous", page - 1), ("Next", page + 1))
    buttons = [listing.but(page=to).button(label) for label, to in turns if 1 <= to <= pages]
    buttons += [ShowSite(task=number, card=entry.site.id).button(shorten(entry.site.name, 40)) for entry in shown]
    buttons += [RetrySites(task=number).button("Retry the failed")] if kinds["failed"] else []
    others = [f", {len(kinds[kind]):,} {kind}" for kind in ("failed", "banned") if kinds[kind]]
    counts = f": {counted(len(entries), 'site')}{''.join(others)}." if entries else ": no sites yet."
    counts += f" None {'has' if which == 'failed' else 'is'} {which}." if entries and not kinds[which] else ""
    listed = f" {which.title()} ones:" * (which != "all" and bool(shown)) + f" Page {page:,} of {pages:,}." * (
        pages > 1
    )
    lines = (piece for entry in shown for piece in ("\n\n", *_lines(turn, entry)))
    turn.say(bold(f"Sources of task {number}" if number else "Sources"), counts, listed, *lines, buttons=tuple(buttons))


def _lines(turn: Turn, entry: _SiteEntry) -> list[str | Span]:
    site, last = entry.site, entry.sources[-1] if entry.sources else None
    status = "banned" if site.banned else f"{last.status}; {shorten(last.reason, 160)}" if last else "never read"
    text = f": {status.rstrip('.; ')}."
    read = max(entry.sources, key=lambda source: (source.items_read, source.pages_read), default=None)
    if read and read.pages_read:
        text += f"\n{counted(entry.matches, 'match', 'matches')}; {counted(read.items_read, 'item')} read"
        text += f" on {counted(read.pages_read, 'page')}."
    if site.visited_at:
        text += f" Last visit: {shown_time(site.visited_at, turn.zone, turn.store.now)}."
    return [bold(site.name), text]


def _show(turn: Turn, number: int | None, name: str) -> None:
    entry = next((entry for entry in _entries(turn, number) if entry.site.name == name), None)
    if entry is None:
        raise Refusal(f"{name} is not among the sources. /sources add {name} has me read it.")
    ban = BanSite(card=entry.site.id, lift=entry.site.banned)
    buttons = [ban.button("Unban" if ban.lift else "Ban")] if turn.person.role is Role.ADMIN else []
    if own := [each.task_id for each in entry.sources if turn.person.owns(turn.store.tasks.existing(each.task_id))]:
        buttons.append(ExcludeSite(task=own[-1], card=entry.site.id).button(f"Exclude from task {own[-1]}"))
    buttons += [RetrySites(card=entry.site.id).button("Retry")] if entry.has_failed else []
    tasks = (
        f"\nTask {each.task_id}: {each.status}, {counted(each.items_read, 'item')}." for each in entry.sources[-10:]
    )
    turn.say(*_lines(turn, entry), *tasks, buttons=tuple(buttons))


def _ban(turn: Turn, name: str) -> None:
    store, agent_id = turn.store, turn.agent.id
    if (site := store.views.registry(agent_id).get(name)) is None:
        if store.agents.count_cards(agent_id) >= turn.settings.max_cards:
            raise Refusal("The notebook is full, so it has no room for that site's card. /prune deletes old cards.")
        store.add(site := Site(agent_id=agent_id, name=name))
        store.agents.count_cards(agent_id, 1)
    site.banned = True
    reading = [each for each in store.sources.of_agent(agent_id) if (each.site, each.status) == (name, _READ[1])]
    for source in reading:
        sources.shut_out(store, source)
    stopped = f" {counted(len(reading), 'task')} stopped reading it." * bool(reading)
    text = f" is banned: no task of this agent reads it.{stopped} The cards from it stay."
    unban = BanSite(card=site.id, lift=True)
    turn.undoable(f"the ban on {name}", unban)
    turn.say(bold(name), text, buttons=(unban.button("Unban"),))


def _unban(turn: Turn, name: str) -> None:
    site = turn.store.views.registry(turn.agent.id).get(name)
    if site is None or not site.banned:
        raise Refusal(f"{name} is not banned. /sources banned lists those that are.")
    site.banned = False
    cut_off = [each for each in turn.store.sources.of_agent(turn.agent.id) if each.site == name]
    cut_off = [each for each in cut_off if sources.is_shut_out(each)]
    for source in cut_off:
        source.reason = "Not read while it was banned"
    buttons = (RetrySites(card=site.id).button("Retry"),) if cut_off else ()
    turn.say(bold(name), " is no longer banned. New tasks may read it.", buttons=buttons)


def _exclude(turn: Turn, number: int | None, name: str) -> None:
    """From the speaker's latest task that has the site, or else their latest."""
    store = turn.store
    own = [task for task in turn.own_tasks() if task.status != Status.CANCELLED]
    if number is None and not own:
        raise Refusal(f"You have no task to leave {name} out of. An admin can ban it for all: /sources ban {name}")
    having = [task for task in own if store.sources.of_sites(task.id, [name])]
    task = _task(turn, number or (having or own)[-1].id)
    store.put(Exclusion(task_id=task.id, site=name))
    for source in store.sources.of_sites(task.id, [name]).values():
        if source.status == SourceStatus.NOT_CHECKED:
            sources.shut_out(store, source)
    text = (
        f" no longer reads {name}. The cards that it has from there stay. To undo this: /sources {task.id} add {name}"
    )
    turn.say(bold(name_of(task)), text)


def _add(turn: Turn, number: int | None, text: str) -> None:
    addresses = open_request(text, turn.lexicon)[1].addresses
    if not addresses:
        raise Refusal("Give the site's address, as in /sources add example.com/listings.")
    names = sorted(set(map(site_of, addresses)))
    task = _task(turn, task_meant(turn, number).id)
    _require_unbanned(turn, names)
    outlook = _go_on(turn, task)
    for exclusion in filter(None, (turn.store.sources.exclusion(task.id, name) for name in names)):
        turn.store.delete(exclusion)
        for source in turn.store.sources.of_sites(task.id, [exclusion.site]).values():
            sources.restart(turn.store, source)
    turn.store.flush()
    sources.add_sources(turn.store, turn.settings, task, addresses, sources.GIVEN)
    turn.say(bold(name_of(task)), f" has {', '.join(names)} among its sources. {outlook}")


def _retry(turn: Turn, number: int | None, name: str | None) -> None:
    _require_unbanned(turn, [name] if name else [])
    tasks = [_task(turn, number)] if number else turn.own_tasks()
    for task in reversed([task for task in tasks if task.status != Status.CANCELLED]):
        unread = [each for each in turn.store.sources.of_task(task.id) if each.status not in _READ]
        barred = turn.store.sources.barred(task)
        if failed := [each for each in unread if name in (None, each.site) and each.site not in barred]:
            outlook = _go_on(turn, _task(turn, task.id))
            task.round += 1  # else the pages that it had read would seem to hold nothing new
            for source in failed:
                sources.restart(turn.store, source)
                source.not_before = 0
            turn.say(bold(name_of(task)), f" tries {name or counted(len(failed), 'site')} again. {outlook}")
            return
    raise Refusal(f"{name or 'No site'} has {'not ' * bool(name)}failed in a task of yours, so nothing has changed.")


def _task(turn: Turn, number: int) -> Task:
    task = numbered_task(turn, number, manage=True)
    require_not_cancelled(task)
    return task


def _require_unbanned(turn: Turn, names: list[str]) -> None:
    if banned := sorted(turn.store.sources.banned(turn.agent.id).intersection(names)):
        raise Refusal(f"{banned[0]} is banned. An admin can lift that: /sources unban {banned[0]}")


def _go_on(turn: Turn, task: Task) -> str:
    if task.status == Status.PAUSED:
        return "The task stays paused; continue it to read on."
    if task.status == Status.RUNNING:
        schedule_pass(turn.store, task)
        return "I read it in this run."
    try:
        lifecycle.resume(turn.store, turn.settings, task)
    except lifecycle.NoSlot as refused:
        raise Refusal(f"I can't reopen task {task.id} now. {slots_refusal(turn, refused)}") from None
    return "The task is running again, and I'll post its spreadsheet anew."
