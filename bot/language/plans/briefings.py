"""What a recurring brief is to cover: sites, companies by name, or competitors that only the user knows."""

import re
from dataclasses import dataclass

from bot.language.plans.words import Words, search, unquoted
from bot.language.requests.sources import open_request

_LONGEST_NAME = 5  # words
_ADDRESS = re.compile(r"\S+\.\S{2,}|\S+://\S+")


@dataclass(frozen=True)
class BriefingScope:
    sites: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of companies, whose sites are still to be found
    is_of_competitors: bool = False

    def __bool__(self) -> bool:
        return bool(self.sites or self.names)


def coverage_of(text: str, words: Words, *, is_answer: bool = False) -> BriefingScope:
    """In a request, only what has capitals is a name. In the answer to "Which?", each item of the list is one."""
    is_of_competitors = search(words("competitors"), text) is not None
    sites = open_request(text, words.lexicon)[1].addresses
    items = re.split(rf"(?i)[,;()\n]|:(?![/\d])|\s(?:and|or|plus)\s|{words('competitors')}", text)
    names = (_name(item, words, is_answer=is_answer) for item in items if not _has_site(item, words))
    return BriefingScope(tuple(sites), tuple(dict.fromkeys(filter(None, names))), is_of_competitors)


def _has_site(item: str, words: Words) -> bool:
    return bool(_ADDRESS.search(item) and open_request(item, words.lexicon)[1].addresses)


def _name(item: str, words: Words, *, is_answer: bool) -> str:
    padding = words("around_names", "about", "also", "drop", "thanks")
    name = unquoted(re.sub(rf"(?i)^(?:{padding}\s*)+|(?:\s*{padding})+$", "", item.strip(" .!?")))
    parts = name.split()
    if not (0 < len(parts) <= _LONGEST_NAME and any(map(str.isalpha, name))):
        return ""
    has_capitals = all(any(map(str.isupper, part)) or not part.isalpha() for part in (parts[0], parts[-1]))
    return name if is_answer or has_capitals else ""
