"""How likely some records are to be a page's main list, and how much of the page they cover."""

from bot.extraction.fields.claims import count_facts
from bot.extraction.html.tree import CONTENT, Block
from bot.extraction.page import Record
from bot.extraction.weights import ListChoice


def score_of(records: list[Record], blocks: list[Block], *, has_header: bool) -> float:
    pieces = sum(min(block.end - block.start, 8) for block in blocks) / len(blocks) if blocks else 8
    in_content = sum(block.first.zone is CONTENT for block in blocks) / len(blocks) if blocks else 1
    setting = (1 + ListChoice.EACH_PIECE * pieces) * (ListChoice.OUTSIDE_CONTENT + in_content)
    return worth(records) * setting * (ListChoice.HEADER if has_header else 1)


def worth(records: list[Record]) -> float:
    links = {record.cells["link"].value for record in records if "link" in record.cells}
    facts = sum(min(count_facts(record.cells), ListChoice.MOST_FACTS) for record in records)
    linked = len(links) / max(len(records), 1)
    return (ListChoice.EACH_RECORD * len(records) + ListChoice.EACH_FACT * facts) * (ListChoice.UNLINKED + linked)


def covered(blocks: list[Block]) -> set[int]:
    return {position for block in blocks for position in range(block.start, block.end)}


def overlap(blocks: list[Block], others: list[Block]) -> bool:
    return not covered(blocks).isdisjoint(covered(others))
