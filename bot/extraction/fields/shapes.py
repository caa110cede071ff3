"""Values that show what they are by their form: places, dates, telephone numbers, "by Jane Doe"."""

import re
from collections.abc import Iterator

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.forms import EMAIL
from bot.extraction.fields.places import ends_address, place_in
from bot.extraction.fields.values import (
    CODED_FIELDS,
    cell_for,
    date_cell,
    date_in,
    is_moment,
    without_asides,
    without_preposition,
)
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.language.pages.fields import dimension_of

_PHONE = re.compile(
    r"(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])\d{2,4}[ .-]\d{2,4}(?:[ .-]\d{2,4})?(?: ?x\d+)?"
    r"|(?:\b0|\+\d\d )\d{2,4} \d{6,8}\b"
)
_DIGIT = re.compile(r"\d")
_WEBSITE = re.compile(r"(?:https?://|www\.)[\w.-]+\.[a-z]{2,}\S*")
_DOMAIN = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/?")
_ISBN = re.compile(r"(?<!\d)97[89](?:-?\d){10}(?!\d)")
_CODE = re.compile(r"#?(?=\S*\d)[A-Z0-9][A-Z0-9./-]{3,24}")
_PART = re.compile(r" ?[|·•] ?")
_STARS = re.compile(r"[★⭐\ufe0f]+☆* ?([0-5][.,]\d)(?!\d)(?![kKM])|[★☆]{5}$|(?:[★⭐]\ufe0f?){2,5}$")
_CLOSED_SETS = ("fuel", "transmission", "contract", "condition")
_CLOSING_YEAR = re.compile(r"(?<=[a-z]), (?:19|20)\d\d$")
_BEFORE_WHEN = re.compile(r",? (?:on|in|am|el|le)(?: |$)")
_SENTENCE_END = re.compile(r"(?:(?<=[a-z]{3})(?<!Blvd)|(?<=\d[A-Z]{2})|(?<=\d{3}))\. (?=[A-Z])")
_LONGEST = 110


def shape_claims(scene: Scene, text: str, position: int) -> list[FieldClaim]:
    claims: list[FieldClaim] = []
    if len(text) > _LONGEST:
        return claims
    if (
        " " in text
        and text[0].isalpha()
        and _may_follow_label(scene, text)
        and (claim := _after_bare_label(scene, text, position))
    ):
        claims.append(claim)
    address = _with_next_lines(scene, text, position)
    opening = _SENTENCE_END.split(address)[0] if ". " in address else address
    for part in _parts(_CLOSING_YEAR.sub("", opening) if opening[-1].isdigit() else opening):
        if place := place_in(scene, part):
            claims.append(FieldClaim("location", Cell(place[0], address), place[1], position))
    for part in filter(None, _parts(text)):
        found = _with_figures(scene, part) if _DIGIT.search(part) else []
        for field, cell, basis in (*found, *_in_words(scene, part, position)):
            cell.text = text
            claims.append(FieldClaim(field, cell, basis, position))
    return claims


def _parts(text: str) -> list[str]:
    return _PART.split(text) if "|" in text or "·" in text or "•" in text else [text]


def _may_follow_label(scene: Scene, text: str) -> bool:
    return _DIGIT.search(text) is not None or "by" in scene.vocabulary.mentions(text)


def _after_bare_label(scene: Scene, text: str, position: int) -> FieldClaim | None:
    """ "Published by Harbour Press" and "Ref. 20417" need no colon."""
    words = text.split(" ", 3)
    for cut in range(len(words) - 1, 0, -1):
        credits = words[cut][:1].isupper() and "by" in scene.vocabulary.says(words[cut - 1])
        if not (credits or (cut == len(words) - 1 and _CODE.fullmatch(words[cut]))):
            continue
        value = " ".join(words[cut:])
        field = scene.field(" ".join(words[:cut]))
        if field and not dimension_of(field) and field not in ("title", "link") and (credits or field in CODED_FIELDS):
            cell = cell_for(scene, field, value)
            return FieldClaim(field, Cell(cell.value, text), Basis.SIDE_LABEL, position) if cell else None
    return None


