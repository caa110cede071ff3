"""A model's binding of one layout: what it is asked, and how its answer is applied.

It has a say only where code has guessed or found nothing. A user's correction and an exact label always win.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.criteria import labels as fit
from bot.criteria.flags import flag_of
from bot.criteria.labels import Labels
from bot.criteria.layouts import LINK, TITLE, VERIFIED_KIND, Binding, Gloss, Layout, Sense, Target, texts_of
from bot.criteria.periods import PeriodCheck
from bot.criteria.places import PlaceCheck
from bot.criteria.rows import Check, CheckResult, Row, quoted
from bot.criteria.subject import SubjectTest
from bot.criteria.values import PhraseCheck
from bot.criteria.words import WordRules
from bot.language.brief import Column
from bot.language.lexicon import fold

_VALUE_CHARS = 80


class Use(StrEnum):
    """What a brief needs a phrase for. A model is shown these words."""

    COLUMN = "a column to fill"
    NAME = "the row's name"
    NUMBER = "a limit or an order on a number"
    DATE = "a limit on a date"
    CONDITION = "a condition"
    NOUN = "the kind of thing sought"


class OpenPhrase(NamedTuple):
    name: str  # of a check or a word of the subject, or the field of an asked column
    words: str
    use: Use
    is_pressing: bool  # worth a call of its own. The others go along with one
    subject: str = ""  # that it is a word of


def value_key(text: str) -> str:
    """The form in which a sense holds a column's value."""
    return fold(" ".join(text.split())[:_VALUE_CHARS]).strip()


