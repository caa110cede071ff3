"""What a site calls itself. Each place that may hold the name has a vote, and slogans and page titles lose."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.extraction.page import Cell
from bot.extraction.scene import absolute
from bot.extraction.things.cues import Cues, cues_of
from bot.extraction.things.domains import home_of, likeness
from bot.extraction.things.kinds import is_only_a_kind
from bot.extraction.things.schema import texts_of, things_among, types_of
from bot.extraction.things.towns import is_city
from bot.extraction.things.view import PageView
from bot.extraction.things.weights import ThingName
from bot.language.gazetteer import key_of, spots_named
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words

_SEPARATORS = re.compile(r" ?[|·•»–—] ?| [-/~] | ?:+ |(?<=\w{3})[.!] (?=[A-Z]\w+ [a-z])")
_COPYRIGHT = re.compile(r"©|\(c\)|copyright", re.IGNORECASE)
_YEARS = re.compile(r"(?:19|20)\d\d(?: ?[-–] ?(?:\d{2,4}|present))?", re.IGNORECASE)
_LOGO = re.compile(r"logo|brand|site-?(?:title|name)", re.IGNORECASE)
_EDGES = re.compile(r"^[^\w(]+|(?:[^\w).!?]|(?<=\w{4})\.)+$")
_ADDRESS = re.compile(r"\S+\.[a-z]{2,}(?::\d+)?/?")
_WEIGHTS = {
    "data": 4.0,
    "site name": 3.0,
    "copyright": 2.5,
    "welcome": 2.5,
    "title": 2.5,
    "other titles": 1.5,
    "logo": 2.0,
    "heading": 1.5,
}
_MOST_WORDS, _NAME_CHARS, _LOGO_NODES = 7, 90, 400


class NameVote(NamedTuple):
    name: str
    basis: str  # a key of the weights
    text: str
    url: str


def namings_on(page: PageView, *, is_front: bool, is_event: bool) -> Iterator[NameVote]:
    for basis, text in _places(page, is_front=is_front, is_event=is_event):
        for part in title_parts(text):
            if name := _tidy(part, page.cues):
                is_greeting = basis == "heading" and page.cues.pattern("<welcome>").match(part)
                yield NameVote(name, "welcome" if is_greeting else basis, text, page.url)


def title_parts(text: str) -> list[str]:
    return [part for part in map(str.strip, _SEPARATORS.split(text)) if part]


def best_name(namings: Iterable[NameVote], url: str, lexicon: Lexicon, *, is_event: bool) -> Cell | None:
    cues = cues_of(lexicon)
    groups: defaultdict[tuple[str, ...], list[NameVote]] = defaultdict(list)
    for naming in namings:
        groups[tuple(cues.name_words(naming.name))].append(naming)
    support = {
        words: sum(_WEIGHTS[basis] for basis in {each.basis for each in group}) for words, group in groups.items()
    }

    def score(words: tuple[str, ...]) -> float:
        akin = sum(weight for other, weight in support.items() if other != words and _holds(words, other))
        penalty = ThingName.SLOGAN * _is_slogan(groups[words][0].name, cues) * (1 if likeness(words, url) < 1 else 0.5)
        penalty += ThingName.NO_NAME * (is_city(" ".join(words)) or is_only_a_kind(words, lexicon))
        edition = ThingName.EDITION * (is_event and any(map(_YEARS.fullmatch, words)))
        return (
            edition
            + support[words]
            + ThingName.SHARED_SUPPORT * akin
            + ThingName.IN_ADDRESS * likeness(words, url)
            - penalty
        )

    if not groups:
        return None
    best = max(groups[max(groups, key=score)], key=lambda each: (not each.name.isupper(), _WEIGHTS[each.basis]))
    return Cell(best.name, best.text, url=best.url)


def _holds(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    mine, theirs = (f" {' '.join(words)} " for words in (one, other))
    return mine in theirs or theirs in mine


def _is_slogan(name: str, cues: Cues) -> bool:
    is_placed = cues.pattern(r" <in> [A-Z]").search(name) or "," in name
    return bool(is_placed or len(name.split()) > _MOST_WORDS or name[-1] in "!?" or cues.says("slogan", name))


def _tidy(text: str, cues: Cues) -> str:
    name = _EDGES.sub("", cues.pattern(r"^\W*<welcome> |(?i:[ _-]?\blogo\b(?: of| von| de)?)").sub("", text))
    name = cues.pattern(r"(?i: home ?page| (?:official )?website)$").sub("", name)
    words = plain_words(name := _without_town(name, cues))
    named = {word for _, start, end in cues.pages.scan(words) for word in words[start:end]}
    rest = " ".join(word for word in words if word not in named and word not in cues.small_words)
    is_generic = not rest or cues.is_all("page", rest) or cues.is_all("page", name) or not any(map(str.isalpha, rest))
    return "" if is_generic or len(name) > _NAME_CHARS or _ADDRESS.fullmatch(name) or "@" in name else name


def _without_town(name: str, cues: Cues) -> str:
    """A firm's name ends at its legal form, so the town in "Acme Ltd Leeds" is there for search engines."""
    words = name.split()
    for cut in range(2, len(words)):
        if cues.is_legal_form(words[cut - 1]) and spots_named(key_of(" ".join(words[cut:]))):
            return " ".join(words[:cut]).rstrip(",")
    return name


def _places(page: PageView, *, is_front: bool, is_event: bool) -> Iterator[tuple[str, str]]:
    document = page.document
    for entity in things_among(page.entities, events=is_event)[:2]:
        yield from (("data", name) for name in texts_of(entity.get("name")))
    sites = (entity.get("name") for entity in page.entities if "WebSite" in types_of(entity))
    for name in (document.meta.get("og:site_name"), document.meta.get("application-name"), *sites):
        yield from (("site name", text) for text in texts_of(name))
    # Of another page's title, only the part that the front page's has too can win.
    yield "title" if is_front else "other titles", document.title
    yield from (("logo", text) for text in _logos(page))
    for line in page.own:
        if (sign := _COPYRIGHT.search(line.text)) and len(line.text) < 3 * _NAME_CHARS:
            yield "copyright", _holder(line.text[sign.start() :], page.cues) or _holder(line.text, page.cues)
    if is_front:
        yield "heading", page.heading
        greetings = (
            line.text for line in page.own if line.rank > 1 and page.cues.pattern("<welcome>").match(line.text)
        )
        yield "heading", next(greetings, "")


def _holder(notice: str, cues: Cues) -> str:
    bare = cues.pattern(r"<rights>|<by>(?= )").sub("|", _YEARS.sub("|", _COPYRIGHT.sub("|", notice)))
    parts = (
        _EDGES.sub("", part)
        for part in title_parts(
            cues.pattern(r"(<honorific>\. )|(?<=\w{3})\. |, ").sub(lambda found: found[1] or "|", bare)
        )
    )
    return next(filter(None, parts), "")


def _logos(page: PageView) -> Iterator[str]:
    document, home = page.document, home_of(page.url)
    for node in document.nodes[:_LOGO_NODES]:
        is_marked = _LOGO.search(node.names) or (node.tag == "img" and _LOGO.search(node.get("src") + node.get("alt")))
        leads_home = node.tag == "a" and (absolute(node.get("href"), page.url) or "").removesuffix("index.html") == home
        if (is_marked or leads_home) and node.size <= 3:
            pictures = (inner.get("alt") for inner in document.under(node, 6) if inner.tag == "img")
            if text := document.text(node) if node.size else next(pictures, ""):
                yield " ".join(text.split())
                if is_marked:
                    return
