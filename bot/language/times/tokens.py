"""A text as tokens, each tagged with everything that it could mean.

A concept of `[time_words]` is a tag. So is each table `[time_TAG]`, whose keys are the tag's values.
"""

import re
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from bot.language.lexicon import Lexicon, fold
from bot.language.quantities.numerals import NumberWords

Tags = dict[str, str]

_TABLES = (
    *("weekday", "weekdays", "month", "ahead", "ordinal", "number", "unit", "short_unit", "adverb", "how_often"),
    *("part", "parts", "in_part", "today_part", "cue", "meridiem", "short_meridiem", "named_hour", "zone", "holiday"),
)
_SIGNS = {",": "comma", "-": "dash", "–": "dash", "—": "dash", ".": "dot", "/": "slash", ":": "colon", "+": "sign"}
_LEXEME = re.compile(
    r"""
      (?P<opaque> https?://\S+ | (?<![\w.+-])[\w.+-]+@[^\W\d][\w-]*\.[\w.]+ | "[^"\n]{1,300}" | “[^”\n]{1,300}”
        | [$€£\#][0-9][0-9.,]* | [0-9]{10,} )
    | (?P<date> (?:[0-9]{4}(?P<a>[-/.])[0-9]{1,2}(?P=a)[0-9]{1,2}
        | [0-9]{1,2}(?P<b>[-/.])[0-9]{1,2}(?P=b)(?:[0-9]{4}|[0-9]{2})) (?![0-9:]) (?:T(?=[0-9]))? )
    | (?P<short_date> [0-9]{1,2}/[0-9]{1,2}(?![0-9]) )
    | (?P<hm> [0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?![0-9]) )
    | (?P<decimal> [0-9]{1,4}(?:\.[0-9]{1,3}|,[0-9](?!,))(?![0-9:]) )
    | (?P<digits> [0-9]+ )
    | (?P<word> (?:[^\W\d_]|[\u0300-\u036f])+ )
    | (?P<mark> \S )
    """,
    re.VERBOSE,
)
_FRACTIONS = {"1/2": "0.5", "1/4": "0.25", "3/4": "0.75"}


@dataclass(frozen=True)
class TimeToken:
    text: str  # folded
    start: int
    end: int
    tags: Tags

    def has(self, *tags: str) -> bool:
        return any(tag in self.tags for tag in tags)


def _lex(text: str) -> list[TimeToken]:
    return [
        TimeToken(fold(match[0].replace("’", "'")), match.start(), match.end(), {str(match.lastgroup): match[0]})
        for match in _LEXEME.finditer(text)
    ]


@cache
def _zone_names() -> list[tuple[str, str, str]]:
    zones = sorted(zone for zone in available_timezones() if "/" in zone)
    cities = [("city", zone, zone.rpartition("/")[2].replace("_", " ")) for zone in zones if zone[:4] != "Etc/"]
    return [*cities, *(("zone_name", zone, zone) for zone in zones)]


