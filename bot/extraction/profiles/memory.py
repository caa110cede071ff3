"""Reads a page with what its site's other pages taught."""

from collections.abc import Sequence
from dataclasses import replace

from bot.extraction.page import Page
from bot.extraction.profiles.knowledge import SiteMemory
from bot.extraction.profiles.layouts import layout_of, likeness
from bot.extraction.profiles.places import completed, is_known_item, learned, set_template_aside
from bot.extraction.profiles.slots import Slots
from bot.extraction.reader import read_scene, scene_of
from bot.language.lexicon import Lexicon

__all__ = ["SiteMemory", "read_on_site"]

_MOST_LAYOUTS = 6
_SAME_LAYOUT = 0.6


def read_on_site(
    html: str,
    url: str,
    fields: Sequence[str],
    lexicon: Lexicon,
    memory: SiteMemory,
    *,
    item: bool = False,
    group: str = "",
) -> tuple[Page, SiteMemory]:
    """As `read_page`, and the memory after this page. It is equal to `memory` if nothing new was learned."""
    scene = scene_of(html, url, lexicon)
    layout = layout_of(scene.document)
    is_familiar = any(likeness(layout, known) >= _SAME_LAYOUT for known in memory.item_layouts)
    if item or is_familiar:
        set_template_aside(scene, memory.places)
    page = read_scene(scene, item=item, group=group)
    if is_familiar and page.kind == "other" and not (page.obstacle or page.next_url):
        page = read_scene(scene, item=True) if is_known_item(scene, Slots(scene), memory.places) else page
    if page.kind != "item":
        return page, memory
    slots = Slots(scene)
    places = learned(scene, slots, page.records[0], fields, memory.places)
    layouts = memory.item_layouts if is_familiar else (*memory.item_layouts, layout)[-_MOST_LAYOUTS:]
    page = replace(page, records=[completed(scene, slots, page.records[0], fields, places)])
    return page, memory.model_copy(update={"places": places, "item_layouts": layouts})
