"""Chooses, among the lists of one page, those that a brief is about."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import TITLE, Binding
from bot.extraction.page import Record

_NEARLY_AS_FIT = 0.75
_NEARLY_AS_LONG = 0.25
_GUESSED = 0.6  # what a column counts for if only its type fits


class Group(NamedTuple):
    records: list[Record]
    binding: Binding
    fit: float


def chosen_groups(evaluator: Evaluator, records: Sequence[Record], *, is_named: bool) -> list[Group]:
    """Those that answer the most of the brief's phrases. Where the brief tells none apart, the long ones."""
    by_group: dict[str, list[Record]] = {}
    for record in records:
        by_group.setdefault(record.group, []).append(record)
    bindings = [evaluator.bind(evaluator.layout_of(each, is_named=is_named)) for each in by_group.values()]
    groups = [Group(each, binding, fit_of(binding)) for each, binding in zip(by_group.values(), bindings, strict=True)]
    best = max((group.fit for group in groups), default=0)
    groups = [group for group in groups if group.fit >= _NEARLY_AS_FIT * best]
    longest = max((len(group.records) for group in groups), default=0)
    return [group for group in groups if best >= 2 or len(group.records) >= _NEARLY_AS_LONG * longest]


def fit_of(binding: Binding) -> float:
    """About how many of the brief's phrases a layout answers."""
    targets = [target for field, target in binding.columns.items() if field != TITLE]
    targets += [each[0] for each in binding.tests.values() if each[0].test != "mention"]
    return binding.holds_subject + sum(1 if target.by in ("user", "label") else _GUESSED for target in targets)
