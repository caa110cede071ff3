"""A flow as a YAML file that people read and edit."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args, get_origin

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from bot.flows.editor.validation import FlowFault, faults_of, setting_names, unknown
from bot.flows.graph import Flow, Step
from bot.flows.steps import KINDS
from bot.flows.templates import templates_in
from bot.flows.yaml_nodes import (
    MAX_CHARS,
    Unreadable,
    data_of,
    dumped,
    entries_of,
    is_blank,
    is_null,
    line_of,
    parsed,
    text_of,
)
from bot.wording import counted

FORMAT = 1
_HEADING = ("format", "version", "name", "description", "steps")
_STEP_KEYS = ("id", "kind", "after", "settings")
_SHOWN_FAULTS = 10
_STEP_OR_HEADING = re.compile(r"(?i)\w|---| *- +(?:\{ *)?(?:id: *['\"]?(\w+)|kind:)")

_Entries = dict[str, tuple[int, Node]]


class FlowError(Exception):
    """Its text is for chat."""

    def __init__(self, faults: Sequence[FlowFault]) -> None:
        self.faults = list(faults)
        lines = [str(fault) for fault in faults[:_SHOWN_FAULTS]]
        lines += [f"And {counted(len(faults) - _SHOWN_FAULTS, 'more fault')}."] * (len(faults) > _SHOWN_FAULTS)
        super().__init__("\n".join(lines))


def read_flow(text: str) -> Flow:
    """A flow that has passed its checks. Raises `FlowError`."""
    reader = _FlowReader()
    try:
        flow = reader.flow(_heading_of(text))
    except Unreadable as fault:
        raise FlowError([FlowFault(_step_at(text, fault.line), str(fault), line=fault.line)]) from None
    if faults := [replace(fault, line=reader.line_of(fault)) for fault in faults_of(flow)]:
        raise FlowError(sorted(faults, key=lambda fault: (fault.line, fault.message)))
    return flow


def version_of(text: str) -> int | None:
    """The version that the file was downloaded at. What is wrong with a file is for `read_flow` to say."""
    try:
        return _version(_heading_of(text))
    except Unreadable:
        return None


def flow_text(flow: Flow, *, version: int | None = None) -> str:
    heading = {"format": FORMAT, "version": version, "name": flow.name, "description": flow.description or None}
    return dumped({key: value for key, value in heading.items() if value is not None} | {"steps": _written(flow.steps)})


def _written(steps: Sequence[Step]) -> list[dict[str, Any]]:
    written = []
    for place, step in enumerate(steps):
        entry: dict[str, Any] = {"id": step.id, "kind": step.kind}
        if step.after != _implied_after(steps, place) or any(branch for _, branch in step.edges):
            entry["after"] = step.after[0] if len(step.after) == 1 else list(step.after)
        entry |= step.model_dump(mode="json")["settings"]
        written.append(entry | ({"body": _written(step.body)} if step.body else {}))
    return written


def _implied_after(steps: Sequence[Step], place: int) -> tuple[str, ...]:
    """The step above, by its first branch if it has any. The end comes after whatever nothing else follows."""
    if steps[place].kind == "end":
        others = [step for step in steps if step.kind != "end"]
        followed = {source for step in others for source, _ in step.edges}
        return tuple(step.id for step in others if step.id not in followed)
    if place == 0 or steps[place].kind == "start":
        return ()
    above = steps[place - 1]
    branches = KINDS[above.kind].branches if above.kind in KINDS else ()
    return (".".join([above.id, *branches[:1]]),)


def _step_at(text: str, line: int) -> str:
    """By the looks of the text, since it could not be read: the id with which the nearest step above begins."""
    above = reversed(text[:MAX_CHARS].splitlines()[:line])
    return next((item[1] or "" for item in map(_STEP_OR_HEADING.match, above) if item), "")


def _heading_of(text: str) -> _Entries:
    root = parsed(text)
    if not isinstance(root, MappingNode):
        raise Unreadable("This is not a flow. A flow file has “name:” and then “steps:”.", line_of(root) if root else 1)
    return entries_of(root, fold=True)


def _text(entries: _Entries, key: str) -> str:
    return text_of(entries[key][1], f"“{key}”") if key in entries else ""


def _version(heading: _Entries) -> int | None:
    text = _text(heading, "version").strip()
    if text and not (text.isdecimal() and len(text) < 10):
        raise Unreadable("“version” must be the number that the file came with. Or remove it.", heading["version"][0])
    return int(text) if text else None


class _FlowReader:
    """Builds the flow, and remembers where each part of it stood."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, str], int] = {}

    def line_of(self, fault: FlowFault) -> int:
        return self._lines.get((fault.step, fault.key)) or self._lines.get((fault.step, ""), 1)

    def flow(self, heading: _Entries) -> Flow:
        if _text(heading, "format").strip() not in ("", str(FORMAT), f"{FORMAT}.0"):
            advice = "If it is from a newer Spadework, update this one."
            raise Unreadable(f"I read only flow files of format {FORMAT}. {advice}", heading["format"][0])
        for key, (line, _) in heading.items():
            self._lines["", key] = line
            if key not in (*_HEADING, "$schema"):
                raise Unreadable(unknown("top-level entry", key, _HEADING), line)
        _version(heading)
        steps = self._steps(heading["steps"][1]) if "steps" in heading else ()
        name = " ".join(_text(heading, "name").split())
        return Flow(name=name, description=_text(heading, "description"), steps=steps)

    def _steps(self, node: Node) -> tuple[Step, ...]:
        if is_blank(node):
            return ()
        if not isinstance(node, SequenceNode):
            raise Unreadable("Steps are a list. Begin each with “- id:”.", line_of(node))
        read = [self._step(item) for item in node.value if not is_blank(item)]
        steps = [step for step, _ in read]
        # The end is last, since what it follows depends on all the others.
        for place in sorted(range(len(steps)), key=lambda place: steps[place].kind == "end"):
            if not read[place][1]:
                steps[place] = steps[place].model_copy(update={"after": _implied_after(steps, place)})
        return tuple(steps)

    def _step(self, node: Node) -> tuple[Step, bool]:
        """Also whether it says what it comes after."""
        if not isinstance(node, MappingNode):
            raise Unreadable("A step has “id:” and “kind:”, each on its own line.", line_of(node))
        entries = {key: entry for key, entry in entries_of(node, fold=True).items() if not is_blank(entry[1])}
        kind = _text(entries, "kind").strip().lower()
        name = _text(entries, "id").strip() or kind
        if not kind:
            raise Unreadable("It needs a “kind”, such as “kind: template”.", line_of(node))
        fields = setting_names(KINDS[kind]) if kind in KINDS else {}
        body = entries.pop("body") if "body" in entries and "body" not in fields else None
        given = _settings_of(entries)
        self._lines |= {(name, key): line for key, (line, _) in (entries | given).items()} | {(name, ""): line_of(node)}
        settings = {
            key: _setting(key, value, KINDS[kind].model_fields[fields[key]].annotation if key in fields else Any)
            for key, (_, value) in given.items()
        }
        after = _edges(entries["after"][1]) if "after" in entries else ()
        step = Step(id=name, kind=kind, after=after, settings=settings, body=self._steps(body[1]) if body else ())
        return step, "after" in entries and not is_null(entries["after"][1])


