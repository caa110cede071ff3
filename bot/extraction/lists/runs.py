"""Chooses among the runs of like blocks by reading a few blocks of each."""

import re

from bot.extraction.fields.claims import count_facts
from bot.extraction.html.tree import CONTENT, FRAME, HEADINGS, Block
from bot.extraction.lists.cards import CardRun, read_cards
from bot.extraction.lists.groups import RECORD_TEXT, Group, most_shared
from bot.extraction.lists.lookalikes import are_entry_lines, are_headed_items, are_named_alike, count_topics, is_prose
from bot.extraction.lists.neighbours import CardBlock
from bot.extraction.lists.repeats import Repeats, featured_before, lone_blocks
from bot.extraction.lists.scores import covered, overlap, score_of
from bot.extraction.scene import Scene
from bot.extraction.weights import ListChoice

_RUNS_TRIED = 4
_SAMPLE = 3
_SAMPLED_PIECES = 30
_FEW = 3
_PIECES_OVER_A_LIST = 2.2  # a heading, and a count or a sentence
_MOST_LINKS = 4  # of a card that no headline leads out of
_NUMBERED = re.compile(r"#?\d{1,3}[.):] ")
_Trial = tuple[float, list[Block], CardRun]  # a run's merit, its blocks, and a few of them read


def chosen_runs(scene: Scene, repeats: Repeats, tables: list[Group]) -> list[Group]:
    """The best run, and the others that hold data and stand apart from it, each with a few of its records."""
    runs = [_entries_within(scene, run) or run for run in repeats.likeliest(_RUNS_TRIED)]
    rows = covered([block for table in tables if len(table.records) > 1 for block in table.blocks])
    runs = [run for run in runs if not _holds_tables(run, rows) and not _are_facts_of_others(scene, run, runs)]
    tried: list[_Trial] = []
    for blocks in runs:
        if any(len(blocks) <= len(known) and _is_complete(run) and overlap(known, blocks) for _, known, run in tried):
            continue
        if blocks[0].first.zone >= FRAME and any(_is_complete(run) for _, _, run in tried):
            continue
        sample = read_cards(scene, _spread(blocks), most=_SAMPLED_PIECES)
        score = _score(scene, sample, blocks) * max(len(blocks) / _SAMPLE, 1) ** ListChoice.LENGTH_POWER
        if score:
            tried.append((score, blocks, sample))
    # Outside the content, a run is a menu or a list of references, unless it has prices or the page has nothing else.
    if tables or any(blocks[0].first.zone < FRAME for _, blocks, _ in tried):
        tried = [trial for trial in tried if trial[1][0].first.zone < FRAME or _is_priced(trial[2])]
    tried = [trial for trial in tried if not any(_is_section_of(trial, other) for other in tried)]
    tried.sort(key=lambda trial: -trial[0])
    best = tried[0] if tried else None
    if best and len(best[1]) > 2:
        blocks = _with_its_like(best[1], runs)
        best = best[0], featured_before(scene, blocks) + blocks, best[2]
    if not tables and (not best or len(best[1]) <= _SAMPLE + 1 or not _has_facts(best[2])):
        best = _or_lone_block(scene, best)
    chosen = [_sampled(best[1], best[2])] if best else []
    for score, blocks, sample in tried[1:]:
        is_apart = not any(overlap(known.blocks, blocks) for known in chosen)
        if best and is_apart and _holds_data(sample, blocks) and score >= ListChoice.LEAST_BESIDE * best[0]:
            chosen.append(_sampled(blocks, sample))
    return chosen


def _sampled(blocks: list[Block], sample: CardRun) -> Group:
    return Group([card.record for card in sample.cards], blocks, sample.has_header, unread=len(blocks[_SAMPLE:]))


