"""Values that a sentence labels: "was founded in 1987", "Designed by Ada Quill", "with 5 kilns"."""

import re
from collections.abc import Container, Iterable, Iterator

from bot.extraction.fields.forms import PHONE
from bot.extraction.fields.labels import DATE_FIELDS, key_for
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.language.pages.dates import find_dates

_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b(?![.,]\d| ?[€$£%])")
_PARTICIPLE = re.compile(r"\w{3,}(?:ed|[ai]d[oa]|ée?)|(?:ge|er)\w{3,}t")
_WORD = r"(?:(?:Dr|Mr|Mrs|Ms|Prof|St|[A-Z])\.|[A-ZÀ-Þ][\w'’-]*)"
_BY = re.compile(r"[a-zé\d] [a-z]{2,4} [A-ZÀ-Þ]")
_CREDIT = re.compile(
    rf"\b(([^\W\d]{{3,}})(?: in \d{{4}})? ([a-z]{{2,4}})):? "
    rf"({_WORD}(?: (?:(?:and|&|de|del|van|von|der) )?{_WORD}){{0,5}})"
)
_MAY_STATE = re.compile(r"\d|days?\b| [a-z]{2,4}:? [A-ZÀ-Þ]")
_DIGIT = re.compile(r"\d")
_EXTENT = re.compile(r"(?<![\w.,-])(\d[\d.,]{0,8}[ -]?[a-z]{1,10})[ -]([a-z]{4,5})\b")
_EXTENTS = {"so_long": "length", "so_high": "height", "so_wide": "width", "so_deep": "depth"}
_SINCE_VERSION = re.compile(r"\b(\w{3,12}ed in|[Ss]ince|New in) (?:version |(?=v))(v?\d{1,3}(?:\.\d{1,3}){1,2})\b")
_COUNT = re.compile(
    r"(?:^|[,.;|·•] |\(|([a-z] ))(?!(?:19|20)\d\d )"
    r"(\d[\d,.]{0,10}k?) ([a-zà-ÿ]{3,20})(?=$|[,.;)]| [|·•]| and )"
)
_PHONE = re.compile(rf"(?<![\w.,-])(?:{PHONE.pattern})(?![\w-])")
_MEETING = re.compile(
    r"\b(on|[Ee]very) ((?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?)\b(?: at (\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d))?"
)
_LONGEST_TEXT, _SHORT_SENTENCE = 400, 40
_WORDS_BEFORE = 3
_OPENING = 20  # characters


def stated_cells(scene: Scene, texts: list[str], known: dict[str, Cell]) -> dict[str, Cell]:
    texts = [text for text in texts if " " in text and _MAY_STATE.search(text, 0, _LONGEST_TEXT)]
    if not texts:
        return {}
    cells = _stated_dates(scene, texts, known)
    labels = {cell.label.lower() for cell in known.values()}
    for text in texts:
        for cell in _stated(scene, text[:_LONGEST_TEXT]):
            field = scene.field(cell.label)
            if cell.label.lower() not in labels and not _is_known(cell, known.get(field or cell.label)):
                labels.add(cell.label.lower())
                cells[key_for(scene, cell.label, known.keys() | cells.keys())] = cell
    return cells


def _is_known(cell: Cell, known: Cell | None) -> bool:
    return known is not None and (known.value == cell.value or cell.label in ("phone", "day", "time"))


def _stated(scene: Scene, text: str) -> Iterator[Cell]:
    yield from _credits(scene, text)
    if "day" in text and (meeting := _MEETING.search(text)) and (meeting[1] != "on" or meeting[2][-1] == "s"):
        yield Cell(meeting[2], meeting[0], weak=True, label="day")
        if meeting[3]:
            yield Cell(meeting[3], meeting[0], weak=True, label="time")
    if _DIGIT.search(text):
        yield from _counts(scene, text)
        if ". " in text and (phone := _PHONE.search(text)) and "fax" not in text[: phone.start()][-8:].lower():
            yield Cell(phone[0], phone[0], label="phone", kind="phone")
        yield from _extents(scene, text)
        yield from (Cell(found[2], found[0], label=found[1]) for found in _SINCE_VERSION.finditer(text))


