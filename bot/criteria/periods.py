"""Tests a limit on a date, a year, a month or a weekday."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache

from bot.criteria.columns import ColumnFinder
from bot.criteria.labels import Labels
from bot.criteria.layouts import SECTION, TIMES, TITLE, YEARS, ColumnProfile, Target, texts_of, year_in
from bot.criteria.rows import CheckResult, Row, agreed, quoted
from bot.criteria.words import Phrase, WordRules
from bot.extraction.page import Cell
from bot.language.criteria import Period
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.dates import bounds, find_dates, month_named, weekday_named
from bot.language.pages.fields import field_label
from bot.language.phrases import plain_words

Days = tuple[date, date]  # the first and the last day that a date may mean

_HAS_DATES = 0.3  # share of a column's rows
_STATE_WORDS = 4
_SCANNED_CHARS = 120


def days_of(cell: Cell, lexicon: Lexicon, *, at_end: bool = False) -> Days | None:
    """Of a range, its start, or with `at_end` its end."""
    value = cell.end if at_end and cell.end is not None else cell.value
    if not isinstance(value, str):
        return _year(int(value)) if value in YEARS and not cell.unit else None
    return bounds(value) if cell.kind == "date" else _days_in(value[:_SCANNED_CHARS], lexicon, at_end)


@lru_cache(maxsize=4096)
def _days_in(text: str, lexicon: Lexicon, at_end: bool) -> Days | None:
    for found in find_dates(text, lexicon):
        return bounds(found.end if at_end and found.end else found.start)
    year = year_in(text)
    return _year(year) if year else None


def _year(year: int) -> Days:
    return date(year, 1, 1), date(year, 12, 31)


class PeriodCheck:
    def __init__(self, period: Period, name: str, grammar: WordRules, labels: Labels, today: date) -> None:
        self.name, self._period, self._lexicon = name, period, grammar.lexicon
        self.about = period.attribute or field_label(period.field) or "date"
        self.phrases = [Phrase(period.attribute, grammar)] if period.attribute else []
        self._first, self._last = period.bounds(today)
        self._has_bounds = bool(self._first or self._last)
        is_one_year = self._first and self._last and self._first.year == self._last.year
        self.year = str(self._first.year) if self._first and is_one_year else ""
        self._states = {
            fold(word): holds
            for holds, concept in ((True, "open"), (False, "closed"))
            for word in grammar.lexicon.words("criteria", concept)
        }
        self._at_end = period.field == "deadline" or "time.end" in labels.groups(period.attribute)
        self._is_open_now = self._at_end and period.first == 0 and period.last is None

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        attribute, field = self._period.attribute, self._period.field
        if target := finder.corrected(self.about):
            return (target,)
        if not (attribute or self._has_bounds) and (days := finder.by_type("", "", self._names_days)):
            dates = finder.by_type("", "", lambda column: column.type == "date")
            return (dates, days) if dates else (days,)
        if (qualified := self._qualified(finder)) and not (attribute and finder.by_label(attribute, "", _is_time)):
            return (qualified,)
        if not attribute and len(named := [key for key in finder.named if _is_time(finder.layout.columns[key])]) == 1:
            return (finder.target(named, "label"),)
        target = finder.by_label(attribute or field_label(field) or "date", field, _may_answer)
        for phrase in () if target else self.phrases:
            for key, column in finder.layout.columns.items():
                hits = column.hits.get(phrase.text)
                if hits and hits.bits == phrase.all and column.is_short and column.share(TIMES):  # "shut down in 1991"
                    return (finder.target([key], "values").model_copy(update={"bits": phrase.all}),)
        if target and target.is_doubt and not self._at_end:  # of a start and an end, the start
            starts = [key for key in target.keys if "time.start" in finder.labels.groups(finder.layout.name_of(key))]
            target = finder.target(starts, target.by) if len(starts) == 1 and len(target.keys) == 2 else target
        if target and finder.layout.columns[target.keys[0]].share(TIMES) < _HAS_DATES:  # days with no year
            years = finder.by_label("year", "year", _is_time)
            return (target, years) if years and finder.labels.is_generic(years.label) else (target,)
        if not target:
            columns = finder.layout.columns.items()
            plain = [
                key for key, each in columns if _is_time(each) and finder.labels.is_generic(finder.layout.name_of(key))
            ]
            if len(plain) == 1 and not self._at_end:
                return (finder.target(plain, "type"),)
            target = finder.by_type(attribute or field_label(field), "", _is_time)
        if not (target or self._has_bounds):
            target = finder.by_type("", "", self._names_days)
        if target and target.by == "type" and self._at_end and not finder.labels.groups(target.label) & {"time.end"}:
            return ()  # the one date of a list is seldom its deadline
        return (self._finest(finder, target),) if target else ()

    def _finest(self, finder: ColumnFinder, target: Target) -> Target:
        """Of a year and a date, only the date can tell a month."""
        ends = ((self._first, (1, 1)), (self._last, (12, 31)))
        is_in_years = self._has_bounds and all((day.month, day.day) == end for day, end in ends if day)
        dated = [key for key in target.keys if finder.layout.columns[key].type != "year"]
        return finder.target(dated, target.by) if target.is_doubt and len(dated) == 1 and not is_in_years else target

    def _names_days(self, column: ColumnProfile) -> bool:
        is_named = column.is_short and column.type != "date"
        return is_named and column.is_mostly(lambda sample: self._by_names(sample) is not None)

    def _qualified(self, finder: ColumnFinder) -> Target | None:
        """In "population in 2010", the year only says which column is meant."""
        for key, column in finder.layout.columns.items() if self.year else ():
            if self.year in plain_words(column.label) and not _is_time(column):
                return finder.target([key], "label").model_copy(update={"test": "name"})
        return None

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        untold = CheckResult(None, f"no {targets[0].label.lower() if targets else 'date'} is given")
        for target in targets:
            if target.test == "name":
                return CheckResult(True, "", target.keys[0])
            cells = [
                (key, cell)
                for key, cell in row.cells(target)
                if not target.bits or self.phrases[0].bits(cell.text) == target.bits
            ]
            if findings := [self._of_cell(key, cell) for key, cell in cells]:
                untold = agreed(findings, target)
                if untold.holds is not None:
                    return untold
        return next(self._told_otherwise(row, is_bound=bool(targets)), untold)

    def _told_otherwise(self, row: Row, *, is_bound: bool) -> Iterator[CheckResult]:
        """By a word such as "closed", by the day or year that the row stands under, or by the list's own."""
        cells = row.record.cells
        for key, cell in cells.items() if self._is_open_now else ():
            words = plain_words(" ".join(texts_of(cell))[:_SCANNED_CHARS]) if key != TITLE else []
            told = {self._states[word] for word in words if word in self._states}
            if len(told) == 1 and len(words) <= _STATE_WORDS and cell.kind != "flag":
                yield CheckResult(told.pop(), f"it is listed as “{cell.value}”", key)
        if self._at_end:
            return
        for text in reversed(texts_of(cells[SECTION])) if SECTION in cells else ():
            if (holds := self._of_text(text)) is not None:
                yield CheckResult(holds, f"it is listed under {quoted(text)}", SECTION)
        for text in row.heading.split(" | ") if not is_bound else ():
            if self._of_text(text):
                yield CheckResult(True, f"listed under {quoted(text)}", is_listed=True)

    def _of_cell(self, key: str, cell: Cell) -> CheckResult:
        days = days_of(cell, self._lexicon, at_end=self._at_end)
        holds = self._of_days(days) if days else None
        if holds is None:
            holds = self._by_names(cell.text)
        stated = f"{cell.label.lower() or field_label(key)} {quoted(cell.text)}"
        if holds is None:
            return CheckResult(None, f"{stated} doesn't tell whether it is {self.name}", key)
        return CheckResult(holds, stated if holds else f"{stated} is outside what was asked ({self.name})", key)

    def _of_text(self, text: str) -> bool | None:
        days = _days_in(text[:_SCANNED_CHARS], self._lexicon, False)
        holds = self._of_days(days) if days else None
        return self._by_names(text) if holds is None else holds

    def _of_days(self, days: Days) -> bool | None:
        first, last = days
        answers: set[bool | None] = set()
        if self._has_bounds:
            low, high = self._first or date.min, self._last or date.max
            answers.add(True if low <= first and last <= high else False if last < low or first > high else None)
        if months := self._period.months:
            answers.add(first.month in months if last - first < timedelta(31) else None)
        if weekdays := self._period.weekdays:
            answers.add(first.weekday() in weekdays if first == last else None)
        return False if False in answers else None if None in answers else True

    def _by_names(self, text: str) -> bool | None:
        """For "Sunday 18th" or "12 April", which have no year."""
        words, answers = plain_words(text[:_SCANNED_CHARS]), set[bool | None]()
        months = [month for word in words if (month := month_named(word, self._lexicon))]
        weekdays = [day - 1 for word in words if (day := weekday_named(word, self._lexicon))]
        for wanted, named in ((self._period.months, months), (self._period.weekdays, weekdays)):
            if wanted:
                answers.add(not set(wanted).isdisjoint(named) if named else None)
        return False if False in answers else None if None in answers or self._has_bounds else True


def _may_answer(column: ColumnProfile) -> bool:
    return column.share(TIMES) >= _HAS_DATES or (column.is_short and column.type in ("text", "text with a number"))


def _is_time(column: ColumnProfile) -> bool:
    return column.share(("date", "year")) > 0.5
