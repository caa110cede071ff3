"""Item pages teach each other: where some have a field the rest have it, and what never varies is template."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from bot.extraction.html.tree import FOREIGN, SIDE, Node
from bot.extraction.page import Cell, Record
from bot.extraction.profiles.knowledge import FieldPosition, FieldRule, How, PageDigest, digest
from bot.extraction.profiles.rules import amounts, counted, is_measured, read_rule
from bot.extraction.profiles.slots import Slots, TextSlot
from bot.extraction.scene import Scene

_PAGES_A_PLACE = 3
_PLACES_A_FIELD, _MOST_PLACES = 5, 40
_LONGEST_FIXED = 120
_MOST_ALIKE = 12  # texts built like the value; among more, counting finds nothing twice
_IDENTIFYING = frozenset({"title", "phone", "email", "website", "sku", "isbn", "ean", "vin", "mpn"})
_SEARCHED: tuple[How, ...] = ("label", "names", "element")
_WORD = re.compile(r"[^\W\d_]{3,}")


def _with_title(fields: Sequence[str]) -> list[str]:
    return ["title", *(field for field in fields if field not in ("title", "link"))]


def _varies(place: FieldPosition) -> bool:
    return _values(place) > 1


def _values(place: FieldPosition) -> int:
    return len({sighting.value for sighting in place.seen})


def _never_varied(place: FieldPosition) -> bool:
    return len(place.seen) >= _PAGES_A_PLACE and not _varies(place)


def set_template_aside(scene: Scene, places: Sequence[FieldPosition]) -> None:
    """Takes texts that are on every item page out of the reader's sight, so that it finds the item's own."""
    fixed = {place.fixed for place in places if place.rule.field != "title" and _never_varied(place)} - {""}
    for piece in scene.document.pieces if fixed else ():
        if piece.text in fixed:
            for node in piece.node.lineage(4):
                if node.size == 1:
                    node.zone = FOREIGN


def learned(
    scene: Scene, slots: Slots, record: Record, fields: Sequence[str], places: Sequence[FieldPosition]
) -> tuple[FieldPosition, ...]:
    """The places after one more item page, which the built-in reader read as `record`."""
    kept = list(places)
    for field in _with_title(fields):
        for rule, cell, slot in _sightings(scene, slots, record, field, places):
            mark = PageDigest(digest(scene.url), digest(record.text), digest(str(cell.value)))
            at = next((at for at, place in enumerate(kept) if place.rule == rule), None)
            if at is not None:
                kept[at] = _seen_again(kept[at], mark)
            elif _make_room(slots, kept, field):
                kept.append(FieldPosition(rule=rule, seen=(mark,), fixed=_fixed_text(scene, field, slot)))
    title = record.cells.get("title")
    return tuple(_with_ending(place, title.text) if title and place.rule.field == "title" else place for place in kept)


def completed(
    scene: Scene, slots: Slots, record: Record, fields: Sequence[str], places: Sequence[FieldPosition]
) -> Record:
    cells = dict(record.cells)
    for field in _with_title(fields):
        own = [place for place in places if place.rule.field == field]
        if cell := _best_cell(scene, slots, field, cells.get(field), own):
            cells[field] = (
                cell if field not in cells or cell.value != cells[field].value or cells[field].weak else cells[field]
            )
        else:
            cells.pop(field, None)
    if title := cells.get("title"):
        shorter = _without_ending(title, places)
        cells |= {key: cell for key, cell in shorter.items() if key == "title" or (key in fields and key not in cells)}
    return replace(record, cells=cells)


def is_known_item(scene: Scene, slots: Slots, places: Sequence[FieldPosition]) -> bool:
    """Whether a page has its title and another field where the site's item pages have them."""
    found = {place.rule.field for place in places if read_rule(scene, slots, place.rule)}
    return "title" in found and len(found) > 1


def _best_cell(scene: Scene, slots: Slots, field: str, cell: Cell | None, places: list[FieldPosition]) -> Cell | None:
    trusted = sorted(filter(_varies, places), key=lambda place: (place.rule.weak, -len(place.seen)))
    offered = [(place, found) for place in trusted if (found := read_rule(scene, slots, place.rule))]
    if cell is None or cell.weak:
        return offered[0][1] if offered else cell
    value = digest(str(cell.value))
    if constant := [place for place in places if _never_varied(place) and place.seen[0].value == value]:
        is_template = field != "title" and any(place.fixed for place in constant)
        if is_template or field == "title":
            return offered[0][1] if offered else None if is_template else cell
    # An amount at an unusual place may be a reduced price, but other values are safest where most pages have them.
    usual = [found for place, found in offered if len(place.seen) >= _PAGES_A_PLACE and not is_measured(field)]
    is_odd = usual and not usual[0].weak and all(found.value != cell.value for found in usual)
    return usual[0] if is_odd and (cell.text.startswith(usual[0].text) or _is_shown(slots, cell)) else cell


def _is_shown(slots: Slots, cell: Cell) -> bool:
    """As opposed to stated in the page's data."""
    return any(slot.text == cell.text for how in ("label", "names") for slot in slots.every(how))


