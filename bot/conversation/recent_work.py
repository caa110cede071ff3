"""The speaker's work and the bot's latest messages, read from the store into a `Situation`."""

from collections.abc import Iterator

from bot.agents.roles import Role
from bot.clock import local_time
from bot.conversation.command import Command
from bot.conversation.situation import Situation, WorkItem, WorkType
from bot.conversation.slash import command_of
from bot.conversation.turn import Turn
from bot.flows.graph import PLANS, STANDING, Flow, RunStatus
from bot.flows.schedules import recurrence_of
from bot.flows.steps import description_of
from bot.language.times.description import describe_recurrence
from bot.outbox import reply_of
from bot.tasks.messages.reports import topic_words
from storage.tables import Outgoing, Run, Schedule

RECENT_MESSAGES = 6
_RECENT_TASKS = 20
_NEAR_DAYS = {0: "today tonight", 1: "tomorrow"}


def situation_of(turn: Turn, reply_to: str = "") -> Situation:
    chats, address = turn.store.chats, turn.origin.address
    items = {(item.work, item.number): item for item in _items(turn)}
    quoted = chats.sent_as(address, reply_to) if reply_to else None
    # In a thread, every message replies to the first.
    is_reply = bool(quoted and (quoted.schedule_id or not address.thread) and _subject(turn, quoted))
    messages = [quoted] if quoted and is_reply else chats.latest(address, RECENT_MESSAGES)
    subjects = dict.fromkeys(filter(None, (_subject(turn, message) for message in messages)))
    offered = next(filter(None, (_buttons(turn, message) for message in messages if not message.topic)), [])
    # Work that has ended, or is someone else's, still stands between the speaker and what came before it.
    focus = tuple(items.get(subject) or WorkItem(*subject, name="") for subject in subjects)
    return Situation(
        turn.lexicon, turn.local_now, tuple(items.values()), focus, is_reply, tuple(command for _, command in offered)
    )


def recent_buttons(turn: Turn, messages: int = RECENT_MESSAGES) -> Iterator[list[tuple[str, Command]]]:
    """The label and command of each button of the bot's latest messages here, newest first."""
    return (_buttons(turn, outgoing) for outgoing in turn.store.chats.latest(turn.origin.address, messages))


def active_plans(turn: Turn) -> list[Run]:
    active = turn.store.runs.with_status(RunStatus.ACTIVE, turn.agent.id)
    return [run for run in active if run.cause in PLANS and turn.person.owns(run)]


def own_schedules(turn: Turn) -> list[Schedule]:
    return [each for each in turn.store.runs.schedules(STANDING, turn.agent.id) if turn.person.owns(each)]


def _items(turn: Turn) -> Iterator[WorkItem]:
    for task in turn.own_tasks()[-_RECENT_TASKS:]:
        yield WorkItem(WorkType.TASK, task.id, topic_words(task), task.status)
    for run in active_plans(turn):
        yield WorkItem(WorkType.PLAN, run.id, _plan_name(turn, run), run.status)
    for schedule in own_schedules(turn):
        recurrence = describe_recurrence(recurrence_of(schedule))
        rhythm = "daily" if "every day" in recurrence else "weekly" if "day" in recurrence else ""
        yield WorkItem(WorkType.SCHEDULE, schedule.id, f"{schedule.title} {recurrence} {rhythm}", schedule.status)
    for flow in turn.store.runs.flows(turn.agent.id) if turn.person.role >= Role.MEMBER else ():
        yield WorkItem(WorkType.FLOW, flow.id, flow.name)


def _plan_name(turn: Turn, run: Run) -> str:
    steps = Flow.model_validate(run.flow).steps
    times = [local_time(step.at, turn.zone) for step in steps if step.at]
    days = (f"{at:%A} {_NEAR_DAYS.get((at.date() - turn.local_now.date()).days, '')}" for at in times)
    return " ".join([*map(description_of, steps), *days])


def _buttons(turn: Turn, outgoing: Outgoing) -> list[tuple[str, Command]]:
    read = ((button.label, command_of(button.action, turn.lexicon)) for button in reply_of(outgoing).buttons)
    return [(label, command) for label, command in read if command]


def _subject(turn: Turn, outgoing: Outgoing) -> tuple[WorkType, int] | None:
    """The one piece of work that a message's buttons are about."""
    if outgoing.schedule_id:
        return WorkType.SCHEDULE, outgoing.schedule_id
    subjects = {
        (command.about, command.work_number)
        for _, command in _buttons(turn, outgoing)
        if command.about and command.work_number
    }
    return subjects.pop() if len(subjects) == 1 else None
