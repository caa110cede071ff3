"""A page to its records, links and next page. No model, no network, no state."""

from dataclasses import replace

from bot.extraction.fields.amounts import give_currency_to_free
from bot.extraction.fields.claims import count_facts
from bot.extraction.html.controls import navigation_of
from bot.extraction.html.heading import main_heading, masthead_of
from bot.extraction.html.outline import language_of, links_of, obstacle_of, stated_total
from bot.extraction.html.pager import next_page
from bot.extraction.html.parser import parse
from bot.extraction.html.scripts import Data
from bot.extraction.html.sections import intro_of
from bot.extraction.html.split_amounts import mend
from bot.extraction.html.tree import Block, Node
from bot.extraction.html.zones import mark_zones
from bot.extraction.items.item import PageItem, read_item
from bot.extraction.lists.finder import find_groups
from bot.extraction.lists.groups import MAX_RECORDS, Group
from bot.extraction.lists.remnants import remnant_of
from bot.extraction.lists.repeats import Repeats
from bot.extraction.lists.runs import chosen_runs
from bot.extraction.page import Page
from bot.extraction.page_kind import (
    OwnItem,
    has_fact_sheet,
    is_surely_item,
    lists_things,
    may_well_be_item,
    stands_alone,
)
from bot.extraction.scene import Scene
from bot.extraction.tables.records import read_tables
from bot.extraction.vocabulary import vocabulary_of
from bot.extraction.weights import ListSigns
from bot.language.lexicon import Lexicon

_LONG_LIST = 30  # records


def read_page(html: str, url: str, lexicon: Lexicon, *, item: bool = False) -> Page:
    """Read any text as a page; no content makes it raise.

    With `item`, the caller has followed a record's link and wants this page's one main record.
    """
    return read_scene(scene_of(html, url, lexicon), item=item)


def read_scene(scene: Scene, *, item: bool, group: str = "") -> Page:
    """`group` is that of the list which the page should continue."""
    outline = outline_of(scene, item=item)
    page = _with_records(scene, outline, item=item)
    is_unlike = group and len(page.records) < _LONG_LIST and all(record.group != group for record in page.records)
    if is_unlike and (remnant := remnant_of(scene, group)) and (page.kind != "list" or _says_more(remnant, page)):
        return _as_list(scene, outline, [remnant])
    if not any(count_facts(record.cells) for record in page.records) and (obstacle := obstacle_of(scene)):
        return replace(page, kind="other", records=[], obstacle=obstacle)
    return page


def _says_more(remnant: Group, page: Page) -> bool:
    return len(remnant.records) > len(page.records) or len(remnant.records[0].cells) > len(page.records[0].cells)


def outline_of(scene: Scene, *, item: bool) -> Page:
    """All but the records."""
    document = scene.document
    return Page(
        url=scene.url,
        title=document.title,
        heading=document.text(scene.heading) if scene.heading else "",
        masthead=masthead_of(document, scene.url),
        language=scene.language,
        next_url=None if item else next_page(scene),
        links=links_of(scene),
        navigation=navigation_of(scene, item=item),
        is_cut=document.is_cut,
    )


def scene_of(html: str, url: str, lexicon: Lexicon) -> Scene:
    vocabulary = vocabulary_of(lexicon)
    document = parse(html)
    mend(document, vocabulary.dimension)
    heading = main_heading(document, vocabulary, url)
    mark_zones(document, vocabulary, heading)
    return Scene(document, url, vocabulary, language_of(document, vocabulary), heading)


def _with_records(scene: Scene, page: Page, *, item: bool) -> Page:
    data = Data(scene.document)
    if item:
        return _as_item(page, read_item(scene, data, Repeats(scene).offers))
    tables, read = read_tables(scene)
    repeats = Repeats(scene, read)
    own = OwnItem(scene, data, lambda: repeats.offers + _tables_of_others(tables, read), has_next=bool(page.next_url))
    named = list(filter(lists_things, tables))
    is_likely = own.is_marked or (not page.next_url and not named and may_well_be_item(scene, repeats.offers))
    if is_likely and not page.next_url and is_surely_item(scene, own.item):
        return _as_item(page, own.item)
    runs = chosen_runs(scene, repeats, tables)
    # Most pages of one item show it on a first look at their lists, which saves reading those.
    if (is_likely or not page.next_url) and not named and (main := own.against(runs, ListSigns.UNREAD)):
        return _as_item(page, main)
    groups = find_groups(scene, runs, repeats, data, tables)
    if not groups:
        return _as_item(page, own.item) if stands_alone(scene, own.item) else page
    if main := own.against(groups):
        if not named or main.can_be_bought or main.is_priced:
            return _as_item(page, main)
        # An article about one thing, with a table of others: either may be wanted.
        groups = [*named, Group([main.record], [])] if has_fact_sheet(main) else named
    return _as_list(scene, page, groups)


def _tables_of_others(tables: list[Group], nodes: list[Node]) -> list[Block]:
    """A table of one row that leads nowhere may be about the page's own item."""
    rows = {
        block.first for table in tables if len(table.records) > 1 or table.leads_elsewhere for block in table.blocks
    }
    holders = {outer for row in rows for outer in row.lineage(4)}
    return [Block(node, node) for node in nodes if node in holders]


def _as_item(page: Page, item: PageItem) -> Page:
    return replace(page, kind="item", records=[item.record])


def _as_list(scene: Scene, page: Page, groups: list[Group]) -> Page:
    records = [record for group in groups for record in group.records]
    give_currency_to_free(records)
    first = groups[0]
    return replace(
        page,
        kind="list",
        records=records[:MAX_RECORDS],
        stated_total=stated_total(scene, first.blocks, len(first.records)),
        intro=intro_of(scene, first.caption, first.blocks[0].start if first.blocks else 0),
        is_cut=scene.document.is_cut or max(len(records), len(first.blocks)) >= MAX_RECORDS,
    )
