"""A page as lines of text, without what it says of others: testimonials, partners and its designer's credit."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from bot.extraction.html.parser import parse
from bot.extraction.html.tree import FOREIGN, FRAME, HEADINGS, Document, Node, common_ancestor
from bot.extraction.page import Cell
from bot.extraction.things.cues import Cues, cues_of
from bot.language.lexicon import Lexicon

_MOST_LINES, _MOST_CHARS, _LINE_CHARS = 1500, 100_000, 2000
_LABEL_WORDS, _LABEL_CHARS, _HEADING_CHARS = 4, 40, 60
_OTHERS_LINES = 60  # the most that one heading can set aside
_CREDIT_LINES, _SMALLEST_SECTION = 5, 3
_QUOTED_CHARS = 200
_OTHERS_CLASS = re.compile(r"testimonial|(?<![a-z])(?:reviews?|comments?|partners?|sponsors?|cookies?)(?![a-z])", re.I)
_SENTENCE_END = re.compile(r"(?:(?<=[^\W\d_]{4}[.!?])|(?<=[\d)][.!?])(?<!\b\d\.)(?<!\b\d\d\.))\s+(?=[A-ZÀ-Ý¿¡])")


class Anchor(NamedTuple):
    href: str
    text: str


@dataclass(slots=True)
class TextLine:
    text: str
    node: Node
    rank: int  # of a heading; 0 for any other line
    in_frame: bool  # in the header, menu or footer
    anchors: list[Anchor] = field(default_factory=list)
    label: str = ""  # the line above, if that may name this one

    @property
    def labelled(self) -> str:
        return f"{self.label.rstrip(': ')}: {self.text}" if self.label else self.text

    @property
    def is_link(self) -> bool:
        return sum(len(anchor.text) + 1 for anchor in self.anchors) >= len(self.text)

    def is_listed_after(self, above: "TextLine") -> bool:
        """Whether the two are items of one list, as facilities are, rather than a label and its value."""
        first, second = above.node, self.node
        if first is second or (first.path, first.names) != (second.path, second.names) or above.text.endswith(":"):
            return False
        if any(node.tag == "li" and not node.holds(first) for node in second.lineage(3)):
            return True
        is_pair = common_ancestor(first, second).size <= first.size + second.size
        return bool(second.names) and not is_pair and not any(map(str.isdigit, self.text))


@dataclass
class ThingText:
    """Text that is about one thing: a page of its own site, or its entry in an article."""

    lines: Sequence[TextLine]
    url: str
    lexicon: Lexicon
    name: str = ""
    language: str | None = None
    countries: Counter[str] = field(default_factory=Counter)  # the signs of each, by its code

    @classmethod
    def of_text(cls, text: str, url: str, lexicon: Lexicon, name: str) -> "ThingText":
        return cls(lines_of(parse(escape(text))), url, lexicon, name)

    @property
    def cues(self) -> Cues:
        return cues_of(self.lexicon)

    @cached_property
    def sentences(self) -> list[str]:
        """A value that stands under its label comes with it."""
        return list(dict.fromkeys(part for line in self.lines for part in sentences_of(line.labelled)))

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def names_it(self, text: str) -> bool:
        """Whether a text has the thing's name, or the first words of it."""
        opening = " ".join(self.cues.name_words(self.name)[:2])
        return bool(opening) and f" {opening} " in f" {' '.join(self.cues.name_words(text))} "

    def captions(self) -> Iterator[tuple[TextLine, TextLine]]:
        """Pairs of lines that open a box of their own, as a name over a role or a figure over what it counts."""
        for line, below in pairwise(self.lines):
            if len(line.text) <= _HEADING_CHARS and len(below.text) <= _HEADING_CHARS:
                box = common_ancestor(line.node, below.node)
                if box.start == line.node.start and line.node.tag not in ("dd", "li"):
                    yield line, below


