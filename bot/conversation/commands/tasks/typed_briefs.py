"""Setting and changing a task with criteria that a model has already read from the user's words."""

from typing import cast

from bot.conversation.command import Command
from bot.conversation.commands.tasks import briefs
from bot.conversation.commands.tasks.choice import (
    NOT_CANCELLED,
    TaskCommand,
    choose,
    numbered_task,
    require_not_cancelled,
)
from bot.conversation.commands.tasks.revisions import take_brief
from bot.conversation.options import choice
from bot.conversation.pending import Fill
from bot.conversation.turn import Turn
from bot.language.brief import Brief, Column
from bot.language.criteria import Criterion, Order, Preference, Range, Stored
from bot.language.lexicon import Lexicon, fold
from bot.language.requests.columns.names import column_for, column_named, settled
from bot.language.requests.limits.currencies import currency_of, in_currency
from bot.language.requests.limits.ranges import is_on_same, with_other_bound
from bot.language.requests.parser import needs_place, with_place
from bot.language.requests.topics import topic_of
from bot.tasks.kinds import task_kind
from bot.tasks.state import brief_of


class StartBrief(Command):
    internal = True
    title = "Start a search"
    text_field = "place"

    request: str
    brief: Brief
    place: str = ""  # the answer to "Where?"

    def run(self, turn: Turn) -> None:
        if self.place:
            briefs.start(turn, f"{self.request} ({self.place})", with_place(self.brief, self.place, turn.lexicon))
        elif needs_place(self.brief, turn.lexicon):
            question = Fill(command=self, choices=(choice("Anywhere", self.but(place="anywhere")),))
            turn.ask(question, f"Where should I look for {self.brief.subject}? Name a place.")
        else:
            briefs.start(turn, self.request, self.brief)


class Amendment(Stored):
    """What is empty stays as it is."""

    subject: str = ""
    place: str | None = None
    anywhere: bool = False
    count: int | None = None
    criteria: tuple[Criterion, ...] = ()
    preferences: tuple[Preference, ...] = ()
    dropped: tuple[Preference, ...] = ()
    columns: tuple[Column, ...] = ()
    dropped_columns: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    only_sources: bool = False

    def apply(self, old: Brief, lexicon: Lexicon) -> Brief:
        place = self.place or (None if self.anywhere else old.place)
        criteria = [each for each in old.criteria if each not in self.dropped]
        for new in self.criteria:
            criteria = _with(criteria, _in_its_unit(new, old, currency_of(place, lexicon)))
        reorders = any(isinstance(each, Order) for each in self.preferences)
        gone = [*self.dropped, *(each for each in old.preferences if reorders and isinstance(each, Order))]
        kept = (each for each in old.preferences if each not in gone)
        sources = self.sources if self.only_sources else tuple(dict.fromkeys([*old.sources, *self.sources]))
        return old.model_copy(
            update={
                "subject": self.subject or old.subject,
                "place": place,
                "anywhere": place is None and (self.anywhere or old.anywhere),
                "count": self.count or old.count,
                "criteria": tuple(criteria),
                "preferences": tuple(dict.fromkeys([*kept, *self.preferences])),
                "columns": self._columns(old, criteria, lexicon),
                "sources": sources,
                "only_sources": self.only_sources or old.only_sources,
            }
        )

    def _columns(self, old: Brief, criteria: list[Criterion], lexicon: Lexicon) -> tuple[Column, ...]:
        """A new limit gets a column."""
        gone = {key for name in self.dropped_columns for key in (fold(name), column_named(name, lexicon)[0].field)}
        columns = [each for each in old.columns if gone.isdisjoint((fold(each.name), each.field))]
        for column in filter(None, (*self.columns, *(column_for(each, lexicon) for each in self.criteria))):
            if not any(column.field == each.field or fold(column.name) == fold(each.name) for each in columns):
                columns.append(column)
        return old.columns if tuple(columns) == old.columns else settled(columns, criteria, topic_of(old, lexicon))


class AmendBrief(TaskCommand):
    internal = True
    title = "Change the criteria"
    suits = NOT_CANCELLED

    amendment: Amendment
    words: str
    as_new: bool = False  # start another task, and leave this one

    def run(self, turn: Turn) -> None:
        if self.as_new:
            task = numbered_task(turn, self.task or 0, manage=False)
            briefs.start_like(turn, task, self.words, self.amendment.apply(brief_of(task), turn.lexicon))
            return
        lists = [task for task in turn.own_tasks() if task_kind(task).has_rows]
        for task in choose(turn, self, NOT_CANCELLED, among=lists):
            require_not_cancelled(task)
            take_brief(turn, task, self.amendment.apply(brief_of(task), turn.lexicon))


def _in_its_unit(new: Criterion, old: Brief, currency: str | None) -> Criterion:
    """A bare number has the unit of the limit that it replaces."""
    if isinstance(new, Range) and new.unit is None:
        for each in old.criteria:
            if isinstance(each, Range) and is_on_same(each, new):
                return new.model_copy(update={"unit": each.unit, "per": each.per})
    return cast(Criterion, in_currency(new, currency))


def _with(criteria: list[Criterion], new: Criterion) -> list[Criterion]:
    """A limit replaces one on the same thing, but keeps its bound on the other side."""
    for position, old in enumerate(criteria):
        if isinstance(new, Range) and isinstance(old, Range) and is_on_same(old, new):
            return [*criteria[:position], with_other_bound(new, old) or new, *criteria[position + 1 :]]
    return criteria if new in criteria else [*criteria, new]
