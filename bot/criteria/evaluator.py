"""Judges a row against a brief. Each point holds, fails or can't be told, and only all holding is a match."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import NamedTuple

from bot.criteria.checks import CheckNode, Compiler
from bot.criteria.columns import ColumnFinder
from bot.criteria.glosses import BriefPhrases
from bot.criteria.labels import Labels
from bot.criteria.layouts import FIRST_ROWS, LINK, TITLE, Binding, Layout, Target
from bot.criteria.numbers import NumberCheck
from bot.criteria.periods import PeriodCheck
from bot.criteria.places import PlaceCheck
from bot.criteria.ranking import OrderCheck, orders_of, sort_key
from bot.criteria.rows import Check, CheckResult, Row
from bot.criteria.subject import SubjectTest
from bot.criteria.values import PhraseCheck
from bot.criteria.words import Phrase, grammar_of
from bot.extraction.page import Cell, Record
from bot.extraction.things.addresses import postcode_in, town_in
from bot.language.brief import Brief, Column, Correction, Synonym
from bot.language.criteria import Order, Place
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import field_label
from bot.language.phrases import plain_words
from bot.language.quantities.units import convert, tidy
from bot.language.requests.description import describe_criterion

_NO_OPINIONS: Mapping[str, CheckResult] = {}
_LINK_FIELDS = ("website", "image")
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALE = re.compile(rf"(?i)(?<!per )(?:{'|'.join(_SCALES)})")
_ROUNDING = 0.01  # the most by which a page's own conversion differs


class PointVerdict(NamedTuple):
    holds: bool | None
    reason: str
    on_subject: bool | None  # whatever its place and numbers
    findings: Sequence[CheckResult | None]  # one for each of the evaluator's `points`. None if it was not needed


class Filled(NamedTuple):
    """Where a row's asked columns come from."""

    keys: dict[str, str]  # by field, the key of its cell. Empty if the cell under the field's own key is not meant
    made: dict[str, CheckResult]  # by field, what has a `quote` that stands for the cell
    lacking: set[str]  # the fields that the row's own page might fill, or fill better


