"""Dates that a sentence labels by its verb: "was founded in 1987", "Entries close on 3 May 2027"."""

import re
from collections.abc import Container, Iterable

from bot.extraction.fields.labels import DATE_FIELDS, key_for
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.language.pages.dates import find_dates

_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b(?![.,]\d| ?[€$£%])")
_PARTICIPLE = re.compile(r"\w{3,}(?:ed|[ai]d[oa]|ée?)|(?:ge|er)\w{3,}t")
_LONGEST_TEXT = 400
_WORDS_BEFORE = 3


def stated_dates(scene: Scene, texts: Iterable[str], known: dict[str, Cell]) -> dict[str, Cell]:
    """Each under the word that leads up to it."""
    cells: dict[str, Cell] = {}
    labels = {cell.label.lower() for cell in known.values()}
    for whole in texts:
        text = whole[:_LONGEST_TEXT]
        if " " not in text or not _YEAR.search(text):
            continue
        dates = find_dates(text, scene.vocabulary.lexicon, day_first="/" not in text or scene.day_first)
        found = [(each.at, Cell(each.start, "", kind="date", end=each.end)) for each in dates]
        years = (
            year for year in _YEAR.finditer(text) if not any(each.at[0] <= year.start() < each.at[1] for each in dates)
        )
        for (start, end), cell in (*found, *((year.span(), Cell(float(year[0]), "")) for year in years)):
            if (label := _verb(scene, text[:start], labels)) is not None:
                labels.add(label.lower())
                cell.label, cell.text = label, text[text.rfind(label, 0, start) : end]
                cells[key_for(scene, label, known.keys() | cells.keys())] = cell
    return cells


def _verb(scene: Scene, before: str, taken: Container[str]) -> str | None:
    vocabulary = scene.vocabulary
    for word in reversed(before.split()[-_WORDS_BEFORE:]):
        if "before_date" in vocabulary.says(word):
            continue
        names_a_time = scene.field(word) in ("year", *DATE_FIELDS) or "dated" in vocabulary.says(word)
        is_verb = word.isalpha() and (names_a_time or _PARTICIPLE.fullmatch(word.lower()))
        return word if is_verb and word.lower() not in taken else None
    return None
