"""What to search for to find a page about one row, and whether a page is about that row. Pure.

Doubt counts as no, since a namesake's value is worse than an empty cell.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from bot.extraction.page import Cell, Page, Record
from bot.extraction.scene import host_of
from bot.extraction.things.contacts import phone_key
from bot.extraction.things.cues import cues_of
from bot.extraction.things.domains import is_front_page, likeness, owner_of
from bot.extraction.things.history import YEAR
from bot.extraction.things.names import namings_on
from bot.extraction.things.passage import ThingText
from bot.extraction.things.site import OwnSite
from bot.extraction.things.view import PageView
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import field_for
from bot.language.phrases import plain_words
from bot.language.places import Area, Where
from bot.language.requests.columns.additions import WantedColumn, addition_words
from bot.notebook.duplicates import same_item
from bot.tasks.things.needs import rows_are_things
from bot.web.addresses import clean_url

_PLACE_FIELDS = ("location", "town", "region", "country")
_SEGMENTS = re.compile(r"\s[-–—]\s|[|·•:(),]")
_NAME_CHARS, _PLACE_CHARS = 120, 4000
_OWN_ADDRESS = 0.5  # of its letters must come from the name

_area = lru_cache(maxsize=256)(Area)


@dataclass(frozen=True)
class RowIdentity:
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


def identity_of(key: str, record: Record, want: WantedColumn, brief: Brief, lexicon: Lexicon) -> RowIdentity | None:
    """None if nothing in the row says what to search for."""
    texts = {name: str(cell.value)[:_NAME_CHARS] for name, cell in record.cells.items()}
    places = [text for name, text in texts.items() if (field_for(name, lexicon) or name) in _PLACE_FIELDS]
    place = texts.get("town") or ", ".join(dict.fromkeys(places)) or brief.place or ""
    name, website = texts.get("title", ""), website_of(record)
    is_offer = not rows_are_things(brief, lexicon) and is_an_offer(record, brief)
    owner = next((each for each in want.owners if each in texts and texts[each] != name), None)
    if owner and (is_offer or len(want.owners) == 1 or not name):
        # A dealer is where its goods are, but a company is not where each of its jobs is.
        return RowIdentity(texts[owner], place if owner == "seller" else "", is_owner=True)
    if is_offer:
        return RowIdentity(name, place, offer=key, record=record) if name else None
    if name or website:
        return RowIdentity(name or host_of(website), place, website, phone_key(texts.get("phone", "")))
    street, _, town = place.partition(",")
    return RowIdentity(street, town.strip(), is_address=True) if any(map(str.isdigit, street)) else None


def is_an_offer(record: Record, brief: Brief) -> bool:
    is_priced = not {"price", "salary"}.isdisjoint([*record.cells, *brief.needed_fields])
    company, title = record.cells.get("company"), record.cells.get("title")
    return is_priced or bool(company and title and company.value != title.value)


def website_of(record: Record) -> str:
    cell = record.cells.get("website")
    written = (cell.link or str(cell.value).strip()) if cell else ""
    return (clean_url(written if "://" in written else f"https://{written}") or "") if "." in written else ""


class Recogniser:
    def __init__(self, identity: RowIdentity, lexicon: Lexicon) -> None:
        self._identity, self._lexicon, self._cues = identity, lexicon, cues_of(lexicon)
        self._padding, self._forms = addition_words(lexicon).sets["heading_padding"], self._cues.legal_forms
        self.name, self._name_words = identity.name, self._cues.name_words(identity.name)
        self.website = identity.website
        self._form = set(_words(identity.name)) - set(self._name_words) - {"the"}

    def is_mentioned_in(self, text: str) -> bool:
        name = self._name_words
        return set(name) <= set(_words(text)) or "".join(name) in text.lower().replace("-", "")

    def may_own(self, page: PageView) -> bool:
        """Whether a page seems to be on the row's own site. Its address need not spell the whole name."""
        identity = self._identity
        if identity.offer or identity.is_address:
            return False
        if identity.website:
            return owner_of(page.url) == owner_of(identity.website)
        is_front = is_front_page(page.url)
        namings = namings_on(page, is_front=is_front, is_event=False)
        is_alike = likeness(self._name_words, page.url) >= _OWN_ADDRESS
        return (is_front or is_alike) and any(self._is_named(each.name) for each in namings)

    def is_site_of(self, site: OwnSite) -> bool:
        """Whether a site that has been read is the row's, and neither a namesake's nor another edition's."""
        identity, cells = self._identity, site.record().cells
        name, text = str(getattr(site.name, "value", "")), " ".join(passage.text for passage in site.passages)
        years = [set(YEAR.findall(each)) for each in (identity.name, name)]
        if all(years) and years[0].isdisjoint(years[1]):
            return False
        if identity.website:  # a domain may have changed hands
            is_alike = likeness(self._name_words, identity.website) >= _OWN_ADDRESS
            return is_alike or identity.name == host_of(identity.website) or self.is_mentioned_in(f"{name} {text}")
        if any(
            self._is_borne_out({"town": Cell(town, town)}, "") for town in site.towns if town != _value(cells, "town")
        ):
            return True
        return self._is_borne_out(cells, "" if "town" in cells else text)

    def is_elsewhere(self, site: OwnSite) -> bool:
        """Whether it has shown a town, and none that is the row's."""
        return not site.lacks("town") and not any(
            self._is_borne_out({"town": Cell(each, each)}, "") for each in site.towns
        )

    def is_page_about(self, page: Page, record: Record, text: str) -> bool:
        """`record` is the page read as one item, and `text` is all that it shows."""
        identity = self._identity
        if identity.offer:
            return same_item(identity.record, record, self._lexicon, same_language=False)
        titles = [] if page.heading else [page.title]
        if identity.is_address and "location" in record.cells:
            titles.append(str(record.cells["location"].value))
        return any(map(self._is_named, [page.heading, *titles])) and self._is_borne_out(record.cells, text)

    def passage_among(self, entries: Iterable[ThingText]) -> ThingText | None:
        """The one entry of an article that is this row."""
        fitting = [each for each in entries if self._is_named(each.name) and self._is_borne_out({}, each.text)]
        return fitting[0] if len(fitting) == 1 and not self._identity.offer else None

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

    def _is_named(self, heading: str) -> bool:
        """Whether it opens with this name and no longer one: "Acme Pumps" is not "Acme"."""
        name, place = {*self._name_words}, _words(self._identity.place)
        spare = self._padding - {"company"} | {"about", "contact"} | self._forms | {*place}
        opening = _SEGMENTS.split(heading)[0]
        for text in (heading, opening):
            words = _words(text)
            forms = {word for word in words if word in self._forms} - {*name, "the"}
            if name <= {*words} <= name | spare:
                return not (forms and self._form and forms.isdisjoint(self._form))
        return False

    def _is_borne_out(self, cells: Mapping[str, Cell], text: str) -> bool:
        identity = self._identity
        if identity.phone and "phone" in cells and phone_key(str(cells["phone"].value)) == identity.phone:
            return True
        if identity.website and (theirs := website_of(Record(dict(cells)))):
            return owner_of(theirs) == owner_of(identity.website)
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


def _value(cells: Mapping[str, Cell], key: str) -> object:
    return cells[key].value if key in cells else None


def _words(text: str) -> list[str]:
    """ "S.L." is one word, and "&" is none."""
    return [word for word in plain_words(re.sub(r"(?<=\b\w)\.(?=\w\b)|['’]", "", text)) if word != "and"]
