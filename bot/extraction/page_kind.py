"""Weighs whether a page is a list, or one item with other items around it."""

from collections.abc import Callable
from functools import cached_property, partial

from bot.extraction.fields.claims import Basis, count_facts
from bot.extraction.html.outline import stated_total
from bot.extraction.html.pager import page_number
from bot.extraction.html.scripts import Data
from bot.extraction.html.tree import HEADINGS, Block
from bot.extraction.items.item import PageItem, is_marked_as_item, read_item
from bot.extraction.lists.groups import Group, most_shared
from bot.extraction.lists.lookalikes import are_headed_items, are_named_alike
from bot.extraction.lists.scores import covered
from bot.extraction.lists.titles import section_of
from bot.extraction.page import Record
from bot.extraction.scene import Scene
from bot.extraction.weights import FACT_WEIGHTS, ItemSigns, ListChoice, ListSigns
from bot.language.pages.fields import dimension_of

_SHORT_PAGE = 60  # pieces of text
_BY_THE_HEADING, _NEAR_THE_HEADING = 15, 20
_LARGEST_CARD = 40
_FEW, _MANY = 3, 8  # records
_SAMPLED, _GROUPS_WEIGHED = 200, 3
_MOST_OF_THE_PAGE, _NEARLY_ALL = 0.55, 0.8


class OwnItem:
    """The page read as one thing, when that is first needed. `others` gives the blocks that are about other things."""

    def __init__(self, scene: Scene, data: Data, others: Callable[[], list[Block]], *, has_next: bool) -> None:
        self._scene, self._data, self._others, self._has_next = scene, data, others, has_next
        self.is_marked = is_marked_as_item(scene)
        self._readings: dict[tuple[tuple[int, int], ...], PageItem] = {}  # a list is weighed twice

    @cached_property
    def item(self) -> PageItem:
        return read_item(self._scene, self._data, self._others())

    def against(self, groups: list[Group], margin: float = 0) -> PageItem | None:
        """The item, if it outweighs each of the page's likeliest lists."""
        scene = self._scene
        if not groups or (scene.heading and scene.document.chars(scene.heading) == 1):  # a letter of an index
            return None
        has_total = stated_total(scene, groups[0].blocks, groups[0].size) is not None
        signs_of = partial(list_signs, scene, has_total=has_total, has_next=self._has_next)
        signs, group = max(((signs_of(group), group) for group in groups[:_GROUPS_WEIGHED]), key=lambda pair: pair[0])
        is_plain = group.is_regular or group.size > ListSigns.MOST_RECORDS
        if signs + margin >= ListSigns.BEYOND_DOUBT and is_plain and not self.is_marked:
            return None
        is_of_others = is_catalogue(scene, group, has_total=has_total) or _is_headline_card(scene, group)
        is_of_others = is_of_others or (group.size >= _MANY and are_named_alike(scene, group.blocks))
        item = self._without(group) if is_of_others and not self.is_marked else self.item
        if not outweighs(scene, item, group, signs + margin):
            return None
        # Beside an item, blocks too large for cards are the parts of its own page.
        return self.item if any(block.end - block.start > _LARGEST_CARD for block in group.blocks) else item

    def _without(self, group: Group) -> PageItem:
        """The first reading stands if it took nothing from these blocks."""
        if "item" in vars(self) and self.item.positions.isdisjoint(covered(group.blocks)):
            return self.item
        spans = tuple((block.start, block.end) for block in group.blocks)
        if spans not in self._readings:
            self._readings[spans] = read_item(self._scene, self._data, self._others() + group.blocks)
        return self._readings[spans]


def may_well_be_item(scene: Scene, others: list[Block]) -> bool:
    """A first look, which saves the search for a list on most items' pages. Short pages cost little either way."""
    content = scene.content_before[-1]
    in_cards = len({position for block in others for position in range(block.start, block.end)})
    if scene.heading is None or content <= max(_SHORT_PAGE, 3 * in_cards) or page_number(scene.url) > 1:
        return False
    return stated_total(scene, [], 1) is None


