"""Applies rules to a record. This is the only way in which what a site taught becomes a cell."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.extraction.fields.values import cell_for, fits, measured
from bot.extraction.page import Cell
from bot.extraction.profiles.knowledge import Rule
from bot.extraction.profiles.slots import Slot, Slots
from bot.extraction.scene import Scene
from bot.extraction.vocabulary import name_words
from bot.language.fields import dimension_of
from bot.language.lexicon import fold
from bot.language.quantities.amounts import Quantity

NAMED = ("key", "column", "label", "caption", "icon")

_WORD_BEFORE = re.compile(r"([^\W\d_]{1,30})[ .:]*$")
_WORD_AFTER = re.compile(r" ?([^\W\d_]+|[^\w\s,.;:()/|–—-])")
_DATA_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,2}|\.\d{4,20})?")
_STARTS_AS_NUMBER = re.compile(r"\W{0,3}\d")
_STEM = 3  # letters; enough to tell words apart, and blind to their endings


class Amount(NamedTuple):
    cell: Cell
    lead: str
    tail: str


def read_rules(scene: Scene, slots: Slots, rules: Iterable[Rule]) -> dict[str, Cell]:
    """Of a field's rules, the first that is sure."""
    cells: dict[str, Cell] = {}
    for rule in rules:
        earlier = cells.get(rule.field)
        if (not earlier or earlier.weak) and (cell := read_rule(scene, slots, rule)) and not (earlier and cell.weak):
            cells[rule.field] = cell
    return cells


def read_rule(scene: Scene, slots: Slots, rule: Rule) -> Cell | None:
    cells = _fitting(scene, slots, rule)
    if rule.among and len(cells) != rule.among:
        # A neighbour is missing or was added, so counting no longer tells which one is meant.
        return None
    if rule.rank >= len(cells):
        return None
    return replace(cells[rule.rank], weak=True) if rule.weak else cells[rule.rank]


def counted(scene: Scene, slots: Slots, rule: Rule, cell: Cell) -> Rule | None:
    """The rule with the rank of `cell` among those that it fits; None if it doesn't fit that one."""
    values = [other.value for other in _fitting(scene, slots, rule)]
    if cell.value not in values:
        return None
    rank = values.index(cell.value)
    return rule.model_copy(update={"rank": rank, "among": 0 if rule.how in NAMED and not rank else len(values)})


def _fitting(scene: Scene, slots: Slots, rule: Rule) -> list[Cell]:
    found = slots.at(rule.how, rule.where)
    if is_measured(rule.field):
        return [each.cell for slot in found for each in amounts(scene, rule.field, slot) if _suits(rule, each)]
    alike = (slot for slot in found if rule.digits in (None, starts_as_number(slot.text)))
    return [cell for slot in alike if (cell := words_cell(scene, rule, slot))]


def is_measured(field: str) -> bool:
    return dimension_of(field) is not None and field != "year"


def starts_as_number(text: str) -> bool:
    return _STARTS_AS_NUMBER.match(text) is not None


def amounts(scene: Scene, field: str, slot: Slot) -> Iterator[Amount]:
    """The numbers in a text that could be this field's, with the words around each."""
    text = slot.text
    if slot.how == "key" and _DATA_NUMBER.fullmatch(text):
        quantities = [Quantity(float(text), None, None, None, 0, len(text))] if float(text) else []
    else:
        quantities = scene.quantities(text)
    for quantity in quantities:
        after = _WORD_AFTER.match(text, quantity.end)
        tail = quantity.dimension or (fold(after[1])[:_STEM] if after else "")
        if quantity.value >= 0 and tail != "%" and (quantity.unit is None or fits(field, quantity, text)):
            before = _WORD_BEFORE.search(text[max(quantity.start - 34, 0) : quantity.start])
            cell = measured(field, quantity, text, _unit_of(scene, slot))
            yield Amount(cell, fold(before[1]) if before else "", tail)


def words_cell(scene: Scene, rule: Rule, slot: Slot) -> Cell | None:
    text = slot.text
    if rule.lead:
        _, found, text = (
            text.partition(rule.lead) if rule.tail or rule.lead[0].isalpha() else text.rpartition(rule.lead)
        )
        if not found:
            return None
    if rule.tail:
        text = text.partition(rule.tail)[0]
    text = text.strip()
    if not text or text[-1] == ":":
        return None
    cell = cell_for(scene, rule.field, text, _unit_of(scene, slot))
    return cell and replace(cell, text=slot.text)


def _suits(rule: Rule, amount: Amount) -> bool:
    if rule.lead and rule.lead != amount.lead:
        return False
    if rule.tail == amount.tail:
        return True
    # Under its own label a count may be worded in any way, but a measure in an unknown unit is not comparable.
    dimension = dimension_of(rule.field)
    return rule.how in NAMED and not rule.among and (dimension in ("number", amount.tail) or amount.cell.text.isdigit())


def _unit_of(scene: Scene, slot: Slot) -> tuple[str, str | None] | None:
    if not slot.label:
        return None
    return scene.vocabulary.unit_in(slot.label) or (
        scene.vocabulary.unit_in(" ".join(name_words(slot.label))) if slot.how == "key" else None
    )
