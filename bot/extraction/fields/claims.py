"""Rival readings of a field, and the choice among them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from bot.extraction.page import Cell
from bot.extraction.weights import FACT_WEIGHTS, OTHER_FACT


class Basis(IntEnum):
    """What a reading rests on, from least to most."""

    PROSE = 1
    TITLE = 2
    PLACE = 3  # other items have the field at this spot
    SHAPE = 4  # it looks like an address, or has the right unit
    NAME = 5  # a class name or an icon
    SIDE_LABEL = 6  # a label that yields to a plainer one, as "plot size" does to "area"
    LABEL = 7
    DATA = 8  # stated for machines


@dataclass(slots=True, unsafe_hash=True)
class FieldClaim:
    field: str  # empty for a value that stands only under its label
    cell: Cell
    basis: Basis
    position: int  # of the piece of text


def best_claims(claims: Iterable[FieldClaim]) -> dict[str, FieldClaim]:
    """Of equals, the first on the page."""
    best: dict[str, FieldClaim] = {}
    for claim in claims:
        rival = best.get(claim.field)
        if claim.field and (rival is None or (claim.basis, -claim.position) > (rival.basis, -rival.position)):
            best[claim.field] = claim
    return best


def filled(cells: dict[str, Cell], more: dict[str, Cell]) -> dict[str, Cell]:
    """`cells`, with its gaps and guesses filled from `more`."""
    better = {name: cell for name, cell in more.items() if name not in cells or (cells[name].weak and not cell.weak)}
    return cells | better


def count_facts(cells: dict[str, Cell]) -> float:
    """How much a record says for sure. Only what is labelled, or plain from its form, shows that it is an item."""
    return sum([fact_weight(key, cell) for key, cell in cells.items()])


def fact_weight(key: str, cell: Cell) -> float:
    return 0 if cell.weak else FACT_WEIGHTS.get(key, OTHER_FACT if cell.label else 0)
