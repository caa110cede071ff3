"""What a link's address says about its caption."""

import re

from bot.extraction.fields.claims import Basis, Claim
from bot.extraction.fields.values import cell_for
from bot.extraction.html.tree import Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene, host_of

_LINKED_TEXTS = frozenset({"company", "seller", "brand", "author", "publisher", "cuisine", "breed", "industry"})
_FOLDER_OR_KEY = re.compile(r"/([A-Za-z]{4,14})(?=/[^/?]+/?$)|[?&-]([A-Za-z]{4,14})=\w")


def link_claims(scene: Scene, link: Node) -> list[Claim]:
    reference = link.attributes.get("href") or ""
    if reference.startswith(("tel:", "mailto:")):
        scheme, _, address = reference.partition(":")
        field = "phone" if scheme == "tel" else "email"
        shown = cell_for(scene, field, scene.document.text(link)) if field == "phone" else None
        if cell := shown or cell_for(scene, field, address.partition("?")[0]):
            return [Claim(field, cell, Basis.NAME, link.start)]
    elif link.size == 1 and scene.text_facts:
        text = scene.document.pieces[link.start].text
        if "website" in scene.fields and scene.field(text) == "website":
            if (url := scene.target(link)) and host_of(url) != scene.host:
                return [Claim("website", Cell(url, text), Basis.SHAPE, link.start)]
        elif (named := _field_in_link(scene, reference, text)) and (cell := cell_for(scene, named, text)):
            return [Claim(named, cell, Basis.SHAPE, link.start)]
    return []


def _field_in_link(scene: Scene, reference: str, text: str) -> str | None:
    """A link to "/brands/velox" or "?author=7" is captioned with a brand or an author."""
    may_be_wanted = scene.own_columns or not _LINKED_TEXTS.isdisjoint(scene.text_facts)
    if not may_be_wanted or not text[0].isupper() or text.count(" ") > 4:
        return None
    for folder, key in reversed(_FOLDER_OR_KEY.findall(reference, 0, 300)):
        field = scene.field(folder or key) or scene.field((folder or key).removesuffix("s"))
        if field in scene.text_facts and (field in _LINKED_TEXTS or field in scene.own_columns.values()):
            return None if scene.field(text) or "chore" in scene.vocabulary.mentions(text) else field
    return None
