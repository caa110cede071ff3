"""Weighs whether a page is a list, or one item with other items around it."""

from bot.extraction.fields.claims import Basis, count_facts
from bot.extraction.html.outline import stated_total
from bot.extraction.html.pager import page_number
from bot.extraction.html.tree import Block
from bot.extraction.items.item import Item, is_marked_as_item
from bot.extraction.lists.groups import Group
from bot.extraction.lists.titles import section_of
from bot.extraction.page import Record
from bot.extraction.scene import Scene
from bot.extraction.weights import FACT_WEIGHTS
from bot.language.fields import dimension_of

BEYOND_DOUBT = 8.0
_SURE_ITEM = 5.0
_SHORT_PAGE = 60  # pieces of text
_FEW = 3


def may_well_be_item(scene: Scene, others: list[Block]) -> bool:
    """A first look, which saves the search for a list on most items' pages. Short pages cost little either way."""
    content = scene.content_before[-1]
    in_cards = len({position for block in others for position in range(block.start, block.end)})
    if scene.heading is None or content <= max(_SHORT_PAGE, 3 * in_cards) or page_number(scene.url) > 1:
        return False
    return stated_total(scene, [], 1) is None


def is_surely_item(scene: Scene, item: Item) -> bool:
    if is_marked_as_item(scene):
        return item.near > 0 and (item.declared or item.can_be_bought)
    return not item.is_one_of_many and item.near > 0 and item_signs(scene, item) >= _SURE_ITEM


def is_catalogue(scene: Scene, listing: Group, *, has_total: bool) -> bool:
    """One or two blocks may well be parts of an item's page, unless they are most of it or it says it is a list."""
    if len(listing.records) >= _FEW or not listing.is_regular:
        return listing.is_regular
    return has_total or page_number(scene.url) > 1 or _share(scene, listing) >= (0.3 if listing.has_header else 0.4)


def list_signs(scene: Scene, listing: Group, *, has_total: bool, has_next: bool) -> float:
    records = listing.records[:200]
    with_facts = sum(count_facts(record.cells) > 0 for record in records) / len(records)
    signs = 2.0 * has_total + 1.5 * has_next + 1.5 * with_facts + min(len(records), 15) / 10
    catalogue = is_catalogue(scene, listing, has_total=has_total)
    if not listing.leads_elsewhere and not listing.has_header:
        signs -= 2
    if listing.has_header and not listing.leads_elsewhere and _repeats_names(records):
        signs -= 3
    if len(records) < _FEW and not catalogue:
        signs -= 2
    content = scene.content_before
    if not listing.blocks:
        return signs + 3 * (content[-1] < 30 + 2 * len(records))
    top = scene.heading.end if scene.heading else 0
    between = max(content[listing.blocks[0].start] - content[top], 0)
    follows_heading = between < 15 and top <= listing.blocks[0].start
    asked = sum(min(count_facts(record.cells) / 2, 1) for record in records) / len(records)
    signs -= 2 * (scene.heading is not None and listing.blocks[-1].end <= scene.heading.start and not with_facts)
    signs -= 3 * _is_of_people(scene, listing)
    if scene.heading and not has_total:
        signs -= min(max(between - 20, 0) / 25, 2)
    return signs + min(_share(scene, listing), 0.75) * (4 if catalogue else 2) + 1.5 * asked * follows_heading


def item_signs(scene: Scene, item: Item) -> float:
    known = {name: claim.cell for name, claim in item.claims.items() if claim.basis >= Basis.SIDE_LABEL}
    labelled = max(len(known), sum(bool(cell.label) for cell in item.record.cells.values()) * 0.8)
    declared = item.declared or is_marked_as_item(scene)
    facts = max(item.near, count_facts(known) - 0.5, (count_facts(item.record.cells) - 1) / 2)
    return 4 * declared + 3 * item.can_be_bought + 2 * min(facts, 3) + 0.6 * min(labelled, 6)


def stands_alone(scene: Scene, item: Item) -> bool:
    """Whether a page with no list is an item. A firm's address alone doesn't make it one."""
    sure = {key: cell for key, cell in item.record.cells.items() if count_facts({key: cell})}
    has_amount = any(dimension_of(key) not in (None, "number", "time") for key in sure)
    guessed = sum(cell.weak and key in FACT_WEIGHTS for key, cell in item.record.cells.items())
    return len(sure) > 1 or (bool(sure) and guessed > 1) or has_amount or item_signs(scene, item) >= 2.5


def lists_things(table: Group) -> bool:
    """As opposed to a table of one thing's sizes, seasons or opening hours."""
    names = {cell.value for record in table.records if (cell := record.cells.get("title")) and cell.text[0].isalpha()}
    return table.has_header and (len(names) >= max(4, 0.7 * len(table.records)) or len(table.records) >= 8)


def _repeats_names(records: list[Record]) -> bool:
    """As the rows of one thing's history do."""
    names = {record.cells["title"].value for record in records if "title" in record.cells}
    return len(records) < 8 and len(names) < len(records)


def _is_of_people(scene: Scene, listing: Group) -> bool:
    """Reviews and comments lead to their writers' profiles."""
    links = [str(record.cells["link"].value) for record in listing.records[:6] if "link" in record.cells]
    return bool(links) and all("person" in scene.vocabulary.named(section_of(link)[1]) for link in links)


def _share(scene: Scene, listing: Group) -> float:
    """How much of the page's content the list is."""
    content = scene.content_before
    return sum(content[block.end] - content[block.start] for block in listing.blocks) / max(content[-1], 1)
