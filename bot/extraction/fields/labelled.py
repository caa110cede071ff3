"""What a label says about its value: the cell that stands under it, and the fields that this may be."""

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.excerpts import Excerpt
from bot.extraction.fields.forms import address_cell
from bot.extraction.fields.labels import DATE_FIELDS, RESERVED, hints_of, labelled_cell
from bot.extraction.fields.markup import hinted_measures
from bot.extraction.fields.measures import field_among
from bot.extraction.fields.values import CODED_FIELDS, LONGEST_VALUE, cell_for, date_cell, date_in, is_moment
from bot.extraction.page import Cell
from bot.extraction.scene import Scene, host_of
from bot.language.pages.fields import dimension_of
from bot.language.quantities.units import dimension_of_unit

_SHORT_VALUE = 40


def claims_of(scene: Scene, label: str, value: Excerpt, position: int) -> list[FieldClaim]:
    """The first is the labelled cell. It has a field only if the label names one and the value suits that."""
    field = scene.field(label)
    cell = labelled_cell(scene, label, value, hints_of(scene, label)) if field != "image" else None
    if cell is None:
        return []
    said = scene.vocabulary.says(label)
    if "usual_price" in said and isinstance(cell.value, float):
        # It is the old price only where there is a new one.
        is_struck = "old_price" in hinted_measures(scene, min(position + 1, len(scene.document.pieces) - 1))
        return [
            FieldClaim("old_price", cell, Basis.LABEL, position)
            if is_struck
            else FieldClaim("price", cell, Basis.SHAPE, position)
        ]
    alone = FieldClaim("", cell, Basis.LABEL, position)
    if field is None:
        return (
            [FieldClaim("author", cell, Basis.SHAPE, position)]
            if "by" in said
            else [alone, *_guesses(scene, cell, position)]
        )
    text = cell.text
    if field == "publisher" and "(" in text and date_in(scene, aside := text.rpartition("(")[2]):
        firm = Cell(text.rpartition("(")[0].partition(";")[0].strip(), text, label=label)  # "Knopf; 2nd ed. (May 2010)"
        return [
            FieldClaim(field, firm, Basis.LABEL, position),
            FieldClaim("date", date_cell(scene, aside), Basis.NAME, position),
        ]
    if dimension_of(field) == "money" and dimension_of_unit(cell.per) == "area":
        return [FieldClaim("price_per_area", cell, Basis.LABEL, position)]
    if not _suits(scene, field, cell):
        return [alone]
    is_side = "side_label" in scene.vocabulary.mentions(label)
    return [FieldClaim(field, cell, Basis.SIDE_LABEL if is_side else Basis.LABEL, position)]


def _suits(scene: Scene, field: str, cell: Cell) -> bool:
    if field in RESERVED:
        return False
    if field == "year":
        return cell.kind == "date" or (isinstance(cell.value, float) and cell.value > 1000)
    if dimension := dimension_of(field):
        return isinstance(cell.value, float) and dimension_of_unit(cell.unit) in (None, dimension)
    if field in ("phone", "website", "email"):
        return cell.kind is not None and cell.kind != "flag"
    if field in DATE_FIELDS:
        return cell.kind == "date" or is_moment(scene, cell.text)
    if field in CODED_FIELDS or field == "location":
        return cell_for(scene, field, cell.text) is not None
    return len(cell.text) <= LONGEST_VALUE or field == "description"


def _guesses(scene: Scene, cell: Cell, position: int) -> list[FieldClaim]:
    """The fields that a label which no word file knows may yet stand for."""
    text, vocabulary = cell.text, scene.vocabulary
    mentioned = vocabulary.fields_in(cell.label)
    claims = []
    if any(closes and field == "location" for field, _, closes in mentioned) and cell_for(scene, "location", text):
        claims.append(
            FieldClaim("location", Cell(text, text), Basis.PLACE, position)
        )  # "Delivery address" may not be it
    if cell.link and "site" in vocabulary.says(cell.label.rpartition(" ")[2]) and host_of(cell.link) != scene.host:
        claims.append(FieldClaim("website", address_cell(text, cell.link), Basis.SHAPE, position))
    amounts = scene.quantities(text) if len(text) < _SHORT_VALUE or not text[0].isalpha() else []
    quantity = next((found for found in amounts if found.unit), None)
    if quantity and (len(text) < _SHORT_VALUE or not quantity.start):
        field, named = field_among([field for field, _, _ in mentioned], quantity)
        named = named or (field == "price" and "own_price" in vocabulary.says(cell.label))
        if field and (named or field in ("price", "area")) and (amount := cell_for(scene, field, text)):
            claims.append(FieldClaim(field, amount, Basis.SHAPE if named else Basis.TITLE, position))
    return claims
