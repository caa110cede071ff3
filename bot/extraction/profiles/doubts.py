"""Finds the amounts that the built-in reader chose by their unit alone, where another would have fitted as well."""

from collections.abc import Sequence

from bot.extraction.fields.values import fits
from bot.extraction.html.scripts import Data
from bot.extraction.page import Page, Record
from bot.extraction.profiles.groups import find_group
from bot.extraction.profiles.rules import is_measured
from bot.extraction.profiles.slots import Slots
from bot.extraction.scene import Scene

_RECORDS_CHECKED = 3


def toss_ups(scene: Scene, data: Data, page: Page, fields: Sequence[str]) -> tuple[str, ...]:
    """Of `fields`, those read from under an unknown label while a like amount stands under another."""
    records = page.records[:_RECORDS_CHECKED]
    rivalled = [
        field for field in fields if is_measured(field) and any(_has_rival(scene, one, field) for one in records)
    ]
    if not rivalled:
        return ()
    shown = find_group(scene, data, item=page.kind == "item").records[:_RECORDS_CHECKED]
    return tuple(field for field in rivalled if any(_is_toss_up(scene, slots, field, records) for slots in shown))


def _has_rival(scene: Scene, record: Record, field: str) -> bool:
    """A quick test that spares most pages the search for their labels."""
    return field in record.cells and len(_amounts(scene, record.text, field)) > 1


def _is_toss_up(scene: Scene, slots: Slots, field: str, records: list[Record]) -> bool:
    labelled = (slot for how in ("column", "label", "caption", "icon") for slot in slots.every(how))
    unknown = [slot for slot in labelled if (slot.plain or slot.paired) and not scene.vocabulary.fields_in(slot.label)]
    amounts = {amount for slot in unknown for amount in _amounts(scene, slot.text, field)}
    return len(amounts) > 1 and any(record.cells[field].value in amounts for record in records if field in record.cells)


def _amounts(scene: Scene, text: str, field: str) -> set[float]:
    return {found.value for found in scene.quantities(text) if found.unit and fits(field, found, text)}
