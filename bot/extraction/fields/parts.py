"""Cuts a line of unlabelled text into the values that stand side by side in it."""

import re

from bot.extraction.fields.excerpts import Excerpt
from bot.extraction.fields.values import date_in, without_ornaments
from bot.extraction.scene import Scene

PARTS = re.compile(r" ?[|·•] ?| [-–—] ")
PROSE = 90  # characters
_BARS = re.compile(r" ?[|·•] ?")
_BRACKETS = re.compile(r"(?<=[)\]]) (?=[(\[])")
_AFTER_DATE = re.compile(r": | [-–—] (?=[^\W\d]+\b(?! \d))")
_WHEN_AND_WHERE = re.compile(r"([^|·•]{0,30}\d(?: ?[ap]m)?),? at ([A-Z][^|·•.]{2,50})")
# A year or a sum between commas, which are then no address's or date's.
_FIGURE_PART = re.compile(r"(?<!\d), (?:(?:1[5-9]|20)\d\d|[€$£]\d[\d.,]*)(?:, |\)?$)")


def has_parts(text: str) -> bool:
    return ":" in text or PARTS.search(text) is not None or (", " in text and _FIGURE_PART.search(text) is not None)


def parts_of(scene: Scene, excerpt: Excerpt) -> list[Excerpt]:
    texts = [without_ornaments(each) for each in _split(scene, excerpt.text) if not each.endswith(":")]
    texts = [each.rstrip("([").lstrip(")]").strip() for each in texts]
    texts = [each[1:-1] if each[:1] + each[-1:] in ("()", "[]") else each for each in texts if each]
    texts = [part for each in texts for part in (each.split(", ") if _is_by_commas(scene, each) else [each])]
    return [
        Excerpt([each], [link for link in excerpt.links if link[0] in each], excerpt.stamp if len(texts) == 1 else "")
        for each in texts
        if each
    ]


def _split(scene: Scene, text: str) -> list[str]:
    if len(text) > 2 * PROSE:
        return [text]
    if text.count(" / ") > 1:
        return text.split(" / ")
    if " at " in text and (found := _WHEN_AND_WHERE.fullmatch(text)):
        return [found[1], found[2]]
    if text[:1].isdigit() and not _BARS.search(text):  # its dash may be a range's
        found = _AFTER_DATE.search(text)
        is_dated = found and date_in(scene, text[: found.start()]) == text[: found.start()]
        return [text[: found.start()], *PARTS.split(text[found.end() :])] if found and is_dated else [text]
    parts = PARTS.split(text)
    return [each for part in parts for each in _BRACKETS.split(part)] if text.startswith(("(", "[")) else parts


def _is_by_commas(scene: Scene, text: str) -> bool:
    is_terse = ", " in text and len(text) <= PROSE and text[-1] != "."
    return is_terse and _FIGURE_PART.search(text) is not None and not date_in(scene, text)
