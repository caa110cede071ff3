"""What a user demands of a row, in their own words. Criteria are stored, so these shapes are a file format.

A criterion's `attribute` is the user's phrase for what is tested: "beds", "published", "deeper", "operated by". It may
be empty, as in "under £12". Which cell it means is settled by a binding, once a list has been seen.
"""

from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class _Attributed(Stored):
    attribute: str = ""
    field: str = ""  # what the word files take the attribute for. A hint, which a page's own label overrules


class Range(_Attributed):
    """A limit on a number. Bounds are in `unit`."""

    type: Literal["range"] = "range"
    low: float | None = None
    high: float | None = None
    low_inclusive: bool = True
    high_inclusive: bool = True
    unit: str | None = None  # one that `units` knows, or else as the user wrote it: "g/cm3"
    per: str | None = None  # "month" in "under 900 a month", "m2" in "under 50 €/m²"


class Period(_Attributed):
    """A limit on a date or a year. Both bounds are inclusive, so "before 1890" ends on 1889-12-31.

    A whole number counts days from the day of judging, so that "in the last 30 days" moves on under a watch.
    """

    type: Literal["period"] = "period"
    first: int | date | None = None
    last: int | date | None = None
    months: tuple[int, ...] = ()  # of any year: "in May"
    weekdays: tuple[int, ...] = ()  # Monday is 0

    def bounds(self, today: date) -> tuple[date | None, date | None]:
        first, last = (today + timedelta(end) if isinstance(end, int) else end for end in (self.first, self.last))
        return first, last


class Hours(_Attributed):
    """A limit on the time of day, in minutes after midnight. Both bounds are inclusive, and may span midnight."""

    type: Literal["hours"] = "hours"
    earliest: int | None = None
    latest: int | None = None


class Value(_Attributed):
    """A category or a text that a row must have: "on vinyl", "whose department is Justice", "by Jane Austen".

    The words may hold the column's name too ("FM transmission"), since only a page can tell the two apart.
    """

    type: Literal["value"] = "value"
    value: str
    is_hint: bool = False  # it names a section of the page, and counts only if the page has one so named


class Feature(Stored):
    """Something that a row has or does: "lift", "pets allowed", "offer internships"."""

    type: Literal["feature"] = "feature"
    name: str


class Place(_Attributed):
    type: Literal["place"] = "place"
    name: str  # as `Area` reads it: "Leeds or York", "within 30 km of Lyon"


class Mention(_Attributed):
    """Words that a cell has, or with no attribute or field, that the row has. With no words, any value will do."""

    type: Literal["mention"] = "mention"
    words: str = ""
    at: Literal["any", "start", "end"] = "any"  # of the cell, or else of the name


class FreeText(Stored):
    """A demand that the grammar could not take apart."""

    type: Literal["text"] = "text"
    text: str


class AnyOf(Stored):
    type: Literal["any"] = "any"
    options: tuple["Criterion", ...]


class Not(Stored):
    type: Literal["not"] = "not"
    criterion: "Criterion"


class Order(_Attributed):
    """A preference on a number or a date: "cheapest", "most performances", "ideally around 1,200"."""

    type: Literal["order"] = "order"
    best: Literal["highest", "lowest", "nearest"]
    target: float | None = None  # for "nearest"
    unit: str | None = None
    skip: int = 0  # of the best rows, before a brief's count starts: 1 for "the second largest"


Test = Range | Period | Hours | Value | Feature | Place | Mention | FreeText
Criterion = Annotated[Test | AnyOf | Not, Field(discriminator="type")]
Preference = Annotated[Test | AnyOf | Not | Order, Field(discriminator="type")]

AnyOf.model_rebuild()
Not.model_rebuild()


def tests_in(criterion: Criterion) -> list[Test]:
    """The leaves of its tree."""
    if isinstance(criterion, AnyOf):
        return [test for option in criterion.options for test in tests_in(option)]
    return tests_in(criterion.criterion) if isinstance(criterion, Not) else [criterion]
