"""Asks what some pages are, and where to go from them. Links and form values are picked by number, never written."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel

from bot.extraction.navigation import PageForm
from bot.extraction.page import PageLink
from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.quotes import FROM_PAGES, Quotable
from bot.wording import shorten

PageKind = Literal["own_site", "list", "article", "other_site", "other"]

MOST_PAGES = 10
_MOST_PICKS, _MOST_OPTIONS, _LABEL_CHARS, _TYPED_CHARS = 3, 60, 60, 60
_INSTRUCTIONS = f"""A search has met these pages and got no row from them. For each, by its number, say its kind.
own_site: the site is that of one thing of the kind sought, whether or not it meets the other demands. Copy its \
`name`, and `quote` the words that show its kind.
list: the page itself lists things of that kind.
article: the page tells of one or more of them in prose.
other_site: the whole site is that of something else, and will tell of no such things.
other: anything else. If its site likely lists them elsewhere, give up to {_MOST_PICKS} of its numbered `links`, or \
fill in its `form`: for each numbered field that matters, the number of an `option`, or for a box the `words` to type.
Leave empty what you don't need. {FROM_PAGES}"""


class PagePreview(NamedTuple):
    """What a model is shown of one page."""

    text: str
    links: Sequence[PageLink]
    form: PageForm | None


class Direction(NamedTuple):
    kind: PageKind = "other"
    name: str = ""
    quote: str = ""
    urls: Sequence[str] = ()
    search_url: str | None = None


class FormEntry(BaseModel):
    field: int
    option: int
    words: str


class PageAnswer(BaseModel):
    page: int
    kind: PageKind
    name: str
    quote: str
    links: list[int] = at_most(_MOST_PICKS)
    form: list[FormEntry] = at_most(6)


class PageAnswers(BaseModel):
    pages: list[PageAnswer] = at_most(MOST_PAGES)


def steering_inquiry(
    sought: str, glances: Sequence[PagePreview], standing_instructions: str
) -> Inquiry[PageAnswers, list[Direction]]:
    material = {"sought": sought, "pages": {number: _shown(each) for number, each in enumerate(glances, 1)}} | (
        {"standing_instructions": standing_instructions} if standing_instructions else {}
    )
    effort = Effort(200 + 150 * len(glances), is_reading=True)
    return Inquiry("steering", _INSTRUCTIONS, material, PageAnswers, partial(_checked, glances), effort)


def link_label(link: PageLink) -> str:
    return f"{shorten(link.text, _LABEL_CHARS)} {shorten(unquote(urlsplit(link.url).path), _LABEL_CHARS)}".strip()


def _shown(glance: PagePreview) -> dict[str, object]:
    shown: dict[str, object] = {"text": glance.text, "links": dict(enumerate(map(link_label, glance.links), 1))}
    if form := glance.form:
        fields: list[object] = [
            {"name": each.name, "options": dict(enumerate((o.label for o in each.options[:_MOST_OPTIONS]), 1))}
            for each in form.choices
        ]
        shown["form"] = dict(enumerate([*fields, *({"box": f"{each.name} {each.hint}"} for each in form.boxes)], 1))
    return shown


def _checked(glances: Sequence[PagePreview], answer: PageAnswers) -> list[Direction]:
    said = {each.page: each for each in answer.pages}
    return [_direction(each, said[number]) if number in said else Direction() for number, each in enumerate(glances, 1)]


def _direction(glance: PagePreview, said: PageAnswer) -> Direction:
    if said.kind == "own_site":
        name, quote = map(Quotable(glance.text).as_written, (said.name, said.quote))
        return Direction(said.kind, name, quote) if name and quote and "\n" not in name else Direction()
    if said.kind != "other":
        return Direction(said.kind)
    links = dict(enumerate(glance.links, 1))
    urls = [links[number].url for number in dict.fromkeys(said.links) if number in links][:_MOST_PICKS]
    return Direction(urls=urls, search_url=_search_url(glance.form, said.form) if glance.form else None)


def _search_url(form: PageForm, entries: Sequence[FormEntry]) -> str | None:
    choices, boxes = dict(enumerate(form.choices, 1)), dict(enumerate(form.boxes, len(form.choices) + 1))
    values = {}
    for entry in entries:
        if (choice := choices.get(entry.field)) and 0 < entry.option <= len(choice.options):
            values[choice.name] = choice.options[entry.option - 1].value
        elif (box := boxes.get(entry.field)) and 0 < len(entry.words) <= _TYPED_CHARS and entry.words.isprintable():
            values[box.name] = entry.words
    return form.address({box.name: "" for box in form.boxes} | values) if values else None
