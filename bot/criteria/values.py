"""Tests a phrase: a category, a name or a feature. The list decides which of these it is."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from bot.criteria import labels as fit
from bot.criteria.columns import ColumnFinder
from bot.criteria.features import FeatureStatement, answer_in, flag_cell, is_affirmed, statement
from bot.criteria.layouts import LINK, SECTION, TIMES, TITLE, ColumnProfile, Hits, Target, texts_of
from bot.criteria.rows import CheckResult, Row, agreed, quoted
from bot.criteria.words import Phrase, WordRules
from bot.extraction.page import Cell
from bot.language.lexicon import fold
from bot.language.pages.dates import weekday_named
from bot.language.pages.fields import field_label
from bot.language.terms import words_of

_MOSTLY_FLAGS = 0.5
_ROWS_FOR_TICKS = 3
_USUAL_SHARE, _RULE_SHARE = 0.3, 0.7
_AKIN = 0.75  # the score of a label that is derived from a word
_SLUG = re.compile(r"/[^ _]*$")  # in an address, hyphens only part the words


class Tier(IntEnum):
    """How much a word among a column's values says about a row."""

    PROSE = 0
    TITLE = 1
    SHORT = 2
    CATEGORY = 3


class _Holder(NamedTuple):
    """A column whose values have some of a phrase's words. The greatest is the likeliest."""

    words: int
    is_labelled: bool  # the phrase names it too
    is_short: bool
    is_exact: bool
    is_own: bool  # and not the heading above the row
    rows: int
    tier: Tier
    key: str
    bits: int
    covers: int

    @property
    def is_category(self) -> bool:
        return self.is_exact and self.tier is Tier.CATEGORY


