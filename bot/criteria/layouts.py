"""What is known of one list's columns, and how a brief is bound to them. Both are stored."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from bot.criteria.words import Phrase
from bot.extraction.page import Cell, Record
from bot.language.criteria import Stored
from bot.language.pages.fields import field_label
from bot.language.quantities.units import dimension_of_unit
from bot.language.terms import BREAK, words_of

Evidence = Literal["user", "model", "label", "hint", "type", "values"]

TITLE, LINK, SECTION = "title", "link", "section"
VERIFIED_KIND = "kind"  # the key of an unlabelled cell: the subject's noun, with the words that bear it out
TIMES = frozenset({"date", "year", "dated text"})
WORDS = frozenset({"text", "list", "dated text", "text with a number"})
NOT_NUMBERS = frozenset({"text", "list", "flag", "link", "email", "phone", "date"})
FIRST_ROWS = 20  # in which the names of asked columns are looked for among the values
YEARS = range(1000, 2101)

_MOST_COLUMNS, _SAMPLES, _SAMPLE_CHARS = 200, 12, 60
ROWS_COUNTED = 300  # more rows change no share, so only what is new in them is noted
_SCANNED_CHARS = 400
_COMPOUND_FRONT = 3  # letters
_SHORT_CHARS = 45
_CATEGORY_REPEATS = 0.2
_YEAR = re.compile(r"(?<![\d,.])(?:1\d|20)\d\d(?![,.]?\d)")
_DIGIT = re.compile(r"\d")


# These two change with every cell, and setting a model's attribute takes ten times as long.
@dataclass(slots=True)
class Hits:
    """How the values of one column hold the words of one phrase."""

    bits: int = 0  # the most of its words that one value has
    rows: int = 0  # that have so many
    is_exact: bool = False  # some value has no other words
    is_head: bool = False  # some value ends in them, or starts with them in a language that puts its noun first


@dataclass(slots=True)
class ColumnProfile:
    label: str = ""
    rows: int = 0
    types: dict[str, int] = field(default_factory=dict)
    units: dict[str, int] = field(default_factory=dict)
    samples: list[str] = field(default_factory=list)  # its first distinct values
    repeats: int = 0  # rows whose value was among the samples
    long_rows: int = 0
    is_from_prose: bool = False  # some yes or no of it was read from a sentence, so a blank is no denial
    hits: dict[str, Hits] = field(default_factory=dict)  # by phrase

    @property
    def type(self) -> str:
        """A kind of cell, a dimension such as "area", or "number", "year", "dated text" or "text with a number"."""
        return max(self.types, key=self.types.__getitem__, default="text")

    @property
    def unit(self) -> str | None:
        return max(self.units, key=self.units.__getitem__, default=None)

    @property
    def is_short(self) -> bool:
        return 4 * self.long_rows <= self.rows

    @property
    def is_category(self) -> bool:
        return self.is_short and self.repeats >= _CATEGORY_REPEATS * self.rows

    def is_copy_of(self, other: "ColumnProfile") -> bool:
        """As a title is of the column that it was taken from, perhaps tidied."""
        shared = sum(
            _is_tidied(mine, theirs) or _is_tidied(theirs, mine)
            for mine, theirs in zip(self.samples, other.samples, strict=False)
        )
        return 2 * shared > max(len(self.samples), len(other.samples)) and (
            shared > 2 or self.repeats == other.repeats == 0
        )

    def is_mostly(self, fits: Callable[[str], bool]) -> bool:
        return 2 * sum(map(fits, self.samples)) > len(self.samples)

    def share(self, types: Iterable[str]) -> float:
        return sum(self.types.get(each, 0) for each in types) / max(self.rows, 1)


class Target(Stored):
    """The columns that answer a phrase. A row uses the first of them that it has."""

    keys: tuple[str, ...]
    label: str
    by: Evidence
    is_doubt: bool = False  # they fit equally well, so they count only where they agree
    unit: str | None = None  # the commonest, for a limit that names none
    # How a phrase's words are tested. A "value" is wanted, and any other rules the row out. A "mention" may stand
    # elsewhere too. A "flag" column is named by the words, and so is a "tick" column, where a blank is a no. Words
    # that only "name" the column which another phrase means are not tested.
    # A "mark" column has a cell only where the words fail, as "sold out" is for "in stock".
    test: Literal["value", "mention", "flag", "tick", "mark", "name"] = "value"
    bits: int = 0  # the words that are sought in its values
    covers: int = 0  # those, and the words that name the column
    is_firm: bool = False  # it holds even where the list's heading has the words
    is_the_rule: bool = False  # most rows have the words there, so that the others are exceptions even to a subject


class Sense(Target):
    """What a model takes a phrase to mean where its words are not the list's."""

    says: Literal["values", "flag", "inverted flag", "whole list", "other list", "exceptions"]
    values: tuple[str, ...] = ()  # of its column, for which the phrase holds
    others: tuple[str, ...] = ()  # for which it fails
    quote: str = ""  # the words in which the list says what it is
    is_of_labels: bool = False  # they are a column's, and so hold under any heading


class Gloss(Stored):
    """A model's answers on a layout. An empty key says that no column is meant."""

    columns: Mapping[str, str] = {}  # keys, by the field of an asked column
    tests: Mapping[str, str] = {}  # keys, by a test's name
    senses: Mapping[str, Sense] = {}
    asked: tuple[str, ...] = ()
    # When it was last weighed: the brief's edition, the calls made for that, and the layout's columns and rows.
    edition: int = -1
    calls: int = 0
    width: int = 0
    rows: int = 0


