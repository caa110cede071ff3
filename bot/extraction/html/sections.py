"""What a record sits under: the headings above it, and its tab."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.extraction.fields.excerpts import excerpt_between, plain_excerpt
from bot.extraction.fields.forms import Hints, as_date, list_cell
from bot.extraction.fields.unlabelled import CLOCK
from bot.extraction.html.tree import CONTENT, HEADINGS, SIDE, Block, Node, wrapper
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.extraction.vocabulary import PageVocabulary

_SCOPES = frozenset({"section", "article", "aside", "details", "li", "td", "fieldset", "dl"})
_TAB_REFERENCES = ("href", "data-target", "data-bs-target", "aria-controls")
_TAB_NAME = re.compile(r"(?<![a-z])tabs?(?![a-z])", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")
_TAB_RANK, _DIVIDER_RANK, _SLOT_RANK = 0, 7, 9
_LONGEST_HEADING, _LONGEST_DIVIDER = 120, 50
_OPENING_PARAGRAPHS = 6
_LONGEST_INTRO, _SHORTEST_LEAD = 400, 25


class _Heading(NamedTuple):
    start: int  # the pieces that it governs
    end: int
    rank: int
    text: str


class Sections:
    """The headings inside `records` are those records' own, and govern nothing."""

    def __init__(self, scene: Scene, records: Iterable[Block | Node]) -> None:
        self._scene = scene
        self._in_record = bytearray(len(scene.document.pieces) + 1)
        for record in records:
            self._in_record[record.start : record.end] = b"\1" * (record.end - record.start)
        self._starts: list[int] = []
        self._stacks: list[tuple[_Heading, ...]] = []
        stack: tuple[_Heading, ...] = ()
        for new in sorted(self._headings()):
            kept = (old for old in stack if old.end > new.start and _outranks(old, new))
            stack = (*kept, new)[-6:]
            self._starts.append(new.start)
            self._stacks.append(stack)

    def at(self, position: int) -> list[str]:
        """From the widest to the nearest."""
        index = bisect_right(self._starts, position) - 1
        stack = self._stacks[index] if index >= 0 else ()
        return [heading.text for heading in stack if heading.end > position and heading.text]

    def year_under(self, *headings: str) -> int | None:
        """The year of a date that gives none: the one that the nearest heading with a year names."""
        scene = self._scene
        top = scene.document.text(scene.heading) if scene.heading else ""
        for text in reversed([top, *headings]):
            if years := set(_YEAR.findall(text)):
                return int(years.pop()) if len(years) == 1 else None
        return None

    def add_to(self, cells: dict[str, Cell], section: list[str]) -> None:
        """Gives a record its section, and the day or the year that this names, if the record has none."""
        if section and CLOCK.fullmatch(section[-1]):
            cells.setdefault("time", Cell(section[-1], section[-1]))
            section = section[:-1]
        if not section:
            return
        cells["section"] = list_cell(section)
        own, hints = cells.get("date"), Hints(day_first=self._scene.day_first, year=self.year_under(*section))
        if own and own.kind is None and (whole := as_date(self._scene, plain_excerpt(str(own.value)), hints)):
            cells["date"] = replace(whole, label=own.label, text=own.text)
        if "date" in cells or "year" in cells or any(cell.kind == "date" for cell in cells.values()):
            return
        dates = (as_date(self._scene, plain_excerpt(text), hints) for text in reversed(section))
        if date := next(filter(None, dates), None):
            cells["date"] = date
        elif year := next(filter(_YEAR.fullmatch, reversed(section)), None):
            cells["year"] = Cell(float(year), year)

    def _headings(self) -> Iterator[_Heading]:
        scene, document = self._scene, self._scene.document
        top = (
            next((node for node in scene.heading.lineage(3) if node.tag in HEADINGS), scene.heading)
            if scene.heading
            else None
        )
        # The page's heading is no section, unless it is only the first of its like.
        is_first = top is not None and any(
            node.path == top.path and node is not top and node.size for node in document.nodes
        )
        in_record = self._in_record
        for node in document.nodes:
            if not node.size or node.zone > SIDE or (node.size <= 2 and in_record[node.start]):
                continue
            if node.size > 3 and "id" in node.attributes and (name := self._tab_name(node)):
                yield _Heading(node.start, node.end, _TAB_RANK, name)
            if node.tag == "li" and node.size > 2 and self._in_record[node.start + 1] > self._in_record[node.start]:
                yield _Heading(
                    node.start + 1, node.end, _DIVIDER_RANK + 1, document.pieces[node.start].text[:_LONGEST_DIVIDER]
                )
            if node.size == 1 and (slot := self._slot_of(node)):
                yield _Heading(node.end, slot.end, _SLOT_RANK, document.pieces[node.start].text)
                continue
            if self._in_record[node.start] or node.size > 6 or (rank := self._rank(node)) is None:
                continue
            text = excerpt_between(scene, node.start, node.end).text.strip(" :#¶")
            is_top = node is top and not is_first
            if len(text) <= _LONGEST_HEADING:
                yield _Heading(node.end, _scope_of(node).end, rank, "" if is_top else text)

    def _slot_of(self, node: Node) -> Node | None:
        """The wrapper in which a time of day stands before the entries that share it."""
        if self._in_record[node.start] or not self._in_record[node.end] or node.tag in HEADINGS:
            return None
        piece = self._scene.document.pieces[node.start]
        return wrapper(node).parent if piece.node is node and CLOCK.fullmatch(piece.text) else None

    def _rank(self, node: Node) -> int | None:
        if node.tag in HEADINGS:
            return int(node.tag[1])
        if node.size > 2 or self._scene.document.chars(node) > _LONGEST_DIVIDER or node.end_anchor > node.first_anchor:
            return None
        if node.tag in ("summary", "legend", "dt"):
            return _DIVIDER_RANK
        is_marked = node.tag in ("b", "strong") or "divider" in self._scene.vocabulary.named(node.names)
        leads_on = is_marked and self._in_record[node.end] and wrapper(node).tag in ("p", "div", "li")
        return _DIVIDER_RANK if leads_on and not any(outer.tag in HEADINGS for outer in node.lineage(3)) else None

    def _tab_name(self, panel: Node) -> str | None:
        if panel.get("role") != "tabpanel" and not _TAB_NAME.search(panel.names):
            return None
        name, document = panel.get("id"), self._scene.document
        for node in document.nodes[max(panel.index - 2000, 0) : panel.index]:
            if node.tag in ("a", "button", "li") and 0 < node.size <= 3:
                is_named = node.get("id") and node.get("id") == panel.get("aria-labelledby")
                if is_named or any(node.get(key).removeprefix("#") == name for key in _TAB_REFERENCES):
                    return document.text(node, _LONGEST_DIVIDER)
        return None


