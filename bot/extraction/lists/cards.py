"""Reads a run of blocks as records."""

from collections import Counter
from dataclasses import dataclass

from bot.extraction.fields.amounts import settled
from bot.extraction.fields.claims import Claim, best_claims, cells_of
from bot.extraction.fields.facts import gather
from bot.extraction.fields.pairs import claims_of
from bot.extraction.html.tree import FOREIGN, Block, Node
from bot.extraction.lists.columns import aligned, header_of
from bot.extraction.lists.neighbours import Card, fill_from_neighbours
from bot.extraction.lists.titles import own_links, section_of, title_text, titles_of
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene

RECORD_TEXT = 500
_MOST_PIECES = 300


@dataclass(frozen=True)
class Run:
    cards: list[Card]
    has_header: bool


def read_cards(scene: Scene, blocks: list[Block], most: int = _MOST_PIECES) -> Run:
    """`most` is how many pieces of text are read in each."""
    document = scene.document
    header = header_of(scene, blocks)
    if header:
        names = document.text(header[0])
        blocks = [block for block in blocks if document.text(block.first) != names]
    links = own_links(scene, blocks)
    rows = aligned(document, [block.first for block in blocks]) if header else [[] for _ in blocks]
    cards = []
    for block, link, title, row in zip(blocks, links, titles_of(scene, blocks, links), rows, strict=True):
        columns = list(zip(header[1], row, strict=False)) if header else []
        card = Card(block, link.url, _title_column(scene, columns, link.anchors) or title)
        card.readings = _claims(scene, card, columns, most)
        card.claims = settled(scene, best_claims(card.readings), card.readings)
        cards.append(card)
    if len(cards) > 1:
        cards = _without_adverts(scene, cards)
    fill_from_neighbours(scene, cards)
    for card in cards:
        card.record = _record(scene, card)
    return Run([card for card in cards if card.record.cells], header is not None)


def _claims(scene: Scene, card: Card, columns: list[tuple[str, Node]], most: int) -> list[Claim]:
    document, block = scene.document, card.block
    claims: list[Claim] = []
    labelled: set[int] = set()
    end = min(block.end, block.start + most)
    for label, cell in columns:
        if label and cell.size and scene.field(label) != "title":
            found = claims_of(scene, label, _cell_text(scene, cell), cell.start)
            claims += found
            labelled.update(range(cell.start, cell.end) if found else ())
    pieces = enumerate(document.pieces[block.start : end], block.start)
    positions = [at for at, piece in pieces if at not in labelled and piece.node.zone is not FOREIGN]
    nodes = [node for node in document.inside(block) if node.start <= end and node.start not in labelled]
    return claims + gather(scene, block, positions, nodes, card.title)


def _cell_text(scene: Scene, cell: Node) -> str:
    """Without footnote marks and struck-out prices."""
    document = scene.document
    dropped = [node for node in document.under(cell, 30) if node.tag in ("sup", "del", "s") and node.size]
    for node in dropped:
        if node.size < cell.size and node.start == cell.start:
            return document.text_between(node.end, cell.end)
        if node.size < cell.size:
            return document.text_between(cell.start, node.start)
    return document.text(cell)


def _title_column(scene: Scene, columns: list[tuple[str, Node]], anchors: list[Node]) -> Node | None:
    cell = next((cell for label, cell in columns if scene.field(label) == "title" and cell.size), None)
    return cell and next((anchor for anchor in anchors if cell.holds(anchor) and anchor.size), cell)


def _without_adverts(scene: Scene, cards: list[Card]) -> list[Card]:
    """A paid place in the list is still an item if it leads where the others do."""
    document, vocabulary = scene.document, scene.vocabulary
    sections = Counter(section_of(card.link) for card in cards)
    usual, count = sections.most_common(1)[0] if cards else (("", ""), 0)
    hosts = Counter(host for host, _ in sections.elements())

    def is_advert(card: Card) -> bool:
        section = section_of(card.link)
        if section == usual and count > 1:
            return False
        pieces = document.pieces[card.block.start : card.block.end]
        said = {concept for piece in pieces if len(piece.text) < 25 for concept in vocabulary.says(piece.text)}
        paid = any("sponsored" in anchor.get("rel") for anchor in document.anchors_in(card.block))
        odd = count >= 0.6 * len(cards) or hosts[section[0]] < len(cards) / 3
        marked = "promoted" in said or "promoted" in vocabulary.named(card.block.first.names)
        return paid or "advert" in said or (odd and marked)

    kept = [card for card in cards if not is_advert(card)]
    return kept if 2 * len(kept) >= len(cards) else cards


def _record(scene: Scene, card: Card) -> Record:
    document = scene.document
    cells = cells_of(card.claims, scene.fields)
    title = title_text(scene, card.block, card.title) if card.title else ""
    if title:
        cells = {"title": Cell(title, title)} | {name: cell for name, cell in cells.items() if name != "title"}
    if card.link:
        cells["link"] = Cell(card.link, title or card.link)
    return Record(cells, document.text(card.block, RECORD_TEXT))
