"""What markup says about a text: microdata, tooltips, icons and class names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.excerpts import excerpt_in
from bot.extraction.fields.forms import Hints, as_date
from bot.extraction.fields.links import link_claims
from bot.extraction.fields.places import names_a_place, place_in
from bot.extraction.fields.values import cell_for, is_moment, without_ornaments
from bot.extraction.html.tree import Block, Node
from bot.extraction.page import Cell
from bot.extraction.scene import CAPTIONS, Scene
from bot.extraction.vocabulary import PageVocabulary
from bot.language.lexicon import LEXICONS_KEPT
from bot.language.memo import remembering
from bot.language.pages.fields import dimension_of

_STRUCK = frozenset({"del", "s", "strike"})
_ICON_TAGS = frozenset({"i", "svg", "img", "span", "use"})
_ICON_NAMES = frozenset({"src", "data-icon", "name"})
# The text fields that a class name can be trusted to name.
_NAMED_TEXTS = ("company", "seller", "provider", "brand", "author", "publisher", "location", "date", "phone", "sku")
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:]| ?[AaPp]\.?[Mm]\b)")
_FIGURE = re.compile(r"\d[\d.,]*(?: ?[^\W\d]{1,4})?")
_NOUN = re.compile(r"[^\W\d]{3,}(?: [^\W\d]+){0,2}")
_NOT_BY_TOOLTIP = frozenset({"title", "link", "image", "description"})
_LONGEST_NAMED, _MOST_PIECES = 120, 8


def tooltip(scene: Scene, position: int) -> str | None:
    """A label that an attribute or an icon gives to this piece alone."""
    piece = scene.document.pieces[position]
    own = [node for node in piece.node.lineage(3) if node.size == 1]
    for node in (*own, *icons_before(scene, position)):
        for name, label in node.attributes.items():
            if name not in CAPTIONS or not label or label == piece.text or len(label) > 40:
                continue
            field = scene.field(label)
            if field and field not in _NOT_BY_TOOLTIP:
                return label
            if not field and (name in ("data-label", "data-th") or _is_among_labels(scene, node, name)):
                return label
            if not field and name != "alt" and _FIGURE.fullmatch(piece.text) and _NOUN.fullmatch(label):
                return label if not any(outer.tag in ("a", "button") for outer in own) else None
    return None


def _is_among_labels(scene: Scene, node: Node, attribute: str) -> bool:
    """Whether two of the like elements around it have a known label in this attribute."""
    near = scene.document.nodes[max(node.index - 8, 0) : node.index + 9]
    captions = {other.get(attribute) for other in near if other.path == node.path}
    return node.tag != "a" and sum(scene.field(each) not in (None, *_NOT_BY_TOOLTIP) for each in captions) > 1


def hinted_measures(scene: Scene, position: int) -> list[str]:
    """The numeric fields that the elements around a piece are named after, nearest first."""
    fields: list[str] = []
    around = [node for node in scene.document.pieces[position].node.lineage(4) if node.size <= 4]
    for node in (*around[:1], *icons_before(scene, position), *around[1:]):
        named, is_price, is_old = _measures_among(scene.vocabulary.named(node.names if node.size else names_of(node)))
        if is_price and not node.size:
            continue  # no icon, but the empty slot of another price
        if node.size <= 2 and (is_old or node.tag in _STRUCK or "line-through" in node.get("style")):
            fields.append("old_price")
        if named:
            # A wrapper such as "price-and-shipping" says nothing about which of its amounts is which.
            is_mixed = node.size > 1 or ("price" in fields and "price" in named)
            fields += [field for field in named if not is_mixed or field in ("price", "salary")]
    return fields


@lru_cache(maxsize=4096)
def _measures_among(concepts: frozenset[str]) -> tuple[tuple[str, ...], bool, bool]:
    """The numeric fields, whether there is any kind of price, and whether there is an old one."""
    is_price = any("price" in (concept, concept.partition("_")[2]) for concept in concepts)
    is_old = "struck" in concepts or {"former", "price"} <= concepts
    return tuple(sorted(filter(dimension_of, concepts))), is_price, is_old


def named_claims(scene: Scene, node: Node, field_named: Callable[[str], str | None]) -> list[FieldClaim]:
    """Text fields, from an element's class name or from the icon that it shows."""
    tag, claims = node.tag, []
    if not node.size and tag not in _ICON_TAGS and tag not in ("a", "time"):
        return []
    if tag == "a":
        claims = link_claims(scene, node)
    elif tag == "time" and (date := as_date(scene, excerpt_in(scene, node), Hints(), among_words=True)):
        claims = [FieldClaim("date", date, Basis.NAME, node.start)]
    names = node.names if node.size else names_of(node)
    field = "location" if tag == "address" else field_named(names)
    if field and (claim := _named_claim(scene, node, names, field)):
        claims.append(claim)
    return claims


def _named_claim(scene: Scene, node: Node, names: str, field: str) -> FieldClaim | None:
    document = scene.document
    holder = node if node.size else _beside_icon(node)
    if holder is None or holder.size > _MOST_PIECES or document.chars(holder) > _LONGEST_NAMED:
        return None
    if "control" in scene.vocabulary.named(names) or holder.tag in ("button", "label"):
        return None
    start = max(holder.start, node.start)
    end = holder.end if node.size else _end_of_run(scene, start, holder.end)
    text = document.text_between(start, end)
    if node.tag == "address":
        text = ", ".join(line.rstrip(",") for line in document.lines_of(range(start, end)))
    if not text or text[-1] == ":" or scene.field(text) or not (cell := cell_for(scene, field, text)):
        return None
    return _checked(scene, FieldClaim(field, cell, Basis.NAME, start))


