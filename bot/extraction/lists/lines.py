"""Lists whose entries are single lines of text: "Mill Pond – Ely, 1987"."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

from bot.extraction.fields.claims import filled
from bot.extraction.fields.excerpts import Excerpt, excerpt_between, plain_excerpt
from bot.extraction.fields.forms import Hints, typed
from bot.extraction.fields.labels import free_key, hints_of, key_for, labelled_cell
from bot.extraction.fields.measures import field_among
from bot.extraction.fields.places import place_in
from bot.extraction.fields.statements import stated_cells
from bot.extraction.fields.unlabelled import cells_by_form
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import CONTENT, Block, Node
from bot.extraction.lists.groups import MAX_RECORDS, RECORD_TEXT, Group, signature
from bot.extraction.lists.lookalikes import is_parted
from bot.extraction.lists.naming import name_columns
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene, host_of

_STRONG_BREAK = re.compile(r" ?[|·•] ?| [-–—] |—|; | ?\(|\)[,.:]? ?")
_FIRST_BREAK = re.compile(r": |, ")
_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])\.(?: |$)")  # not that of "St. Ives"
_HOURS = re.compile(r",? (?:[^\W\d]{1,2} )?([012]?\d)h([0-5]\d)?\b[^.|]{0,15}(?=\.)")  # the first of "17h et 20h30"
_LABELLED = re.compile(r"([^\W\d][^:,]{1,24}): (.+)")
_NUMBERING = re.compile(r"^(?:\d{1,3}[.)]|[-–•*]) +")
_FEWEST, _FEWEST_BARE = 4, 8
_MOST_PIECES, _LONGEST_LINE = 10, 400
_MOST_NAME_WORDS, _PROSE_WORDS = 10, 7
_SAMPLED = 16
_BEFORE_DATE = 12  # characters, for a weekday or the first of two days
_MOST = 0.7  # of the entries


def line_group(scene: Scene, nodes: list[Node], least: float) -> Group | None:
    """The longest such list in the page's content, if it has at `least` so many pieces of text."""
    runs = _with_diary_joined(scene, _runs(scene, nodes))
    runs = [run for run in runs if sum(block.end - block.start for block in run) >= least]
    runs = sorted((run for run in runs if not _are_bare_links(run)), key=len, reverse=True)
    return next(filter(None, (_read(scene, run[:MAX_RECORDS]) for run in runs[:3] if len(run) >= _FEWEST)), None)


def _runs(scene: Scene, nodes: list[Node]) -> list[list[Block]]:
    """List items and paragraphs of one line, and the lines between line breaks."""
    document, pieces = scene.document, scene.document.pieces
    runs: dict[tuple[int, str], list[Block]] = defaultdict(list)
    broken = Counter(node.parent for node in nodes if node.tag == "br" and node.zone is CONTENT)
    for node in nodes:
        if not node.size or node.zone is not CONTENT:
            continue
        breaks = node.size if node.tag == "pre" else broken[node]
        if breaks and (breaks >= _FEWEST - 1 or _is_dated(scene, Block(node, node))):
            lines = [list(line) for _, line in groupby(range(node.start, node.end), lambda at: pieces[at].line)]
            runs[node.index, "br"] += (_line(node, line[0], line[-1] + 1) for line in lines)
        elif node.tag in ("li", "p") and node.size <= _MOST_PIECES and document.chars(node) <= _LONGEST_LINE:
            is_line = pieces[node.start].line == pieces[node.end - 1].line
            # The facts of a card are its own, and no entries of the page.
            is_among_others = node.parent and node.parent.size > 2 * node.size
            is_entry = is_among_others or (node.tag == "li" and _stands_alone(scene, node))
            if is_line and is_entry and not document.is_jump(node):
                runs[node.path, node.kind].append(Block(node, node))
    return list(runs.values())


def _stands_alone(scene: Scene, item: Node) -> bool:
    """Whether a line is an entry even in a list of one or two."""
    return item.size == 1 and (is_parted(scene.document.pieces[item.start].text) or _is_dated(scene, Block(item, item)))


def _with_diary_joined(scene: Scene, runs: list[list[Block]]) -> list[list[Block]]:
    """Lines that open with a date are one list, though each year or month has a paragraph of its own."""
    diary: dict[int, Block] = {}
    others = []
    for run in runs:
        if sum(_is_dated(scene, block) for block in run[:_SAMPLED]) >= _MOST * len(run[:_SAMPLED]):
            diary |= {block.start: block for block in run}
        else:
            others.append(run)
    return [*others, [diary[start] for start in sorted(diary)]]


