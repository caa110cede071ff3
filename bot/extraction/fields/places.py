"""Recognises an address, or the name of a place, that has no label."""

import re
from functools import lru_cache

from bot.extraction.fields.claims import Basis
from bot.extraction.fields.values import without_ornaments
from bot.extraction.scene import Scene
from bot.language.gazetteer import Level, key_of, spots_named

_NAME = r"[A-ZÀ-Þ][^\W\d_]"
_POSTAL = re.compile(
    rf"""(?:^|,\ |\w\ |\b[A-Z]{{1,2}}-)(?:\d{{5}}|\d{{4}}-\d{{3}})\ {_NAME}        # 28001 Madrid
      | (?:^|,\ )(?!19|20)\d{{4}}(?:\ ?[A-Z]{{2}})?\ {_NAME}{{2}}                   # 5000 Aarau, 1012 AB Amsterdam
      | [a-z](?:,\ [A-Z]{{2}}|,?\ [A-Z]{{2}},?\ \d{{5}}(?:-\d{{4}})?)$              # Austin, TX 78701
      | [a-z],?\ [A-Z]{{1,2}}\d[A-Z\d]?\ \d[A-Z]{{2}}$                              # London N1 9GU
      | [a-z],\ [A-Z]{{1,2}}\d[A-Z\d]?$
      | [a-z],?\ (?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT)(?:,?\ \d{{4}})?$                  # Manly NSW 2095
      | [a-z],?\ [A-Z]{{2}},?\ [A-Z]\d[A-Z]\ ?\d[A-Z]\d$                            # Ottawa, ON K1A 0B1
      | [a-z]\ \((?:[A-Z]{{2}}|\d{{5}})\)$                                          # Como (CO), Lyon (69003)
    """,
    re.VERBOSE,
)
_PROPER = r"[A-ZÀ-Þ][^\W\d_]{0,30}(?:[ '’-](?:[a-z]{1,3} ){0,2}[A-ZÀ-Þ][^\W\d_]{1,30}){0,3}"
_PROPER_NAMES = re.compile(rf"{_PROPER}(?:(?:, | - | / ){_PROPER}){{0,3}}(?: \({_PROPER}\))?")
_AFTER_WORD = re.compile(rf"\b([a-zà]{{1,4}}) (?=({_PROPER}(?:, {_PROPER}){{0,4}}))")
_DISTANCE = re.compile(r" ?\((?:\w{1,6}\.? )?[\d.,]+ ?(?:km|mi|miles)\b[^()]{0,12}\)")
_PLAIN_WORD = re.compile(r" [a-zà-ÿ]{4,}")
_PARTS = re.compile(r", | - | / | ?[()]")
_DIGIT = re.compile(r"\d")
_CITY = 50_000


def place_in(scene: Scene, text: str) -> tuple[str, Basis] | None:
    """The text without its "(3 km)", if it is a place, and how sure that is."""
    if text not in scene.read_places:
        scene.read_places[text] = _place_in(scene, without_ornaments(_DISTANCE.sub("", text) if "(" in text else text))
    return scene.read_places[text]


def _place_in(scene: Scene, text: str) -> tuple[str, Basis] | None:
    if not text or text[0].islower() or "©" in text or text.count(" ") > 12:
        return None
    said = scene.vocabulary.mentions(text)
    if ends_address(text) or ("street" in said and "," in text and not _is_prose(text)):
        counts = "results" in said or any(found.dimension in ("money", "area") for found in scene.quantities(text))
        return None if counts else (_without_lead(scene, text), Basis.SHAPE)
    if "anywhere" in scene.vocabulary.says(text):
        return text, Basis.PLACE
    if "legal_form" in said or scene.vocabulary.says(text) or not _PROPER_NAMES.fullmatch(text) or scene.field(text):
        return None
    if text[-1] == ")" and text.count(" ") > 1 and not names_a_place(name := text.partition(" (")[0]) and " " in name:
        return None  # a person or a club, and where they are from
    text = text if names_a_place(text.partition(",")[0]) else _without_lead(scene, text)
    return (text, Basis.PLACE) if names_a_place(text) else None


def _is_prose(text: str) -> bool:
    return text[-1] in ".!?" or len(_PLAIN_WORD.findall(text)) > 1


def _without_lead(scene: Scene, text: str) -> str:
    """The address of "Flat for sale in Mill Road, Ely"."""
    leads = [found for found in _AFTER_WORD.finditer(text) if found[1] != "a" and "," not in text[: found.start()]]
    cuts = [found.end() for found in leads if "in_place" in scene.vocabulary.says(found[1])]
    return text[cuts[0] :] if cuts and "street" not in scene.vocabulary.mentions(text[: cuts[0]]) else text


def ends_address(text: str) -> bool:
    return " " in text and (text[-2:].isupper() or _DIGIT.search(text) is not None) and _POSTAL.search(text) is not None


def place_in_title(scene: Scene, title: str) -> str | None:
    """The town of "Plot for sale in Getafe"."""
    places = [found[2] for found in _AFTER_WORD.finditer(title) if "in_place" in scene.vocabulary.says(found[1])]
    places = [
        place for place in places if not scene.vocabulary.says(place) and (names_a_place(place) or not place.isupper())
    ]
    return next((place for place in reversed(places) if names_a_place(place)), places[-1] if places else None)


@lru_cache(maxsize=4096)
def names_a_place(text: str) -> bool:
    """Whether one of its parts is in the gazetteer, or starts with a city, as "Berlin Mitte" does."""
    for part in _PARTS.split(text)[:6]:
        key = key_of(part).strip("0123456789 ")
        if len(key) > 2 and spots_named(key):
            return True
        first = key.partition(" ")[0]
        if len(first) > 3 and any(spot.level is Level.TOWN and spot.population > _CITY for spot in spots_named(first)):
            return True
    return False
