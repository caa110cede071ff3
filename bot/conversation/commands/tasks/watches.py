"""Offers a watch: a schedule that repeats a finished task."""

import re
from typing import Literal

from bot.conversation.command import Command
from bot.conversation.commands.schedules import goals, management, proposals
from bot.conversation.commands.schedules.management import ShowSchedule, SteerSchedule
from bot.conversation.commands.tasks.choice import NOT_CANCELLED, TaskCommand, named_by, numbered_task
from bot.conversation.commands.tasks.revisions import Revise
from bot.conversation.options import No, choice
from bot.conversation.pending import Confirm
from bot.conversation.recent_work import own_schedules
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.flows.goals import Goal
from bot.flows.schedules import goal_of
from bot.language.plans.changes import is_a_rhythm
from bot.language.plans.routines import with_a_day
from bot.language.plans.words import words_of
from bot.language.requests.parser import narrowed_request
from bot.language.talk import Talk
from bot.language.times import FoundRecurrence, Recurrence, Unsure, find_recurrence, without_spans
from bot.outbox import address_of
from bot.tasks.kinds import task_kind
from bot.tasks.messages.reports import name_of, topic_of
from bot.tasks.state import Status
from bot.wording import counted, shorten
from storage.tables import Task

Steering = Literal["pause", "enable", "delete", "history"]

_STEERING: dict[str, Steering] = {
    "stop": "pause",
    "off": "pause",
    "resume": "enable",
    "delete": "delete",
    "history": "history",
}
_OF_A_WATCH = ("afresh", "watch", "news", "search", "same", "recurring")
_USUAL_TIMING = "every day at 09:00"
_EXAMPLE = 'Say it like "watch this" or "watch task 3 every Monday at 9".'


class Watch(TaskCommand):
    """Repeat a task on a schedule, and report what has changed."""

    title = "Watch for changes"
    asks_first = True
    suits = NOT_CANCELLED

    timing: str = ""  # and any words that name the task
    is_sure: bool = True  # else the sentence means this only if `timing` is a rhythm

    def fits(self, situation: Situation) -> bool:
        return self.is_sure or is_a_rhythm(self.timing, situation.now, situation.lexicon)

    def run(self, turn: Turn) -> None:
        _watch(turn, self.task, self.timing)


class WatchFor(TaskCommand):
    """Watch a task for rows that meet a further condition, which then becomes one of its criteria."""

    suits = NOT_CANCELLED

    condition: str  # "under 100k"

    def fits(self, situation: Situation) -> bool:
        is_new = stems(self.condition) <= stems(" ".join(situation.lexicon.words("watches", "padding"))) | {"else"}
        return bool(situation.of(WorkType.TASK)) and not is_new

    def run(self, turn: Turn) -> None:
        task = _task(turn, self.task, "")
        change = Revise(task=task.id, change=self.condition)
        choices = (choice("Yes, change it and watch", change, Watch(task=task.id)), choice("No", No()))
        question = (
            f"A watch keeps its task's criteria. Shall I add “{shorten(self.condition, 100)}” to {name_of(task)}?"
        )
        turn.ask(Confirm(choices=choices), question)


class SteerWatch(TaskCommand):
    """Pause, resume or delete the watch on a task, or show what it has reported."""

    action: Steering = "pause"
    words: str = ""  # of its name

    def run(self, turn: Turn) -> None:
        _steer(turn, self.task, self.action, _naming_words(turn, self.words))


@slash("watch", HelpTopic.RESULTS, "Repeat a finished task on a schedule, and report changes", "timing", numbers="task")
def _watch_line(line: SlashArguments) -> Command:
    if line.verb in _STEERING:
        return SteerWatch(task=line.number, action=_STEERING[line.verb], words=line.rest)
    return Watch(task=line.number, timing=line.text)


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    """A rhythm, with no other words than those for the search or its results: "a fresh version once a month"."""
    tasks = said.situation.of(WorkType.TASK)
    is_open = tasks and said.addressed and not (said.is_denial or (said.is_question and not said.has("proposing")))
    text = _with_a_day(turn, said.text.rstrip("?!. ")) if is_open else ""
    if not isinstance(found := find_recurrence(text, turn.local_now, turn.lexicon), FoundRecurrence):
        return None
    talk, own = Talk(without_spans(text, found.spans), turn.lexicon), stems(" ".join(each.name for each in tasks))
    telling = talk.telling(None, *_OF_A_WATCH, "rows", "notify", "send", "measure", "condition", "wish")
    first = next((part for part in talk.parts() if talk.has(*_OF_A_WATCH, within=part)), talk.whole)
    # What follows the order gives its reason, unless it could narrow the search.
    is_bound = talk.has("digits", "demand", "condition", "exclude", within=talk.whole._replace(start=first.end))
    rest = " ".join(talk.request.word(n) for n in telling if n not in talk.verbs() and (n < first.end or is_bound))
    is_meant = talk.has(*_OF_A_WATCH) or (not said.is_about_later and talk.has("rows", "notify"))
    if not is_meant or talk.has("story", "halt", "end") or not stems(rest) <= own:
        return None
    return reading(Watch(task=said.task, timing=" ".join(text[slice(*span)] for span in found.spans)))