def _is_dated(scene: Scene, block: Block) -> bool:
    return _end_of_date(scene, scene.document.pieces[block.start].text) > 0


def _end_of_date(scene: Scene, text: str) -> int:
    """Of the one that opens the text; else 0."""
    if not any(map(str.isdigit, text[: 2 * _BEFORE_DATE])):
        return 0
    dates = scene.vocabulary.dates_in(text[: 5 * _BEFORE_DATE])
    is_opening = dates and dates[0].at[0] <= _BEFORE_DATE and ":" not in text[: dates[0].at[0]]
    return dates[0].at[1] if is_opening else 0


def _are_bare_links(blocks: list[Block]) -> bool:
    """These are read as cards."""
    return all(block.first.size == 1 and block.first.end_anchor > block.first.first_anchor for block in blocks)


def _line(holder: Node, start: int, end: int) -> Block:
    block = Block(holder, holder)
    block.start, block.end = start, end
    return block


def _read(scene: Scene, blocks: list[Block]) -> Group | None:
    if not _are_entries(scene, [_split(scene, block) for block in blocks[:_SAMPLED]], blocks[0].first.tag):
        return None
    sections, group = Sections(scene, blocks), Group([], [])
    for block in blocks:
        excerpt, (name, parts) = excerpt_between(scene, block.start, block.end), _split(scene, block)
        if len(parts) == 1 and _is_dated(scene, block) and _ends_in_place(scene, name):
            name, parts = name.partition(", ")[0], [*parts, name]  # it says only when and where
        if (
            not _is_name(name)
            or scene.field(name) == "title"
            or (not parts and block.first.tag == "p" and excerpt.text[-1] in ".:!?")
        ):
            continue
        section = sections.at(block.start)
        link = next((url for text, url in excerpt.links if text and text in name and url.startswith("http")), None)
        hints = Hints(day_first=scene.day_first, year=sections.year_under(*section))
        cells = {"title": Cell(name, name, link=link)} | _cells(scene, parts, excerpt, hints)
        if link:
            cells["link"] = Cell(link, name)
        if outside := next((url for _, url in excerpt.links if url[0] == "h" and host_of(url) != scene.host), None):
            cells = filled(cells, {"website": Cell(outside, outside, weak=True, kind="link", link=outside)})
        cells |= stated_cells(scene, parts, cells)
        sections.add_to(cells, section)
        group.records.append(Record(cells, excerpt.text[:RECORD_TEXT], signature(["line", blocks[0].first.tag])))
        group.blocks.append(block)
    _fill_venues(group.records)
    if group.records:
        name_columns(scene, group.records, group.blocks)
    return group


def _fill_venues(records: list[Record]) -> None:
    """Where most dated lines name a place, the other lines' spare words are one that the gazetteer lacks."""
    dated = [record.cells for record in records if "date" in record.cells]
    if sum("location" in cells for cells in dated) >= _MOST * len(records):
        for cells in dated:
            if "location" not in cells and "text" in cells:
                cells["location"] = replace(cells.pop("text"), weak=True, kind=None, items=())


def _split(scene: Scene, block: Block) -> tuple[str, list[str]]:
    """The name, which is linked, stressed or first, and the other parts."""
    document = scene.document
    text = _NUMBERING.sub("", excerpt_between(scene, block.start, block.end).text)
    inner = [
        piece
        for piece in document.pieces[block.start : block.end]
        if piece.node.tag in ("a", "b", "strong", "i", "em", "cite")
    ]
    name = inner[0].text.strip(" :,.–—-") if inner else ""
    before, _, after = text.partition(name) if name else ("", "", "")
    if name and (not any(map(str.isalpha, before)) or _is_moment(scene, before.strip(" :,–—-"))):
        return name, _parts(before) + _parts(after)
    if end := _end_of_date(scene, text):
        hours = _HOURS.match(text, end)
        after = text[hours.end() if hours else end :]
        if after.startswith(".") and (rest := _parts(_FULL_STOP.sub(" | ", after))):
            return rest[0], [text[:end], *([f"{hours[1]:0>2}:{hours[2] or '00'}"] if hours else []), *rest[1:]]
        text = text[:end] + _FULL_STOP.sub(" | ", text[end:])
    parts = _parts(text)
    found = _FIRST_BREAK.search(parts[0]) if parts and not _is_moment(scene, parts[0]) else None
    if found and (len(parts) == 1 or found[0] == ": "):
        parts[:1] = parts[0][: found.start()], parts[0][found.end() :]
    at = int(len(parts) > 1 and _is_moment(scene, parts[0]))
    return (parts[at].strip('"“”'), parts[:at] + parts[at + 1 :]) if parts else ("", [])


