"""Values that have no label, under keys that a list's records and a site's pages share.

A key comes from the value's form, or else from its element's class name, or else from its place in the record.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from zlib import crc32

from bot.extraction.fields.excerpts import Excerpt, excerpt_between
from bot.extraction.fields.forms import Hints, as_duration, list_cell, typed
from bot.extraction.fields.labels import RESERVED, TIMED_FIELDS, free_key
from bot.extraction.fields.markup import icons_before, names_of
from bot.extraction.fields.parts import PARTS, PROSE, has_parts, parts_of
from bot.extraction.fields.sorts import SORTS, key_by_emoji, key_by_words, self_labelled
from bot.extraction.fields.values import COUNT_SIGNS, date_in
from bot.extraction.html.tree import Block, Node, common_ancestor
from bot.extraction.page import Cell
from bot.extraction.scene import Scene, host_of
from bot.language.pages.dates import weekday_named
from bot.language.pages.fields import dimension_of

_TIME = r"(?:[012]?\d[:h][0-5]\d(?: ?[ap]\.?m\b\.?)?|1?\d(?:\.[0-5]\d)? ?[ap]\.?m\b\.?)"
CLOCK = re.compile(
    rf"(?:{_TIME}|[012]?\d\.[0-5]\d(?= ?[-–]|$))(?: ?[-–—] ?(?:{_TIME}|[012]?\d\.[0-5]\d))?", re.IGNORECASE
)
_DAY_AND_TIME = re.compile(
    rf"(?:(.{{3,30}}?),? (?:[^\W\d]{{1,2}} |@ )?)?({_TIME}(?: ?[-–—] ?{_TIME})?)(?: ?[^\W\d]{{1,4}})?", re.IGNORECASE
)
TAG_LINK = re.compile(r"[/?&](?:tags?|categor(?:y|ies|ia|ie)|kategorie|topics?|genres?|etiquetas?)[/=][^/]")
_CATEGORY_LINK = re.compile(r"[/?&][ck]ategor\w{1,3}[/=]")
_INLINE_STYLES = frozenset({"a", "b", "strong", "em", "i", "u", "abbr", "sup", "sub", "small", "font"})
_SUBHEADINGS = frozenset({"h3", "h4", "h5", "h6"})
_CONTROLS = frozenset({"button", "label", "option"})
_FOLDER = re.compile(r"/([a-z]{4,14})s/[^/?]+/?$")
_FIRMS_AND_PLACES = ("title", "company", "seller", "provider", "brand", "region", "country", "website")
_HASHTAGS = re.compile(r"#[^\W\d][\w-]*(?:,? #[\w-]+)*")
_MORE = re.compile(r"\+ ?\d+ [^\W\d]+")  # "+3 more"
_CLOSING_PERCENTAGE = re.compile(r"[^%]+, ((\d{1,3}(?:[.,]\d{1,2})?) ?%)\.?(?: ?\([^()%]*\)?)?")
_LONGEST_LEAF = 10
_MOST_CELLS = 24


def unlabelled_cells(
    scene: Scene, block: Block, positions: Sequence[int], known: Mapping[str, Cell], year: int | None = None
) -> dict[str, Cell]:
    """`positions` are the pieces of a block that no label or field accounts for, and `known` its cells so far."""
    hints = Hints(day_first=scene.day_first, year=year)
    stated = {said for cell in known.values() if not cell.weak for said in (cell.value, cell.text)}
    place = known["location"].value if "location" in known else None  # a stone or a wine may have a town's name
    found: dict[str, list[Cell]] = {}
    places: Counter[str] = Counter()
    classes = set()
    for start, end in _runs(scene, positions)[:_MOST_CELLS]:
        node, text = scene.document.pieces[start].node, scene.document.pieces[start].text
        name = key_by_emoji(text) or _class_key(scene, block, node, end - start)
        classes.add(name)
        if end - start == 1 and text in stated and _is_spent(name, text, known):
            places[_place(block, node, 0)] += 1
            continue
        if duration := as_duration(text, is_sure=scene.field(name or "") in TIMED_FIELDS or text.count(":") == 2):
            found.setdefault("duration", []).append(duration)
            continue
        excerpt = excerpt_between(scene, start, end)
        if "%" in excerpt.text and (share := _CLOSING_PERCENTAGE.fullmatch(excerpt.text)):
            found["percentage"] = [Cell(float(share[2].replace(",", ".")), share[1], label="Percentage (%)")]
        parts = parts_of(scene, excerpt)
        for number, part in enumerate(parts):
            spot = _place(block, node, number)
            places[spot] += 1
            for key, cell in cells_by_form(scene, part, hints):
                if key in SORTS and key != "version" and name == "tags":
                    found.setdefault(name, []).append(cell)
                key = name if key in SORTS and name not in (None, "tags") and scene.field(name) else key
                key = None if key == "year" and text[0] in COUNT_SIGNS else key
                key = key or ("description" if len(cell.text) > 2 * PROSE else None)
                key = key or ("parts" if node.tag in _SUBHEADINGS and _heads_a_list(scene, node) else None)
                key = key or (name if len(parts) == 1 or name == "tags" else None) or _folder_key(scene, part)
                if key is None and (own := self_labelled(scene, cell)):
                    key, cell = own
                key = key or ("description" if _is_prose(cell.text) else _numbered(spot, places[spot]))
                found.setdefault(key, []).append(cell)
    cells: dict[str, Cell] = {}
    for key, alike in found.items():
        is_named = key == "tags" or (key in classes and key != "location" and alike[0].value == place)
        if not is_named and all(
            cell.value in stated or (cell.text in stated and key not in ("time", "day")) for cell in alike
        ):
            continue
        cell = _together(key, alike)
        if scene.field(key) == "price" and "price" not in known and "no_charge" in scene.vocabulary.says(cell.text):
            cells["price"] = Cell(0.0, cell.text)
        elif dimension_of(key) and isinstance(cell.value, str):
            cells[f"{key} text"] = cell  # such as "$$" for a price
        elif key not in known or _is_better_date(cell, known[key]) or (known[key].weak and key != "availability"):
            cells[free_key(key, ())] = cell
        else:
            cells[free_key(key, known.keys() | found.keys())] = cell
    return cells


def drop_refuted_guesses(scene: Scene, cells: dict[str, Cell]) -> None:
    """A text that turned out to be a cuisine or a speaker was wrongly taken for a firm or a town."""
    for guess in ("company", "location"):
        if guess in cells and cells[guess].weak:
            same = [(key, cell) for key, cell in cells.items() if key != guess and cell.value == cells[guess].value]
            is_linked = guess == "location" and any(
                cell.link and key != "title" and " " not in key for key, cell in same
            )
            is_counted = any(cell.label and cell.text == cells[guess].text for cell in cells.values())  # "Serves 4"
            if (
                is_linked
                or (is_counted and guess == "company")
                or any(scene.field(key) not in (None, *_FIRMS_AND_PLACES) for key, _ in same)
            ):
                del cells[guess]


def _is_spent(name: str | None, text: str, known: Mapping[str, Cell]) -> bool:
    """Whether a text that a field was read from has nothing more to give, as one tag of several has."""
    return (name is None or name in known) and not has_parts(text)


def _heads_a_list(scene: Scene, heading: Node) -> bool:
    nodes = scene.document.nodes
    return heading.end_index < len(nodes) and nodes[heading.end_index].tag in ("ul", "ol")


def _is_better_date(cell: Cell, known: Cell) -> bool:
    return cell.kind == "date" and known.kind != "date" and not known.label


def _is_prose(text: str) -> bool:
    return len(text) > PROSE or (text.count(" ") > 3 and text[-1] in ".!…")


def _numbered(place: str, count: int) -> str:
    return f"text {crc32(f'{place} {count}'.encode(errors='replace')) % 1000}"


def _runs(scene: Scene, positions: Sequence[int]) -> list[tuple[int, int]]:
    """Pieces that read as one value: a sentence with a link in it, or names between commas."""
    pieces = scene.document.pieces
    runs: list[tuple[int, int]] = []
    for position in positions:
        piece = pieces[position]
        if any(map(_is_control, piece.node.lineage(2))):
            continue
        before = pieces[position - 1]
        if runs and runs[-1][1] == position and _is_one_date(scene, runs[-1][0], position):
            runs[-1] = (runs[-1][0], position + 1)
            continue
        if runs and runs[-1][1] == position and before.line == piece.line:
            is_styled = _styles(before.node, piece.node) or _styles(piece.node, before.node)
            is_parted = PARTS.match(f" {piece.text} ") or before.text[-1] in "|·•–—" or piece.text[0] == "("
            if "," in (piece.text[0], before.text[-1]) or (is_styled and not is_parted):
                runs[-1] = (runs[-1][0], position + 1)
                continue
        runs.append((position, position + 1))
    return runs


def _is_one_date(scene: Scene, start: int, position: int) -> bool:
    """Whether these pieces are parts of a date that is laid out like the leaf of a calendar."""
    pieces = scene.document.pieces
    if len(pieces[position].text) > _LONGEST_LEAF or len(pieces[start].text) > _LONGEST_LEAF:
        return False
    leaf = common_ancestor(pieces[start].node, pieces[position].node)
    text = scene.document.text(leaf) if leaf.size <= 4 else ""
    dates = scene.vocabulary.dates_in(text)
    return (
        bool(dates)
        and dates[0].at[1] >= len(text) - 1
        and dates[0].at[0] <= _LONGEST_LEAF
        and not date_in(scene, pieces[position].text)
    )


def _is_control(node: Node) -> bool:
    if node.tag != "a":
        return node.tag in _CONTROLS
    return node.get("href")[:1] == "#" or "btn" in node.names or "button" in node.names


def _styles(inner: Node, outer: Node) -> bool:
    return inner.tag in _INLINE_STYLES and not inner.names and outer.holds(inner)


def cells_by_form(scene: Scene, part: Excerpt, hints: Hints) -> list[tuple[str | None, Cell]]:
    """With the key that its form gives it, if any."""
    text, vocabulary = part.text, scene.vocabulary
    if len(text) > PROSE:
        return [(None, Cell(text, text))]
    if text[0] == "#" and _HASHTAGS.fullmatch(text):
        return [("tags", Cell(tag, tag)) for tag in text[1:].replace(",", "").split(" #")]
    if text == "PDF" and not part.links:
        return [("format", Cell(text, text))]
    is_control = not vocabulary.says(text).isdisjoint(
        ("chore", "buy", "by", "next", "previous")
    ) and "badge" not in vocabulary.says(text)
    if is_control or text[-1] == ":" or _MORE.fullmatch(text) or not (cell := typed(scene, part, hints)):
        return []
    timed = _DAY_AND_TIME.fullmatch(text) if cell.kind in (None, "date", "list") else None
    if timed and timed[1] and cell.kind != "date" and date_in(scene, timed[1]) == timed[1]:
        return [("date", Cell(timed[1], text)), ("time", Cell(timed[2], text))]  # with no year
    if timed and (not timed[1] or cell.kind == "date" or weekday_named(timed[1].split()[0], vocabulary.lexicon)):
        day = [("date", cell) if cell.kind == "date" else ("day", Cell(timed[1], text))] if timed[1] else []
        return [*day, ("time", Cell(timed[2], text))]
    if cell.kind is None and len(text) < 3 * _LONGEST_LEAF and date_in(scene, text) == text:
        return [("date", Cell(text, text))]  # with no year
    if cell.kind in ("date", "email", "phone"):
        return [(cell.kind, cell)]
    if cell.link and TAG_LINK.search(cell.link):
        return [("category" if _CATEGORY_LINK.search(cell.link) else "tags", cell)]
    if (key := key_by_words(scene, text)) is not None:
        return [(key, cell if key == "day" else Cell(text, text, link=cell.link))]
    if isinstance(cell.value, float) and cell.unit is None and len(text) == 4 and 1500 < cell.value < 2100:
        return [("year", cell)]
    is_room = text.count(" ") < 4 and cell.kind is None and isinstance(cell.value, str) and _names_a_room(scene, text)
    return [("room" if is_room else None, cell)]


def _names_a_room(scene: Scene, text: str) -> bool:
    """Such as "Hall B". "Town Hall" may be anything."""
    word, _, rest = text.partition(" ")
    return bool(rest) and len(rest) <= 6 and "room" in scene.vocabulary.says(word)


def _class_key(scene: Scene, block: Block, node: Node, size: int) -> str | None:
    """From the element, from a wrapper with little else, or from the icon before it."""
    vocabulary = scene.vocabulary
    if node.tag in ("code", "kbd", "mark") or "tag" in node.get("rel").split():
        return "tags"
    for outer in node.lineage(4):
        if outer.depth <= block.first.depth and block.first is block.last:
            break
        name = vocabulary.class_key(outer.get("itemprop") or outer.names) if outer.attributes else None
        if name and (outer.size <= size or name == "tags" or name.endswith("s") or "__items" in outer.names):
            return _as_key(scene, name)
    icons = (vocabulary.icon_key(names_of(icon)) for icon in icons_before(scene, node.start))
    return next((_as_key(scene, name) for name in icons if name), None) if node.size == 1 else None


def _as_key(scene: Scene, name: str) -> str | None:
    field = scene.field(name)
    if name in ("pin", "marker", "geo"):
        return "location"
    return None if field == "title" else field if field and not dimension_of(field) else name


def _folder_key(scene: Scene, part: Excerpt) -> str | None:
    """A link to "/speakers/ada-quill" is captioned with a speaker."""
    url = next((url for text, url in part.links if text in part.text and 2 * len(text) > len(part.text)), "")
    found = _FOLDER.search(url) if host_of(url) == scene.host else None
    name = re.sub("ie$", "y", found[1]) if found else ""
    field = scene.field(name)
    return None if field in RESERVED or dimension_of(field or "") else field or name or None


def _place(block: Block, node: Node, part: int) -> str:
    steps = [f"{outer.tag}.{outer.kind}" for outer in node.lineage(3) if outer.depth > block.first.depth]
    return f"{'<'.join(steps)} {part}"


def _together(key: str, cells: list[Cell]) -> Cell:
    first = cells[0]
    is_words = all(isinstance(cell.value, str) and cell.kind in (None, "list") for cell in cells)
    if not is_words or key in ("description", "time") or (len(cells) == 1 and key != "tags"):
        return first
    return list_cell([item for cell in cells for item in cell.items or (str(cell.value),)])
