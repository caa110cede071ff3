"""Finds what is wrong with a flow before it is saved or scheduled. Nothing in the flow is run."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from itertools import chain, islice
from typing import Any

from pydantic import ValidationError

from bot.flows import templates
from bot.flows.graph import Flow, Step, all_steps
from bot.flows.step_kind import StepKind
from bot.flows.steps import KINDS
from bot.settings import Settings
from bot.wording import shorten

MAX_STEPS = 100
_MOST_FAULTS = 100  # each costs a search for what was meant
MAX_DEPTH = 3  # of bodies inside bodies
MAX_ROUNDS = 10_000  # of a body, counting those around it
MAX_ID_CHARS, MAX_NAME_CHARS, MAX_DESCRIPTION_CHARS = 40, 80, 2000
_JINJA_WORDS = {"true", "false", "none", "not", "self", "range", "dict", "namespace"}
_RESERVED = {"run", *_JINJA_WORDS, *(name for kind in KINDS.values() for name in kind.gives_body)}


@dataclass(frozen=True)
class FlowFault:
    step: str  # its id, or "" for the flow as a whole
    message: str
    key: str = ""  # the setting or other entry at fault
    line: int | None = None  # known if the flow came from a file

    def __str__(self) -> str:
        places = [f"line {self.line}"] * bool(self.line) + [f"step {shorten(self.step, 50)}"] * bool(self.step)
        place = ", ".join(places)
        return f"{place[0].upper()}{place[1:]}: {self.message}" if place else self.message


def usable_kinds() -> dict[str, type[StepKind]]:
    return {name: kind for name, kind in sorted(KINDS.items()) if not kind.internal}


def setting_names(kind: type[StepKind]) -> dict[str, str]:
    """Each setting as it is written in a flow, and its field."""
    return {field.alias or name: name for name, field in kind.model_fields.items()}


def faults_of(flow: Flow) -> list[FlowFault]:
    steps = all_steps(flow.steps)
    if len(steps) > MAX_STEPS:
        return [
            FlowFault("", f"It has {len(steps):,} steps, and {MAX_STEPS} is the most. Split it into several flows.")
        ]
    faults = chain(_heading_faults(flow), _id_faults(steps), _level_faults(flow.steps, {"run"}, ()))
    return list(dict.fromkeys(islice(faults, _MOST_FAULTS)))


def schedule_faults(flow: Flow) -> list[FlowFault]:
    reasons = ((step, kind.unschedulable(step.settings)) for step, kind in _with_kinds(flow))
    return [FlowFault(step.id, reason) for step, reason in reasons if reason]


def rights_faults(flow: Flow, settings: Settings, *, is_admin: bool) -> list[FlowFault]:
    reasons = ((step, kind.forbidden(step.settings, settings, is_admin=is_admin)) for step, kind in _with_kinds(flow))
    return [FlowFault(step.id, reason) for step, reason in reasons if reason]


def setup_faults(
    flow: Flow, *, has_model: bool, chats: Collection[str] | None = None, has_mail: bool = True
) -> list[FlowFault]:
    """What its steps need and the bot lacks. `chats` are the allowed ones, if they are known."""
    faults = []
    for step, kind in _with_kinds(flow):
        to = str(step.settings.get("to") or "") if step.kind in ("deliver", "publish") else ""
        if "model" in kind.needs and not has_model:
            faults.append(FlowFault(step.id, "It needs a model, and there is none that I may use."))
        elif "mail" in kind.needs and not has_mail:
            faults.append(FlowFault(step.id, "It needs your mail account. Send me /mail to set it."))
        elif to and chats is not None and "{" not in to and to.lower() not in chats:
            faults.append(
                FlowFault(step.id, f"No chat “{shorten(to, 40)}” is allowed. An admin can send /allow chat NAME in it.")
            )
    return faults


def unknown(what: str, name: str, choices: Collection[str]) -> str:
    """Says that there is no such thing, and what could be meant."""
    name = shorten(name, 50)
    folded = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(name.lower(), folded, 1, 0.7):
        return f"There is no {what} “{name}”. Did you mean “{folded[close[0]]}”?"
    advice = f"Choose from: {shorten(', '.join(sorted(choices)), 300)}." if choices else "Remove it."
    return f"There is no {what} “{name}”. {advice}"


def _with_kinds(flow: Flow) -> Iterator[tuple[Step, type[StepKind]]]:
    return ((step, KINDS[step.kind]) for step in all_steps(flow.steps) if step.kind in KINDS)


def _heading_faults(flow: Flow) -> Iterator[FlowFault]:
    if not flow.name.strip() or len(flow.name) > MAX_NAME_CHARS or any(letter < " " for letter in flow.name):
        yield FlowFault("", f"The flow needs a name: one line of up to {MAX_NAME_CHARS} characters.", "name")
    if len(flow.description) > MAX_DESCRIPTION_CHARS:
        yield FlowFault("", f"Shorten the description to {MAX_DESCRIPTION_CHARS:,} characters.", "description")
    for kind in ("start", "end"):
        found = [step for step in flow.steps if step.kind == kind]
        if not found:
            yield FlowFault("", f"The flow has no {kind}. Add a step of the kind “{kind}”.", "steps")
        yield from (FlowFault(step.id, f"A flow has only one {kind}. Remove this one.") for step in found[1:])


def _id_faults(steps: Sequence[Step]) -> Iterator[FlowFault]:
    for name, count in Counter(step.id for step in steps).items():
        if not (name.isidentifier() or name.isdecimal()) or len(name) > MAX_ID_CHARS:
            yield FlowFault(
                name, f"An id is one word of up to {MAX_ID_CHARS} letters, digits and _, as in get_page.", "id"
            )
        elif name.lower() in _RESERVED:
            yield FlowFault(name, "This word has a meaning of its own in templates. Choose another id.", "id")
        if count > 1:
            yield FlowFault(name, f"{count} steps have this id. Give each its own.", "id")


def _level_faults(steps: Sequence[Step], outer: set[str], around: tuple[Step, ...]) -> Iterator[FlowFault]:
    """For the flow's own steps, or one body."""
    by_id = {step.id: step for step in steps}
    sources = {step.id: {source for source, _ in step.edges if source in by_id} for step in steps}
    edge_faults = list(islice((fault for step in steps for fault in _edge_faults(step, by_id, around)), _MOST_FAULTS))
    yield from edge_faults
    before: dict[str, set[str]] = {}
    try:
        for name in TopologicalSorter(sources).static_order():
            before[name] = sources[name].union(*(before[source] for source in sources[name]))
    except CycleError as error:
        circle = error.args[1]
        advice = "To repeat steps, put them in the body of a loop."
        yield FlowFault(circle[0], f"These steps wait for each other: {' → '.join(circle)}. {advice}", "after")
    is_sound = bool(before) and not edge_faults and len(by_id) == len(steps)
    if is_sound and not around:
        yield from _loose_ends(steps, before)
    for step in steps:  # with a broken graph, the order of steps is not held against their variables too
        yield from _step_faults(step, outer | (before[step.id] if is_sound else set(by_id)), around)


