"""A step that waits for a yes: its author's, or an admin's."""

from typing import Literal

from pydantic import BaseModel

from bot.agents.problems import close_problem, open_problem
from bot.agents.roles import Person, Role
from bot.flows.step_kind import APPROVAL, Ask, Context, Done, StepFailed, StepGap, digest
from bot.messages import Button, bold
from storage.store import Store
from storage.tables import Run, StepRun

RESTORED = "I was restored from a backup, so this may have been done or called off since."


class PendingApproval(BaseModel):
    """Kept in the step's memo while it waits."""

    digest: str
    refused: Literal["Done", "Gap", "Failed"]
    note: str
    outcome: str
    for_admin: bool = False


def ask(context: Context, question: Ask, run_name: str) -> None:
    store, run, row, refused = context.store, context.run, context.row, question.refused
    context.memo["asked"] = PendingApproval(
        digest=digest(question.text),
        refused="Done" if isinstance(refused, Done) else "Gap" if isinstance(refused, StepGap) else "Failed",
        note=refused.note,
        outcome=refused.outcome if isinstance(refused, Done) else "",
        for_admin=question.for_admin,
    ).model_dump()
    until = store.now + context.tools.settings.approval_seconds
    whose = "an admin's" if question.for_admin else "your"
    row.waits_for, row.note = APPROVAL, f"Waits for {whose} answer."
    store.wake(row, until)
    command = f"/decide {row.id} {row.seq}"
    yes, no = question.labels
    buttons = (Button(yes, f"{command} yes"), Button(no, f"{command} no"), *question.more_buttons)
    warning = f"{RESTORED}\n" * context.is_held
    text = (
        f" needs {whose} answer.\n{warning}{question.text}\nWith no answer by {context.moment(until)}, it is not done."
    )
    if question.for_admin and context.author.role < Role.ADMIN:
        how = f"\nAn admin can answer from any chat with {command} yes (or no)."
        open_problem(store, _problem_of(row), f"{run_name} of {run.author}{text}{how}", run.agent_id)
        text += "\nAn admin can answer here, and also finds it under /problems."
    context.say(bold(run_name), text, buttons=buttons)


def is_for_admin(row: StepRun) -> bool:
    return bool(row.memo.get("asked")) and PendingApproval.model_validate(row.memo["asked"]).for_admin


def may_decide(person: Person, run: Run, row: StepRun, *, approved: bool) -> bool:
    """An author may always say no."""
    if is_for_admin(row):
        return person.role is Role.ADMIN or (person.owns(run) and not approved)
    return person.owns(run)


def decide(store: Store, row: StepRun, *, approved: bool, by_author: bool) -> None:
    """Answer a step that waits for approval. Its buttons then work no more."""
    if approved:
        row.memo = row.memo | {"approved": PendingApproval.model_validate(row.memo["asked"]).digest, "asked": None}
    else:
        row.memo = row.memo | {"rejected": True}
    if approved and by_author:
        row.memo = row.memo | {"by_author": True}
        _release(store, store.runs.locked(row.run_id), row.step["id"])
    _stop_waiting(store, row)


def refusal(context: Context) -> Done | StepGap | StepFailed | None:
    """The result of a step that had asked, and got a no or no answer."""
    if not (stored := context.memo.pop("asked", None)):
        return None
    asked = PendingApproval.model_validate(stored)
    withdraw(context.store, context.row)
    how = "Nobody answered in time"
    if context.memo.pop("rejected", False):
        how = "The answer was no" if asked.for_admin else "You said no"
    if asked.refused == "Done":
        return Done(False, f"{how}.", asked.outcome)
    return (StepGap if asked.refused == "Gap" else StepFailed)(f"{how}: {asked.note}")


def ask_again(store: Store, row: StepRun) -> None:
    """Have a step that waits for approval put its question anew. The old buttons work no more."""
    if row.waits_for == APPROVAL:
        row.memo = row.memo | {"asked": None}
        _stop_waiting(store, row)


def withdraw(store: Store, row: StepRun) -> None:
    close_problem(store, _problem_of(row))


def _stop_waiting(store: Store, row: StepRun) -> None:
    withdraw(store, row)
    row.waits_for = ""
    store.wake(row, store.now)


def _release(store: Store, run: Run, step_id: str) -> None:
    schedule = store.runs.schedule(run.schedule_id) if run.schedule_id else None
    for holder in (run, schedule):
        if holder and step_id in holder.held_steps:
            holder.held_steps = [each for each in holder.held_steps if each != step_id]


def _problem_of(row: StepRun) -> str:
    return f"step {row.id} waits for an admin"
