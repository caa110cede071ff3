"""Finds an item's reference number where no known label gives it."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.html.tree import Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene

_IN_PATH = re.compile(r"(?<!\d)\d{5,14}(?![A-Za-z0-9])|(?<![A-Za-z0-9])(?=[A-Z]*\d)[A-Z][A-Z0-9]{7,13}(?![A-Za-z0-9])")
_IN_QUERY = re.compile(r"[?&](?:p|(?:p|products?|prod|item|art|article|ad|listing)?_?id|sku)=(\w*\d{3}\w*)", re.I)
_ENDS_TEXT = re.compile(r"(?:^|[ :#])([A-Z]{0,3}\d[\d./-]{3,16}\d)[.)]?$")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SHORTEST = 5
_LONGEST_LINE = 45


def is_in_address(scene: Scene, code: str) -> bool:
    """Pages print "002.937.72" for the 00293772 of their address."""
    plain = _NOT_ALPHANUMERIC.sub("", code).lower()
    return len(plain) >= _SHORTEST and plain in _after_host(scene.url).lower()


def shown_codes(scene: Scene, positions: Sequence[int]) -> Iterator[FieldClaim]:
    """A number that the page's address repeats is its reference, in whatever language it is labelled."""
    for position in positions:
        text = scene.document.pieces[position].text
        if len(text) <= _LONGEST_LINE and (found := _ENDS_TEXT.search(text)) and is_in_address(scene, found[1]):
            yield FieldClaim("sku", Cell(found[1], text), Basis.SHAPE, position)


def implied_code(scene: Scene, nodes: Sequence[Node]) -> Cell | None:
    """From the page's address, or else from what its order form would send."""
    path = _after_host(scene.url).partition("?")[0]
    if codes := _IN_QUERY.findall(scene.url) or _IN_PATH.findall(unquote(path)):
        return Cell(max(reversed(codes), key=len), scene.url, weak=True)
    for node in nodes:
        stated = {node.get("name"): node.get("value")} if node.tag == "input" else node.attributes
        for name, code in stated.items():
            if code and len(code) < 30 and any(map(str.isdigit, code)) and "sku" in scene.vocabulary.named(name):
                return Cell(code, code, weak=True)
    return None


def _after_host(url: str) -> str:
    return url.partition("//")[2].partition("/")[2].partition("#")[0]