def _edge_faults(step: Step, by_id: dict[str, Step], around: tuple[Step, ...]) -> Iterator[FlowFault]:
    if step.kind == "start" and step.after:
        yield FlowFault(step.id, "Nothing can come before the start. Remove its “after”.", "after")
    elif step.kind != "start" and not step.after and not around:
        yield FlowFault(step.id, "Nothing leads to it. Say which step it comes “after”.", "after")
    for name, branch in step.edges:
        source = by_id.get(name)
        if source is None:
            what = f"step in the body of {around[-1].id} called" if around else "step"
            yield FlowFault(step.id, unknown(what, name, set(by_id) - {step.id}), "after")
        elif source.kind == "end":
            yield FlowFault(step.id, "Nothing can come after the end. Put it before the end.", "after")
        elif branch and source.kind in KINDS and branch not in KINDS[source.kind].branches:
            choices = [f"{name}.{each}" for each in KINDS[source.kind].branches] or [name]
            yield FlowFault(step.id, unknown("branch", f"{name}.{branch}", choices), "after")
        elif not branch and source.kind == "confirm" and step.kind != "end":
            advice = f"Put it after {name}.yes, {name}.no or both."
            yield FlowFault(step.id, f"It would run even if {name} is rejected. {advice}", "after")


def _loose_ends(steps: Sequence[Step], before: dict[str, set[str]]) -> Iterator[FlowFault]:
    """The end must not report while other steps still run."""
    followed = set[str]().union(*before.values())
    if end := next((step for step in steps if step.kind == "end"), None):
        for step in steps:
            if step.kind != "end" and step.id not in followed:
                yield FlowFault(step.id, f"It doesn't lead to the end. Add it to the “after” of step {end.id}.")


