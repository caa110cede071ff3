"""A label and what stands under it, as a cell and its key."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from itertools import count

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.excerpts import Excerpt
from bot.extraction.fields.forms import Hints, address_cell, as_date, as_duration, as_words, linked, typed
from bot.extraction.fields.values import CODED_FIELDS, cell_for
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.language.lexicon import fold
from bot.language.pages.fields import dimension_of

RESERVED = frozenset({"title", "link", "section"})
DATE_FIELDS = ("date", "deadline")
TIMED_FIELDS = ("duration", "length")
_NEVER_NUMBERS = frozenset({"phone", "postcode", "title", *CODED_FIELDS})
_LABEL_EDGES = " :：*?"
_SHORT_CODE = re.compile(r"\w[\w./-]*(?: \w[\w./-]*){0,3}(?<!\.)")
_NAMED_NUMBER = re.compile(r"[A-Z][^\W\d]+ \d")  # "Hall 2" counts nothing


def tidy_label(label: str) -> str:
    return label.strip(_LABEL_EDGES)


def key_for(scene: Scene, label: str, taken: Container[str]) -> str:
    """The field that the label names, if that key is free, and else the label itself."""
    field = scene.field(label)
    if field and field not in taken and field not in RESERVED:
        return field
    return free_key(fold(label), taken)


def free_key(name: str, taken: Container[str]) -> str:
    if name not in taken and name not in RESERVED:
        return name
    return next(key for number in count(2) if (key := f"{name} {number}") not in taken)


def hints_of(scene: Scene, label: str) -> Hints:
    unit, per, scale = scene.vocabulary.measure_in(label)
    return Hints(unit, per, scale, scene.day_first, None, scene.language == "en" and unit is None)


def labelled_cell(scene: Scene, label: str, excerpt: Excerpt, hints: Hints) -> Cell | None:
    """The value is typed by its form. The field that the label names only helps to find it among other words."""
    cell = typed(scene, excerpt, hints)
    if cell and (field := scene.field(label)):
        cell = linked(_as_field(scene, field, cell, excerpt, hints) or cell, excerpt)
    if cell:
        cell.label = label
    return cell


def _as_field(scene: Scene, field: str, cell: Cell, excerpt: Excerpt, hints: Hints) -> Cell | None:
    if field in DATE_FIELDS:
        return None if cell.kind == "date" else as_date(scene, excerpt, hints, among_words=True)
    if field in TIMED_FIELDS and (duration := as_duration(cell.text, is_sure=True)):
        return duration
    if dimension_of(field):
        return _as_amount(scene, field, cell, hints)
    if field in ("website", "link", "email") and cell.kind not in ("link", "email", "flag"):
        scheme = "mailto:" if field == "email" else "http"
        address = next((address for _, address in excerpt.links if address.startswith(scheme)), None)
        return address_cell(cell.text, address) if address else cell_for(scene, field, cell.text)
    if field in _NEVER_NUMBERS:
        is_whole = field not in ("phone", "isbn") and _SHORT_CODE.fullmatch(cell.text)
        return as_words(excerpt) if is_whole else cell_for(scene, field, cell.text) or as_words(excerpt)
    if field == "availability":
        return cell_for(scene, field, cell.text) if cell.kind != "date" else None
    if field == "location" and cell.kind == "list" and len(excerpt.lines) == 1:
        return Cell(excerpt.lines[0].strip(" ,;"), cell.text)  # "Ely, Cambridgeshire" is one place
    return None


def _as_amount(scene: Scene, field: str, cell: Cell, hints: Hints) -> Cell | None:
    is_month = cell.kind == "date" and field == "year" and str(cell.value).count("-") == 1
    if not (is_month or (isinstance(cell.value, str) and cell.kind in (None, "list"))):
        return None
    if field != "year" and dimension_of(field) == "number" and _NAMED_NUMBER.match(cell.text):
        return None
    return cell_for(scene, field, cell.text, (hints.unit, hints.per) if hints.unit else None)


def cells_of(scene: Scene, best: dict[str, FieldClaim], claims: Iterable[FieldClaim]) -> dict[str, Cell]:
    """The best reading of each field, and then every other labelled value."""
    best = {field: claim for field, claim in best.items() if not _repeats_date(claim, best.get("date"))}
    cells = {field: claim.cell for field, claim in best.items() if claim.basis > Basis.TITLE}
    labels = {cell.label for cell in cells.values()}
    for claim in claims:
        if (label := claim.cell.label) and label not in labels:
            labels.add(label)
            is_misnamed = not claim.field and scene.field(label) in DATE_FIELDS  # "Start: the old mill"
            cells[free_key(fold(label), cells) if is_misnamed else key_for(scene, label, cells)] = claim.cell
    return cells | {field: replace(claim.cell, weak=True) for field, claim in best.items() if field not in cells}


def _repeats_date(claim: FieldClaim, date: FieldClaim | None) -> bool:
    """Whether it is the year of a day that is a cell too."""
    is_day = date is not None and date.position == claim.position and str(date.cell.value).count("-") == 2
    return is_day and claim.field == "year" and not claim.cell.label
