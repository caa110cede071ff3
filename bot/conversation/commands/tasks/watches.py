"""Offers a watch: a schedule that repeats a finished task."""

from bot.conversation.commands.schedules import management, proposals
from bot.conversation.commands.tasks.choice import named_by, numbered_task
from bot.conversation.intents import Intent, stems
from bot.conversation.turn import Asked, Refusal, Turn
from bot.flows.goals import Goal, reported
from bot.flows.graph import Step
from bot.flows.schedules import goal_of
from bot.language.requests.parser import narrowed_request
from bot.language.times import FoundRecurrence, Recurrence, Unsure, find_recurrence, without_spans
from bot.outbox import address_of
from bot.tasks.reports import name_of, topic_of
from bot.tasks.state import Status
from bot.tasks.strategy import strategy_of
from bot.wording import counted, shorten
from storage.tables import Task

_STEERING = {"stop": "pause", "off": "pause", "resume": "enable", "delete": "delete", "history": "history"}
_USUAL_TIMING = "every day at 09:00"
_EXAMPLE = 'Say it like "watch this" or "watch task 3 every Monday at 9".'
_DELIVERABLE = "a message with the new, changed and gone rows, and none if nothing has changed"


def watch(turn: Turn, intent: Intent) -> None:
    action, _, rest = intent.argument.strip().partition(" ")
    if action.lower() in _STEERING:
        _steer(turn, intent.task, _STEERING[action.lower()], _naming_words(turn, rest))
        return
    recurrence, rest = _timing(turn, intent.argument)
    if _offer_search(turn, intent.task, rest):
        return
    task = _task(turn, intent.task, rest)
    if task.status == Status.CANCELLED:
        raise Refusal(f"{name_of(task)} is cancelled. Ask for it again, and watch the new task.")
    if not strategy_of(task).has_rows:
        raise Refusal(f'{name_of(task)} is research. For news on it, say "send me a weekly brief on" and the subject.')
    if not strategy_of(task).has_sources:
        raise Refusal(f"The rows of {name_of(task)} come from your file, so it has no sites to watch.")
    steps = reported(Step(id="1", kind="watch", settings={"task": task.id}), quiet=True)
    proposals.offer(turn, Goal(title=f"watch {topic_of(task)}", deliverable=_DELIVERABLE, steps=steps), recurrence)


def _timing(turn: Turn, text: str) -> tuple[Recurrence, str]:
    """With the words that are left."""
    for said in (text, f"every day {text}", f"{_USUAL_TIMING} {text}"):
        found = find_recurrence(said, turn.local_now, turn.lexicon)
        if isinstance(found, Unsure):
            raise Refusal(f"I set no watch. {found.question}")
        if isinstance(found, FoundRecurrence) and (said == text or found.has_time):
            return found.recurrence, without_spans(said, found.spans)
    raise Refusal(f"I can't tell how often to look. {_EXAMPLE}")


def _offer_search(turn: Turn, number: int | None, text: str) -> bool:
    """For "watch for new flats in Getafe", which no task seeks. In "watch 2 bedroom flats", 2 is no task's number."""
    words, tasks = _naming_words(turn, text), turn.own_tasks()
    if not words or any(words <= stems(topic_of(task)) for task in tasks):
        return False
    request = " ".join(f"{number or ''} {text}".split())
    brief = narrowed_request(f"find {request}", turn.lexicon)
    if brief is None or not _naming_words(turn, brief.subject):
        return False
    question = (
        f"A watch repeats a finished task, and none seeks “{shorten(request, 100)}”. Shall I search for that now?"
    )
    turn.ask(Asked.CONFIRM, f"/find {request}", f"{question} Say yes, and press Watch this when it has finished.")
    return True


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
            f"I can't place “{shorten(said, 60)}”, so I set no watch. A watch keeps its task's "
            f"criteria; change those first. {_EXAMPLE}"
        )
    return task


def _steer(turn: Turn, number: int | None, action: str, words: frozenset[str]) -> None:
    watches = [
        schedule
        for schedule in (proposals.own_schedules(turn) if number is None else management.standing(turn))
        for step in goal_of(schedule).steps
        if step.kind == "watch" and number in (None, step.settings["task"]) and words <= stems(schedule.title)
    ]
    if not watches and number is None and not words:
        raise Refusal('You have no watch. Say "watch this" after a task, and I tell you what changes.')
    if len(watches) != 1:
        some = counted(len(watches), "such watch", "such watches")
        raise Refusal(f"You have {some}, so I did nothing. /schedules lists them, each with its number.")
    management.manage(turn, Intent("schedules", watches[0].id, action))
