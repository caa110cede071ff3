"""Lists with no text, such as a wall of logos, in which each picture's caption names its thing."""

from collections import defaultdict

from bot.extraction.fields.excerpts import address_of
from bot.extraction.html.sections import Sections
from bot.extraction.html.tree import CONTENT, Node
from bot.extraction.lists.groups import Group, signature
from bot.extraction.page import Cell, Record
from bot.extraction.scene import Scene, host_of

_FEWEST, _LONGEST_NAME = 5, 80


def pictured_group(scene: Scene) -> list[Group]:
    """At most one."""
    runs: dict[int, dict[str, tuple[Node, str]]] = defaultdict(dict)
    for link in scene.document.anchors:
        if link.size or link.zone is not CONTENT or not (url := address_of(scene, link)) or url[0] != "h":
            continue
        caption = next((node.get("alt") for node in scene.document.under(link, 4) if node.tag == "img"), None)
        name = " ".join((caption or link.get("title")).split()).removesuffix(" logo").removesuffix(" Logo")
        if caption is not None and 1 < len(name) <= _LONGEST_NAME:
            runs[link.path].setdefault(name, (link, url))
    run = max(runs.values(), key=len, default={})
    if len(run) < _FEWEST or len({url for _, url in run.values()}) < len(run) / 2:
        return []
    sections, group = Sections(scene, []), Group([], [])
    for name, (link, url) in run.items():
        cells = {"title": Cell(name, name, link=url), "link": Cell(url, name)}
        if host_of(url) != scene.host:
            cells["website"] = Cell(url, name, kind="link", link=url)
        sections.add_to(cells, sections.at(link.start))
        group.records.append(Record(cells, name, signature(["picture"])))
    return [group]
