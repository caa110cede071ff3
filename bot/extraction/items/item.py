"""Reads the one thing that a page is about."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, replace

from bot.extraction.fields.claims import Basis, FieldClaim, count_facts, filled
from bot.extraction.fields.excerpts import excerpt_in
from bot.extraction.fields.facts import BlockFacts, gather
from bot.extraction.fields.json_data.embedded import declared_items, state_of_item
from bot.extraction.fields.json_data.objects import read_fields
from bot.extraction.fields.labelled import claims_of
from bot.extraction.fields.labels import cells_of, free_key
from bot.extraction.fields.markup import hinted_measures
from bot.extraction.fields.unlabelled import drop_refuted_guesses
from bot.extraction.fields.values import is_cut
from bot.extraction.html.heading import name_in, name_in_title, names_nothing
from bot.extraction.html.scripts import Data, price_in_scripts
from bot.extraction.html.tree import SIDE, Block, Document, Node
from bot.extraction.items.byline import unlabelled_of_item
from bot.extraction.items.makers import guessed_makers
from bot.extraction.items.ranking import NEAR, NEAR_BEFORE, is_near, likeliest_claims
from bot.extraction.items.references import implied_code, is_in_address, shown_codes
from bot.extraction.items.stock import availability, buy_button
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene
from bot.extraction.tables.grid import MOST_COLUMNS, grid_of
from bot.extraction.weights import FACT_WEIGHTS
from bot.language.lexicon import fold
from bot.language.quantities.units import convert

_ENOUGH_FACTS = 7  # with these, the state that its scripts hold is not searched
_BY_THE_HEADING = 6  # pieces of text
_ABOUT_THE_PAGE = ("type", "url", "title", "description", "locale", "site_name")
_OWN_WORDS = 2000  # characters; a model may have to judge the item by them
_PIECES_BEFORE, _PIECES_AFTER = 120, 700
_REACH = 150
_MOST_NODES = 3000
OWN_GROUP = "page"  # of the record of a page's own item
_META_PREFIXES = ("product:", "og:", "book:")


@dataclass(frozen=True)
class PageItem:
    record: Record
    claims: dict[str, FieldClaim]  # from the visible page
    positions: set[int]  # of the texts that its cells may have come from
    near: float  # the facts that stand by the heading
    is_priced: bool  # a price is one of them
    declared: bool  # the page's data says that it is about one thing
    can_be_bought: bool
    is_one_of_many: bool  # like elements state other values for its facts


def read_item(scene: Scene, data: Data, others: list[Block]) -> PageItem:
    """`others` are the cards and rows of other things."""
    document, heading = scene.document, scene.heading
    foreign = {position for block in others for position in range(block.start, block.end)}
    own = [at for at, piece in enumerate(document.pieces) if piece.node.zone <= SIDE and at not in foreign]
    centre = bisect_left(own, heading.start) if heading else 0
    positions = own[max(centre - _PIECES_BEFORE, 0) : centre + _PIECES_AFTER]
    first, last = (positions[0], positions[-1] + 1) if positions else (0, 0)
    nodes = [node for node in document.nodes if node.zone <= SIDE and first <= node.start <= last]
    nodes = [node for node in nodes if node.start not in foreign][:_MOST_NODES]
    facts = _readings(scene, positions, nodes)
    distances = {claim.position: bisect_left(own, claim.position) - centre for claim in facts.claims}
    claims = likeliest_claims(scene, facts.claims, distances)
    title = name_in(document, heading, scene.vocabulary) if heading else ""
    declared = _declared(scene, data, title)
    shown = cells_of(scene, claims, sorted(facts.claims, key=lambda claim: distances[claim.position] < -NEAR_BEFORE))
    sure = [claim for claim in claims.values() if claim.basis >= Basis.SHAPE]
    sure += [claim for claim in facts.claims if not claim.field and claim.basis is Basis.LABEL]
    near = {claim.field or claim.cell.label: claim.cell for claim in sure if is_near(distances[claim.position])}
    cells = _with_data(scene, _combined(scene, shown, declared, claims, distances), claims, data, title, nodes)
    buy = buy_button(scene, positions, nodes)
    if buy and "price" not in cells and (price := price_in_scripts(document)):
        cells["price"] = price
    if stock := availability(scene, cells, buy, own[centre : centre + 2 * NEAR]):
        cells["availability"] = stock
    title = _title(scene, title, cells)
    cells |= guessed_makers(scene, title, cells, own[centre : centre + 10] + own[max(centre - 4, 0) : centre][::-1])
    cells = _names(scene, title, cells)
    cells |= unlabelled_of_item(scene, cells, facts.unlabelled, own[max(centre - 2, 0) :])
    drop_refuted_guesses(scene, cells)
    record = Record(cells, own_words(document, own[centre:]), OWN_GROUP)
    return PageItem(
        record,
        claims,
        {claim.position for claim in claims.values()}
        | {claim.position + step for claim in facts.claims if claim.cell.label for step in (0, 1)}
        | set(own[centre : centre + _BY_THE_HEADING]),
        count_facts(near),
        "price" in near,
        bool(declared),
        buy is not None,
        _recur(scene, facts.claims, claims),
    )


def own_words(document: Document, positions: list[int]) -> str:
    return " ".join([document.pieces[position].text for position in positions[:120]])[:_OWN_WORDS]


def is_marked_as_item(scene: Scene) -> bool:
    kind = scene.document.meta.get("og:type", "").lower()
    if kind.rpartition(":")[2] in ("product", "product.item", "book"):
        return True
    scopes = (node.get("itemtype") for node in scene.heading.lineage(30)) if scene.heading else ()
    return any(scope.endswith(("/Product", "/JobPosting", "/Event", "/Book", "/Car", "/Vehicle")) for scope in scopes)


def _recur(scene: Scene, found: list[FieldClaim], chosen: dict[str, FieldClaim]) -> bool:
    pieces = scene.document.pieces
    values: dict[tuple[str, int], set[str | float]] = defaultdict(set)
    for claim in found:
        if (FACT_WEIGHTS.get(claim.field, 0) >= 1 or claim.cell.label) and claim.position < len(pieces):
            values[claim.field or claim.cell.label, pieces[claim.position].node.path].add(claim.cell.value)
    return any(
        len(stated) > 2 and (chosen[name].cell.value in stated if name in chosen else len(stated) > 5)
        for (name, _), stated in values.items()
    )


def _readings(scene: Scene, positions: list[int], nodes: list[Node]) -> BlockFacts:
    body = scene.document.nodes[0]
    claims, in_sheets = _sheet_claims(scene, nodes)
    rest = [position for position in positions if position not in in_sheets]
    reach = bisect_left(rest, scene.heading.start) + _REACH if scene.heading else None
    facts = gather(scene, Block(body, body), rest, nodes, scene.heading, None, reach)
    claims += [*facts.claims, *shown_codes(scene, positions)]
    return BlockFacts(claims + _list_prices(scene, claims), facts.unlabelled)


def _sheet_claims(scene: Scene, nodes: list[Node]) -> tuple[list[FieldClaim], set[int]]:
    """What tables of one row under their headings say, and the pieces that they take up."""
    claims: list[FieldClaim] = []
    taken: set[int] = set()
    for table in nodes:
        if table.tag != "table" or not 4 <= table.size <= MOST_COLUMNS:
            continue
        grid = grid_of(scene, table)
        if len(grid.rows) == 1 and len(grid.labels) > 1 and all(cell.size <= 4 for cell in grid.rows[0].own):
            for label, cell in zip(grid.labels, grid.rows[0].cells, strict=True):
                claims += claims_of(scene, label, excerpt_in(scene, cell), cell.start) if label and cell else []
            taken.update(range(table.start, table.end))
    return claims, taken


def _list_prices(scene: Scene, claims: list[FieldClaim]) -> list[FieldClaim]:
    """A maker's list price is the price of what has no other, such as a new car."""
    pieces, vocabulary = scene.document.pieces, scene.vocabulary
    stated = [claim for claim in claims if claim.field == "old_price" and claim.basis is Basis.LABEL]
    listed = [claim for claim in stated if "list_price" in vocabulary.mentions(pieces[claim.position].text)]
    return [replace(claim, field="price", basis=Basis.PLACE) for claim in listed]


