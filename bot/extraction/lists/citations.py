"""Bibliographies, whose lines give a work's authors, its title, where it appeared and when."""

import re

from bot.extraction.fields.excerpts import excerpt_between, plain_excerpt
from bot.extraction.fields.forms import Hints, as_date
from bot.extraction.fields.links import link_cells
from bot.extraction.fields.sorts import are_authors
from bot.extraction.fields.values import YEAR
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import CONTENT, Block, Node
from bot.extraction.lists.groups import MAX_RECORDS, RECORD_TEXT, Group, signature
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene

_OPENS_WITH_NAME = re.compile(r"[A-ZÀ-Þ][\w'’.-]*,? [A-ZÀ-Þ]")
_AUTHORS_END = re.compile(r" ?\((?:19|20)\d\d[a-z]?\)[.,:]? |[.,] (?:19|20)\d\d[a-z]?\. |[.,:]? (?=[“\"‘])|[.:] ")
_QUOTED = re.compile(r"[“\"‘](.{8,}?)[.,]?[”\"’](?!\w)[.,]? ?")
_SENTENCE = re.compile(r"(.{8,}?(?:[?!]|(?=\.)))\.?(?: |$)")
_VENUE = re.compile(r"[., ]*(?:[Ii]n:? )?([^\W\d][^,;(\d\[]{2,}?)[.,]?(?: ?[,;(\d\[]|$)")
_GOES_ON = re.compile(r"[A-Z]\.|[(&]|and |[A-ZÀ-Þ][\w'’-]+(?:[,.]| and | \()")
_FEWEST, _SAMPLED = 3, 4
_SHORTEST, _LONGEST = 50, 900  # characters
_TITLE_WORDS = 3


def citation_group(scene: Scene, nodes: list[Node]) -> Group | None:
    document, pieces = scene.document, scene.document.pieces
    lines = [
        node
        for node in nodes
        if node.tag in ("li", "p") and node.zone is CONTENT and _SHORTEST < document.chars(node) < _LONGEST
        if _OPENS_WITH_NAME.match(pieces[node.start].text) and pieces[node.start].line == pieces[node.end - 1].line
    ]
    lines = list({node.start: node for node in lines if YEAR.search(document.text(node, _LONGEST))}.values())
    if len(lines) < _FEWEST or sum(bool(_cells(scene, node)) for node in lines[:_SAMPLED]) < 2:
        return None
    sections, group = Sections(scene, lines), Group([], [])
    for node in lines[:MAX_RECORDS]:
        if cells := _cells(scene, node, is_expected=True):
            sections.add_to(cells, sections.at(node.start))
            group.records.append(Record(cells, document.text(node, RECORD_TEXT), signature(["citation"])))
            group.blocks.append(Block(node, node))
    return group if len(group.records) >= _FEWEST else None


def _cells(scene: Scene, node: Node, *, is_expected: bool = False) -> dict[str, Cell]:
    line = excerpt_between(scene, node.start, node.end)
    text = line.text
    ends = (end for end in _AUTHORS_END.finditer(text, 0, _LONGEST // 2) if not _is_within_name(text, end))
    if (end := next(ends, None)) is None:
        return {}
    authors, rest = text[: end.start()].rstrip(), text[end.end() :]
    if not any(
        are_authors(scene, each, is_expected=is_expected or rest[:1] in '“"‘') for each in (authors, f"{authors}.")
    ):
        return {}
    link = next(((words, url) for words, url in line.links if words.count(" ") > 1 and words in rest), None)
    found = _QUOTED.match(rest) or _SENTENCE.match(rest)
    if found is None:
        return {}
    is_linked = link is not None and rest.startswith(link[0])
    title, after = (
        (link[0].rstrip("."), rest[len(link[0]) :]) if link and is_linked else (found[1], rest[found.end() :])
    )
    years = YEAR.findall(end[0]) or YEAR.findall(after)
    if not years or title.count(" ") < _TITLE_WORDS - 1:
        return {}
    cells = {"title": Cell(title, title, link=link and link[1]), "author": Cell(authors, authors)}
    cells["year"] = Cell(float(years[-1]), years[-1])
    if date := as_date(scene, plain_excerpt(after), Hints(day_first=scene.day_first), among_words=True):
        cells["date"] = date
    pieces = scene.document.pieces[node.start : node.end]
    italics = (piece.text.strip(" .,") for piece in pieces if piece.node.tag in ("i", "em", "cite"))
    venue = _VENUE.match(after)
    if journal := next((words for words in italics if words and words in after), venue and venue[1]):
        cells["journal"] = Cell(journal, journal)
    anchors = scene.document.anchors_in(Block(node, node))
    cells |= link_cells(scene, anchors, {words for words, _ in line.links if " " not in words})
    return cells | ({"link": Cell(link[1], title)} if link else {})


def _is_within_name(text: str, end: re.Match[str]) -> bool:
    """Whether it is the full stop of an initial, with more of the name to come."""
    before = text[: end.start()]
    is_initial = end[0] == ". " and before[-1:].isupper() and not before[-2:-1].isalpha()
    return is_initial and _GOES_ON.match(text, end.end()) is not None