def _checked(scene: Scene, claim: FieldClaim) -> FieldClaim | None:
    """A class name is often that of a whole corner of a card, so the text must look the part too."""
    text, vocabulary = claim.cell.text, scene.vocabulary
    word, _, rest = text.partition(" ")
    if claim.field == "date":
        if is_moment(scene, text):
            return claim
        return replace(claim, basis=Basis.PLACE) if _DAY.search(text) else None
    if claim.field != "location":
        return None if "by" in vocabulary.mentions(" ".join(text.split()[:2])) or vocabulary.says(text) else claim
    name = rest if rest and not vocabulary.says(word).isdisjoint(("at", "in_place")) and word.islower() else text
    if place := place_in(scene, name):
        return replace(claim, cell=Cell(place[0].removesuffix("."), text))
    claim = replace(claim, cell=Cell(without_ornaments(name).removesuffix("."), text))
    if names_a_place(name):
        return claim
    is_name = name[0].isupper() and name[-1] not in ".…!?" and not vocabulary.mentions(name)
    return replace(claim, basis=Basis.PLACE) if is_name else None


def microdata_claims(scene: Scene, node: Node, block: Block) -> Iterator[FieldClaim]:
    name = node.get("itemprop").partition(" ")[0]
    scope = next((outer for outer in node.lineage(12) if outer is not node and "itemscope" in outer.attributes), None)
    owner = scope.get("itemprop") if scope and block.holds(scope) and scope is not block.first else ""
    field = scene.field(name)
    if owner and "transparent" not in scene.vocabulary.named(owner):
        outer_field = scene.field(owner)
        if name not in ("name", "value", "ratingValue", "minValue") or outer_field in (None, "title"):
            return
        field = outer_field
    elif "itemscope" in node.attributes and field != "location":
        return
    if name in ("addressLocality", "streetAddress") and node.size and scope and scope.get("itemprop") == "address":
        return
    if field is None or field in ("link", "image"):
        return
    stated = node.get("content") or node.get("datetime") or (node.get("href") if node.tag == "link" else "")
    text = stated or scene.document.text(node)
    if cell := _microdata_cell(scene, field, text, node, scope, stated=bool(stated)):
        yield FieldClaim(field, cell, Basis.DATA, node.start)


def _microdata_cell(scene: Scene, field: str, text: str, node: Node, scope: Node | None, stated: bool) -> Cell | None:
    if not dimension_of(field) or field == "year":
        return cell_for(scene, field, text[:10] if field == "date" and stated and text[4:5] == "-" else text)
    shown = cell_for(scene, field, scene.document.text(node))
    unit = None
    if dimension_of(field) == "money" and scope:
        others = scene.document.under(scope, 200)
        code = next((other for other in others if other.get("itemprop") == "priceCurrency"), None)
        unit = scene.vocabulary.unit(code.get("content") or scene.document.text(code, 8)) if code else None
    if stated and text.replace(".", "", 1).isdecimal() and len(text) < 16:
        if shown and shown.unit and (shown.value == float(text) or len(scene.quantities(shown.text)) == 1):
            return shown  # the attribute may be stale
        return Cell(float(text), text, unit[0] if unit else shown.unit if shown else None) if float(text) else None
    return cell_for(scene, field, text, unit)


@lru_cache(maxsize=LEXICONS_KEPT)
def text_namer(vocabulary: PageVocabulary) -> Callable[[str], str | None]:
    """Tells the text field that class names stand for."""

    def field_named(names: str) -> str | None:
        concepts = vocabulary.named(names)
        return next((field for field in ("location", *_NAMED_TEXTS) if field in concepts), None) if concepts else None

    return remembering(field_named)


def names_of(node: Node) -> str:
    if node.size or node.tag not in _ICON_TAGS:
        return node.names
    if _ICON_NAMES.isdisjoint(node.attributes):
        return node.names
    picture = source.rpartition("/")[2] if (source := node.get("src")).endswith(".svg") else ""
    return f"{node.names} {node.get('data-icon')} {node.get('name')} {picture}".strip()


def _beside_icon(icon: Node) -> Node | None:
    if icon.tag not in _ICON_TAGS:
        return None
    holder = next((node for node in icon.lineage(4) if node.size), None)
    return holder if holder and icon.start < holder.end else None


def _end_of_run(scene: Scene, start: int, limit: int) -> int:
    pieces = scene.document.pieces
    end = start + 1
    while (
        end < limit
        and pieces[end].line == pieces[start].line
        and "," in (pieces[end].text[0], pieces[end - 1].text[-1])
    ):
        end += 1
    return end


def icons_before(scene: Scene, position: int) -> list[Node]:
    """Elements without text just before a piece, in a wrapper that holds little else."""
    row = scene.document.pieces[position].node
    if row.size > 1:
        return [child for child in scene.document.children(row, 20) if not child.size and child.start == position][-1:]
    for _ in range(2):
        if row.parent and row.parent.size == 1:
            row = row.parent
    icons = [inner for inner in scene.document.under(row, 8) if not inner.size]
    before = scene.document.nodes[row.index - 1]
    if not icons and not before.size and before.parent is row.parent and before.start == position:
        icons = [before]
    return [icon for icon in icons if icon.tag in _ICON_TAGS]
