"""One list of a page: records that are built alike."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

from bot.extraction.fields.claims import fact_weight
from bot.extraction.html.tree import Block
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene, host_of

MAX_RECORDS = 20_000
RECORD_TEXT = 500  # characters
_FOLDER = re.compile(r"//.+/([a-z][a-z_-]{3,30})/[^/?]+/?$")


@dataclass(slots=True)
class Group:
    records: list[Record]
    blocks: list[Block]  # that show them; none if the list is only in the page's JSON
    has_header: bool = False
    caption: str = ""
    unread: int = 0  # blocks that a first look passed over

    @property
    def size(self) -> int:
        return len(self.records) + self.unread

    @property
    def leads_elsewhere(self) -> bool:
        links = {record.cells["link"].value for record in self.records if "link" in record.cells}
        return len(links) >= 0.7 * len(self.records)

    @property
    def is_regular(self) -> bool:
        """Whether its blocks state the same things of different items, as the parts of one item's page don't."""
        if not (self.has_header or self.leads_elsewhere):
            names = {record.cells["title"].value for record in self.records if "title" in record.cells}
            entries = sum(map(_is_entry, self.records))
            is_short = len(names) + self.unread < 4 or len(names) < 0.8 * len(self.records)
            if is_short or (entries < 0.8 * len(names) and len(names) < 12):
                return False
        if len(self.records) <= 2 and any(block.end - block.start > 20 for block in self.blocks):
            return False
        return self.has_header or most_shared(self.records) >= 0.6 * len(self.records)


def _is_entry(record: Record) -> bool:
    """It has labels or contact details, or says when and where it is, as a session of a programme does."""
    cells = record.cells
    is_session = not cells.keys().isdisjoint(("time", "date")) and not cells.keys().isdisjoint(("location", "room"))
    return is_session or "phone" in cells or "email" in cells or any(cell.label for cell in cells.values())


def most_shared(records: list[Record]) -> int:
    """How many records state the fact that most of them do."""
    stated = (key for record in records for key, cell in record.cells.items() if fact_weight(key, cell))
    return max(Counter(stated).values(), default=0)


def add_categories(scene: Scene, group: Group) -> None:
    """Where some records lead to "/talks/..." and others to "/workshops/...", the folder is each one's category."""
    folders = [
        _FOLDER.search(str(cell.value))
        if (cell := record.cells.get("link")) and host_of(str(cell.value)) == scene.host
        else None
        for record in group.records
    ]
    counts = Counter(found[1] for found in folders if found)
    if sum(count > 1 for count in counts.values()) < 2 or len(counts) > counts.total() / 3:
        return
    for record, found in zip(group.records, folders, strict=True):
        if found:
            name = found[1].replace("-", " ").replace("_", " ")
            record.cells.setdefault("category", Cell(name, name))


def signature(parts: Iterable[str]) -> str:
    return f"{crc32(' '.join(parts).encode(errors='replace')):08x}"
