"""Listing schedules, and managing one."""

from bot.conversation.commands.plans.creation import active_plans
from bot.conversation.commands.schedules import proposals
from bot.conversation.intents import Intent, stems
from bot.conversation.turn import Asked, Refusal, Turn
from bot.flows import runs, schedules
from bot.flows.graph import STANDING, Cause, RunStatus, ScheduleStatus
from bot.flows.kind import shown_time
from bot.flows.schedules import name_of, recurrence_of
from bot.messages import Button, Message, Span, bold
from bot.wording import counted, shorten
from storage.tables import Run, Schedule

_RUNS_SHOWN, _BUTTONS = 10, 10
_SYNONYMS = {
    "stop": "pause",
    "disable": "pause",
    "resume": "enable",
    "continue": "enable",
    "cancel": "delete",
    "remove": "delete",
}
_USAGE = "Send /schedules NUMBER and one of: pause, enable, run, history, change, delete."


def manage(turn: Turn, intent: Intent) -> None:
    action, _, rest = intent.argument.strip().partition(" ")
    action = _SYNONYMS.get(action.lower(), action.lower())
    if intent.task is None and not action:
        _list(turn)
        return
    is_for_all = intent.task is None and rest.lower() == "all" and action in ("pause", "enable")
    if is_for_all and (own := proposals.own_schedules(turn)):
        for each in own:
            _steer(turn, each, action, is_sure=False)
        return
    schedule = _chosen(turn, intent.task, action, "" if action == "change" else rest)
    match action:
        case "":
            turn.say(*_entry(turn, schedule), buttons=proposals.buttons_for(schedule))
        case "confirm":
            proposals.confirm(turn, schedule)
        case "change":
            proposals.change(turn, schedule, rest.strip())
        case "history":
            lines = [history_line(turn, run) for run in turn.store.runs.history(schedule, _RUNS_SHOWN)]
            turn.say(bold(name_of(schedule)), ", latest first:" if lines else " has not run yet.", *lines)
        case "pause" | "enable" | "run" | "delete":
            _steer(turn, schedule, action, is_sure=rest.strip().lower() == "yes")
        case _:
            raise Refusal(_USAGE)


def answered_schedule(turn: Turn, message: Message) -> int | None:
    """The schedule whose message this replies to, or directly follows."""
    chats, address = turn.store.chats, turn.origin.address
    quoted = chats.sent_as(address, message.reply_to) if message.reply_to else None
    candidates = [quoted] if quoted and (quoted.schedule_id or not address.thread) else chats.latest(address, 1)
    return next((outgoing.schedule_id for outgoing in candidates), None)


def standing(turn: Turn) -> list[Schedule]:
    return [each for each in turn.store.runs.schedules(STANDING, turn.agent.id) if turn.person.may_manage(each)]


def history_line(turn: Turn, run: Run) -> str:
    when = shown_time(run.due_at, turn.zone, turn.store.now)
    if run.occurrences > 1:
        when = f"{run.occurrences:,} times from {when} to {shown_time(run.ended_at or 0, turn.zone, turn.store.now)}"
    report = run.note or (run.report or {}).get("text", "")
    status = f"{run.status}, with gaps" if run.status == RunStatus.DONE and run.note else run.status
    how = {Cause.MANUAL: ", by hand", Cause.TEST: ", a test"}.get(Cause(run.cause), "")
    return f"\n{when}{how}: {status}. {shorten(report, 140)}".rstrip()


def _steer(turn: Turn, schedule: Schedule, action: str, *, is_sure: bool) -> None:
    store = turn.store
    if schedule.status not in STANDING:
        raise Refusal(f"{name_of(schedule)} is {schedule.status}, so nothing has changed. /schedules lists the others.")
    active = schedules.active_run(store, schedule)
    if action == "run":
        if active:
            raise Refusal(f"{name_of(schedule)} is running now, and has one run at a time.")
        try:
            schedules.start_run(store, turn.settings, schedule, Cause.MANUAL, store.now)
        except schedules.CannotRun as why:
            raise Refusal(f"{name_of(schedule)} can't run. {why}") from None
        turn.say(bold(name_of(schedule)), " is running now.")
    elif action == "delete" and not is_sure:
        sure = (Button("Yes, delete it", f"/schedules {schedule.id} delete yes"),)
        turn.ask(
            Asked.CONFIRM,
            f"/schedules {schedule.id} delete yes",
            f"Delete this for good? {name_of(schedule)}. Say yes or no.",
            buttons=sure,
        )
    elif action == "delete":
        if active and active.schedule_id == schedule.id:
            runs.end(store, turn.settings, active, RunStatus.CANCELLED)
        schedules.set_aside(store, schedule, ScheduleStatus.DELETED)
        store.watches.forget_baseline(schedule.id)
        turn.say(bold(name_of(schedule)), " is deleted.")
    else:
        if action == "pause":
            schedules.set_aside(store, schedule, ScheduleStatus.PAUSED)
        elif schedule.status == ScheduleStatus.PAUSED:
            schedules.enable(store, schedule)
        ending = " The run under way goes on." * bool(active and action == "pause")
        turn.say(*_entry(turn, schedule), ending, buttons=proposals.buttons_for(schedule))


def _chosen(turn: Turn, number: int | None, action: str, words: str) -> Schedule:
    """The refusal is the same whether or not the schedule exists."""
    if number is None:
        own = [each for each in proposals.own_schedules(turn) if stems(words) <= stems(each.title)]
        if len(own) != 1:
            some = counted(len(own), "such schedule" if words else "schedule")
            raise Refusal(f"You have {some}, so I changed nothing. /schedules lists them. {_USAGE}")
        number = own[0].id
    schedule = turn.store.runs.schedule(number)
    # What a schedule does, it does in its author's name, so only they say what that is.
    may = turn.person.owns if action in ("confirm", "change") else turn.person.may_manage
    if schedule is None or schedule.agent_id != turn.agent.id or not may(schedule):
        raise Refusal(
            f"You have no schedule {number} that you may change, so it stays as it is. /schedules lists yours."
        )
    return schedule


def _list(turn: Turn) -> None:
    listed = standing(turn)
    pieces = [piece for schedule in listed for piece in ("\n", *_entry(turn, schedule))]
    hint = "" if listed else ' Try: "send me a digest of example.com, Mondays at nine".'
    if plans := active_plans(turn):
        pieces.append(f"\n/plans lists your {counted(len(plans), 'active plan')}.")
    buttons = tuple(Button(f"Schedule {each.id}", f"/schedules {each.id}") for each in listed[-_BUTTONS:])
    turn.say(bold(f"{counted(len(listed), 'schedule')}."), hint, *pieces, buttons=buttons)


def _entry(turn: Turn, schedule: Schedule) -> list[str | Span]:
    recurrence = recurrence_of(schedule)
    coming = f" Next: {shown_time(schedule.next_at, recurrence.zone, turn.store.now)}." if schedule.next_at else ""
    whose = "" if turn.person.owns(schedule) else f" Set by {schedule.author}."
    return [
        bold(name_of(schedule)),
        f" is {schedule.status}: {recurrence.describe()}.{coming}{whose} {schedule.pause_reason}".rstrip(),
    ]
