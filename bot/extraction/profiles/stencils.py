"""Reads a card, or an item's page, by where others of the very same build had their cells.

A stencil only repeats what the built-in reader did, so it declines whatever it has no precedent for.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.extraction.fields.claims import Basis
from bot.extraction.fields.places import place_in
from bot.extraction.fields.values import cell_for
from bot.extraction.html.tree import Node, Piece
from bot.extraction.lists.titles import section_of
from bot.extraction.page import Cell, Record
from bot.extraction.profiles.knowledge import Hole, Stencil, digest
from bot.extraction.profiles.layouts import steady_names
from bot.extraction.scene import CAPTIONS, Scene
from bot.language.fields import dimension_of
from bot.language.memo import remembering

PRECEDENTS = 3  # items that must agree before a stencil is used
_MOST_FORMS = 12
_PROSE = 160  # characters; in a longer text, no amount is more than a guess
_FREE = 0  # in place of a digest: the text differs from item to item
_TELLING = CAPTIONS | {"itemprop", "rel", "colspan", "rowspan", "data-icon", "style"}
_NUMERAL = re.compile(r"[1-9]\d*(?:[.,]\d+)*|0[.,]\d*[1-9]\d*")
_WORDS = re.compile(r"[^\W\d_](?:[^\W\d_]|[ '’.-](?=[^\W\d_]))*")
_STATES_SOMETHING = re.compile(r"[\d:：(@]")
_ODD_TITLE = re.compile(r"\||(?:\.\.\.|…|:)$")
_digest = remembering(digest)


@dataclass(slots=True)
class Specimen:
    """One card, or the own content of an item's page."""

    build: int
    pieces: list[Piece]
    links: Sequence[str | None]
    words: str  # the text of its record


def build_of(scene: Scene, nodes: list[Node]) -> int:
    """A digest of all that the markup tells the reader."""
    top, first, parts = nodes[0].depth, nodes[0].start, []
    for node in nodes:
        parts.append(f"{node.depth - top}{node.tag}{node.start - first}{node.zone:d}{_steady(node.names)}")
        if not _TELLING.isdisjoint(node.attributes):
            parts += [_meaning(scene, name, value or "") for name, value in node.attributes.items() if name in _TELLING]
    return digest(" ".join(parts))


def traced(scene: Scene, stencil: Stencil, specimen: Specimen) -> Record | None:
    """None unless every text is one that the stencil has met the like of."""
    pieces, cells = specimen.pieces, {}
    if len(pieces) != len(stencil.texts):
        return None
    for piece, known in zip(pieces, stencil.texts, strict=True):
        if known is not None and not (_digest(piece.text) == known if known else _is_idle(scene, piece.text)):
            return None
    title = next(pieces[hole.place].text for hole in stencil.holes if hole.field == "title")
    for hole, forms in zip(stencil.holes, stencil.forms, strict=True):
        if (cell := _cell(scene, hole, specimen, title)) is None or _form(hole, cell) not in forms:
            return None
        cells[hole.field] = cell
    return Record(cells, specimen.words)


def cut(scene: Scene, specimen: Specimen, record: Record) -> Stencil | None:
    """The stencil of one item. None if a cell is guessed, missing, or more than a plain copy of one text."""
    cells = record.cells
    if not cells.keys() >= {"title", *scene.facts}:
        return None
    holes = []
    for field in cells:
        if (hole := _hole(scene, specimen, field, cells)) is None:
            return None
        holes.append(hole)
    used = {hole.place for hole in holes if hole.field != "link"}
    stencil = Stencil(
        build=specimen.build,
        texts=tuple(None if place in used else _digest(piece.text) for place, piece in enumerate(specimen.pieces)),
        holes=tuple(holes),
        forms=tuple((_form(hole, cells[hole.field]),) for hole in holes),
        items=(digest(record.text),),
    )
    return stencil if traced(scene, stencil, specimen) == record else None


def widened(scene: Scene, stencil: Stencil, other: Stencil, specimen: Specimen) -> Stencil | None:
    """One stencil for the items of both; `other` was cut from `specimen`. None if they are not read alike."""
    if stencil.holes != other.holes or len(stencil.texts) != len(other.texts):
        return None
    texts = tuple(known if known == new else _FREE for known, new in zip(stencil.texts, other.texts, strict=True))
    pairs = zip(texts, specimen.pieces, strict=True)
    if not all(_is_idle(scene, piece.text) for known, piece in pairs if known == _FREE):
        return None
    forms = (tuple(dict.fromkeys(old + new))[:_MOST_FORMS] for old, new in zip(stencil.forms, other.forms, strict=True))
    items = tuple(dict.fromkeys(stencil.items + other.items))[:PRECEDENTS]
    return stencil._replace(texts=texts, forms=tuple(forms), items=items)


def _hole(scene: Scene, specimen: Specimen, field: str, cells: dict[str, Cell]) -> Hole | None:
    cell = cells[field]
    if field == "link":
        return Hole(field, specimen.links.index(str(cell.value))) if cell.value in specimen.links else None
    for place, piece in enumerate(specimen.pieces):
        if piece.text.endswith(cell.text) and (lead := piece.text.removesuffix(cell.text))[-2:] in ("", ": "):
            # The unit is noted only where a label or a heading gave it.
            for hole in (Hole(field, place, lead), Hole(field, place, lead, cell.unit, cell.per)):
                if _cell(scene, hole, specimen, cells["title"].text) == cell:
                    return hole
    return None


def _cell(scene: Scene, hole: Hole, specimen: Specimen, title: str) -> Cell | None:
    field, place, lead, unit, per = hole
    if field == "link":
        link = specimen.links[place] if place < len(specimen.links) else None
        return Cell(link, title) if link else None
    text = specimen.pieces[place].text
    if not text.startswith(lead) or not 0 < len(text := text[len(lead) :]) <= _PROSE:
        return None
    if field == "title":
        return Cell(text, text) if _is_plain_title(scene, text) else None
    if not dimension_of(field) and scene.field(text):
        return None
    return cell_for(scene, field, text, (unit, per) if unit else None)


def _form(hole: Hole, cell: Cell) -> int:
    """Equal for amounts that differ only in their numerals, and for texts that differ only in those and in words."""
    if hole.field == "title":
        return 0
    if hole.field == "link":
        return _digest("/".join(section_of(str(cell.value))))
    return _form_of_words(cell.text) if isinstance(cell.value, str) else _digest(_NUMERAL.sub("1", cell.text))


@remembering
def _form_of_words(text: str) -> int:
    return digest(f"{text[0].islower()} {_WORDS.sub('a', _NUMERAL.sub('1', text))}")


def _is_plain_title(scene: Scene, text: str) -> bool:
    """One that is cut short, carries the site's name or is an address takes the reader's judgement."""
    place = place_in(scene, text) if "location" in scene.fields else None
    return not _ODD_TITLE.search(text) and not (place and place[1] is Basis.SHAPE)


def _is_idle(scene: Scene, text: str) -> bool:
    """Whether a text can't be a value, a label or a remark on its neighbour."""
    return len(text) > _PROSE or not (
        _STATES_SOMETHING.search(text) or scene.field(text) or scene.vocabulary.mentions(text)
    )


@remembering
def _steady(names: str) -> str:
    return ".".join(steady_names(names))


def _meaning(scene: Scene, name: str, value: str) -> str:
    """Captions mostly repeat the item's name, and styles hold its picture."""
    if name == "style":
        return "struck" * ("line-through" in value)
    return f"{name}={scene.field(value) and value}" if name in ("title", "alt", "aria-label") else f"{name}={value}"
