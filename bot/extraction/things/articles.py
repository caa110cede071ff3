"""The things that an article tells of: the entries of a "best ten", or the one that a piece of news is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.extraction.page import Cell, Record
from bot.extraction.scene import absolute
from bot.extraction.things.domains import is_front_page, likeness, network_of, owner_of
from bot.extraction.things.kinds import SoughtKinds
from bot.extraction.things.names import title_parts
from bot.extraction.things.passage import TextLine, ThingText, sentences_of
from bot.extraction.things.profile import Profile
from bot.extraction.things.specs import FieldSpec
from bot.extraction.things.towns import is_city
from bot.extraction.things.view import PageView

_NUMBER = re.compile(r"(?:#|No\.? ?)\d{1,3}[.):]?\s+|\d{1,3} ?[.):–-]\s*(?=\D)")
_BARE_NUMBER = re.compile(r"^\d{1,3} (?=[^\W\d])")
_COUNT = re.compile(r"(?<![\w.,/£$€])\d{1,2}(?![\w.,/%])")
_CAPITALISED = re.compile(r"[^\W\d_a-zß-ÿ][\w&'’.-]*(?: [^\W_a-zß-ÿ][\w&'’-]*){0,4}")
_NAME_WORDS, _ENTRY_LINES, _TEXT_CHARS, _FEWEST_ENTRIES = 8, 30, 1500, 2
_BOLD = ("strong", "b", "a")

_Entry = tuple[str, list[TextLine]]


def entries_of(page: PageView) -> list[ThingText]:
    """Each under a heading of one rank, or opening with its name in bold."""
    content = [line for line in page.lines if not line.node.zone]
    choices = [_under_headings(content, rank) for rank in (2, 3, 4)] + [_after_bold_names(content)]
    kept = [
        [_passage(page, entry_name(text), lines) for text, lines in each if _is_entry(text, lines, page)]
        for each in choices
    ]
    best = max(kept, key=len)
    return best if len(best) >= _FEWEST_ENTRIES else []


def is_ranking(page: PageView, entries: Sequence[ThingText]) -> bool:
    """Whether they are numbered, or about as many as the heading promises."""
    promised = _promised(page)
    is_counted = promised is not None and promised / 2 < len(entries) <= promised + 1
    return is_counted or (bool(entries) and all(_NUMBER.match(each.lines[0].text) for each in entries))


def _promised(page: PageView) -> int | None:
    found = _COUNT.search(page.heading)
    return int(found[0]) if found else None


def subject_of_news(page: PageView, sought: SoughtKinds) -> ThingText | None:
    """The one thing that a headline names, with the paragraphs that are about it."""
    body = [line for line in page.own if not line.node.zone and line.rank != 1]
    headline = next((line for line in page.lines if line.rank == 1), None)
    word = sought.word_in(page.heading, signs=False)
    if not (headline and word) or sought.names_several(page.heading) or sought.heads(page) or is_front_page(page.url):
        return None
    linked = (
        anchor.text
        for line in body
        for anchor in line.anchors
        if anchor.text and anchor.text in page.heading and _leads_to(anchor.text, anchor.href, page)
    )
    name = next(linked, None)
    if name is None and page.is_article:
        name = _name_after(word, page.heading, " ".join(line.text for line in body))
    if name is None or is_city(name):  # "Dentist Leeds Opens Late"
        return None
    itself = page.cues.pattern("<itself founded>")
    about = [line for line in body if name in line.text or itself.match(line.text)]
    return _passage(page, name, [headline, *about[:_ENTRY_LINES]]) if about else None


def record_of(passage: ThingText, specs: Sequence[FieldSpec]) -> Record:
    profile = Profile(specs, passage.lexicon)
    profile.read(passage, is_own_site=False)
    cells = {"title": Cell(passage.name, passage.lines[0].text[:200])} | profile.record().cells
    return Record(cells, " ".join(line.text for line in passage.lines)[:_TEXT_CHARS])


def entry_name(heading: str) -> str:
    """Without its number and its tagline: "3. Acme – best for pumps"."""
    bare = heading[found.end() :] if (found := _NUMBER.match(heading)) else heading
    parts = title_parts(re.sub(r" \(.*", "", bare))
    # "Best for families: Acme"
    return (
        (parts[1] if len(parts) > 1 and parts[0].lower().startswith("best ") else parts[0]).strip(" .:,")
        if parts
        else ""
    )


def _passage(page: PageView, name: str, lines: list[TextLine]) -> ThingText:
    # The heading is the thing's name, and no label of the line below it.
    unlabelled = [replace(line, label="") if line.label == lines[0].text else line for line in lines]
    return ThingText(unlabelled, page.url, page.lexicon, name, page.language)


def _under_headings(lines: list[TextLine], rank: int) -> Iterator[_Entry]:
    places = [at for at, line in enumerate(lines) if line.rank == rank]
    # "1 Acme" is numbered only among its like, since "9 Elms" is a name.
    are_numbered = 2 * sum(bool(_BARE_NUMBER.match(lines[at].text)) for at in places) > len(places) > 1
    for at in places:
        below = lines[at + 1 : at + _ENTRY_LINES]
        end = next((place for place, each in enumerate(below) if 0 < each.rank <= rank), len(below))
        yield _BARE_NUMBER.sub("", lines[at].text) if are_numbered else lines[at].text, [lines[at], *below[:end]]


def _after_bold_names(lines: list[TextLine]) -> Iterator[_Entry]:
    for line in lines:
        if line.node.tag in _BOLD and not line.rank and not line.is_link:
            name = sentences_of(line.text)[0]
            if len(title_parts(name)) > 1 and len(line.text.split()) > _NAME_WORDS:
                yield name, [line]


def _is_entry(heading: str, lines: list[TextLine], page: PageView) -> bool:
    """A section of advice has a heading too, but its words are no name."""
    name, cues = entry_name(heading), page.cues
    words = name.split()
    if not 0 < len(words) <= _NAME_WORDS or name.endswith("?") or cues.pattern("<closing>").match(name):
        return False
    if cues.fields.whole(name.lower().split()) or cues.is_all("page", name):
        return False
    body = " ".join(line.text for line in lines)[len(lines[0].text) if lines[0].rank else 0 :]
    is_proper = all(not word.islower() or word in cues.small_words for word in words) or len(words) == 1
    links_out = any(_leads_to(name, anchor.href, page) for line in lines for anchor in line.anchors)
    is_repeated = lines[0].rank and " ".join(words[:2]) in body
    has_details = cues.pattern("<phone address website> ?:").search(body)
    return bool(
        body.strip()
        and (links_out or (is_proper and (is_repeated or has_details or _NUMBER.match(heading) or _promised(page))))
    )


def _leads_to(name: str, href: str, page: PageView) -> bool:
    url = absolute(href, page.url)
    if url is None or owner_of(url) == owner_of(page.url) or network_of(url):
        return False
    return likeness(page.cues.name_words(name), url) >= 0.5


def _name_after(word: str, headline: str, body: str) -> str | None:
    """In "Battery startup Acme Raises Millions", as many capitalised words as the body repeats."""
    at = headline.lower().find(word)
    found = _CAPITALISED.match(headline, at + len(word) + 1) if at >= 0 else None
    words = found[0].split() if found else []
    openings = (" ".join(words[:count]) for count in range(len(words), 0, -1))
    return next((name for name in openings if name in body), None)
