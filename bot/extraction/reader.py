"""A page to its records, links and next page. No model, no network, no state."""

from collections.abc import Sequence
from dataclasses import replace

from bot.extraction.html.controls import navigation_of
from bot.extraction.html.heading import main_heading
from bot.extraction.html.outline import language_of, links_of, obstacle_of, stated_total
from bot.extraction.html.pager import next_page
from bot.extraction.html.parsing import parse
from bot.extraction.html.scripts import Data
from bot.extraction.html.split_amounts import mend
from bot.extraction.html.tree import Block
from bot.extraction.html.zones import mark_zones
from bot.extraction.items.item import is_marked_as_item, read_item
from bot.extraction.lists.listing import MAX_RECORDS, find_listing, stated_facts
from bot.extraction.lists.repeats import Repeats
from bot.extraction.page import Page
from bot.extraction.page_kind import (
    BEYOND_DOUBT,
    is_catalogue,
    is_surely_item,
    item_signs,
    list_signs,
    may_well_be_item,
    stands_alone,
)
from bot.extraction.scene import Scene
from bot.extraction.vocabulary import vocabulary_of
from bot.language.lexicon import Lexicon


def read_page(html: str, url: str, fields: Sequence[str], lexicon: Lexicon, *, item: bool = False) -> Page:
    """Read any text as a page; no content makes it raise.

    `fields` are field keys, or the folded names of columns that the word files don't know. With `item`, the caller
    has followed a record's link and wants this page's one main record.
    """
    return read_scene(scene_of(html, url, fields, lexicon), item=item)[0]


def read_scene(scene: Scene, *, item: bool) -> tuple[Page, list[Block]]:
    """The page, and the blocks that show its list."""
    page, blocks = _with_records(scene, outline_of(scene, item=item), item=item)
    if not any(stated_facts(scene, record) for record in page.records) and (obstacle := obstacle_of(scene)):
        return replace(page, kind="other", records=[], obstacle=obstacle), []
    return page, blocks


def outline_of(scene: Scene, *, item: bool) -> Page:
    """All but the records."""
    document = scene.document
    return Page(
        url=scene.url,
        title=document.title,
        heading=document.text(scene.heading) if scene.heading else "",
        language=scene.language,
        next_url=None if item else next_page(scene),
        links=links_of(scene),
        navigation=navigation_of(scene, item=item),
        is_cut=document.is_cut,
    )


def scene_of(html: str, url: str, fields: Sequence[str], lexicon: Lexicon) -> Scene:
    vocabulary = vocabulary_of(lexicon)
    document = parse(html)
    mend(document, vocabulary.dimension)
    heading = main_heading(document, vocabulary, url)
    mark_zones(document, vocabulary, heading)
    return Scene(document, url, fields, vocabulary, language_of(document, vocabulary), heading)


def _with_records(scene: Scene, page: Page, *, item: bool) -> tuple[Page, list[Block]]:
    data, repeats = Data(scene.document), Repeats(scene)
    is_marked = is_marked_as_item(scene)
    is_likely = not page.next_url and scene.facts and may_well_be_item(scene, repeats.offers)
    main = read_item(scene, data, repeats.offers) if item or is_marked or is_likely else None
    if main and (item or (not page.next_url and is_surely_item(scene, main))):
        return replace(page, kind="item", records=[main.record]), []
    listing = find_listing(scene, repeats, data)
    if listing is None:
        main = main or read_item(scene, data, repeats.offers)
        return replace(page, kind="item", records=[main.record]) if stands_alone(scene, main) else page, []
    total = stated_total(scene, listing.blocks, len(listing.records))
    signs = list_signs(scene, listing, has_total=total is not None, has_next=page.next_url is not None)
    if signs < BEYOND_DOUBT or is_marked:
        if not is_marked and is_catalogue(scene, listing, has_total=total is not None):
            main = read_item(scene, data, repeats.offers + listing.blocks)
        main = main or read_item(scene, data, repeats.offers)
        if item_signs(scene, main) > signs and stands_alone(scene, main):
            return replace(page, kind="item", records=[main.record]), []
    is_cut = page.is_cut or max(len(listing.blocks), len(listing.records)) >= MAX_RECORDS
    return replace(page, kind="list", records=listing.records, stated_total=total, is_cut=is_cut), listing.blocks