def _with_ending(place: FieldPosition, title: str) -> FieldPosition:
    """Only ever shortens the ending, so that it settles."""
    words = title[-_LONGEST_FIXED:].split()
    if place.ending is not None:
        backwards = zip(reversed(words), reversed(place.ending.split()), strict=False)
        words = [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], backwards)][::-1]
    return place if place.ending == " ".join(words) else place.model_copy(update={"ending": " ".join(words)})


def _without_ending(title: Cell, places: Sequence[FieldPosition]) -> dict[str, Cell]:
    """A title loses only an ending such as "| Site". As the model, it loses any that all titles have."""
    sure = (place for place in places if place.ending and _values(place) >= _PAGES_A_PLACE)
    ending = next((place.ending for place in sure), None)
    if not ending or not (name := title.text.removesuffix(ending).strip()) or name == title.text:
        return {}
    return (
        {"title": replace(title, value=name)} if ending[0] == "|" else {"model": replace(title, value=name, weak=True)}
    )


def _sightings(
    scene: Scene, slots: Slots, record: Record, field: str, places: Sequence[FieldPosition]
) -> Iterator[tuple[FieldRule, Cell, TextSlot]]:
    cell = record.cells.get(field)
    if cell is None or cell.weak:
        return
    own = [place for place in places if place.rule.field == field]
    for place in own:
        is_settled = len(place.seen) >= _PAGES_A_PLACE and _varies(place)
        if is_settled and (known := read_rule(scene, slots, place.rule)) and known.value == cell.value:
            return
    if found := _place_of(scene, slots, field, cell):
        yield found
    if field == "title" and not any(_varies(place) for place in own if found and place.rule == found[0]):
        rival = _second_heading(scene)
        text = scene.document.text(rival) if rival else ""
        if rival and (found := _place_of(scene, slots, field, Cell(text, text))):
            yield found


def _place_of(scene: Scene, slots: Slots, field: str, cell: Cell) -> tuple[FieldRule, Cell, TextSlot] | None:
    heading = scene.heading
    for how in _SEARCHED:
        matching = [slot for slot in slots.every(how) if slot.text == cell.text]
        if field == "title" and heading:
            matching.sort(key=lambda slot: slot.position != heading.start)
        for slot in matching[:3]:
            if how == "label" and (field == "title" or not (slot.plain or scene.field(slot.label))):
                continue
            rule = FieldRule(field=field, how=how, where=slot.where)
            if is_measured(field):
                tail = next((one.tail for one in amounts(scene, field, slot) if one.cell.value == cell.value), "")
                rule = rule.model_copy(update={"tail": tail})
            if (sure := counted(scene, slots, rule, cell)) and sure.among <= _MOST_ALIKE:
                # Counting among lines that are built alike is right only as long as their order holds.
                return sure.model_copy(update={"weak": sure.among > 2}), cell, slot
    return None


def _second_heading(scene: Scene) -> Node | None:
    """Where the main heading turns out to name the site, this one may name the item."""
    headings = (node for node in scene.document.nodes if node.tag in ("h1", "h2", "h3") and 0 < node.size <= 4)
    main = scene.heading
    others = [node for node in headings if not node.zone and not (main and (node.holds(main) or main.holds(node)))][:12]
    echoed = (node for node in others if scene.document.text(node) in scene.document.title)
    return next(echoed, others[0] if others else None)


def _seen_again(place: FieldPosition, mark: PageDigest) -> FieldPosition:
    """A page counts once, under any address. A full place takes nothing more, except the first sign that it varies."""
    if any(seen.address == mark.address or seen.words == mark.words for seen in place.seen):
        return place
    is_full = len(place.seen) >= _PAGES_A_PLACE
    if is_full and (_varies(place) or mark.value == place.seen[0].value):
        return place
    return place.model_copy(update={"seen": (*place.seen[: _PAGES_A_PLACE - 1], mark)})


def _make_room(slots: Slots, places: list[FieldPosition], field: str) -> bool:
    """A place is given up only for a page that has none of the field's places: the site has changed."""
    own = [place for place in places if place.rule.field == field]
    if len(own) < _PLACES_A_FIELD and len(places) < _MOST_PLACES:
        return True
    if not own or any(slots.at(place.rule.how, place.rule.where) for place in own):
        return False
    places.remove(own[0])
    return True


def _fixed_text(scene: Scene, field: str, slot: TextSlot) -> str:
    """With its label, if both are one piece of text."""
    piece = scene.document.pieces[slot.position].text
    is_pair = piece.endswith(slot.text) and len(piece) <= len(slot.label) + len(slot.text) + 3
    return (piece if is_pair else slot.text) if _may_be_template(scene, field, slot) else ""


def _may_be_template(scene: Scene, field: str, slot: TextSlot) -> bool:
    """Items do share a town, a brand or a price, so for those it takes another sign that the text isn't theirs."""
    if len(slot.text) > _LONGEST_FIXED:
        return False
    if field in _IDENTIFYING:
        return True
    node = scene.document.pieces[slot.position].node
    if slot.text.islower() and not _WORD.fullmatch(slot.text) and any(outer.tag == "a" for outer in node.lineage(2)):
        return True  # a link such as "see details"
    if slot.how == "label":
        return False
    is_aside = node.zone is SIDE
    if not is_measured(field):
        return is_aside and any(map(str.isdigit, slot.text))
    is_above = scene.heading is not None and slot.position < scene.heading.start
    return is_above or len(_WORD.findall(slot.text)) > 1
