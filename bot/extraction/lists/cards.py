"""Reads a run of blocks as records."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from bot.extraction.fields.amounts import settled
from bot.extraction.fields.claims import FieldClaim, best_claims, filled
from bot.extraction.fields.excerpts import address_of, excerpt_in
from bot.extraction.fields.facts import gather
from bot.extraction.fields.forms import list_cell
from bot.extraction.fields.labelled import claims_of
from bot.extraction.fields.labels import cells_of, key_for
from bot.extraction.fields.links import link_cells
from bot.extraction.fields.statements import stated_cells
from bot.extraction.fields.stock import pictured_states, set_availability, stated_availability
from bot.extraction.fields.unlabelled import TAG_LINK, drop_refuted_guesses, unlabelled_cells
from bot.extraction.fields.values import date_cell, date_in
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import FOREIGN, HEADINGS, Block, Node
from bot.extraction.lists.columns import cells_of_row, header_of
from bot.extraction.lists.groups import RECORD_TEXT, signature
from bot.extraction.lists.naming import name_columns
from bot.extraction.lists.neighbours import CardBlock, fill_from_neighbours
from bot.extraction.lists.titles import own_links, section_of, text_shares, title_text, titles_of, unbadged
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene, host_of
from bot.language.lexicon import fold

_RECURRING = 0.3  # the share of a list's cards that have a label
_USUAL = 0.7
_MOST_PIECES, _OPENING = 300, 8
_FEW, _MANY = 3, 5  # cards
_LONGEST_FACET = 200
_ICON = re.compile(r"icon|badge|\.svg|\.gif")
_FEATURE = re.compile(r"[^\W\d]{3,}(?:[ -][^\W\d]+){0,3}")
_DASH = re.compile(r" [-–—|] (?=\D)|: ")
_VERSION = re.compile(r"(?:\S{1,20} |\[)?((?:v(?=\d+\.\d)|(?=\d{1,3}\.\d+\.\d{1,3}\b))[\w.-]*\w)\]?(?:$| [(–—-]|:)")
_NUMBERED = re.compile(r"(?:([A-Z][a-z]{4,9}) #?|#)(\d{1,3})(?:: | [-–—] )")
_CLOSING_YEAR = re.compile(r" \(((?:1[5-9]|20)\d\d)\)$")
_RATING = re.compile(r"\b(\d\d?(?:\.\d\d?)?)(?: out of (?:5|10)\b| stars?$)")
_CAPTIONED_PAIR = re.compile(r"([^\W\d]{3,15}): (.{1,30})")
_DIGIT = re.compile(r"\d")
_FACET_BREAK = re.compile(r'[,|;"\[\]]')


@dataclass(frozen=True)
class CardRun:
    cards: list[CardBlock]
    has_header: bool


def read_cards(
    scene: Scene, blocks: list[Block], sections: Sections | None = None, most: int = _MOST_PIECES
) -> CardRun:
    """`most` is how many pieces of text are read in each. With no `sections` it is a trial, which reads only facts."""
    document = scene.document
    header = header_of(scene, blocks)
    if header:
        names = document.text(header[0])
        blocks = [block for block in blocks if document.text(block.first) != names]
    shares = text_shares(scene, blocks)
    values = _shared_values(scene, blocks, shares)
    recurring = {text: share for text, share in shares.items() if share >= _RECURRING and text not in values}
    links = own_links(scene, blocks, shares)
    cards = []
    for block, link, title in zip(blocks, links, titles_of(scene, blocks, links, shares), strict=True):
        columns = list(zip(header[1], cells_of_row(document, block.first), strict=False)) if header else []
        card = CardBlock(block, link.url, _title_column(scene, columns, link.anchors) or unbadged(scene, title))
        _read(scene, card, columns, recurring, most)
        if link.anchors and all(anchor.size and _is_labelled(card, anchor) for anchor in link.anchors):
            card.link = None
        cards.append(card)
    if len(cards) > 1:
        cards = _without_adverts(scene, cards)
    _unlink_shared(scene, cards)
    fill_from_neighbours(scene, cards, guesses=sections is not None)
    for card in cards:
        card.record = _record(scene, card)
    if sections and cards:
        _take_years_from_titles([card.record.cells for card in cards])
        _complete(scene, cards, sections, recurring)
        name_columns(scene, [card.record for card in cards], [card.block for card in cards])
    return CardRun([card for card in cards if card.record.cells], header is not None)


def _shared_values(scene: Scene, blocks: list[Block], shares: dict[str, float]) -> set[str]:
    """A category recurs as a label does, but each card has one, and other cards have others in its place."""
    if len(blocks) < _MANY or not any(_RECURRING <= share < _USUAL for share in shares.values()):
        return set()
    texts: dict[tuple[int, str], list[str]] = defaultdict(list)
    sample = blocks[: 2 * _MANY]
    for block in sample:
        for piece in scene.document.pieces[block.start : min(block.end, block.start + 30)]:
            if piece.node.tag not in ("a", "dt", "th"):
                texts[piece.node.path, piece.node.get("class")].append(piece.text)
    slots = (each for each in texts.values() if len(each) == len(sample) and len(set(each)) >= _FEW)
    return {text for each in slots for text in each if shares.get(text, 0) < _USUAL and not scene.field(text)}


def _read(
    scene: Scene, card: CardBlock, columns: list[tuple[str, Node]], recurring: dict[str, float], most: int
) -> None:
    document, block = scene.document, card.block
    claims: list[FieldClaim] = []
    labelled: set[int] = set()
    end = min(block.end, block.start + most)
    for label, cell in columns:
        if (
            label
            and scene.field(label) != "title"
            and (found := claims_of(scene, label, excerpt_in(scene, cell), cell.start))
        ):
            claims += found
            labelled.update(range(cell.start, cell.end))
    pieces = enumerate(document.pieces[block.start : end], block.start)
    positions = [at for at, piece in pieces if at not in labelled and piece.node.zone is not FOREIGN]
    nodes = [node for node in document.inside(block) if node.start <= end and node.start not in labelled]
    facts = gather(scene, block, positions, nodes, None if _is_a_value(scene, card) else card.title, recurring)
    card.readings, card.unlabelled = claims + facts.claims, facts.unlabelled
    card.claims = settled(scene, best_claims(card.readings), card.readings)


def _is_a_value(scene: Scene, card: CardBlock) -> bool:
    """Whether the title stands under a label, as it does in a card that is all labels and values."""
    if card.title is None or card.link or card.title.start <= card.block.start:
        return False
    before = scene.document.pieces[card.title.start - 1]
    return before.text[-1] == ":" or before.node.tag in ("dt", "th")


def _is_labelled(card: CardBlock, anchor: Node) -> bool:
    """A link under a label such as "Website" is that label's value, and not the item's own page."""
    is_title = card.title is not None and anchor.start < card.title.end and card.title.start < anchor.end
    return not is_title and anchor.start not in card.unlabelled and anchor.start < card.block.start + _MOST_PIECES // 10


def _title_column(scene: Scene, columns: list[tuple[str, Node]], anchors: list[Node]) -> Node | None:
    cell = next((cell for label, cell in columns if scene.field(label) == "title" and cell.size), None)
    return cell and next((anchor for anchor in anchors if cell.holds(anchor) and anchor.size), cell)


def _unlink_shared(scene: Scene, cards: list[CardBlock]) -> None:
    """A page of the site that several things lead to is the own page of none."""
    named = {(card.link, scene.document.text(card.title)) for card in cards if card.link and card.title}
    owners = Counter(link for link, _ in named)
    for card in cards:
        if card.link and owners[card.link] > 1 and host_of(card.link) == scene.host:
            card.link = None


def _without_adverts(scene: Scene, cards: list[CardBlock]) -> list[CardBlock]:
    """A paid place in the list is still an item if it leads where the others do."""
    document, vocabulary = scene.document, scene.vocabulary
    sections = Counter(section_of(card.link) for card in cards)
    usual, count = sections.most_common(1)[0] if cards else (("", ""), 0)
    hosts = Counter(host for host, _ in sections.elements())

    def is_advert(card: CardBlock) -> bool:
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


def _record(scene: Scene, card: CardBlock) -> Record:
    cells = cells_of(scene, card.claims, card.readings)
    title = title_text(scene, card.block, card.title) if card.title else ""
    label, _, rest = title.partition(": ")
    title = rest if rest and scene.field(label) == "title" else title
    if card.title and card.title.start > card.block.start and not (card.link or card.title.tag in HEADINGS):
        title = next((cell.text for cell in cells.values() if cell.label and scene.field(cell.label) == "title"), title)
    if title[:1].isalnum() and (parts := _DASH.split(title, 1))[1:] and _is_day(scene, parts[0]):
        title = parts[1]
        cells = {key: cell for key, cell in cells.items() if key != "year" or cell.label}
        cells.setdefault("date", date_cell(scene, parts[0]))
    if title:
        cells = {"title": Cell(title, title, link=card.link)} | {
            key: cell for key, cell in cells.items() if key != "title"
        }
    if numbered := _NUMBERED.match(title):
        cells.setdefault(fold(numbered[1] or "number"), Cell(float(numbered[2]), numbered[0].strip(" :–—-.")))
    if version := _VERSION.match(title):
        cells.setdefault("version", Cell(version[1], title))
    if card.link:
        cells["link"] = Cell(card.link, title or card.link)
    return Record(cells, scene.document.text(card.block, RECORD_TEXT))


def _take_years_from_titles(records: list[dict[str, Cell]]) -> None:
    """Where nearly every title ends in a year in brackets, that is a column."""
    years = [
        (cells, found) for cells in records if "title" in cells and (found := _CLOSING_YEAR.search(cells["title"].text))
    ]
    for cells, found in years if len(years) >= max(_FEW, _USUAL * len(records)) else ():
        cells["title"].value = cells["title"].text[: found.start()]
        cells |= filled(cells, {"year": Cell(float(found[1]), found[1])})


def _is_day(scene: Scene, text: str) -> bool:
    date = date_in(scene, text) if len(text) < 30 and any(map(str.isdigit, text)) else None
    return date is not None and text.endswith(date) and len(text) - len(date) <= len("Wednesday, ")


def _complete(scene: Scene, cards: list[CardBlock], sections: Sections, recurring: dict[str, float]) -> None:
    """Adds what has no label: badges, links, other texts, and the headings above."""
    document = scene.document
    builds = Counter((card.block.first.tag, card.block.first.kind, card.title and card.title.tag) for card in cards)
    group = signature(map(str, max(builds, key=builds.__getitem__, default=())))
    links = [document.anchors_in(card.block) for card in cards]
    captions = _captions(scene, links, recurring)
    icons = {card.block: _icon_captions(scene, card.block) for card in cards}
    counts = Counter(name for names in icons.values() for name in set(names))
    features = {name for name, count in counts.items() if 1 < count < len(cards)}
    for card, anchors in zip(cards, links, strict=True):
        block, cells, section = card.block, card.record.cells, sections.at(card.block.start)
        controls = {each.start for each in anchors if each.size == 1 and document.pieces[each.start].text in captions}
        positions = [position for position in card.unlabelled if position not in controls]
        texts = [document.pieces[at].text for at in card.unlabelled] + [cells["title"].text if "title" in cells else ""]
        if stock := stated_availability(scene, texts + pictured_states(scene, document.inside(block, 60)), cells):
            set_availability(cells, stock)
        cells |= unlabelled_cells(scene, block, positions, cells, sections.year_under(*section))
        cells |= stated_cells(scene, document.lines_of(card.unlabelled) + _before_labels(scene, block), cells)
        cells |= {key: cell for key, cell in _filtered_by(scene, block.first, cells) if key not in cells}
        cells |= filled(cells, dict(_in_captions(scene, block)))
        if shown := [name for name in icons[block] if name in features]:
            cells.setdefault("features", list_cell(shown))
        drop_refuted_guesses(scene, cells)
        if (place := cells.get("location")) and "," not in place.text and not _DIGIT.search(place.text):
            place.weak |= "street" in scene.vocabulary.mentions(place.text)  # its own page may give the address
        others = [a for a in anchors if not a.size or a.start in card.unlabelled or _is_outside(scene, card, a)]
        cells |= filled(cells, link_cells(scene, others, captions))
        if card.link and card.title and _is_named_by_outside_link(scene, card, anchors):
            cells.setdefault("website", Cell(card.link, card.link, weak=True, kind="link", link=card.link))
        sections.add_to(cells, section)
        if section and (key := _kind_of_section(scene, block, section[-1])):
            cells.setdefault(key, Cell(section[-1], section[-1]))
        card.record.group = group


def _before_labels(scene: Scene, block: Block) -> list[str]:
    """The sentences that share a piece of text with a label and its value."""
    texts = (piece.text for piece in scene.document.pieces[block.start : min(block.end, block.start + _OPENING)])
    return [text.partition(": ")[0].rpartition(". ")[0] for text in texts if 0 < text.find(". ") < text.find(": ")]


def _is_named_by_outside_link(scene: Scene, card: CardBlock, anchors: list[Node]) -> bool:
    """Then that is its website, even on a host of many projects."""
    if "github" not in card.record.cells and "gitlab" not in card.record.cells:
        return False
    return any(card.title and each.start == card.title.start and _is_outside(scene, card, each) for each in anchors)


def _in_captions(scene: Scene, block: Block) -> Iterator[tuple[str, Cell]]:
    """What drawn badges and stars say to those who can't see them."""
    for node in scene.document.inside(block, 60):
        if node.size or not node.attributes:
            continue
        if not (caption := node.get("alt") or node.get("aria-label") or node.get("title")):
            continue
        if rating := _RATING.search(caption):
            yield "rating", Cell(float(rating[1]), caption)
        elif _ICON.search(node.get("src")) and (pair := _CAPTIONED_PAIR.fullmatch(caption)):
            yield key_for(scene, pair[1], ()), Cell(pair[2], caption, label=pair[1])