def tier_of(key: str, column: ColumnProfile, hits: Hits) -> Tier:
    if key == TITLE:
        return Tier.TITLE
    if key == SECTION or hits.is_exact or column.is_category:
        return Tier.CATEGORY
    return Tier.SHORT if column.is_short else Tier.PROSE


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
        self.name, self._grammar, self._attribute, self._field = name, grammar, attribute, field
        self.is_feature, self._is_denied = is_feature, is_denied
        self.phrase = Phrase(text, grammar)
        self.about, self.phrases = attribute or text, [self.phrase]
        self._is_open = self._state_in(self.phrase.words) if len(self.phrase.words) > 1 else None
        self.listed = lru_cache(maxsize=512)(self._listed)

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        phrase, columns = self.phrase, finder.layout.columns
        named = finder.corrected(self._attribute, phrase.text, self.name)
        if named is None and self._attribute:
            named = finder.by_label(
                self._attribute, self._field, lambda column: column.share(TIMES) < 0.5 or phrase.text in column.hits
            )
        if named and (target := self._in_named(finder, named)):
            return (target,)
        if day := self._day_column(finder):
            return (day,)
        flag = self._flag(finder)
        if flag and (flag.is_firm or not any(self._strong_hits(finder))):
            return (flag,)
        targets, left = [], phrase.all
        while left and (target := self._by_values(finder, left)):
            targets.append(target)
            left &= ~target.covers
        if named and not any(target.test == "value" for target in targets):
            is_sure = bool(columns[named.keys[0]].label) and named.by != "hint" and columns[named.keys[0]].is_short
            test = "value" if is_sure else "mention"
            return (named.model_copy(update={"bits": phrase.all, "covers": phrase.all, "test": test}),)
        if left and not targets and (flag := self._flag_for_a_word(finder)):
            return (flag,)
        for target in finder.asked.values() if left and targets else ():
            if phrase.bits(target.label) & left == left:  # "in the 2010 census" only says which column is meant
                targets.append(target.model_copy(update={"test": "name", "covers": left}))
                break
        return tuple(targets)

    def in_column(self, target: Target) -> Target:
        """For one who knows in which column the words are a value."""
        return target.model_copy(update={"bits": self.phrase.all, "covers": self.phrase.all, "is_firm": True})

    def _in_named(self, finder: ColumnFinder, named: Target) -> Target | None:
        phrase = self.phrase
        for key in named.keys:
            column = finder.layout.columns[key]
            if column.share(["flag"]) >= _MOSTLY_FLAGS:  # "with Allen as writer", on a list of his films
                covers = phrase.all if named.by == "user" or answer_in(phrase.text, self._grammar) else 0
                return named.model_copy(update={"test": _flag_test(finder, column), "covers": covers, "is_firm": True})
            if hits := column.hits.get(phrase.text):
                bits = phrase.all & ~(phrase.bits(column.label) & ~hits.bits)
                update = {"keys": (key,), "bits": bits, "covers": phrase.all, "is_firm": True, "is_doubt": False}
                if hits.bits == bits:
                    return named.model_copy(update=update | {"label": finder.layout.name_of(key)})
        if named.by == "user" and self.is_feature:
            return named.model_copy(update={"test": "flag", "covers": phrase.all, "is_firm": True})
        return None

    def _state_in(self, words: Sequence[str]) -> bool | None:
        """Whether the first word is "open" or "closed"."""
        for state in ("open", "closed"):
            if words and words[0] in map(fold, self._grammar.lexicon.words("criteria", state)):
                return state == "open"
        return None

    def _day_column(self, finder: ColumnFinder) -> Target | None:
        """For "open on Mondays", the hours under that day."""
        if self._is_open is None or len(self.phrase.words) != 2:
            return None
        for key, column in finder.layout.columns.items():
            if weekday_named(column.label, self._grammar.lexicon) and self.phrase.bits(column.label):
                update = {"test": "flag", "covers": self.phrase.all, "is_firm": True}
                return finder.target([key], "label").model_copy(update=update)
        return None

    def _answer(self, cell: Cell) -> bool | None:
        answer = flag_of(cell, self._grammar)
        if self._is_open is None or answer is None or self.phrase.bits(cell.label) & 1:
            return answer
        is_open = answer and self._state_in(words_of(cell.text)) is not False
        return is_open == self._is_open if weekday_named(cell.label, self._grammar.lexicon) else answer

    def _flag(self, finder: ColumnFinder) -> Target | None:
        """The column that the whole phrase names, as "pets allowed" does "Pets"."""
        words = " ".join(self.phrase.words)
        for candidate in finder.candidates(words, "", lambda column: bool(column.label) or column.type == "flag"):
            column = finder.layout.columns[candidate.key]
            is_flag = column.share(["flag"]) >= _MOSTLY_FLAGS
            is_whole = candidate.score >= fit.HOLDS_PHRASE * fit.WITHOUT_PADDING
            is_counted = self.is_feature and column.type not in ("text", "list", "dated text")
            if is_whole and (is_flag or is_counted or candidate.score >= fit.WITHOUT_PADDING * fit.SUBJECTS_NAME):
                target = finder.target([candidate.key], "label")
                update = {
                    "test": "tick"
                    if self._is_denied and _has_identifiers(finder, column)
                    else _flag_test(finder, column),
                    "covers": self.phrase.all,
                    "is_firm": is_flag or is_counted,
                }
                return target.model_copy(update=update)
        is_link = words in finder.layout.columns and finder.layout.columns[words].type == "link"  # by its caption
        if self.is_feature and (key := words if is_link else self._field) in finder.layout.columns:
            return finder.target([key], "hint").model_copy(update={"test": "flag", "covers": self.phrase.all})
        return None

    def _flag_for_a_word(self, finder: ColumnFinder) -> Target | None:
        """As "ratified" in "Morocco ratified". The list itself may then say the rest."""
        for at, word in enumerate(self.phrase.words):
            for key, column in finder.layout.columns.items():
                is_event = column.type == "flag" or column.type in TIMES
                if is_event and column.label and finder.labels.score(word, column.label) >= fit.INFLECTED:
                    update = {"test": _flag_test(finder, column), "covers": 1 << at, "is_firm": True}
                    return finder.target([key], "label").model_copy(update=update)
        return None

    def _naming(self, finder: ColumnFinder, label: str) -> int:
        """The phrase's words that name this column, as "direct" does "Director"."""
        label = fit.written_out(label, self.phrase.text)
        akin = (finder.labels.score(word, label) >= _AKIN for word in self.phrase.words) if label else ()
        return self.phrase.bits(label) | sum(is_akin << at for at, is_akin in enumerate(akin))

    def _strong_hits(self, finder: ColumnFinder) -> Iterator[str]:
        for key, column in finder.layout.columns.items():
            hits = column.hits.get(self.phrase.text)
            if hits and hits.bits == self.phrase.all and tier_of(key, column, hits) is Tier.CATEGORY:
                yield key

    def _by_values(self, finder: ColumnFinder, left: int) -> Target | None:
        found = list(self._holders(finder, left))
        if not found:
            return None
        best = max(found)
        column = finder.layout.columns[best.key]
        # If many rows have it under a label, then the heading does not speak for the others.
        is_usual = bool(column.label) and column.rows > best.rows >= max(_USUAL_SHARE * column.rows, 2)
        if best.tier is Tier.PROSE and not (best.is_labelled or is_usual):
            return None
        is_open = not column.label or (column.type == "list" and not finder.layout.is_table)
        decides = best.tier is Tier.CATEGORY or (best.tier is Tier.SHORT and bool(column.label))
        decides = best.is_labelled or (decides and not (self.is_feature and is_open))
        # "In France" holds for either of two countries, and a category may be shown in two ways.
        alike = [each.key for each in found if each.bits == best.bits and each.is_category and not best.is_labelled]
        target = finder.target(list(dict.fromkeys([best.key, *alike])), "values")
        is_firm = best.is_labelled or best.is_category or (is_usual)
        update = {"bits": best.bits, "covers": best.covers, "is_firm": is_firm}
        update["is_the_rule"] = is_usual and column.is_category and best.rows >= _RULE_SHARE * column.rows
        return target.model_copy(update=update | {"test": "value" if decides else "mention"})

    def _holders(self, finder: ColumnFinder, left: int) -> Iterator[_Holder]:
        phrase, title = self.phrase, finder.layout.columns.get(TITLE)
        for key, column in finder.layout.columns.items():
            hits = column.hits.get(phrase.text)
            if not hits or not (bits := hits.bits & left):
                continue
            if key != TITLE and title and column.is_copy_of(title) and not hits.is_exact:
                continue
            naming, tier = self._naming(finder, column.label) & left & ~bits, tier_of(key, column, hits)
            covers = bits | naming
            # In "part of the Civil War", the small letters only join the name to the row.
            if bits & phrase.proper and not phrase.proper & ~covers:
                covers = left
            # One word of a longer phrase proves nothing, unless it is a whole value.
            if covers == phrase.all or covers != bits or hits.is_exact or (tier is Tier.CATEGORY and covers == left):
                rank = (
                    covers.bit_count(),
                    bool(naming),
                    tier >= Tier.SHORT,
                    hits.is_exact,
                    key != SECTION,
                    hits.rows,
                    tier,
                )
                yield _Holder(*rank, key, bits, covers)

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
            finding = self._of_flag(row, target) if target.test in ("flag", "tick") else self._of_value(row, target)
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
        if target.test == "mention" or _is_unknown(cell, self._grammar):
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
        findings = [
            CheckResult(self._answer(cell), f"{_name(key, cell)}: {quoted(cell.text)}", key)
            for key, cell in row.cells(target)
        ]
        if findings:
            return agreed(findings, target)
        if target.test == "tick":
            return CheckResult(False, f"{target.label.lower()} is blank")
        return CheckResult(None, f"no {target.label.lower()} is given")