class BriefPhrases:
    """The phrases of one brief."""

    def __init__(
        self,
        checks: Sequence[Check],
        unasked_orders: Sequence[Check],
        columns: Sequence[Column],
        subject: SubjectTest,
        labels: Labels,
        grammar: WordRules,
    ) -> None:
        self._checks, self._subject, self._labels, self._grammar = checks, subject, labels, grammar
        self._columns = {TITLE: "name"} | {column.field: column.name for column in columns if not column.feature}
        self._unasked_orders = unasked_orders
        self._places = {check.name for check in checks if isinstance(check, PlaceCheck)}

    def open_phrases(self, layout: Layout, binding: Binding, rows: Sequence[Row]) -> list[OpenPhrase]:
        """`binding` is code's own, and `rows` are some of the layout's."""
        targets = [*binding.columns.values(), *(target for each in binding.tests.values() for target in each)]
        taken = {target.keys[0] for target in targets if target.by in ("user", "label", "hint")}
        spare = layout.columns.keys() - taken - {TITLE, LINK, VERIFIED_KIND, "image"}
        has_categories = any(layout.columns[key].is_category for key in spare)
        phrases = list(self._of_subject(binding, rows, has_categories=has_categories))
        for field, name in self._columns.items():
            if not self._is_exact(name, target := binding.columns.get(field), layout):
                is_pressing = field != TITLE and _has_choice(target, layout, spare)
                phrases.append(OpenPhrase(field, name, Use.NAME if field == TITLE else Use.COLUMN, is_pressing))
        for check in (each for each in self._checks if each not in self._unasked_orders):
            bound = binding.tests.get(check.name, ())
            if isinstance(check, PhraseCheck | PlaceCheck):
                findings = [check.test(row, bound) for row in rows]
                is_open = any(each.holds is None for each in findings)
                if is_open if isinstance(check, PlaceCheck) else not _is_firm(check, bound):
                    is_pressing = _is_doubtful(findings, has_categories=has_categories)
                    phrases.append(OpenPhrase(check.name, check.name, Use.CONDITION, is_pressing))
            elif not self._is_exact(check.about, target := next(iter(bound), None), layout):
                use = Use.DATE if isinstance(check, PeriodCheck) else Use.NUMBER
                phrases.append(OpenPhrase(check.name, check.name, use, _has_choice(target, layout, spare)))
        return phrases

    def _of_subject(self, binding: Binding, rows: Sequence[Row], *, has_categories: bool) -> Iterator[OpenPhrase]:
        subject = self._subject
        nouns, *others = zip(*(subject.findings(row, binding) for row in rows), strict=True)
        if subject.nouns and not (binding.is_named and all(each.holds for each in nouns)):
            is_pressing = any(each.holds is None for each in nouns) or not any(each.holds for each in nouns)
            yield OpenPhrase(subject.name, " or ".join(subject.nouns), Use.NOUN, is_pressing, subject.name)
        for modifier, findings in zip(subject.modifiers, others, strict=False):
            is_firm = all(_is_firm(check, binding.tests.get(check.name, ())) for check in modifier.checks)
            if not is_firm or any(each.is_listed for each in findings):
                is_pressing = _is_doubtful(findings, has_categories=has_categories)
                yield OpenPhrase(modifier.name, modifier.name, Use.CONDITION, is_pressing, subject.name)

    def applied(self, layout: Layout, binding: Binding) -> Binding:
        """Code's own binding, with what the layout's gloss adds."""
        if not layout.gloss.asked:
            return binding
        gloss, columns, tests = layout.gloss, dict(binding.columns), dict(binding.tests)
        for field, name in self._columns.items():
            key = gloss.columns.get(field)
            if key is None or self._is_exact(name, columns.get(field), layout):
                continue
            if key in layout.columns:
                columns[field] = _target(layout, key, columns.get(field))
            elif field != TITLE:
                columns.pop(field, None)
        senses = {
            name: sense
            for name, sense in gloss.senses.items()
            if layout.columns.keys() >= set(sense.keys) and not (sense.says == "other list" and binding.is_named)
        }
        modifying = [(each.name, check) for each in self._subject.modifiers for check in each.checks]
        for name, check in (*modifying, *((check.name, check) for check in self._checks)):
            own, key = next(iter(tests.get(check.name, ())), None), gloss.tests.get(name)
            key = self._key_followed(check, gloss) if check in self._unasked_orders else key
            is_guess = own and own.test == "flag" and not own.is_firm  # that any text under its label is a yes
            if own and not is_guess and self._is_exact(check.about, own, layout):
                if name in senses and (senses[name].keys != own.keys[:1] or senses[name].says != "values"):
                    del senses[name]
            elif key is not None:
                tests[check.name] = (_for_check(check, _target(layout, key, own)),) if key in layout.columns else ()
        for name, sense in senses.items():
            if sense.says == "whole list":  # a word of it that some cell happens to have is then no category
                tests[name] = tuple(each for each in tests.get(name, ()) if each.is_firm or each.by != "values")
        tests = {name: targets for name, targets in tests.items() if targets}
        return binding.model_copy(update={"columns": columns, "tests": tests, "senses": senses})

    def _key_followed(self, order: Check, gloss: Gloss) -> str | None:
        """An order that nobody asked for goes by the column of the criterion, or the asked column, that it is from."""
        keys = [gloss.tests.get(each.name) for each in self._checks if each is not order and each.about == order.about]
        keys += [gloss.columns.get(field) for field, name in self._columns.items() if order.about in (field, name)]
        return next((key for key in keys if key is not None), None)

    def test(self, check: Check, row: Row, binding: Binding) -> CheckResult:
        finding = check.test(row, binding.tests.get(check.name, ()))
        return self._revised(check.name, finding, row, binding.senses) if binding.senses else finding

    def subject_findings(self, row: Row, binding: Binding) -> list[CheckResult]:
        findings = self._subject.findings(row, binding)
        names = [self._subject.name, *(each.name for each in self._subject.modifiers)] if binding.senses else []
        for at, name in enumerate(names):
            findings[at] = self._revised(name, findings[at], row, binding.senses)
        return findings

    def _revised(self, name: str, finding: CheckResult, row: Row, senses: Mapping[str, Sense]) -> CheckResult:
        """What code found of a phrase in one row, in the light of its sense."""
        sense = senses.get(name)
        if sense is None or (name in self._places and finding.holds is not None):  # the gazetteer knows better
            return finding
        if sense.says == "exceptions":
            return _doubted(finding) if value_key(row.title) in sense.others else finding
        if sense.says in ("whole list", "other list"):
            if not (sense.is_of_labels or sense.quote in row.listing):
                return finding
            if sense.says == "other list":
                return CheckResult(False, f"its list is of something else: “{quoted(sense.quote)}”", is_listed=True)
            if value_key(row.title) in sense.others:
                return _doubted(finding)
            listed = CheckResult(True, f"listed under “{quoted(sense.quote)}”", is_listed=True)
            return listed if finding.holds is None else finding
        key, label = sense.keys[0], sense.label.lower()
        if (cell := row.record.cells.get(key)) is None:
            return finding
        if sense.says != "values":
            holds = flag_of(cell, self._grammar)
            stated = f"{label}: {quoted(cell.text)}"
            return CheckResult(None if holds is None else holds == (sense.says == "flag"), stated, key)
        if finding.holds and finding.key == key:  # it has the user's very words
            return finding
        texts = texts_of(cell)
        if meant := next((text for text in texts if value_key(text) in sense.values), None):
            return CheckResult(True, f"{label} is {quoted(meant)}", key)
        if all(value_key(text) in sense.others for text in texts):
            return CheckResult(False, f"{label} is {quoted(', '.join(texts))}", key)
        is_guess = finding.key == key or finding.is_listed
        return (
            CheckResult(None, f"can't tell whether {quoted(', '.join(texts))} means {name}", key)
            if is_guess
            else finding
        )

    def _is_exact(self, phrase: str, target: Target | None, layout: Layout) -> bool:
        if target is None or target.is_doubt or target.by not in ("user", "label"):
            return False
        return target.by == "user" or self._labels.score(phrase, layout.name_of(target.keys[0])) >= fit.WITHOUT_PADDING


