"""A flow as people see it: a picture of its graph, and a numbered outline."""

import html
import textwrap
import threading
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from bot.flows.graph import Flow, Step, StepStatus, all_steps, walk
from bot.flows.steps import description_of
from bot.wording import shorten
from storage.tables import Json

_LINE_CHARS, _LINES = 30, 2
_MANY_STEPS, _NARROW_CHARS = 12, 16  # a large flow has branches side by side, which must still fit a phone
_ONE_AT_A_TIME = threading.Lock()  # Graphviz is not safe across threads
_FILLS = {
    StepStatus.DONE: "#c8ecd0",
    StepStatus.SKIPPED: "#f0f0f0",
    StepStatus.CANCELLED: "#f0f0f0",
    StepStatus.FAILED: "#f8c4c4",
    StepStatus.INTERRUPTED: "#f8c4c4",
    StepStatus.GAP: "#ffe2a8",
    StepStatus.WAITING: "#ffe2a8",
    StepStatus.RUNNING: "#c6defa",
}
_KIND_FILLS = {"start": "#dfe5ec", "end": "#dfe5ec", "condition": "#fff3cf", "confirm": "#fff3cf"}
_FONT = 'fontname="DejaVu Sans,Helvetica,Arial,sans-serif"'


def outline(flow: Flow) -> str:
    lines = []
    for number, (step, around) in enumerate(walk(flow.steps), 1):
        after = f", after {' or '.join(step.after)}" if step.after else ""
        lines.append(
            f"{'   ' * len(around)}{number}. {step.id} ({step.kind}{after}): {shorten(description_of(step), 90)}"
        )
    return "\n".join(lines)


def picture_of(flow: Flow, statuses: Mapping[str, str] | None = None) -> Json | None:
    """An order for the outbox; None where there is nothing to draw with."""
    return {"picture": _graph(flow, statuses or {})} if find_spec("pygraphviz") else None


def draw(graph: str, path: Path) -> None:
    from pygraphviz import AGraph

    with _ONE_AT_A_TIME:
        AGraph(string=graph).draw(str(path), format="png", prog="dot")


def _graph(flow: Flow, statuses: Mapping[str, str]) -> str:
    """In Graphviz's language. Nodes go by number, and all text is escaped, so no name can add to it."""
    numbers = {step.id: number for number, step in enumerate(all_steps(flow.steps), 1)}
    lines = [
        f"digraph {{ graph [dpi=144, pad=0.2, nodesep=0.25, ranksep=0.3, labelloc=t, fontsize=16, {_FONT}];",
        f"label=<<b>{_escaped(shorten(flow.name, _LINE_CHARS)) or ' '}</b>>;",
        f'node [shape=box, style="rounded,filled", color="#66707a", fontsize=13, margin="0.12,0.07", {_FONT}];',
        f'edge [color="#66707a", arrowsize=0.7, fontsize=12, {_FONT}];',
    ]
    return "\n".join([*lines, *_level(flow.steps, numbers, statuses), "}"])


def _level(steps: Sequence[Step], numbers: dict[str, int], statuses: Mapping[str, str]) -> Iterator[str]:
    for step in steps:
        node = _node(
            step, numbers[step.id], statuses.get(step.id), is_run=bool(statuses), is_narrow=len(numbers) > _MANY_STEPS
        )
        if step.body:
            yield f'subgraph cluster_{numbers[step.id]} {{ label=""; style="rounded,dashed"; color="#66707a"; {node}'
            yield from _level(step.body, numbers, statuses)
            yield from (f"{numbers[step.id]} -> {numbers[first.id]};" for first in step.body if not first.after)
            yield "}"
        else:
            yield node
    bodies = {step.id: step for step in steps if step.body}
    for step in steps:
        for source, branch in step.edges:
            if source in numbers:
                tail = numbers[all_steps([bodies[source]])[-1].id if source in bodies else source]
                box = f", ltail=cluster_{numbers[source]}" if source in bodies else ""
                label = f"< {_escaped(branch)} >" if branch else '""'
                yield f"compound=true; {tail} -> {numbers[step.id]} [label={label}{box}];"


def _node(step: Step, number: int, status: str | None, *, is_run: bool, is_narrow: bool) -> str:
    about = "" if step.kind in ("start", "end") else " ".join(description_of(step).split())
    lines = textwrap.wrap(about, _NARROW_CHARS if is_narrow else _LINE_CHARS, max_lines=_LINES, placeholder="…")
    kind = f"{'<br/>' if is_narrow else ' · '}{_escaped(step.kind)}" if step.kind != step.id else ""
    rows = [f"<b>{number}. {_escaped(shorten(step.id, 20))}</b>{kind}"]
    rows += [f'<font point-size="11">{_escaped(line)}</font>' for line in lines]
    rows += [f"<i>{status}</i>"] if status else []  # colour alone would not do for everyone
    fill = _FILLS.get(StepStatus(status or "pending"), "white") if is_run else _KIND_FILLS.get(step.kind, "#e8f1fc")
    return f'{number} [label=<{"<br/>".join(rows)}>, fillcolor="{fill}"];'


def _escaped(text: str) -> str:
    return html.escape("".join(filter(str.isprintable, text))).replace("\\", "&#92;&#92;")
