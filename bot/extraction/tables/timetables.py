"""A timetable, whose cells are the items: times run down or across it, and rooms or days the other way."""

import re
from collections import Counter

from bot.extraction.fields.excerpts import excerpt_between, excerpt_in, plain_excerpt
from bot.extraction.fields.forms import Hints, as_date, list_cell
from bot.extraction.fields.unlabelled import CLOCK, unlabelled_cells
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import Block, Node
from bot.extraction.lists.groups import RECORD_TEXT, Group, signature
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene
from bot.extraction.tables.grid import Grid, is_banner
from bot.language.pages.dates import weekday_named

_WORD = re.compile(r"[^\W\d_]+")
_TIMED = 0.7  # the share of the rows or columns that a time must head


def read_timetable(scene: Scene, grid: Grid, sections: Sections) -> Group | None:
    """None for any other table, such as one with the columns Time, Talk and Speaker."""
    rows = [row for row in grid.rows if not is_banner(row)]
    sides = [scene.document.text(cell) if (cell := row.cells[0]) else "" for row in rows]
    tops = grid.labels[1:]
    runs_down = _are_times(sides) and _are_tracks(scene, tops, grid)
    if not runs_down and not (_are_times(tops) and all(sides) and not any(map(scene.field, sides))):
        return None
    above = [*sections.at(grid.table.start), *filter(None, [grid.caption])]
    hints = Hints(day_first=scene.day_first, year=sections.year_under(*above))
    group, done = Group([], [], has_header=True, caption=grid.caption), set()
    for row, side in zip(rows, sides, strict=True):
        for top, node in zip(tops, row.cells[1:], strict=True):
            if node is None or node in done or not _WORD.search(scene.document.text(node)):
                continue
            done.add(node)
            is_shared = runs_down and row.cells.count(node) > 1
            time, track = (side, "" if is_shared else top) if runs_down else (top, side)
            if cells := _slot(scene, node, time, track, above, hints):
                group.records.append(Record(cells, scene.document.text(node, RECORD_TEXT), signature(["timetable"])))
                group.blocks.append(Block(node, node))
    return group if group.records else None


def _are_times(texts: list[str]) -> bool:
    return len(texts) > 1 and sum(CLOCK.match(text) is not None for text in texts) >= _TIMED * len(texts)


def _are_tracks(scene: Scene, labels: list[str], grid: Grid) -> bool:
    """Rooms or days, as opposed to attributes. An unknown heading is one if the cells below are built alike."""
    vocabulary = scene.vocabulary
    is_field = (scene.field(label) and not (" " in label and "room" in vocabulary.mentions(label)) for label in labels)
    if any(is_field) or any("programme" in vocabulary.says(label) for label in labels):
        return False
    if any("room" in vocabulary.mentions(label) or _is_day(scene, label) for label in labels):
        return True
    builds = [
        Counter(
            scene.document.pieces[cell.start].node.tag for row in grid.rows if (cell := row.cells[at]) and cell.size
        )
        for at in range(1, len(grid.labels))
    ]
    return not grid.labels[0] and len({max(build, key=build.__getitem__) for build in builds if build}) == 1


def _is_day(scene: Scene, label: str) -> bool:
    return any(weekday_named(word, scene.vocabulary.lexicon) for word in _WORD.findall(label)[:1])


def _slot(scene: Scene, node: Node, time: str, track: str, above: list[str], hints: Hints) -> dict[str, Cell]:
    document = scene.document
    named = (inner for inner in document.under(node, 30)[1:] if inner.tag in ("a", "b", "strong", "h3", "h4", "h5"))
    name = next((inner for inner in named if inner.size), None)
    start, end = (name.start, name.end) if name else (node.start, node.start + 1)
    title = excerpt_between(scene, start, end).text
    if not title or "pause" in scene.vocabulary.says(title):
        return {}
    link = next((url for text, url in excerpt_in(scene, node).links if url.startswith("http") and text in title), None)
    cells = {"title": Cell(title, title, link=link), "time": Cell(time, time)}
    if track:
        cells["day" if _is_day(scene, track) else "room"] = Cell(track, track)
    days = (as_date(scene, plain_excerpt(text), hints) for text in (track, *reversed(above)))
    if date := next(filter(None, days), None):
        cells["date"] = date
    others = [position for position in range(node.start, node.end) if not start <= position < end]
    cells |= unlabelled_cells(scene, Block(node, node), others, cells)
    return cells | ({"link": Cell(link, title)} if link else {}) | ({"section": list_cell(above)} if above else {})
