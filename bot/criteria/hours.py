"""Tests a limit on the time of day."""

from bot.criteria.columns import ColumnFinder
from bot.criteria.labels import Labels
from bot.criteria.layouts import TITLE, ColumnProfile, Target
from bot.criteria.rows import CheckResult, Row, agreed, quoted
from bot.criteria.words import Phrase
from bot.extraction.page import Cell
from bot.language.criteria import Hours
from bot.language.pages.fields import field_label
from bot.language.quantities.clocks import MINUTES_A_DAY, times_of_day

_SCANNED_CHARS = 120


class HoursCheck:
    def __init__(self, hours: Hours, name: str, labels: Labels) -> None:
        self.name, self._hours, self.about = name, hours, hours.attribute or "time"
        self.phrases: list[Phrase] = []
        self._at_end = "time.end" in labels.groups(hours.attribute)

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        if target := finder.corrected(self.about) or finder.by_label(self.about, "", _may_give_hours):
            return (target,)
        columns = finder.layout.columns
        keys = [key for key, column in columns.items() if _has_hours(column) and key != TITLE]
        side = "time.end" if self._at_end else "time.start"
        keys = [key for key in keys if side in finder.labels.groups(finder.layout.name_of(key))] or keys
        keys = keys or [key for key, column in columns.items() if column.type == "date"]
        return (finder.target(keys, "type", is_doubt=len(keys) > 1),) if keys else ()

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        for target in targets:
            if findings := [self._of_cell(key, cell) for key, cell in row.cells(target)]:
                return agreed(findings, target)
        return CheckResult(None, "no time of day is given")

    def _of_cell(self, key: str, cell: Cell) -> CheckResult:
        minutes = [minute for minute, _, _ in times_of_day(cell.text[:_SCANNED_CHARS])]
        stated = f"{cell.label.lower() or field_label(key)} {quoted(cell.text)}"
        if not minutes:
            return CheckResult(None, f"{stated} gives no time of day", key)
        minute, earliest = minutes[-1 if self._at_end else 0], self._hours.earliest or 0
        latest = MINUTES_A_DAY if self._hours.latest is None else self._hours.latest
        is_overnight = self._hours.earliest is not None and earliest > latest
        holds = not latest < minute < earliest if is_overnight else earliest <= minute <= latest
        return CheckResult(holds, stated if holds else f"{stated} is outside what was asked ({self.name})", key)


def _has_hours(column: ColumnProfile) -> bool:
    return column.is_mostly(lambda sample: any(times_of_day(sample)))


def _may_give_hours(column: ColumnProfile) -> bool:
    """A date's hour is only in its text, which a profile does not keep."""
    return column.type == "date" or _has_hours(column)
