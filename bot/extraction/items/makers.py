"""Guesses who is behind an item where its page has no label for it, from the names that the page's title repeats."""

import re
from collections.abc import Sequence

from bot.extraction.fields.places import place_in
from bot.extraction.fields.values import without_preposition
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.language.phrases import plain_words

_LONGEST_NAME = 60
_MODEL_NUMBER = re.compile(r"\b[A-Z]{1,5}-?\d")
_CLAUSE_END = re.compile(r" [|–—-] |[(:|;]|, (?!Inc|Ltd|LLC)| in (?=[A-Z])")


def guessed_makers(scene: Scene, title: str, cells: dict[str, Cell], around: Sequence[int]) -> dict[str, Cell]:
    """Its brand, and its company, which stands in for an author or a seller. `around` are the pieces by the heading."""
    if not title:
        return {}
    taken = {cell.value for cell in cells.values()}
    names = {
        "brand": _opening(scene, title) if "brand" not in cells else None,
        "company": (_repeated(scene, title, around, taken) or _credited(scene, title))
        if "company" not in cells
        else None,
    }
    return {field: Cell(name, name, weak=True) for field, name in names.items() if name}


def _opening(scene: Scene, title: str) -> str | None:
    """A product's name opens with its brand, if the page links to that word or a model's number follows it."""
    links = (scene.document.text(link, _LONGEST_NAME) for link in scene.document.anchors if link.size == 1)
    openings = [text for text in links if text[0].isupper() and title.casefold().startswith(f"{text.casefold()} ")]
    first, _, rest = title.partition(" ")
    is_name = first.isalpha() and len(first) > 1 and _is_name(scene, first, may_be_place=True)
    return min(openings, key=len, default=first if is_name and _MODEL_NUMBER.search(rest) else None)


def _repeated(scene: Scene, title: str, around: Sequence[int], taken: set[str | float]) -> str | None:
    document = scene.document
    rest = f" {' '.join(plain_words(document.title.replace(title, ' ')))} "
    for position in around:
        piece = document.pieces[position]
        name = without_preposition(scene, piece.text)
        words = plain_words(name[: _LONGEST_NAME + 1])
        if not 2 < len(name) <= _LONGEST_NAME or not words or f" {' '.join(words)} " not in rest or name in taken:
            continue
        if _is_name(scene, name) and "".join(words) not in scene.host:
            return name
    return None


def _credited(scene: Scene, title: str) -> str | None:
    """The name in "Salt Roads by Ada Quill" or "Clerk at Brightwell"."""
    words = scene.document.title.partition(title)[2].split()
    for at, word in enumerate(words[:2]):
        if not scene.vocabulary.says(word).isdisjoint(("by", "at")):
            name = _CLAUSE_END.split(" ".join(words[at + 1 :]))[0].strip()
            is_the_site = plain_words(name)[:1] and "".join(plain_words(name)[:2]) in scene.host.replace(".", "")
            return name if name and not is_the_site and _is_name(scene, name) else None
    return None


def _is_name(scene: Scene, text: str, *, may_be_place: bool = False) -> bool:
    is_word = scene.vocabulary.says(text) or scene.field(text)
    return text[0].isupper() and not is_word and (may_be_place or not place_in(scene, text))
