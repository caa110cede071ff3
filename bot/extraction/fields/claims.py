"""Rival readings of a field, and the choice among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from bot.extraction.page import Cell

# Where an asked field is missing, what a page may call the same thing.
_STAND_INS = {
    "salary": ("price",),
    "company": ("seller", "provider"),
    "seller": ("company", "provider"),
    "provider": ("company", "seller"),
    "sku": ("isbn", "vin"),
    "isbn": ("ean",),
    "duration": ("hours",),
    "location": ("region",),
}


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
class Claim:
    field: str
    cell: Cell
    basis: Basis
    position: int  # of the piece of text


def best_claims(claims: Iterable[Claim]) -> dict[str, Claim]:
    """Of equals, the first on the page."""
    best: dict[str, Claim] = {}
    for claim in claims:
        rival = best.get(claim.field)
        if rival is None or (claim.basis, -claim.position) > (rival.basis, -rival.position):
            best[claim.field] = claim
    return best


def cells_of(claims: dict[str, Claim], asked: Sequence[str]) -> dict[str, Cell]:
    """Guesses are kept only for the asked fields."""
    cells = with_stand_ins({field: claim.cell for field, claim in claims.items() if claim.basis > Basis.TITLE}, asked)
    for field in asked:
        if field in claims and field not in cells:
            cells[field] = replace(claims[field].cell, weak=True)
    return cells


def with_stand_ins(cells: dict[str, Cell], asked: Sequence[str]) -> dict[str, Cell]:
    """Renames cells in place."""
    for field in asked:
        for other in _STAND_INS.get(field, ()):
            if field not in cells and other in cells and other not in asked:
                cells[field] = cells.pop(other)
    return cells


def filled(cells: dict[str, Cell], more: dict[str, Cell]) -> dict[str, Cell]:
    """`cells`, with its gaps and guesses filled from `more`."""
    better = {name: cell for name, cell in more.items() if name not in cells or (cells[name].weak and not cell.weak)}
    return cells | better