def _with_data(
    scene: Scene, cells: dict[str, Cell], claims: dict[str, FieldClaim], data: Data, title: str, nodes: list[Node]
) -> dict[str, Cell]:
    code = claims.get("sku")
    is_confirmed = "sku" in cells and is_in_address(scene, str(cells["sku"].value))
    if code and not is_confirmed and (code.basis is Basis.LABEL or is_in_address(scene, str(code.cell.value))):
        cells["sku"] = code.cell  # the data often holds an internal number in its place
    cells = filled(cells, _from_meta(scene))
    if "sku" not in cells and (implied := implied_code(scene, nodes)):
        cells["sku"] = implied
    is_rich = count_facts({key: cell for key, cell in cells.items() if key in FACT_WEIGHTS}) >= _ENOUGH_FACTS
    return cells if is_rich else filled(cells, state_of_item(scene, data.state, title))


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


def _combined(
    scene: Scene,
    shown: dict[str, Cell],
    declared: dict[str, Cell],
    claims: dict[str, FieldClaim],
    distances: dict[int, int],
) -> dict[str, Cell]:
    """Data settles what is unclear on the page. What the page plainly shows wins, as data goes stale."""
    cells = filled(declared, shown)
    for key in shown.keys() & declared.keys():
        own, stated, claim = shown[key], declared[key], claims.get(key)
        if own.value == stated.value:
            cells[key] = replace(own, weak=False) if own.unit or not stated.unit else replace(stated, label=own.label)
        elif claim and _outdates(scene, claim, stated, distances[claim.position]):
            cells[key] = own
        elif own.label:
            cells[free_key(fold(own.label), cells)] = own
    return cells


