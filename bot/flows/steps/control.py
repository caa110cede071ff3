"""Steps that choose a branch or repeat their body."""

import json
from functools import partial
from typing import Any

from pydantic import Field

from bot.flows import templates
from bot.flows.step_kind import Ask, Context, Descend, Done, Result, StepFailed, StepKind, StepWork
from bot.flows.templates_child import MAX_CHARS
from bot.wording import counted
from storage.tables import Json

MOST_ROUNDS = 1000


class Condition(StepKind):
    """Take the branch `yes` if the expression `if` holds, and else `no`. Its output is true or false."""

    name = "condition"
    reads = False
    branches = ("yes", "no")
    literal = expressions = ("if",)

    test: str = Field(alias="if")
    means: str = ""  # the test in words, which people are shown in its place

    def describe(self) -> str:
        return f"If {self.means or _bare(self.test)}"

    def run(self, context: Context) -> Result:
        yes, no = Done(True, "It holds.", "yes"), Done(False, "It doesn't hold.", "no")
        return StepWork(partial(_choose, self.test, context.variables, yes, no))


class ConfirmStep(StepKind):
    """Show `text` and wait for Approve (branch `yes`) or Reject (`no`, as is no answer in time)."""

    name = "confirm"
    reads = False
    branches = ("yes", "no")

    text: str = Field(min_length=1)

    def describe(self) -> str:
        return f"Ask for approval: {self.text}"

    def run(self, context: Context) -> Result:
        if context.is_approved(self.text):
            return Done(True, "You approved.", "yes")
        return Ask(self.text, Done(False, outcome="no"))

    @classmethod
    def unschedulable(cls, settings: Json) -> str:
        return "It waits for a person's approval, which a schedule can't. Remove it, or run the flow yourself."


class Iteration(StepKind):
    """Run the body for each of at most `max` `items`, as `item` and `index`. Its output lists each round's output."""

    name = "iteration"
    reads = False
    literal = ("max",)
    gives_body = ("item", "index")

    items: list[Any]
    max: int = Field(100, ge=1, le=MOST_ROUNDS)

    def describe(self) -> str:
        return f"For each of {_bare(self.items) if isinstance(self.items, str) else counted(len(self.items), 'item')}"

    def run(self, context: Context) -> Result:
        if len(self.items) > self.max:
            advice = f"Raise “max” (up to {MOST_ROUNDS:,}), or take the first ones with [:{self.max}]."
            return StepFailed(f"It has {len(self.items):,} items, and its “max” is {self.max:,}. {advice}")
        outputs = context.memo.setdefault("outputs", [])
        if "body" in context.memo:
            outputs.append(_round_output(context))
            context.memo["size"] = context.memo.get("size", 0) + len(json.dumps(outputs[-1], ensure_ascii=False))
            if context.memo["size"] > MAX_CHARS:
                advice = "End the body with a template that keeps only what you need."
                return StepFailed(f"Its rounds gave more than {MAX_CHARS:,} characters. {advice}")
        if len(outputs) < len(self.items):
            return Descend({"item": self.items[len(outputs)], "index": len(outputs) + 1})
        return Done(context.memo.pop("outputs"), f"{counted(len(outputs), 'round')}.")


class Loop(StepKind):
    """Repeat the body `until` an expression holds, and fail after `max` rounds. Its output is the last round's."""

    name = "loop"
    reads = False
    literal = ("until", "max")
    expressions = ("until",)
    gives_body = ("index", "previous")

    until: str
    max: int = Field(10, ge=1, le=MOST_ROUNDS)

    def describe(self) -> str:
        return f"Repeat until {_bare(self.until)}"

    def run(self, context: Context) -> Result:
        if "body" not in context.memo:
            return Descend({"index": 1, "previous": {step["id"]: None for step in context.row.step["body"]}})
        rounds, outputs = context.memo["rounds"], context.memo["body"]
        otherwise: Result = Descend({"index": rounds + 1, "previous": outputs})
        if rounds >= self.max:
            cause = f"After {counted(rounds, 'round')}, “{_bare(self.until)}” still doesn't hold."
            otherwise = StepFailed(f"{cause} Change “until”, or raise “max”.")
        done = Done(_round_output(context), f"{counted(rounds, 'round')}.")
        variables = context.variables | context.memo["variables"] | outputs
        return StepWork(partial(_choose, self.until, variables, done, otherwise))


async def _choose(expression: str, variables: Json, yes: Result, no: Result) -> Result:
    try:
        return yes if await templates.holds(expression, variables) else no
    except templates.TemplateFault as fault:
        return StepFailed(str(fault))


def _round_output(context: Context) -> Any:
    """That of the body's last step."""
    return context.memo["body"].get(context.row.step["body"][-1]["id"])


def _bare(expression: str) -> str:
    return str(expression).strip().removeprefix("{{").removesuffix("}}").strip()
