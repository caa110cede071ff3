"""The value of a number in digits or in words."""

import re
from collections.abc import Sequence

from bot.language.lexicon import Lexicon, fold

_SPACES = re.compile(r"[ '’]")
_NUMERAL = re.compile(r"[0-9]+(?:[.,' ’][0-9]+)*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[.,][0-9]{2,3})*[.,][0-9]{3}")  # also the Indian 12,34,567
_MOST_DIGITS = 15
VULGAR_FRACTIONS = {fold("½"): 0.5, fold("¼"): 0.25, fold("¾"): 0.75}


def numeral_value(numeral: str, decimal_mark: str | None = None) -> float | None:
    """Read digits in any locale; None for a date or a code. `decimal_mark` settles only "1.250" and "1,250"."""
    if numeral in VULGAR_FRACTIONS:
        return VULGAR_FRACTIONS[numeral]
    if len(numeral) > _MOST_DIGITS + 6 or not _NUMERAL.fullmatch(numeral):
        return None
    if numeral.isdigit():
        return float(numeral) if len(numeral) <= _MOST_DIGITS else None
    digits = _SPACES.sub("", numeral)
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0:
        return float(digits)
    whole, mark, tail = digits[:last], digits[last], digits[last + 1 :]
    if mark in whole:
        return _ungrouped(digits)
    if not whole.isdigit():
        value = _ungrouped(whole)
        return None if value is None else float(f"{value:.0f}.{tail}")
    if mark != decimal_mark and digits == numeral and _GROUPED.fullmatch(digits):
        return float(whole + tail)
    return float(f"{whole}.{tail}")


def _ungrouped(digits: str) -> float | None:
    if not _GROUPED.fullmatch(digits) or ("." in digits and "," in digits):
        return None
    return float(digits.replace(".", "").replace(",", ""))


def numeric_table(lexicon: Lexicon, table: str, language: str) -> dict[str, float]:
    """Words by the number that they stand for. A key that is no number is passed over."""
    return {
        fold(word): float(key)
        for key, words in lexicon.table(table, language).items()
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", key)
        for word in words
    }


class NumberWords:
    """One language's numbers in words: "two hundred and fifty", "half a million", "zweihunderttausend"."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self.values = numeric_table(lexicon, "numbers", language)
        grammar = lexicon.table("quantities", language)
        self.articles = {fold(word) for word in grammar.get("one", [])}
        self._joiners = {fold(word) for word in grammar.get("and", [])}
        parts = sorted([*self.values, *self.articles, *self._joiners], key=lambda word: (-len(word), word))
        self._part = re.compile("|".join(map(re.escape, parts))) if parts else None

    def may_start(self, word: str) -> bool:
        return word in self.articles or bool(self._parts(word))

    def read(self, words: Sequence[str], start: int) -> tuple[float, int] | None:
        """The longest number that starts here, and the position after it."""
        best = (1.0, start + 1) if words[start] in self.articles else None
        parts: list[str] = []
        for position in range(start, min(len(words), start + 16)):
            word = words[position]
            if word in self.articles and word not in self.values:
                if best and 0 < best[0] < 1:
                    best = (best[0], position + 1)  # "half an acre"
                continue
            if parts and (word in self._joiners or word == "-"):
                continue
            more = self._parts(word)
            if not more or (value := self._total([*parts, *more])) is None:
                break
            parts += more
            best = (value, position + 1)
        return best

    def _parts(self, word: str) -> list[str]:
        if word in self.values:
            return [word]
        if len(word) < 9 or self._part is None or not self._part.match(word):
            return []
        parts = self._part.findall(word)
        if "".join(parts) != word:
            return []
        parts = [part for part in parts if part not in self._joiners]
        for n in range(len(parts) - 1):
            # German and Dutch say the ones before the tens.
            if self.values.get(parts[n], 1) < 10 and 20 <= self.values.get(parts[n + 1], 1) < 100:
                parts[n], parts[n + 1] = parts[n + 1], parts[n]
        return parts

    def _total(self, parts: list[str]) -> float | None:
        total = group = 0.0
        room = float("inf")  # what is added next must be smaller: "twenty five", but not "two three"
        for part in parts:
            value = self.values.get(part, 1)
            if value >= 1000:
                total, group = ((total + group) * value, 0) if 0 < total < value else (total + (group or 1) * value, 0)
                room = value
            elif value == 100 and group < 20:
                group, room = (group or 1) * 100, 100
            elif value < room:
                group += value
                room = 100 if value >= 100 else 10 if value >= 20 and value % 10 == 0 else 1 if value >= 1 else 0
            else:
                return None
        return total + group