def flag_of(cell: Cell, grammar: WordRules) -> bool | None:
    """Any value under a feature's label is a yes, unless it is a denial, a zero or a doubt."""
    if cell.kind == "flag":
        return cell.value == "yes"
    if not isinstance(cell.value, str):
        return cell.value != 0
    if (answer := answer_in(cell.value, grammar)) is not None:
        return answer
    words = set(words_of(cell.value))
    if not words.isdisjoint(grammar.denials):
        return False
    is_open = _is_unknown(cell, grammar) or not words.isdisjoint(grammar.doubts | grammar.nearby | grammar.negations)
    return None if is_open else True


def _flag_test(finder: ColumnFinder, column: ColumnProfile) -> str:
    has_only_ticks = column.share(["flag"]) >= _MOSTLY_FLAGS and "no" not in column.samples and not column.is_from_prose
    if has_only_ticks and not column.label:  # a mark that only some of a list's cards bear
        return "tick"
    return (
        "tick"
        if (has_only_ticks or column.type in TIMES) and column.rows >= _ROWS_FOR_TICKS and finder.layout.is_table
        else "flag"
    )


def _has_identifiers(finder: ColumnFinder, column: ColumnProfile) -> bool:
    """Such as codes and websites. A table's row that leaves one blank has none."""
    is_own = column.is_short and not column.repeats and column.rows >= _ROWS_FOR_TICKS
    return is_own and column.type in ("text", "text with a number", "link") and finder.layout.is_table


def _is_unknown(cell: Cell, grammar: WordRules) -> bool:
    words = [word for word in words_of(str(cell.value)[:40]) if word.isalnum()]
    return not words or " ".join(words) in grammar.unknown


def _has_words(key: str, cell: Cell) -> bool:
    return key != LINK and cell.kind not in ("link", "date", "email", "phone")


def _lines(cell: Cell) -> Iterator[str]:
    """A label is read with its value, as in "Floor: 3" or "Pets: not allowed"."""
    is_bare = cell.kind == "flag" or not isinstance(cell.value, str)
    return (f"{cell.label}: {text}" if cell.label and is_bare else text for text in texts_of(cell))


def _name(key: str, cell: Cell) -> str:
    return cell.label.lower() or field_label(key)