def _spread(blocks: list[Block]) -> list[Block]:
    """A list's first items are often its oddest. The very first may be its header."""
    return blocks if len(blocks) <= _SAMPLE else [blocks[0], blocks[len(blocks) // 3], blocks[len(blocks) * 3 // 4]]


def _score(scene: Scene, run: CardRun, blocks: list[Block]) -> float:
    if not run.cards or is_prose(scene, run):
        return 0
    records = [card.record for card in run.cards]
    is_linked = any(card.link for card in run.cards)
    # With no links, only blocks that state the same things are items; others are the rows of a fact sheet.
    is_alike = most_shared(records) >= max(2, 0.7 * len(records))
    if not (run.has_header or is_linked or is_alike or _are_entries(scene, run, blocks)):
        return 0
    # With no facts to show that they are items, it takes a few of them, in the page's content below its heading.
    is_above = scene.heading is not None and blocks[-1].end <= scene.heading.start
    is_short = len(run.cards) < _FEW and not scene.has_alphabet
    if not _has_facts(run) and (is_short or run.cards[0].block.first.zone is not CONTENT or is_above):
        return 0
    return score_of(records, [card.block for card in run.cards], has_header=run.has_header)


def _has_facts(run: CardRun) -> bool:
    return any(count_facts(card.record.cells) for card in run.cards)


def _is_priced(run: CardRun) -> bool:
    return any("price" in card.record.cells for card in run.cards)


def _is_real(card: CardBlock) -> bool:
    is_headed = card.title is not None and any(node.tag in HEADINGS for node in card.title.lineage(2))
    return card.link is not None and (is_headed or len(card.record.cells) > 2)


def _is_complete(run: CardRun) -> bool:
    """Whether its items have links and facts, so that only a longer run could be better."""
    linked = [card for card in run.cards if card.link and not card.block.first.zone]
    return len(linked) > 2 and all(count_facts(card.record.cells) >= ListChoice.ENOUGH_FACTS for card in linked)


def _holds_data(sample: CardRun, blocks: list[Block]) -> bool:
    records = [card.record for card in sample.cards]
    return len(blocks) >= _FEW and blocks[0].first.zone is CONTENT and most_shared(records) >= _FEW - 1


def _is_section_of(outer: _Trial, inner: _Trial) -> bool:
    """Whether the blocks of one run are only headings over those of another."""
    if len(inner[1]) < 1.5 * len(outer[1]) or not all(card.link for card in inner[2].cards):
        return False
    if any(card.title and card.title.tag == "a" and card.title.start == card.block.start for card in outer[2].cards):
        return False
    around, within = covered(outer[1]), covered(inner[1])
    return len(around & within) >= len(around) - 1.5 * len(outer[1]) > 0


def _entries_within(scene: Scene, outer: list[Block]) -> list[Block]:
    """If each block is just a name over a list of entries."""
    document = scene.document
    if not any(node.tag == "li" and node is not outer[0].first for node in document.inside(outer[0])):
        return []
    inner: list[Block] = []
    for block in outer:
        for node in document.inside(block):
            is_entry = node.tag == "li" and node.size and node is not block.first and node.zone <= block.first.zone
            if is_entry and not (inner and inner[-1].holds(node)):
                inner.append(Block(node, node))
    if len(inner) < max(1.2 * len(outer), ListChoice.FEWEST_PROSE_ENTRIES):
        return []
    if len(covered(outer) - covered(inner)) > _PIECES_OVER_A_LIST * len(outer):
        return []
    openings = {document.pieces[block.start].text.partition(": ")[0] for block in inner}
    if len(openings) < 0.7 * len(inner):
        return []  # the same words in each block are its labels or its features
    if are_headed_items(scene, inner):
        return inner
    is_linked = any(scene.target(link) for link in document.anchors_in(outer[0], 1) if link.start < inner[0].start)
    return inner if not is_linked and are_entry_lines(scene, inner) else []


def _are_facts_of_others(scene: Scene, blocks: list[Block], runs: list[list[Block]]) -> bool:
    """Whether they are the labelled lines of entries that have a heading each and no wrapper."""
    pieces = scene.document.pieces
    if 2 * sum(pieces[block.start].text[-1] == ":" for block in blocks if block.end > block.start) <= len(blocks):
        return False
    headed = (run for run in runs if run[0].first.tag in HEADINGS and run[0].first.parent is blocks[0].first.parent)
    return any(run is not blocks and 3 * len(run) > len(blocks) and overlap(run, blocks) for run in headed)


def _holds_tables(blocks: list[Block], rows: set[int]) -> bool:
    """Whether they are the wrappers of tables that have been read."""
    within = covered(blocks) if rows else set()
    return 2 * len(within & rows) > len(within)


def _with_its_like(blocks: list[Block], runs: list[list[Block]]) -> list[Block]:
    """The richest cards of a list, which may have a class of their own, are only a part of it."""
    chosen = {(block.start, block.end) for block in blocks}
    sizes = [end - start for start, end in chosen]
    usual = range((min(sizes) + 1) // 2, 2 * max(sizes))
    wider = (run for run in runs if chosen < {(block.start, block.end) for block in run})
    alike = (run for run in wider if all(b.end - b.start in usual and b.first.depth == run[0].first.depth for b in run))
    return max(alike, key=len, default=blocks)


def _or_lone_block(scene: Scene, best: _Trial | None) -> _Trial | None:
    """A list's last page may hold one item."""
    for block in dict.fromkeys(lone_blocks(scene)):
        is_real = best and (
            sum(map(_is_real, best[2].cards)) > 1 or (len(best[1]) > _SAMPLE + 1 and are_headed_items(scene, best[1]))
        )
        if (best and is_real and overlap(best[1], [block])) or _has_several_names(scene, block):
            continue
        lone = read_cards(scene, [block])
        if _is_whole_card(scene, lone) and (score := _score(scene, lone, [block])) > (best[0] if best else 0):
            best = score, [block], lone
    return best


def _has_several_names(scene: Scene, block: Block) -> bool:
    """Whether the heading that opens it has its like further on, as in the wrapper of a few cards."""
    headings = [node for node in scene.document.inside(block) if node.tag in HEADINGS and node.size]
    first = headings[0] if headings and headings[0].start <= block.start + 1 else None
    return first is not None and any((node.path, node.kind) == (first.path, first.kind) for node in headings[1:])


def _is_whole_card(scene: Scene, lone: CardRun) -> bool:
    """As opposed to the line under an item's heading, or its fact sheet, which may have a link too."""
    if not lone.cards or (card := lone.cards[0]).title is None or card.title.start > card.block.start + _FEW:
        return False
    cells = card.record.cells
    if card.title.tag != "a" and card.block.last.end_anchor - card.block.first.first_anchor > _MOST_LINKS:
        return False
    if scene.has_alphabet and card.link and card.block.first.tag in ("li", "article"):
        return True
    is_headed = any(node.tag in HEADINGS for node in card.title.lineage(3))
    facts = count_facts({key: cell for key, cell in cells.items() if key not in ("day", "time", "room")})
    return facts >= (0.5 if is_headed else 1.5) and not cells["title"].text.startswith("http")


def _are_entries(scene: Scene, run: CardRun, blocks: list[Block]) -> bool:
    """Whether names over prose are a list's entries, and not the parts of an article or of one thing's page."""
    first = run.cards[0]
    if are_named_alike(scene, blocks):
        return True
    if first.title is None or first.title.start != first.block.start:
        return False
    names = [scene.document.pieces[block.start].text for block in blocks]
    if len(names) >= _FEW and all(map(_NUMBERED.match, names)):
        return True
    is_headed = any(node.tag in (*HEADINGS, "dt") for node in scene.document.pieces[first.block.start].node.lineage(3))
    topics = count_topics(scene, names)
    proper = sum(all(word[0].isupper() or len(word) < 4 for word in name.split()) for name in names)
    is_prose = all(
        card.record.text.endswith((".", "!", "?")) or len(card.record.text) == RECORD_TEXT for card in run.cards
    )
    is_prose = is_prose or are_headed_items(scene, blocks)
    is_headed = is_headed and is_prose and (proper >= 0.7 * len(names) or blocks[0].first.tag == "dt")
    return is_headed and len(set(names)) >= ListChoice.FEWEST_PROSE_ENTRIES and topics <= len(names) / 10
