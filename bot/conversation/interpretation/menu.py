"""The commands that a model is offered, and the real ones that its answer stands for."""

from collections.abc import Iterable
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from bot.conversation import catalogue  # noqa: F401 (the catalogue declares the commands)
from bot.conversation.command import COMMAND_TYPES, Command
from bot.conversation.commands.approvals import AskFirst
from bot.conversation.commands.flows.saved import RunFlow
from bot.conversation.commands.schedules.management import SteerSchedule
from bot.conversation.interpretation import forms
from bot.conversation.interpretation.grounds import Grounds, Unfounded
from bot.conversation.situation import Situation, WorkType
from bot.conversation.turn import Turn
from bot.model.prompts.meaning import MOST_CALLS, CommandCall, Meaning

Kind = type[Command] | type[forms.CommandForm]

# A command is offered only if it is named here, with only these fields. So nothing that grants a right, spends, holds
# a secret or stands for a confirmation is. Each group is offered to someone who has such work.
_OFFERED: dict[WorkType | None, dict[str, str]] = {
    None: {
        "Research": "question",
        "SmallTalk": "topic",
        "Help": "",
        "ShowTasks": "",
        "ShowStatus": "task all",
        "ShowPlans": "plan",
        "ListSchedules": "",
        "ListFlows": "",
        "BuildFlow": "wish",
        "ShowCost": "task",
        "ShowTime": "",
        "SetOwnZone": "zone",
        "SetUpMail": "",
        "DescribeData": "",
        "ExplainUploads": "",
        "Undo": "",
        "No": "",
    },
    WorkType.TASK: {
        "Pause": "task all",
        "Resume": "task again all",
        "Cancel": "task all",
        "Export": "task format notebook shown",
        "ShowBrief": "task",
        "ExplainCount": "task",
        "Why": "task row",
        "ShowRow": "task row",
        "ShowEvidence": "task row column",
        "ListSources": "task which",
        "AddSource": "task site",
        "ExcludeSite": "task site",
        "RetrySites": "task site",
        "Watch": "task timing",
        "SteerWatch": "task action",
        "SaveView": "name",
        "ShowSavedView": "name",
        "ListViews": "",
    },
    WorkType.PLAN: {"CancelPlan": "plan all", "MovePlan": "plan time shift", "RewordPlan": "plan text"},
    WorkType.SCHEDULE: {
        "ShowSchedule": "schedule history",
        "SteerSchedule": "schedule action all",
        "MoveSchedule": "schedule time shift",
        "ChangeSources": "schedule sites add",
        "RenameSchedule": "schedule name",
    },
    WorkType.FLOW: {"ShowFlow": "flow part", "RunFlow": "flow text", "ScheduleFlow": "flow timing"},
}
_FORMS: dict[WorkType | None, tuple[Kind, ...]] = {
    None: (forms.FindForm, forms.LaterForm, forms.AnswerForm, forms.YesForm),
    WorkType.TASK: (forms.ReviseForm, forms.LookUpForm),
}
_QUOTED_FIELDS = ("site", "sites")  # a bare name would be taken for a host
_OWN_WORDS_FIELDS = ("question", "wish", "text", "name")


class Menu:
    def __init__(self, offered: Iterable[tuple[Kind, Iterable[str]]]) -> None:
        self._offered = {kind.__name__.removesuffix("Form"): (kind, tuple(fields)) for kind, fields in offered}

    @property
    def text(self) -> str:
        return "\n".join(
            f"{name}({', '.join(_parameter(each, kind.model_fields[each]) for each in fields)}): "
            + " ".join((kind.__doc__ or "").split())
            for name, (kind, fields) in self._offered.items()
        )

    def commands(self, meaning: Meaning, grounds: Grounds, turn: Turn) -> tuple[Command, ...]:
        """Raises `ValueError` if any of it does not hold, or `Refusal`."""
        if len(meaning.commands) > MOST_CALLS:
            raise Unfounded("too many commands")
        commands: list[Command] = []
        for call in meaning.commands:
            filled = self.filled(call, grounds)
            command = (
                filled.command(call.conditions, grounds, turn) if isinstance(filled, forms.CommandForm) else filled
            )
            command = AskFirst(proposed=command) if _runs_a_flow(command) else command
            commands += [] if command in commands else [command]
        return tuple(commands)

    def filled(self, call: CommandCall, grounds: Grounds) -> Command | forms.CommandForm:
        """Raises `ValueError`."""
        if call.command not in self._offered:
            raise Unfounded("a command that was not offered")
        kind, fields = self._offered[call.command]
        values: dict[str, object] = {}
        for name in dict.fromkeys(each.name for each in call.arguments if each.value.strip()):
            if name not in fields:
                raise Unfounded("a field that was not offered")
            given = [each.value.strip() for each in call.arguments if each.name == name and each.value.strip()]
            grounds.require_own_addresses(" ".join(given))
            if name in _QUOTED_FIELDS:
                grounds.require_recipient(given[0])
            if name in _OWN_WORDS_FIELDS:
                grounds.require_echo(given[0])
            values[name] = given if _is_repeated(kind.model_fields[name]) else given[0]
        return kind.model_validate(values)


def menu_for(turn: Turn, situation: Situation) -> Menu:
    has = {None, *(item.work for item in situation.items), *([WorkType.TASK] if turn.visible_tasks() else [])}
    offered: list[tuple[Kind, Iterable[str]]] = []
    for work in (each for each in _OFFERED if each in has):
        offered += [(form, form.model_fields) for form in _FORMS.get(work, ())]
        commands = ((COMMAND_TYPES[name], fields.split()) for name, fields in _OFFERED[work].items())
        offered += [(kind, fields) for kind, fields in commands if kind.role <= turn.person.role and not kind.internal]
    return Menu(offered)


def _runs_a_flow(command: Command) -> bool:
    return isinstance(command, RunFlow) or (isinstance(command, SteerSchedule) and command.action == "run")


def _parameter(name: str, field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return f"{name}: {'|'.join(filter(None, get_args(field.annotation)))}"
    return f"{name}: bool" if field.annotation is bool else f"{name}{'*' * _is_repeated(field)}"


def _is_repeated(field: FieldInfo) -> bool:
    return get_origin(field.annotation) is tuple
