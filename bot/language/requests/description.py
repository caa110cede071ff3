"""A brief, its criteria and the changes to it, in words for people."""

import calendar
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from operator import attrgetter

from bot.language.brief import Brief, Column, Synonym
from bot.language.criteria import (
    AnyOf,
    Feature,
    FreeText,
    Hours,
    Mention,
    Not,
    Order,
    Period,
    Place,
    Preference,
    Range,
    Value,
)
from bot.language.lexicon import fold
from bot.language.pages.fields import field_label
from bot.language.quantities.units import format_quantity
from bot.language.requests.limits.periods import DAYS_A_YEAR

_SHARED_LETTERS = 3  # "beds" needs no "bedrooms" beside it


def describe(brief: Brief) -> list[tuple[str, str]]:
    """The brief as labels and texts. What is empty is left out."""
    sources = ", ".join(brief.row_sites or brief.sources)
    lines = [
        ("Rows from", brief.own_rows) if brief.own_rows else ("Looking for", brief.subject),
        ("Also called", ", ".join(map(_synonym, brief.synonyms))),
        ("Place", brief.place or ("anywhere" if brief.anywhere else "")),
        ("Criteria", "; ".join(map(describe_criterion, brief.criteria))),
        ("Preferred", "; ".join(map(describe_criterion, brief.preferences))),
        ("How many", str(brief.count or "")),
        ("Columns", ", ".join(map(_column, brief.columns))),
        ("Read as", "; ".join(f"{each.phrase} from the {each.label} column" for each in brief.bindings)),
        ("Sources", sources and (f"only {sources}" if brief.only_sources else f"{sources} and a web search")),
    ]
    return [(label, text) for label, text in lines if text]


def describe_criterion(criterion: Preference) -> str:
    """Such as "beds at least 400", "established before 1890" or "not in London"."""
    match criterion:
        case Range():
            return f"{_measure(criterion)} {_bounds(criterion)}".strip()
        case Period():
            return f"{criterion.attribute or field_label(criterion.field) or 'date'} {_days(criterion)}"
        case Hours():
            return f"{criterion.attribute or 'time'} {_hours(criterion)}"
        case Value(attribute=attribute, value=value):
            return f"{attribute}: {value}" if attribute else value
        case Feature(name=text) | FreeText(text=text):
            return text
        case Place(attribute=attribute, name=name):
            is_distance = name.lower().startswith(("near ", "within "))
            return name if is_distance and not attribute else f"{attribute or 'in'} {name}"
        case Mention() | Not(criterion=Mention()):
            return _mention(criterion)
        case AnyOf(options=options):
            return " or ".join(map(describe_criterion, options))
        case Not(criterion=AnyOf(options=options)):
            return "neither " + " nor ".join(map(describe_criterion, options))
        case Not(criterion=inner):
            return f"{'no' if isinstance(inner, Feature) else 'not'} {describe_criterion(inner)}"
        case Order(best="nearest", target=target, unit=unit):
            return f"{_measure(criterion)} around {format_quantity(target or 0, unit or '')}".strip()
        case Order(best=best, skip=skip):
            side = f"{best} first, from number {skip + 1}" if skip else f"{best} first"
            return f"{_measure(criterion)}, {side}" if _measure(criterion) else side


def describe_change(old: Brief, new: Brief) -> list[str]:
    """What differs, a short sentence each: "Place: Toledo, was Madrid", "Added criterion: lift"."""
    before, after = dict(describe(old)), dict(describe(new))
    lines = [
        f"{label}: {after.get(label, 'none')}" + (f", was {before[label]}" if label in before else "")
        for label in ("Looking for", "Also called", "Place", "How many", "Read as", "Sources")
        if before.get(label) != after.get(label)
    ]
    for noun, was, now in (("criterion", old.criteria, new.criteria), ("preference", old.preferences, new.preferences)):
        lines += _differences(noun, list(map(describe_criterion, was)), list(map(describe_criterion, now)))
    # A column that only follows the unit of its limit is no news.
    words = _column if old.criteria == new.criteria else attrgetter("name")
    return [*lines, *_differences("column", list(map(words, old.columns)), list(map(words, new.columns)))]