def _doubted(finding: CheckResult) -> CheckResult:
    """For a row whose name a model has singled out. A denial stands, and so does what one of its cells says."""
    is_firm = finding.holds is False or (finding.holds and finding.key)
    return finding if is_firm else CheckResult(None, "it may be an exception to its list")


def _has_choice(target: Target | None, layout: Layout, spare: set[str]) -> bool:
    """Whether a model could do better than code's guess."""
    if target is None or target.is_doubt:
        return bool(spare) or target is not None
    key = target.keys[0]
    if not layout.columns[key].label:  # the reader knew it by its form
        spare = {each for each in spare if layout.columns[each].label}
    elif target.by in ("type", "values"):
        return True
    return key != TITLE and any(layout.columns[each].type == layout.columns[key].type for each in spare - {key})


def _is_firm(check: PhraseCheck, targets: Sequence[Target]) -> bool:
    return any(target.is_firm and target.covers == check.phrase.all for target in targets)


def _is_doubtful(findings: Sequence[CheckResult], *, has_categories: bool) -> bool:
    """A heading may say of its list what a column says of only some rows."""
    is_open = any(each.holds is None or (each.is_listed and has_categories) for each in findings)
    return is_open or not any(each.holds for each in findings)


def _target(layout: Layout, key: str, own: Target | None) -> Target:
    if own and own.keys[0] == key and not own.is_doubt and own.by != "type":
        return own
    return Target(keys=(key,), label=layout.name_of(key), by="model", unit=layout.columns[key].unit)


def _for_check(check: Check, target: Target) -> Target:
    """A column that lacks a phrase's words may still mean them, so it rules no row out."""
    if isinstance(check, PhraseCheck) and target.by == "model":
        return target.model_copy(update={"test": "mention", "bits": check.phrase.all, "covers": check.phrase.all})
    return target
