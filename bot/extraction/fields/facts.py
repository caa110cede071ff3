"""Gathers every reading of the text in one block, whether a card or a whole page."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.excerpts import plain_excerpt
from bot.extraction.fields.forms import as_duration
from bot.extraction.fields.labelled import claims_of
from bot.extraction.fields.markup import hinted_measures, microdata_claims, named_claims, text_namer, tooltip
from bot.extraction.fields.measures import measure_claims
from bot.extraction.fields.pairs import LabelledValue, find_pairs, headed_pairs
from bot.extraction.fields.places import place_in, place_in_title
from bot.extraction.fields.shapes import shape_claims
from bot.extraction.fields.values import YEAR
from bot.extraction.html.tree import Block, Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene

_DIGIT = re.compile(r"\d")
_TELLING_TAGS = frozenset({"time", "address", "a", "svg", "img"})
_UNMISTAKABLE = frozenset({"phone", "email", "website", "isbn"})


@dataclass(slots=True)
class BlockFacts:
    claims: list[FieldClaim]
    unlabelled: list[int]  # the pieces that are neither the title, a label, nor the value of one


def gather(
    scene: Scene,
    block: Block,
    positions: Sequence[int],
    nodes: Sequence[Node],
    title: Node | None,
    recurring: Mapping[str, float] | None = None,
    reach: int | None = None,
) -> BlockFacts:
    """Reads the given pieces and elements of a block. Past the first `reach` pieces, a text needs a label or a name.

    `recurring` are the texts that most records of its list have.
    """
    pieces = scene.document.pieces
    in_title = range(title.start, title.end) if title else range(0)
    others = [position for position in positions if position not in in_title]
    claims: list[FieldClaim] = []
    labelled: set[int] = set()
    free = set(others)
    headed: set[int] = set()
    for pair in find_pairs(scene, others, recurring):
        found, text = claims_of(scene, pair.label, pair.value, pair.start), pair.value.text
        claims += found
        free.difference_update(range(pair.start, pair.end))
        if pair.end - pair.start > 1 or len(pair.label) + len(text) + 4 > len(pieces[pair.start].text):
            is_read = any(claim.field for claim in found) or not scene.field(pair.label) or not _DIGIT.search(text)
            labelled.update(range(pair.start, pair.end) if is_read else ())
            claims += _despite_label(scene, pair, found)
    for pair in headed_pairs(scene, nodes, free, recurring):
        found = claims_of(scene, pair.label, pair.value, pair.start)
        claims += (replace(claim, field="", basis=Basis.PLACE) for claim in found[:1])
        claims += (claim for claim in found if claim.field == "website")
        free.difference_update(range(pair.start, pair.end))
        labelled.add(pair.start)
        headed.update(range(pair.start, pair.end) if recurring and scene.field(pair.label) is None else ())
    read = scene.read_pieces
    for position in positions[:reach]:
        if position not in labelled:
            key = (position, position - in_title.start if position in in_title else None)
            found, has_tooltip = read.get(key) or read.setdefault(key, _read_piece(scene, *key))
            claims += [claim for claim in found if claim.basis > Basis.PLACE] if position in headed else found
            if has_tooltip:
                labelled.add(position)
                free.discard(position)
    claims += _from_markup(scene, block, nodes, labelled)
    return BlockFacts(
        claims + (title_claims(scene, scene.document.text(title), title.start) if title else []), sorted(free)
    )


def title_claims(scene: Scene, title: str, position: int) -> list[FieldClaim]:
    """The place that a title names, or is."""
    if town := place_in_title(scene, title):
        return [FieldClaim("location", Cell(town, title), Basis.TITLE, position)]
    if place := place_in(scene, title):
        basis = Basis.SHAPE if place[1] is Basis.SHAPE else Basis.TITLE
        return (
            [FieldClaim("location", Cell(place[0], title), basis, position)]
            if basis is Basis.SHAPE or "," in title
            else []
        )
    return []


def _from_markup(scene: Scene, block: Block, nodes: Sequence[Node], labelled: set[int]) -> list[FieldClaim]:
    field_named = text_namer(scene.vocabulary)
    claims: list[FieldClaim] = []
    for node in nodes:
        if "itemprop" in node.attributes:
            claims += microdata_claims(scene, node, block)
        may_tell = node.tag in _TELLING_TAGS or (node.names and (not node.size or field_named(node.names)))
        if may_tell and node.size <= 8 and (found := named_claims(scene, node, field_named)):
            claims += [claim for claim in found if claim.position not in labelled or not node.size]
    return claims


def _read_piece(scene: Scene, position: int, title_offset: int | None) -> tuple[list[FieldClaim], bool]:
    """What a piece says with no label beside it, and whether a tooltip stands in for one."""
    text, in_title = scene.document.pieces[position].text, title_offset is not None
    claims: list[FieldClaim] = []
    label = tooltip(scene, position) if position in scene.captioned and not in_title else None
    found = claims_of(scene, label, plain_excerpt(text), position) if label else []
    if label and found and (found[0].field or not scene.field(label)):
        return found, True
    if duration := as_duration(text):
        return [FieldClaim("duration", duration, Basis.SHAPE, position)], False
    if _DIGIT.search(text, 0, 400) and "©" not in text and (scene.quantities(text) or YEAR.search(text)):
        claims += measure_claims(scene, text, position, hinted_measures(scene, position), in_title=in_title)
    if title_offset != 0 and (shapes := shape_claims(scene, text, position)):
        claims += [claim for claim in shapes if not in_title or claim.field == "author"]
    return claims, False


def _despite_label(scene: Scene, pair: LabelledValue, found: list[FieldClaim]) -> list[FieldClaim]:
    """Under a label that no word file knows, the markup or the form of the value may still tell the field."""
    guesses = [claim for claim in found if claim.basis is Basis.TITLE]
    hinted = hinted_measures(scene, pair.end - 1) if guesses else []
    named = [claim for claim in guesses if set(hinted) == {claim.field}]
    claims = [replace(claim, basis=Basis.SHAPE) for claim in named]
    if scene.field(pair.label) is None and "fax" not in pair.label.lower() and pair.value.lines:
        shapes = shape_claims(scene, pair.value.text, pair.end - 1)
        claims += (claim for claim in shapes if claim.field in _UNMISTAKABLE)
    return claims
