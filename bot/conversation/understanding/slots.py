"""Fits a sentence to an example that has slots, such as "save this view as {name}"."""

import re
from collections.abc import Iterator, Sequence

from bot.conversation.understanding.examples import WORK_SLOT, ExampleSlot
from bot.conversation.understanding.terms import Dialect, SentenceTerm

Filled = dict[str, tuple[int, int]]  # each slot's first term, and the one after its last

_LONGEST_REFERENCE = 8  # terms
_SHAPES = {"word": re.compile(r"\S+"), "number": re.compile(r"[0-9]{1,9}"), "address": re.compile(r"[^\s.]+\.\S+")}


def fillings(
    parts: Sequence[SentenceTerm | ExampleSlot], terms: Sequence[SentenceTerm], dialect: Dialect, at: int = 0
) -> Iterator[Filled]:
    """Every way to do it. Padding may be added, and articles left out; all other words must be there, in order."""
    if not parts:
        if not any(term.weight and term.key not in dialect.keys("closing") for term in terms[at:]):
            yield {}
        return
    part, rest = parts[0], parts[1:]
    if isinstance(part, ExampleSlot):
        for end in _ends(part, terms, at, dialect, is_last=not rest):
            for filled in fillings(rest, terms, dialect, end):
                yield {part.field: (at, end)} | filled
        if _opens_with_padding(terms, at) and part.field != WORK_SLOT:
            yield from fillings(parts, terms, dialect, at + 1)
        return
    for position in range(at, len(terms)):
        if terms[position].key == part.key:
            yield from fillings(rest, terms, dialect, position + 1)
            return
        if terms[position].weight:
            break
    if not part.weight and part.key in dialect.keys("optional"):
        yield from fillings(rest, terms, dialect, at)


def text_of(text: str, terms: Sequence[SentenceTerm], start: int, end: int) -> str:
    """As it was typed, with its quotes and signs."""
    first = terms[start - 1].end if start else 0
    last = terms[end].start if end < len(terms) else len(text)
    return text[first:last].lstrip(" ,:\n").rstrip(" ,:.!?\n")


def _ends(
    slot: ExampleSlot, terms: Sequence[SentenceTerm], start: int, dialect: Dialect, *, is_last: bool
) -> Sequence[int]:
    if slot.field == WORK_SLOT:
        return range(min(start + _LONGEST_REFERENCE, len(terms)), start - 1, -1)
    if start == len(terms):
        return ()
    if slot.shape:
        return [start + 1] if _SHAPES[slot.shape].fullmatch(terms[start].word) else ()
    end = len(terms)
    while end > start and terms[end - 1].key in dialect.keys("closing"):
        end -= 1
    if is_last:
        return [end] if end > start else ()
    return range(start + 1, end + 1)


def _opens_with_padding(terms: Sequence[SentenceTerm], end: int) -> bool:
    """Up to and including that term."""
    return end < len(terms) and not any(term.weight for term in terms[: end + 1])
