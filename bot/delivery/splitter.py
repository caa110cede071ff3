"""Cuts a long reply into parts that fit. Markup is made for each part afterwards, so every part is valid."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from bot.messages import Reply, Span

_JOINER = "\u200d"
_LONGEST_PART = 50_000  # above any platform's limit; keeps the search for each cut short


def split(whole: Reply, fits: Callable[[Reply], bool]) -> list[Reply]:
    """The parts' texts add up to the whole, but for white space between them. Buttons go on the last."""
    whole = replace(whole, spans=tuple(map(_named, whole.spans)))
    if fits(whole):
        return [whole]
    text, start, parts = whole.text, 0, []
    while start < len(text):
        end = _outside_mentions(whole, start, _end_of_part(whole, start, fits), fits)
        if text[start:end].strip():
            parts.append(Reply(_slice(whole, start, end)))
        start = end
    return [*parts[:-1], Reply(parts[-1].spans, whole.buttons)]


def _named(span: Span) -> Span:
    """A mention needs text to hang on, so one with no name shows the id."""
    return replace(span, text=span.user) if span.user and not span.text.strip() else span


def _outside_mentions(whole: Reply, start: int, end: int, fits: Callable[[Reply], bool]) -> int:
    """Cut in two, a mention would notify twice."""
    offset = 0
    for span in whole.spans:
        if span.user and offset < end < offset + len(span.text):
            after = offset + len(span.text)
            if offset > start:
                return offset
            return after if fits(Reply(_slice(whole, start, after), whole.buttons)) else end
        offset += len(span.text)
    return end


def _end_of_part(whole: Reply, start: int, fits: Callable[[Reply], bool]) -> int:
    text = whole.text
    ends = range(start + 1, min(len(text), start + _LONGEST_PART) + 1)
    fitting = bisect_left(ends, True, key=lambda end: not fits(Reply(_slice(whole, start, end), whole.buttons)))
    end = start + max(fitting, 1)
    if end == len(text):
        return end
    for gap in "\n ":
        if (at := text.rfind(gap, (start + end) // 2, end)) > start:
            return at + 1
    return next((at for at in range(end, start, -1) if not _inside_a_character(text, at)), end)


def _inside_a_character(text: str, at: int) -> bool:
    """Accents, skin tones and joined emoji are several code points."""
    return _JOINER in text[at - 1 : at + 1] or unicodedata.category(text[at]) in ("Mn", "Mc", "Me", "Sk")


def _slice(whole: Reply, start: int, end: int) -> tuple[Span, ...]:
    spans, offset = [], 0
    for span in whole.spans:
        if piece := span.text[max(start - offset, 0) : max(end - offset, 0)]:
            spans.append(replace(span, text=piece))
        offset += len(span.text)
    return tuple(spans)
