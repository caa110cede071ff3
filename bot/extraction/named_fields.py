"""Picks named fields out of records, for those who ask with no brief, as `spadework read --fields` does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.extraction.items.item import OWN_GROUP
from bot.extraction.page import Cell, Record
from bot.language.pages.fields import dimension_of, field_label, stand_ins
from bot.language.phrases import plain_words

_SAMPLED, _SPARE_WORDS = 20, 3
_STEM = 5  # letters, so that "director" finds "Directed by"


def pick(record: Record, field: str) -> Cell | None:
    """The cell under a field's key, or else its stand-in, or else one whose label has its words."""
    cells = {key: cell for key, cell in record.cells.items() if _suits(field, cell)}
    own = cells.get(field)
    if own and not own.weak:
        return own
    others = [cells[key] for key in stand_ins(field) if key in cells and not (dimension_of(field) and cells[key].label)]
    if others and not (own and (others[0].weak or field == "model")):
        return replace(others[0], weak=others[0].weak or field == "model", label="")
    if own or field in ("title", "link") or dimension_of(field):
        return own
    words = _stems(field_label(field))
    named = [(_stems(cell.label or key), cell) for key, cell in cells.items()]
    wider = [(stems, cell) for stems, cell in named if words and words <= stems and len(stems - words) <= _SPARE_WORDS]
    return min(wider, key=lambda pair: len(pair[0]))[1] if wider else None


def best_group(records: list[Record], fields: Sequence[str]) -> list[Record]:
    """Of a page's lists, the first that has as many of the fields as any has. Its own item wins a tie."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        groups[record.group].append(record)

    def found(group: list[Record]) -> int:
        columns = ([pick(record, field) for record in group[:_SAMPLED]] for field in fields)
        return sum(2 * sum(map(bool, column)) > len(column) for column in columns)

    return max(groups.values(), key=lambda group: (found(group), group[0].group == OWN_GROUP), default=[])


def _suits(field: str, cell: Cell) -> bool:
    return not dimension_of(field) or isinstance(cell.value, float) or (field == "year" and cell.kind == "date")


def _stems(label: str) -> set[str]:
    return {word[:_STEM] for word in plain_words(label) if word != "by"}
