"""Reads a page by the rules that a model's examples led to, and notices when they have stopped working."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.extraction.fields.objects import read_object
from bot.extraction.html.scripts import Data
from bot.extraction.html.sections import Sections
from bot.extraction.lists.cards import read_cards
from bot.extraction.lists.groups import RECORD_TEXT
from bot.extraction.page import Cell, Page, Record
from bot.extraction.profiles.groups import select
from bot.extraction.profiles.knowledge import Lesson, Rule, digest
from bot.extraction.profiles.layouts import likeness, section_of
from bot.extraction.profiles.page import SitePage
from bot.extraction.profiles.rules import read_rules
from bot.extraction.profiles.slots import DataSlots, ShownSlots, Slots
from bot.extraction.scene import Scene

MOST_MODEL_CALLS = 3
SAME_LAYOUT = 0.6
_MOST_FIELDS, _LONGEST_FIELD = 24, 60
_MOST_MISSES, _MOST_LESSONS = 3, 5
_PAGE_ADDRESS = re.compile(r"(?:https?:/)?/(?!\S*\.(?:jpe?g|png|webp|gif|svg|avif)\b)\S+", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """What one lesson's rules find on a page."""

    lesson: Lesson
    records: list[tuple[Slots, dict[str, Cell]]]

    @property
    def share(self) -> float:
        """Of the fields that it has rules for, how many were found."""
        found = {name for _, cells in self.records for name in cells}
        return len(found) / len({rule.field for rule in self.lesson.rules}) if found else 0

    @property
    def works(self) -> bool:
        return self.share >= 0.5


def teachable(fields: Sequence[str]) -> tuple[str, ...]:
    """A link is no text, so a model can't point at one."""
    return tuple(name for name in dict.fromkeys(fields) if name != "link" and len(name) <= _LONGEST_FIELD)[
        :_MOST_FIELDS
    ]


def read_lesson(scene: Scene, data: Data, lesson: Lesson, page: SitePage, *, item: bool) -> Reading:
    """Every rule is tried, also of fields that nobody asks for now: a lesson is judged as a whole."""
    if not _is_for_items(lesson):
        applies = not item
    elif item or page.kind == "item":
        applies = True
    else:
        links = {record.cells["link"].value for record in page.records if "link" in record.cells}
        in_section = lesson.section == section_of(scene.url, item=lesson.item)
        applies = len(links) < 3 and in_section and likeness(page.layout, lesson.layout) >= SAME_LAYOUT
    records = select(scene, data, lesson.selector) if lesson.rules and applies else []
    return Reading(lesson, [(record, read_rules(scene, record, lesson.rules)) for record in records])


def with_reading(scene: Scene, page: SitePage, reading: Reading) -> SitePage:
    """The built-in reader's records, corrected; or the lesson's own, where the reader saw something else."""
    if _is_for_items(reading.lesson):
        slots, cells = reading.records[0]
        own = page.records[0] if page.kind == "item" else _bare_item(scene, page)
        record = _corrected(scene, own, slots, cells, reading.lesson.rules)
        return replace(page, kind="item", records=[record], obstacle=None, stated_total=None)
    twins = _twins(scene, page.records if page.kind == "list" else [], reading)
    if 2 * len(twins) > len(reading.records):
        records = [
            _corrected(scene, record, *twins[at], reading.lesson.rules) if at in twins else record
            for at, record in enumerate(page.records)
            if at in twins or "link" in record.cells
        ]
    else:
        records = _own_records(scene, reading)
        if _worth(reading.lesson, records) < _worth(reading.lesson, page.records if page.kind == "list" else []):
            return page
    return replace(page, kind="list", records=records, obstacle=None) if records else page


def checked(readings: list[Reading], url: str, html: str, *, item: bool, has_records: bool) -> tuple[Lesson, ...]:
    """The lessons after one more page. A stale one is still tried, since a few odd pages look like a redesign.

    A lesson goes stale if it fails on the address that taught it, or on several of its like in a row. The latter holds
    only for one that has read a second page, or a site on which no rule holds would cost a call every few pages.
    """
    page, section = digest(url), section_of(url, item=item)
    is_miss = has_records and not any(reading.works for reading in readings)
    lessons = []
    for reading in readings:
        lesson = reading.lesson
        is_due = bool(lesson.rules) and lesson.item == item and lesson.section == section and not lesson.stale
        change: dict[str, object] = {}
        if reading.share > 0.5:
            change = {"proven": lesson.proven or page != lesson.page, "misses": (), "stale": False}
        elif is_due and has_records and page == lesson.page and digest(html) != lesson.source:
            change = {"stale": True}
        elif is_due and is_miss and lesson.proven:
            misses = tuple(dict.fromkeys((*lesson.misses, page)))
            change = {"misses": misses, "stale": len(misses) >= _MOST_MISSES}
        lessons.append(lesson.model_copy(update=change))
    return tuple(lessons)


