"""Names the columns of a list that have no label, by what the whole column or the rest of the page shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.extraction.fields.forms import flag_cell
from bot.extraction.fields.labels import free_key
from bot.extraction.fields.places import names_a_place
from bot.extraction.fields.sorts import are_authors, person_in
from bot.extraction.html.tree import HEADINGS, Block, Node
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene
from bot.extraction.vocabulary import name_words
from bot.language.lexicon import fold

_Column = list[tuple[Record, Cell]]

_SAMPLED = 24
_MOST, _SOME = 0.7, 0.2
_LONGEST_VALUE, _LONGEST_CAPTION = 40, 30
_MOST_OPTIONS, _MOST_MARKS = 60, 3
_MARK = re.compile(r"[^\W\d]{4,20}(?:[ -][^\W\d]{1,20}){0,2}")
_GUESSED = "guessed person"  # until every column has been seen, since another may be surer
_KEPT = ("tags", "location")  # beside the name that the page gives them
_FURNITURE = frozenset({"side", "frame", "control", "title"})


def name_columns(scene: Scene, records: list[Record], blocks: list[Block]) -> None:
    _name_citations(scene, records)
    _join_split_columns(records)
    has_prices = any("price" in record.cells for record in records)
    columns: dict[str, _Column] = defaultdict(list)
    for record in records:
        for key, cell in list(record.cells.items()):
            if has_prices and _is_unnamed(key, cell) and "no_charge" in scene.vocabulary.says(cell.text):
                record.cells.setdefault("price", Cell(0.0, record.cells.pop(key).text))
            elif (
                _is_unnamed(key, cell)
                or key in ("tags", "user")
                or (key == "location" and not cell.label and "," not in cell.text)
            ):
                columns[key].append((record, cell))
    for key, column in columns.items():
        if key == "tags":
            _name_marks(key, column, records)
        if key in _KEPT or not (_name_people(scene, column) or _name_marks(key, column, records)):
            _name_by_page(scene, key, column, records, blocks)
        _name_rooms(scene, column)
        if key not in _KEPT and 2 * sum(_is_institution(scene, cell) for _, cell in column[:_SAMPLED]) > len(
            column[:_SAMPLED]
        ):
            for record, cell in column:
                record.cells.setdefault("affiliation", cell)
    for cells in (record.cells for record in records):
        if (guess := cells.pop(_GUESSED, None)) and "author" not in cells:
            cells.setdefault("person", guess)


def _is_institution(scene: Scene, cell: Cell) -> bool:
    return "(" not in cell.text and "institution" in scene.vocabulary.mentions(cell.text)


def _join_split_columns(records: list[Record]) -> None:
    """Only some jobs are known to be jobs, and only long texts to be descriptions. The rest stand in their place."""
    counts = Counter(key for record in records for key in record.cells)
    unnamed = [key for key, _ in counts.most_common() if key.startswith("text ")]
    for sort in ("role", "licence", "format", "department", "description"):
        lacking = [record.cells for record in records if sort not in record.cells] if counts[sort] else []
        if not lacking or counts[sort] < _SOME * len(records):
            continue
        for key in unnamed:
            having = [cells for cells in lacking if key in cells]
            if len(having) == counts[key] >= _MOST * len(lacking):
                for cells in having:
                    cells[sort] = cells.pop(key)
                break


def _name_marks(key: str, column: _Column, records: list[Record]) -> bool:
    """Where only some cards have a text, and nearly always the same one, it says that they are so: "(unmaintained)"."""
    marks = {cell.text for _, cell in column}
    if len(column) >= _MOST * len(records) or len(marks) > _MOST_MARKS or any(cell.link for _, cell in column):
        return False
    is_state = key == "tags" or all(words.isupper() or words.endswith("ed") for words in marks)
    if not all(map(_MARK.fullmatch, marks)) or not (is_state or len(column) > len(marks) == 1):
        return False
    for record, cell in column:
        if key != "tags":
            del record.cells[key]
        record.cells.setdefault(free_key(fold(cell.text), ()), flag_cell(cell.text, is_yes=True))
    return True


def _name_rooms(scene: Scene, column: _Column) -> None:
    """Any one "Town Hall" may be anything, but a few that the entries share are a programme's rooms."""
    names = {cell.text for _, cell in column}
    if not 1 < len(names) <= min(len(column) / 2, _SAMPLED):
        return
    if 2 * sum("room" in scene.vocabulary.mentions(name) for name in names) >= len(names):
        for record, cell in column:
            record.cells.setdefault("room", Cell(cell.text, cell.text))


def _is_unnamed(key: str, cell: Cell) -> bool:
    return key.partition(" ")[0] == "text" and not cell.label and isinstance(cell.value, str)


def _name_citations(scene: Scene, records: list[Record]) -> None:
    """In a dated entry, the words after a run of authors say where the work appeared."""
    if len(records) < 2 or not all(map(_is_dated, records[:3])):
        return
    if sum(_cited(scene, record, least=2) is not None for record in records[:6]) < min(len(records), 6) / 2:
        return
    for record in records:
        if (key := _cited(scene, record, least=1)) is None:
            continue
        cells = record.cells
        if key != "author" and "author" in cells:
            cells["text"] = cells.pop("author")  # a journal's name may look like a person's
        cells["author"] = authors = cells.pop(key)
        after = record.text.partition(authors.text[-_LONGEST_VALUE:])[2] or record.text
        spare = (key for key, cell in cells.items() if _is_unnamed(key, cell) or key == "periodical")
        if venue := next((key for key in spare if cells[key].text in after or len(authors.text) > 250), None):
            cell = cells.pop(venue)
            cells["journal"] = Cell(cell.items[0] if cell.items else cell.value, cell.text)


