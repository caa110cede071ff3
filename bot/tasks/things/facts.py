"""The values that a page states about one row. Pure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from bot.extraction.fields.values import YEAR
from bot.extraction.html.tree import Zone
from bot.extraction.page import Cell, Page, Record
from bot.extraction.reader import read_page, read_scene, scene_of
from bot.extraction.scene import Scene, host_of
from bot.extraction.vocabulary import vocabulary_of
from bot.language.fields import field_for
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words, tokenize
from bot.language.requests.additions import addition_words
from bot.language.requests.columns import FOUNDING
from bot.tasks.things.identity import Recogniser, digits_of
from bot.web.addresses import origin_of

_FOUNDING_DATE = re.compile(r'"foundingDate"\s*:\s*"?(\d{4})[\d-]*"?')
_SCHEMES = {"phone": "tel:", "email": "mailto:"}
_SENTENCES = re.compile(r"\n|(?<=[a-z0-9)]{3}[.!?])\s+(?=[A-Z])")
_TEXT_CHARS, _SENTENCE_CHARS, _QUOTED_CHARS = 30_000, 2000, 200
_TOKENS_TO_THE_YEAR = 7
_ABOUT_PAGES = 2


@dataclass(frozen=True)
class Statement:
    """What a page that is about the row says of it."""

    url: str
    cells: dict[str, Cell]
    is_own_site: bool = False
    about_pages: Sequence[str] = ()  # of its own site, which may say more


def read_statement(
    html: str, url: str, facts: Sequence[str], recogniser: Recogniser, lexicon: Lexicon, *, is_trusted: bool = False
) -> Statement | None:
    """None if the page is not about the row. One that the row itself links to `is_trusted`."""
    page = read_page(html, url, lexicon)
    if page.kind == "list" and (entry := recogniser.entry_in(page.records)):
        return Statement(url, stated_in(entry, entry.text, facts, recogniser.name, lexicon))
    scene = scene_of(html, url, lexicon)
    is_list, page = page.kind == "list", read_scene(scene, item=True)
    record, is_own = page.records[0] if page.records else Record({}), recogniser.is_own_site(url)
    text = _text(scene, Zone.FRAME if is_own else Zone.SIDE)
    if not ((is_trusted and not is_list) or recogniser.is_page_about(page, record, text)):
        return None
    # The facts on a list are those of its entries.
    cells = stated_in(Record({}) if is_list else record, text, facts, recogniser.name, lexicon)
    if not is_own:
        return Statement(url, cells)
    return Statement(url, dict(_of_the_owner(scene, facts)) | cells, True, _about_pages(page, lexicon))


def stated_in(
    record: Record, text: str, facts: Sequence[str], name: Sequence[str], lexicon: Lexicon
) -> dict[str, Cell]:
    """A guess from prose is not enough."""
    # The reader lets "Rating" stand for an own column such as "agent's rating".
    taken = {cell.text for field, cell in record.cells.items() if field_for(field, lexicon)}
    sure = {
        field: cell
        for field, cell in record.cells.items()
        if not cell.weak and (field_for(field, lexicon) or cell.text not in taken)
    }
    cells = {fact: sure[fact] for fact in facts if fact in sure and fact != FOUNDING}
    if FOUNDING in facts:
        labelled = [sure[FOUNDING]] if FOUNDING in sure else []
        years = [Cell(float(year[0]), cell.text) for cell in labelled if (year := YEAR.search(cell.text))]
        years += _founding_years(text, name, lexicon)
        if len({cell.value for cell in years}) == 1:
            cells[FOUNDING] = years[0]
    return cells


def agree(fact: str, one: Cell, other: Cell) -> bool:
    mine, theirs = str(one.value), str(other.value)
    if fact == "phone":
        return digits_of(mine) == digits_of(theirs)
    if fact == "website":
        return len({host_of(f"//{each.rpartition('//')[2]}") for each in (mine, theirs)}) == 1
    if isinstance(one.value, str) and isinstance(other.value, str):
        shorter, longer = sorted((set(plain_words(mine)), set(plain_words(theirs))), key=len)
        return shorter <= longer
    return (one.value, one.unit) == (other.value, other.unit)


def _text(scene: Scene, widest: Zone) -> str:
    lines: dict[int, list[str]] = {}
    for piece in scene.document.pieces:
        if piece.node.zone <= widest:
            lines.setdefault(piece.line, []).append(piece.text)
    text = "\n".join(map(" ".join, lines.values()))[:_TEXT_CHARS]
    return re.sub(r"\n(?=\d)", " ", text)  # a value on the line below its label


def _founding_years(text: str, name: Sequence[str], lexicon: Lexicon) -> Iterator[Cell]:
    sets = addition_words(lexicon).sets
    says = vocabulary_of(lexicon).says
    for sentence in (each[:_SENTENCE_CHARS] for each in _SENTENCES.split(text) if YEAR.search(each)):
        tokens = tokenize(sentence)
        for at, cue in enumerate(tokens):
            following = tokens[at + 1 : at + 1 + _TOKENS_TO_THE_YEAR] if cue.word in sets["founding"] else []
            year = next((token for token in following if YEAR.fullmatch(token.word)), None)
            if year is None:
                continue
            between = plain_words(sentence[cue.end : year.start])
            if not all(word in sets["founding_padding"] or "month" in says(word) or word.isdigit() for word in between):
                continue
            is_label = sentence[cue.start].isupper() and not {"in", "en", "im"} & set(between)
            if is_label or _is_about(sentence[: cue.start], sentence[year.end :], name, lexicon):
                yield Cell(float(year.word), sentence[max(year.end - _QUOTED_CHARS, 0) : year.end].strip())


def _is_about(before: str, after: str, name: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether what was founded, between these two parts of a sentence, is the named thing itself."""
    sets, words = addition_words(lexicon).sets, plain_words(before)
    if not words:  # "Founded in 1950, Acme makes pumps."
        subject = plain_words(after)[:1] if after.lstrip().startswith(",") else []
        return {*subject} <= {*name} | sets["itself"] and sets["another"].isdisjoint(plain_words(after)[:3])
    if {*words} <= {*name} | sets["itself"]:
        return True
    starts = (at for at in range(len(words)) if words[at : at + len(name)] == list(name))
    start = max(starts, default=None)
    return start is not None and sets["another"].isdisjoint(words[max(start - 3, 0) :])


