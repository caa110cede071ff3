"""Spares a site's later pages the search for their records, where they are built as its earlier ones were."""

from bisect import bisect_left
from collections.abc import Sequence

from bot.extraction.html.outline import stated_total
from bot.extraction.html.tree import CONTENT, SIDE, Block
from bot.extraction.items.item import own_words
from bot.extraction.lists.cards import RECORD_TEXT
from bot.extraction.lists.listing import MAX_RECORDS, distinct
from bot.extraction.page import Page, Record
from bot.extraction.profiles.knowledge import Stencil, digest
from bot.extraction.profiles.stencils import PRECEDENTS, Specimen, build_of, cut, traced, widened
from bot.extraction.scene import Scene
from bot.language.memo import remembering

_CHECKED_ONE_IN = 16  # pages, by their address, which the reader reads in full to check the stencils
_MOST_STENCILS, _MOST_SETTINGS = 8, 8
_MOST_PIECES = 80
_MOST_LEARNED_FROM = 40  # cards of one page
_PAGER_WORDS = frozenset({"next", "previous", "last", "more"})
_NO_DIGITS = str.maketrans("", "", "0123456789")
_WHOLE_PAGE = ("", 0)

Found = tuple[list[Record], int | None]  # and the total that the page states


def trace(scene: Scene, stencils: Sequence[Stencil], *, item: bool) -> Found | None:
    """None unless the stencils account for the whole of the page's content."""
    trusted = {each.build: each for each in stencils if len(each.items) == PRECEDENTS and not each.is_refuted}
    roots = {each.root for each in trusted.values() if (each.root == _WHOLE_PAGE) == item}
    if not roots or digest(scene.url) % _CHECKED_ONE_IN == 0:
        return None
    blocks: list[Block] = []
    specimens = _of_item(scene) if item else []
    for node in () if item else scene.document.nodes:
        if (node.tag, node.depth) in roots and 0 < node.size <= _MOST_PIECES and len(blocks) < MAX_RECORDS:
            is_nested = blocks and blocks[-1].holds(node)
            if not is_nested and (specimen := _of_card(scene, block := Block(node, node))).build in trusted:
                blocks.append(block)
                specimens.append(specimen)
    setting, records = _setting(scene, blocks), []
    for specimen in specimens:
        stencil = trusted.get(specimen.build)
        if not (stencil and setting in stencil.settings and (record := traced(scene, stencil, specimen))):
            return None
        records.append(record)
    if not records:
        return None
    records = distinct(records)
    return records, None if item else stated_total(scene, blocks, len(records))


def learned_stencils(scene: Scene, page: Page, blocks: list[Block], stencils: Sequence[Stencil]) -> tuple[Stencil, ...]:
    """The stencils after a page that was read in full. `blocks` hold its records; an item's page has none."""
    if blocks and (len(blocks) != len(page.records) or any(block.first is not block.last for block in blocks)):
        return tuple(stencils)
    cards = [block for block in blocks[:_MOST_LEARNED_FROM] if block.end - block.start <= _MOST_PIECES]
    if len(cards) < min(len(blocks), _MOST_LEARNED_FROM):
        return tuple(stencils)
    specimens = [_of_card(scene, block) for block in cards] if blocks else _of_item(scene)
    roots = [(block.first.tag, block.first.depth) for block in cards] or [_WHOLE_PAGE]
    kept, setting = {stencil.build: stencil for stencil in stencils}, _setting(scene, blocks)
    unmet: list[tuple[Specimen, Record]] = []
    for specimen, record, root in zip(specimens, page.records, roots, strict=False):
        if stencil := _after(scene, kept.get(specimen.build), specimen, record, setting):
            kept[specimen.build] = stencil._replace(root=root)
        else:
            unmet.append((specimen, record))
    for specimen, record in unmet:
        if (stencil := kept.get(specimen.build)) and setting in stencil.settings:
            kept[specimen.build] = _checked(scene, stencil, specimen, record)
    return tuple(kept.values())[-_MOST_STENCILS:]


def _after(scene: Scene, known: Stencil | None, specimen: Specimen, record: Record, setting: int) -> Stencil | None:
    """None if the item is no precedent for its build."""
    if known and known.is_refuted:
        return known
    if known and len(known.items) == PRECEDENTS and traced(scene, known, specimen) == record:
        stencil: Stencil | None = known
    elif (stencil := cut(scene, specimen, record)) and known:
        stencil = widened(scene, known, stencil, specimen)
    if stencil is None or setting in stencil.settings:
        return stencil
    return stencil._replace(settings=(*stencil.settings, setting)[-_MOST_SETTINGS:])


def _checked(scene: Scene, stencil: Stencil, specimen: Specimen, record: Record) -> Stencil:
    """A stencil that would have read one item otherwise than the reader did is never used again."""
    return stencil if traced(scene, stencil, specimen) in (None, record) else stencil._replace(is_refuted=True)


def _of_card(scene: Scene, block: Block) -> Specimen:
    document = scene.document
    links = list(map(scene.target, document.anchors_in(block)))
    pieces = document.pieces[block.start : block.end]
    return Specimen(build_of(scene, document.inside(block)), pieces, links, document.text(block, RECORD_TEXT))


def _of_item(scene: Scene) -> list[Specimen]:
    document = scene.document
    own = [at for at, piece in enumerate(document.pieces) if piece.node.zone <= SIDE]
    if len(own) > _MOST_PIECES or scene.heading is None:
        return []
    build = build_of(scene, [node for node in document.nodes if node.zone <= SIDE])
    words = own_words(document, own[bisect_left(own, scene.heading.start) :])
    return [Specimen(build, [document.pieces[at] for at in own], [scene.url], words)]


def _setting(scene: Scene, blocks: list[Block]) -> int:
    """A digest of what is asked, and of the content around the cards, but for its numbers and its pager.

    So a column that moved, a card of a new build or a second list all send the page to the reader.
    """
    texts = [str(scene.vocabulary.mark), *scene.fields]
    ends = [0, *(block.end for block in blocks)]
    for start, end in zip(ends, [*(block.start for block in blocks), None], strict=True) if blocks else ():
        for piece in scene.document.pieces[start:end]:
            if piece.node.zone is CONTENT and (words := _wording(piece.text)):
                texts += [words] if _PAGER_WORDS.isdisjoint(scene.vocabulary.says(words)) else []
    return digest("\n".join(texts))


@remembering
def _wording(text: str) -> str:
    return text.translate(_NO_DIGITS) if any(map(str.isalpha, text)) else ""
