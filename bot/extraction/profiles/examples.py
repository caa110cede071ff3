"""Finds a model's example among a record's texts, and lists the rules that would read it there."""

import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

from bot.extraction.fields.values import cell_for, fits
from bot.extraction.page import Cell
from bot.extraction.profiles.knowledge import How, Rule
from bot.extraction.profiles.rules import NAMED, amounts, counted, is_measured, starts_as_number, words_cell
from bot.extraction.profiles.slots import Slot, Slots
from bot.extraction.scene import Scene
from bot.language.lexicon import fold

HOWS: tuple[How, ...] = get_args(How)

_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"(?<![^\W\d_])\d+(?:[ .,'’]\d+)*")
_LEAD = re.compile(r"(?:[^\W\d_]{1,30}[.:]? |[^\w\s] ?)$")
_TAIL = re.compile(r" ?[^\w\s]| [^\W\d_]{1,30}")
_LONGEST_EXAMPLE = 300
_LONGEST_STAND_IN = 80
_MOST_FINDS = 40


class Find(NamedTuple):
    rule: Rule
    slot: Slot
    cell: Cell
    whole: bool  # the example is all of the text, not words picked out of it


def locate(scene: Scene, record: Slots, field: str, example: str) -> list[Find]:
    """Empty if the example isn't among the record's texts, or can't be a value of this field."""
    example = " ".join(example[:_LONGEST_EXAMPLE].split())
    search = _amount_finds if is_measured(field) else _word_finds
    finds: list[Find] = []
    for how in HOWS:
        for slot in record.every(how):
            for find in search(scene, field, example, slot) if len(finds) < _MOST_FINDS else ():
                if rule := counted(scene, record, find.rule, find.cell):
                    finds.append(find._replace(rule=rule))
    return finds


def squashed(text: str) -> str:
    return "".join(_WORD.findall(fold(text)))


def _amount_finds(scene: Scene, field: str, example: str, slot: Slot) -> Iterator[Find]:
    if slot.how == "element" or not any(map(str.isdigit, slot.text)):
        return
    example = example.rpartition(": ")[2]
    stated = scene.quantities(example)
    fit = [found for found in stated if found.unit is None or fits(field, found, example)]
    if stated and not fit:
        return
    meant = next((found for found in fit if found.unit), fit[0] if fit else None)
    written = _NUMBER.search(example, meant.start if meant else 0)
    digits = squashed(written[0]) if written else None
    for amount in amounts(scene, field, slot):
        if (meant and meant.value == amount.cell.value) or digits == f"{amount.cell.value:.12g}".replace(".", ""):
            for lead in dict.fromkeys(("", amount.lead)):
                rule = Rule(field=field, how=slot.how, where=slot.where, lead=lead, tail=amount.tail)
                yield Find(rule, slot, amount.cell, whole=len(slot.text) <= len(example) + 12)


def _word_finds(scene: Scene, field: str, example: str, slot: Slot) -> Iterator[Find]:
    words = squashed(example.partition(": ")[2] or example)
    if words and words in squashed(f"{slot.label} {slot.text}") and squashed(example) != squashed(slot.label):
        for digits in (None,) if slot.how in NAMED else (None, starts_as_number(slot.text)):
            yield from _cuts(scene, Rule(field=field, how=slot.how, where=slot.where, digits=digits), example, slot)


def _cuts(scene: Scene, uncut: Rule, example: str, slot: Slot) -> Iterator[Find]:
    """The whole text if that is the example; else the example's part of it, and the whole text as a second best."""
    field, unlabelled = uncut.field, example.partition(": ")[2]
    cell = words_cell(scene, uncut, slot)
    if cell and _says_the_same(scene, field, cell, slot, (example, unlabelled)):
        yield Find(uncut, slot, cell, whole=True)
    elif span := _span(slot.text, squashed(unlabelled)) or _span(slot.text, squashed(example)):
        before, after = _LEAD.search(slot.text[: span[0]]), _TAIL.match(slot.text, span[1])
        cut = uncut.model_copy(update={"lead": before[0] if before else "", "tail": after[0] if after else ""})
        part = words_cell(scene, cut, slot)
        if part and squashed(str(part.value)) == squashed(slot.text[span[0] : span[1]]):
            yield Find(cut, slot, part, whole=False)
        if cell and isinstance(cell.value, str) and len(slot.text) <= _LONGEST_STAND_IN:
            yield Find(uncut.model_copy(update={"weak": not slot.plain}), slot, cell, whole=False)


def _says_the_same(scene: Scene, field: str, cell: Cell, slot: Slot, wordings: tuple[str, ...]) -> bool:
    shown = (squashed(slot.text), squashed(f"{slot.label} {slot.text}"))
    for wording in filter(None, wordings):
        if squashed(wording) in shown or (wording[-1] == "…" and shown[0].startswith(squashed(wording))):
            return True
        if (given := cell_for(scene, field, wording)) and given.value == cell.value:
            return True
    return False


def _span(text: str, words: str) -> tuple[int, int] | None:
    """Where whole words of the text spell the example."""
    found = list(_WORD.finditer(text)) if words else []
    for first, opening in enumerate(found):
        spelled = ""
        for word in found[first:]:
            spelled += squashed(word[0])
            if spelled == words:
                return opening.start(), word.end()
            if not words.startswith(spelled):
                break
    return None
