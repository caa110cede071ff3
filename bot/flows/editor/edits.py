"""Changes to a flow, one at a time. Each gives a new flow, which need not be valid yet. Pure."""

from collections.abc import Callable
from importlib.resources import files
from itertools import count
from typing import Any

from bot.flows.graph import Flow, Step, all_steps
from bot.flows.steps import KINDS

Steps = tuple[Step, ...]
_EXAMPLES = files("bot.flows") / "examples"


class BadEdit(Exception):
    """The message names the cause and the next step."""


def examples() -> dict[str, str]:
    """The bundled flows' files, by name."""
    found = sorted((file for file in _EXAMPLES.iterdir() if file.name.endswith(".yaml")), key=lambda file: file.name)
    return {file.name.removesuffix(".yaml"): file.read_text(encoding="utf-8") for file in found}


def new_flow(name: str, description: str = "") -> Flow:
    steps = (Step(id="start", kind="start"), Step(id="end", kind="end", after=("start",)))
    return Flow(name=name, description=description, steps=steps)


def step_named(flow: Flow, name: str) -> Step:
    """By its id, or by its number in the outline."""
    steps = all_steps(flow.steps)
    by_name = {str(number): step for number, step in enumerate(steps, 1)} | {step.id.lower(): step for step in steps}
    if name.lower() not in by_name:
        raise BadEdit(f"There is no step “{name[:40]}”. The steps are: {', '.join(step.id for step in steps)}.")
    return by_name[name.lower()]


def add(flow: Flow, kind: str, step_id: str, settings: dict[str, Any], *, after: str = "", inside: str = "") -> Flow:
    """It goes between a step and what followed that; with no place named, before End."""
    offered = sorted(name for name, each in KINDS.items() if not each.internal and name not in ("start", "end"))
    if kind not in offered:
        raise BadEdit(f"There is no such kind of step to add. The kinds are: {', '.join(offered)}.")
    taken = {step.id for step in all_steps(flow.steps)}
    step_id = step_id or next(
        name for number in count(1) if (name := f"{kind}{number if number > 1 else ''}") not in taken
    )
    if step_id in taken:
        raise BadEdit(f"There is already a step “{step_id}”. Name this one otherwise.")
    new = Step(id=step_id, kind=kind, settings=settings)
    onward = f"{step_id}.{KINDS[kind].branches[0]}" if KINDS[kind].branches else step_id
    if inside:
        holder = step_named(flow, inside)
        new = new.model_copy(update={"after": tuple(step.id for step in holder.body[-1:])})
        return _with(flow, holder.id, body=(*holder.body, new))
    if not after:
        end = next((step for step in flow.steps if step.kind == "end"), flow.steps[-1])
        before_end = tuple(step for step in flow.steps if step is not end)
        steps = (*before_end, new.model_copy(update={"after": end.after}), end.model_copy(update={"after": (onward,)}))
        return flow.model_copy(update={"steps": steps})
    edge = _edge(flow, after)
    earlier = step_named(flow, edge.partition(".")[0])
    if earlier.kind == "end":
        raise BadEdit("Nothing comes after End. Leave out “after” to add the step just before it.")
    if "." not in edge and earlier.kind in KINDS and (branches := KINDS[earlier.kind].branches):
        edge = f"{edge}.{branches[0]}"

    def insert(steps: Steps) -> Steps:
        at = next(place for place, step in enumerate(steps) if step.id == earlier.id) + 1
        rest = tuple(_rewired(step, edge, (onward,)) for step in steps)
        if rest == steps:  # a branch that led nowhere: End waits for it too
            rest = tuple(_rewired(step, "", (onward,)) if step.kind == "end" else step for step in steps)
        return (*rest[:at], new.model_copy(update={"after": (edge,)}), *rest[at:])

    return _in_level(flow, earlier.id, insert)


def remove(flow: Flow, name: str) -> Flow:
    """What followed it then follows what it followed."""
    gone = step_named(flow, name)
    if gone.kind in ("start", "end"):
        raise BadEdit("Every flow keeps its Start and its End.")

    def bridged(step: Step) -> Step:
        for edge in step.after:
            step = _rewired(step, edge, gone.after) if edge.partition(".")[0] == gone.id else step
        return step

    return _in_level(flow, gone.id, lambda steps: tuple(bridged(step) for step in steps if step.id != gone.id))


def connect(flow: Flow, source: str, target: str, *, linked: bool) -> Flow:
    edge, step = _edge(flow, source), step_named(flow, target)
    kept = [each for each in step.after if edge not in (each, each.partition(".")[0])]
    return _with(flow, step.id, after=(*kept, edge) if linked else tuple(kept))


def set_setting(flow: Flow, name: str, key: str, value: Any) -> Flow:
    """None removes it."""
    step = step_named(flow, name)
    settings = {each: old for each, old in step.settings.items() if each != key and (each, key) != ("means", "if")}
    return _with(flow, step.id, settings=settings if value is None else step.settings | {key: value})


def _edge(flow: Flow, name: str) -> str:
    source, dot, branch = name.partition(".")
    return f"{step_named(flow, source).id}{dot}{branch.lower()}"


def _rewired(step: Step, old: str, new: tuple[str, ...]) -> Step:
    """With no `old` edge, the new ones are added."""
    if old and old not in step.after:
        return step
    return step.model_copy(
        update={"after": tuple(dict.fromkeys([*(edge for edge in step.after if edge != old), *new]))}
    )


def _with(flow: Flow, step_id: str, **changes: object) -> Flow:
    def change(steps: Steps) -> Steps:
        return tuple(step.model_copy(update=changes) if step.id == step_id else step for step in steps)

    return _in_level(flow, step_id, change)


def _in_level(flow: Flow, step_id: str, change: Callable[[Steps], Steps]) -> Flow:
    """Change the list of steps that holds this one."""

    def visit(steps: Steps) -> Steps:
        if any(step.id == step_id for step in steps):
            return change(steps)
        return tuple(step.model_copy(update={"body": visit(step.body)}) for step in steps)

    return flow.model_copy(update={"steps": visit(flow.steps)})
