"""Joins what a page shows of each item with what its JSON says, and with any second showing."""

from dataclasses import replace

from bot.extraction.fields.claims import filled
from bot.extraction.fields.json_data.embedded import best_collection
from bot.extraction.html.scripts import Data
from bot.extraction.lists.groups import Group
from bot.extraction.lists.scores import worth
from bot.extraction.page import Record
from bot.extraction.scene import Scene
from bot.extraction.weights import ListChoice


def with_data(scene: Scene, shown: Group, data: Data) -> list[Group]:
    """One list if the page's JSON holds the shown one, and else both, unless the JSON says little."""
    collection = best_collection(scene, data.linked + data.state)
    if collection:
        joined, matched = _joined(scene, shown.records, collection)
        if matched >= max(len(shown.records) / 2, 1):
            return [replace(shown, records=distinct(joined))]
        if worth(collection) > ListChoice.DATA_HANDICAP * worth(shown.records):
            return [Group(distinct(collection), []), shown]
    return [shown]


def _joined(scene: Scene, shown: list[Record], collection: list[Record]) -> tuple[list[Record], int]:
    """The shown records, filled from the data, then those that only the data has; and how many were in both."""
    places: dict[object, int | None] = {}
    for place, record in enumerate(collection):
        for key in _identities(record):
            places[key] = None if key in places else place
    joined, used = [], set()
    for record in shown:
        twin = next((found for key in _identities(record) if (found := places.get(key)) is not None), None)
        if twin is not None:
            used.add(twin)
            more = dict(collection[twin].cells)
            if "price" not in record.cells and "on_request" in scene.vocabulary.mentions(record.text[:90]):
                more.pop("price", None)  # a figure kept for sorting is not the price
            record = replace(record, cells=filled(record.cells, more))
        joined.append(record)
    group = shown[0].group if shown else ""
    unshown = [replace(record, group=group) for place, record in enumerate(collection) if place not in used]
    return joined + (unshown if len(used) >= 0.8 * len(shown) else []), len(used)


def _identities(record: Record) -> list[str]:
    values = {name: str(record.cells[name].value) for name in ("link", "title") if name in record.cells}
    link = values.get("link", "")
    return list(dict.fromkeys(filter(None, (link, link.partition("?")[0].rstrip("/"), values.get("title")))))


def distinct(records: list[Record]) -> list[Record]:
    """An item that is shown twice, say once as a highlight, is one record."""
    kept: dict[object, Record] = {}
    for record in records:
        cells = record.cells
        named = "link" in cells and "title" in cells
        names = ("link", "title", "price") if named else cells
        kept.setdefault(tuple(cells[name].value for name in names if name in cells), record)
    return list(kept.values())
