"""A plan or a schedule of one step, whose parts a model has told apart. Its time is still read by the rules."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from bot.conversation.command import Command, Number
from bot.conversation.commands.plans.creation import carry_out
from bot.conversation.pending import Fill
from bot.conversation.turn import Turn
from bot.language.plans import Act, Clause
from bot.language.plans.clause import ME
from bot.language.times import FoundMoment, FoundRecurrence, Unsure, find_moment, find_recurrence

LaterAct = Literal["remind", "email", "search", "research", "digest", "export", "progress", "pause", "resume"]

_WHEN = 'When? For example: "tomorrow at 9", "in 20 minutes" or "every Monday at 9".'


class StepParts(BaseModel):
    act: LaterAct
    when: str = ""
    text: str = ""
    who: str = ""
    subject: str = ""
    task: Number | None = None
    format: Literal["", "xlsx", "csv"] = ""


class Later(Command, StepParts):
    internal = True
    text_field = "when"

    def run(self, turn: Turn) -> None:
        clause, now = self._clause(), turn.local_now
        found = find_recurrence(self.when, now, turn.lexicon) or find_moment(self.when, now, turn.lexicon)
        if isinstance(found, FoundRecurrence):
            carry_out(turn, [replace(clause, recurrence=found.recurrence)])
        elif isinstance(found, FoundMoment):
            carry_out(turn, [replace(clause, at=found.at)])
        elif self.act == "email" and not self.when:
            carry_out(turn, [clause])
        else:
            question = found.question if isinstance(found, Unsure) else _WHEN
            turn.ask(Fill(command=self), f"{question} Your time zone is {turn.zone}.")

    def _clause(self) -> Clause:
        is_reminder = self.act == "remind"
        return Clause(
            Act.NOTIFY if is_reminder else Act[self.act.upper()],
            who=self.who.replace(",", " ").strip() or (ME if self.act in ("remind", "email") else ""),
            text=self.text,
            topic=self.subject,
            task=self.task,
            format=self.format or ("xlsx" if self.act == "export" else ""),
            needs_time=is_reminder,
        )