def _parts(text: str) -> list[str]:
    return [part for each in _STRONG_BREAK.split(text) if (part := each.strip(' :,.–—-"“”'))]


def _is_moment(scene: Scene, text: str) -> bool:
    """A chronicle's lines open with a year, a date or a time."""
    if not any(map(str.isdigit, text)):
        return False
    return any(
        key in ("date", "year", "time") for key, _ in cells_by_form(scene, plain_excerpt(text), Hints(year=2000))
    )


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and text.count(" ") < _MOST_NAME_WORDS and text[-1] != ":"


def _are_entries(scene: Scene, lines: list[tuple[str, list[str]]], tag: str) -> bool:
    """As opposed to sentences, steps, or the labels and values of one thing."""
    names = [name for name, _ in lines if _is_name(name) and not name[0].islower()]
    # One act may play on many days.
    unlike = {
        (name, parts[0] if parts and _end_of_date(scene, parts[0]) else "") for name, parts in lines if name in names
    }
    if len(unlike) < _MOST * len(lines) or sum(scene.field(name) is not None for name in names) > len(lines) / 6:
        return False
    wordy = sum(sum(word.islower() for word in name.split()) > max(name.count(" ") / 2, 2) for name in names)
    counted = sum(name[0].isdigit() for name in names)
    if wordy + counted > len(names) / 3:
        return False
    has_parts = sum(bool(parts) for _, parts in lines) >= _MOST * len(lines)
    return has_parts or (tag != "p" and len(lines) >= _FEWEST_BARE)


def _cells(scene: Scene, parts: list[str], line: Excerpt, hints: Hints) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    clauses = (clause for text in parts for clause in (_FULL_STOP.split(text) if ": " in text else [text]) if clause)
    for part in (each for text in clauses for each in _by_commas(scene, text, hints)):
        word, _, name = part.partition(" ")
        if name[:1].isupper() and name.count(" ") < _PROSE_WORDS and "by" in scene.vocabulary.says(word):
            cells.setdefault("author", Cell(name, part))
            continue
        excerpt = Excerpt([part], [link for link in line.links if link[0] and link[0] in part])
        if found := _LABELLED.fullmatch(part):
            excerpt.lines = [found[2]]
            if cell := labelled_cell(scene, found[1], excerpt, hints_of(scene, found[1])):
                cells[key_for(scene, found[1], cells)] = cell
            continue
        for key, cell in cells_by_form(scene, excerpt, hints):
            cells[free_key(key or _key_of(scene, cell), cells)] = cell
    return cells


def _by_commas(scene: Scene, text: str, hints: Hints) -> list[str]:
    """Numbers and dates stand apart. Words stay together, as in "Ely, England"."""
    if ", " not in text or text.count(" ") > 3 * _PROSE_WORDS or _is_moment(scene, text):
        return [text]
    runs = groupby(text.split(", "), lambda part: part if ": " in part or _is_figure(scene, part, hints) else None)
    return [", ".join(run) for _, run in runs]


def _is_figure(scene: Scene, text: str, hints: Hints) -> bool:
    cell = typed(scene, plain_excerpt(text), hints)
    return cell is not None and (isinstance(cell.value, float) or cell.kind not in (None, "list"))


def _ends_in_place(scene: Scene, text: str) -> bool:
    """As a venue with its town does."""
    venue, _, town = text.rpartition(", ")
    return venue[:1].isupper() and text.count(" ") <= 2 * _PROSE_WORDS and place_in(scene, town) is not None


def _key_of(scene: Scene, cell: Cell) -> str:
    if isinstance(cell.value, float):
        amounts = scene.quantities(cell.text)
        counted = cell.text.rpartition(" ")[2]
        field = field_among((), amounts[0])[0] if amounts else None
        return field or (counted if counted.isalpha() else "number")
    if cell.kind == "link":
        return "website"
    if place_in(scene, cell.text) or _ends_in_place(scene, cell.text):
        cell.kind, cell.items = None, ()
        return "location"
    return "description" if cell.text.count(" ") >= _PROSE_WORDS else "text"
