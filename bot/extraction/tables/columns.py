"""Types a table's columns, each as a whole, and tells which one names the rows."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from bot.extraction.fields.excerpts import Excerpt
from bot.extraction.fields.forms import Hints, as_date, as_number, as_words, flag_cell, linked
from bot.extraction.fields.labels import hints_of, labelled_cell
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.extraction.weights import NameColumn
from bot.language.pages.dates import is_day_first
from bot.language.pages.fields import dimension_of
from bot.language.phrases import plain_words
from bot.language.quantities.units import dimension_of_unit

_SAMPLED = 200
_MOST, _FEW = 0.6, 0.25  # shares of a column's cells
_DECIMAL_POINT = re.compile(r"\d\.(?:\d\d?|\d{4,})(?![\d.])|(?<![\d.,])0\.\d")
_GROUPING_POINT = re.compile(r"\d\.\d{3}[.,]\d|\d,\d\d?(?!\d)")
_COUNT = re.compile(r"\d[\d.,]* ([^\W\d]+)(?:$| \()")
_SCORE = re.compile(r"(\d{1,3}(?:[.,]\d\d?)?) ?(/|out of) ?(5|10|20|100)")
_SEVERAL = re.compile(r"\d{1,2}(?:/\d{1,2})+")
_MARKS = {"y": True, "x": True, "•": True, "●": True, "n": False}
_LONG_NAME = 70
_ABOUT_THE_THING = frozenset({"location", "region", "country", "type", "date", "description", "language"})


@dataclass(slots=True)
class TableColumn:
    label: str
    excerpts: list[Excerpt]  # by row
    cells: list[Cell | None]
    heads_rows: bool  # its cells are `th`


def read_column(scene: Scene, label: str, excerpts: list[Excerpt], years: list[int | None]) -> list[Cell | None]:
    """What most of its cells are settles the doubtful ones. `years` are for dates that give none."""
    hints = _hints(scene, label, [excerpt.text[:40] for excerpt in excerpts[:_SAMPLED]])
    dated = {year: hints._replace(year=year) for year in set(years)}
    cells = [
        labelled_cell(scene, label, excerpt, dated[year]) if excerpt else None
        for excerpt, year in zip(excerpts, years, strict=True)
    ]
    if marks := _as_marks(label, excerpts, cells):
        return marks
    cells = _as_scores(cells) or cells
    if _are_counts(cells):
        cells = [_as_count(scene, cell, each, hints) for cell, each in zip(cells, excerpts, strict=True)]
    cells = _with_several_numbers(cells)
    forms = Counter(form_of(cell) for cell in cells if cell)
    shares = {form: count / forms.total() for form, count in forms.items()}
    for row, cell in enumerate(cells):
        if cell and shares[form_of(cell)] < 1 and not _SEVERAL.fullmatch(cell.text):
            better = _like_the_rest(scene, cell, excerpts[row], dated[years[row]], shares)
            if better:
                better.label, cells[row] = label, linked(better, excerpts[row])
    return cells


def form_of(cell: Cell) -> str:
    if isinstance(cell.value, float):
        return "number"
    return "text" if cell.kind in (None, "list") else str(cell.kind)


def name_column(scene: Scene, columns: list[TableColumn], topic: str) -> TableColumn | None:
    """`topic` is what the page and the table's headings say that it lists."""
    about = {word[:5] for word in plain_words(topic) if len(word) > 3}
    scores: list[float] = []
    words_before = 0
    for column in columns:
        score, is_words = _score_as_names(scene, column, about)
        scores.append(score - NameColumn.EACH_TO_THE_LEFT * min(words_before, 4) - NameColumn.TIE * len(scores))
        words_before += is_words
    return columns[scores.index(max(scores))] if columns else None


def _score_as_names(scene: Scene, column: TableColumn, about: set[str]) -> tuple[float, bool]:
    cells = [cell for cell in column.cells[:_SAMPLED] if cell]
    if not cells:
        return -NameColumn.WORDS * 10, False
    rows = min(len(column.cells), _SAMPLED)
    words = sum(form_of(cell) == "text" and any(map(str.isalpha, cell.text)) for cell in cells) / len(cells)
    distinct = len({(cell.text, cell.link) for cell in cells}) / rows
    length = sum(len(cell.text) for cell in cells) / len(cells)
    field, label = scene.field(column.label), plain_words(column.label)
    is_name = field == "title" or any(scene.field(word) == "title" for word in label[-1:])
    score = NameColumn.WORDS * words + NameColumn.DISTINCT * distinct
    score += NameColumn.LINKED * len({cell.link for cell in cells} - {None}) / rows
    score += NameColumn.ROW_HEADER * column.heads_rows * (words > _MOST)
    score += NameColumn.CALLED_NAME * is_name * distinct * (1 if field else 0.5)
    is_topic = any(word[:5] in about for word in label[-1:])
    is_attribute = (field in _ABOUT_THE_THING and not is_topic) or "remarks" in scene.vocabulary.says(column.label)
    score += NameColumn.TOPIC * is_topic * distinct
    score -= NameColumn.LONG * (length > _LONG_NAME) + NameColumn.SHORT * (length < 4)
    score -= NameColumn.ATTRIBUTE * is_attribute
    score -= NameColumn.AMOUNT * (bool(field and dimension_of(field)) and field != "year")
    score -= NameColumn.CONTROL * all("chore" in scene.vocabulary.says(cell.text) for cell in cells[:5])
    return score, words > _MOST and distinct > _MOST


