"""What a page that is not a thing's own site states about one row. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bot.extraction.page import Cell, Record
from bot.extraction.reader import read_page
from bot.extraction.things.articles import entries_of, record_of
from bot.extraction.things.contacts import phone_key
from bot.extraction.things.domains import owner_of
from bot.extraction.things.history import YEAR
from bot.extraction.things.passage import ThingText
from bot.extraction.things.specs import spec_named
from bot.extraction.things.view import PageView
from bot.language.brief import Column
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.requests.columns.additions import want_of
from bot.tasks.things.entries import is_from_a_sentence
from bot.tasks.things.identity import Recogniser
from bot.tasks.things.needs import ColumnNeeds

# In the running text of another's page, these may as well be its publisher's.
_ONLY_UNDER_A_LABEL = frozenset({"phone", "email", "hours", "social", "facebook", "instagram", "linkedin", "twitter"})
_OF_THE_ITEM = frozenset({"town", "address", "postcode", "region", "country", "description"})


@dataclass(frozen=True)
class RowStatement:
    """What a page or a site that is about the row says of it."""

    url: str
    cells: Mapping[Column, Cell]
    is_own_site: bool = False


def read_statement(
    html: str, page: PageView, needs: ColumnNeeds, recogniser: Recogniser, *, is_trusted: bool = False
) -> RowStatement | None:
    """None if the page is not about the row. One that the row itself links to `is_trusted`."""
    url, lexicon = page.url, page.lexicon
    listed = read_page(html, url, lexicon)
    if listed.kind == "list" and (entry := recogniser.entry_in(listed.records)):
        return RowStatement(url, stated_in(entry, ThingText.of_text(entry.text, url, lexicon, recogniser.name), needs))
    if passage := recogniser.passage_among(entries_of(page)):
        return RowStatement(url, stated_in(Record({}), passage, needs))
    item = listed if listed.kind == "item" else read_page(html, url, lexicon, item=True)
    record = item.records[0] if item.records else Record({})
    passage = ThingText([line for line in page.own if not line.in_frame], url, lexicon, recogniser.name, page.language)
    if not ((is_trusted and listed.kind != "list") or recogniser.is_page_about(item, record, passage.text)):
        return None
    # The labelled values on a list are those of its entries.
    return RowStatement(url, stated_in(Record({}) if listed.kind == "list" else record, passage, needs))


def stated_in(
    record: Record, passage: ThingText, needs: ColumnNeeds, *, is_its_page: bool = False
) -> dict[Column, Cell]:
    """Under a label, or else in the thing's prose. On a job's own page, "location" is not the company's."""
    specs = [
        spec
        for spec in needs.specs
        if spec.key not in _ONLY_UNDER_A_LABEL and not (is_its_page and spec.key in _OF_THE_ITEM)
    ]
    prose = record_of(passage, specs).cells | needs.flags_in(passage.text, passage.url) if passage.lines else {}
    found = (
        (each, _labelled(record, each, needs, passage.lexicon, is_its_page) or prose.get(needs.key_of(each)))
        for each in needs.columns
    )
    return {column: cell for column, cell in found if cell}


def _labelled(record: Record, column: Column, needs: ColumnNeeds, lexicon: Lexicon, is_its_page: bool) -> Cell | None:
    key = needs.key_of(column)
    sure = {name: cell for name, cell in record.cells.items() if not (cell.weak or is_from_a_sentence(cell))}
    by_label = (cell for cell in sure.values() if getattr(spec_named(cell.label, lexicon), "key", None) == key)
    if key == "founded":  # any other year of the page is no founding year
        years = ((cell, YEAR.search(cell.text)) for cell in by_label)
        return next((Cell(float(year[0]), cell.text) for cell, year in years if year), None)
    fact = want_of(column, lexicon).fact
    cell = sure.get(column.field)
    if not (is_its_page and fact != column.field):
        cell = cell or sure.get(fact) or next(by_label, None)
    return replace(cell, value=cell.link) if cell and cell.link and key == "website" else cell


def agree(key: str, one: Cell, other: Cell) -> bool:
    mine, theirs = str(one.value), str(other.value)
    if key == "phone":
        return phone_key(mine) == phone_key(theirs)
    if key == "website":
        return len({owner_of(f"//{(each.link or str(each.value)).rpartition('//')[2]}") for each in (one, other)}) == 1
    if isinstance(one.value, str) and isinstance(other.value, str):
        shorter, longer = sorted((set(plain_words(mine)), set(plain_words(theirs))), key=len)
        return shorter <= longer
    return (one.value, one.unit) == (other.value, other.unit)
