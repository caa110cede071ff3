"""Cancels a plan, or moves it to another time."""

from bot.clock import local_time
from bot.conversation.commands.plans import creation
from bot.conversation.commands.schedules import management, proposals
from bot.conversation.intents import Intent, stems
from bot.conversation.turn import Refusal, Turn
from bot.flows import runs
from bot.flows.graph import Cause, Flow, RunStatus, ScheduleStatus, StepStatus
from bot.flows.schedules import name_of
from bot.flows.steps import description_of
from bot.language.plans import Query
from bot.language.plans.changes import moved
from bot.messages import Message
from bot.outbox import origin_of, reply_of
from bot.wording import shorten
from storage.tables import Run

_BUTTONS = 8


def unplan(turn: Turn, intent: Intent) -> None:
    """The argument is "all", or words of the plan. People also call a schedule a reminder, so one may be meant."""
    is_all = intent.argument.strip().lower() in ("all", "everything")
    if intent.task is not None:
        chosen = [_active_plan(turn, intent.task)]
    else:
        words = frozenset() if is_all else stems(intent.argument)
        active = creation.active_plans(turn)
        chosen = [run for run in active if words <= _words_of(run)]
        repeating = [each for each in proposals.own_schedules(turn) if words <= stems(each.title)]
        if not (is_all or chosen) and len(repeating) == 1:
            management.manage(turn, Intent("schedules", repeating[0].id, "pause"))
            return
        if not is_all and active and len(chosen) != 1:
            buttons = (*creation.cancel_buttons((chosen or active)[-_BUTTONS:]), creation.CANCEL_ALL)
            turn.say("Which plan? /plans shows their steps.", buttons=buttons)
            return
    for run in chosen:
        _cancel(turn, run)
    cancelled = f"Cancelled: {'; '.join(map(runs.name_of, chosen))}." if chosen else "You have no active plans."
    going = [name_of(each) for each in proposals.own_schedules(turn) if is_all and each.status == ScheduleStatus.ACTIVE]
    left = f' These repeat until you say "pause all schedules": {shorten("; ".join(going), 500)}.' * bool(going)
    turn.say(cancelled, " Tasks and schedules are as they were." if intent.task is None else "", left)


def move(turn: Turn, intent: Intent) -> None:
    """The plan is made anew, since a run keeps the steps that it began with."""
    if intent.task is None and len(active := creation.active_plans(turn)) != 1:
        raise Refusal('Say which plan, like "move plan 3 to Friday at 15:00". /plans lists yours.')
    old = active[0] if intent.task is None else _active_plan(turn, intent.task)
    flow, rows = Flow.model_validate(old.flow), turn.store.runs.steps(old.id)
    due = flow.steps[0].at
    is_movable = all(step.at == due for step in flow.steps) and all(row.status == StepStatus.DUE for row in rows)
    if not (due and is_movable and old.cause == Cause.PLAN):
        raise Refusal(f"Plan {old.id} has no one time that I could move. Cancel it, and say it again in full.")
    try:
        at = moved(local_time(due, turn.zone), intent.argument, turn.local_now, turn.lexicon)
    except Query as query:
        raise Refusal(f"Plan {old.id} is as it was. {query}") from None
    steps = [step.model_copy(update={"at": at.timestamp()}) for step in flow.steps]
    creation.check_limits(turn, steps)
    _cancel(turn, old)
    flow = flow.model_copy(update={"steps": tuple(steps)})
    run = runs.new_run(turn.store, origin_of(old), turn.agent.id, Cause.PLAN, flow, turn.zone, inputs=old.inputs)
    runs.start(turn.store, turn.settings, run)
    creation.announce(turn, run, [f"It replaces plan {old.id}."])


def answered_plan(turn: Turn, message: Message) -> int | None:
    """The speaker's plan whose announcement this message replies to, or directly follows."""
    chats, address = turn.store.chats, turn.origin.address
    quoted = chats.sent_as(address, message.reply_to) if message.reply_to else None
    for outgoing in [quoted] if quoted else chats.latest(address, 1):
        for button in reply_of(outgoing).buttons:
            command, _, number = button.action.partition(" ")
            if (button.label, command) == (creation.CANCEL, "/unplan") and outgoing.requester == turn.origin.user:
                return int(number)
    return None


def _active_plan(turn: Turn, number: int) -> Run:
    run = creation.own_plan(turn, number)
    if run.status != RunStatus.ACTIVE:
        raise Refusal(f"Plan {run.id} is already {run.status}.")
    return run


def _cancel(turn: Turn, run: Run) -> None:
    runs.end(turn.store, turn.settings, turn.store.runs.locked(run.id), RunStatus.CANCELLED)


def _words_of(run: Run) -> frozenset[str]:
    return stems(" ".join(map(description_of, Flow.model_validate(run.flow).steps)))
