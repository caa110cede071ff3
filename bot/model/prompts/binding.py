"""Asks which of a list's columns and values a brief's phrases mean. Only what the list really has is kept."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from bot.criteria.glosses import OpenPhrase, Use, value_key
from bot.criteria.layouts import LINK, TITLE, VERIFIED_KIND, Gloss, Layout, Sense, texts_of
from bot.criteria.rows import Row
from bot.extraction.page import Cell
from bot.language.lexicon import fold
from bot.language.phrases import plain_words
from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.faults import BadReply
from bot.model.quotes import FROM_PAGES, Quotable, without_orders
from bot.wording import shorten

_MOST_COLUMNS, _MOST_VALUES, _MOST_LISTINGS, _SAMPLE_ROWS = 40, 120, 3, 4
_VALUE_CHARS, _ALL_VALUES_CHARS = 80, 9000
_UNLISTED_KINDS = ("link", "email", "phone", "date")
_EFFORT = Effort(2000, thinks=True)
_INSTRUCTIONS = f"""A user seeks rows of a list. For each numbered phrase of theirs, say what it means on this list. \
Copy names of columns and values exactly. Leave empty what a meaning doesn't use.
column: this `column` holds it. Use it for a column to fill, the row's name, a number or a date; for a condition, \
only if the column's values are not listed.
values: a condition or kind holds for just these `values` of this `column`. Give every listed value that fits, \
and under `unclear` those that don't tell. Any other value rules a row out.
flag: it holds where this `column` has a yes, a number above zero, or any entry but a denial.
inverted_flag: it holds where that is not so.
whole_list: it holds for every row, since the list is about it. `quote` the words of `about`, or the column's name, \
that show this. Under `unclear`, copy the names of any rows that look like exceptions. Prefer a column that tells \
rows apart.
other_list: the rows are not the kind of thing sought at all. `quote` as before.
none: nothing here answers it. Never take a column that only resembles it.
Where words of the kind sought have different meanings, give each its own binding, with those words as `part`.
{FROM_PAGES}"""


class PhraseMeaning(BaseModel):
    phrase: int
    part: str
    meaning: Literal["column", "values", "flag", "inverted_flag", "whole_list", "other_list", "none"]
    column: str
    values: list[str] = at_most(_MOST_VALUES)
    unclear: list[str] = at_most(_MOST_VALUES)
    quote: str


class PhraseMeanings(BaseModel):
    bindings: list[PhraseMeaning] = at_most(30)


def binding_inquiry(
    sought: str, phrases: Sequence[OpenPhrase], layout: Layout, rows: Sequence[Row], standing_instructions: str
) -> Inquiry[PhraseMeanings, Gloss]:
    shown = _ShownList(phrases, layout, rows)
    material = {
        "sought": sought,
        "phrases": {number: _described(group[0]) for number, group in shown.phrases.items()},
        "about": shown.listings,
        "columns": {name: shown.described(key) for name, key in shown.keys.items()},
    } | ({"standing_instructions": standing_instructions} if standing_instructions else {})
    return Inquiry("binding", _INSTRUCTIONS, material, PhraseMeanings, shown.checked, _EFFORT)


def _described(phrase: OpenPhrase) -> dict[str, str]:
    return {"words": phrase.subject or phrase.words, "is": Use.NOUN if phrase.subject else phrase.use}


class _ShownList:
    def __init__(self, phrases: Sequence[OpenPhrase], layout: Layout, rows: Sequence[Row]) -> None:
        self._layout, self._rows = layout, rows
        # Code splits a subject into words, but "roller" means nothing without "coasters". So it is asked about whole.
        groups = [[each for each in phrases if each.subject], *([each] for each in phrases if not each.subject)]
        self.phrases = dict(enumerate(filter(None, groups), 1))
        listings = Counter(without_orders(row.listing) for row in rows if row.listing)
        self.listings = [text for text, _ in listings.most_common(_MOST_LISTINGS)]
        fullest = sorted(
            layout.columns.keys() - {LINK, VERIFIED_KIND}, key=lambda key: (-layout.columns[key].rows, key)
        )
        self.keys: dict[str, str] = {}  # by the name that the model sees
        for key in (key for key in layout.columns if key in fullest[:_MOST_COLUMNS]):
            name = shorten(layout.name_of(key), _VALUE_CHARS)
            self.keys[f"{name} ({len(self.keys) + 1})" if name in self.keys else name] = key
        self._samples = rows[:: len(rows) // _SAMPLE_ROWS + 1]
        self._values: dict[str, list[str]] = {}
        if any(each.use in (Use.CONDITION, Use.NOUN) for each in phrases):
            self._list_values()

    def _list_values(self) -> None:
        """Of as many columns as there is room for, the shortest first and the names last."""
        columns, room = self._layout.columns, _ALL_VALUES_CHARS
        names = columns[TITLE].samples if TITLE in columns else None  # a copy of them is not listed again
        distinct = {
            key: self._distinct(key) for key in self.keys.values() if key == TITLE or columns[key].samples != names
        }
        for key, values in sorted(distinct.items(), key=lambda pair: (pair[0] == TITLE, sum(map(len, pair[1])))):
            if values and (room := room - sum(map(len, values))) >= 0:
                self._values[key] = values

    def _distinct(self, key: str) -> list[str]:
        cells = [cell for row in self._rows if (cell := row.record.cells.get(key))]
        worded = [cell for cell in cells if isinstance(cell.value, str) and cell.kind not in _UNLISTED_KINDS]
        if 2 * len(worded) < len(cells):
            return []
        texts = Counter(" ".join(text.split())[:_VALUE_CHARS] for cell in worded for text in texts_of(cell))
        return sorted(filter(without_orders, (text for text, _ in texts.most_common(_MOST_VALUES))))

    def described(self, key: str) -> dict[str, object]:
        profile = self._layout.columns[key]
        described: dict[str, object] = {
            "type": profile.type,
            "rows_with_it": f"{min(profile.rows, self._layout.rows)} of {self._layout.rows}",
        }
        if key in self._values:
            return described | {"values": self._values[key]}
        cells = (row.record.cells.get(key) for row in self._samples)
        texts = [_sample(cell) for cell in cells if cell] or profile.samples[:_SAMPLE_ROWS]
        return described | {"samples": list(filter(without_orders, texts))}

    def checked(self, answer: PhraseMeanings) -> Gloss:
        columns: dict[str, str] = {}
        tests: dict[str, str] = {}
        senses: dict[str, Sense] = {}
        keys = {fold(name): key for name, key in self.keys.items()}
        has_failed = any(each.phrase not in self.phrases for each in answer.bindings)
        for phrase, each in self._meanings(answer):
            key = self.keys.get(each.column) or keys.get(fold(each.column))
            places = columns if phrase.use in (Use.COLUMN, Use.NAME) else tests
            is_worded = phrase.use in (Use.CONDITION, Use.NOUN)
            if each.meaning == "none":
                places.update({} if is_worded else {phrase.name: ""})
            elif each.meaning == "column" and key:
                places[phrase.name] = key
            elif is_worded and (sense := self._sense(phrase, each, key)):
                senses[phrase.name] = sense
            else:
                has_failed = True
        if senses or any(columns.values()) or any(tests.values()):
            return Gloss(columns=columns, tests=tests, senses=senses)
        if has_failed:
            raise BadReply("it named columns or values that the list does not have")
        return Gloss()  # a model that finds nothing at all is not trusted to take code's guesses away

    def _meanings(self, answer: PhraseMeanings) -> Iterator[tuple[OpenPhrase, PhraseMeaning]]:
        """A word of the subject has the meaning of the shortest part that it is in, or else of the whole."""
        for number, group in self.phrases.items():
            said = [each for each in reversed(answer.bindings) if each.phrase == number]
            for phrase in group:
                words = set(plain_words(phrase.words))
                parts = [each for each in said if phrase.subject and words.intersection(plain_words(each.part))]
                wholes = [each for each in said if not (phrase.subject and each.part)]
                for each in [*sorted(parts, key=lambda each: len(each.part)), *wholes][:1]:
                    yield phrase, each

    def _sense(self, phrase: OpenPhrase, said: PhraseMeaning, key: str | None) -> Sense | None:
        if said.meaning in ("whole_list", "other_list"):
            return self._of_list(said) if said.meaning == "whole_list" or phrase.use is Use.NOUN else None
        if key is None or key == TITLE:
            return self._of_names(said) if key and said.meaning == "values" else None
        sense = Sense(keys=(key,), label=self._layout.name_of(key), by="model", says="values")
        if said.meaning != "values":
            return sense.model_copy(update={"says": "flag" if said.meaning == "flag" else "inverted flag"})
        listed, meant = set(map(value_key, self._values.get(key, ()))), set(map(value_key, said.values))
        if not listed or (meant and meant.isdisjoint(listed)):
            return None
        others = listed - meant - set(map(value_key, said.unclear))
        return sense.model_copy(update={"values": tuple(sorted(meant & listed)), "others": tuple(sorted(others))})

    def _of_names(self, said: PhraseMeaning) -> Sense | None:
        """A name alone settles nothing, so the rows that were left out are only sent on to be judged."""
        listed, meant = set(map(value_key, self._values.get(TITLE, ()))), set(map(value_key, said.values))
        if meant.isdisjoint(listed):
            return None
        return Sense(keys=(), label="", by="model", says="exceptions", others=tuple(sorted(listed - meant)))

    def _of_list(self, said: PhraseMeaning) -> Sense | None:
        names = set(map(value_key, self._values.get(TITLE, ()))).intersection(map(value_key, said.unclear))
        for is_of_labels, texts in ((False, self.listings), (True, list(self.keys))):
            if quote := next(filter(None, (Quotable(text).as_written(said.quote) for text in texts)), ""):
                says: Literal["whole list", "other list"] = (
                    "whole list" if said.meaning == "whole_list" else "other list"
                )
                sense = Sense(keys=(), label=quote, by="model", says=says, quote=quote, is_of_labels=is_of_labels)
                return sense.model_copy(update={"others": tuple(sorted(names))})
        return None


def _sample(cell: Cell) -> str:
    """A value from prose has a whole sentence as its text."""
    is_from_prose = isinstance(cell.value, str) or len(cell.text) > _VALUE_CHARS // 2
    return shorten(f"{cell.value} {cell.unit or ''}".strip() if is_from_prose else cell.text, _VALUE_CHARS)