def is_surely_item(scene: Scene, item: PageItem) -> bool:
    if is_marked_as_item(scene):
        return item.near > 0 and (item.declared or item.can_be_bought)
    is_plain = {"phone", "location"} <= item.claims.keys() or item.is_priced or item.declared or item.can_be_bought
    return is_plain and not item.is_one_of_many and item.near > 0 and item_signs(scene, item) >= ItemSigns.SURE


def is_catalogue(scene: Scene, group: Group, *, has_total: bool) -> bool:
    """One or two blocks may well be parts of an item's page, unless they are most of it or it says it is a list."""
    if _fills_the_page(scene, group):
        return True
    if group.size >= _FEW or not group.is_regular:
        return group.is_regular
    return has_total or page_number(scene.url) > 1 or _share(scene, group) >= (0.3 if group.has_header else 0.4)


def list_signs(scene: Scene, group: Group, *, has_total: bool, has_next: bool) -> float:
    records, blocks, content = group.records[:_SAMPLED], group.blocks, scene.content_before
    facts = [count_facts(record.cells) for record in records]
    with_facts = sum(map(bool, facts)) / len(records)
    catalogue = is_catalogue(scene, group, has_total=has_total)
    signs = ListSigns.TOTAL * has_total + ListSigns.NEXT_PAGE * has_next + ListSigns.WITH_FACTS * with_facts
    signs += ListSigns.EACH_RECORD * min(group.size, ListSigns.MOST_RECORDS)
    if not group.leads_elsewhere:
        signs -= ListSigns.HISTORY * _repeats_names(records) if group.has_header else ListSigns.UNLINKED
    signs -= ListSigns.TOO_FEW * (group.size < _FEW and not catalogue)
    if not blocks:
        return signs + ListSigns.NOTHING_ELSE * (content[-1] < _SHORT_PAGE / 2 + 2 * len(records))
    top = scene.heading.end if scene.heading else 0
    between = max(content[blocks[0].start] - content[top], 0)
    if between < _BY_THE_HEADING and top <= blocks[0].start:
        signs += ListSigns.UNDER_HEADING * sum(min(count / 2, 1) for count in facts) / len(records)
    if scene.heading:
        signs -= ListSigns.ABOVE_HEADING * (blocks[-1].end <= scene.heading.start and not with_facts)
        signs -= 0 if has_total else min(max(between - _NEAR_THE_HEADING, 0) * ListSigns.EACH_BETWEEN, ListSigns.FAR)
    signs += ListSigns.FILLS_PAGE * _fills_the_page(scene, group) - ListSigns.OF_PEOPLE * _is_of_people(scene, group)
    return signs + min(_share(scene, group), 0.75) * (ListSigns.CATALOGUE_SHARE if catalogue else ListSigns.SHARE)


def item_signs(scene: Scene, item: PageItem) -> float:
    known = {name: claim.cell for name, claim in item.claims.items() if claim.basis >= Basis.SIDE_LABEL}
    labelled = max(len(known), ItemSigns.UNKNOWN_LABEL * len(_short_labelled(item)))
    facts = max(item.near, count_facts(known) - 0.5, (_sure_facts(item) - 1) / 2)
    signs = ItemSigns.DECLARED * (item.declared or is_marked_as_item(scene)) + ItemSigns.BUY_BUTTON * item.can_be_bought
    signs += ItemSigns.EACH_FACT * min(facts, ItemSigns.MOST_FACTS)
    return signs + ItemSigns.EACH_LABEL * min(labelled, ItemSigns.MOST_LABELS)


def outweighs(scene: Scene, item: PageItem, group: Group, signs: float) -> bool:
    """Whether the page is its item, and not the list with these signs. An item has a price if its like do."""
    priced = sum("price" in record.cells for record in group.records) * group.size / len(group.records)
    is_unlike = priced >= _MANY and not item.is_priced and not item.declared
    is_unlike |= item.is_one_of_many and item.near < 2 and not (item.declared or item.can_be_bought or item.is_priced)
    return item_signs(scene, item) - ItemSigns.UNLIKE_THE_OTHERS * is_unlike > signs and stands_alone(scene, item)