def _icon_captions(scene: Scene, block: Block) -> list[str]:
    """Those of the small pictures that lead nowhere. Where only some cards have one, it shows a feature."""
    icons = (
        node for node in scene.document.inside(block, 60) if not node.size and node.tag in ("img", "i", "span", "svg")
    )
    names = (
        node.get("title")
        or node.get("aria-label")
        or (node.get("alt") if _ICON.search(node.names + node.get("src")) else "")
        for node in icons
        if node.parent and node.parent.tag not in ("a", "button")
    )
    return [name for name in names if _FEATURE.fullmatch(name) and not scene.field(name)]


def _kind_of_section(scene: Scene, block: Block, heading: str) -> str | None:
    """In a list of lists, the outer item's class says what its heading names, such as a "publisher"."""
    outer = next((node for node in block.first.lineage(5)[1:] if node.tag == "li"), None)
    if outer is None or scene.document.pieces[outer.start].text != heading:
        return None
    key = scene.vocabulary.class_key(outer.names)
    return key if key and scene.field(key) is None else None


def _captions(scene: Scene, links: list[list[Node]], recurring: dict[str, float]) -> set[str]:
    """The words that many cards put on a link, as a control or as the label of its address.

    A category recurs too, but it leads to one page, and only some of the cards have it.
    """
    addresses: dict[str, list[str]] = defaultdict(list)
    for anchor in (anchor for anchors in links for anchor in anchors if anchor.size == 1):
        text = scene.document.pieces[anchor.start].text
        is_outside = host_of(address_of(scene, anchor) or scene.url) != scene.host
        if is_outside or (text in recurring and not _is_tag(anchor)):
            addresses[text].append(anchor.get("href"))

    def is_caption(text: str, found: list[str]) -> bool:
        if text not in recurring:  # only a few have a "Demo", but each has its own
            return len(set(found)) >= max(_FEW, _USUAL * len(found))
        return len(set(found)) > 1 or len(found) >= max(len(links), _MANY)

    return {text for text, found in addresses.items() if is_caption(text, found)}


def _filtered_by(scene: Scene, card: Node, cells: dict[str, Cell]) -> Iterator[tuple[str, Cell]]:
    """Categories that the card does not show, and by which the page's filters pick it out."""
    for name, stated in card.attributes.items():
        if (
            stated
            and name.startswith("data-")
            and "facet" in scene.vocabulary.named(name)
            and len(stated) < _LONGEST_FACET
        ):
            items = [item for item in _FACET_BREAK.split(stated.replace("-", " ")) if any(map(str.isalpha, item))]
            if items and not any(fold(cell.text) == fold(stated) for cell in cells.values()):
                yield name.removeprefix("data-").replace("-", " "), list_cell(items, stated)


def _is_tag(anchor: Node) -> bool:
    return "tag" in anchor.get("rel") or TAG_LINK.search(anchor.get("href")) is not None


def _is_outside(scene: Scene, card: CardBlock, anchor: Node) -> bool:
    return card.link is not None and host_of(card.link) != scene.host and address_of(scene, anchor) == card.link
