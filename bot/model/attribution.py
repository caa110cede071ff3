"""Tells which parts of a text are about which of the things that it names, by their names and its headings alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.extraction.things.passage import sentences_of
from bot.model.quotes import Quotable, Span

_Part = tuple[int | None, int, int]  # a thing, if any, and a span

_SHORTEST_NAME = 4  # letters of the first word, by which a text may go on to call a thing
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_LABELLED = re.compile(r"[^:.]{1,40}:")
_BODY = 9  # the rank of a line that is no heading


class TextParagraph(NamedTuple):
    text: str
    rank: int = 0  # of a heading


class _Mention(NamedTuple):
    start: int
    end: int
    thing: int


def passages_of(
    paragraphs: Sequence[TextParagraph], names: Sequence[str], small_words: frozenset[str]
) -> list[list[Span]]:
    """For each name, its spans in the paragraphs joined by newlines. No two things share a character.

    A paragraph that names nothing goes with the heading above it. With no such heading it goes with the paragraph
    before, unless it opens with what may be another name.
    """
    text = "\n".join(paragraph.text for paragraph in paragraphs)
    mentions, common = _mentions(text, names), small_words | set(filter(str.islower, _FIRST_WORD.findall(text)))
    spans: list[list[Span]] = [[] for _ in names]
    section: tuple[int, int] | None = None  # the thing that the heading above names, and that heading's rank
    last: int | None = None
    start = 0
    for paragraph in paragraphs:
        end = start + len(paragraph.text)
        here = [each for each in mentions if start <= each.start < end]
        named = {each.thing for each in here}
        if paragraph.rank and (len(named) == 1 or paragraph.rank <= (section[1] if section else _BODY)):
            section, last = (min(named), paragraph.rank) if len(named) == 1 else None, None
        opening = _FIRST_WORD.match(paragraph.text)
        goes_on = not opening or opening[0].lower() in common or _LABELLED.match(paragraph.text)
        owner = last if last is not None and (goes_on or section) else section[0] if section else None
        # A lone name takes its paragraph from the start: "Founded in 2019, Acme...".
        parts: list[_Part] = [(owner, start, end)]
        if here:
            parts = list(_parts(paragraph.text, start, here, owner if section else None))
        for thing, first, stop in parts:
            if thing is not None:
                _extend(spans[thing], first, stop)
        last, start = section[0] if section else parts[-1][0], end + 1
    return spans


def _parts(text: str, offset: int, mentions: list[_Mention], owner: int | None) -> Iterator[_Part]:
    """A sentence goes with the last name so far. One with several names is cut before each."""
    position = 0
    if owner is None and len({each.thing for each in mentions}) == 1:
        owner = mentions[0].thing
    for sentence in sentences_of(text):
        start = offset + (position := text.index(sentence, position))
        end, position = start + len(sentence), position + len(sentence)
        inside = [each for each in mentions if start <= each.start < end]
        cuts = [start, *(each.start for each in inside[1:]), end]
        things: list[int | None] = [each.thing for each in inside]
        for thing, (first, stop) in zip(things or [owner], pairwise(cuts), strict=True):
            yield (owner := thing), first, stop


def _mentions(text: str, names: Sequence[str]) -> list[_Mention]:
    """By its whole name, or by its first word where that is its alone and never in small letters."""
    quotable, firsts = Quotable(text), [name.split()[0] for name in names]
    found = [_Mention(*span, thing) for thing, name in enumerate(names) for span in quotable.spans(name)]
    for thing, first in enumerate(firsts):
        spans = list(quotable.spans(first)) if len(first) >= _SHORTEST_NAME and firsts.count(first) == 1 else []
        if not any(text[start].islower() for start, _ in spans):
            found += [_Mention(*span, thing) for span in spans]
    kept: list[_Mention] = []
    for mention in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _extend(spans: list[Span], start: int, end: int) -> None:
    if spans and start - spans[-1][1] <= 1:
        start = spans.pop()[0]
    spans.append((start, end))
