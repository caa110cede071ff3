"""Puts the things that a directory or an article names into the terms of a thing's own site. Pure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.extraction.page import Cell, Record
from bot.extraction.things import addresses
from bot.extraction.things.articles import entry_name, record_of
from bot.extraction.things.cues import cues_of
from bot.extraction.things.domains import is_front_page, network_of, owner_of
from bot.extraction.things.passage import ThingText
from bot.extraction.things.specs import SPECS, FieldSpec, spec_named
from bot.language.lexicon import Lexicon
from bot.tasks.things.needs import ColumnNeeds

ENTRIES = "entries"  # the layout of an article's things
IDENTIFYING = ("website", "phone", "email", "town")
_RENAMED = ("founded", "staff", "founder", "ceo", "deadline", "funding", "stage", "website", "phone", "email")
_TELLING = ("website", "phone", "email", "town", "location", "address", "founded", "founder", "funding")
_OF_AN_EDITION = ("date", "deadline")


def specs_for(needs: ColumnNeeds, *, is_event: bool) -> list[FieldSpec]:
    """With those by which sightings of one thing are recognised."""
    basic = [*IDENTIFYING, *(["date"] if is_event else [])]
    return list(({key: SPECS[key] for key in basic} | {spec.key: spec for spec in needs.specs}).values())


def from_prose(passage: ThingText, needs: ColumnNeeds, *, is_event: bool) -> Record:
    record = record_of(passage, specs_for(needs, is_event=is_event))
    return Record(record.cells | needs.flags_in(passage.text, passage.url), record.text, ENTRIES)


def standardised(record: Record, url: str, needs: ColumnNeeds, lexicon: Lexicon) -> Record:
    """A list's record under the keys of the field specs, with its town apart and an outward link as its website."""
    cells: dict[str, Cell] = {}
    for key, cell in record.cells.items():
        spec = spec_named(cell.label, lexicon) if cell.label and key != "title" else None
        is_renamed = spec and spec.key in _RENAMED and spec.key not in record.cells and spec.key not in cells
        cells[spec.key if spec and is_renamed else key] = cell
    if (funding := cells.get("funding")) and isinstance(funding.end, float):  # what one can get
        cells["funding"] = replace(funding, value=funding.end, end=None)
    link = cells.get("link")
    if (
        link
        and "website" not in cells
        and owner_of(str(link.value)) != owner_of(url)
        and not network_of(str(link.value))
    ):
        cells["website"] = replace(link, text=str(link.value), label=SPECS["website"].label, kind="link")
    written = next((cells[key] for key in ("address", "location", "hq") if key in cells), None)
    found = addresses.location_in(str(written.value), ThingText([], url, lexicon)) if written else None
    if written and found and not written.weak:
        label = next((spec.label for spec in needs.specs if spec.key == "town"), SPECS["town"].label)
        cells.setdefault("town", Cell(found.town, written.text, label=label))
    return replace(record, cells=cells)


def with_labelled(entries: Sequence[Record], records: Sequence[Record], lexicon: Lexicon) -> list[Record]:
    """An article's entries, each with the labelled values that the list reader found under the same name."""
    words = cues_of(lexicon).name_words
    by_name = {tuple(words(entry_name(title_of(each)))): each for each in records}
    joined = []
    for entry in entries:
        record = by_name.get(tuple(words(title_of(entry))), Record({}))
        cells = {key: cell for key, cell in record.cells.items() if not is_from_a_sentence(cell)}
        labelled = {key: cell for key, cell in cells.items() if (cell.label or key == "link") and key != "title"}
        if _is_anothers(labelled.get("link"), entry.cells.get("website")):
            del labelled["link"]
        joined.append(replace(entry, cells=labelled | entry.cells))
    return joined


def _is_anothers(link: Cell | None, website: Cell | None) -> bool:
    """The first link in an entry may be to the rival or the investor that it mentions."""
    if not (link and website):
        return False
    return is_front_page(str(link.value)) and owner_of(str(link.value)) != owner_of(str(website.value))


def is_from_a_sentence(cell: Cell) -> bool:
    """The list reader takes "founded in 1950" out of any sentence, whoever it is about."""
    return cell.label.islower() and cell.text.startswith(f"{cell.label} ")


def are_things(records: Sequence[Record], *, are_dated: bool) -> bool:
    """Whether most have an address or contact details of their own, as a site's dishes, posts or areas have not."""
    values: defaultdict[str, set[str | float]] = defaultdict(set)
    for record in records:
        for key in (*_TELLING, *(_OF_AN_EDITION if are_dated else ())):
            cell = record.cells.get(key)
            if cell and not cell.weak and (are_dated or str(cell.value) not in title_of(record)):
                values[key].add(cell.value)
    return len(records) > 1 and any(2 * len(distinct) > len(records) for distinct in values.values())


def title_of(record: Record) -> str:
    return str(record.cells["title"].value) if "title" in record.cells else ""
