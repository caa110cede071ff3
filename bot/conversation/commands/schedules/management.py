"""Listing schedules, and managing one."""

from typing import Literal

from bot.conversation.command import Command, Effect, Number
from bot.conversation.options import choice
from bot.conversation.pending import Choose, confirm
from bot.conversation.recent_work import active_plans, own_schedules
from bot.conversation.situation import WorkType
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.flows import schedules
from bot.flows.execution import runs
from bot.flows.graph import STANDING, RunCause, RunStatus, ScheduleStatus
from bot.flows.schedules import name_of, recurrence_of
from bot.flows.step_kind import shown_time
from bot.language.times.description import describe_recurrence
from bot.messages import Button, Span, bold
from bot.wording import counted, shorten
from storage.tables import Run, Schedule

Action = Literal["pause", "enable", "run", "delete"]

_RUNS_SHOWN, _BUTTONS = 10, 10
_EXAMPLE = 'Try: "send me a digest of example.com, Mondays at nine".'


class ScheduleCommand(Command, abstract=True):
    about = WorkType.SCHEDULE

    schedule: Number | None = None
    words: str = ""  # of its name

    def chosen(self, turn: Turn, *, must_own: bool = False) -> Schedule | None:
        """None if the user had to be asked. The refusal is the same whether or not the schedule exists."""
        number = self.schedule
        if number is None:
            named = [each for each in own_schedules(turn) if stems(self.words) <= stems(each.title)]
            suiting = [each for each in named if self.is_suited_to(each.status)] or named
            if not suiting:
                raise Refusal(f"You have no {'such ' if self.words else ''}schedule. /schedules lists yours.")
            if len(suiting) > 1:
                choices = tuple(choice(name_of(each), self.but(schedule=each.id)) for each in suiting[-_BUTTONS:])
                turn.ask(Choose(choices=choices), "Which schedule?", *(f"\n{each.label}" for each in choices))
                return None
            number = suiting[0].id
        schedule = turn.store.runs.schedule(number)
        may = turn.person.owns if must_own else turn.person.may_manage
        if schedule is None or schedule.agent_id != turn.agent.id or not may(schedule):
            raise Refusal(
                f"You have no schedule {number} that you may change, so it stays as it is. /schedules lists yours."
            )
        return schedule


class ListSchedules(Command):
    """List the schedules: recurring reminders, digests, watches and so on."""

    effect = Effect.SHOWS
    title = "List my schedules"

    def run(self, turn: Turn) -> None:
        listed = standing(turn)
        pieces = [piece for schedule in listed for piece in ("\n", *entry(turn, schedule))]
        if plans := active_plans(turn):
            pieces.append(f"\n/plans lists your {counted(len(plans), 'active plan')}.")
        buttons = tuple(ShowSchedule(schedule=each.id).button(f"Schedule {each.id}") for each in listed[-_BUTTONS:])
        heading = [bold(f"{counted(len(listed), 'schedule')}.")] if listed else [f"No schedules. {_EXAMPLE}"]
        turn.say(*heading, *pieces, buttons=buttons)


class ShowSchedule(ScheduleCommand):
    """Show when a schedule runs next, or how its last runs went."""

    effect = Effect.SHOWS

    history: bool = False

    def run(self, turn: Turn) -> None:
        if (schedule := self.chosen(turn)) is None:
            return
        if self.history:
            lines = [history_line(turn, run) for run in turn.store.runs.history(schedule, _RUNS_SHOWN)]
            heading = ", latest first:" if lines else " has not run yet."
            turn.say(bold(name_of(schedule)), heading, *lines, buttons=buttons_for(schedule))
        else:
            turn.say(*entry(turn, schedule), buttons=buttons_for(schedule))