class TimeVocabulary:
    """One language's words for times."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self._numbers = NumberWords(lexicon, language)
        self.is_day_first = lexicon.words("time_habits", "date_order", language)[:1] == ["day first"]
        self._ordinal_ends = {fold(end) for end in lexicon.words("time_habits", "ordinal_endings", language)}
        entries = [(tag, "", word) for tag, words in lexicon.table("time_words", language).items() for word in words]
        for tag in _TABLES:
            table = lexicon.table(f"time_{tag}", language)
            entries += [(tag, key, word) for key, words in table.items() for word in words if _fits(tag, key)]
        self.day_names = sorted({fold(word) for tag, _, word in entries if tag in ("weekday", "ahead")})
        self._phrases: dict[tuple[str, ...], Tags] = {}
        for tag, value, word in [*_zone_names(), *entries]:
            self._phrases.setdefault(tuple(token.text for token in _lex(word)), {})[tag] = value
        self._longest: dict[str, int] = {}
        for phrase in self._phrases:
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))

    def tokens(self, text: str) -> list[TimeToken]:
        lexemes = _lex(text)
        words = [lexeme.text for lexeme in lexemes]
        tokens: list[TimeToken] = []
        at = 0
        while at < len(lexemes):
            tags, end = self._phrase(words, at)
            number, number_end = self._number(lexemes, words, at)
            if number and number_end >= end:
                tags, end = {**(tags if number_end == end else {}), **number}, number_end
            if tokens and tokens[-1].end == lexemes[at].start and tokens[-1].has("amount", "hm"):
                if "short_unit" in tags:
                    tags["unit"] = tags["short_unit"]
            else:
                tags.pop("short_meridiem", None)
            tokens.append(TimeToken(" ".join(words[at:end]), lexemes[at].start, lexemes[end - 1].end, tags))
            at = end
        return tokens

    def _phrase(self, words: list[str], at: int) -> tuple[Tags, int]:
        for end in range(min(len(words), at + self._longest.get(words[at], 0)), at, -1):
            if known := self._phrases.get(tuple(words[at:end])):
                tags = dict(known)
                if "weekdays" in tags:
                    tags["weekday"] = tags["weekdays"]
                if "number" in tags:
                    tags |= _number_tags(tags["number"], "spoken")
                return tags, end
        return ({_SIGNS[words[at]]: words[at]} if words[at] in _SIGNS else {}), at + 1

    def _number(self, lexemes: list[TimeToken], words: list[str], at: int) -> tuple[Tags, int]:
        word = words[at]
        if lexemes[at].has("digits"):
            tags = _number_tags(word, "digits")
            if at + 1 < len(words) and words[at + 1] in self._ordinal_ends and lexemes[at + 1].start == lexemes[at].end:
                # A German "9." is the ninth, or nine at the end of a sentence.
                return {**(tags if words[at + 1] == "." else {"digits": word}), "ordinal": word}, at + 2
            return tags, at + 1
        if lexemes[at].has("decimal"):
            dotted = {"dotted": word} if re.fullmatch(r"[0-9]{1,2}\.[0-9]{2}", word) else {}
            return {"decimal": word, "amount": word.replace(",", "."), **dotted}, at + 1
        if lexemes[at].has("date", "short_date", "hm"):
            fraction = {"amount": _FRACTIONS[word]} if word in _FRACTIONS else {}
            return {**lexemes[at].tags, **fraction}, at + 1
        if word in self._numbers.articles or not (found := self._numbers.read(words, at)):
            return {}, at + 1
        value, end = found
        if value in (20, 30):
            after = end + (words[end : end + 1] == ["-"])
            ones = self._phrases.get(tuple(words[after : after + 1]), {}).get("ordinal", "")
            if len(ones) == 1:
                return {"ordinal": str(int(value) + int(ones))}, after + 1
        return _number_tags(f"{value:g}", "spoken"), end


def _fits(tag: str, key: str) -> bool:
    """A user's word under a key that means nothing is passed over."""
    units, parts = "second|minute|hour|day|week|fortnight|month|quarter|year", "morning|afternoon|evening|night"
    shapes = {
        "weekday weekdays": "[1-7]+",
        "month": "[1-9]|1[0-2]",
        "ahead ordinal number how_often": "[0-9]{1,2}",
        "named_hour": "1?[0-9]|2[0-4]",
        "unit short_unit adverb": units,
        "part parts in_part today_part cue": parts,
        "meridiem short_meridiem": "am|pm",
        "holiday": "[0-9]{2}-[0-9]{2}",
    }
    if tag == "zone":
        return key in ("UTC", "unclear") or any(key == zone for _, zone, _ in _zone_names())
    return any(re.fullmatch(shape, key) for tags, shape in shapes.items() if tag in tags.split())


def _number_tags(number: str, form: str) -> Tags:
    if not number.isdigit():
        return {"amount": number}
    value, is_spoken = int(number), form == "spoken"
    is_short = len(number) <= 2
    fits = {
        "hour": is_short and value <= 24,
        "minute": is_short and value < 60,
        "mm": len(number) == 2 and value < 60,
        "spoken_mm": is_spoken and 10 <= value < 60,
        "fives": value in (5, 10, 20, 25),
        "day": is_short and 1 <= value <= 31,
        "year": 1990 <= value < 2200,
        "hhmm": not is_spoken and len(number) in (3, 4) and value < 2400 and value % 100 < 60,
    }
    return dict.fromkeys(["amount", "whole", form, *(tag for tag, holds in fits.items() if holds)], number)


@cache
def _vocabularies(lexicon: Lexicon) -> list[TimeVocabulary]:
    languages = sorted(lexicon.languages, key=lambda language: language != "en")
    return [TimeVocabulary(lexicon, language) for language in languages if lexicon.table("time_words", language)]


def tokenize(text: str, lexicon: Lexicon) -> tuple[list[TimeToken], TimeVocabulary]:
    """In the language that knows most of the text, since "am" and "once" mean different things in each."""
    readings = [(vocabulary.tokens(text), vocabulary) for vocabulary in _vocabularies(lexicon)]
    return max(readings, key=lambda reading: sum(len(token.text) for token in reading[0] if token.tags))
