"""Finds a page's lists among its tables, its repeated blocks and its JSON, the likeliest first."""

import re
from dataclasses import replace

from bot.extraction.fields.claims import count_facts, filled
from bot.extraction.fields.embedded import Collection, best_collection
from bot.extraction.html.scripts import Data
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import CONTENT, FRAME, HEADINGS, Block, Node
from bot.extraction.lists.cards import Run, read_cards
from bot.extraction.lists.groups import MAX_RECORDS, RECORD_TEXT, Group, add_categories, most_shared
from bot.extraction.lists.lines import line_group
from bot.extraction.lists.neighbours import Card
from bot.extraction.lists.repeats import Repeats, lone_blocks
from bot.extraction.page import Record
from bot.extraction.scene import Scene
from bot.extraction.weights import ListChoice

_RUNS_TRIED = 4
_SAMPLE, _LOOKED_AT, _SAMPLED_PIECES = 3, 5, 30
_FEW, _FEWEST_BARE_BESIDE = 3, 8
_LEAST_SHARE = 0.15  # of the content, for lines beside another list
_SENTENCE = 100  # characters
_NUMBERED = re.compile(r"#?\d{1,3}[.):] ")

_Trial = tuple[float, list[Block], Run]  # a run's merit, its blocks, and a few of them read


def first_look(scene: Scene, runs: list[list[Block]]) -> list[Group]:
    """Each run with the records of a few of its blocks."""
    trials = [(read_cards(scene, blocks[:_LOOKED_AT], most=_SAMPLED_PIECES), blocks) for blocks in runs]
    return [
        Group([card.record for card in run.cards], blocks, run.has_header, unread=len(blocks[_LOOKED_AT:]))
        for run, blocks in trials
        if run.cards
    ]


def find_groups(
    scene: Scene, runs: list[list[Block]], repeats: Repeats, data: Data, tables: list[Group]
) -> list[Group]:
    groups = [_read(scene, blocks) for blocks in runs]
    groups[:1] = _with_data(scene, groups[0] if groups else Group([], []), data)
    groups = [group for group in (*groups, *tables) if group.records and not _are_tiers(scene, group)]
    if lines := _lines_beside(scene, repeats, groups):
        groups = [group for group in groups if not _overlap(group.blocks, lines.blocks)] + [lines]
    sections = {name for group in groups for record in group.records for name in _section(record)}
    groups = [group for group in groups if not _are_headings(scene, group, sections)]
    for group in groups:
        add_categories(scene, group)
    merits = {id(group): _merit_of(group.records, group.blocks, has_header=group.has_header) for group in groups}
    groups.sort(key=lambda group: -merits[id(group)])
    return groups[:1] + [group for group in groups[1:] if _is_worth_keeping(group)]


def _read(scene: Scene, blocks: list[Block]) -> Group:
    blocks = blocks[:MAX_RECORDS]
    run = read_cards(scene, blocks, Sections(scene, blocks))
    return Group(distinct([card.record for card in run.cards]), [card.block for card in run.cards], run.has_header)


def _with_data(scene: Scene, shown: Group, data: Data) -> list[Group]:
    """One list if the page's JSON holds the shown one, and else both, unless the JSON says little."""
    collection = best_collection(scene, data.linked + data.state)
    if collection and collection.records:
        joined, matched = _joined(scene, shown.records, collection)
        if matched >= max(len(shown.records) / 2, 1):
            return [replace(shown, records=distinct(joined))]
        if _worth(collection.records) > ListChoice.DATA_HANDICAP * _worth(shown.records):
            return [Group(distinct(collection.records), []), shown]
    return [shown]