def with_lesson(lessons: tuple[Lesson, ...], new: Lesson) -> tuple[Lesson, ...]:
    """The newest comes last, and so has the last word on a page. Stale ones are the first to be forgotten."""
    return (*sorted(lessons, key=lambda lesson: not lesson.stale), new)[-_MOST_LESSONS:]


def _is_for_items(lesson: Lesson) -> bool:
    return lesson.item or lesson.selector.source == "page"


def _worth(lesson: Lesson, records: list[Record]) -> int:
    return sum(name in each.cells and not each.cells[name].weak for each in records for name in lesson.asked)


def _twins(scene: Scene, records: list[Record], reading: Reading) -> dict[int, tuple[Slots, dict[str, Cell]]]:
    """By the place of each of the reader's records, the lesson's reading of the same thing."""
    known: dict[object, tuple[Slots, dict[str, Cell]] | None] = {}
    for found in reading.records:
        for mark in _marks(scene, found[0]):
            known[mark] = None if mark in known else found
    twins = {}
    for at, record in enumerate(records):
        marks = (record.text, *(record.cells[name].value for name in ("link", "title") if name in record.cells))
        if twin := next(filter(None, map(known.get, marks)), None):
            twins[at] = twin
    return twins


def _marks(scene: Scene, slots: Slots) -> set[str | None]:
    if isinstance(slots, ShownSlots) and slots.block:
        links = {scene.target(anchor) for anchor in scene.document.anchors_in(slots.block)}
        return links | {scene.document.text(slots.block, RECORD_TEXT)}
    texts = {slot.text for slot in slots.every("key")}
    return texts | {scene.address(text) for text in texts if _PAGE_ADDRESS.fullmatch(text)}


def _own_records(scene: Scene, reading: Reading) -> list[Record]:
    read = [(slots, cells) for slots, cells in reading.records if cells]
    blocks = [slots.block for slots, _ in read if isinstance(slots, ShownSlots) and slots.block]
    cards = (
        {card.block: card.record for card in read_cards(scene, blocks, Sections(scene, blocks)).cards} if blocks else {}
    )
    records = []
    for slots, cells in read:
        if isinstance(slots, DataSlots):
            record: Record | None = _data_record(scene, slots)
        else:
            record = cards.get(slots.block) if isinstance(slots, ShownSlots) and slots.block else None
        if record:
            records.append(_corrected(scene, record, slots, cells, reading.lesson.rules))
    return records


def _data_record(scene: Scene, slots: DataSlots) -> Record:
    """Under unknown keys, the first address is taken for the link and the first phrase for the title."""
    cells = read_object(scene, slots.member)
    texts = [slot.text for slot in slots.every("key")]
    phrases = [text for text in texts if " " in text and text[0].isalpha()]
    if phrases:
        cells.setdefault("title", Cell(phrases[0], phrases[0], weak=True))
    paths = (text for text in texts if _PAGE_ADDRESS.fullmatch(text))
    if (path := next(paths, None)) and (link := scene.address(path)):
        cells.setdefault("link", Cell(link, path))
    return Record(cells, " ".join(phrases)[:RECORD_TEXT])


def _bare_item(scene: Scene, page: Page) -> Record:
    title = page.heading or page.title
    cells = {"title": Cell(title, title)} if title else {}
    return Record(cells | ({"link": Cell(page.url, title or page.url)} if scene.address(page.url) else {}), title)


def _corrected(scene: Scene, record: Record, slots: Slots, taught: dict[str, Cell], rules: Sequence[Rule]) -> Record:
    cells = dict(record.cells)
    yielding = {rule.field for rule in rules if rule.yields}
    for name, cell in taught.items():
        own = cells.get(name)
        if own is None or own.weak or not (cell.weak or name in yielding or _agree(own, cell)):
            cells[name] = cell
    for name in {rule.field for rule in rules if rule.how in ("label", "column")} - yielding - taught.keys():
        if name in cells and _stands_under_another_label(scene, slots, name, cells[name]):
            del cells[name]
    return replace(record, cells=cells)


def _agree(own: Cell, taught: Cell) -> bool:
    return own.value == taught.value and (own.unit is not None or taught.unit is None)


def _stands_under_another_label(scene: Scene, slots: Slots, field: str, cell: Cell) -> bool:
    """A record with no price may still have a monthly fee, which the built-in reader takes for it."""
    labelled = (slot for how in ("column", "label") for slot in slots.every(how) if slot.plain or slot.paired)
    return any(slot.text in cell.text and scene.field(slot.label) != field for slot in labelled if len(slot.text) > 2)