class Layout(BaseModel):
    """The rows of a site that are built alike, with what their own pages add."""

    is_named: bool = False  # by the user
    rows: int = 0
    columns: dict[str, ColumnProfile] = {}
    gloss: Gloss = Gloss()

    def add(self, records: Iterable[Record], phrases: Sequence[Phrase], *, are_new: bool = True) -> bool:
        """Returns whether it learned anything. `are_new` is false for an item's own page, whose row is counted."""
        has_learned = False
        for record in records:
            self.rows += are_new and self.rows < ROWS_COUNTED
            for key, cell in record.cells.items():
                column = self.columns.get(key)
                if column is None:
                    if len(self.columns) >= _MOST_COLUMNS:
                        continue
                    column = self.columns[key] = ColumnProfile(label=cell.label)
                is_counted = column.rows < ROWS_COUNTED
                if is_counted:
                    _count(column, cell)
                    has_learned = True
                if key != LINK and cell.kind not in ("link", "flag"):
                    texts = [text[:_SCANNED_CHARS] for text in texts_of(cell)]
                    for phrase in phrases:
                        if any(map(phrase.hits, texts)):
                            has_learned |= _note_hits(column, phrase, texts, is_counted=is_counted)
        return has_learned

    def knows(self, record: Record) -> bool:
        """Whether it has all of the record's columns, or no room for more."""
        return record.cells.keys() <= self.columns.keys() or len(self.columns) >= _MOST_COLUMNS

    @property
    def is_table(self) -> bool:
        """Whether even its names stand under a label, so that every row has a place for every column."""
        title = self.columns.get(TITLE)
        return title is not None and any(each.label and each.is_copy_of(title) for each in self.columns.values())

    def name_of(self, key: str) -> str:
        column = self.columns.get(key)
        return column.label if column and column.label else field_label(key)


class Binding(Stored):
    is_named: bool = False
    holds_subject: bool = False  # a column is named after it
    is_idle: bool = False  # it has none of the several things that were asked, so it may be another list of the site
    columns: Mapping[str, Target] = {}  # by the field of an asked column
    tests: Mapping[str, tuple[Target, ...]] = {}  # by a test's name
    senses: Mapping[str, Sense] = {}  # a model's, likewise

    @property
    def meaning(self) -> object:
        """All that a verdict depends on."""
        return self.holds_subject, self.is_idle, dict(self.columns), dict(self.tests), dict(self.senses)


def texts_of(cell: Cell) -> Sequence[str]:
    return cell.items or (cell.value if isinstance(cell.value, str) and cell.kind != "date" else cell.text,)


def type_of(cell: Cell) -> str:
    if cell.kind:
        return cell.kind
    if isinstance(cell.value, str):
        if len(cell.value) > 2 * _SHORT_CHARS or not _DIGIT.search(cell.value):
            return "text"
        return "dated text" if _YEAR.search(cell.value) else "text with a number"
    if cell.unit:
        return "percentage" if cell.unit == "%" else dimension_of_unit(cell.unit) or "number"
    return "year" if cell.value in YEARS and _YEAR.search(cell.text) else "number"


def year_in(text: str) -> int | None:
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def _is_tidied(short: str, whole: str) -> bool:
    """A title leaves out the further lines of its cell."""
    return short == whole or (whole.startswith(f"{short}, ") and not short[:1].isdigit())


def _count(column: ColumnProfile, cell: Cell) -> None:
    column.rows += 1
    column.is_from_prose |= cell.weak and cell.kind == "flag"
    kind = type_of(cell)
    column.types[kind] = column.types.get(kind, 0) + 1
    if cell.unit:
        column.units[cell.unit] = column.units.get(cell.unit, 0) + 1
    first = cell.items[-1] if cell.items else str(cell.value)
    column.long_rows += len(first) > _SHORT_CHARS
    if (sample := first[:_SAMPLE_CHARS]) in column.samples:
        column.repeats += 1
    elif len(column.samples) < _SAMPLES:
        column.samples.append(sample)
    if cell.label and not column.label:
        column.label = cell.label


def _note_hits(column: ColumnProfile, phrase: Phrase, texts: Sequence[str], *, is_counted: bool) -> bool:
    bits, text = max(((phrase.bits(text), text) for text in texts), key=lambda pair: pair[0].bit_count())
    if not bits:
        return False
    hits = column.hits.get(phrase.text)
    known = hits and (hits.bits, hits.rows, hits.is_exact, hits.is_head)
    if hits is None or bits.bit_count() > hits.bits.bit_count():
        hits = column.hits[phrase.text] = Hits(bits=bits)
    if bits != hits.bits:
        return False
    hits.rows += is_counted or not hits.rows
    words, grammar = words_of(text), phrase.grammar
    found = {at for hit in phrase.hits(text) for at in range(hit.start, hit.end)}
    telling = [at for at, word in enumerate(words) if word not in grammar.any_small and word != BREAK] or [0]
    noun = phrase.words[-1].removesuffix("s")
    is_compound = noun in words[telling[-1]][_COMPOUND_FRONT:] and grammar.language == "en"  # a "chairlift" is one sort
    hits.is_exact |= found.issuperset(telling) and not (is_compound and len(phrase.words) == 1)
    hits.is_head |= telling[0 if grammar.language in grammar.vocabulary.head_first else -1] in found
    return (hits.bits, hits.rows, hits.is_exact, hits.is_head) != known
