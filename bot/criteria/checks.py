"""Compiles a criterion into checks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from bot.criteria.hours import HoursCheck
from bot.criteria.labels import Labels
from bot.criteria.mentions import MentionCheck
from bot.criteria.numbers import NumberCheck
from bot.criteria.periods import PeriodCheck
from bot.criteria.places import PlaceCheck
from bot.criteria.rows import Check, CheckResult
from bot.criteria.sections import SectionCheck
from bot.criteria.values import PhraseCheck
from bot.criteria.words import WordRules
from bot.language.criteria import (
    AnyOf,
    Criterion,
    Feature,
    FreeText,
    Hours,
    Mention,
    Not,
    Period,
    Place,
    Range,
    Test,
    Value,
)
from bot.language.requests.description import describe_criterion


@dataclass(frozen=True, slots=True)
class CheckNode:
    """One check, or any of several nodes."""

    name: str
    check: Check | None = None
    options: tuple["CheckNode", ...] = ()
    is_denied: bool = False

    def checks(self) -> Iterator[Check]:
        yield from [self.check] if self.check else (check for option in self.options for check in option.checks())

    def test(self, finding_of: Callable[[Check], CheckResult]) -> CheckResult:
        if self.check:
            finding = finding_of(self.check)
        else:
            findings = [option.test(finding_of) for option in self.options]
            finding = next((each for wanted in (True, None) for each in findings if each.holds is wanted), findings[0])
        if self.is_denied and finding.holds is not None:
            return finding._replace(holds=not finding.holds)
        return finding


@dataclass(frozen=True)
class Compiler:
    grammar: WordRules
    labels: Labels
    today: date

    def node(self, criterion: Criterion, *, is_denied: bool = False) -> CheckNode:
        name = describe_criterion(criterion)
        match criterion:
            case Not(criterion=inner):
                node = self.node(inner, is_denied=not is_denied)
                return replace(node, name=name, is_denied=not node.is_denied)
            case AnyOf(options=options):
                return CheckNode(name, options=tuple(self.node(option, is_denied=is_denied) for option in options))
            case Value(value=text) | Feature(name=text) if len(choices := self.grammar.choices(text)) > 1:
                part = "value" if isinstance(criterion, Value) else "name"
                options = tuple(criterion.model_copy(update={part: choice}) for choice in choices)
                return replace(self.node(AnyOf(options=options), is_denied=is_denied), name=name)
        return CheckNode(name, self._check(criterion, name, is_denied=is_denied))

    def _check(self, test: Test, name: str, *, is_denied: bool) -> Check:
        grammar = self.grammar
        match test:
            case Range():
                return NumberCheck(test, name, grammar)
            case Period():
                return PeriodCheck(test, name, grammar, self.labels, self.today)
            case Hours():
                return HoursCheck(test, name, self.labels)
            case Place():
                return PlaceCheck(test, name, grammar, is_denied=is_denied)
            case Mention():
                return MentionCheck(test, name, grammar)
            case Value(value=text, is_hint=True):
                return SectionCheck(text, name, grammar)
            case Value(value=text, attribute=attribute, field=field):
                return PhraseCheck(text, name, grammar, attribute=attribute, field=field, is_denied=is_denied)
            case Feature(name=text) | FreeText(text=text):
                return PhraseCheck(text, name, grammar, is_feature=True, is_denied=is_denied)
