"""Tests a phrase: a category, a name or a feature. The list decides which of these it is."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bot.criteria.columns import ColumnFinder
from bot.criteria.features import FeatureStatement, flag_cell, is_affirmed, statement
from bot.criteria.flags import flag_of, is_unknown, state_in
from bot.criteria.layouts import LINK, SECTION, TITLE, Target, texts_of
from bot.criteria.phrase_columns import PhraseBinder
from bot.criteria.rows import CheckResult, Row, agreed, quoted
from bot.criteria.words import Phrase, WordRules
from bot.extraction.page import Cell
from bot.language.lexicon import fold
from bot.language.pages.dates import weekday_named
from bot.language.pages.fields import field_label
from bot.language.terms import words_of

_SLUG = re.compile(r"/[^ _]*$")  # in an address, hyphens only part the words


class PhraseCheck:
    """`is_feature` is for something that a row may have beside other things, so that another value is no denial."""

    def __init__(
        self,
        text: str,
        name: str,
        grammar: WordRules,
        *,
        attribute: str = "",
        field: str = "",
        is_feature: bool = False,
        is_denied: bool = False,
    ) -> None:
        self.name, self._grammar = name, grammar
        self.is_feature, self._is_denied = is_feature, is_denied
        self.phrase = Phrase(text, grammar)
        self.about, self.phrases = attribute or text, [self.phrase]
        self._is_open = state_in(self.phrase.words, grammar) if len(self.phrase.words) > 1 else None
        self._binder = PhraseBinder(self.phrase, name, attribute, field, is_feature, is_denied, self._is_open)
        self._is_mark = is_denied and fold(text) in grammar.marks
        # A verb, and a name that it acts on.
        self._parts = (1, self.phrase.all - 1) if is_feature and self.phrase.proper & 3 == 2 else ()
        self.listed = lru_cache(maxsize=512)(self._listed)

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        return self._binder.bind(finder)

    def in_column(self, target: Target) -> Target:
        """For one who knows in which column the words are a value."""
        return target.model_copy(update={"bits": self.phrase.all, "covers": self.phrase.all, "is_firm": True})

    def _answer(self, cell: Cell) -> bool | None:
        answer = flag_of(cell, self._grammar)
        if self._is_open is None or answer is None or self.phrase.bits(cell.label) & 1:
            return answer
        is_open = answer and state_in(words_of(cell.text), self._grammar) is not False
        return is_open == self._is_open if weekday_named(cell.label, self._grammar.lexicon) else answer

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        finding, left = self.by_columns(row, targets)
        if finding.holds is False or not left:
            return finding
        disputed = sum(target.bits for target in targets if target.is_firm and any(row.cells(target)))
        left &= ~self.listed(row.heading) | disputed
        is_varied = any(target.bits & left for target in targets)  # so the introduction does not speak for all rows
        if not (self._is_denied or is_varied) and (self.phrase.proper or finding.holds):
            left &= ~self.listed(row.intro)
        if not left:
            return finding if finding.holds else CheckResult(True, f"listed as {self.phrase.text}", is_listed=True)
        if said := self.in_words(row, left if finding.holds else self.phrase.all):
            return said
        if self._parts and left == self.phrase.all and (said := self._in_parts(row)):
            return said
        if self._is_mark and not self.phrase.bits(row.record.text):
            return CheckResult(False, f"it is not marked as {self.phrase.text}")
        is_telling = any(target.test == "mention" and any(row.cells(target)) for target in targets)
        # A name among a column's values is a category, so a row with other values there is not of it.
        is_category = self.phrase.proper == self.phrase.all and all(target.is_firm for target in targets)
        if self._is_denied and is_telling and (is_category or not self.is_feature):
            return CheckResult(False, f"it doesn't mention {self.phrase.text}", targets[0].keys[0])
        if finding.holds is None and finding.reason:
            return finding
        return CheckResult(None, f"it doesn't mention {self.phrase.named(left)}")

    def by_columns(
        self, row: Row, targets: tuple[Target, ...], *, heading_wins: bool = False
    ) -> tuple[CheckResult, int]:
        """What the bound columns say, and the words that they leave open."""
        left, found = self.phrase.all, CheckResult(None)
        for target in targets:
            is_listed = bool(target.covers) and not target.covers & ~self.listed(row.heading)
            if is_listed and not (target.is_the_rule if heading_wins else target.is_firm):
                continue
            if target.test == "name":
                left &= ~target.covers
                found = found if found.reason else CheckResult(True)
                continue
            finding = self._of_value(row, target) if target.test in ("value", "mention") else self._of_flag(row, target)
            if finding.holds is False:
                return finding, left
            if finding.holds:
                left &= ~target.covers
            elif not target.covers:
                return finding, -1
            found = finding if finding.holds or not found.holds else found
        return found, left

    def in_words(self, row: Row, bits: int) -> CheckResult | None:
        """What the row's cells and text say, each read on its own."""
        said: dict[bool, CheckResult] = {}
        cells = (
            (key, text) for key, cell in row.record.cells.items() if _has_words(key, cell) for text in _lines(cell)
        )
        for key, text in (*cells, (None, row.record.text)):
            if found := statement(self.phrase, text, bits):
                said.setdefault(found.holds, self._quoting(found, key))
        # A tag or a labelled value is clearer than the row's text, in which they run together.
        findings = [each for each in said.values() if len(said) == 1 or each.key is not None]
        return findings[0] if len(findings) == 1 else None

    def _in_parts(self, row: Row) -> CheckResult | None:
        """For "ship Buckfast queens", on a page that says "We rear Buckfast queens. We ship by post"."""
        act, thing = (self.in_words(row, bits) for bits in self._parts)
        if act and thing and act.holds and thing.holds:
            return act._replace(reason=f"{thing.reason} and {act.reason.removeprefix('it says ')}")
        return act if act and not act.holds else None

    def _quoting(self, said: FeatureStatement, key: str | None) -> CheckResult:
        return CheckResult(said.holds, f"it says “{quoted(said.quote)}”", key, flag_cell(self.phrase.text, said))

    def _listed(self, text: str) -> int:
        """The words that hold for all rows. "Python and Java jobs" says neither, and "long-running" no "running"."""
        phrase, words, bits = self.phrase, words_of(text), 0
        hits, folded = phrase.hits(text), fold(text.rpartition(" | ")[0] or text)
        inside = {at for hit in hits for at in range(hit.start, hit.end)}
        for hit in hits:
            sides = ((hit.start - 1, hit.start - 2), (hit.end, hit.end + 1))
            is_joined = any(
                0 <= at < len(words) and words[at] in self._grammar.joiners and beyond not in inside
                for at, beyond in sides
            )
            is_tail = f"-{words[hit.start]}" in folded and hit.start - 1 not in inside and not _SLUG.search(folded)
            is_tail = is_tail and hit.bits.bit_count() <= hit.end - hit.start  # a whole compound stands by itself
            if not (is_joined or is_tail) and is_affirmed(phrase, text, hit):
                bits |= hit.bits
        return bits

    def _of_value(self, row: Row, target: Target) -> CheckResult:
        cells = list(row.cells(target))
        for key, cell in cells:
            answers = {self._holds_in(text, target.bits): text for text in texts_of(cell)}
            for holds in (True, False):
                if holds in answers:
                    return CheckResult(holds, f"{_name(key, cell)} is {quoted(answers[holds])}", key)
        if not cells:
            return CheckResult(None, f"no {target.label.lower()} is given")
        key, cell = cells[0]
        if target.test == "mention" or is_unknown(cell, self._grammar):
            return CheckResult(None)
        if not cell.label and key != SECTION and self._holds_in(row.title, target.bits):
            return CheckResult(True, f"its title says {self.phrase.named(target.bits)}", TITLE)
        shown = quoted(", ".join(texts_of(cell)))
        return CheckResult(False, f"{_name(key, cell)} is {shown}, not {self.phrase.named(target.bits)}", key)

    def _holds_in(self, text: str, bits: int) -> bool | None:
        phrase = self.phrase
        if phrase.bits(text) & bits != bits:
            return None
        said = statement(phrase, text, bits)
        return said.holds if said else None

    def _of_flag(self, row: Row, target: Target) -> CheckResult:
        if target.test == "mark":
            marks = (CheckResult(False, f"it is marked as {cell.value}", key) for key, cell in row.cells(target))
            return next(marks, CheckResult(True, "unlike others on its list, it is not marked as unavailable"))
        findings = [
            CheckResult(self._answer(cell), f"{_name(key, cell)}: {quoted(cell.text)}", key)
            for key, cell in row.cells(target)
        ]
        if findings:
            return agreed(findings, target)
        # On another page of a list of cards, the same mark may not have been told from the other words.
        if target.test == "tick" and (row.is_in_table or self.phrase.bits(row.record.text) != self.phrase.all):
            return CheckResult(False, f"{target.label.lower()} is blank")
        return CheckResult(None, f"no {target.label.lower()} is given")


def _has_words(key: str, cell: Cell) -> bool:
    return key != LINK and cell.kind not in ("link", "date", "email", "phone")


def _lines(cell: Cell) -> Iterator[str]:
    """A label is read with its value, as in "Floor: 3" or "Pets: not allowed"."""
    is_bare = cell.kind == "flag" or not isinstance(cell.value, str)
    return (f"{cell.label}: {text}" if cell.label and is_bare else text for text in texts_of(cell))


def _name(key: str, cell: Cell) -> str:
    return cell.label.lower() or field_label(key)
