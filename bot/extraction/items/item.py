"""Reads the one thing that a page is about."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, replace

from bot.extraction.fields.claims import Basis, Claim, cells_of, filled
from bot.extraction.fields.embedded import declared_items, state_of_item
from bot.extraction.fields.facts import gather
from bot.extraction.fields.objects import read_object
from bot.extraction.html.heading import name_in, name_in_title, names_nothing
from bot.extraction.html.scripts import Data, price_in_scripts
from bot.extraction.html.tree import SIDE, Block, Document, Node
from bot.extraction.items.makers import guessed_maker
from bot.extraction.items.ranking import NEAR, is_near, likeliest_claims
from bot.extraction.items.references import implied_code, is_in_address, shown_codes
from bot.extraction.items.stock import availability, buy_button
from bot.extraction.lists.columns import sheet_claims
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene
from bot.language.lexicon import fold

_OWN_WORDS = 2000  # characters; a model may have to judge the item by them
_PIECES_BEFORE, _PIECES_AFTER = 120, 700
_REACH = 150
_MOST_NODES = 3000
_META_PREFIXES = ("product:", "og:", "book:")


@dataclass(frozen=True)
class Item:
    record: Record
    claims: dict[str, Claim]  # from the visible page
    near: int  # how many of the asked fields stand by the heading
    declared: bool  # the page's data says that it is about one thing
    can_be_bought: bool
    is_one_of_many: bool  # like elements state other values for what it was asked


def read_item(scene: Scene, data: Data, others: list[Block]) -> Item:
    """`others` are the cards of other items."""
    document, heading = scene.document, scene.heading
    foreign = {position for block in others for position in range(block.start, block.end)}
    own = [at for at, piece in enumerate(document.pieces) if piece.node.zone <= SIDE and at not in foreign]
    centre = bisect_left(own, heading.start) if heading else 0
    positions = own[max(centre - _PIECES_BEFORE, 0) : centre + _PIECES_AFTER]
    first, last = (positions[0], positions[-1] + 1) if positions else (0, 0)
    nodes = [node for node in document.nodes if node.zone <= SIDE and first <= node.start <= last]
    nodes = [node for node in nodes if node.start not in foreign][:_MOST_NODES]
    found = _readings(scene, positions, nodes)
    distances = {claim.position: bisect_left(own, claim.position) - centre for claim in found}
    claims = likeliest_claims(scene, found, distances)
    title = name_in(document, heading, scene.vocabulary) if heading else ""
    declared = _declared(scene, data, title)
    cells = _cells(scene, claims, declared, data, title, nodes)
    buy = buy_button(scene, positions, nodes)
    if buy and "price" in scene.fields and "price" not in cells and (price := price_in_scripts(document)):
        cells["price"] = price
    if "availability" in scene.fields:
        stock = availability(scene, cells, buy, own[centre : centre + 2 * NEAR])
        cells |= {"availability": stock} if stock else {}
    if "title" in claims and claims["title"].basis >= Basis.LABEL and names_nothing(scene.vocabulary, title):
        title = str(claims["title"].cell.value)
    title = title or (str(cells["title"].value) if "title" in cells else name_in_title(document, scene.url))
    cells |= _names(scene, title, cells)
    cells |= guessed_maker(scene, title, cells, own[centre : centre + 10] + own[max(centre - 4, 0) : centre][::-1])
    near = sum(
        name in scene.facts and claim.basis >= Basis.SHAPE and is_near(distances[claim.position])
        for name, claim in claims.items()
    )
    return Item(
        Record(cells, own_words(document, own[centre:])),
        claims,
        near,
        bool(declared),
        buy is not None,
        _recur(scene, found, claims),
    )


def own_words(document: Document, positions: list[int]) -> str:
    return " ".join([document.pieces[position].text for position in positions[:120]])[:_OWN_WORDS]


def is_marked_as_item(scene: Scene) -> bool:
    kind = scene.document.meta.get("og:type", "").lower()
    if kind.rpartition(":")[2] in ("product", "product.item", "book"):
        return True
    scopes = (node.get("itemtype") for node in scene.heading.lineage(30)) if scene.heading else ()
    return any(scope.endswith(("/Product", "/JobPosting", "/Event", "/Book", "/Car", "/Vehicle")) for scope in scopes)


def _recur(scene: Scene, found: list[Claim], chosen: dict[str, Claim]) -> bool:
    pieces = scene.document.pieces
    values: dict[tuple[str, int], set[str | float]] = defaultdict(set)
    for claim in found:
        if claim.field in scene.facts and claim.position < len(pieces):
            values[claim.field, pieces[claim.position].node.path].add(claim.cell.value)
    return any(
        len(stated) > 2 and name in chosen and chosen[name].cell.value in stated for (name, _), stated in values.items()
    )


def _readings(scene: Scene, positions: list[int], nodes: list[Node]) -> list[Claim]:
    body = scene.document.nodes[0]
    claims, in_sheets = sheet_claims(scene, nodes)
    rest = [position for position in positions if position not in in_sheets]
    reach = bisect_left(rest, scene.heading.start) + _REACH if scene.heading else None
    claims += gather(scene, Block(body, body), rest, nodes, scene.heading, reach)
    if "sku" in scene.fields:
        claims += shown_codes(scene, positions)
    if "price" in scene.fields:
        claims += _list_prices(scene, claims)
    return claims


def _list_prices(scene: Scene, claims: list[Claim]) -> list[Claim]:
    """A maker's list price is the price of what has no other, such as a new car."""
    pieces, vocabulary = scene.document.pieces, scene.vocabulary
    stated = [claim for claim in claims if claim.field == "old_price" and claim.basis is Basis.LABEL]
    listed = [claim for claim in stated if "list_price" in vocabulary.mentions(pieces[claim.position].text)]
    return [replace(claim, field="price", basis=Basis.PLACE) for claim in listed]


