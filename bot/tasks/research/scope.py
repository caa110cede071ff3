"""The place that a question is about, and whether a sentence is about another. Pure."""

import re
from collections.abc import Iterator, Sequence

from bot.language.gazetteer import Level, Spot
from bot.language.places import Area, Where, place_names
from bot.language.research.prose import ResearchWords

_CITY = 50_000  # the name of a smaller town is as likely a person's or a firm's
_WORD = re.compile(r"\w+")


class Scope:
    def __init__(self, questions: Sequence[str], stock: ResearchWords) -> None:
        """`questions` are the user's question and its branches' titles."""
        self._stock = stock
        names = list(dict.fromkeys(name for each in questions for name in places_in(each, stock, is_typed=True)))
        looks_abroad = any(stock.says(each, "elsewhere") for each in questions)
        self._area = Area(" or ".join(names), stock.lexicon) if names and not looks_abroad else None

    def of(self, text: str) -> Where:
        """Inside if it names the place or a part of it, even beside others."""
        area = self._area
        answers = {area.of_address(name) for name in places_in(text, self._stock)} if area else set()
        return next((each for each in (Where.INSIDE, Where.OUTSIDE) if each in answers), Where.UNKNOWN)

    def of_page(self, title: str, paragraphs: Sequence[str]) -> Where:
        """By its title, or else by its text, if that names other places only, and more than once or at the start."""
        if (where := self.of(title)) is not Where.UNKNOWN:
            return where
        answers = list(map(self.of, paragraphs))
        is_elsewhere = answers[:1] == [Where.OUTSIDE] or answers.count(Where.OUTSIDE) > 1
        return Where.OUTSIDE if is_elsewhere and Where.INSIDE not in answers else Where.UNKNOWN


def places_in(text: str, stock: ResearchWords, *, is_typed: bool = False) -> Iterator[str]:
    """Countries, also by their adjectives, and the regions and cities that follow "in". Users may type no capitals."""
    for name in place_names(stock.lexicon).find(text):
        is_country = name.spots[0].level <= Level.COUNTRY
        is_name = name.written[0].isupper() or (is_typed and name.introduced)
        if is_name and (is_country or (name.introduced and _is_well_known(name.spots[0]))):
            yield name.written
    words = {word.casefold() for word in _WORD.findall(text) if word[0].isupper()}
    for country, adjectives in stock.lexicon.table("nationalities").items():
        if not words.isdisjoint(map(str.casefold, adjectives)):
            yield country


def _is_well_known(spot: Spot) -> bool:
    return spot.level is not Level.TOWN or spot.population >= _CITY