def _with_a_day(turn: Turn, text: str) -> str:
    return with_a_day(text, turn.local_now, words_of(turn.lexicon))


def _watch(turn: Turn, number: int | None, text: str) -> None:
    recurrence, rest = _timing(turn, _with_a_day(turn, text))
    if request := _new_search(turn, number, rest):
        proposals.offer(turn, goals.search_goal(turn, request, only_news=True), recurrence)
        return
    task = _task(turn, number, rest)
    if task.status == Status.CANCELLED:
        raise Refusal(f"{name_of(task)} is cancelled. Ask for it again, and watch the new task.")
    if not task_kind(task).has_rows:
        raise Refusal(f'{name_of(task)} is research. For news on it, say "send me a weekly brief on" and the subject.')
    if not task_kind(task).has_sources:
        raise Refusal(f"The rows of {name_of(task)} come from your file, so it has no sites to watch.")
    goal = Goal(title=f"watch {topic_of(task)}", deliverable=goals.WATCH_DELIVERABLE, steps=goals.watch_steps(task.id))
    proposals.offer(turn, goal, recurrence)


def _timing(turn: Turn, text: str) -> tuple[Recurrence, str]:
    """With the words that are left."""
    for said in (text, f"every day {text}", f"{_USUAL_TIMING} {text}"):
        found = find_recurrence(said, turn.local_now, turn.lexicon)
        if isinstance(found, Unsure):
            raise Refusal(f"I set no watch. {found.question}")
        if isinstance(found, FoundRecurrence) and (said == text or found.has_time):
            return found.recurrence, without_spans(said, found.spans)
    raise Refusal(f"I can't tell how often to look. {_EXAMPLE}")


def _new_search(turn: Turn, number: int | None, text: str) -> str | None:
    """Of "watch for new flats in Getafe", which no task seeks. In "watch 2 bedroom flats", 2 is no task's number."""
    words, tasks = _naming_words(turn, text), turn.own_tasks()
    if not words or any(words <= stems(topic_of(task)) for task in tasks):
        return None
    sought = re.sub(
        rf"(?i)^(?:for\s+)?(?:new\s+)?|,?\s+and\s+{words_of(turn.lexicon)('tell', 'nudge', 'let')}.*", "", text
    )
    request = " ".join(f"find {number or ''} {sought}".split())
    brief = narrowed_request(request, turn.lexicon)
    return request if brief and _naming_words(turn, brief.subject) else None


def _naming_words(turn: Turn, text: str) -> frozenset[str]:
    return stems(text) - stems(" ".join(turn.lexicon.words("watches", "padding")))


def _task(turn: Turn, number: int | None, text: str) -> Task:
    """With no number, the speaker's latest here. The start card names it before anything starts."""
    words = _naming_words(turn, text)
    tasks = [numbered_task(turn, number, manage=True)] if number is not None else turn.own_tasks()
    if not tasks:
        raise Refusal("You have no task to watch. Tell me what to look for, and then say “watch this”.")
    tasks = named_by(words, tasks) or tasks
    task = max(
        tasks, key=lambda each: (each.status != Status.CANCELLED, address_of(each) == turn.origin.address, each.id)
    )
    if stray := words - stems(topic_of(task)):
        said = " ".join(word for word in text.split() if stems(word) & stray)
        raise Refusal(
            f"I can't tell what “{shorten(said, 60)}” means here, so I set no watch. A watch keeps its task's "
            f"criteria; change those first. {_EXAMPLE}"
        )
    return task


def _steer(turn: Turn, number: int | None, action: Steering, words: frozenset[str]) -> None:
    watches = [
        schedule
        for schedule in (own_schedules(turn) if number is None else management.standing(turn))
        for step in goal_of(schedule).steps
        if step.kind == "watch" and number in (None, step.settings["task"]) and words <= stems(schedule.title)
    ]
    if not watches and number is None and not words:
        raise Refusal('You have no watch. Say "watch this" after a task, and I tell you what changes.')
    if len(watches) != 1:
        some = counted(len(watches), "such watch", "such watches")
        raise Refusal(f"You have {some}, so I did nothing. /schedules lists them, each with its number.")
    if action == "history":
        turn.run(ShowSchedule(schedule=watches[0].id, history=True))
    else:
        turn.run(SteerSchedule(schedule=watches[0].id, action=action))