def intro_of(scene: Scene, caption: str, before: int) -> str:
    """The caption, the sentence that leads into the list, and the page's first sentences."""
    document = scene.document
    first = scene.heading.end if scene.heading and scene.heading.end <= before else 0
    paragraphs = [
        node
        for node in document.nodes
        if node.tag == "p" and first <= node.start and node.end <= before and node.zone is CONTENT
        if document.chars(node) >= _SHORTEST_LEAD
    ]
    texts = [document.text(node, _LONGEST_INTRO) for node in paragraphs[:1]] or [document.meta.get("description", "")]
    last = document.text(paragraphs[-1], 4 * _LONGEST_INTRO).rpartition(". ")[2] if len(paragraphs) > 1 else ""
    opening = (document.text(node, _LONGEST_INTRO) for node in paragraphs[1:_OPENING_PARAGRAPHS])
    own = next((" ".join(said) for text in opening for said in self_descriptions(text, scene.vocabulary)), "")
    return " ".join(filter(None, (caption, own, last[: _LONGEST_INTRO // 2], *texts)))[:_LONGEST_INTRO]


def self_descriptions(text: str, vocabulary: PageVocabulary) -> Iterator[list[str]]:
    """The three words in which a site says what it is, such as "this newsletter is"."""
    words = text.split()
    for at, word in enumerate(words[:-2]):
        if "itself" in vocabulary.says(word) and "copula" in vocabulary.says(words[at + 2]):
            yield words[at : at + 3]


def _outranks(old: _Heading, new: _Heading) -> bool:
    """A heading also outlives one of its own rank that stands in a smaller part of the page."""
    return (
        old.rank < new.rank
        or _SLOT_RANK > old.rank == new.rank > _DIVIDER_RANK
        or (new.end < old.end and (new.rank == _TAB_RANK or old.rank == new.rank == 1))
    )


def _scope_of(heading: Node) -> Node:
    around = heading.lineage(200)
    return next((node for node in around if node.tag in _SCOPES and node.size > heading.size + 1), around[-1])
