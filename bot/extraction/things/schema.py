"""What a page declares of its owner, or of its event, in schema.org terms."""

import re
from collections.abc import Iterator
from html import unescape

from bot.extraction.html.scripts import Data, Json
from bot.extraction.html.tree import Document

Entity = dict[str, Json]

ARTICLES = re.compile(r"Article$|Posting$|^Report$")
_NO_THING = re.compile(
    r"Page$|List$|Article$|Posting$|Object$|Action$|Rating$|^(?:WebSite|Person|Product|Offer|Review|Service|Menu|Blog"
    r"|Question|HowTo|Recipe|Course|PostalAddress|Place|SiteNavigationElement|WP\w+|\w*Application)$"
)
_MOST_ENTITIES, _MOST_PROPERTIES, _VALUE_CHARS = 50, 200, 300


def entities_of(document: Document) -> list[Entity]:
    """Those at the top of its JSON-LD and its microdata. What they hold, such as a publisher, is left inside."""
    found: list[Entity] = []
    pending = list(Data(document).linked)
    while pending and len(found) < _MOST_ENTITIES:
        value = pending.pop(0)
        if isinstance(value, list):
            pending += value[:_MOST_ENTITIES]
        elif isinstance(value, dict):
            pending += [value[key] for key in ("@graph", "mainEntity") if key in value]
            found += [value] if "@type" in value else []
    return [*found, *_microdata(document)]


def types_of(entity: Entity) -> list[str]:
    return [name.rpartition("/")[2] for name in texts_of(entity.get("@type"))]


def is_event(entity: Entity) -> bool:
    return any(name.endswith(("Event", "Festival", "Hackathon")) for name in types_of(entity))


def things_among(entities: list[Entity], *, events: bool) -> list[Entity]:
    """The organisations; or with `events`, the page's one event, if it has one."""
    things = [each for each in entities if not all(map(_NO_THING.search, types_of(each)))]
    held = [each for each in things if is_event(each)]
    return held if events and len(held) == 1 else [each for each in things if not is_event(each)]


def texts_of(value: Json) -> list[str]:
    """A property's values. Of an entity, its name or its number."""
    values = value[:_MOST_ENTITIES] if isinstance(value, list) else [value]
    plain = (each.get("name") or each.get("value") if isinstance(each, dict) else each for each in values)
    texts = (unescape(str(each)[:_VALUE_CHARS]) for each in plain if isinstance(each, str | int | float))
    return [tidy for text in texts if (tidy := " ".join(text.split()))]


def values_at(entity: Json, path: str) -> list[Json]:
    """What lies at a path such as "location.address"."""
    values = [entity]
    for key in path.split("."):
        found = [each[key] for each in values if isinstance(each, dict) and key in each]
        values = [one for each in found for one in (each[:_MOST_ENTITIES] if isinstance(each, list) else [each])]
    return values


def _microdata(document: Document) -> Iterator[Entity]:
    scopes: dict[int, Entity] = {}
    marked = [node for node in document.nodes if "itemprop" in node.attributes or "itemtype" in node.attributes]
    for node in marked[:_MOST_PROPERTIES]:
        value: Json = node.get("content") or node.get("datetime") or (document.text(node) if node.size else "")
        if "itemtype" in node.attributes:
            value = scopes[node.index] = {"@type": node.get("itemtype")}
        holder = next((scopes[outer.index] for outer in node.lineage(30)[1:] if outer.index in scopes), None)
        if holder is not None and node.get("itemprop"):
            holder.setdefault(node.get("itemprop"), value)
        elif isinstance(value, dict):
            yield value