def chosen_runs(scene: Scene, repeats: Repeats, tables: list[Group]) -> list[list[Block]]:
    """The best run, and the others that hold data and stand apart from it. Each is tried on a few of its blocks."""
    runs = repeats.likeliest(_RUNS_TRIED)
    tried: list[_Trial] = []
    for blocks in runs:
        if any(len(blocks) <= len(known) and _is_complete(run) and _overlap(known, blocks) for _, known, run in tried):
            continue
        sample = read_cards(scene, _spread(blocks), most=_SAMPLED_PIECES)
        merit = _merit(scene, sample, blocks) * max(len(blocks) / _SAMPLE, 1) ** ListChoice.LENGTH_POWER
        if merit:
            tried.append((merit, blocks, sample))
    # Outside the content, a run is a menu or a list of references, unless it has prices or the page has nothing else.
    if tables or any(blocks[0].first.zone < FRAME for _, blocks, _ in tried):
        tried = [trial for trial in tried if trial[1][0].first.zone < FRAME or _is_priced(trial[2])]
    tried = [trial for trial in tried if not any(_is_section_of(trial, other) for other in tried)]
    tried.sort(key=lambda trial: -trial[0])
    best = tried[0] if tried else None
    if best and len(best[1]) > 2:
        best = best[0], _with_its_like(best[1], runs), best[2]
    if not tables and (not best or len(best[1]) <= _SAMPLE + 1 or not _has_facts(best[2])):
        best = _or_lone_block(scene, best)
    chosen = [best[1]] if best else []
    for merit, blocks, sample in tried[1:]:
        is_apart = not any(_overlap(known, blocks) for known in chosen)
        if best and is_apart and _holds_data(sample, blocks) and merit >= ListChoice.LEAST_BESIDE * best[0]:
            chosen.append(blocks)
    return chosen


def _is_real(card: Card) -> bool:
    is_headed = card.title is not None and any(node.tag in HEADINGS for node in card.title.lineage(2))
    return card.link is not None and (is_headed or len(card.record.cells) > 2)


def _is_priced(run: Run) -> bool:
    return any("price" in card.record.cells for card in run.cards)


def _is_section_of(outer: _Trial, inner: _Trial) -> bool:
    """Whether the blocks of one run are only headings over those of another."""
    if len(inner[1]) < 1.5 * len(outer[1]) or not all(card.link for card in inner[2].cards):
        return False
    if any(card.title and card.title.tag == "a" and card.title.start == card.block.start for card in outer[2].cards):
        return False
    around, within = _covered(outer[1]), _covered(inner[1])
    return len(around & within) >= len(around) - 1.5 * len(outer[1]) > 0


def _or_lone_block(scene: Scene, best: _Trial | None) -> _Trial | None:
    """A list's last page may hold one item."""
    for block in dict.fromkeys(lone_blocks(scene)):
        is_real = best and sum(map(_is_real, best[2].cards)) > 1
        if best and is_real and _overlap(best[1], [block]):
            continue
        lone = read_cards(scene, [block])
        if _is_whole_card(lone) and (merit := _merit(scene, lone, [block])) > (best[0] if best else 0):
            best = merit, [block], lone
    return best


def _lines_beside(scene: Scene, repeats: Repeats, groups: list[Group]) -> Group | None:
    """One-line entries, unless they are parts of cards, or are cards with nothing more to be read in them."""
    taken = _covered([block for group in groups for block in group.blocks if not _is_line(scene, block)])
    least = _LEAST_SHARE * scene.content_before[-1] if taken else 0
    lines = line_group(scene, [node for node in repeats.nodes if node.start not in taken], least)
    if lines is None or not lines.records or _are_tiers(scene, lines):
        return None
    rivals = [record for group in groups if _overlap(group.blocks, lines.blocks) for record in group.records]
    if rivals:
        facts, rival_facts = (sum(count_facts(each.cells) for each in records) for records in (lines.records, rivals))
        return lines if (facts, len(lines.records)) > (rival_facts, len(rivals)) else None
    has_data = most_shared(lines.records) >= len(lines.records) / 2
    return lines if has_data or len(lines.records) > sum(len(group.records) for group in groups) else None


def _is_line(scene: Scene, block: Block) -> bool:
    pieces = scene.document.pieces
    return block.end > block.start and pieces[block.start].line == pieces[block.end - 1].line


def _are_tiers(scene: Scene, group: Group) -> bool:
    """The kinds of ticket to one event are no list of things."""
    titles = [record.cells["title"].text for record in group.records[:12] if "title" in record.cells]
    tiers = sum("tier" in scene.vocabulary.mentions(title) and title.count(" ") < 5 for title in titles)
    return len(group.records) <= 12 and tiers > len(group.records) / 2 and not group.leads_elsewhere


def _section(record: Record) -> tuple[str, ...]:
    return record.cells["section"].items if "section" in record.cells else ()


def _are_headings(scene: Scene, group: Group, sections: set[str]) -> bool:
    """A table of contents, or the headings over another list."""
    if group.has_header or not group.blocks:
        return False
    titles = [record.cells["title"].text for record in group.records if "title" in record.cells]
    links = [scene.document.anchors_in(block, 1) for block in group.blocks[:20] if _is_line(scene, block)]
    jumps = sum(len(reference := each[0].get("href")) > 1 and reference[0] == "#" for each in links if each)
    return 2 * sum(title in sections for title in titles) > len(titles) or jumps > 0.7 * len(group.blocks[:20])


