"""The columns that a view may name, and the rows that hold just those of each card."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from bot.clock import local_time
from bot.criteria.checks import Compiler
from bot.criteria.labels import HINTED, Labels
from bot.criteria.words import grammar_of
from bot.extraction.page import Cell
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import field_for, field_label
from bot.language.phrases import plain_words
from bot.language.requests.columns.names import FOUNDING
from bot.notebook.cards import Card, card_of, read_cards
from bot.notebook.export.layout import TEXT, Heading, Shape, lay_out
from bot.notebook.query.views import BadView
from bot.notebook.statuses import ResultStatus
from bot.notebook.stored import bare_cell, text_in
from bot.wording import shorten
from storage.queries.notebook.results import Seen
from storage.queries.notebook.views import FOUND, SITE, WORDS, Bound, ViewPart
from storage.store import Store
from storage.tables import Task

Row = Sequence[Any]  # a card's key, its rank, and the parts that were asked for
_SAMPLE, _TEXT_CHARS = 200, 200
_BUILT_IN = {
    "words": Heading("words", WORDS, TEXT),
    "site": Heading("site", SITE, TEXT),
    "found": Heading("found", FOUND, Shape(is_text=False)),
}
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?")  # as PostgreSQL gives one
_NAMES_SHOWN = 20


class Columns:
    """Each column's kind and unit are those of an export of a sample of the task's cards."""

    def __init__(self, store: Store, task: Task, lexicon: Lexicon) -> None:
        self.store, self.task, self.lexicon = store, task, lexicon
        self.brief = Brief.model_validate(task.brief)
        grammar, zone = grammar_of(lexicon, self.brief.language), store.agents.get(task.agent_id).timezone
        self.compiler = Compiler(
            grammar, Labels(grammar, self.brief.subject), local_time(store.now, zone or "UTC").date()
        )
        self._sample = self._some_cards()
        self.headings = self._headings(self._sample)

    def has_numbers(self, field: str) -> bool:
        return any(field in card.cells for card in self._sample) and not self.headings[field].shape.is_text

    def are_in_matches(self, text: str) -> bool:
        """Whether the sample's matches use all these words."""
        return set(plain_words(self.as_in_matches(text))) <= self._words_of_matches

    def as_in_matches(self, text: str) -> str:
        """A plural as its singular, if that is what the matches say."""
        last, known = "".join(plain_words(text)[-1:]), self._words_of_matches
        return text[:-1] if text.endswith(("s", "S")) and last not in known and last[:-1] in known else text

    @cached_property
    def _words_of_matches(self) -> set[str]:
        cells = (cell for card in self._sample if card.status is ResultStatus.MATCHES for cell in card.cells.values())
        return set(plain_words(" ".join(cell["text"][:_TEXT_CHARS] for cell in cells)))

    def added_texts(self) -> list[Heading]:
        """The columns of text that were typed or looked up, and so are not in the text that a list showed."""
        added = (self.headings.get(column.field) for column in self.brief.columns if column.filling != "listed")
        return [heading for heading in added if heading and heading.shape.is_text]

    def _some_cards(self, having: str | None = None) -> list[Card]:
        keys = self.store.views.some_cards(self.task, _SAMPLE, having)
        return list(read_cards(self.store, self.task.agent_id, [self.task.id], keys))

    def _headings(self, cards: list[Card]) -> dict[str, Heading]:
        layout = lay_out(self.brief.columns, cards)
        headings: dict[str, Heading] = {}
        for heading in (*layout.asked, *layout.recorded):
            headings.setdefault(heading.field, heading)
        return headings

    def field_like(self, phrase: str) -> str | None:
        """The one column whose header fits a phrase best."""
        scores = {field: self.compiler.labels.score(phrase, each.header) for field, each in self.headings.items()}
        best = [field for field, score in scores.items() if score == max(scores.values()) >= HINTED]
        return best[0] if len(best) == 1 else None

    def heading(self, name: str) -> Heading:
        """Raises `BadView`."""
        named = {fold(column.name): column.field for column in self.brief.columns}.get(fold(name))
        known = field_for(name, self.lexicon)
        if name in _BUILT_IN and name not in self.headings:
            return _BUILT_IN[name]
        for field in (name, fold(name).replace(" ", "_"), named, known, fold(name), FOUNDING * (known == "year")):
            if field in self.headings:
                return self.headings[field]
        if field := self.field_like(name):
            return self.headings[field]
        rare = known or fold(name)
        if found := self._headings(self._some_cards(having=rare)).get(rare):
            return found
        names = ", ".join(shorten(field_label(field), 40) for field in list(self.headings)[:_NAMES_SHOWN])
        raise BadView(f"These cards have no field “{field_label(name[:40])}”. They have: {names}.")