class Evaluator:
    def __init__(self, brief: Brief, lexicon: Lexicon, today: date) -> None:
        self.brief, self._lexicon = brief, lexicon
        self._grammar = grammar = grammar_of(lexicon, brief.language)
        self._labels = Labels(grammar, brief.subject)
        compiler = Compiler(grammar, self._labels, today)
        self.subject = SubjectTest(brief, grammar)
        place = compiler.node(Place(name=brief.place)) if brief.place else None
        check = place and place.check
        self.place = check if isinstance(check, PlaceCheck) and not check.area.is_anywhere else None
        self._criteria = [*([place] if place and self.place else []), *map(compiler.node, brief.criteria)]
        self._wishes = [compiler.node(each) for each in brief.preferences if not isinstance(each, Order)]
        self._orders = [OrderCheck(order, describe_criterion(order), grammar) for order in orders_of(brief)]
        if self.is_ranked:  # a row can be among the best only if it has the number
            self._criteria.append(CheckNode(self._orders[0].name, self._orders[0]))
        self._columns = [each for each in brief.columns if each.field != LINK and each.filling != "never"]
        self._flags = {
            column.field: PhraseCheck(column.feature, column.name, grammar, is_feature=True)
            for column in self._columns
            if column.feature
        }
        self._checks: list[Check] = [check for node in (*self._criteria, *self._wishes) for check in node.checks()]
        self._checks += [*self._orders, *self._flags.values()]
        unasked = [] if any(isinstance(each, Order) for each in brief.preferences) else self._orders
        self.glossary = BriefPhrases(self._checks, unasked, self._columns, self.subject, self._labels, grammar)
        self._corrections = [*_as_corrections(brief.synonyms, brief), *brief.bindings]
        self._guesses = _as_corrections(brief.advice.synonyms if brief.advice else (), brief)
        # What a verdict is made of: the subject's noun, its other words, the terms of the offer, and the criteria.
        self.points = [brief.subject, *(each.name for each in self.subject.modifiers), "still on offer"]
        self._first_criterion = len(self.points)
        self.points += [node.name for node in self._criteria]
        by_text = {
            phrase.text: phrase
            for phrase in (*self.subject.phrases, *(each for check in self._checks for each in check.phrases))
        }
        single = (column.name for column in self._columns if " " not in column.name and column.field != TITLE)
        self._phrases = list(({name: Phrase(name, grammar) for name in single} | by_text).values())
        self._telling = list(by_text.values())

    @property
    def is_ranked(self) -> bool:
        """Whether only the best so many rows match."""
        return bool(self.brief.count) and any(isinstance(each, Order) for each in self.brief.preferences)

    @property
    def places(self) -> range:
        """Those that match, counted from 0, if it `is_ranked`."""
        skip = next((each.skip for each in self.brief.preferences if isinstance(each, Order)), 0)
        return range(skip, skip + (self.brief.count or 0))

    def note(self, layout: Layout, records: Iterable[Record], *, are_new: bool = True) -> bool:
        """Add what these records show of their columns. Returns whether that was anything new."""
        rest = iter(records)
        first = list(islice(rest, FIRST_ROWS if not layout.rows else 0))
        return layout.add(first, self._phrases, are_new=are_new) | layout.add(rest, self._telling, are_new=are_new)

    def layout_of(self, records: Iterable[Record], *, is_named: bool = False) -> Layout:
        layout = Layout(is_named=is_named)
        self.note(layout, records)
        return layout

    def bind(self, layout: Layout) -> Binding:
        finder = ColumnFinder(layout, self._labels, self._lexicon, self._corrections, self._guesses)
        plain = [column for column in self._columns if not column.feature]
        finder.years = {check.year for check in self._checks if isinstance(check, PeriodCheck | NumberCheck)} - {""}
        columns = finder.bind_columns(plain, self.subject.nouns)
        tests = self.subject.bind(finder)
        for check in sorted(self._checks, key=lambda check: not isinstance(check, PhraseCheck)):
            tests[check.name] = check.bind(finder)
            finder.named.update(target.keys[0] for target in tests[check.name] if target.test in ("flag", "tick"))
        tests |= self._naming_numbers(tests)
        own = Binding(
            is_named=layout.is_named,
            holds_subject=finder.key_column(self.subject.nouns) is not None,
            is_idle=sum(each.field != TITLE and not each.is_usual for each in self._columns) > 1
            and not (columns.keys() - {TITLE} or any(tests.values())),
            columns=columns,
            tests={name: targets for name, targets in tests.items() if targets},
        )
        return self.glossary.applied(layout, own)

    def _naming_numbers(self, tests: Mapping[str, tuple[Target, ...]]) -> dict[str, tuple[Target, ...]]:
        """In "under 10 people on the waiting list", the last words only name the column, so a zero there is no "no"."""
        numbers = (node.check for node in self._criteria if isinstance(node.check, NumberCheck))
        limited = {target.keys[0] for check in numbers for target in tests[check.name]}
        return {
            node.check.name: tuple(
                each.model_copy(update={"test": "name"}) if each.test == "flag" and each.keys[0] in limited else each
                for each in tests[node.check.name]
            )
            for node in self._criteria
            if isinstance(node.check, PhraseCheck) and not (node.is_denied or node.check.is_feature)
        }

    def judge(
        self,
        row: Row,
        binding: Binding,
        opinions: Mapping[str, CheckResult] = _NO_OPINIONS,
        *,
        is_own: bool = False,
        in_full: bool = False,
    ) -> PointVerdict:
        """`opinions` are a model's, by point. A user's own row is what they seek, wherever it is.

        Unless `in_full`, the place is not tested once something else has failed, since it takes longest.
        """
        findings: list[CheckResult | None] = (
            [None] * self._first_criterion if is_own else [*self.glossary.subject_findings(row, binding)]
        )
        on_subject = _all_of(each for each in findings[:-1] if each)
        slow = []
        for node in self._criteria:
            if isinstance(node.check, PlaceCheck):
                slow.append((len(findings), node))
            findings.append(None if isinstance(node.check, PlaceCheck) else node.test(self._tester(row, binding)))
        for at, node in slow:
            if in_full or not any(each and each.holds is False for each in findings):
                findings[at] = node.test(self._tester(row, binding))
        for at, finding in enumerate(findings) if opinions else ():
            if finding and finding.holds is None and self.points[at] in opinions:
                findings[at] = opinions[self.points[at]]
        holds = _all_of(each for each in findings if each)
        reason = "; ".join(
            dict.fromkeys(each.reason for each in findings if each and each.holds is holds and each.reason)
        )
        return PointVerdict(
            holds,
            reason or (f"listed as {self.brief.subject}" if holds else f"it may not be {self.brief.subject}"),
            on_subject,
            findings,
        )

    def _tester(self, row: Row, binding: Binding) -> Callable[[Check], CheckResult]:
        return lambda check: self.glossary.test(check, row, binding)

    def sort_key(self, row: Row, binding: Binding) -> str:
        misses = sum(not node.test(self._tester(row, binding)).holds for node in self._wishes)
        values = [order.value(row, binding.tests.get(order.name, ())) for order in self._orders]
        name = next(row.cells(binding.columns[TITLE]), None) if TITLE in binding.columns else None
        return sort_key(misses, values, str(name[1].value) if name else row.title)

    def fill(self, row: Row, binding: Binding) -> Filled:
        filled, cells = Filled({}, {}, set()), row.record.cells
        for column in self._columns:
            if column.feature:
                self._fill_flag(column, row, binding, filled)
                continue
            target = binding.columns.get(column.field)
            # On a list of elements, "element" is the name.
            if target is None and f"{fold(column.name)}s" in plain_words(row.heading) and row.is_in_table:
                target = binding.columns.get(TITLE)
            found = list(row.cells(target)) if target else _captioned(column, row)
            if target and target.is_doubt and len({cell.value for _, cell in found}) > 1:
                found = []
            key, cell = found[0] if found else ("", None)
            if cell is None and column.field == "postcode" and (shown := _postcode_of(cells.get("location"))):
                filled.made[column.field] = CheckResult(True, key="location", quote=shown)
                continue
            is_counted = cell and target and target.by == "values"
            if cell and (shown := (is_counted and _as_count(column, cell)) or _as_asked(column, cell)):
                filled.made[column.field] = CheckResult(True, key=key, quote=shown)
            elif key != column.field and (key or column.field in cells):
                filled.keys[column.field] = key
            if cell is None or cell.weak or (target and target.by in ("type", "values")) or _lacks_street(column, cell):
                filled.lacking.add(column.field)
        if TITLE not in filled.keys and TITLE in binding.columns:
            key = next((key for key, _ in row.cells(binding.columns[TITLE])), TITLE)
            filled.keys.update({} if key == TITLE else {TITLE: key})
        return filled

    def _fill_flag(self, column: Column, row: Row, binding: Binding, filled: Filled) -> None:
        check = self._flags[column.field]
        finding = self.glossary.test(check, row, binding)
        if finding.holds is None:
            filled.lacking.add(column.field)
            filled.keys.update({column.field: ""} if column.field in row.record.cells else {})
            return
        source = finding.quote or row.record.cells.get(finding.key or "")
        flag = Cell("yes" if finding.holds else "no", source.text if source else finding.reason, kind="flag")
        filled.made[column.field] = finding._replace(quote=flag)

    @property
    def fact_count(self) -> int:
        """The asked columns beside the name, and the criteria."""
        return sum(column.field != TITLE for column in self._columns) + len(self._criteria)

    def facts_in(self, record: Record, binding: Binding) -> int:
        """For how many of those a record has a cell that is not weak."""
        row, tests = Row(record), binding.tests
        facts: list[Iterable[Target]] = [
            tests.get(column.name, ()) if column.feature else filter(None, [binding.columns.get(column.field)])
            for column in self._columns
            if column.field != TITLE
        ]
        facts += [
            [target for check in node.checks() for target in tests.get(check.name, ())] for node in self._criteria
        ]
        cells = ((pair for target in targets for pair in row.cells(target)) for targets in facts)
        return sum(any(not cell.weak and key != TITLE for key, cell in each) for each in cells)

    def guessed(self, verdict: PointVerdict, row: Row, binding: Binding) -> Iterator[str]:
        """The points that rest on a guess, which the row's own page may better: a weak cell, or a list's only date."""
        for at, finding in enumerate(verdict.findings[self._first_criterion :], self._first_criterion):
            cell = row.record.cells.get(finding.key or "") if finding else None
            targets = binding.tests.get(self.points[at], ())
            if cell and (cell.weak or (cell.kind == "date" and targets and targets[0].by == "type")):
                yield self.points[at]

    def phrase_of(self, point: int) -> str:
        """What a user would call it in "deadline is the Closes column"."""
        return next((check.about for check in self.checks_of(point)), self.points[point])

    def checks_of(self, point: int) -> list[Check]:
        """Those behind one of the `points`."""
        modifiers = self.subject.modifiers
        if point >= self._first_criterion:
            return list(self._criteria[point - self._first_criterion].checks())
        return list(modifiers[point - 1].checks) if 0 < point <= len(modifiers) else []


