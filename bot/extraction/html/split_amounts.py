"""Rejoins amounts that markup has split: "€" "12" ",50", or "80" "m" "2"."""

import re
from collections.abc import Callable

from bot.extraction.html.parser import count_characters
from bot.extraction.html.tree import Document, Piece, common_ancestor

_NUMBER = re.compile(r"\d[\d.,' ]*[-–—]?")
_FRACTION = re.compile(r"[.,] ?(?:\d{1,3}|[-–—]{1,2})(?: ?[^\w\s])?")
_CENTS = re.compile(r"\d\d(?: ?[€$£])?")
_CENTS_NAME = re.compile("cent|decimal|fraction", re.IGNORECASE)
_CLOSING_DATE = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?([/.])\d\d?\1\d{4})$")
_LONGEST_UNIT = 14
_LABEL_TAGS = ("dt", "th", "label")

Dimension = Callable[[str], str | None]  # of a text that is nothing but a unit


def mend(document: Document, dimension: Dimension) -> None:
    pieces = document.pieces
    mended = pieces[:1]
    places = [0] * len(mended)
    for position, piece in enumerate(pieces[1:], 1):
        last = mended[-1]
        may_join = len(piece.text) <= 2 * _LONGEST_UNIT and not (last.text[-1].isalpha() and piece.text[0].isalpha())
        following = pieces[position + 1] if may_join and position + 1 < len(pieces) else None
        if may_join and (joint := _joint(last, piece, following, dimension)) is not None:
            has_number = any(map(str.isdigit, last.text))
            mended[-1] = Piece(last.text + joint + piece.text, (last if has_number else piece).node, *_place(last))
        else:
            mended.append(piece)
        places.append(len(mended) - 1)
    if len(mended) == len(pieces):
        return
    places.append(len(mended))
    for node in document.nodes:
        start = places[node.start]
        node.start, node.end = start, places[node.end - 1] + 1 if node.size else start
        node.size = node.end - start
    document.pieces = mended
    count_characters(document)


def _place(piece: Piece) -> tuple[int, bool]:
    return piece.line, piece.spaced


def _joint(last: Piece, piece: Piece, following: Piece | None, dimension: Dimension) -> str | None:
    """What goes between two pieces of one amount; None if they are not one."""
    before, text = last.text, piece.text
    if len(before) > 200:
        return None
    if piece.node.tag == "sup" and text in ("2", "3", "²", "³") and before.endswith(("m", "ft")):
        return ""
    if text == ":" and (last.line == piece.line or piece.node.tag == "td"):
        return ""
    joint = None
    if before[-1].isdigit():
        joint = _after_number(last, piece, following, dimension)
    elif text[0].isdigit() and len(before) <= 4 and dimension(before) == "money":
        joint = " " * piece.spaced
    elif (before[-1] in ".," and before[-2:-1].isdigit() and _CENTS.fullmatch(text)) or (
        text[0] == "/" and len(text) > 1 and any(map(str.isdigit, before))
    ):
        joint = ""
    return joint if joint is not None and _are_close(last, piece) else None


def _after_number(last: Piece, piece: Piece, following: Piece | None, dimension: Dimension) -> str | None:
    text = piece.text
    if _FRACTION.fullmatch(text) or (text in ".," and following and _CENTS.fullmatch(following.text)):
        return ""
    if _CENTS.fullmatch(text) and (piece.node.tag == "sup" or _CENTS_NAME.search(piece.node.names)):
        return "," if "." in last.text else "."
    if len(text) > _LONGEST_UNIT or text[0].isdigit() or piece.node.tag in _LABEL_TAGS:
        return None
    if (measured := dimension(text)) is None or _CLOSING_DATE.search(last.text):
        return None
    if following and _NUMBER.fullmatch(following.text):
        ahead, behind = common_ancestor(piece.node, following.node), common_ancestor(piece.node, last.node)
        leads = measured == "money" and not following.spaced and (text in "$£" or piece.spaced)
        if ahead.depth > behind.depth or (ahead is behind and leads):
            return None
    return " "


def _are_close(one: Piece, other: Piece) -> bool:
    shared = common_ancestor(one.node, other.node)
    return one.line == other.line or (shared.size <= 4 and shared.tag not in ("tr", "dl"))