def _is_dated(record: Record) -> bool:
    return "year" in record.cells or "date" in record.cells


def _cited(scene: Scene, record: Record, least: int) -> str | None:
    """The key of its authors, if there are at `least` so many."""
    for key, cell in sorted(record.cells.items(), key=lambda pair: -pair[1].text.count(",")):
        is_free = key in ("author", "description") or _is_unnamed(key, cell)
        if (
            is_free
            and cell.text.count(",") + (" and " in cell.text) >= least - 1
            and are_authors(scene, cell.text, is_expected=least == 1)
        ):
            return key
    return None


def _name_people(scene: Scene, column: _Column) -> bool:
    sample = [found for _, cell in column[:_SAMPLED] if (found := person_in(scene, cell.text))]
    names = {name: is_known for name, _, is_known in sample}
    if len(sample) < _MOST * len(column[:_SAMPLED]):
        return False
    if sum(names.values()) < _SOME * len(names):
        _guess_people(scene, column, list(names))
        return False
    for record, cell in column:
        if "person" not in record.cells and (found := person_in(scene, cell.text)):
            cells = record.cells
            cells["person"] = Cell(found[0], cell.text, weak=True, link=cell.link)
            if found[1] and not scene.vocabulary.says(found[1]):
                cells.setdefault("affiliation", Cell(found[1], cell.text, weak=True))
            for key in [key for key, other in cells.items() if key != "person" and _is_copy(key, other, found[0])]:
                del cells[key]
    return True


def _guess_people(scene: Scene, column: _Column, names: list[str]) -> None:
    """Names that vary, and are no firms' or places', may stand in for a person that is asked for."""
    others = sum(bool(scene.vocabulary.mentions(name)) or names_a_place(name) for name in names)
    if 2 * len(names) > len(column[:_SAMPLED]) > 2 and others < _SOME * len(names):
        for record, cell in column:
            name, body, _ = person_in(scene, cell.text) or (cell.text, "", False)
            record.cells.setdefault(_GUESSED, Cell(name, cell.text, weak=True))
            if "institution" in scene.vocabulary.mentions(body):
                record.cells.setdefault("affiliation", Cell(body, cell.text, weak=True))


def _is_copy(key: str, cell: Cell, name: str) -> bool:
    """The same words, unnamed or taken for a firm."""
    return (_is_unnamed(key, cell) and cell.value == name) or (key == "company" and cell.weak and name in cell.text)


def _name_by_page(scene: Scene, key: str, column: _Column, records: list[Record], blocks: list[Block]) -> None:
    """A filter, a box of categories or a card's own attribute may offer the same values under a name."""
    values = {_plain(item) for _, cell in column for item in cell.items or (cell.text,) if len(item) <= _LONGEST_VALUE}
    if not values or len(values) > _MOST_OPTIONS or 2 * len(column) < len(records):
        return
    offers = (*_in_attributes(blocks), *_in_forms(scene))
    least = max(_MOST * len(values), 1 + (len(records) > 1))
    name = next((name for name, options in offers if len(values & options) >= least), None)
    if name is None and 1 < len(values) < _MOST * len(column):
        name = _over_filters(scene, values, blocks)
    name = " ".join(word for word in name_words(name or "") if word not in ("filter", "field", "id", "target", "by"))
    if (
        not name
        or scene.field(name) in ("title", "link")
        or scene.vocabulary.says(name)
        or scene.vocabulary.named(name) & _FURNITURE
    ):
        return
    for record, cell in column:
        if name not in record.cells:
            record.cells[free_key(name, ())] = cell if key in _KEPT else record.cells.pop(key, cell)


def _plain(text: str) -> str:
    return fold(text.partition(" (")[0]).replace("-", " ")


def _in_attributes(blocks: list[Block]) -> Iterator[tuple[str, set[str]]]:
    for name in blocks[0].first.attributes:
        if name.startswith("data-"):
            yield name.removeprefix("data-"), {_plain(block.first.get(name)[:_LONGEST_VALUE]) for block in blocks}


def _in_forms(scene: Scene) -> Iterator[tuple[str, set[str]]]:
    for form in scene.document.forms:
        for choice in form.choices:
            yield choice.name, {_plain(option.label) for option in choice.options}


def _over_filters(scene: Scene, values: set[str], blocks: list[Block]) -> str | None:
    """The caption before the links, buttons or checkboxes that have these words."""
    pieces = scene.document.pieces
    outside = (*range(blocks[0].start), *range(blocks[-1].end, len(pieces)))
    lengths = {len(value) for value in values}
    fitting = (at for at in outside if len(pieces[at].text.partition(" (")[0]) in lengths)
    found = [at for at in fitting if _plain(pieces[at].text) in values]
    if len(found) < max(_MOST * len(values), 2):
        return None
    path = pieces[found[0]].node.path
    for piece in reversed(pieces[max(found[0] - _MOST_OPTIONS, 0) : found[0]]):
        if piece.node.path != path and piece.text[0].isalpha():
            is_caption = _captions(piece.node) or piece.text[-1] == ":"
            return piece.text if is_caption and len(piece.text) <= _LONGEST_CAPTION else None
    return None


def _captions(node: Node) -> bool:
    return node.tag in ("legend", "summary", "strong", "b", "dt") or (node.tag in HEADINGS and node.tag != "h1")