def _cells(
    scene: Scene, claims: dict[str, Claim], declared: dict[str, Cell], data: Data, title: str, nodes: list[Node]
) -> dict[str, Cell]:
    cells = _combined(cells_of(claims, scene.fields), declared)
    code = claims.get("sku")
    is_confirmed = "sku" in cells and is_in_address(scene, str(cells["sku"].value))
    if code and not is_confirmed and (code.basis is Basis.LABEL or is_in_address(scene, str(code.cell.value))):
        cells["sku"] = code.cell  # the data often holds an internal number in its place
    cells = filled(cells, _from_meta(scene))
    if "sku" in scene.fields and "sku" not in cells and (implied := implied_code(scene, nodes) or cells.get("mpn")):
        cells["sku"] = implied
    if any(name not in cells or cells[name].weak for name in scene.facts):
        cells = filled(cells, state_of_item(scene, data.state, title))
    return cells


def _declared(scene: Scene, data: Data, title: str) -> dict[str, Cell]:
    """The JSON-LD item that bears the page's heading, or else the only one. Variants share a name."""
    items = declared_items(scene, data.linked)
    names = [fold(str(cells["title"].value)) if "title" in cells else "" for cells in items]
    heading = fold(title)
    chosen = [
        cells
        for cells, name in zip(items, names, strict=True)
        if name and heading and (name in heading or heading in name)
    ]
    merged: dict[str, Cell] = {}
    for cells in chosen or (items if len(set(names) - {""}) <= 1 else []):
        merged = filled(merged, cells)
        if "availability" in cells and cells["availability"].value == "in stock":
            merged["availability"] = cells["availability"]
    return merged


def _combined(shown: dict[str, Cell], declared: dict[str, Cell]) -> dict[str, Cell]:
    """Data wins, but where both agree, the shown text is the better evidence and has the unit."""
    agreeing = {
        name: replace(cell, weak=False)
        for name, cell in shown.items()
        if name in declared and cell.value == declared[name].value and (cell.unit or not declared[name].unit)
    }
    return filled(declared, shown) | agreeing


def _from_meta(scene: Scene) -> dict[str, Cell]:
    """Open Graph's "product:price:amount" and the like."""
    stated: dict[str, str] = {}
    for name, content in scene.document.meta.items():
        if name.startswith(_META_PREFIXES):
            stated.setdefault(name.partition(":")[2].removesuffix(":amount").replace("price:", ""), content)
    cells = read_object(scene, {key: text for key, text in stated.items() if key not in ("type", "url", "title")})
    return {name: cell for name, cell in cells.items() if name in scene.facts}


def _names(scene: Scene, title: str, cells: dict[str, Cell]) -> dict[str, Cell]:
    names = {"link": Cell(scene.url, title or scene.url)} if scene.address(scene.url) else {}
    if title:
        names["title"] = Cell(title, title)
        if "model" in scene.fields and "model" not in cells:
            names["model"] = Cell(title, title, weak=True)
    return names