def _all_of(findings: Iterable[CheckResult]) -> bool | None:
    answers = {finding.holds for finding in findings}
    return False if False in answers else None if None in answers else True


def _lacks_street(column: Column, cell: Cell) -> bool:
    """A card's district is no address."""
    return (
        plain_words(column.name)[-1:] == ["address"]
        and column.field == "location"
        and not any(map(str.isdigit, cell.text))
    )


def _postcode_of(address: Cell | None) -> Cell | None:
    postcode = postcode_in(str(address.value)) if address else ""
    return Cell(postcode, address.text) if address and postcode else None


def _captioned(column: Column, row: Row) -> list[tuple[str, Cell]]:
    """The links whose caption is the column's name: "Code", "Slides"."""
    cells = row.record.cells.items()
    return [(key, cell) for key, cell in cells if cell.kind == "link" and fold(cell.text) == fold(column.name)]


def _as_count(column: Column, cell: Cell) -> Cell | None:
    """For "nodes", the number in "Runs on 4,000 nodes"."""
    counts = re.findall(rf"(?<![\w.,])({_FIGURE.pattern}) {re.escape(column.name)}\b", cell.text, re.IGNORECASE)
    is_worded = len(counts) == 1 and cell.kind is None and isinstance(cell.value, str)
    return Cell(float(counts[0].replace(",", "")), cell.text, label=cell.label) if is_worded else None