class SteerSchedule(ScheduleCommand):
    """Pause a schedule, enable it, run it now, or delete it once the user has confirmed that."""

    action: Action = "pause"
    all: bool = False
    confirmed: bool = False

    @property
    def label(self) -> str:
        return f"{self.action.capitalize()} the schedule"

    def is_suited_to(self, status: str) -> bool:
        return {"pause": ScheduleStatus.ACTIVE, "enable": ScheduleStatus.PAUSED}.get(self.action, status) == status

    def run(self, turn: Turn) -> None:
        if self.all and self.schedule is None and self.action in ("pause", "enable") and own_schedules(turn):
            for each in own_schedules(turn):
                self._switch(turn, each)
        elif schedule := self.chosen(turn):
            if schedule.status not in STANDING:
                others = "/schedules lists the others."
                raise Refusal(f"{name_of(schedule)} is {schedule.status}, so nothing has changed. {others}")
            {"run": _run_now, "delete": self._delete}.get(self.action, self._switch)(turn, schedule)

    def _switch(self, turn: Turn, schedule: Schedule) -> None:
        if self.is_suited_to(schedule.status):
            back = SteerSchedule(schedule=schedule.id, action="enable" if self.action == "pause" else "pause")
            turn.undoable(f"the change to schedule {schedule.id}", back)
        if self.action == "pause":
            schedules.set_aside(turn.store, schedule, ScheduleStatus.PAUSED)
        elif schedule.status == ScheduleStatus.PAUSED:
            schedules.enable(turn.store, schedule)
        goes_on = self.action == "pause" and schedules.active_run(turn.store, schedule)
        turn.say(
            *entry(turn, schedule), " The run under way goes on." if goes_on else "", buttons=buttons_for(schedule)
        )

    def _delete(self, turn: Turn, schedule: Schedule) -> None:
        if not self.confirmed:
            deletion = SteerSchedule(schedule=schedule.id, action="delete", confirmed=True)
            turn.ask(confirm(deletion, "Yes, delete it"), f"Delete this for good? {name_of(schedule)}. Say yes or no.")
            return
        store = turn.store
        if (active := schedules.active_run(store, schedule)) and active.schedule_id == schedule.id:
            runs.end(store, turn.settings, active, RunStatus.CANCELLED)
        schedules.set_aside(store, schedule, ScheduleStatus.DELETED)
        store.watches.forget_baseline(schedule.id)
        turn.say(bold(name_of(schedule)), " is deleted.")


def standing(turn: Turn) -> list[Schedule]:
    return [each for each in turn.store.runs.schedules(STANDING, turn.agent.id) if turn.person.may_manage(each)]


def buttons_for(schedule: Schedule) -> tuple[Button, ...]:
    steer, is_active = SteerSchedule(schedule=schedule.id), schedule.status == ScheduleStatus.ACTIVE
    return (
        steer.button("Pause schedule") if is_active else steer.but(action="enable").button("Enable"),
        steer.but(action="run").button("Run now"),
        ShowSchedule(schedule=schedule.id, history=True).button("History"),
        Button("Change", f"/schedules {schedule.id} change"),
        steer.but(action="delete").button("Delete"),
    )


def history_line(turn: Turn, run: Run) -> str:
    when = shown_time(run.due_at, turn.zone, turn.store.now)
    if run.occurrences > 1:
        when = f"{run.occurrences:,} times from {when} to {shown_time(run.ended_at or 0, turn.zone, turn.store.now)}"
    report = run.note or (run.report["text"] if run.report else "")
    status = f"{run.status}, with gaps" if run.status == RunStatus.DONE and run.note else run.status
    how = {RunCause.MANUAL: ", by hand", RunCause.TEST: ", a test"}.get(RunCause(run.cause), "")
    return f"\n{when}{how}: {status}. {shorten(report, 140)}".rstrip()


def entry(turn: Turn, schedule: Schedule) -> list[str | Span]:
    recurrence = recurrence_of(schedule)
    coming = f" Next: {shown_time(schedule.next_at, recurrence.zone, turn.store.now)}." if schedule.next_at else ""
    whose = "" if turn.person.owns(schedule) else f" Set by {turn.name_of(schedule.author)}."
    return [
        bold(name_of(schedule)),
        f" is {schedule.status}: {describe_recurrence(recurrence)}.{coming}{whose} {schedule.pause_reason}".rstrip(),
    ]


def _run_now(turn: Turn, schedule: Schedule) -> None:
    if schedules.active_run(turn.store, schedule):
        raise Refusal(f"{name_of(schedule)} is running now, and has one run at a time.")
    try:
        schedules.start_run(turn.store, turn.settings, schedule, RunCause.MANUAL, turn.store.now)
    except schedules.CannotRun as why:
        raise Refusal(f"{name_of(schedule)} can't run. {why}") from None
    history = ShowSchedule(schedule=schedule.id, history=True).button("History")
    turn.say(bold(name_of(schedule)), " is running now.", buttons=(history,))