def _of_the_owner(scene: Scene, facts: Sequence[str]) -> Iterator[tuple[str, Cell]]:
    """On a thing's own site, the site, its organisation's data and its one number or address are the thing's."""
    document = scene.document
    if "website" in facts:
        yield "website", Cell(origin_of(scene.url), document.title or scene.url)
    dates = [found for _, script in document.scripts for found in _FOUNDING_DATE.finditer(script)]
    if FOUNDING in facts and len({found[1] for found in dates}) == 1:
        yield FOUNDING, Cell(float(dates[0][1]), dates[0][0])
    for fact in facts:
        if scheme := _SCHEMES.get(fact):
            links = {each.get("href"): each for each in document.anchors if each.get("href").startswith(scheme)}
            if len(links) == 1:
                ((address, anchor),) = links.items()
                value = unquote(address.removeprefix(scheme).partition("?")[0]).strip()[:_QUOTED_CHARS]
                yield fact, Cell(value, document.text(anchor) or value)


def _about_pages(page: Page, lexicon: Lexicon) -> list[str]:
    phrases = addition_words(lexicon).about_pages
    links = (link for link in page.links if host_of(link.url) == host_of(page.url) and link.url != page.url)
    return list(dict.fromkeys(link.url for link in links if phrases.at(plain_words(link.text), 0)))[:_ABOUT_PAGES]
