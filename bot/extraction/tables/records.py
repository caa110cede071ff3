"""Turns a page's tables into records."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from bot.extraction.fields.excerpts import Excerpt, excerpt_in, plain_excerpt
from bot.extraction.fields.labels import free_key, key_for
from bot.extraction.fields.places import place_in_title
from bot.extraction.fields.stock import set_availability, stated_availability
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import SIDE, Block, Node
from bot.extraction.lists.groups import RECORD_TEXT, Group, signature
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene
from bot.extraction.tables.columns import TableColumn, name_column, read_column
from bot.extraction.tables.entries import TableEntry, entries_of
from bot.extraction.tables.grid import MOST_COLUMNS, Grid, TableRow, grid_of
from bot.extraction.tables.names import named, own_links
from bot.extraction.tables.shapes import is_fact_sheet, unfolded
from bot.extraction.tables.timetables import read_timetable
from bot.language.lexicon import fold

_LARGEST_CELL = 150  # pieces of text; a table with a larger one lays out the page
_MOST_KINDS = 100  # of unlike tables on a page
_ALIKE = 0.7  # the share of their labels that like tables have in common
_NOTHING = Excerpt([], [])


@dataclass(frozen=True)
class _Table:
    grid: Grid
    entries: list[TableEntry]


def read_tables(scene: Scene) -> tuple[list[Group], list[Node]]:
    """The records of the tables that have a header, with like tables joined; and those tables."""
    grids = _grids(scene)
    if not grids:
        return [], []
    sections = Sections(scene, [grid.table for grid in grids])
    groups: list[Group] = []
    alike: list[list[_Table]] = []
    for grid in grids:
        if timetable := read_timetable(scene, grid, sections):
            _add(groups, timetable)
            continue
        for part in unfolded(scene, grid):
            table = _Table(part, entries_of(scene, part, sections))
            family = next((family for family in alike if _are_alike(family[0].grid, part)), None)
            if table.entries and family:
                family.append(table)
            elif table.entries and len(alike) < _MOST_KINDS:
                alike.append([table])
            elif table.entries:
                scene.document.is_cut = True
    groups += [_group(scene, family, sections) for family in alike]
    return [group for group in groups if group.records], [grid.table for grid in grids]


def _add(groups: list[Group], new: Group) -> None:
    if groups:
        groups[0].records += new.records
        groups[0].blocks += new.blocks
    else:
        groups.append(new)


def _grids(scene: Scene) -> list[Grid]:
    document = scene.document
    grids: list[Grid] = []
    for table in document.nodes:
        if table.tag != "table" or table.zone > SIDE or not table.size or (grids and grids[-1].table.holds(table)):
            continue
        if table.get("role") == "presentation" or (scene.heading and table.holds(scene.heading)):
            continue
        grid = grid_of(scene, table)
        if not grid.labels and grids and grid.rows and _goes_on(grids[-1], grid):
            grid.labels = grids[-1].labels
        is_layout = any(row.node.size > _LARGEST_CELL + len(row.cells) for row in grid.rows)
        is_box = len(set(grid.labels)) == 1 and (table.zone is SIDE or not _is_plain_list(grid))
        if any(grid.labels) and not is_layout and not is_box and not is_fact_sheet(scene, grid):
            grids.append(grid)
    return grids


def _is_plain_list(grid: Grid) -> bool:
    """Under a single heading there may as well be a notice, or a box of links."""
    return len(grid.rows) > 2 and all(row.node.size <= 3 for row in grid.rows)


def _goes_on(earlier: Grid, grid: Grid) -> bool:
    """A header may be a table of its own, or be given only over the first of several."""
    is_near = grid.table.start - earlier.table.end <= 3 and grid.table.kind == earlier.table.kind
    return len(earlier.labels) == len(grid.rows[0].cells) and (
        not earlier.rows or (is_near and len(earlier.labels) > 2)
    )


def _are_alike(one: Grid, other: Grid) -> bool:
    mine, theirs = set(map(fold, one.labels)), set(map(fold, other.labels))
    return len(mine & theirs) >= _ALIKE * max(len(mine), len(theirs))


def _group(scene: Scene, family: list[_Table], sections: Sections) -> Group:
    entries = [entry for table in family for entry in table.entries]
    year_under = cache(sections.year_under)
    years = [year_under(*entry.section) for entry in entries]
    columns = _columns(scene, family, years)
    first = family[0]
    topic = " ".join([scene.document.text(scene.heading) if scene.heading else "", *first.entries[0].section])
    names = name_column(scene, columns, topic)
    keys: dict[str, TableColumn] = {}
    for number, column in enumerate(columns, 1):
        is_title = column is names and fold(column.label) == "title"
        label = column.label or f"column {number}"
        keys["title" if is_title else key_for(scene, label, keys)] = column
    if names is None:
        return Group([], [])
    links = own_links(scene, columns, names)
    group = signature(sorted(map(fold, first.grid.labels)))
    # Tables of one row, each under its own heading, are the fact sheets of the things that those name.
    is_sheets = len({entry.section[-1] for entry in entries if entry.section}) == len(entries) == len(family) > 2
    is_sheets = is_sheets and scene.field(names.label) != "title"
    records, blocks = [], []
    for number, entry in enumerate(entries):
        cells = {key: cell for key, column in keys.items() if (cell := column.cells[number])}
        if len(cells) < min(2, len(columns)) and not names.cells[number]:
            continue
        name = names.excerpts[number] if names.cells[number] else _NOTHING
        cells = named(cells, plain_excerpt(entry.section[-1]) if is_sheets else name, links[number])
        _add_implied(scene, cells)
        sections.add_to(cells, entry.section)
        if entry.notes:
            note = " ".join(excerpt_in(scene, note).text for note in entry.notes)
            cells[free_key("description", cells)] = Cell(note, note)
        text = " ".join(column.excerpts[number].text for column in columns if column.excerpts[number].lines)
        records.append(Record(cells, text[:RECORD_TEXT], group))
        blocks.append(Block(entry.row.node, entry.notes[-1] if entry.notes else entry.row.node))
    return Group(records, blocks, has_header=True, caption=first.grid.caption)


def _add_implied(scene: Scene, cells: dict[str, Cell]) -> None:
    """A row with a price is an offer, which may be sold, and whose title may say where it is."""
    if "price" not in cells:
        return
    title = cells["title"].text if "title" in cells else ""
    texts = [cell.text for cell in cells.values() if not cell.label]
    if stock := stated_availability(scene, texts, cells):
        set_availability(cells, stock)
    if "location" not in cells and (town := place_in_title(scene, title)):
        cells["location"] = Cell(town, title, weak=True)


def _columns(scene: Scene, family: list[_Table], years: list[int | None]) -> list[TableColumn]:
    """Like tables are read as one, their columns matched by label."""
    found: dict[tuple[str, int], tuple[str, list[Excerpt], list[bool]]] = {}
    done = 0
    for table in family:
        seen: Counter[str] = Counter()
        for place, label in enumerate(table.grid.labels):
            excerpts = [_excerpt(scene, entry.row, place, table.grid.labels) for entry in table.entries]
            if any(excerpts) and (len(found) < MOST_COLUMNS or (fold(label), seen[fold(label)] + 1) in found):
                seen[fold(label)] += 1
                _, all_rows, heads = found.setdefault(
                    (fold(label), seen[fold(label)]), (label, [_NOTHING] * len(years), [])
                )
                all_rows[done : done + len(excerpts)] = excerpts
                heads.append((cell := table.entries[-1].row.cells[place]) is not None and cell.tag == "th")
        done += len(table.entries)
    columns = (
        TableColumn(label, rows, read_column(scene, label, rows, years), all(heads))
        for label, rows, heads in found.values()
    )
    return [column for column in columns if any(column.cells)]


def _excerpt(scene: Scene, row: TableRow, place: int, labels: list[str]) -> Excerpt:
    """A cell that spans columns counts in each, unless it is a number or a name that the first of them takes."""
    cell = row.cells[place]
    if cell is None:
        return _NOTHING
    excerpt = excerpt_in(scene, cell)
    if (
        place
        and row.cells[place - 1] is cell
        and (labels[place - 1] == labels[place] or excerpt.links or row.cells[0] is cell)
    ):
        return _NOTHING
    return excerpt