def _outdates(scene: Scene, shown: FieldClaim, stated: Cell, distance: int) -> bool:
    if shown.basis is Basis.LABEL and shown.field in ("availability", "date", "deadline"):
        return True
    if not isinstance(stated.value, float) or shown.basis < Basis.SHAPE or not is_near(distance):
        return False
    if stated.unit and convert(1, shown.cell.unit, stated.unit) != 1:
        return False
    pieces = scene.document.pieces
    around = range(max(shown.position - NEAR, 0), min(shown.position + NEAR, len(pieces)))
    echoes = [at for at in around if any(each.value == stated.value for each in scene.quantities(pieces[at].text[:80]))]
    if echoes:
        is_cut_from = shown.field == "price" and is_cut(stated.value, float(shown.cell.value))
        return all(
            "old_price" in hinted_measures(scene, at) or (is_cut_from and 0 <= shown.position - at <= 2)
            for at in echoes
        )
    return shown.basis >= Basis.NAME or 0 <= distance <= _BY_THE_HEADING


def _from_meta(scene: Scene) -> dict[str, Cell]:
    """Open Graph's "product:price:amount" and the like."""
    stated: dict[str, str] = {}
    for name, content in scene.document.meta.items():
        if name.startswith(_META_PREFIXES):
            stated.setdefault(name.partition(":")[2].removesuffix(":amount").replace("price:", ""), content)
    return read_fields(scene, {key: text for key, text in stated.items() if key not in _ABOUT_THE_PAGE})


def _title(scene: Scene, heading: str, cells: dict[str, Cell]) -> str:
    """A labelled name wins over a heading that names nothing, or that only adds to it."""
    named = (cell.text for cell in cells.values() if cell.label and scene.field(cell.label) == "title")
    if (name := next(named, None)) and names_nothing(scene.vocabulary, heading):
        return name
    return heading or (str(cells["title"].value) if "title" in cells else name_in_title(scene.document, scene.url))


def _names(scene: Scene, title: str, cells: dict[str, Cell]) -> dict[str, Cell]:
    """With the title first."""
    others = {key: cell for key, cell in cells.items() if key not in ("title", "link")}
    link = {"link": Cell(scene.url, title or scene.url)} if scene.address(scene.url) else {}
    return ({"title": Cell(title, title)} if title else {}) | others | link
