"""Deletes old cards, once the user has seen how many and has said yes."""

import re
from dataclasses import dataclass

from bot.agents.roles import Role
from bot.clock import local_time
from bot.conversation.command import Command
from bot.conversation.commands.schedules.management import standing
from bot.conversation.commands.tasks.choice import TaskCommand, numbered_task
from bot.conversation.commands.tasks.control import Resume
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.options import No
from bot.conversation.pending import confirm
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import task_number
from bot.flows.schedules import goal_of
from bot.flows.step_kind import digest
from bot.messages import bold
from bot.notebook.query.views import STATUSES
from bot.tasks.kinds import task_kind
from bot.tasks.messages.reports import name_of, post_progress
from bot.tasks.state import Status
from bot.wording import counted
from storage.tables import Task

_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_USUAL_DAYS = 30
_AGE = re.compile(r"\b([0-9]{1,4}|an?|one) ?(day|week|month|year)s?\b")
_APPROVAL = re.compile(rf"yes ({'|'.join(STATUSES)}) ([0-9]{{1,11}}) ([0-9a-f]{{16}})")
_PADDING = re.compile(
    r"\b(?:task #?[0-9]+|older|than|old|not|seen|read|for|in|of|from|the|my|that|are|cards|over|more)\b"
)
_USAGE = "Say which cards: /prune older than 90 days, /prune 3 rejected, /prune gone, or /prune 3 all."
_TASKS_SHOWN = 10


@dataclass(frozen=True)
class _Choice:
    status: str
    before: int  # the time before which a card was last read
    cards: dict[Task, list[str]]
    spared: int  # that a user typed or corrected

    @property
    def count(self) -> int:
        return len({key for keys in self.cards.values() for key in keys})

    @property
    def seal(self) -> str:
        """An approval is of exactly these cards."""
        return digest(repr([(task.id, keys) for task, keys in self.cards.items()]))


class Prune(TaskCommand):
    """Delete cards, once the user has seen how many and has said yes."""

    title = "Delete results"

    which: str = ""  # "older than 90 days", "rejected", "all"

    def run(self, turn: Turn) -> None:
        text = " ".join(self.which.lower().split())
        number = self.task or task_number(text, turn.lexicon)
        _offer(turn, number, _choose(turn, number, *_read(text, turn.store.now)))


class PruneApproved(TaskCommand):
    status: str
    before: int
    seal: str

    def run(self, turn: Turn) -> None:
        if self.status not in STATUSES:
            raise Refusal(_USAGE)
        chosen = _choose(turn, self.task, self.status, self.before)
        if chosen.seal == self.seal and chosen.cards:
            _delete(turn, chosen)
        else:
            _offer(turn, self.task, chosen, "Those are no longer the cards that I asked about, so I deleted nothing. ")


@slash("prune", HelpTopic.RESULTS, "Delete old cards, once you approve: 'older than 90 days'", "which", numbers="task")
def _prune(line: SlashArguments) -> Command:
    text = " ".join(line.words)
    if approval := _APPROVAL.fullmatch(text):
        return PruneApproved(task=line.number, status=approval[1], before=int(approval[2]), seal=approval[3])
    if text == "no":
        return No()
    names_no_task = text.startswith(tuple(_DAYS))  # "/prune 30 days"
    return Prune(which=line.whole) if names_no_task else Prune(task=line.number, which=text)


def _read(text: str, now: float) -> tuple[str, int]:
    age, words = _AGE.search(text), _PADDING.sub("", _AGE.sub("", text)).split()
    if len(words) > 1 or not set(words) <= STATUSES.keys():
        raise Refusal(f"I deleted nothing. {_USAGE}")
    days = _DAYS[age[2]] * (int(age[1]) if age[1].isdigit() else 1) if age else _USUAL_DAYS
    is_any_age = age is None and (words or "task" in text) and "old" not in text.split()
    return words[0] if words else "all", max(int(now) + 1 if is_any_age else int(now) - days * 86400, 0)


def _choose(turn: Turn, number: int | None, status: str, before: int) -> _Choice:
    """With no number, of all the user's tasks, and for an admin of all the agent's. Running ones are left alone."""
    if number is None:
        tasks = turn.visible_tasks() if turn.person.role is Role.ADMIN else turn.own_tasks()
    elif (tasks := [numbered_task(turn, number, manage=True)])[0].status == Status.RUNNING:
        raise Refusal(f"{name_of(tasks[0])} is running, and would find the cards again. Pause it first.")
    results, ranks = turn.store.results, [each.rank for each in STATUSES[status]]
    cards: dict[Task, list[str]] = {}
    spared = 0
    for task in (task for task in tasks if task.status != Status.RUNNING):
        if (
            not task_kind(task).has_rows
            and status == "all"
            and (keys := turn.store.research.all_older(task.id, before))
        ):
            cards[task] = keys
        for card in results.cards(task.agent_id, [task.id], results.card_keys(task.agent_id, [task.id], ranks)):
            if all(cell["at"] < before for seen, _ in card for cell in seen.cells.values()):
                if any(judged.edits or judged.source_id is None for _, judged in card):
                    spared += 1
                else:
                    cards.setdefault(task, []).append(card[0][0].card_key)
    return _Choice(status, before, cards, spared)


def _offer(turn: Turn, number: int | None, choice: _Choice, opening: str = "") -> None:
    which = "" if choice.status == "all" else f" ({choice.status})"
    if choice.before < turn.store.now - 3600:
        which += f" last read before {local_time(choice.before, turn.zone):%Y-%m-%d}"
    spared = f"\nI keep {counted(choice.spared, 'card')} that someone typed or corrected." * bool(choice.spared)
    if not choice.cards:
        raise Refusal(f"{opening}No task of yours has cards{which} to delete, running ones aside. {_USAGE}{spared}")
    listed = [f"\n{name_of(task)}: {len(keys):,}" for task, keys in choice.cards.items()]
    listed[_TASKS_SHOWN:] = [f"\nAnd {len(listed) - _TASKS_SHOWN:,} more tasks."] * (len(listed) > _TASKS_SHOWN)
    approved = PruneApproved(task=number, status=choice.status, before=choice.before, seal=choice.seal)
    asking = confirm(approved, "Yes, delete them", "No, keep them")
    excel = Export(task=number, notebook=number is None, format="xlsx").button("Excel first")
    question = bold(f"Delete {counted(choice.count, 'card')}{which} for good?")
    watched = {step.settings["task"] for each in standing(turn) for step in goal_of(each).steps if step.kind == "watch"}
    if choice.status != "gone" and (again := [str(task.id) for task in choice.cards if task.id in watched]):
        spared += f"\nThe watch on task {', '.join(again)} will store again those that its sites still list."
    turn.ask(asking, opening, question, *listed, spared, "\nSay yes or no.", buttons=(excel,))


def _delete(turn: Turn, choice: _Choice) -> None:
    store = turn.store
    freed = sum(
        store.views.delete_cards(task, keys) if task_kind(task).has_rows else store.research.forget(task.id)
        for task, keys in choice.cards.items()
    )
    size = store.agents.count_cards(turn.agent.id, -freed)
    paused = [task for task in choice.cards if task.status == Status.PAUSED]
    for task in paused:
        post_progress(store, task)
    shared = f" Other tasks still have {choice.count - freed:,} of them." * (freed < choice.count)
    turn.say(
        f"I deleted {counted(choice.count, 'card')}.{shared}",
        f" The notebook holds {size:,} of {turn.settings.max_cards:,}.",
        buttons=tuple(Resume(task=task.id).button(f"Continue task {task.id}") for task in paused[-3:]),
    )
