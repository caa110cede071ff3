"""Chooses, among the lists of one page, those that a brief is about."""

from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import TITLE, Binding
from bot.extraction.page import Record

_NEARLY_AS_FIT = 0.75
_NEARLY_AS_LONG = 0.25
_TELLING_FIT = 2
_GUESSED = 0.6  # what a column counts for if only its type fits


def chosen_records(evaluator: Evaluator, records: list[Record]) -> list[Record]:
    """Of the lists that answer the most of the brief's phrases. Where the brief tells none apart, of the long ones."""
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record.group, []).append(record)
    if len(groups) <= 1:
        return records
    fits = {name: fit_of(evaluator.bind(evaluator.layout_of(each))) for name, each in groups.items()}
    best = max(fits.values())
    lengths = {name: len(groups[name]) for name, fit in fits.items() if fit >= _NEARLY_AS_FIT * best}
    shortest = 0 if best >= _TELLING_FIT else _NEARLY_AS_LONG * max(lengths.values())
    return [record for record in records if lengths.get(record.group, -1) >= shortest]


def fit_of(binding: Binding) -> float:
    """About how many of the brief's phrases a layout answers."""
    targets = [target for field, target in binding.columns.items() if field != TITLE]
    targets += [each[0] for each in binding.tests.values() if each[0].test != "mention"]
    return binding.holds_subject + sum(1 if target.by in ("user", "label") else _GUESSED for target in targets)