def _covered(blocks: list[Block]) -> set[int]:
    return {position for block in blocks for position in range(block.start, block.end)}


def _overlap(blocks: list[Block], others: list[Block]) -> bool:
    return not _covered(blocks).isdisjoint(_covered(others))


def _spread(blocks: list[Block]) -> list[Block]:
    """A list's first items are often its oddest. The very first may be its header."""
    return blocks if len(blocks) <= _SAMPLE else [blocks[0], blocks[len(blocks) // 3], blocks[len(blocks) * 3 // 4]]


def _with_its_like(blocks: list[Block], runs: list[list[Block]]) -> list[Block]:
    """The richest cards of a list, which may have a class of their own, are only a part of it."""
    chosen = {(block.start, block.end) for block in blocks}
    sizes = [end - start for start, end in chosen]
    usual = range((min(sizes) + 1) // 2, 2 * max(sizes))
    wider = (run for run in runs if chosen < {(block.start, block.end) for block in run})
    alike = (run for run in wider if all(b.end - b.start in usual and b.first.depth == run[0].first.depth for b in run))
    return max(alike, key=len, default=blocks)


def _has_facts(run: Run) -> bool:
    return any(count_facts(card.record.cells) for card in run.cards)


def _is_whole_card(lone: Run) -> bool:
    """As opposed to the line under an item's heading, or its fact sheet, which may have a link too."""
    if not lone.cards or (card := lone.cards[0]).title is None or card.title.start > card.block.start + _FEW:
        return False
    cells = card.record.cells
    is_headed = any(node.tag in HEADINGS for node in card.title.lineage(3))
    facts = count_facts({key: cell for key, cell in cells.items() if key not in ("day", "time", "room")})
    return facts >= (0.5 if is_headed else 1.5) and not cells["title"].text.startswith("http")


def _is_prose(scene: Scene, run: Run) -> bool:
    """Paragraphs with a link or a bold word somewhere in them."""

    def is_sentence(block: Block, title: Node | None) -> bool:
        if title is None or block.first is not block.last or not _is_line(scene, block):
            return False
        before = scene.document.text_between(block.start, title.start)
        after = scene.document.text_between(title.end, block.end, 20)
        is_within = before[-1:].isalpha() and not any(map(str.isdigit, before[:4]))
        return is_within or (block.first.tag == "p" and after[:1].islower() and scene.document.chars(block) > _SENTENCE)

    return 2 * sum(is_sentence(card.block, card.title) for card in run.cards) > len(run.cards)


def _is_worth_keeping(group: Group) -> bool:
    """Beside the main list."""
    if group.has_header or not group.blocks:
        return True
    has_data = len(group.records) >= _FEW and most_shared(group.records) >= len(group.records) / 2
    is_long = len(group.records) >= _FEWEST_BARE_BESIDE and (group.leads_elsewhere or group.blocks[0].first.tag == "li")
    return group.blocks[0].first.zone is CONTENT and (has_data or is_long) and not _are_chapters(group)


def _are_chapters(group: Group) -> bool:
    """An article's parts mention years and places, but have no labels and much prose."""
    long = [record for record in group.records if len(record.text) >= RECORD_TEXT / 2]
    plain = [record for record in long if not any(cell.label or key == "price" for key, cell in record.cells.items())]
    return 2 * len(plain) > len(group.records) and group.blocks[0].first.tag in (*HEADINGS, "p")


def _holds_data(sample: Run, blocks: list[Block]) -> bool:
    records = [card.record for card in sample.cards]
    return len(blocks) >= _FEW and blocks[0].first.zone is CONTENT and most_shared(records) >= _FEW - 1


def _is_complete(run: Run) -> bool:
    """Whether its items have links and facts, so that only a longer run could be better."""
    linked = [card for card in run.cards if card.link and not card.block.first.zone]
    return len(linked) > 2 and all(count_facts(card.record.cells) >= ListChoice.ENOUGH_FACTS for card in linked)


def _merit(scene: Scene, run: Run, blocks: list[Block]) -> float:
    if not run.cards or _is_prose(scene, run):
        return 0
    records = [card.record for card in run.cards]
    is_linked = any(card.link for card in run.cards)
    # With no links, only blocks that state the same things are items; others are the rows of a fact sheet.
    is_alike = most_shared(records) >= max(2, 0.7 * len(records))
    if not (run.has_header or is_linked or is_alike or _are_entries(scene, run, blocks)):
        return 0
    # With no facts to show that they are items, it takes a few of them, in the page's content below its heading.
    is_above = scene.heading is not None and blocks[-1].end <= scene.heading.start
    if not _has_facts(run) and (len(run.cards) < _FEW or run.cards[0].block.first.zone is not CONTENT or is_above):
        return 0
    return _merit_of(records, [card.block for card in run.cards], has_header=run.has_header)


def _are_entries(scene: Scene, run: Run, blocks: list[Block]) -> bool:
    """Whether names over prose are a list's entries, and not the parts of an article or of one thing's page."""
    first = run.cards[0]
    if first.title is None or first.title.start != first.block.start:
        return False
    names = [scene.document.pieces[block.start].text for block in blocks]
    if len(names) >= _FEW and all(map(_NUMBERED.match, names)):
        return True
    vocabulary = scene.vocabulary
    is_headed = any(node.tag in (*HEADINGS, "dt") for node in scene.document.pieces[first.block.start].node.lineage(3))
    topics = sum(bool(scene.field(name) or "topic" in vocabulary.mentions(name) or name[-1] in "?:") for name in names)
    proper = sum(all(word[0].isupper() or len(word) < 4 for word in name.split()) for name in names)
    is_prose = all(
        card.record.text.endswith((".", "!", "?")) or len(card.record.text) == RECORD_TEXT for card in run.cards
    )
    is_headed = is_headed and is_prose and (proper >= 0.7 * len(names) or blocks[0].first.tag == "dt")
    return is_headed and len(set(names)) >= ListChoice.FEWEST_PROSE_ENTRIES and topics <= len(names) / 10


def _merit_of(records: list[Record], blocks: list[Block], *, has_header: bool) -> float:
    pieces = sum(min(block.end - block.start, 8) for block in blocks) / len(blocks) if blocks else 8
    in_content = sum(block.first.zone is CONTENT for block in blocks) / len(blocks) if blocks else 1
    setting = (1 + ListChoice.EACH_PIECE * pieces) * (ListChoice.OUTSIDE_CONTENT + in_content)
    return _worth(records) * setting * (ListChoice.HEADER if has_header else 1)


def _worth(records: list[Record]) -> float:
    links = {record.cells["link"].value for record in records if "link" in record.cells}
    facts = sum(min(count_facts(record.cells), ListChoice.MOST_FACTS) for record in records)
    linked = len(links) / max(len(records), 1)
    return (ListChoice.EACH_RECORD * len(records) + ListChoice.EACH_FACT * facts) * (ListChoice.UNLINKED + linked)


def _joined(scene: Scene, shown: list[Record], collection: Collection) -> tuple[list[Record], int]:
    """The shown records, filled from the data, then those that only the data has; and how many were in both."""
    places: dict[object, int | None] = {}
    for place, record in enumerate(collection.records):
        for key in _identities(record):
            places[key] = None if key in places else place
    joined, used = [], set()
    for record in shown:
        twin = next((found for key in _identities(record) if (found := places.get(key)) is not None), None)
        if twin is not None:
            used.add(twin)
            more = dict(collection.records[twin].cells)
            if "price" not in record.cells and "on_request" in scene.vocabulary.mentions(record.text[:90]):
                more.pop("price", None)  # a figure kept for sorting is not the price
            record = replace(record, cells=filled(record.cells, more))
        joined.append(record)
    group = shown[0].group if shown else ""
    unshown = [replace(record, group=group) for place, record in enumerate(collection.records) if place not in used]
    return joined + (unshown if len(used) >= 0.8 * len(shown) else []), len(used)


def _identities(record: Record) -> list[str]:
    values = {name: str(record.cells[name].value) for name in ("link", "title") if name in record.cells}
    link = values.get("link", "")
    return list(dict.fromkeys(filter(None, (link, link.partition("?")[0].rstrip("/"), values.get("title")))))


def distinct(records: list[Record]) -> list[Record]:
    """An item that is shown twice, say once as a highlight, is one record."""
    kept: dict[object, Record] = {}
    for record in records:
        cells = record.cells
        named = "link" in cells and "title" in cells
        names = ("link", "title", "price") if named else cells
        kept.setdefault(tuple(cells[name].value for name in names if name in cells), record)
    return list(kept.values())
