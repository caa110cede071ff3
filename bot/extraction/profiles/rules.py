"""Applies rules to a record. This is the only way in which what a site taught becomes a cell."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.extraction.fields.values import cell_for, fits, measured
from bot.extraction.page import Cell
from bot.extraction.profiles.knowledge import FieldRule
from bot.extraction.profiles.slots import Slots, TextSlot
from bot.extraction.scene import Scene
from bot.language.lexicon import fold
from bot.language.pages.fields import dimension_of

_WORD_AFTER = re.compile(r" ?([^\W\d_]+|[^\w\s,.;:()/|–—-])")
_STEM = 3  # letters; enough to tell words apart, and blind to their endings


class Amount(NamedTuple):
    cell: Cell
    tail: str


def read_rule(scene: Scene, slots: Slots, rule: FieldRule) -> Cell | None:
    cells = _fitting(scene, slots, rule)
    if rule.among and len(cells) != rule.among:
        # A neighbour is missing or was added, so counting no longer tells which one is meant.
        return None
    if rule.rank >= len(cells):
        return None
    return replace(cells[rule.rank], weak=True) if rule.weak else cells[rule.rank]


def counted(scene: Scene, slots: Slots, rule: FieldRule, cell: Cell) -> FieldRule | None:
    """The rule with the rank of `cell` among those that it fits; None if it doesn't fit that one."""
    values = [other.value for other in _fitting(scene, slots, rule)]
    if cell.value not in values:
        return None
    rank = values.index(cell.value)
    return rule.model_copy(update={"rank": rank, "among": 0 if rule.how == "label" and not rank else len(values)})


def _fitting(scene: Scene, slots: Slots, rule: FieldRule) -> list[Cell]:
    found = slots.at(rule.how, rule.where)
    if is_measured(rule.field):
        return [each.cell for slot in found for each in amounts(scene, rule.field, slot) if _suits(rule, each)]
    return [cell for slot in found if (cell := _words_cell(scene, rule, slot))]


def is_measured(field: str) -> bool:
    return dimension_of(field) is not None and field != "year"


def amounts(scene: Scene, field: str, slot: TextSlot) -> Iterator[Amount]:
    """The numbers in a text that could be this field's, with the words around each."""
    text = slot.text
    for quantity in scene.quantities(text):
        after = _WORD_AFTER.match(text, quantity.end)
        tail = quantity.dimension or (fold(after[1])[:_STEM] if after else "")
        if quantity.value >= 0 and tail != "%" and (quantity.unit is None or fits(field, quantity, text)):
            yield Amount(measured(field, quantity, text, _unit_of(scene, slot)), tail)


def _words_cell(scene: Scene, rule: FieldRule, slot: TextSlot) -> Cell | None:
    text = slot.text.strip()
    if not text or text[-1] == ":":
        return None
    cell = cell_for(scene, rule.field, text, _unit_of(scene, slot))
    return cell and replace(cell, text=slot.text)


def _suits(rule: FieldRule, amount: Amount) -> bool:
    if rule.tail == amount.tail:
        return True
    # Under its own label a count may be worded in any way, but a measure in an unknown unit is not comparable.
    dimension = dimension_of(rule.field)
    return (
        rule.how == "label" and not rule.among and (dimension in ("number", amount.tail) or amount.cell.text.isdigit())
    )


def _unit_of(scene: Scene, slot: TextSlot) -> tuple[str, str | None] | None:
    return scene.vocabulary.unit_in(slot.label) if slot.label else None