def _differences(noun: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    dropped = [each for each in old if each not in new]
    for added in (each for each in new if each not in old):
        replaced = next((each for each in dropped if each.split()[0] == added.split()[0]), None)
        if replaced:
            dropped.remove(replaced)
        yield f"Changed {noun}: {added}, was {replaced}" if replaced else f"Added {noun}: {added}"
    yield from (f"Dropped {noun}: {each}" for each in dropped)


def _mention(criterion: Mention | Not) -> str:
    mention = criterion.criterion if isinstance(criterion, Not) else criterion
    assert isinstance(mention, Mention)
    name, is_denied = mention.attribute or field_label(mention.field), mention is not criterion
    if not mention.words:
        return f"with no {name}" if is_denied else f"with {name}"
    if mention.at != "any":
        return f"{name or 'name'} {'not ' if is_denied else ''}{mention.at}ing with “{mention.words}”"
    if not name:
        return f"{'not ' if is_denied else ''}mentioning “{mention.words}”"
    return f"{name} {'without' if is_denied else 'has'} “{mention.words}”"


def _measure(criterion: Range | Order) -> str:
    """The user's word, after the name of its field if that says more: "height (tall)"."""
    attribute, label = criterion.attribute, field_label(criterion.field)
    if not (attribute and label) or label[:_SHARED_LETTERS] in fold(attribute):
        return attribute or label
    return f"{label} ({attribute})"


def _bounds(criterion: Range) -> str:
    def amount(value: float) -> str:
        # With an empty unit, 2,000 is not taken for a year.
        return format_quantity(value, criterion.unit or (None if "year" in criterion.field else ""), criterion.per)

    low, high = criterion.low, criterion.high
    if low is not None and high is not None and criterion.low_inclusive and criterion.high_inclusive:
        return amount(low) if low == high else f"from {amount(low)} to {amount(high)}"
    bounds = []
    if low is not None:
        bounds.append(f"{'at least' if criterion.low_inclusive else 'over'} {amount(low)}")
    if high is not None:
        bounds.append(f"{'at most' if criterion.high_inclusive else 'under'} {amount(high)}")
    return " and ".join(bounds)


def _hours(hours: Hours) -> str:
    def clock(minute: int) -> str:
        return f"{minute // 60}:{minute % 60:02}"

    first, last = hours.earliest, hours.latest
    if first is None:
        return f"before {clock((last or 0) + 1)}" if (last or 0) % 5 == 4 else f"{clock(last or 0)} or earlier"
    if last is None:
        return f"after {clock(first - 1)}" if first % 5 == 1 else f"{clock(first)} or later"
    return f"at {clock(first)}" if first == last else f"from {clock(first)} to {clock(last)}"


def _days(period: Period) -> str:
    parts = [_span(period.first, period.last)]
    if period.months:
        parts.append("in " + " or ".join(calendar.month_name[month] for month in period.months))
    if period.weekdays:
        parts.append("on " + " or ".join(calendar.day_name[day] for day in period.weekdays))
    return " ".join(filter(None, parts))


def _span(first: int | date | None, last: int | date | None) -> str:
    if first is None or last is None:
        if isinstance(last, date) and _day(last, is_last=True).isdigit():
            return f"before {last.year + 1}"
        if first is not None:
            return f"{_day(first)} or later"
        return "" if last is None else f"{_day(last, is_last=True)} or earlier"
    if isinstance(first, int) and isinstance(last, int) and (first == 0) != (last == 0):
        return f"in the {'next' if last else 'last'} {_stretch(abs(first or last))}"
    if isinstance(first, date) and isinstance(last, date) and first.replace(day=1) == last.replace(day=1):
        if first.day == 1 and (last + timedelta(1)).day == 1:
            return f"in {first:%B} {first.year}"
        if first == last:
            return f"on {_whole(first)}"
    start, end = _day(first), _day(last, is_last=True)
    if start.isdigit() != end.isdigit():
        start, end = _whole(first), _whole(last)
    return f"from {start} to {end}" if start != end else f"in {start}" if start.isdigit() else start


def _day(day: int | date, *, is_last: bool = False) -> str:
    is_whole_year = isinstance(day, date) and (day.month, day.day) == ((12, 31) if is_last else (1, 1))
    return str(day.year) if isinstance(day, date) and is_whole_year else _whole(day)


def _whole(day: int | date) -> str:
    if isinstance(day, date):
        return f"{day.day} {day:%B} {day.year}"
    return {-1: "yesterday", 0: "today", 1: "tomorrow"}.get(
        day
    ) or f"{_stretch(abs(day))} {'ago' if day < 0 else 'ahead'}"


def _stretch(days: int) -> str:
    for unit, size in (("years", DAYS_A_YEAR), ("months", DAYS_A_YEAR / 12)):
        if (count := round(days / size)) > 1 and abs(days - count * size) < 1:
            return f"{count} {unit}"
    return f"{days:,} days"


def _synonym(synonym: Synonym) -> str:
    return f"{synonym.word} ({field_label(synonym.means)})" if synonym.is_label else synonym.word


def _column(column: Column) -> str:
    unit = format_quantity(0, column.unit, column.per).replace("0", "", 1).strip()
    return f"{column.name} ({unit})" if column.unit else column.name