def _as_asked(column: Column, cell: Cell) -> Cell | None:
    """The address behind "Official site" for a website, and the year of a date for a year."""
    is_link = column.field in _LINK_FIELDS or fold(cell.text) == fold(column.name)
    if is_link and cell.link and cell.kind != "link" and "://" not in str(cell.value):
        return Cell(cell.link, cell.text, label=cell.label, kind="link")
    is_by_label = fold(column.name) == fold(cell.label) != column.field  # "launched" asks for all of the date
    if column.field == "year" and cell.kind == "date" and len(column.name.split()) == 1 and not is_by_label:
        return Cell(float(str(cell.value)[:4]), cell.text, label=cell.label)
    if fold(column.name) in ("city", "town") and (town := town_in(str(cell.value))):
        return Cell(town, cell.text, label=cell.label)
    if (scale := _SCALE.search(column.name)) and scale[0].lower() in cell.label.lower() and cell.kind is None:
        # Under "viewers (millions)", 13 and not 13,000,000.
        size = _SCALES[scale[0].lower()]
        return None if isinstance(cell.value, str) else Cell(tidy(cell.value / size), cell.text, label=cell.label)
    return _in_asked_unit(column, cell)


def _in_asked_unit(column: Column, cell: Cell) -> Cell | None:
    """The page's own figure, where it gives both: the 98 of "30 m (98 ft)"."""
    if isinstance(cell.value, str) or cell.end or not (cell.unit and column.unit) or cell.unit == column.unit:
        return None
    exact = convert(cell.value, cell.unit, column.unit)
    figures = [float(each.replace(",", "")) for each in _FIGURE.findall(cell.text)]
    stated = [each for each in figures[1:] if exact and abs(each / exact - 1) <= _ROUNDING]
    return replace(cell, value=stated[0], unit=column.unit) if stated else None


def _as_corrections(synonyms: Iterable[Synonym], brief: Brief) -> list[Correction]:
    return [
        Correction(phrase=name, label=each.word)
        for each in synonyms
        if each.is_label
        for name in (field_label(each.means), *(column.name for column in brief.columns if column.field == each.means))
    ]
