"""What happened in a run, step by step."""

import json

from bot.flows.editor.picture import picture_of
from bot.flows.graph import Flow
from bot.wording import shorten
from storage.store import Store
from storage.tables import Json, Run, StepRun

_STEPS_SHOWN, _LOG_LINES, _OUTPUT_CHARS = 40, 5, 200


def trace_of(store: Store, run: Run) -> tuple[str, Json | None]:
    """Each step's status, output, log and files, and an order for the graph in their colours."""
    rows = store.runs.steps(run.id)
    lines = [line for row in rows[:_STEPS_SHOWN] for line in _lines(row)]
    if len(rows) > _STEPS_SHOWN:
        lines.append(f"And {len(rows) - _STEPS_SHOWN:,} more steps. The run's file has them all.")
    statuses = {row.step["id"]: row.status for row in rows}
    return "\n".join(lines), picture_of(Flow.model_validate(run.flow), statuses) if rows else None


def record_of(store: Store, run: Run) -> str:
    """All of it, as JSON."""
    steps = [
        {"step": row.step["id"], "round": row.round, "status": row.status, "note": row.note} | row.result
        for row in store.runs.steps(run.id)
    ]
    whole = {"run": run.id, "status": run.status, "note": run.note, "report": run.report, "steps": steps}
    return json.dumps(whole, ensure_ascii=False, indent=1)


def _lines(row: StepRun) -> list[str]:
    where = f" (round {row.round})" if row.round else ""
    lines = [f"{row.step['id']}{where}: {row.status}{', late' * row.late}. {shorten(row.note, _OUTPUT_CHARS)}".rstrip()]
    if (output := row.result.get("output")) not in (None, "", {}):
        lines.append(f"   = {shorten(json.dumps(output, ensure_ascii=False), _OUTPUT_CHARS)}")
    lines += [f"   log: {shorten(line, _OUTPUT_CHARS)}" for line in row.result.get("log", [])[-_LOG_LINES:]]
    return lines + [f"   file: {name}" for name in row.result.get("files", [])[:_LOG_LINES]]
