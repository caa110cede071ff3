"""Tests the words that stand beside a subject's noun."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.criteria.kinds import KindTest, RecordWords
from bot.criteria.layouts import SECTION, TITLE, Target
from bot.criteria.places import PlaceCheck
from bot.criteria.rows import CheckResult, Row
from bot.criteria.values import PhraseCheck
from bot.criteria.words import WordRules
from bot.extraction.html.sections import self_descriptions
from bot.extraction.vocabulary import vocabulary_of
from bot.language.kinds import Need
from bot.language.lexicon import fold

_NEAR_NOUN = 3  # words


class Modifier(NamedTuple):
    """A word of the subject beside its noun. Any of its `checks` meets it, and so do all of its `needs` together."""

    name: str
    checks: list[PhraseCheck]
    needs: list[Need]
    is_denied: bool
    place: PlaceCheck | None = None  # for "Chinese companies" in a table that gives only their towns


class ModifierTest:
    def __init__(self, subject: str, kinds: KindTest, nouns: list[PhraseCheck], grammar: WordRules) -> None:
        self._kinds, self._noun_checks, self._grammar = kinds, nouns, grammar
        self._capitals = {fold(word) for word in re.findall(r"\w+", subject) if not word.islower()}

    def test(
        self, modifier: Modifier, row: Row, item: RecordWords, bound: Mapping[str, tuple[Target, ...]]
    ) -> CheckResult:
        if modifier.checks[0].is_feature and not modifier.is_denied:
            return modifier.checks[0].test(row, bound.get(modifier.name, ()))
        told = [check.by_columns(row, self._telling(check, row, bound), heading_wins=True) for check in modifier.checks]
        finding = next((finding for finding, left in told if finding.holds and not left), None)
        if finding is None and all(each.holds is False for each, _ in told):
            finding = told[0][0]
        if modifier.is_denied:
            return self._of_denied(modifier, row, item, finding)
        if not modifier.needs:  # it counts only where a column has it as a value
            return (
                finding if finding and any(each.is_firm for each in bound.get(modifier.name, ())) else CheckResult(True)
            )
        if finding and (finding.holds or not any(need.concepts for need in modifier.needs)):
            return finding
        if any(check.listed(row.heading) == check.phrase.all for check in modifier.checks) and row.is_in_table:
            return CheckResult(True, is_listed=True)
        if modifier.place and (targets := bound.get(modifier.place.name)) and not finding:
            located = modifier.place.test(row, targets)
            if located.holds is not None and located.key not in (None, TITLE):
                return located
        stated = [self._kinds.stated(need, item) for need in modifier.needs]
        if all(each and each.holds for each in stated) and len(stated) == 1:
            return CheckResult(True, key=TITLE)
        return next((each for each in stated if each and not each.holds), finding) or self._by_words(
            modifier, row, item, is_varied=any(bound.get(check.name) for check in modifier.checks)
        )

    def _telling(self, check: PhraseCheck, row: Row, bound: Mapping[str, tuple[Target, ...]]) -> tuple[Target, ...]:
        """What the introduction says of all rows is not demanded because a few values have the word among others."""
        targets = bound.get(check.name, ())
        is_stray = bool(targets) and not any(target.is_firm or target.keys == (SECTION,) for target in targets)
        return () if is_stray and self._is_introduced(check, row.lead, is_varied=True) else targets

    def _by_words(self, modifier: Modifier, row: Row, item: RecordWords, *, is_varied: bool) -> CheckResult:
        """`is_varied` if some rows have the word and others don't."""
        checks, kinds = modifier.checks, self._kinds
        is_in_heading = any(check.phrase.bits(row.heading) for check in checks)
        if any(check.listed(row.heading) == check.phrase.all and not check.phrase.concepts for check in checks):
            return CheckResult(True, is_listed=True)
        by_heading = not is_in_heading or any(check.phrase.concepts for check in checks)
        if all(kinds.is_implied(need, item, by_heading=by_heading) for need in modifier.needs):
            return CheckResult(True, is_listed=True)
        said = [finding for check in checks if (finding := check.in_words(row, check.phrase.all))]
        if said:
            return max(said, key=lambda finding: bool(finding.holds))
        is_spelled = any(check.phrase.bits(row.record.text) for check in checks)
        if not is_spelled and len(modifier.needs) == 1 and kinds.is_in_text(modifier.needs[0], item):
            return CheckResult(True)
        if any(
            self._is_introduced(check, row.lead if is_varied else row.intro, is_varied=is_varied) for check in checks
        ):
            return CheckResult(True, is_listed=True)
        return CheckResult(None, f"it doesn't mention {modifier.name}")

    def _is_introduced(self, check: PhraseCheck, intro: str, *, is_varied: bool) -> bool:
        """An introduction tells of much else, so the word must be a name, be by the noun, or say what the site is."""
        if check.listed(intro) != check.phrase.all:
            return False
        nouns = [hit.start for noun in self._noun_checks for hit in noun.phrase.hits(intro)]
        is_near = any(abs(hit.start - at) <= _NEAR_NOUN for hit in check.phrase.hits(intro) for at in nouns)
        own = (noun for _, noun, _ in self_descriptions(intro, vocabulary_of(self._grammar.lexicon)))
        is_own = any(check.phrase.bits(noun) == check.phrase.all for noun in own)
        return is_near or is_own or (not is_varied and self._capitals.issuperset(check.phrase.words))

    def _of_denied(self, modifier: Modifier, row: Row, item: RecordWords, present: CheckResult | None) -> CheckResult:
        """A trait with rivals, such as a fuel, is absent unless it is named. Any other must be denied."""
        check = modifier.checks[0]
        present = present or check.in_words(row, check.phrase.all)
        if present is None and any(need.concepts for need in modifier.needs):
            stated = self._kinds.stated(modifier.needs[0], item)
            present = CheckResult(
                bool(stated and stated.holds), f"it is listed as {check.phrase.text}" if stated and stated.holds else ""
            )
        if present is None and check.phrase.bits(row.heading) == check.phrase.all and not check.listed(row.heading):
            return CheckResult(True, is_listed=True)
        if present is None:
            return CheckResult(None, f"it doesn't say whether it is {modifier.name}")
        return present._replace(holds=not present.holds)