def _hints(scene: Scene, label: str, texts: list[str]) -> Hints:
    hints, joined = hints_of(scene, label), "\n".join(texts)
    has_point = (scene.language == "en" or _DECIMAL_POINT.search(joined)) and not _GROUPING_POINT.search(joined)
    is_money = dimension_of(scene.field(label) or "") == "money" or "€" in joined
    day_first = is_day_first(texts)
    return hints._replace(
        day_first=hints.day_first if day_first is None else day_first,
        has_decimal_point=bool(has_point) and (not is_money or _DECIMAL_POINT.search(joined) is not None),
    )


def _as_scores(cells: list[Cell | None]) -> list[Cell | None] | None:
    """Marks on one scale: "3.5/5". A column of "3/5" and "4/5" alone may be of days in May."""
    found = [_SCORE.fullmatch(cell.text) if cell else None for cell in cells]
    scores = [each for each in found if each]
    if len(scores) < _MOST * sum(map(bool, cells)) or len({each[3] for each in scores}) != 1:
        return None
    if all(each[1].isdigit() and each[2] == "/" and int(each[3]) <= 12 for each in scores):
        return None
    return [
        Cell(float(score[1].replace(",", ".")), cell.text, label=cell.label, link=cell.link) if cell and score else cell
        for cell, score in zip(cells, found, strict=True)
    ]


def _with_several_numbers(cells: list[Cell | None]) -> list[Cell | None]:
    """Among whole numbers, "4/9" is two of them."""
    if sum(cell.text.isdecimal() for cell in cells if cell) <= _MOST * sum(map(bool, cells)):
        return cells
    return [
        Cell(cell.text, cell.text, label=cell.label, kind="list", items=tuple(cell.text.split("/")))
        if cell and _SEVERAL.fullmatch(cell.text) and not cell.unit
        else cell
        for cell in cells
    ]


def _are_counts(cells: list[Cell | None]) -> bool:
    """Numbers with the same few words after them: "120 Spaces", "98.1 FM"."""
    texts = [cell.text for cell in cells[:_SAMPLED] if cell]
    endings = [found[1] for found in map(_COUNT.match, texts) if found]
    return len(endings) > max(len(texts) / 2, 2) and len(set(endings)) <= min(len(endings) / 3, 3)


def _as_count(scene: Scene, cell: Cell | None, excerpt: Excerpt, hints: Hints) -> Cell | None:
    number = as_number(scene, excerpt, hints, among_words=True) if cell and form_of(cell) == "text" else None
    return replace(number, label=cell.label) if number and cell else cell


def _as_marks(label: str, excerpts: list[Excerpt], cells: list[Cell | None]) -> list[Cell | None] | None:
    """A column of "Y" and "N", or of ticks alone. Where only the yeses are marked, a blank is a no."""
    said: list[bool | None] = []
    for excerpt, cell in zip(excerpts, cells, strict=True):
        mark = cell.value == "yes" if cell and cell.kind == "flag" else _MARKS.get(excerpt.text.lower())
        if mark is None and cell:
            return None
        said.append(mark)
    if True not in said or not label:
        return None
    has_ticks = any(cell and cell.kind == "flag" and cell.value == "yes" for cell in cells)
    said = [mark and not (has_ticks and each.text.lower() == "x") for mark, each in zip(said, excerpts, strict=True)]
    blank_is_no = False not in said
    flags: list[Cell | None] = []
    for mark, excerpt, cell in zip(said, excerpts, cells, strict=True):
        is_blank = mark is None and excerpt.text in ("", "-", "–", "—")
        flag = flag_cell(cell.text if cell else excerpt.text, is_yes=bool(mark))
        flag.label = label
        flags.append(flag if mark is not None or (is_blank and blank_is_no) else None)
    return flags


def _like_the_rest(scene: Scene, cell: Cell, excerpt: Excerpt, hints: Hints, shares: dict[str, float]) -> Cell | None:
    form = form_of(cell)
    if form == "text" and shares.get("date", 0) >= _FEW and (date := as_date(scene, excerpt, hints, among_words=True)):
        return date
    if form == "text" and shares.get("number", 0) + shares.get("date", 0) >= _MOST:
        return as_number(scene, excerpt, hints, among_words=True)
    # Among words, "1984", "No" and '7" single' are words too.
    is_worded = cell.text[-1:].isalpha() and not scene.vocabulary.unit(cell.text.rpartition(" ")[2])
    is_stray = shares.get("text", 0) > (_FEW if is_worded else _MOST) and (is_worded or shares[form] < _FEW / 2)
    is_amount = dimension_of(scene.field(cell.label) or "") or dimension_of_unit(cell.unit) == "money"
    is_doubtful = (form == "number" and not is_amount) or (form == "flag" and shares[form] < _FEW / 2)
    return as_words(excerpt) if is_doubtful and is_stray and excerpt.lines else None
