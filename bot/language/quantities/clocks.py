"""Figures such as "3:47" and "9.30 pm". Only what is asked of them tells a time of day from a length of time."""

import re
from collections.abc import Iterator

MINUTES_A_DAY = 1440

_ELAPSED = re.compile(r"(?<![\d:])(?:(\d{1,3}):(?=\d\d:))?(\d{1,3}):([0-5]\d(?:\.\d{1,3})?)(?![\d:])")
_IN_LETTERS = re.compile(r"(?<![\w.])(?:(\d{1,3}) ?h ?)?(\d{1,3}) ?m(?:in)? ?([0-5]?\d(?:\.\d{1,3})?) ?s(?:ec)?\b")
_HALF = r"\s?([ap])\.?m\b"
_CLOCK = re.compile(
    rf"(?<![\d:.,])([01]?\d|2[0-4])"
    rf"(?:(?:[:.]([0-5]\d))?{_HALF}|[:h]([0-5]\d)(?::[0-5]\d)?(?!\d)|(?:\.([0-5]\d))?\s?(?:uhr|o'clock)\b)",
    re.IGNORECASE,
)
_LATER_HALF = re.compile(rf"\s?(?:[-–—]|to)\s?(\d\d?)(?:[:.]\d\d)?{_HALF}", re.IGNORECASE)


def elapsed_minutes(text: str) -> Iterator[tuple[float, int, int]]:
    """Each "3:47", "2:09:30" or "2m 21s" in minutes, with its place in the text."""
    for pattern in (_ELAPSED, _IN_LETTERS):
        for found in pattern.finditer(text):
            yield 60 * int(found[1] or 0) + int(found[2]) + float(found[3]) / 60, *found.span()


def times_of_day(text: str) -> Iterator[tuple[int, int, int]]:
    """Each in minutes after midnight, with its place in the text. "2:00-3:30 pm" starts in the afternoon."""
    for found in _CLOCK.finditer(text):
        hour, half = int(found[1]), found[3]
        if not half and (later := _LATER_HALF.match(text, found.end())) and hour % 12 <= int(later[1]) % 12:
            half = later[2]
        if half and hour <= 12:
            hour = hour % 12 + 12 * (half.lower() == "p")
        yield 60 * hour + int(found[2] or found[4] or found[5] or 0), *found.span()