def stands_alone(scene: Scene, item: PageItem) -> bool:
    """Whether a page with no list is an item. A firm's address alone doesn't make it one."""
    cells = item.record.cells
    sure = {key for key, cell in cells.items() if not cell.weak and FACT_WEIGHTS.get(key)} | _short_labelled(item)
    guessed = sum(cell.weak and key in FACT_WEIGHTS for key, cell in cells.items())
    has_amount = any(dimension_of(key) not in (None, "number", "time") for key in sure)
    return len(sure) > 1 or (bool(sure) and guessed > 1) or has_amount or item_signs(scene, item) >= ItemSigns.ALONE


def lists_things(table: Group) -> bool:
    """As opposed to a table of one thing's sizes, seasons or opening hours."""
    names = {cell.value for record in table.records if (cell := record.cells.get("title")) and cell.text[:1].isalpha()}
    return table.has_header and (len(names) > max(_FEW, 0.7 * len(table.records)) or len(table.records) >= _MANY)


def has_fact_sheet(item: PageItem) -> bool:
    return len(_short_labelled(item)) >= _FEW


def _short_labelled(item: PageItem) -> set[str]:
    """Any page has headings over prose. An item's has labels over values."""
    cells = item.record.cells.items()
    return {key for key, cell in cells if cell.label and max(map(len, cell.items or (cell.text,))) < _SHORT_PAGE}


def _sure_facts(item: PageItem) -> float:
    short = _short_labelled(item)
    return count_facts({key: cell for key, cell in item.record.cells.items() if key in short or not cell.label})


def _fills_the_page(scene: Scene, group: Group) -> bool:
    if (share := _share(scene, group)) < _MOST_OF_THE_PAGE:
        return False
    is_headed = bool(group.blocks) and group.blocks[0].first.tag in (*HEADINGS, "dt")
    is_headed = is_headed or are_headed_items(scene, group.blocks)
    if is_headed and group.size >= ListChoice.FEWEST_PROSE_ENTRIES and share >= _NEARLY_ALL:
        return True
    if share >= _NEARLY_ALL and (_state_alike(group) or are_named_alike(scene, group.blocks)):
        return True
    is_of_things = group.leads_elsewhere or group.is_regular or _are_titled_lines(scene, group)
    return group.size >= _MANY and is_of_things


def _state_alike(group: Group) -> bool:
    """Whether each has a name of its own, and all give one same fact."""
    names = {record.cells["title"].text for record in group.records if "title" in record.cells}
    return group.size > _FEW + 1 and len(names) == len(group.records) == most_shared(group.records)


def _are_titled_lines(scene: Scene, group: Group) -> bool:
    """Whether each opens with a name in italics, as works do and labels don't."""
    openings = [scene.document.pieces[block.start] for block in group.blocks[:_MANY]]
    return all(piece.node.tag in ("i", "em", "cite") and piece.text[-1] != ":" for piece in openings)


def _is_headline_card(scene: Scene, group: Group) -> bool:
    """Whether its blocks open with a heading that leads to another page, so that their facts are not this page's."""
    openings = (scene.document.pieces[block.start].node.lineage(3) for block in group.blocks[:_FEW])
    is_headline = all({"a"} < (tags := {node.tag for node in around}) and tags & HEADINGS for around in openings)
    return bool(group.blocks) and group.is_regular and is_headline


def _repeats_names(records: list[Record]) -> bool:
    """As the rows of one thing's history do."""
    names = {record.cells["title"].value for record in records if "title" in record.cells}
    return len(names) < len(records) < _MANY


def _is_of_people(scene: Scene, group: Group) -> bool:
    """Reviews and comments are named so, or lead to their writers' profiles."""
    around = group.blocks[0].first.lineage(4) if group.blocks else []
    if any(
        "opinion" in scene.vocabulary.named(node.names)
        for node in around
        if not (scene.heading and node.holds(scene.heading))
    ):
        return True
    if _is_headline_card(scene, group):
        return False  # a directory of members
    links = [str(record.cells["link"].value) for record in group.records[:6] if "link" in record.cells]
    return bool(links) and all("person" in scene.vocabulary.named(section_of(link)[1]) for link in links)


def _share(scene: Scene, group: Group) -> float:
    """How much of the page's content the list is."""
    content = scene.content_before
    return sum(content[block.end] - content[block.start] for block in group.blocks) / max(content[-1], 1)