def _step_faults(step: Step, known: set[str], around: tuple[Step, ...]) -> Iterator[FlowFault]:
    kinds = usable_kinds()
    if (kind := kinds.get(step.kind)) is None:
        yield FlowFault(step.id, unknown("kind of step", step.kind, kinds), "kind")
        return
    if around and step.kind in ("start", "end"):
        yield FlowFault(step.id, f"A body has no {step.kind} of its own. Remove this step.")
    yield from _setting_faults(step, kind)
    for key in step.settings.keys() & setting_names(kind).keys():
        try:
            messages = list(_variable_faults(step, kind, key, known))
        except templates.TemplateFault as fault:
            messages = [str(fault)]
        yield from (FlowFault(step.id, message, key) for message in messages)
    if step.body and not kind.gives_body:
        yield FlowFault(step.id, "Only an iteration or a loop has a body.", "body")
    elif kind.gives_body and not step.body:
        yield FlowFault(step.id, "It has nothing to repeat. Put at least one step in its “body”.")
    elif step.body and len(around) >= MAX_DEPTH:
        yield FlowFault(step.id, f"Bodies can be nested only {MAX_DEPTH} deep.", "body")
    elif step.body:
        if (rounds := _most_rounds((*around, step))) > MAX_ROUNDS:
            advice = f"Lower “max” here or in the step around it, to {MAX_ROUNDS:,} rounds in all."
            yield FlowFault(step.id, f"Its body could run {rounds:,} times. {advice}", "max")
        yield from _level_faults(step.body, known | set(kind.gives_body), (*around, step))


def _most_rounds(nested: Sequence[Step]) -> int:
    rounds = 1
    for step in nested:
        most = str(step.settings.get("max", KINDS[step.kind].model_fields["max"].default))
        rounds *= int(most) if most.isdecimal() and len(most) < 10 else 1
    return rounds


def _setting_faults(step: Step, kind: type[StepKind]) -> Iterator[FlowFault]:
    names = setting_names(kind)
    for key in step.settings:
        if key not in names:
            yield FlowFault(step.id, unknown(f"{kind.name} setting", key, names), key)
    settings = {key: value for key, value in step.settings.items() if key in names}
    unfilled = {
        key for key, value in settings.items() if key not in kind.literal and any(templates.templates_in(value))
    }
    try:
        kind.model_validate(settings)
    except ValidationError as invalid:
        told = set[str]()
        for error in invalid.errors():
            key = str(error["loc"][0]) if error["loc"] else ""
            if key in told or key in unfilled or (unfilled and not key):
                continue
            told.add(key)
            cause = error["msg"].removeprefix("Value error, ").replace("Input should", "It should").rstrip(".")
            cause = cause.replace("valid tuple", "list").replace("a valid string", "text")
            if error["type"] == "missing" and len(error["loc"]) == 1:
                yield FlowFault(step.id, f"It needs the setting “{key}”.")
            else:
                yield FlowFault(step.id, f"The setting “{key}” is wrong. {cause}." if key else f"{cause}.", key)


def _variable_faults(step: Step, kind: type[StepKind], key: str, known: set[str]) -> Iterator[str]:
    value: Any = step.settings[key]
    sources = [] if key in kind.literal else list(templates.templates_in(value))
    used = set[str]()
    if key in kind.expressions and isinstance(value, str):
        sources, known = [templates.braced(value)], known | {*kind.gives_body, *(inner.id for inner in step.body)}
        if not templates.is_expression(sources[0]):
            yield f"“{key}” must be one expression, with any comparison inside the braces: {{{{ a > 3 }}}}."
    elif key in kind.references and isinstance(value, list | tuple) and not sources:
        used = {name for name in value if isinstance(name, str)}
    for name in sorted(used.union(*map(templates.variables_in, sources)) - known)[:5]:
        yield unknown("earlier step or variable", name, known)
