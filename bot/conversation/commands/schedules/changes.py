"""Changing a schedule in words, and the /schedules command."""

from bot.conversation.command import Command
from bot.conversation.commands.schedules.management import (
    Action,
    ListSchedules,
    ScheduleCommand,
    ShowSchedule,
    SteerSchedule,
)
from bot.conversation.commands.schedules.proposals import ChangeSchedule, ConfirmSchedule, replace_with
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.flows.schedules import goal_of, name_of, recurrence_of
from bot.language.plans import Ambiguous
from bot.language.plans.changes import Shift, is_a_time, is_bare_hour, rescheduled

_ACTIONS: dict[str, Action] = {
    "pause": "pause", "stop": "pause", "disable": "pause", "enable": "enable", "resume": "enable", "continue": "enable",
    "run": "run", "delete": "delete", "cancel": "delete", "remove": "delete",
}  # fmt: skip


class MoveSchedule(ScheduleCommand):
    """Give a schedule other days or another hour: "Fridays", "at 8", or "an hour" later."""

    time: str
    shift: Shift = ""
    was: str = ""  # the old time, if the user named it

    def fits(self, situation: Situation) -> bool:
        is_clear = situation.is_about(WorkType.SCHEDULE) or not is_bare_hour(self.time)
        is_time = is_a_time(self.time, self.shift, situation.now, situation.lexicon)
        return bool(situation.of(WorkType.SCHEDULE)) and is_clear and is_time

    def run(self, turn: Turn) -> None:
        if (schedule := self.chosen(turn, must_own=True)) is None:
            return
        try:
            recurrence = rescheduled(recurrence_of(schedule), self.time, self.shift, turn.local_now, turn.lexicon)
        except Ambiguous as query:
            raise Refusal(f"{name_of(schedule)} is as it was. {query}") from None
        replace_with(turn, schedule, goal_of(schedule), recurrence)


class ChangeSources(ScheduleCommand):
    """Add sites or companies to a digest or a brief, or take some off it."""

    sites: str
    add: bool

    def fits(self, situation: Situation) -> bool:
        return self.schedule is not None

    def run(self, turn: Turn) -> None:
        turn.run(ChangeSchedule(schedule=self.schedule, change=f"{'also' if self.add else 'drop'} {self.sites}"))


class RenameSchedule(ScheduleCommand):
    """Give a schedule another name."""

    name: str

    def run(self, turn: Turn) -> None:
        if schedule := self.chosen(turn, must_own=True):
            goal = goal_of(schedule).model_copy(update={"title": self.name.strip("\"'“”")[:80]})
            replace_with(turn, schedule, goal, recurrence_of(schedule))


@slash(
    "schedules",
    HelpTopic.LATER,
    "List schedules; pause, enable, run, history, change, delete",
    "action",
    numbers="schedule",
)
def _schedules(line: SlashArguments) -> Command:
    number, rest = line.number, line.rest
    match line.verb:
        case "":
            return ListSchedules() if number is None else ShowSchedule(schedule=number)
        case "history":
            return ShowSchedule(schedule=number, words=rest, history=True)
        case "confirm":
            return ConfirmSchedule(schedule=number)
        case "change":
            return ChangeSchedule(schedule=number, change=rest)
        case verb if verb in _ACTIONS:
            steer = SteerSchedule(schedule=number, action=_ACTIONS[verb])
            flag = {"all": "all", "yes": "confirmed"}.get(rest.lower())
            return steer.but(**{flag: True}) if flag else steer.but(words=rest)
    raise Refusal("Send /schedules NUMBER and one of: pause, enable, run, history, change, delete.")
