"""Tells whether two pages are built alike."""

import re
from functools import lru_cache

from bot.extraction.html.tree import CONTENT, Document, Node
from bot.extraction.profiles.knowledge import Layout, digest

_SKETCH = 32
_MOST_NODES = 2500
_LONGEST_NAMES = 80
_PASSING = re.compile(r"\d+|(?<![a-z])(?:odd|even|first|last|alt|active|selected)(?![a-z])")


def layout_of(document: Document) -> Layout:
    """The smallest digests of the kinds of element in the content. They are a fair sample of all of them."""
    nodes = [node for node in document.nodes if node.zone is CONTENT and node.end > node.start][:_MOST_NODES]
    kinds = {(node.parent.tag if node.parent else "", node.tag, node.attributes.get("class")) for node in nodes}
    digests = {digest(f"{outer} {_kind(tag, classes or '')}") & 0xFFFFF for outer, tag, classes in kinds}
    return tuple(sorted(digests)[:_SKETCH])


def likeness(one: Layout, other: Layout) -> float:
    """An estimate of the share of their kinds of element that both pages have."""
    sample = sorted({*one, *other})[:_SKETCH]
    return len(set(sample).intersection(one, other)) / len(sample) if sample else 1.0


def kind_of(node: Node) -> str:
    """Its tag and first class."""
    return _kind(node.tag, node.get("class"))


def full_kind_of(node: Node) -> str:
    return f"{node.tag}.{'.'.join(steady_names(node.names))}"


@lru_cache(maxsize=8192)
def steady_names(names: str) -> tuple[str, ...]:
    """Without the numbers and states that differ from one record to the next."""
    return tuple(_PASSING.sub("", names[:_LONGEST_NAMES]).split())


@lru_cache(maxsize=8192)
def _kind(tag: str, classes: str) -> str:
    return ".".join((tag[:20], *steady_names(classes)[:1]))
