"""Tests a hint at where on a page to look."""

from bot.criteria.columns import ColumnFinder
from bot.criteria.layouts import SECTION, Target
from bot.criteria.rows import CheckResult, Row
from bot.criteria.values import PhraseCheck


class SectionCheck(PhraseCheck):
    """Where no section has the words, they are the user's name for the whole list."""

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        column = finder.layout.columns.get(SECTION)
        hits = column.hits.get(self.phrase.text) if column else None
        return (self.in_column(finder.target([SECTION], "values")),) if hits and hits.bits == self.phrase.all else ()

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        return super().test(row, targets) if targets else CheckResult(True)
