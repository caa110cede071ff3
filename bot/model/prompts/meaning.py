"""Asks which commands a message stands for. This call is never shown text from a page.

The shape is flat, with every field required, since providers reject recursive schemas and limit unions and optional
fields. Code makes the real commands and criteria of it.
"""

from typing import Literal

from pydantic import BaseModel

from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort

MOST_CALLS = 4
_ANSWER_TOKENS = 1200
_INSTRUCTIONS = """You read a chat `message`, in any language, for a bot that searches the web for lists of things, \
and keeps reminders and schedules. Give the commands that it asks for, in order: mostly one. `earlier` is only \
context, and has been dealt with. A remark, a doubt or a question about an action is no order to take it. If no \
command fits, or a step is to wait for someone's reply, give none: other rules then read the message.

Give only the arguments that the message calls for. Values are text: "3", "true". Repeat one marked * for each value. \
`task`, `plan`, `schedule` and `flow` are numbers from `work`; leave one out if you can't tell which. Keep subjects, \
columns, names and texts in the user's own words and language. Write a time in English as it was said, and never \
work out its date: "tomorrow at 7pm", "in 20 minutes", "every Monday at 9am".

`conditions` are for Find, Revise, LookUp and Answer: one for each demand on the things. Add none of your own.
- words: the stretch of the message that states it, copied exactly, with any negation.
- attribute: the user's word for what is tested, or "". field: its English column name (price, area, date), or "".
- test and value: at_least, over, at_most, under, exactly: a plain number, 80000 for "80k". between: "10..20". \
dates: "2027-03-01..2027-03-31", "..1889-12-31", or in days from today, "-30..0". in: a place by its usual name, \
"Lyon", "Leeds or York", "within 30 km of Lyon". is: a category or a name. has: a feature, "lift". mentions: words \
that its text has. other: any other demand, in the user's words. highest, lowest: an order, with no value. near: an \
ideal number.
- unit: "EUR", "m2", "miles", "GBP/month", or "".
- negated: the thing must fail this test.
- role: must; or, for an alternative to the condition before it; prefer, for a mere wish.

Commands:
"""

Test = Literal[
    "at_least", "over", "at_most", "under", "exactly", "between", "dates", "in", "is", "has", "mentions", "other",
    "highest", "lowest", "near",
]  # fmt: skip


class Argument(BaseModel):
    name: str
    value: str


class FlatCondition(BaseModel):
    words: str
    attribute: str
    field: str
    test: Test
    value: str
    unit: str
    negated: bool
    role: Literal["must", "or", "prefer"]


class CommandCall(BaseModel):
    command: str
    arguments: list[Argument] = at_most(30)
    conditions: list[FlatCondition] = at_most(16)


class Meaning(BaseModel):
    commands: list[CommandCall] = at_most(MOST_CALLS)


def meaning_inquiry(message: str, menu: str, context: dict[str, object], seconds: float) -> Inquiry[Meaning, Meaning]:
    material, effort = context | {"message": message}, Effort(_ANSWER_TOKENS, seconds=seconds)
    return Inquiry("understanding", _INSTRUCTIONS + menu, material, Meaning, lambda meaning: meaning, effort)
