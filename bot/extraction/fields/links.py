"""What links say: contact details, a thing's website, its pages elsewhere, and what a link's caption is."""

import re
from collections.abc import Container, Iterable

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.fields.excerpts import address_of
from bot.extraction.fields.forms import address_cell
from bot.extraction.fields.values import cell_for
from bot.extraction.html.tree import Node
from bot.extraction.page import Cell
from bot.extraction.scene import Scene, host_of
from bot.language.lexicon import fold

_LINKED_TEXTS = frozenset({"company", "seller", "brand", "author", "publisher", "cuisine", "breed", "industry"})
_FOLDER_OR_KEY = re.compile(r"/([A-Za-z]{4,14})(?=/[^/?]+/?$)|[?&-]([A-Za-z]{4,14})=\w")
_PLATFORM = re.compile(
    r"[/.](twitter|x|facebook|instagram|linkedin|youtube|github|gitlab|tiktok|pinterest|meetup|vimeo|flickr|discord"
    r"|soundcloud|spotify|bandcamp|mastodon|bsky|threads|wikipedia|orcid|whatsapp)\.(?:com|org|social|app|net|gg)/"
)
_PLATFORM_NAMES = {"x": "twitter", "bsky": "bluesky"}
_SHARING = re.compile(r"/(?:intent|sharer?|share(?:Article|-offsite)|pin/create)\b")
_MAP = re.compile(r"[/.](?:maps?|openstreetmap)[./?]")
_LONGEST_CAPTION = 24


def link_claims(scene: Scene, link: Node) -> list[FieldClaim]:
    reference = link.attributes.get("href") or ""
    if reference.startswith(("tel:", "mailto:")):
        shown = cell_for(scene, "phone", scene.document.text(link)) if reference[0] == "t" else None
        contact = shown or address_cell("", reference)
        return [FieldClaim(str(contact.kind), contact, Basis.NAME, link.start)] if contact.value else []
    if link.size == 1:
        text = scene.document.pieces[link.start].text
        if scene.field(text) == "website":
            if (url := address_of(scene, link)) and host_of(url) != scene.host:
                return [FieldClaim("website", address_cell(text, url), Basis.SHAPE, link.start)]
        elif (named := _field_in_link(scene, reference, text)) and (cell := cell_for(scene, named, text)):
            return [FieldClaim(named, cell, Basis.SHAPE, link.start)]
    return []


def link_cells(scene: Scene, anchors: Iterable[Node], captions: Container[str] = ()) -> dict[str, Cell]:
    """Links under the name of their host or their icon, and the one other site that is linked as the website.

    `captions` are the texts that many of a list's records put on a link, such as "Slides".
    """
    cells: dict[str, Cell] = {}
    outside: dict[str, Cell] = {}
    for anchor in anchors:
        url = address_of(scene, anchor)
        if url is None or not url.startswith("http") or _SHARING.search(url):
            continue
        text, is_outside = scene.document.text(anchor), host_of(url) != scene.host
        caption = text if text in captions else "" if any(map(str.isalnum, text)) else _caption(scene, anchor)
        if is_outside and (platform := _PLATFORM.search(url)):
            cells.setdefault(_PLATFORM_NAMES.get(platform[1], platform[1]), address_cell(text, url))
            if text in captions and _names_a_link(scene, text):  # "Code", "Video"
                cells.setdefault(fold(text), address_cell(text, url))
        elif any(field == "website" for field, _, _ in scene.vocabulary.fields_in(caption)):
            cells.setdefault("website", address_cell(text, url))
        elif _names_a_link(scene, caption) and (text or is_outside):
            cells.setdefault(fold(caption), address_cell(text, url))
        elif is_outside and not _MAP.search(url) and "sponsored" not in anchor.get("rel"):
            outside.setdefault(host_of(url), address_cell(text, url))
    if len(outside) == 1 and "website" not in cells:
        cells["website"] = next(iter(outside.values()))
        cells["website"].weak = True
    return cells


def _caption(scene: Scene, anchor: Node) -> str:
    """Of an icon. A picture's caption is the name of what it shows."""
    nodes = scene.document.under(anchor, 4)
    given = (node.get(name) for node in nodes for name in ("title", "aria-label"))
    named = (node.get("alt") for node in nodes if scene.vocabulary.fields_in(node.get("alt")))
    return " ".join((next(filter(None, given), "") or next(named, "")).split())


def _names_a_link(scene: Scene, caption: str) -> bool:
    is_short = 1 < len(caption) <= _LONGEST_CAPTION and caption.count(" ") < 2 and caption[0].isalpha()
    return (
        is_short
        and scene.field(caption) in (None, "sku")  # "Code"
        and not scene.vocabulary.says(caption) - {"document", "chore"}
        and ("chore" not in scene.vocabulary.mentions(caption) or "document" in scene.vocabulary.says(caption))
    )


def _field_in_link(scene: Scene, reference: str, text: str) -> str | None:
    """A link to "/brands/velox" or "?author=7" is captioned with a brand or an author."""
    if not text[0].isupper() or text.count(" ") > 4:
        return None
    for folder, key in reversed(_FOLDER_OR_KEY.findall(reference, 0, 300)):
        field = scene.field(folder or key) or scene.field((folder or key).removesuffix("s"))
        if field in _LINKED_TEXTS:
            return None if scene.field(text) or "chore" in scene.vocabulary.mentions(text) else field
    return None
