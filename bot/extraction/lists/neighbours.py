"""Fills a card's text fields from what its neighbours have at the same spot."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.places import place_in
from bot.extraction.fields.values import cell_for, date_in, is_moment, without_preposition
from bot.extraction.html.tree import Block, Node
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene
from bot.extraction.weights import CardFirm

_FIRMS = ("company", "seller", "provider")
_FILLED = ("location", "date", *_FIRMS, "author", "brand", "contract", "fuel", "transmission", "condition")
_PARTS = re.compile(r" ?[|·•] ?")
_MARK = re.compile("[|·•]")
_MOST_PIECES = 60

_Spot = tuple[int, str, str, int, int]  # where in its card a piece stands, and which part of "a · b · c" it is


@dataclass
class CardBlock:
    block: Block
    link: str | None = None
    title: Node | None = None
    readings: list[FieldClaim] = field(default_factory=list)
    claims: dict[str, FieldClaim] = field(default_factory=dict)
    unlabelled: list[int] = field(default_factory=list)
    record: Record = field(default_factory=lambda: Record({}))


@dataclass(slots=True, unsafe_hash=True)
class _Slot:
    position: int
    text: str


def fill_from_neighbours(scene: Scene, cards: list[CardBlock], *, guesses: bool) -> None:
    found = {name for card in cards for name, claim in card.claims.items() if not claim.cell.label}
    if not guesses and found.isdisjoint(_FILLED):
        return
    slots = [_slots(scene, card.block) for card in cards]
    for name in filter(found.__contains__, _FILLED):
        _fill(scene, name, cards, slots)
    if guesses and 2 * sum(not card.claims.keys().isdisjoint((*_FIRMS, "author")) for card in cards) < len(cards):
        _guess_firms(scene, "company", cards, slots)


def _fill(scene: Scene, name: str, cards: list[CardBlock], slots: list[dict[_Spot, _Slot]]) -> None:
    """Where many cards have a field at one spot, the others have it there too."""
    found = [_by_spot(card, name, own) for card, own in zip(cards, slots, strict=True)]
    votes: Counter[_Spot] = Counter()
    for claims in found:
        votes.update({spot: int(claim.basis) for spot, claim in claims.items()})
    usual = max(votes, key=votes.__getitem__, default=None)
    agreed = sum(usual in claims for claims in found) >= max(min(2, len(cards)), len(cards) / 4)
    # Many a surname and many a trade is also the name of a town.
    is_doubtful = name == "location" and 2 * sum(usual in claims for claims in found) < len(cards)
    for card, own, claims in zip(cards, slots, found, strict=True):
        claim = card.claims.get(name)
        if claim and claim.basis > Basis.PLACE:
            continue
        named = (card.claims[other] for other in (*_FIRMS, "author") if other in card.claims)
        if claim and any(other.cell.value == claim.cell.value and other.basis > Basis.PLACE for other in named):
            del card.claims[name]  # an author may have the name of a town
            continue
        if usual and agreed and (better := claims.get(usual) or _at_slot(scene, name, card, own.get(usual))):
            card.claims[name] = replace(better, basis=Basis.TITLE) if is_doubtful else better
        elif claim and claim.basis is Basis.PLACE:
            card.claims[name] = replace(claim, basis=Basis.TITLE)


def _by_spot(card: CardBlock, name: str, slots: dict[_Spot, _Slot]) -> dict[_Spot, FieldClaim]:
    claims = sorted((c for c in card.readings if c.field == name and c.basis >= Basis.PLACE), key=lambda c: c.basis)
    return {spot: claim for claim in claims for spot, slot in slots.items() if _is_from(claim, slot, parted=spot[-1])}


def _is_from(claim: FieldClaim, slot: _Slot, *, parted: int) -> bool:
    return claim.position == slot.position and (not parted or str(claim.cell.value) in slot.text)


def _at_slot(scene: Scene, name: str, card: CardBlock, slot: _Slot | None) -> FieldClaim | None:
    if slot is None or _is_taken(scene, card, slot) or scene.field(slot.text):
        return None
    if "by" in scene.vocabulary.says(slot.text.rpartition(" ")[2]):
        return None
    if name == "date" and not is_moment(scene, slot.text):
        return None
    cell = cell_for(scene, name, slot.text)
    return FieldClaim(name, cell, Basis.PLACE, slot.position) if cell else None


def _is_taken(scene: Scene, card: CardBlock, slot: _Slot, least: Basis = Basis.SHAPE) -> bool:
    parted = slot.text != scene.document.pieces[slot.position].text
    claims = (claim for claim in card.claims.values() if claim.field != "website")  # a firm may be named as its site is
    return any(claim.basis >= least and _is_from(claim, slot, parted=parted) for claim in claims)


def _guess_firms(scene: Scene, name: str, cards: list[CardBlock], slots: list[dict[_Spot, _Slot]]) -> None:
    """A firm's name seldom has a label. It is the short name by the title that changes from card to card."""
    columns: dict[_Spot, list[tuple[CardBlock, _Slot]]] = defaultdict(list)
    for card, own in zip(cards, slots, strict=True):
        title = scene.document.text(card.title) if card.title else ""
        for spot, slot in own.items():
            in_title = slot.text == title or (card.title and card.title.start <= slot.position < card.title.end)
            claim = card.claims.get(name)
            is_free = slot.position in card.unlabelled and (
                (claim and claim.position == slot.position) or not _is_taken(scene, card, slot, Basis.PLACE)
            )
            if is_free and not in_title and _may_be_firm(scene, slot.text):
                columns[spot].append((card, slot))
    scores = {spot: _score_as_firms(scene, column, len(cards)) for spot, column in columns.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    for card, slot in columns[best] if best and scores[best] >= CardFirm.LIKELY else ():
        cell = Cell(without_preposition(scene, slot.text), slot.text)
        card.claims.setdefault(name, FieldClaim(name, cell, Basis.TITLE, slot.position))


def _may_be_firm(scene: Scene, text: str) -> bool:
    if len(text) > 60 or text.count(" ") > 7 or text[-1] in ":!?…%" or 2 * sum(map(str.isalpha, text)) <= len(text):
        return False
    if (
        text[0] in "-–—("
        or (text[0].isdigit() and text.islower())
        or (text[-1] == "." and sum(map(str.islower, text.split())) > 1)
    ):
        return False  # a description, or a count
    if scene.vocabulary.says(text) or scene.field(text) or is_moment(scene, text) or date_in(scene, text):
        return False
    return not any(found.unit for found in scene.quantities(text)) if any(map(str.isdigit, text)) else True


def _score_as_firms(scene: Scene, column: list[tuple[CardBlock, _Slot]], cards: int) -> float:
    texts = [slot.text for _, slot in column]
    variety = len(set(texts)) / len(texts)
    places = sum(place_in(scene, text) is not None for text in texts)
    names = sum(not without_preposition(scene, text)[0].islower() for text in texts)
    if len(texts) < max(3, 0.6 * cards) or len(set(texts)) < 3 or places > len(texts) / 2 or names < len(texts) / 2:
        return 0
    score = 0.0
    for card, slot in column[:10]:
        logos = (node.get("alt") for node in scene.document.inside(card.block, 60) if node.tag == "img")
        score += CardFirm.LOGO * any(slot.text in logo for logo in logos)
        score += CardFirm.LEGAL_FORM * ("legal_form" in scene.vocabulary.mentions(slot.text))
        score += CardFirm.PREPOSITION * (slot.text != without_preposition(scene, slot.text))
        score -= CardFirm.EACH_FROM_TITLE * min(
            abs(slot.position - (card.title or card.block).start), CardFirm.MOST_FROM_TITLE
        )
    return variety + score / min(len(column), 10)


def _slots(scene: Scene, block: Block) -> dict[_Spot, _Slot]:
    slots: dict[_Spot, _Slot] = {}
    counts: dict[tuple[int, str, str], int] = defaultdict(int)
    for position in range(block.start, min(block.end, block.start + _MOST_PIECES)):
        piece = scene.document.pieces[position]
        node, outer = piece.node, piece.node.parent
        style = (node.path, node.get("class"), outer.get("class") if outer and outer is not block.first else "")
        counts[style] += 1
        if not _MARK.search(piece.text):
            slots[*style, counts[style], 0] = _Slot(position, piece.text)
            continue
        parts = [part for part in _PARTS.split(piece.text, 8) if part]
        for number, part in enumerate(parts, len(parts) > 1):
            slots[*style, counts[style], number] = _Slot(position, part)
    return slots