def _settings_of(entries: _Entries) -> _Entries:
    """Those beside the id, and those under `settings`."""
    flat = {key: entry for key, entry in entries.items() if key not in _STEP_KEYS}
    if "settings" not in entries:
        return flat
    line, node = entries["settings"]
    if not isinstance(node, MappingNode):
        raise Unreadable("Write each setting as “name: value” on its own line.", line)
    nested = {key: entry for key, entry in entries_of(node, fold=True).items() if not is_blank(entry[1])}
    if twice := sorted(flat.keys() & nested.keys()):
        raise Unreadable(f"“{twice[0]}” is set twice. Remove one.", nested[twice[0]][0])
    return flat | nested


def _setting(key: str, node: Node, annotation: Any) -> Any:
    """Its type says whether 007 is a number, and whether one value stands for a list of one."""
    if annotation is str:
        return text_of(node, f"“{key}”")
    is_list = get_origin(annotation) in (tuple, list)
    holds_text = get_origin(annotation) in (tuple, list, dict) and {*get_args(annotation)} <= {str, ...}
    value = data_of(node, as_text=holds_text)
    return [value] if is_list and isinstance(node, ScalarNode) and not any(templates_in(value)) else value


def _edges(node: Node) -> tuple[str, ...]:
    items = node.value if isinstance(node, SequenceNode) else [node]
    edges = (edge.strip().partition(".") for item in items for edge in text_of(item, "“after”").split(","))
    return tuple(source + dot + branch.lower() for source, dot, branch in edges if source)
