"""Finds labels and their values: "Price: 5 €", `dt` and `dd`, two cells, two spans, a number over its caption."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from bot.extraction.fields.excerpts import Excerpt, excerpt_between, excerpt_in, plain_excerpt
from bot.extraction.fields.labels import tidy_label
from bot.extraction.fields.ticks import TICK_SIGNS, ticked_pieces
from bot.extraction.fields.values import LONGEST_VALUE, cell_for
from bot.extraction.html.tree import HEADINGS, Node, wrapper
from bot.extraction.scene import Scene
from bot.language.pages.fields import dimension_of

_LONGEST_LABEL, _SHORT_AMOUNT = 40, 16
_INLINE_PAIR = re.compile(r"([^\W\d][^:|·•]{0,39}?) ?[:：](?!//) ?(\S.*)")
_SEPARATOR = re.compile(r" [|·•] |[,;] (?=[^\W\d][^:,;|·•]{1,25}: )|(?<!\b[A-Z][a-z])\. (?=[A-Z][^:,;.|·•]{1,25}: )")
_NEXT_LABEL = re.compile(r" ([A-ZÀ-Þ][^\W\d]{1,20}(?: [a-zà-ÿ]{1,12}){0,2}): ")
_CLOSING_COUNT = re.compile(r" [|·•] (\d[\d,.]*) ([a-zà-ÿ]{3,20})$")
_DASHED_PAIR = re.compile(r"([^\W\d]+(?: [^\W\d]+){0,2}) [-–—] (.{1,60})")
_LAST_CLAUSE = re.compile(r"[|·•] ")
_DIGIT = re.compile(r"\d")
_LABEL_TAGS = frozenset({"dt", "th"})
_STRESSED = frozenset({"b", "strong", "label", "em"})
_NAMING_TAGS = ("a", *HEADINGS)
_DASHES = "-–—"
_ROLES = ("author", "publisher", "instructor", "seller")  # as in "Jane Doe (Author)"
_MOST_VALUE_PIECES = 60
_LEAST_SHEET_ROWS, _MOST_DASHED = 3, 8
_NEARLY_ALL = 0.9


@dataclass(slots=True)
class LabelledValue:
    label: str
    value: Excerpt
    start: int  # the pieces of both
    end: int


def find_pairs(scene: Scene, positions: Sequence[int], recurring: Mapping[str, float] | None) -> list[LabelledValue]:
    """`positions` are the pieces that may take part, in order.

    `recurring` gives the share of a list's records that have a text, if many do. It is None for an item's own page.
    """
    return _PairFinder(scene, positions, recurring).pairs() if positions else []


def headed_pairs(
    scene: Scene, nodes: Sequence[Node], free: set[int], recurring: Mapping[str, float] | None
) -> list[LabelledValue]:
    """A small heading, or a bold line, and what stands under it: "Amenities" over a row of tags."""
    document, pairs = scene.document, []
    for node in nodes:
        if node.size != 1 or node.start not in free or not _heads_a_part(scene, node):
            continue
        label, top = document.pieces[node.start].text, wrapper(node)
        if ": " in label:
            continue  # a pair by itself
        if not _may_be_label(label) or len(label) == 1 or (recurring is not None and label not in recurring):
            continue
        if scene.heading and node.start == scene.heading.end and node.tag <= "h3" and recurring is None:
            continue  # a subtitle
        end = top.end
        for sibling in islice(document.onward(top), 1, _MOST_VALUE_PIECES):
            if sibling.tag in ("footer", "nav", "hr") or any(
                _heads_a_part(scene, inner) for inner in document.under(sibling, _MOST_VALUE_PIECES)
            ):
                break
            end = sibling.end
        if recurring is None and _is_widget(scene, node, top.end, end):
            continue
        if 0 < end - top.end <= _MOST_VALUE_PIECES and free.issuperset(range(top.end, end)):
            pairs.append(
                LabelledValue(tidy_label(label), excerpt_between(scene, top.end, end, apart=True), node.start, end)
            )
    return pairs


def _is_widget(scene: Scene, heading: Node, start: int, end: int) -> bool:
    """A box of links beside the item, such as "Recent posts", which is the same on every page."""
    if not heading.zone or (scene.heading and scene.heading.zone):
        return False
    words = [piece.node for piece in scene.document.pieces[start:end] if any(map(str.isalpha, piece.text))]
    return len(words) > 1 and all(any(outer.tag == "a" for outer in node.lineage(2)) for node in words)


def _heads_a_part(scene: Scene, node: Node) -> bool:
    if node.tag in HEADINGS:
        return node.size > 0 and node.end_anchor == node.first_anchor
    return node.tag in ("b", "strong") and node.size == 1 and wrapper(node).tag in ("p", "div")


def _may_be_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and text[0].isalpha() and text.count(" ") <= 5


def _without_count(pair: LabelledValue) -> list[LabelledValue]:
    """What follows the bar in "Publisher: Heron Press | 585 pages" labels itself."""
    lines = pair.value.lines
    if len(lines) != 1 or not (found := _CLOSING_COUNT.search(lines[0])) or lines[0][0].isdigit():
        return [pair]
    lines[0] = lines[0][: found.start()]
    return [pair, LabelledValue(found[2], plain_excerpt(found[1]), pair.end - 1, pair.end)]


class _PairFinder:
    def __init__(self, scene: Scene, positions: Sequence[int], recurring: Mapping[str, float] | None) -> None:
        self._scene, self._pieces, self._recurring = scene, scene.document.pieces, recurring
        self._positions, self._free = positions, set(positions)
        self._ticks = ticked_pieces(scene)
        self._styles: set[tuple[int, str]] = set()  # of the labels that were recognised
        self._caption_styles: set[tuple[int, str]] = set()  # of those that follow their values

    def pairs(self) -> list[LabelledValue]:
        found: list[LabelledValue] = []
        for read in (self._declared, self._like_its_neighbours):
            for position in self._positions:
                if position in self._free and (pairs := read(position)):
                    found += pairs
                    self._free.difference_update(range(pairs[0].start, pairs[-1].end))
        return found

    def _declared(self, position: int) -> list[LabelledValue] | None:
        text = self._pieces[position].text
        if position in self._ticks:
            label = tidy_label(text.lstrip(TICK_SIGNS))
            return [LabelledValue(label, Excerpt([], [], tick=self._ticks[position]), position, position + 1)]
        if ":" in (opening := text[:-1]) or "：" in opening:
            return list(self._inline(position))
        if (" - " in text or not text.isascii()) and (dashed := self._dashed(position)):
            return [dashed]
        if text[0] == "(" and self._scene.field(role := re.split("[,)]", text[1:])[0]) in _ROLES:
            has_name = position - 1 in self._free and not self._opens_line(position)
            return (
                [LabelledValue(role, plain_excerpt(self._pieces[position - 1].text), position - 1, position + 1)]
                if has_name
                else None
            )
        if not _may_be_label(text):
            return None
        node, field = self._pieces[position].node, self._scene.field(text)
        has_colon = text[-1] in ":：" or (position + 1 in self._free and self._pieces[position + 1].text[:2] == ": ")
        if not has_colon and node.tag in _STRESSED:
            has_colon = self._is_before_dash(position) or self._is_bold_in_turn(position)
        elif not (has_colon or field) and node.names:
            has_colon = self._is_read_aloud(position)
        if has_colon or (node.size == 1 and wrapper(node).tag in _LABEL_TAGS):
            pair = self._icon_after(position) or self._value_after(position)
        else:
            pair = self._around_known(position, field) if field else None
        if pair and field:
            (self._styles if pair.start == position else self._caption_styles).add(self._style(position))
        return _without_count(pair) if pair else None

    def _dashed(self, position: int) -> LabelledValue | None:
        """In a short list such as "Ascent – 300 m", of which one label is known or which the page repeats."""
        item, scene = self._pieces[position].node, self._scene
        if item.tag != "li" or not item.parent or not (found := _DASHED_PAIR.fullmatch(self._pieces[position].text)):
            return None
        lines = self._pieces[item.parent.start : item.parent.end] if item.parent.size <= _MOST_DASHED else []
        labels = [each[1] for line in lines if (each := _DASHED_PAIR.fullmatch(line.text))]
        is_sheet = len(labels) == len(lines) > 1 and any(scene.field(label) not in (None, "title") for label in labels)
        if is_sheet or (self._recurring is not None and scene.all_text.count(found[0][: found.start(2)]) > 2):
            return LabelledValue(found[1], plain_excerpt(found[2]), position, position + 1)
        return None

    def _is_bold_in_turn(self, position: int) -> bool:
        """Whether bold words and short values alternate along its line, with no colons."""
        row = self._row(position)
        if not _LEAST_SHEET_ROWS < row.size <= 2 * _MOST_DASHED or row.size % 2 or (position - row.start) % 2:
            return False
        labels, values = (self._pieces[start : row.end : 2] for start in (row.start, row.start + 1))
        is_terse = all(
            each.node is row and len(each.text) < 2 * _SHORT_AMOUNT and each.text[0].isalnum() for each in values
        )
        return (
            is_terse
            and all(each.node.tag in ("b", "strong") and _may_be_label(each.text) for each in labels)
            and (any(self._scene.field(each.text) for each in labels) or all(each.text[0].isdigit() for each in values))
        )

    def _is_before_dash(self, position: int) -> bool:
        """Bold words that most records have may take a dash for a colon."""
        piece = self._pieces[position]
        is_label = piece.text in (self._recurring or ()) and position + 1 in self._free
        return is_label and self._pieces[position + 1].text[0] in _DASHES

    def _is_read_aloud(self, position: int) -> bool:
        """A word for screen readers, before a value that sighted people know by its icon."""
        piece = self._pieces[position]
        if " " in piece.text or "unseen" not in self._scene.vocabulary.named(piece.node.names):
            return False
        return (row := self._row(position)).start == position and row.tag not in ("a", "button", *HEADINGS)

    def _takes_turns(self, position: int) -> bool:
        """Whether words that most records have alternate with values, in a row of like elements."""
        pieces, recurring = self._pieces, self._recurring

        def is_label(at: int) -> bool:
            if not (recurring and 0 <= at < len(pieces) - 1 and recurring.get(pieces[at].text, 0) >= _NEARLY_ALL):
                return False
            return self._style(at) == self._style(position) and _may_be_label(pieces[at].text)

        if not (is_label(position) and position + 1 in self._free) or is_label(position + 1):
            return False
        is_plain = not any(node.tag in ("a", "button", "li") for node in self._own(position))
        return is_plain and (is_label(position + 2) or (is_label(position - 2) and position - 1 not in self._free))

    def _like_its_neighbours(self, position: int) -> list[LabelledValue] | None:
        text = self._pieces[position].text
        if not _may_be_label(text):
            return None
        row = self._row(position)
        leads = row.start == position
        if self._recurring and row.size > 3 and self._takes_turns(position) and (pair := self._value_after(position)):
            return [pair]
        if row.size > 4 and self._style(position) in self._styles and self._is_in_step(position, row):
            return [pair] if (pair := self._value_after(position)) else None
        if row.size != 2 and not (leads and len(self._scene.document.children(row, 3)) == 2 and row.size < 12):
            return None
        is_alike = self._style(position) in (self._styles if leads else self._caption_styles)
        is_alike = is_alike or (self._opens_a_fact(position, row) if leads else self._captions_a_count(position))
        if not is_alike or any(found.unit for found in self._scene.quantities(text)):
            return None
        if leads:
            return [pair] if (pair := self._value_after(position)) else None
        is_free = row.start < position and row.start in self._free
        return (
            [LabelledValue(text, plain_excerpt(self._pieces[row.start].text), row.start, row.end)] if is_free else None
        )

    def _captions_a_count(self, position: int) -> bool:
        text = self._pieces[position].text
        is_noun = text in (self._recurring or ()) and text[-1] == "s" and not self._scene.vocabulary.unit(text)
        return is_noun and self._is_bare_number(position - 1)

    def _is_in_step(self, position: int, row: Node) -> bool:
        """In a flat run of labels and values, whether it stands two steps from a known label."""
        others = [other for other in (position - 2, position + 2) if row.start <= other < row.end]
        is_own = self._pieces[position].node.size == 1 and position + 1 in self._free
        return is_own and any(
            self._style(other) == self._style(position)
            and other not in self._free
            and self._scene.field(self._pieces[other].text)
            for other in others
        )

    def _is_in_tariff(self, row: Node) -> bool:
        """Whether it is one of a few like rows that each give some words and then an amount."""
        if not _DIGIT.search(self._pieces[row.end - 1].text) or row.parent is None:
            return False
        alike = [other for other in self._scene.document.children(row.parent, 12) if other.names == row.names]
        values = (self._pieces[other.end - 1].text for other in alike if other.size == 2)
        amounts = sum(
            len(text) < _SHORT_AMOUNT and any(each.unit for each in self._scene.quantities(text)) for text in values
        )
        return amounts == len(alike) > 1

    def _opens_a_fact(self, position: int, row: Node) -> bool:
        """A label that no word file knows, with no colon: the first of two unlike parts, in many records or rows."""
        if position + 1 not in self._free:
            return False
        piece, value = self._pieces[position], self._pieces[position + 1]
        if any(node.tag in ("a", "button", *HEADINGS) for node in self._own(position)) or _DIGIT.search(piece.text):
            return False
        if self._scene.field(value.text) or value.text[0] == ",":
            return False  # a value over its caption, or the first of several
        if "label" in self._scene.vocabulary.named(piece.node.names) and "value" in value.node.names.lower():
            return True
        if self._recurring is None and row.size == 2 and self._is_in_tariff(row):
            return True
        if row.tag != "tr" and self._style(position) == self._style(position + 1):
            return False
        if self._recurring:
            is_varied = value.text not in self._recurring or row.tag == "tr" or piece.node.tag in _STRESSED
            return (
                piece.text in self._recurring and is_varied and self._scene.vocabulary.says(piece.text) <= {"own_price"}
            )
        rows = self._scene.document.children(row.parent, 12) if row.parent else []
        alike = [other for other in rows if other.size > 1 and self._style(other.start) == self._style(position)]
        labels = {self._pieces[other.start].text for other in alike}
        return len(labels) >= max(_LEAST_SHEET_ROWS, len(alike), 0.7 * len(rows)) and all(map(_may_be_label, labels))

    def _icon_after(self, position: int) -> LabelledValue | None:
        """A tick, or a link behind an icon, in place of a value."""
        label, document = wrapper(self._pieces[position].node), self._scene.document
        inner = [node for node in document.under(label, 8) if not node.size and node.start > position]
        after = list(islice(document.onward(label), 1, 2)) if label.tag in _LABEL_TAGS else []
        for node in (*inner[:1], *after):
            if not node.size and (value := excerpt_in(self._scene, node)):
                return LabelledValue(tidy_label(self._pieces[position].text), value, position, position + 1)
        return None

    def _inline(self, position: int) -> Iterator[LabelledValue]:
        text = self._pieces[position].text
        naming = _NAMING_TAGS if self._recurring is not None or text.count(" ") > 2 else ("a", "h1", "h2", "h3")
        parts = _SEPARATOR.split(text) if len(text) <= 2 * LONGEST_VALUE else ()
        for part in (each for whole in parts for each in self._side_by_side(whole)):
            found = _INLINE_PAIR.fullmatch(part[1:].partition(")")[0] if part[:1] == "(" else part.lstrip("-–—|·• "))
            if not found or (found[1][-1].isdigit() and found[2][0].isdigit()):
                continue
            in_title = any(node.tag in naming for node in self._pieces[position].node.lineage(2))
            is_listed = self._pieces[position].node.tag == "li" or found[2].count(",") > found[2].count(" ") / 4
            plain = len(found[1].split()) <= 3 + 2 * is_listed and (len(found[2]) <= 60 or is_listed) and not in_title
            is_prose = found[2][0].islower() and found[2].count(" ") > 4 and not is_listed
            if (field := self._scene.field(found[1])) != "title" and (field or plain) and not is_prose:
                value = found[2].removesuffix(".") if part != text else found[2]
                yield LabelledValue(found[1], plain_excerpt(value), position, position + 1)

    def _side_by_side(self, text: str) -> list[str]:
        """Only white space may part two pairs. The second's label is a known one, or one that the page repeats."""
        first = text.find(": ")
        if first < 0 or not (found := _NEXT_LABEL.search(text, first + 2)):
            return [text]
        is_label = self._scene.field(found[1]) or self._scene.all_text.count(found[0]) >= _LEAST_SHEET_ROWS
        return [text[: found.start()], *self._side_by_side(text[found.start() + 1 :])] if is_label else [text]

    def _around_known(self, position: int, field: str) -> LabelledValue | None:
        """Without a colon, a word such as "Terrace" is a label only where the layout pairs it with something."""
        row, node = self._row(position), self._pieces[position].node
        numeric = dimension_of(field) is not None
        if field == "contact" and row.size > _LEAST_SHEET_ROWS:
            return None  # a box of details, each of which is read by itself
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
            if pair and cell_for(self._scene, field, pair.value.text):
                return pair if not numeric or len(pair.value.text) <= _LONGEST_LABEL else None
            return pair if opens_row and row.size == 2 else None
        beside = position > 0 and self._pieces[position - 1].line == self._pieces[position].line
        return (
            self._value_before(position, field) if numeric and beside and self._is_bare_number(position - 1) else None
        )

    def _value_before(self, position: int, field: str) -> LabelledValue | None:
        value = self._pieces[position - 1].text
        if position - 1 in self._free and len(value) <= _LONGEST_LABEL and cell_for(self._scene, field, value):
            return LabelledValue(self._pieces[position].text, plain_excerpt(value), position - 1, position + 1)
        return None

    def _value_after(self, position: int) -> LabelledValue | None:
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
        if holder.tag in ("dd", "li") and holder is not row:
            end = max(
                node.end for node in takewhile(lambda n: n.tag == holder.tag, self._scene.document.onward(holder))
            )
            end = end if holder.tag == "dd" or wrapper(self._pieces[position].node).tag != "li" else holder.end
        if first.line == self._pieces[position].line and (holder is row or holder.tag == "a" or row.start == position):
            while end < min(row.end, start + 12) and self._continues(end, position):
                end += 1
        document = self._scene.document
        is_cell = holder.tag in ("dd", "td", "ul", "li") and end - start <= _MOST_VALUE_PIECES
        if not is_cell and (end - start > 12 or document.offsets[end] - document.offsets[start] > LONGEST_VALUE):
            end = start + 1
        end = next((later for later in range(start + 1, end) if self._pieces[later].text[-1] == ":"), end)
        label = _LAST_CLAUSE.split(self._pieces[position].text)[-1]
        value = excerpt_between(self._scene, start, end, apart=True)
        if value.lines and first.text[:2] in ("– ", "— ", "- "):
            value.lines[0] = value.lines[0][2:].removesuffix(".")
        return LabelledValue(tidy_label(label), value, position, end)

    def _continues(self, position: int, label: int) -> bool:
        piece, line = self._pieces[position], self._pieces[label].line
        if (self._recurring or {}).get(piece.text, 0) >= _NEARLY_ALL and self._style(position) == self._style(label):
            return False  # the next label
        parted = piece.text[0] in "|·•" or self._pieces[position - 1].text[-1] in "|·•"
        return piece.line == line and ":" not in piece.text and not parted and piece.node.tag not in _STRESSED

    def _labels_a_control(self, position: int) -> bool:
        label, nodes = self._pieces[position].node, self._scene.document.nodes
        if label.get("for") and self._pieces[position + 1].node.tag in ("label", "button"):
            return True  # of a drop-down list, whose options are not read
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
