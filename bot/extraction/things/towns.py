"""What the gazetteer knows of the names in an address."""

import math
from collections import Counter
from collections.abc import Sequence

from bot.language.gazetteer import Level, Spot, key_of, spots_named
from bot.language.lexicon import Lexicon
from bot.language.places import place_names

CITY = 20_000  # people. A word that names a town of this size seldom means anything else
FAR_LARGER = 20  # times
_NAME_CHARS = 70


def spots_called(name: str, lexicon: Lexicon) -> Sequence[Spot]:
    found = place_names(lexicon).find(name) if 0 < len(name) <= _NAME_CHARS else ()
    return found[0].spots if len(found) == 1 and found[0].key == key_of(name) else ()


def towns_called(name: str, country: str, lexicon: Lexicon) -> list[Spot]:
    """None for a name that is far better known as a country's or a state's."""
    spots = spots_called(name, lexicon)
    towns = [spot for spot in spots if spot.level is Level.TOWN and country in ("", spot.country)]
    is_wider = towns and spots[0].level <= Level.REGION and spots[0].population > FAR_LARGER * towns[0].population
    return [] if is_wider or len(name) <= 2 else towns


def likely_countries(town: str, signs: Counter[str], lexicon: Lexicon) -> Counter[str]:
    """The countries that have such a town, each weighed by that town's size and by the signs of that country."""
    weights: Counter[str] = Counter()
    for spot in spots_called(town, lexicon):
        if spot.level > Level.COUNTRY and spot.country not in weights:
            weights[spot.country] = round(2 * math.log10(max(spot.population, 1))) + 2 * signs[spot.country]
    return weights


def country_name(code: str) -> str:
    return next((spot.name for spot in spots_named(code.lower()) if spot.level is Level.COUNTRY), code)


def is_city(name: str) -> bool:
    return any(spot.population > CITY for spot in spots_named(key_of(name)))
