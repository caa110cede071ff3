"""Gathers every reading of the text in one block, whether a card or a whole page."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.extraction.fields.claims import Basis, Claim
from bot.extraction.fields.markup import hinted_measures, microdata_claims, named_claims, text_namer, tooltip
from bot.extraction.fields.measures import measure_claims
from bot.extraction.fields.pairs import Pair, claims_of, find_pairs
from bot.extraction.fields.places import place_in, place_in_title
from bot.extraction.fields.shapes import shape_claims
from bot.extraction.fields.values import YEAR
from bot.extraction.html.tree import Block, Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene

_DIGIT = re.compile(r"\d")
_TELLING_TAGS = frozenset({"time", "address", "a", "svg", "img"})
_UNMISTAKABLE = frozenset({"phone", "email", "website", "isbn", "date"})
_NUMBER = re.compile(r"\d+|[|·•]")
_LONG_PROSE = 160
_WORDS_A_NUMBER = 3


def gather(
    scene: Scene,
    block: Block,
    positions: Sequence[int],
    nodes: Sequence[Node],
    title: Node | None,
    reach: int | None = None,
) -> list[Claim]:
    """Reads the given pieces and elements of a block. Past the first `reach` pieces, a text needs a label or a name."""
    pieces = scene.document.pieces
    in_title = range(title.start, title.end) if title else range(0)
    claims: list[Claim] = []
    labelled: set[int] = set()
    for pair in find_pairs(scene, [position for position in positions if position not in in_title]):
        found = claims_of(scene, pair.label, pair.value, pair.start)
        claims += found
        if pair.end - pair.start > 1 or len(pair.label) + len(pair.value) + 4 > len(pieces[pair.start].text):
            labelled.update(range(pair.start, pair.end) if found or not _DIGIT.search(pair.value) else ())
            claims += _despite_label(scene, pair, found)
    read = scene.read_pieces
    for position in positions[:reach]:
        if position not in labelled:
            key = (position, position - in_title.start if position in in_title else None)
            found, has_tooltip = read.get(key) or read.setdefault(key, _read_piece(scene, *key))
            claims += found
            if has_tooltip:
                labelled.add(position)
    field_named = text_namer(scene.vocabulary, scene.text_facts)
    for node in nodes:
        if "itemprop" in node.attributes:
            claims += microdata_claims(scene, node, block)
        may_tell = node.tag in _TELLING_TAGS or (node.names and (not node.size or field_named(node.names)))
        if may_tell and node.size <= 8 and (found := named_claims(scene, node, field_named)):
            claims += [claim for claim in found if claim.position not in labelled]
    if title and "location" in scene.fields:
        text = scene.document.text(title)
        if town := place_in_title(scene, text):
            claims.append(Claim("location", Cell(town, text), Basis.TITLE, title.start))
        elif (place := place_in(scene, text)) and place[1] is Basis.SHAPE:
            claims.append(Claim("location", Cell(place[0], text), Basis.SHAPE, title.start))
    return claims


def _read_piece(scene: Scene, position: int, title_offset: int | None) -> tuple[list[Claim], bool]:
    """What a piece says with no label beside it, and whether a tooltip stands in for one."""
    text, in_title = scene.document.pieces[position].text, title_offset is not None
    claims: list[Claim] = []
    if len(text) > _LONG_PROSE and not scene.dimensions:
        return claims, False
    label = tooltip(scene, position) if position in scene.captioned and not in_title else None
    if label and (found := claims_of(scene, label, text, position)):
        return found, True
    if _may_measure(scene, text) and (scene.quantities(text) or YEAR.search(text)):
        claims += measure_claims(scene, text, position, hinted_measures(scene, position), in_title=in_title)
    if scene.text_facts and title_offset != 0 and (shapes := shape_claims(scene, text, position)):
        claims += [claim for claim in shapes if not in_title or claim.field == "author"]
    return claims, False


def _may_measure(scene: Scene, text: str) -> bool:
    """An amount in a sentence is only a guess, so one is sought there only if an amount was asked for."""
    if not _DIGIT.search(text, 0, 400):
        return False
    return bool(scene.dimensions) or text.count(" ") < 2 + _WORDS_A_NUMBER * (len(_NUMBER.findall(text)) + 1)


def _despite_label(scene: Scene, pair: Pair, found: list[Claim]) -> list[Claim]:
    """Under a label that no word file knows, the markup or the form of the value may still tell the field."""
    guesses = [claim for claim in found if claim.basis is Basis.TITLE]
    hinted = hinted_measures(scene, pair.end - 1) if guesses else []
    named = [claim for claim in guesses if set(hinted) == {claim.field}]
    claims = [replace(claim, basis=Basis.SHAPE) for claim in named]
    if scene.text_facts and scene.field(pair.label) is None and "fax" not in pair.label.lower():
        claims += (claim for claim in shape_claims(scene, pair.value, pair.end - 1) if claim.field in _UNMISTAKABLE)
    return claims
