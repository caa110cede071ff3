"""Finds labels and their values: "Price: 5 €", `dt` and `dd`, two cells, two spans, a number over its caption."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.extraction.fields.claims import Basis, Claim
from bot.extraction.fields.markup import hinted_measures
from bot.extraction.fields.measures import field_among
from bot.extraction.fields.shapes import MAKERS
from bot.extraction.fields.values import LONGEST_VALUE, Unit, cell_for, date_in, without_asides
from bot.extraction.html.tree import HEADINGS, Node, wrapper
from bot.extraction.page import Cell
from bot.extraction.scene import Scene, host_of
from bot.language.fields import dimension_of
from bot.language.lexicon import fold

_LONGEST_LABEL = 40
_INLINE_PAIR = re.compile(r"([^\W\d][^:|·•]{0,39}?) ?[:：](?!//) ?(\S.*)")
_SEPARATOR = re.compile(r" [|·•] |[,;] (?=[^\W\d][^:,;|·•]{1,25}: )")
_LABEL_TAGS = frozenset({"dt", "th"})
_STRESSED = frozenset({"b", "strong", "label", "em"})
_ROLES = ("author", "publisher", "instructor", "seller")  # as in "Jane Doe (Author)"
_NOT_FROM_LABELS = frozenset({"link", "image"})


@dataclass(slots=True, unsafe_hash=True)
class Pair:
    label: str
    value: str
    start: int  # the pieces of both
    end: int


def find_pairs(scene: Scene, positions: Sequence[int]) -> list[Pair]:
    """`positions` are the pieces that may take part, in order."""
    return _Finder(scene, positions).pairs() if positions else []


def claims_of(scene: Scene, label: str, value: str, position: int) -> list[Claim]:
    """What a label says about its value. A label that no word file knows names a field of its own."""
    unit = scene.vocabulary.unit_in(label)
    claims = _claims_of(scene, label, value, unit, position)
    if "usual_price" in scene.vocabulary.says(label) and (cell := cell_for(scene, "price", value, unit)):
        # It is the old price only where there is a new one.
        is_struck = "old_price" in hinted_measures(scene, min(position + 1, len(scene.document.pieces) - 1))
        return claims if is_struck else [Claim("price", cell, Basis.SHAPE, position)]
    if (column := scene.column_like(label)) and (cell := cell_for(scene, column[0], value, unit)):
        claims.append(Claim(column[0], cell, Basis.SIDE_LABEL if column[1] else Basis.SHAPE, position))
    return claims


def _claims_of(scene: Scene, label: str, value: str, unit: Unit | None, position: int) -> list[Claim]:
    if field := scene.field(label):
        if field in _NOT_FROM_LABELS:
            return []
        side = "side_label" in scene.vocabulary.mentions(label)
        if field == "publisher" and "(" in value and (date := date_in(scene, value.rpartition("(")[2])):
            firm = Cell(value.rpartition("(")[0].partition(";")[0].strip(), value)  # "Knopf; 2nd ed. (May 2010)"
            return [Claim(field, firm, Basis.LABEL, position), Claim("date", Cell(date, value), Basis.NAME, position)]
        if cell := cell_for(scene, field, value, unit) or (field == "website" and _linked_site(scene, position)):
            return [Claim(field, cell, Basis.SIDE_LABEL if side else Basis.LABEL, position)]
        if dimension_of(field) == "money" and (cell := cell_for(scene, "price_per_area", value, unit)):
            return [Claim("price_per_area", cell, Basis.LABEL, position)]
        return []
    makers = [name for name in MAKERS if name in scene.fields] if "by" in scene.vocabulary.says(label) else []
    if makers and (cell := cell_for(scene, makers[0], value)):
        return [Claim(makers[0], cell, Basis.SHAPE, position)]
    claims = []
    name = fold(without_asides(label))
    if name and (cell := cell_for(scene, name, value, unit)):
        claims.append(Claim(name, cell, Basis.LABEL, position))
    endings = [field for field, _, closes in scene.vocabulary.fields_in(label) if closes and field in scene.text_facts]
    if endings and (cell := cell_for(scene, endings[0], value)):
        claims.append(Claim(endings[0], cell, Basis.PLACE, position))  # "Delivery address" may not be the address
    amounts = scene.quantities(value) if len(value) < 40 or not value[0].isalpha() else []
    if (quantity := next((found for found in amounts if found.unit), None)) and (len(value) < 40 or not quantity.start):
        mentioned = [field for field, _, _ in scene.vocabulary.fields_in(label)]
        field, named = field_among(scene, mentioned, quantity)
        named = named or (field == "price" and "own_price" in scene.vocabulary.says(label))
        if field and (cell := cell_for(scene, field, value, unit)):
            claims.append(Claim(field, cell, Basis.SHAPE if named else Basis.TITLE, position))
    return claims


def _linked_site(scene: Scene, position: int) -> Cell | None:
    """Where the link beside a label leads, if that is another site."""
    for piece in scene.document.pieces[position : position + 2]:
        link = next((node for node in piece.node.lineage(3) if node.tag == "a"), None)
        if link and (url := scene.target(link)) and host_of(url) != scene.host:
            return Cell(url, piece.text)
    return None


def _may_be_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and text[0].isalpha() and text.count(" ") <= 5


class _Finder:
    def __init__(self, scene: Scene, positions: Sequence[int]) -> None:
        self._scene, self._pieces = scene, scene.document.pieces
        self._positions, self._free = positions, set(positions)
        self._styles: set[tuple[int, str]] = set()  # of the labels that were recognised
        self._caption_styles: set[tuple[int, str]] = set()  # of those that follow their values

    def pairs(self) -> list[Pair]:
        found: list[Pair] = []
        for read in (self._declared, self._like_its_neighbours):
            for position in self._positions:
                if position in self._free and (pairs := read(position)):
                    found += pairs
                    self._free.difference_update(range(pairs[0].start, pairs[-1].end))
            if not (self._styles or self._caption_styles):
                break
        return found

    def _declared(self, position: int) -> list[Pair] | None:
        text = self._pieces[position].text
        if ":" in (opening := text[:-1]) or "：" in opening:
            return list(self._inline(position))
        if text[0] == "(" and self._scene.field(role := re.split("[,)]", text[1:])[0]) in _ROLES:
            has_name = position - 1 in self._free and not self._opens_line(position)
            return [Pair(role, self._pieces[position - 1].text, position - 1, position + 1)] if has_name else None
        if not _may_be_label(text):
            return None
        node, field = self._pieces[position].node, self._scene.field(text)
        if text[-1] in ":：" or (node.size == 1 and wrapper(node).tag in _LABEL_TAGS):
            pair = self._value_after(position)
        else:
            pair = self._around_known(position, field) if field else None
        if pair and field:
            (self._styles if pair.start == position else self._caption_styles).add(self._style(position))
        return [pair] if pair else None

    def _like_its_neighbours(self, position: int) -> list[Pair] | None:
        text, row = self._pieces[position].text, self._row(position)
        if row.size != 2 or not _may_be_label(text):
            return None
        leads = row.start == position
        is_alike = self._style(position) in (self._styles if leads else self._caption_styles)
        if not is_alike or any(found.unit for found in self._scene.quantities(text)):
            return None
        if leads:
            return [pair] if (pair := self._value_after(position)) else None
        is_free = row.start < position and row.start in self._free
        return [Pair(text, self._pieces[row.start].text, row.start, row.end)] if is_free else None

    def _inline(self, position: int) -> Iterator[Pair]:
        text = self._pieces[position].text
        for part in _SEPARATOR.split(text) if len(text) <= 2 * LONGEST_VALUE else ():
            found = _INLINE_PAIR.fullmatch(part)
            if not found or (found[1][-1].isdigit() and found[2][0].isdigit()):
                continue
            in_title = any(node.tag in HEADINGS or node.tag == "a" for node in self._pieces[position].node.lineage(2))
            plain = len(found[1].split()) <= 3 and len(found[2]) <= 60 and not in_title
            is_prose = found[2][0].islower() and found[2].count(" ") > 4
            if (field := self._scene.field(found[1])) != "title" and (field or plain) and not is_prose:
                yield Pair(found[1], found[2], position, position + 1)

    def _around_known(self, position: int, field: str) -> Pair | None:
        """Without a colon, a word such as "Terrace" is a label only where the layout pairs it with something."""
        row, node = self._row(position), self._pieces[position].node
        numeric = dimension_of(field) is not None
        if not numeric and (field == "title" or any(outer.tag in ("a", "button") for outer in self._own(position))):
            return None
        if numeric and self._is_remark(position):
            return None
        if numeric and row.end == position + 1 and row.size == 2:
            return self._value_before(position, field)
        opens_row = row.start == position and (
            row.size <= 3 or row.tag == "tr" or len(self._scene.document.children(row, 3)) == 2
        )
        if opens_row and not numeric and node.tag == "li":
            return None
        stressed = node.tag in _STRESSED and self._opens_line(position)
        if opens_row or stressed or node.tag == "td" or self._alternates(position):
            if numeric and not opens_row and self._is_bare_number(row.start) and self._is_bare_number(position - 1):
                return self._value_before(position, field)
            pair = self._value_after(position)
            if pair and cell_for(self._scene, field, pair.value):
                return pair if not numeric or len(pair.value) <= _LONGEST_LABEL else None
            return pair if opens_row and row.size == 2 else None
        beside = position > 0 and self._pieces[position - 1].line == self._pieces[position].line
        return (
            self._value_before(position, field) if numeric and beside and self._is_bare_number(position - 1) else None
        )

    def _value_before(self, position: int, field: str) -> Pair | None:
        value = self._pieces[position - 1].text
        if position - 1 in self._free and len(value) <= _LONGEST_LABEL and cell_for(self._scene, field, value):
            return Pair(self._pieces[position].text, value, position - 1, position + 1)
        return None

    def _value_after(self, position: int) -> Pair | None:
        start, row = position + 1, self._row(position)
        if start not in self._free or start >= row.end or self._pieces[start].text[-1] == ":":
            return None
        first = self._pieces[start]
        named = self._scene.field(first.text.partition(": ")[0])
        if named and (": " in first.text or dimension_of(named) == "money"):
            return None  # it opens a pair of its own
        if self._pieces[position].node.tag == "label" and self._labels_a_control(position):
            return None
        holder = first.node
        while holder is not row and holder.parent and holder.parent is not row:
            holder = holder.parent
        if holder.tag in _LABEL_TAGS and wrapper(self._pieces[position].node).tag == holder.tag:
            return None
        end = start + 1 if holder is row else holder.end
        if first.line == self._pieces[position].line and (holder is row or holder.tag == "a" or row.start == position):
            while end < min(row.end, start + 12) and self._continues(end, first.line):
                end += 1
        document = self._scene.document
        if end - start > 12 or document.offsets[end] - document.offsets[start] > LONGEST_VALUE:
            end = start + 1
        end = next((later for later in range(start + 1, end) if self._pieces[later].text[-1] == ":"), end)
        label = self._pieces[position].text.rstrip(" :：")
        return Pair(label, document.text_between(start, end, LONGEST_VALUE + 1), position, end)

    def _continues(self, position: int, line: int) -> bool:
        piece = self._pieces[position]
        parted = piece.text[0] in "|·•" or self._pieces[position - 1].text[-1] in "|·•"
        return piece.line == line and ":" not in piece.text and not parted and piece.node.tag not in _STRESSED

    def _labels_a_control(self, position: int) -> bool:
        label, nodes = self._pieces[position].node, self._scene.document.nodes
        return any(node.tag == "input" and node.start <= position + 1 for node in nodes[label.index : label.index + 4])

    def _is_remark(self, position: int) -> bool:
        """Under a price, "incl. VAT and shipping" is no caption."""
        return "remark" in self._scene.vocabulary.says(self._pieces[position].text.partition(" ")[0])

    def _alternates(self, position: int) -> bool:
        row = self._row(position)
        others = (other for other in (position - 2, position + 2) if row.start <= other < row.end)
        return any(
            self._style(other) == self._style(position) and self._scene.field(self._pieces[other].text)
            for other in others
        )

    def _is_bare_number(self, position: int) -> bool:
        return position >= 0 and self._pieces[position].text.replace(",", "").replace(".", "").isdigit()

    def _opens_line(self, position: int) -> bool:
        return position == 0 or self._pieces[position - 1].line != self._pieces[position].line

    def _own(self, position: int) -> Iterator[Node]:
        return (node for node in self._pieces[position].node.lineage(4) if node.size == 1)

    def _row(self, position: int) -> Node:
        """The smallest element that holds more than this piece."""
        node = self._pieces[position].node
        while node.size <= 1 and node.parent:
            node = node.parent
        return node

    def _style(self, position: int) -> tuple[int, str]:
        node = self._pieces[position].node
        return node.path, node.get("class")