def _extents(scene: Scene, text: str) -> Iterator[Cell]:
    for found in _EXTENT.finditer(text):
        field = next((_EXTENTS[each] for each in scene.vocabulary.says(found[2]) if each in _EXTENTS), None)
        if field and (amounts := scene.quantities(found[1])) and amounts[0].dimension == "length":
            yield Cell(amounts[0].value, found[0], amounts[0].unit, label=field)


def _credits(scene: Scene, text: str) -> Iterator[Cell]:
    if not _BY.search(text):
        return
    for found in _CREDIT.finditer(text):
        is_verb = _PARTICIPLE.fullmatch(found[2].lower()) or "credited" in scene.vocabulary.says(found[2])
        if "by" not in scene.vocabulary.says(found[3]):
            continue
        name = found[4].removesuffix(".")
        if is_verb:
            yield Cell(name, found[0], label=f"{found[2]} {found[3]}")
        elif found.start() <= _OPENING and " " in name:  # "A lecture by Ada Quill"
            yield Cell(name, found[0], weak=True, label="person")


def _counts(scene: Scene, text: str) -> Iterator[Cell]:
    """Sure only in a clause that is nothing else."""
    for found in _COUNT.finditer(text):
        noun, amounts = found[3], scene.quantities(found[2])
        noun += "s" * (found[2] == "1" and scene.language == "en" and noun[-1] != "s")
        is_noun = noun[-1] == "s" or scene.language != "en"
        if (
            is_noun
            and amounts
            and not (scene.vocabulary.unit(noun) or scene.vocabulary.says(noun) or scene.field(noun))
        ):
            yield Cell(amounts[0].value, f"{found[2]} {found[3]}", weak=bool(found[1]), label=noun)


def _stated_dates(scene: Scene, texts: Iterable[str], known: dict[str, Cell]) -> dict[str, Cell]:
    """Each under the word that leads up to it."""
    cells: dict[str, Cell] = {}
    labels = {cell.label.lower() for cell in known.values()}
    for whole in texts:
        text = whole[:_LONGEST_TEXT]
        if not _YEAR.search(text):
            continue
        dates = find_dates(text, scene.vocabulary.lexicon, day_first="/" not in text or scene.day_first)
        found = [(each.at, Cell(each.start, "", kind="date", end=each.end)) for each in dates]
        years = (
            year for year in _YEAR.finditer(text) if not any(each.at[0] <= year.start() < each.at[1] for each in dates)
        )
        for (start, end), cell in (*found, *((year.span(), Cell(float(year[0]), "")) for year in years)):
            if (label := _verb(scene, text[:start], labels)) is not None:
                if "date" in known and known["date"].value == cell.value and len(text) < _SHORT_SENTENCE:
                    known["date"].weak = False  # the sentence says little else
                labels.add(label.lower())
                cell.label, cell.text = label, text[text.rfind(label, 0, start) : end]
                cells[key_for(scene, label, known.keys() | cells.keys())] = cell
    return cells


def _verb(scene: Scene, before: str, taken: Container[str]) -> str | None:
    vocabulary = scene.vocabulary
    words = before.split()
    if len(words) > 1 and "copula" in vocabulary.says(words[-1]):  # "The closing date is"
        names = (" ".join(words[-1 - count : -1]) for count in (2, 1))
        return next((name for name in names if scene.field(name) in DATE_FIELDS and name.lower() not in taken), None)
    for word in reversed(words[-_WORDS_BEFORE:]):
        if "before_date" in vocabulary.says(word):
            continue
        names_a_time = scene.field(word) in ("year", *DATE_FIELDS) or "dated" in vocabulary.says(word)
        is_verb = word.isalpha() and (names_a_time or _PARTICIPLE.fullmatch(word.lower()))
        return word if is_verb and word.lower() not in taken else None
    return None