class ColumnSelection:
    """Gives out readers of columns, and then fetches the rows that they read."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.bounds: list[Bound] = []
        self._parts: list[ViewPart] = []

    def text(self, heading: Heading) -> Callable[[Row], str | None]:
        at = self._place(ViewPart(heading.field))
        return lambda row: None if row[at] is None else str(row[at])

    def words(self) -> Callable[[Row], str]:
        """All of a row's text."""
        readers = [self.text(each) for each in (_BUILT_IN["words"], *self.columns.added_texts())]
        return lambda row: ". ".join(filter(None, (read(row) for read in readers)))

    def cell(self, heading: Heading) -> Callable[[Row], Cell | None]:
        value, unit, per, kind = (
            self._place(ViewPart(heading.field, name)) for name in ("value", "unit", "per", "kind")
        )

        def read(row: Row) -> Cell | None:
            if (given := row[value]) is None:
                return None
            is_number = not isinstance(given, str) or (
                not (heading.shape.is_text or row[kind]) and _NUMBER.fullmatch(given)
            )
            return Cell(float(given) if is_number else given, str(given), row[unit], row[per], kind=row[kind])

        return read

    def number(self, heading: Heading) -> Callable[[Row], float | None]:
        """In the heading's unit; None if it is missing, or can't be had in that unit."""
        value, unit, per = (self._place(ViewPart(heading.field, name)) for name in ("value", "unit", "per"))
        _, own_unit, own_per = heading.shape

        def read(row: Row) -> float | None:
            try:
                number = float(row[value])
            except TypeError:
                return None
            except ValueError:
                number = row[value]
            else:
                if not -1e300 < number < 1e300:  # the texts "nan" and "infinity"
                    return None
                if row[unit] == own_unit and row[per] == own_per:
                    return number
            converted = heading.value(bare_cell(number, row[unit], row[per]))
            return None if isinstance(converted, str) else converted

        return read

    def rows(self, ranks: Sequence[int]) -> list[Row]:
        views, task = self.columns.store.views, self.columns.task
        composite = views.composite_cards(task)
        rows = [row for row in views.candidates(task, ranks, self._parts, self.bounds) if row[0] not in composite]
        return rows + list(self._whole(composite, ranks))

    def _place(self, part: ViewPart) -> int:
        if part not in self._parts:
            self._parts.append(part)
        return 2 + self._parts.index(part)

    def _whole(self, keys: set[str], ranks: Sequence[int]) -> Iterator[Row]:
        """The rows of cards that must first be put together."""
        task = self.columns.task
        for sightings in filter(None, self.columns.store.results.cards(task.agent_id, [task.id], sorted(keys))):
            if min(judged.rank for _, judged in sightings) in ranks:
                card = card_of(sightings)
                yield [
                    card.key,
                    card.status.rank,
                    *(_part_of(card, [seen for seen, _ in sightings], part) for part in self._parts),
                ]


def _part_of(card: Card, sightings: list[Seen], part: ViewPart) -> Any:
    if part.field not in (WORDS, SITE, FOUND):
        return card.cells[part.field].get(part.name) if part.field in card.cells else None
    if part.name != "value":
        return None
    if part.field == FOUND:
        return sightings[0].origin["at"]
    if part.field == SITE:
        return ", ".join(sorted({seen.site for seen in sightings}))
    return ", ".join(sorted({f"{text_in(seen.cells, 'title')} {seen.text}" for seen in sightings}))
