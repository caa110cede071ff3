"""Chooses among the rival readings on an item's page, where much that is said is about other things."""

import re
from collections import defaultdict
from dataclasses import replace

from bot.extraction.fields.amounts import settled
from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.places import place_in
from bot.extraction.html.tree import HEADINGS, SIDE, Node
from bot.extraction.items.references import is_in_address
from bot.extraction.scene import Scene
from bot.extraction.weights import ItemValue
from bot.language.pages.fields import dimension_of
from bot.language.phrases import plain_words

NEAR = 40  # pieces of text from the heading
NEAR_BEFORE = 5
_STRESSED = HEADINGS | {"b", "strong", "big", "ins"}
_DESCRIPTIONS = ("og:title", "description", "og:description")
_LONGEST_VALUE = 120


def is_near(distance: int) -> bool:
    return -NEAR_BEFORE <= distance <= NEAR


def likeliest_claims(scene: Scene, claims: list[FieldClaim], distances: dict[int, int]) -> dict[str, FieldClaim]:
    """`distances` count the pieces of text from the heading to each position."""
    rivals: dict[str, list[FieldClaim]] = defaultdict(list)
    for claim in claims:
        if claim.field:
            rivals[claim.field].append(claim)
    judge = _Judge(scene, distances)
    best = {field: judge.choose(found) for field, found in rivals.items()}
    return settled(scene, {field: claim for field, claim in best.items() if claim}, claims)


def _may_be_far(claim: FieldClaim) -> bool:
    """A label such as "Engine type" may be far down the page. A far place or amount is someone else's."""
    return claim.basis is Basis.PLACE and claim.field != "location" and not dimension_of(claim.field)


def _is_address(scene: Scene, claim: FieldClaim) -> bool:
    place = place_in(scene, str(claim.cell.value))
    return place is not None and place[1] is Basis.SHAPE


class _Judge:
    def __init__(self, scene: Scene, distances: dict[int, int]) -> None:
        self._scene, self._distances = scene, distances
        document = scene.document
        self._summary = " | ".join([document.title, *(document.meta.get(name, "")[:300] for name in _DESCRIPTIONS)])
        self._summary_words = set(plain_words(self._summary))

    def choose(self, claims: list[FieldClaim]) -> FieldClaim | None:
        claims = [c for c in claims if c.basis > Basis.PLACE or is_near(self._distances[c.position]) or _may_be_far(c)]
        if len(claims) == 1 and claims[0].basis > Basis.PLACE and dimension_of(claims[0].field) != "money":
            return claims[0]
        places: dict[str | float, set[int]] = defaultdict(set)
        for claim in claims:
            places[claim.cell.value].add(claim.position)
        repeats = {value: min(len(found) - 1, ItemValue.MOST_REPEATS) for value, found in places.items()}
        scores = [self._score(claim) + ItemValue.EACH_REPEAT * repeats[claim.cell.value] for claim in claims]
        if not claims:
            return None
        best = claims[scores.index(max(scores))]
        if dimension_of(best.field) == "money" and best.basis > Basis.PLACE and max(scores) < ItemValue.LEAST_FOR_MONEY:
            return None
        if best.field == "location":
            best = self._fullest(best, claims)
        return replace(best, basis=Basis.TITLE) if best.basis <= Basis.PLACE else best

    def _score(self, claim: FieldClaim) -> float:
        """The further from the heading a value stands, the likelier it belongs to something else."""
        distance, pieces = self._distances[claim.position], self._scene.document.pieces
        # A price is seldom left for the fact sheet.
        most = ItemValue.FARTHEST_PRICE if dimension_of(claim.field) == "money" else ItemValue.FARTHEST
        if distance >= 0:
            far = min(distance * ItemValue.EACH_AFTER, most) + distance * ItemValue.TIE_AFTER
        else:
            far = min(-distance * ItemValue.EACH_BEFORE, most) - distance * ItemValue.TIE_BEFORE
        score = claim.basis - far
        if claim.position < len(pieces):
            score += self._by_setting(claim, pieces[claim.position].node)
        if claim.field == "location" and _is_address(self._scene, claim):
            score += ItemValue.NEAR_ADDRESS if -NEAR_BEFORE <= distance < NEAR / 4 else ItemValue.FAR_ADDRESS
        return score + self._by_summary(claim)

    def _by_setting(self, claim: FieldClaim, node: Node) -> float:
        scene, heading = self._scene, self._scene.heading
        around = [outer for outer in node.lineage(10) if not (heading and outer.holds(heading))]
        score = -ItemValue.SIDE * (node.zone is SIDE)
        if any("digression" in scene.vocabulary.named(outer.names) for outer in around if outer.names):
            score -= ItemValue.DIGRESSION
        if claim.field == "location":
            captions = (scene.document.pieces[outer.start].text for outer in around if outer.size)
            score -= ItemValue.SELLERS_ADDRESS * any(
                scene.field(caption) in ("seller", "provider", "contact") for caption in captions
            )
        if dimension_of(claim.field) == "money":
            score -= ItemValue.LINKED_PRICE * any(
                outer.tag == "a" and scene.target(outer) is not None for outer in around[:5]
            )
            score -= ItemValue.PERIODIC_PRICE * (claim.cell.per is not None and claim.basis <= Basis.SHAPE)
            score += ItemValue.STRESSED_PRICE * any(outer.tag in _STRESSED for outer in around[:2])
        return score

    def _by_summary(self, claim: FieldClaim) -> float:
        """What a page's title, description or address repeats is about the page's own item."""
        value = claim.cell.value
        if claim.field == "sku":
            return ItemValue.SKU_IN_URL * is_in_address(self._scene, str(value))
        if claim.field == "isbn":
            is_long = sum(map(str.isdigit, str(value))) == 13
            return ItemValue.LONG_ISBN * is_long + ItemValue.ISBN_IN_URL * is_in_address(self._scene, str(value))
        if isinstance(value, str):
            words = {word for word in plain_words(value[:_LONGEST_VALUE]) if len(word) > 2 and word.isalpha()}
            shared = len(words & self._summary_words)
            return ItemValue.WORDS_IN_SUMMARY * (
                shared > 0 if claim.field == "location" else shared / max(len(words), 1)
            )
        if dimension_of(claim.field) == "number":
            return 0
        stated = (found for part in re.split(r" \| ", self._summary) for found in self._scene.quantities(part))
        return ItemValue.AMOUNT_IN_SUMMARY * any(found.unit and found.value == value for found in stated)

    def _fullest(self, best: FieldClaim, claims: list[FieldClaim]) -> FieldClaim:
        """The whole address that a town is part of."""
        town = str(best.cell.value)
        beside = (claim for claim in claims if 0 <= best.position - claim.position <= 3 and claim.basis >= Basis.SHAPE)
        fullest = max((c for c in beside if town in str(c.cell.value)), key=lambda c: len(c.cell.text), default=best)
        return best if best.basis > Basis.NAME and best.position == fullest.position else fullest
