"""Dates and date ranges as pages write them: "7–9 May 2027", "3. März 2021", "2019-04-01", "04/01/2019".

A text becomes a string with one letter for each token, and the forms of a date are patterns over those letters.
"""

import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold

_SHORTEST_ABBREVIATION = 3
_LAST_SHORT_YEAR = 49  # '49 is 2049, and '50 is 1950
_YEAR = r"(?:1\d|2[01])\d\d"
_TOKEN = re.compile(
    rf"""
      (?P<iso> {_YEAR}(?P<a>[-/.])\d\d?(?P=a)\d\d?(?!\d) (?:T\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?)? )
    | (?P<numeric> \d\d?(?:(?P<b>[-/.])\d\d?(?P=b)(?:{_YEAR}|\d\d)|\.\ \d\d?\.\ {_YEAR}) (?!\d|[-/.]\d\d?(?![\d/.])) )
    | (?P<dashed> \d\d?[-/][^\W\d_]{{3,9}}[-/](?:{_YEAR}|\d\d)(?!\w) )
    | (?P<year_month> (?:{_YEAR}-(?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])/{_YEAR}) (?![\w-]) )
    | (?P<day_month> \d\d?\.\d\d?\.(?!\d) )
    | (?P<time> (?:\d\d?(?:[:h]\d\d){{1,2}}(?:\ ?[ap]\.?m\b\.?)?|\d\d?(?:\.\d\d)?\ ?[ap]\.?m\b\.?)
        (?:\ ?[+-]\d{{4}}\b)? )
    | (?P<year> {_YEAR}(?!\w|[.,]\d) | ['’]\d\d(?!\w) )
    | (?P<day> (?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th|er|º|°)?(?!\w|[.,]\d{{1,3}}(?!\d)) )
    | (?P<word> [^\W\d_]+ )
    | (?P<dash> [-–—−‑~→]+ )
    | (?P<other> \d[\w.,]* | [^\s,.] )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERS = re.compile(r"\d+")
_DIGIT = re.compile(r"\d")
_IN_FIGURES = re.compile(r"\d[-/.] ?\d\d?[-/.]|\d{4}-[01]\d\b|\d/\d{4}")
_WORD = re.compile(r"[^\W\d_]{3,}")
_SLASHED = re.compile(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)\2(?:\d{4}|\d\d)(?![\d/])")
# D is a day, M a month, Y a year, N a whole date in figures, P a month and year in figures, Q a day and month in
# figures, - joins the ends of a range and & the days of a list.
_WHOLE = "N|DMY|MDY|YMD|MY|P|YM(?![DY])"
_WITH_YEAR = rf"(?:{_WHOLE})-(?:{_WHOLE})|(?:DM|MD|Q|D)[-&](?:N|DMY|MDY)|D+[-&]DMY|MD+[-&]DY|M-MY|{_WHOLE}"
_FORMS = re.compile(_WITH_YEAR)
_FORMS_WITHOUT_YEAR = re.compile(rf"{_WITH_YEAR}|(?:DM|D)[-&]DM|MD[-&]M?D|DM|MD")
# "out of 5" is no day in October.
_DOUBTFUL = re.compile(r"[^\W\d]+ (?:of|de) \d\d?|\d\d? (?:out|set|ago)|(?:out|set|ago) \d\d?")
_CLOCK_RANGE = re.compile(r"T-T")
_ZONE = re.compile(r"[A-Z]{1,3}T|UTC|Z")


class DateSpan(NamedTuple):
    start: str  # ISO, as exact as the text is: "2027-05-07" or "2027-05"
    end: str | None  # of a range
    at: tuple[int, int]  # where it stands in the text


class _Token(NamedTuple):
    letter: str
    start: int
    end: int
    year: int = 0
    month: int = 0
    day: int = 0


def find_dates(text: str, lexicon: Lexicon, *, day_first: bool = True, year: int | None = None) -> list[DateSpan]:
    """Every date and range in a text. A bare year is none.

    `day_first` settles "04/01/2019". A date with no year counts only if `year` supplies one.
    """
    spans = _spans(_tokens(text, lexicon, day_first), year) if _may_hold_date(text, lexicon) else []
    return [span for span in spans if not _DOUBTFUL.fullmatch(text, *span.at)]


def parse_date(text: str, lexicon: Lexicon, *, day_first: bool = True, year: int | None = None) -> DateSpan | None:
    """The date or range that the whole text is. A weekday and a time of day may stand beside it."""
    if not _may_hold_date(text, lexicon):
        return None
    tokens = _tokens(text, lexicon, day_first)
    if len(spans := _spans(tokens, year)) != 1:
        return None
    start, end = spans[0].at
    is_whole = all(start <= token.start < end or token.letter in "-|" for token in tokens)
    return spans[0] if is_whole else None


def bounds(iso: str) -> tuple[date, date]:
    """The first and last day of "2027", "2027-05" or "2027-05-07"."""
    year, month, day = (*map(int, iso.split("-")), 0, 0)[:3]
    return date(year, month or 1, day or 1), date(year, month or 12, day or monthrange(year, month or 12)[1])


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Whether these texts write "31/12/2020" or "12/31/2020"; None if none of them shows it."""
    for text in texts:
        for first, _, second in _SLASHED.findall(text):
            if (int(first) > 12) != (int(second) > 12):
                return int(first) > 12
    return None


def month_named(word: str, lexicon: Lexicon) -> int | None:
    letter, number = _words(lexicon).get(fold(word).rstrip("."), ("x", 0))
    return number if letter == "M" else None


def weekday_named(word: str, lexicon: Lexicon) -> int | None:
    """Monday is 1."""
    return _weekdays(lexicon).get(fold(word).rstrip("."))


def _may_hold_date(text: str, lexicon: Lexicon) -> bool:
    """A quick test that spares most texts the rest."""
    if not _DIGIT.search(text):
        return False
    return bool(_IN_FIGURES.search(text)) or not _months(lexicon).isdisjoint(_WORD.findall(fold(text)))


def _tokens(text: str, lexicon: Lexicon, day_first: bool) -> list[_Token]:
    """Weekdays, times of day and words such as "of" are left out."""
    words = _words(lexicon)
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "word":
            letter, month = words.get(fold(match[0]), ("x", 0))
            if tokens and tokens[-1].letter == "T" and _ZONE.fullmatch(match[0]):
                continue
            if letter:
                tokens.append(_Token(letter, *match.span(), month=month))
        else:
            tokens.append(_figures(match, lexicon, day_first))
    letters = _CLOCK_RANGE.sub("TTT", "".join(token.letter for token in tokens))
    return [token for token, letter in zip(tokens, letters, strict=True) if letter != "T"]


def _figures(match: re.Match[str], lexicon: Lexicon, day_first: bool) -> _Token:
    text, (start, end) = match[0], match.span()
    numbers = [int(number[:4]) for number in _NUMBERS.findall(text)]
    match match.lastgroup:
        case "iso":
            return _Token("N", start, end, *numbers[:3])
        case "numeric":
            day, month, year = numbers
            if "." in text and year < 100 and len(text) < len("01.02.03"):
                return _Token("x", start, end)  # a version: 1.2.10
            if month > 12 or (day <= 12 and not day_first and "." not in text):
                day, month = month, day
            return _Token("N", start, end, _full_year(year), month, day)
        case "dashed":
            named = month_named(re.split("[-/]", text)[1], lexicon)
            return _Token("N" if named else "x", start, end, _full_year(numbers[1]), named or 0, numbers[0])
        case "year_month":
            return _Token("P", start, end, max(numbers), min(numbers))
        case "day_month":
            return _Token("Q", start, end, 0, numbers[1], numbers[0])
        case "year":
            return _Token("Y", start, end, _full_year(numbers[0]))
        case "day":
            return _Token("D", start, end, day=numbers[0])
        case "time":
            return _Token("T", start, end)
        case "dash":
            return _Token("-", start, end)
    return _Token("&" if text in "&+/" else "|" if text in "()[]|·•@:" else "x", start, end)


def _full_year(year: int) -> int:
    if year >= 100:
        return year
    return year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def _spans(tokens: list[_Token], year: int | None) -> list[DateSpan]:
    forms = _FORMS_WITHOUT_YEAR if year else _FORMS
    matches = forms.finditer("".join(token.letter for token in tokens))
    return [span for match in matches if (span := _span(tokens[match.start() : match.end()], year or 0))]


def _span(tokens: list[_Token], default_year: int) -> DateSpan | None:
    """Each end of a range takes what it leaves unsaid from the other."""
    cut = next((index for index, token in enumerate(tokens) if token.letter in "-&"), None)
    first = _parts(tokens[:cut])
    last = first if cut is None else _parts(tokens[cut:])
    start = (first[0] or last[0] or default_year, first[1] or last[1], first[2])
    end = (last[0] or start[0], last[1] or start[1], last[2])
    if start > end and not first[0] and start[1] > end[1]:  # over the new year
        if last[0]:
            start = (start[0] - 1, *start[1:])
        else:
            end = (end[0] + 1, *end[1:])
    start_iso, end_iso = _iso(*start), _iso(*end)
    if start_iso is None or end_iso is None:
        return None
    at = (tokens[0].start, tokens[-1].end)
    if start_iso > end_iso:  # "Room 12 - 3 May 2027"
        return DateSpan(end_iso, None, (tokens[(cut or 0) + 1].start, at[1]))
    return DateSpan(start_iso, end_iso if end != start else None, at)


def _parts(tokens: list[_Token]) -> tuple[int, int, int]:
    return (
        next((token.year for token in tokens if token.year), 0),
        next((token.month for token in tokens if token.month), 0),
        next((token.day for token in tokens if token.day), 0),
    )


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        whole = date(year, month, day or 1).isoformat()
    except ValueError:
        return None
    return whole if day else whole[:7]


def _names(lexicon: Lexicon, *tables: str) -> dict[str, int]:
    """Full names, and every start of one that can mean nothing else: "sept", "févr"."""
    names = {fold(word): int(key) for name in tables for key, words in lexicon.table(name).items() for word in words}
    starts: dict[str, set[int]] = {}
    for word, number in names.items():
        for length in (_SHORTEST_ABBREVIATION, _SHORTEST_ABBREVIATION + 1):
            starts.setdefault(word[:length], set()).add(number)
    return {start: min(numbers) for start, numbers in starts.items() if len(numbers) == 1} | names


@lru_cache(maxsize=LEXICONS_KEPT)
def _weekdays(lexicon: Lexicon) -> dict[str, int]:
    return _names(lexicon, "time_weekday", "date_weekday")


@lru_cache(maxsize=LEXICONS_KEPT)
def _months(lexicon: Lexicon) -> frozenset[str]:
    return frozenset(word for word, (letter, _) in _words(lexicon).items() if letter == "M")


@lru_cache(maxsize=LEXICONS_KEPT)
def _words(lexicon: Lexicon) -> dict[str, tuple[str, int]]:
    """Each word's letter, empty if it is skipped, and the number of a month."""
    words = dict.fromkeys(_weekdays(lexicon), ("", 0))
    for concept, letter in (("filler", ""), ("until", "-"), ("and", "&")):
        words |= {fold(word): (letter, 0) for word in lexicon.words("date_words", concept)}
    return words | {word: ("M", month) for word, month in _names(lexicon, "time_month", "date_month").items()}
