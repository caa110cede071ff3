"""Chooses, among the lists of one page, those that a brief is about."""

from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import TITLE, Binding, Layout
from bot.extraction.page import Record
from bot.language.criteria import Value
from bot.language.requests.description import describe_criterion

_NEARLY_AS_FIT = 0.75
_NEARLY_AS_LONG = 0.25
_TELLING_FIT, _SHORTNESS = 2, 0.9
_FILLED = 0.3  # share of rows
_AS_TABLE = 0.5
_GUESSED = 0.6  # what a column counts for if only its type fits


def chosen_records(evaluator: Evaluator, records: list[Record]) -> list[Record]:
    """Of the lists that answer the most of the brief's phrases. Where the brief tells none apart, of the long ones."""
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record.group, []).append(record)
    if len(groups) <= 1:
        return records
    layouts = {name: evaluator.layout_of(each) for name, each in groups.items()}
    bindings = {name: evaluator.bind(layout) for name, layout in layouts.items()}
    hints = {describe_criterion(each) for each in evaluator.brief.criteria if isinstance(each, Value) and each.is_hint}
    groups = {name: each for name, each in groups.items() if not hints.isdisjoint(bindings[name].tests)} or groups
    fits = {name: _fit_of(bindings[name], layouts[name]) for name in groups}
    longest = max(map(len, groups.values()))
    # A short list beside a long one must answer clearly more.
    fits = {name: fit - _SHORTNESS * (len(groups[name]) < _NEARLY_AS_LONG * longest) for name, fit in fits.items()}
    # A lone record with no name is the page's box of facts, which is no answer however well it fits.
    named = [name for name, each in groups.items() if len(each) > 1 or TITLE in each[0].cells] or list(groups)
    best = max(named, key=lambda name: (fits[name] + _AS_TABLE * layouts[name].is_table, len(groups[name])))
    is_short = {name: len(each) < _NEARLY_AS_LONG * len(groups[best]) for name, each in groups.items()}
    first = next((column.field for column in evaluator.brief.columns), TITLE)
    is_named_by_first = layouts[best].is_table and first in bindings[best].columns
    kept = {
        name
        for name, fit in fits.items()
        if fit + _SHORTNESS * is_short[name] >= _NEARLY_AS_FIT * fits[best]
        and not (is_short[name] and fits[best] < _TELLING_FIT)
        if len(groups[name]) > 1  # one record beside a list is the page's own box of facts
        if layouts[name].is_table or not layouts[best].is_table  # beside its tables, an article's other lists are prose
        if first in bindings[name].columns or not is_named_by_first  # a table that lacks it is of other things
    }
    return [record for record in records if record.group in kept | {best}]


def _fit_of(binding: Binding, layout: Layout) -> float:
    """About how many of the brief's phrases a layout answers."""
    targets = [target for field, target in binding.columns.items() if field != TITLE]
    targets += [each[0] for each in binding.tests.values() if each[0].test != "mention"]
    # A sum or a date that a few paragraphs happen to have is no column.
    targets = [
        each for each in targets if each.by != "hint" or layout.columns[each.keys[0]].rows >= _FILLED * layout.rows
    ]
    return binding.holds_subject + sum(1 if target.by in ("user", "label") else _GUESSED for target in targets)
