"""Finds the parts into which a site sorts a list: letters, years, days, tags, categories and filters. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import parse_qsl, unquote, urlsplit

from bot.extraction.page import PageLink
from bot.language.pages.navigation import NavigationWords
from bot.language.phrases import plain_words
from bot.web.addresses import listing_key

_LETTERS = re.compile(r"[^\W\d_](?: ?[-–] ?[^\W\d_])?")
_YEAR = re.compile(r"(?:19|20)\d0s|(?:1[5-9]|20)\d\d")
_COUNT = re.compile(r"\s*[(\[]\s*\d[\d.,]*(?: \w+)?\s*[)\]]$|(?<=\D) \d{1,3}$")
_ENDING = re.compile(r"(?:/index)?\.[a-z]{3,5}$|/$")
_WILD = re.compile(r"(?:\0|\d+)(?:[^a-z]?(?:\0|\d+))*")
_LONGEST_LABEL, _MOST_PERIOD_WORDS, _LONGEST_ODD_LETTER = 50, 4, 6


class IndexKind(Enum):
    LETTER = auto()
    PERIOD = auto()  # a year, a month or a day
    TAG = auto()  # or a category
    FILTER = auto()  # one value of a parameter


_FEWEST = {IndexKind.LETTER: 3, IndexKind.PERIOD: 2, IndexKind.TAG: 1, IndexKind.FILTER: 2}  # links in a run


@dataclass(frozen=True, slots=True)
class IndexPart:
    url: str
    label: str  # empty for a letter, which says nothing about a record
    sort: IndexKind
    pattern: str = ""  # what the addresses of its run share, with \0 for what varies


def parts_in(links: Sequence[PageLink], words: NavigationWords) -> list[IndexPart]:
    """Among links to one site. Letters and periods count only in a run whose addresses differ in them alone."""
    runs: dict[tuple[IndexKind, str], dict[str, IndexPart]] = defaultdict(dict)
    for link in links:
        if 0 < len(link.text) <= _LONGEST_LABEL and (part := _part(link, words)):
            runs[part.sort, part.pattern].setdefault(part.url, part)
    parts = [part for (sort, _), run in runs.items() if len(run) >= _FEWEST[sort] for part in run.values()]
    alphabets = Counter(part.pattern for part in parts if part.sort is IndexKind.LETTER)
    parts += _odd_letters(links, alphabets.most_common(1)[0][0]) if alphabets else ()
    return list({part.url: part for part in parts}.values())


def is_beside(part: IndexPart, url: str) -> bool:
    """Whether a letter or a period divides the page at this address, or the list of which that page is one part."""
    here = _target(url)
    varying = r"[^/]{1,3}" if part.sort is IndexKind.LETTER else r"\d+" if part.label.isdigit() else r"[a-z\d/-]{1,14}"
    is_member = bool(part.pattern) and re.fullmatch(re.escape(part.pattern).replace("\0", varying), here)
    return bool(is_member) or is_under(part.url, url)


def is_under(url: str, top: str) -> bool:
    return unquote(urlsplit(url).path).startswith(_ENDING.sub("", unquote(urlsplit(top).path)))


def is_home(url: str) -> bool:
    return not _ENDING.sub("", urlsplit(url).path)


def is_index(url: str, words: NavigationWords) -> bool:
    """Whether an address ends in a word such as "tags" or "archive"."""
    return "index" in words.says(_ENDING.sub("", unquote(urlsplit(url).path)).rpartition("/")[2])


def is_tag_page(url: str, words: NavigationWords) -> bool:
    parts = urlsplit(url)
    names = [*_ENDING.sub("", unquote(parts.path)).split("/")[:-1], *(name for name, _ in parse_qsl(parts.query))]
    return any("index" in words.says(name) for name in names)


def label_of(text: str) -> str:
    """Without the count of "Soups (12)", and the sign or the word that opens "#soups" and "Tag: Soups"."""
    return _COUNT.sub("", text.rpartition(": ")[2]).lstrip("#").strip()[:_LONGEST_LABEL]


def _part(link: PageLink, words: NavigationWords) -> IndexPart | None:
    text = link.text.strip("[]() ") if len(link.text) <= _LONGEST_ODD_LETTER else link.text
    if _LETTERS.fullmatch(text):
        return IndexPart(link.url, "", IndexKind.LETTER, pattern) if (pattern := _pattern(link.url, text)) else None
    period = text if "day" in words.opens(text) else label_of(text)
    if _is_period(period, words) and (pattern := _pattern(link.url, period)):
        return IndexPart(link.url, period, IndexKind.PERIOD, pattern)
    label = label_of(text)
    if not any(map(str.isalpha, label)) or words.says(label) or words.opens(label) & {"neighbour", "all", "load"}:
        return None
    if is_tag_page(link.url, words):
        return IndexPart(link.url, label, IndexKind.TAG)
    path, _, query = listing_key(link.url).partition("?")
    return (
        IndexPart(link.url, label, IndexKind.FILTER, f"{path} {[name for name, _ in parse_qsl(query)]}")
        if query
        else None
    )


def _is_period(text: str, words: NavigationWords) -> bool:
    said = plain_words(text)
    dated = [bool(_YEAR.fullmatch(word) or words.says(word) & {"day", "month"}) for word in said]
    is_all = all(is_dated or word[0].isdigit() or len(word) <= 2 for word, is_dated in zip(said, dated, strict=True))
    return len(said) <= _MOST_PERIOD_WORDS and any(dated) and is_all


def _pattern(url: str, label: str) -> str:
    """Empty if nothing of the label, and no number, is in the address."""
    target = _target(url)
    said = plain_words(label)
    for word in dict.fromkeys(["".join(said), *said]) if said else ():  # "A - D" may be "ad"
        target = re.sub(rf"^(.*)(?<![a-z]){re.escape(word)}(?![a-z])", lambda last: f"{last[1]}\0", target)
    target = _WILD.sub("\0", target)
    return target if "\0" in target else ""


def _odd_letters(links: Sequence[PageLink], pattern: str) -> list[IndexPart]:
    """The "0–9", "#" or "Other" of an alphabet."""
    alike = re.compile(re.escape(pattern).replace("\0", r"[^/]{1,8}"))
    short = (link for link in links if 0 < len(link.text) <= _LONGEST_ODD_LETTER)
    odd = (link for link in short if not link.text.isalpha() or link.text.lower() in ("other", "others"))
    return [IndexPart(link.url, "", IndexKind.LETTER, pattern) for link in odd if alike.fullmatch(_target(link.url))]


def _target(url: str) -> str:
    parts = urlsplit(url)
    return unquote(_ENDING.sub("", parts.path) + f"?{parts.query}" * bool(parts.query)).lower()
