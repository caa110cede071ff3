"""Changes to a plan's e-mail before it goes."""

import re

from bot.flows.execution import approvals
from bot.flows.graph import Flow, Step
from bot.flows.steps.email import MailConsent
from storage.store import Store
from storage.tables import Run, StepRun

_SUBJECT = re.compile(r"subject:[ \t]*(?P<subject>\S[^\n]*)\s*", re.IGNORECASE)


def await_send(run: Run, row: StepRun) -> None:
    """Its author is rewriting it, so the old words must not go meanwhile."""
    consent = MailConsent.model_validate(run.inputs)
    consent.editing.append(row.step["id"])
    run.inputs = consent.model_dump()


def rewrite(store: Store, run: Run, row: StepRun, text: str) -> None:
    """With the author's own words, which may open with a line for the subject."""
    step, text = Step.model_validate(row.step), text.strip()
    changes = {"body": text}
    if named := _SUBJECT.match(text):
        changes = {"subject": named["subject"].strip(), "body": text[named.end() :] or step.settings["body"]}
    step = step.model_copy(update={"settings": step.settings | changes})
    flow = Flow.model_validate(run.flow)
    flow = flow.model_copy(update={"steps": tuple(step if each.id == step.id else each for each in flow.steps)})
    row.step, run.flow = step.stored(), flow.model_dump(mode="json")
    consent = MailConsent.model_validate(run.inputs)
    if row.waits_for:  # it has asked for Send, and will again
        consent.approved = [each for each in consent.approved if each != step.id]
    consent.drafted = [each for each in consent.drafted or () if each != step.id]
    consent.editing = [each for each in consent.editing if each != step.id]
    run.inputs = consent.model_dump()
    approvals.ask_again(store, row)
