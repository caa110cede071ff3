"""A row's title and its own page."""

from collections import Counter
from dataclasses import replace

from bot.extraction.fields.excerpts import Excerpt
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.extraction.tables.columns import TableColumn


def own_links(scene: Scene, columns: list[TableColumn], names: TableColumn) -> list[str | None]:
    """Behind the name, or else in a column of links such as "Details". A page that rows share is none's own."""
    links = [_link_of_name(excerpt) for excerpt in names.excerpts]
    others = [column for column in columns if column is not names and _leads_to_items(scene, column)]
    if others and (not any(links) or scene.field(others[0].label) == "link"):
        links = [cell.link if cell else own for cell, own in zip(others[0].cells, links, strict=True)]
    owners = Counter(link for link, _ in {(link, each.text) for link, each in zip(links, names.excerpts, strict=True)})
    return [link if owners[link] == 1 else None for link in links]


def _link_of_name(excerpt: Excerpt) -> str | None:
    links = [(text, url) for text, url in excerpt.links if url.startswith("http")]
    opening = excerpt.lines[0].partition("(")[0] if excerpt.lines else ""
    return next(
        (url for text, url in links if text and 2 * len(text) >= len(opening) and text[:20] in excerpt.lines[0]), None
    )


def _leads_to_items(scene: Scene, column: TableColumn) -> bool:
    cells = [cell for cell in column.cells[:20] if cell and cell.link]
    if 2 * len(cells) < len(column.cells[:20]) or scene.field(column.label) == "website":
        return False
    is_control = all("chore" in scene.vocabulary.says(cell.text) for cell in cells)
    return is_control or not column.label or scene.field(column.label) in ("link", "sku")


def named(cells: dict[str, Cell], name: Excerpt, link: str | None) -> dict[str, Cell]:
    """With the title first."""
    if not name.lines:
        return cells | ({"link": Cell(link, link)} if link else {})
    first = name.lines[0]
    title = first if any(text == first for text, _ in name.links) else name.text
    own = (
        replace(cells["title"], value=title, kind=None, items=()) if "title" in cells else Cell(title, title, link=link)
    )
    return (
        {"title": own}
        | {key: cell for key, cell in cells.items() if key != "title"}
        | ({"link": Cell(link, title)} if link else {})
    )
