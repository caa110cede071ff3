"""After a restore, what happened since the backup is unknown. So nothing acts outside before its owner's yes."""

from bot.agents.profiles import notice_address_of
from bot.flows import schedules
from bot.flows.execution import approvals, runs
from bot.flows.graph import OPEN, STANDING, RunStatus, Step, StepStatus, all_steps
from bot.flows.steps import KINDS, description_of
from bot.flows.steps.notify import Notify
from bot.wording import shorten
from storage.store import Store
from storage.tables import Run


def hold_effects(store: Store) -> list[str]:
    """Returns a line for each step that now waits."""
    lines = []
    for run in store.runs.with_status(RunStatus.ACTIVE):
        to_come = _still_to_come(store, run)
        held = _acting(to_come)
        run.held_steps = [step.id for step in (*held, *_with_notices(store, to_come))]
        lines += [_line(runs.name_of(run), run.author, step) for step in held]
        for row in store.runs.steps(run.id):
            if row.status in OPEN:  # a yes from before the backup may have been used since
                row.memo = {key: value for key, value in row.memo.items() if key != "approved"}
                approvals.ask_again(store, row)
    for schedule in store.runs.schedules(STANDING):
        flow = schedules.goal_of(schedule).flow(store)
        held = _acting(list(flow.steps) if flow else [])
        schedule.held_steps = [step.id for step in held]
        lines += [_line(schedules.name_of(schedule), schedule.author, step) for step in held]
    return lines


def _still_to_come(store: Store, run: Run) -> list[Step]:
    """A step that was running is never done again."""
    rows = store.runs.level(run.id, None, 0)
    return [runs.step_of(row) for row in rows if row.status in OPEN and row.status != StepStatus.RUNNING]


def _acting(steps: list[Step]) -> list[Step]:
    return [step for step in all_steps(steps) if KINDS[step.kind].may_act_outside(step.settings)]


def _with_notices(store: Store, steps: list[Step]) -> list[Step]:
    """These post in chat unasked, and leave out the e-mail that would repeat the post."""
    posts = (step for step in all_steps(steps) if step.kind == Notify.name)
    return [step for step in posts if notice_address_of(store, str(step.settings.get("user")))]


def _line(name: str, owner: str, step: Step) -> str:
    return f"{name} of {owner}, step {step.id}: {shorten(description_of(step), 120)}"
