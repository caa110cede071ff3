"""Asks what a message means. The model sees the message and the names of tasks and fields, and never a page."""

from typing import Literal

from pydantic import BaseModel

from bot.model.client import Inquiry
from bot.notebook.query.views import View

_INSTRUCTIONS = """Say what a user's message asks of a bot that searches the web for listings. Actions:
find: start a new search. criteria: change a search. For both, put the request in plain English in `english`, like \
"Find land plots for sale in Madrid, from 10000 m2, with road access. Columns: price, area" or "under 200000 EUR". \
Add nothing that the user didn't say.
research: a question to research on the web, answered with a document. Put the question in `english`.
question: about the results found. Fill in `view`, and the bot looks the answer up. For a price per area, give \
field "price" and per "area". Write dates as YYYY-MM-DD. For a place, \
test field "location" with "in"; field "words" is all of a row's text.
later: a reminder, an e-mail, a follow-up or anything repeated. Put it in `english`, keeping its times as said, like \
"Remind me tomorrow at 9am: TEXT", "E-mail a@b.com on Friday about TOPIC: TEXT; if Anna hasn't replied by Monday, tell \
me" or "Every Monday at 9am send me a digest of example.com". Leave each TEXT in the user's language.
status, tasks, plans, schedules, pause, continue, cancel, excel, csv, cost, help: as named.
none: anything else.
`task` is the number of the task meant, or null."""

Action = Literal[
    "find", "research", "criteria", "question", "status", "tasks", "pause", "continue", "cancel", "excel", "csv",
    "cost", "help", "later", "plans", "schedules", "none",
]  # fmt: skip


class Meaning(BaseModel):
    action: Action
    task: int | None = None
    english: str = ""
    view: View | None = None


def meaning_inquiry(message: str, context: dict[str, object]) -> Inquiry[Meaning, Meaning]:
    return Inquiry("understanding", _INSTRUCTIONS, context | {"message": message}, Meaning, lambda meaning: meaning)
