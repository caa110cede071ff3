"""Finds a page's lists among its tables, its repeated blocks, its lines and its JSON, the likeliest first."""

from bot.extraction.fields.claims import count_facts
from bot.extraction.html.scripts import Data
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import CONTENT, Block
from bot.extraction.lists.cards import read_cards
from bot.extraction.lists.citations import citation_group
from bot.extraction.lists.groups import MAX_RECORDS, Group, add_categories, most_shared
from bot.extraction.lists.joins import distinct, with_data
from bot.extraction.lists.lines import line_group
from bot.extraction.lists.lookalikes import are_chapters, are_headings, are_tiers, is_line
from bot.extraction.lists.naming import name_columns
from bot.extraction.lists.pictures import pictured_group
from bot.extraction.lists.repeats import Repeats
from bot.extraction.lists.scores import covered, overlap, score_of
from bot.extraction.page import Record
from bot.extraction.scene import Scene

_FEW, _FEWEST_BARE_BESIDE = 3, 8
_MOST_OF_THE_PAGE = 0.6
_LEAST_SHARE = 0.15  # of the content, for lines beside another list


def find_groups(scene: Scene, runs: list[Group], repeats: Repeats, data: Data, tables: list[Group]) -> list[Group]:
    groups = [_read(scene, run.blocks) for run in runs]
    groups[:1] = with_data(scene, groups[0] if groups else Group([], []), data)
    for table in tables:
        if table.blocks and any(key.startswith("text ") for record in table.records[:_FEW] for key in record.cells):
            name_columns(scene, table.records, table.blocks)  # the lines of a timetable's cells
    groups = [group for group in (*groups, *tables) if group.records and not are_tiers(scene, group)]
    if lines := citation_group(scene, repeats.nodes) or _lines_beside(scene, repeats, groups):
        groups = [group for group in groups if not overlap(group.blocks, lines.blocks)] + [lines]
    groups = groups or pictured_group(scene)
    sections = {name for group in groups for record in group.records for name in _section(record)}
    groups = [group for group in groups if not are_headings(scene, group, sections)]
    for group in groups:
        add_categories(scene, group)
    scores = {id(group): score_of(group.records, group.blocks, has_header=group.has_header) for group in groups}
    groups.sort(key=lambda group: -scores[id(group)])
    return groups[:1] + [group for group in groups[1:] if _is_worth_keeping(group)]


def _read(scene: Scene, blocks: list[Block]) -> Group:
    blocks = blocks[:MAX_RECORDS]
    run = read_cards(scene, blocks, Sections(scene, blocks))
    return Group(distinct([card.record for card in run.cards]), [card.block for card in run.cards], run.has_header)


def _lines_beside(scene: Scene, repeats: Repeats, groups: list[Group]) -> Group | None:
    """One-line entries, unless they are parts of cards, or are cards with nothing more to be read in them."""
    taken = covered([block for group in groups for block in group.blocks if not is_line(scene, block)])
    if len(taken) > _MOST_OF_THE_PAGE * scene.content_before[-1]:
        return None
    least = _LEAST_SHARE * scene.content_before[-1] if taken else 0
    lines = line_group(scene, [node for node in repeats.nodes if node.start not in taken], least)
    if lines is None or not lines.records or are_tiers(scene, lines):
        return None
    rivals = [record for group in groups if overlap(group.blocks, lines.blocks) for record in group.records]
    if rivals:
        facts, rival_facts = (sum(count_facts(each.cells) for each in records) for records in (lines.records, rivals))
        is_unsplit = 2 * sum("title" in each.cells and each.cells["title"].text == each.text for each in rivals) > len(
            rivals
        )
        is_unsplit = is_unsplit and not any("link" in each.cells for each in rivals)
        return lines if (facts, len(lines.records), is_unsplit) > (rival_facts, len(rivals), False) else None
    has_data = most_shared(lines.records) >= len(lines.records) / 2
    return lines if has_data or len(lines.records) > sum(len(group.records) for group in groups) else None


def _section(record: Record) -> tuple[str, ...]:
    return record.cells["section"].items if "section" in record.cells else ()


def _is_worth_keeping(group: Group) -> bool:
    """Beside the main list."""
    if group.has_header or not group.blocks:
        return True
    has_data = len(group.records) >= _FEW and most_shared(group.records) >= len(group.records) / 2
    is_long = len(group.records) >= _FEWEST_BARE_BESIDE and (group.leads_elsewhere or group.blocks[0].first.tag == "li")
    return group.blocks[0].first.zone is CONTENT and (has_data or is_long) and not are_chapters(group)