class Vote(NamedTuple):
    """One place that gives a value. The weight says how surely that value is the thing's."""

    weight: float
    cell: Cell
    key: str = ""  # equal for spellings of one value; by default the value itself
    parts: Mapping[str, Cell] = {}  # other fields that come with it, as a country does with a town


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def quote(text: str, at: int = 0) -> str:
    """As much of a text as evidence keeps, around this position."""
    start = max(min(at - _QUOTED_CHARS // 2, len(text) - _QUOTED_CHARS), 0)
    return text[start : start + _QUOTED_CHARS].strip()


def lines_of(document: Document) -> list[TextLine]:
    lines: list[TextLine] = []
    line_at: list[int] = []  # for each piece
    for _, group in groupby(enumerate(document.pieces), key=lambda pair: pair[1].line):
        positions = [position for position, _ in group]
        node = document.pieces[positions[0]].node
        rank = next((int(outer.tag[1]) for outer in node.lineage(4) if outer.tag in HEADINGS), 0)
        text = document.text_between(positions[0], positions[-1] + 1, _LINE_CHARS)
        line_at += [len(lines)] * len(positions)
        lines.append(TextLine(text, node, rank, node.zone is FRAME))
    for anchor in document.anchors if lines else ():
        text = document.text(anchor) if anchor.size else ""
        lines[line_at[min(anchor.start, len(line_at) - 1)]].anchors.append(Anchor(anchor.get("href").strip(), text))
    lines = _within_limits(lines)
    for above, line in pairwise(lines):
        if _may_be_label(above) and above.node.tag != "dd" and (above.rank or above.in_frame == line.in_frame):
            line.label = above.text
    return lines


def own_lines(document: Document, lines: Sequence[TextLine], cues: Cues) -> list[TextLine]:
    """Those in which a site speaks of its owner."""
    kept: list[TextLine] = []
    others = _boxes_of_others(document)
    heading, left = None, 0  # of a section about others, and how many lines it may still take
    for line in lines:
        if heading and (left <= 0 or _ends_section(line, heading)):
            heading = None
        left -= 1
        if heading or line.node.index in others:
            continue
        is_short = len(line.text) <= _HEADING_CHARS
        credit = cues.pattern("<credit>").search(line.text) if line.in_frame or len(line.text) < _QUOTED_CHARS else None
        is_title = is_short and not line.is_link and (line.rank > 1 or line.text.endswith(":"))
        if is_title and (credit or cues.pattern("(?<!& )(?<!and )<others>").search(line.text)):
            heading, left = line, _OTHERS_LINES if line.rank and not credit else _CREDIT_LINES
        elif credit and not cues.says("founded", line.text):
            if text := line.text[: credit.start()].strip():
                anchors = [anchor for anchor in line.anchors if anchor.text and anchor.text in text]
                kept.append(TextLine(text, line.node, line.rank, line.in_frame, anchors, line.label))
        else:
            kept.append(line)
    return kept


def _within_limits(lines: list[TextLine]) -> list[TextLine]:
    """Contact details stand at the end, so a long page loses its middle."""

    def fitting(some: list[TextLine]) -> int:
        return bisect(list(accumulate(len(line.text) for line in some[: _MOST_LINES // 2])), _MOST_CHARS // 2)

    first, last = fitting(lines), fitting(lines[::-1])
    return lines if first + last >= len(lines) else lines[:first] + lines[len(lines) - last :]


def _ends_section(line: TextLine, heading: TextLine) -> bool:
    box = next((node for node in heading.node.lineage(8) if node.size >= heading.node.size + _SMALLEST_SECTION), None)
    is_outside = box is not None and not box.holds(line.node)
    return is_outside or line.in_frame != heading.in_frame or 0 < line.rank <= (heading.rank or 6)


def _may_be_label(line: TextLine) -> bool:
    text = line.text
    is_short = len(text) <= _LABEL_CHARS and len(text.split()) <= _LABEL_WORDS
    return (
        is_short
        and ":" not in text[:-1]
        and not any(map(str.isdigit, text))
        and line.rank != 1
        and bool(line.rank or not line.is_link)
    )


def _boxes_of_others(document: Document) -> set[int]:
    inside: set[int] = set()
    half = document.offsets[-1] / 2
    for node in document.nodes:
        is_marked = node.tag == "blockquote" or (node.names and _OTHERS_CLASS.search(node.names))
        if node.index not in inside and (is_marked or node.zone is FOREIGN) and document.chars(node) < half:
            inside.update(range(node.index, node.end_index))
    return inside
