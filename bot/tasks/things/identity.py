"""What to search for to find a page about one row, and whether a page is about that row. Pure.

Doubt counts as no, since a namesake's value is worse than an empty cell.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import urlsplit

from bot.extraction.page import Cell, Page, Record
from bot.extraction.scene import host_of
from bot.language.brief import Brief
from bot.language.fields import field_for
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.places import Area, Where
from bot.language.requests.additions import Want, addition_words
from bot.language.terms import vocabulary_of
from bot.notebook.duplicates import same_item
from bot.web.addresses import clean_url

_PLACE_FIELDS = ("location", "region", "country")
_SEGMENTS = re.compile(r"\s[-–—]\s|[|·•:(),]")
_NAME_CHARS, _PLACE_CHARS, _PHONE_DIGITS = 120, 4000, 9

_area = lru_cache(maxsize=256)(Area)


@dataclass(frozen=True)
class Identity:
    """Rows with an equal one share a search."""

    name: str
    place: str = ""  # a page must bear it out
    website: str = ""
    phone: str = ""
    is_owner: bool = False  # it is not the row, but its company or its seller
    is_address: bool = False  # the name is a street and a number
    offer: str = ""  # the card's key, if its title names no one thing, as with "Land plot in Getafe"
    record: Record = field(default=Record({}), compare=False)

    def query(self, label: str) -> str:
        return " ".join(f"{self.name} {self.place} {label}".replace('"', " ").replace(":", " ").split())


def identity_of(key: str, record: Record, want: Want, brief: Brief, lexicon: Lexicon) -> Identity | None:
    """None if nothing in the row says what to search for."""
    texts = {name: str(cell.value)[:_NAME_CHARS] for name, cell in record.cells.items()}
    places = [text for name, text in texts.items() if (field_for(name, lexicon) or name) in _PLACE_FIELDS]
    place = ", ".join(dict.fromkeys(places)) or brief.place or ""
    name, website = texts.get("title", ""), website_of(record)
    is_offer = not brief.own_rows and is_an_offer(record, brief)
    owner = next((each for each in want.owners if each in texts and texts[each] != name), None)
    if owner and (is_offer or len(want.owners) == 1 or not name):
        # A dealer is where its goods are, but a company is not where each of its jobs is.
        return Identity(texts[owner], place if owner == "seller" else "", is_owner=True)
    if is_offer:
        return Identity(name, place, offer=key, record=record) if name else None
    if name or website:
        return Identity(name or host_of(website), place, website, digits_of(texts.get("phone", "")))
    street, _, town = place.partition(",")
    return Identity(street, town.strip(), is_address=True) if any(map(str.isdigit, street)) else None


def is_an_offer(record: Record, brief: Brief) -> bool:
    is_priced = not {"price", "salary"}.isdisjoint([*record.cells, *brief.needed_fields])
    company, title = record.cells.get("company"), record.cells.get("title")
    return is_priced or bool(company and title and company.value != title.value)


def website_of(record: Record) -> str:
    written = str(record.cells["website"].value).strip() if "website" in record.cells else ""
    return (clean_url(written if "://" in written else f"https://{written}") or "") if "." in written else ""


def digits_of(phone: str) -> str:
    """Without the country's code, which only some pages give."""
    return re.sub(r"\D", "", phone)[-_PHONE_DIGITS:]


class Recogniser:
    def __init__(self, identity: Identity, lexicon: Lexicon) -> None:
        self._identity, self._lexicon, self._words = identity, lexicon, addition_words(lexicon)
        self._forms = vocabulary_of(lexicon).marked("legal_forms")
        written = _words(identity.name)
        self.name = [word for word in written if word not in self._forms] or written
        self._form = set(written) - set(self.name) - {"the"}

    def is_mentioned_in(self, text: str) -> bool:
        return set(self.name) <= set(_words(text)) or "".join(self.name) in text.lower().replace("-", "")

    def is_own_site(self, url: str) -> bool:
        if self._identity.website:
            return host_of(url) == host_of(self._identity.website)
        return host_of(url).partition(".")[0].replace("-", "") == "".join(self.name)

    def is_page_about(self, page: Page, record: Record, text: str) -> bool:
        """`record` is the page read as one item, and `text` is all that it shows."""
        identity = self._identity
        if identity.offer:
            return same_item(identity.record, record, self._lexicon, same_language=False)
        is_front = urlsplit(page.url).path in ("", "/") or self._is_about_page(page.heading)
        if identity.website and self.is_own_site(page.url):
            # A domain may have changed hands.
            is_named = identity.name == host_of(identity.website) or self.is_mentioned_in(f"{page.title} {text}")
            return is_named and (is_front or self._is_named(page.heading))
        titles = _SEGMENTS.split(page.title) if is_front else [] if page.heading else [page.title]
        if identity.is_address and "location" in record.cells:
            titles.append(str(record.cells["location"].value))
        return any(map(self._is_named, [page.heading, *titles])) and self._is_borne_out(record.cells, text)

    def entry_in(self, records: Iterable[Record]) -> Record | None:
        """The one record of a list that is this row."""
        identity = self._identity
        fitting = [
            each
            for each in records
            if (
                same_item(identity.record, each, self._lexicon, same_language=False)
                if identity.offer
                else "title" in each.cells
                and self._is_named(str(each.cells["title"].value))
                and self._is_borne_out(each.cells, each.text)
            )
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _is_about_page(self, heading: str) -> bool:
        words = _words(heading)
        named = {word for _, start, end in self._words.about_pages.scan(words) for word in words[start:end]}
        return bool(named) and set(words) <= named | self._words.sets["heading_padding"] | self._forms | {*self.name}

    def _is_named(self, heading: str) -> bool:
        """Whether it opens with this name and no longer one: "Acme Pumps" is not "Acme"."""
        sets, place = self._words.sets, _words(self._identity.place)
        spare = sets["heading_padding"] - {"company"} | {"about", "contact"} | self._forms | {*place}
        opening = _SEGMENTS.split(heading)[0]
        for text in (heading, opening):
            words = _words(text)
            forms = {word for word in words if word in self._forms} - {*self.name, "the"}
            if {*self.name} <= {*words} <= {*self.name} | spare:
                return not (forms and self._form and forms.isdisjoint(self._form))
        return False

    def _is_borne_out(self, cells: Mapping[str, Cell], text: str) -> bool:
        identity = self._identity
        if identity.phone and "phone" in cells and digits_of(str(cells["phone"].value)) == identity.phone:
            return True
        if identity.website and (theirs := website_of(Record(dict(cells)))):
            return host_of(theirs) == host_of(identity.website)
        if not identity.place:
            return True
        area = _area(identity.place, self._lexicon)
        address = ", ".join(str(cells[name].value) for name in _PLACE_FIELDS if name in cells)
        if (where := area.of_address(address)) is not Where.UNKNOWN:
            return where is Where.INSIDE
        # Of "Calle Mayor 3, Getafe, Madrid", the street or the town will do.
        parts = [part for part in identity.place.split(",") if part.strip()]
        telling = parts[: 1 + any(map(str.isdigit, parts[0]))] if parts else []
        shown = f" {' '.join(_words(f'{address} {text}'))} "
        is_spelled = any(f" {' '.join(_words(part))} " in shown for part in telling)
        return is_spelled or Where.INSIDE in area.of_prose(text[:_PLACE_CHARS])


def _words(text: str) -> list[str]:
    """ "S.L." is one word, and "&" is none."""
    return [word for word in plain_words(re.sub(r"(?<=\b\w)\.(?=\w\b)", "", text)) if word != "and"]
