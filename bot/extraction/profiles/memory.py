"""Reads a page with what its site's other pages taught, and says when a model should be asked."""

import dataclasses
from collections.abc import Sequence
from dataclasses import replace

from bot.extraction.html.scripts import Data
from bot.extraction.page import Page
from bot.extraction.picking import pick
from bot.extraction.profiles.doubts import toss_ups
from bot.extraction.profiles.groups import find_group, whole_page
from bot.extraction.profiles.knowledge import Layout, SiteMemory
from bot.extraction.profiles.layouts import layout_of, likeness
from bot.extraction.profiles.lessons import MOST_MODEL_CALLS, SAME_LAYOUT, checked, read_lesson, teachable, with_reading
from bot.extraction.profiles.page import SitePage
from bot.extraction.profiles.places import completed, is_known_item, learned, set_template_aside
from bot.extraction.reader import read_scene, scene_of
from bot.extraction.scene import Scene
from bot.language.lexicon import Lexicon

__all__ = ["MOST_MODEL_CALLS", "SiteMemory", "falls_short", "read_on_site"]

_PAGE_FIELDS = [each.name for each in dataclasses.fields(Page)]
_MOST_LAYOUTS = 6
_MOST_FRUITLESS_CALLS = 2  # for one kind of page, so that a call is left for the other


def read_on_site(
    html: str,
    url: str,
    fields: Sequence[str],
    lexicon: Lexicon,
    memory: SiteMemory,
    *,
    item: bool = False,
    has_model: bool = True,
) -> tuple[Page, SiteMemory]:
    """As `read_page`, and the memory after this page. It is equal to `memory` if nothing new was learned.

    With no model to ask, what only `falls_short` needs is not worked out.
    """
    scene = scene_of(html, url, lexicon)
    data, layout = Data(scene.document), layout_of(scene.document)
    is_familiar = any(likeness(layout, known) >= SAME_LAYOUT for known in memory.item_layouts)
    if item or is_familiar:
        set_template_aside(scene, memory.places)
    page, memory = _read(scene, fields, layout, memory, item=item, is_familiar=is_familiar)
    if has_model and (doubts := toss_ups(scene, data, page, fields)):
        page = replace(page, toss_ups=doubts)
    if not memory.lessons and page.records:
        return page, memory
    readings = [read_lesson(scene, data, lesson, page, item=item) for lesson in memory.lessons]
    for reading in readings:
        if reading.works and page.obstacle in (None, "script"):
            asked = page.asked if reading.lesson.stale else page.asked + reading.lesson.asked
            page = replace(with_reading(scene, page, reading), asked=asked)
    if has_model and not page.records and page.obstacle in (None, "script"):
        page = replace(page, has_unread_records=find_group(scene, data, item=item).has_numbers)
    if has_model and any(reading.works for reading in readings):
        page = replace(page, toss_ups=toss_ups(scene, data, page, [name for name in fields if name not in page.asked]))
    lessons = checked(readings, url, html, item=item, has_records=bool(page.records) or page.has_unread_records)
    return page, memory.model_copy(update={"lessons": lessons})


def falls_short(page: Page, fields: Sequence[str], memory: SiteMemory, *, item: bool = False) -> bool:
    """Whether a model should be asked about a page that `read_on_site` returned."""
    lessons = [lesson for lesson in memory.lessons if lesson.item == item and not lesson.stale]
    has_changed = any(lesson.stale for lesson in memory.lessons)
    is_in_vain = sum(not lesson.rules for lesson in lessons) >= _MOST_FRUITLESS_CALLS and not has_changed
    if memory.model_calls >= MOST_MODEL_CALLS or is_in_vain:
        return False
    seen = page if isinstance(page, SitePage) else SitePage(page.url)
    if not (page.records or seen.has_unread_records):
        return False
    settled = set(seen.asked)
    for lesson in lessons:
        is_like_it = likeness(seen.layout, lesson.layout) >= SAME_LAYOUT
        settled.update(lesson.asked if is_like_it else lesson.absent)
    return any(name in seen.toss_ups or _is_lacking(page, name) for name in teachable(fields) if name not in settled)


def _is_lacking(page: Page, name: str) -> bool:
    return not page.records or 2 * sum(pick(record, name) is not None for record in page.records) < len(page.records)


def _read(
    scene: Scene, fields: Sequence[str], layout: Layout, memory: SiteMemory, *, item: bool, is_familiar: bool
) -> tuple[SitePage, SiteMemory]:
    page = read_scene(scene, item=item)
    if is_familiar and page.kind == "other" and not (page.obstacle or page.next_url):
        is_item = is_known_item(scene, whole_page(scene), memory.places)
        page = read_scene(scene, item=True) if is_item else page
    if page.kind == "item":
        slots = whole_page(scene)
        places = learned(scene, slots, page.records[0], fields, memory.places)
        layouts = memory.item_layouts if is_familiar else (*memory.item_layouts, layout)[-_MOST_LAYOUTS:]
        page = replace(page, records=[completed(scene, slots, page.records[0], fields, places)])
        memory = memory.model_copy(update={"places": places, "item_layouts": layouts})
    return _on_site(page, layout), memory


def _on_site(page: Page, layout: Layout) -> SitePage:
    return SitePage(**{name: getattr(page, name) for name in _PAGE_FIELDS}, layout=layout)
