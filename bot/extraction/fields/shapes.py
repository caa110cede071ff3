"""Values that show what they are by their form: places, dates, telephone numbers, "by Jane Doe"."""

import re

from bot.extraction.fields.claims import Basis, Claim
from bot.extraction.fields.places import ends_address, place_in
from bot.extraction.fields.values import CODED_FIELDS, cell_for, date_in, is_moment, without_asides, without_preposition
from bot.extraction.page import Cell
from bot.extraction.scene import Scene

_PHONE = re.compile(
    r"(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])\d{2,4}[ .-]\d{2,4}(?:[ .-]\d{2,4})?(?: ?x\d+)?"
)
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_WEBSITE = re.compile(r"(?:https?://|www\.)[\w.-]+\.[a-z]{2,}\S*")
_DOMAIN = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}/?")
_ISBN = re.compile(r"(?<!\d)97[89](?:-?\d){10}(?!\d)")
_CODE = re.compile(r"#?(?=\S*\d)[A-Z0-9][A-Z0-9./-]{3,24}")
_PART = re.compile(r" ?[|·•] ?")
_CLOSED_SETS = ("fuel", "transmission", "contract", "condition")
MAKERS = ("author", "brand", "provider", "instructor")
_SHAPED = frozenset({"location", "date", "company", "phone", "email", "website", "isbn", *_CLOSED_SETS, *MAKERS})
_LONGEST = 110


def shape_claims(scene: Scene, text: str, position: int) -> list[Claim]:
    """Only the asked fields are looked for."""
    claims: list[Claim] = []
    if len(text) > _LONGEST:
        return claims
    if " " in text and text[0].isalpha() and (claim := _after_bare_label(scene, text, position)):
        claims.append(claim)
    parts = _parts(text)
    for field in scene.text_facts:
        if field in _SHAPED:
            whole = _with_next_lines(scene, text, position) if field == "location" else text
            for part in parts if whole is text else _parts(whole):
                if found := _find(scene, field, part, position):
                    claims.append(Claim(field, Cell(found[0], whole), found[1], position))
    return claims


def _parts(text: str) -> list[str]:
    return _PART.split(text) if "|" in text or "·" in text or "•" in text else [text]


def _after_bare_label(scene: Scene, text: str, position: int) -> Claim | None:
    """ "Published by Harbour Press" and "Ref. 20417" need no colon."""
    words = text.split(" ", 3)
    for cut in range(len(words) - 1, 0, -1):
        credits = words[cut][0].isupper() and "by" in scene.vocabulary.says(words[cut - 1])
        if not (credits or (cut == len(words) - 1 and _CODE.fullmatch(words[cut]))):
            continue
        value = " ".join(words[cut:])
        field = scene.field(" ".join(words[:cut]))
        if field and field in scene.text_facts and (credits or field in CODED_FIELDS):
            cell = cell_for(scene, field, value)
            return Claim(field, Cell(cell.value, text), Basis.SIDE_LABEL, position) if cell else None
    return None


def _with_next_lines(scene: Scene, text: str, position: int) -> str:
    """An address may run over several lines or elements."""
    if not (text[-1] == "," or "street" in scene.vocabulary.mentions(text)) or ends_address(text):
        return text
    document = scene.document
    if (row := next((node for node in document.pieces[position].node.lineage(3) if node.size > 1), None)) is None:
        return text
    for end in range(position + 2, min(row.end, position + 6) + 1):
        longer = document.text_between(position, end)
        is_complete = longer[-1].isdigit() or text[-1] == "," or end == row.end
        if is_complete and longer[-1] != "," and place_in(scene, longer):
            return longer
    return text


def _find(scene: Scene, field: str, text: str, position: int) -> tuple[str, Basis] | None:
    if field == "location":
        return place_in(scene, text)
    if field == "date":
        if date := date_in(scene, text):
            return date, Basis.SHAPE if len(text) - len(date) < 25 else Basis.PROSE
        return (text, Basis.PLACE) if is_moment(scene, text) else None
    if field in _CLOSED_SETS:
        return (text, Basis.SHAPE) if field in scene.vocabulary.says(text) else None
    if field == "company":
        is_firm = text.count(" ") <= 4 and "legal_form" in scene.vocabulary.says(text.rpartition(" ")[2])
        return (without_preposition(scene, text), Basis.SHAPE) if is_firm and "©" not in text else None
    if field in MAKERS:
        return _after_by(scene, text, position)
    found = None
    if field == "phone" and len(text) <= 40 and "fax" not in text.lower() and not date_in(scene, text):
        found = _PHONE.search(text)
    elif field == "email" and "@" in text:
        found = _EMAIL.search(text)
    elif field == "website":
        is_link = scene.document.pieces[position].node.tag == "a"
        found = _WEBSITE.fullmatch(text) or (_DOMAIN.fullmatch(text) if is_link else None)
    elif field == "isbn":
        found = _ISBN.search(text)
    return (found[0], Basis.SHAPE) if found else None


def _after_by(scene: Scene, text: str, position: int) -> tuple[str, Basis] | None:
    words = text.split(" ", 6)
    first = scene.vocabulary.says(words[0])
    at = int("by" not in first)
    if at and not ("credited" in first and len(words) > 1 and "by" in scene.vocabulary.says(words[1])):
        return None
    name = without_asides(" ".join(words[at + 1 :]))
    pieces = scene.document.pieces
    if not name and position + 1 < len(pieces) and pieces[position + 1].line == pieces[position].line:
        name = pieces[position + 1].text
    is_name = name[:1].isupper() and name.count(" ") <= 8 and sum(word.islower() for word in name.split()) <= 2
    return (name, Basis.SHAPE) if is_name else None