def _with_next_lines(scene: Scene, text: str, position: int) -> str:
    """An address may run over several lines or elements."""
    if not (text[-1] == "," or "street" in scene.vocabulary.mentions(text)) or ends_address(text):
        return text
    document = scene.document
    if (row := next((node for node in document.pieces[position].node.lineage(3) if node.size > 1), None)) is None:
        return text
    longer, found = text, text
    for at in range(position + 1, min(row.end, position + 6)):
        piece = document.pieces[at]
        if date_in(scene, piece.text) or _PHONE.search(piece.text) or "@" in piece.text or piece.text[-1] == ":":
            break
        is_new_line = piece.line != document.pieces[at - 1].line and "," not in (longer[-1], piece.text[0])
        longer += f", {piece.text}" if is_new_line else piece.text if piece.text[0] == "," else f" {piece.text}"
        is_last = at + 1 == row.end and not text.startswith(("St ", "St. "))  # a saint, and no street
        is_complete = longer[-1].isdigit() or text[-1] == "," or is_last or ends_address(longer)
        if is_complete and longer[-1] != "," and place_in(scene, longer):
            return longer
        if at == position + 1 and text[0].isdigit() and place_in(scene, piece.text):
            found = longer  # a street and its town
    return found


def _with_figures(scene: Scene, text: str) -> list[tuple[str, Cell, Basis]]:
    if date := date_in(scene, text):
        return [("date", date_cell(scene, text), Basis.SHAPE if len(text) - len(date) < 25 else Basis.PROSE)]
    if isbn := _ISBN.search(text):
        return [("isbn", Cell(isbn[0], text), Basis.SHAPE)]
    if len(text) <= 40 and "fax" not in text.lower() and (phone := _PHONE.search(text)):
        return [("phone", Cell(phone[0], text, kind="phone"), Basis.SHAPE)]
    return [("date", Cell(text, text), Basis.PLACE)] if is_moment(scene, text) else []


def _in_words(scene: Scene, text: str, position: int) -> Iterator[tuple[str, Cell, Basis]]:
    says = scene.vocabulary.says
    if text[0] in "★☆⭐" and (stars := _STARS.match(text)):
        rating = stars[1].replace(",", ".") if stars[1] else text.count("★") + text.count("⭐")
        yield "rating", Cell(float(rating), text), Basis.SHAPE
    if said := says(text):
        yield from ((field, Cell(text, text), Basis.SHAPE) for field in _CLOSED_SETS if field in said)
        if "today" in said:
            yield "date", Cell(text, text), Basis.PLACE
    if text.count(" ") <= 4 and "legal_form" in says(text.rpartition(" ")[2]) and "©" not in text:
        yield "company", Cell(without_preposition(scene, text), text), Basis.SHAPE
    if name := _after_by(scene, text, position):
        yield "author", Cell(name, text), Basis.SHAPE
    if "@" in text and (email := EMAIL.search(text)):
        yield "email", Cell(email[0], text, kind="email"), Basis.SHAPE
    elif "." in text and " " not in text:
        is_link = scene.document.pieces[position].node.tag == "a"
        if _WEBSITE.fullmatch(text) or (is_link and _DOMAIN.fullmatch(text)):
            yield "website", Cell(text, text, kind="link"), Basis.SHAPE


def _after_by(scene: Scene, text: str, position: int) -> str | None:
    words = text.split(" ", 6)
    first = scene.vocabulary.says(words[0])
    at = int("by" not in first)
    if at and not ("credited" in first and len(words) > 1 and "by" in scene.vocabulary.says(words[1])):
        return None
    name = _BEFORE_WHEN.split(without_asides(" ".join(words[at + 1 :])))[0]
    pieces = scene.document.pieces
    if not name and position + 1 < len(pieces) and pieces[position + 1].line == pieces[position].line:
        name = pieces[position + 1].text
    if name and " " not in name and "author" in scene.vocabulary.named(pieces[position].node.names):
        return name  # a user name
    is_name = name[:1].isupper() and name.count(" ") <= 8 and sum(word.islower() for word in name.split()) <= 2
    return name if is_name else None
