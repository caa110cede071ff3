"""The columns that a view may name, and the rows that hold just those of each card."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from bot.language.brief import Brief
from bot.language.fields import field_for, field_label
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.requests.columns import FOUNDING
from bot.notebook.cards import Card, read_cards
from bot.notebook.export.layout import TEXT, Heading, Shape, lay_out
from bot.notebook.query.views import BadView
from bot.notebook.statuses import ResultStatus
from bot.wording import shorten
from storage.store import Store
from storage.tables import Task
from storage.views import FOUND, SITE, WORDS, Bound, Part

Row = Sequence[Any]  # a card's key, its rank, and the parts that were asked for
_SAMPLE, _TEXT_CHARS = 200, 200
_BUILT_IN = {
    "words": Heading("words", WORDS, TEXT),
    "site": Heading("site", SITE, TEXT),
    "found": Heading("found", FOUND, Shape(is_text=False)),
}
_NAMES_SHOWN = 20
_TRUE = (1, "true")  # as SQLite and PostgreSQL give it


class Columns:
    """Each column's kind and unit are those of an export of a sample of the task's cards."""

    def __init__(self, store: Store, task: Task, lexicon: Lexicon) -> None:
        self.store, self.task, self.lexicon = store, task, lexicon
        self.brief = Brief.model_validate(task.brief)
        self._sample = self._some_cards()
        self.headings = self._headings(self._sample)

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

    def heading(self, name: str) -> Heading:
        """Raises `BadView`."""
        named = {fold(column.name): column.field for column in self.brief.columns}.get(fold(name))
        known = field_for(name, self.lexicon)
        if name in _BUILT_IN and name not in self.headings:
            return _BUILT_IN[name]
        for field in (name, fold(name).replace(" ", "_"), named, known, fold(name), FOUNDING * (known == "year")):
            if field in self.headings:
                return self.headings[field]
        rare = known or fold(name)
        if found := self._headings(self._some_cards(having=rare)).get(rare):
            return found
        names = ", ".join(shorten(field_label(field), 40) for field in list(self.headings)[:_NAMES_SHOWN])
        raise BadView(f"These cards have no field “{field_label(name[:40])}”. They have: {names}.")


class Selection:
    """Gives out readers of columns, and then fetches the rows that they read."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.bounds: list[Bound] = []
        self._parts: list[Part] = []

    def text(self, heading: Heading) -> Callable[[Row], str | None]:
        at = self._place(Part(heading.field))
        return lambda row: None if row[at] is None else str(row[at])

    def number(self, heading: Heading) -> Callable[[Row], float | None]:
        """In the heading's unit; None if it is missing, or can't be had in that unit."""
        value, unit, per = (self._place(Part(heading.field, name)) for name in ("value", "unit", "per"))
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
            converted = heading.value({"value": number, "unit": row[unit], "per": row[per]})
            return None if isinstance(converted, str) else converted

        return read

    def rows(self, ranks: Sequence[int]) -> list[Row]:
        views, task = self.columns.store.views, self.columns.task
        composite = views.composite_cards(task)
        rows = [row for row in views.candidates(task, ranks, self._parts, self.bounds) if row[0] not in composite]
        return rows + [row for row in self._merged(composite) if row[1] in ranks]

    def _place(self, part: Part) -> int:
        if part not in self._parts:
            self._parts.append(part)
        return 2 + self._parts.index(part)

    def _merged(self, keys: set[str]) -> Iterator[Row]:
        """The rows that `read_cards` would give: a user's cell, else the best sighting's that is not weak."""
        places: dict[str, list[tuple[int, str]]] = {}
        for at, (field, name) in enumerate(self._parts, 2):
            places.setdefault(field, []).append((at, name))
        width = 2 + len(self._parts)
        parts = [*self._parts, *(Part(field, "weak") for field in places)]
        fetched = self.columns.store.views.sightings_of(self.columns.task, keys, parts)
        for _, group in groupby(sorted(fetched, key=lambda row: (row[0], row[1], row[-2])), lambda row: row[0]):
            sightings = list(group)
            row = list(sightings[0][:width])
            typed = [named for each in sightings if each[-1] for named in each[-1].get("cells", {}).items()]
            edited = dict(sorted(typed, key=lambda named: named[1]["at"])) if typed else {}
            for weak, (field, slots) in enumerate(places.items(), width):
                first = slots[0][0]
                if field in edited:
                    for at, name in slots:
                        row[at] = None if edited[field]["value"] == "" else edited[field].get(name)
                elif field in (WORDS, SITE):
                    row[first] = ", ".join(sorted({each[first] for each in sightings}))
                elif row[first] is None or sightings[0][weak] in _TRUE:
                    having = [each for each in sightings if each[first] is not None] or sightings
                    best = next((each for each in having if each[weak] not in _TRUE), having[0])
                    for at, _name in slots:
                        row[at] = best[at]
            yield row
