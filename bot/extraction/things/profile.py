"""Weighs all that a thing's pages say, and settles on one value for each field."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.extraction.page import Cell, Record
from bot.extraction.scene import host_of
from bot.extraction.things import contacts, towns
from bot.extraction.things.domains import country_of
from bot.extraction.things.passage import ThingText, Vote
from bot.extraction.things.schema import Entity, values_at
from bot.extraction.things.specs import SPECS, FieldSpec
from bot.language.lexicon import Lexicon

_REPEATED, _MOST_REPEATS = 0.4, 4  # what each further place that gives a value adds to its weight
_SURE = 2.0  # a value with less is taken only if no likely page has a better one
# The signs of a country, and how many it takes to name one where no town is known.
_DIALLED, _ENDING, _CURRENCY, _LANGUAGE, _VALID_NUMBER, _ENOUGH_SIGNS = 4, 3, 2, 1, 5, 3
_CURRENCIES = {"£": "GB", "₹": "IN", "R$": "BR", "zł": "PL", "CHF": "CH", "NZ$": "NZ"}
_SPOKEN = {"de": "DE AT CH", "fr": "FR BE CH", "es": "ES MX AR", "it": "IT", "nl": "NL BE", "pt": "PT BR", "pl": "PL"}
_INTERNATIONAL = re.compile(r"\+\d[\d ()./-]{7,18}\d")
_MAIL_HOST = re.compile(r"@([a-z0-9.-]{4,80}[a-z])")
_CLEAR_LEAD = 2  # of one country's town over its namesake in another


class Profile:
    def __init__(self, specs: Iterable[FieldSpec], lexicon: Lexicon) -> None:
        self._specs, self._lexicon = {spec.key: spec for spec in specs}, lexicon
        if any(spec.find is None for spec in self._specs.values()):
            self._specs["town"] = SPECS["town"]
        self._votes: defaultdict[str, list[tuple[Vote, str]]] = defaultdict(list)
        self._signs: Counter[str] = Counter()

    def read(self, passage: ThingText, entities: Sequence[Entity] = (), *, is_own_site: bool) -> None:
        """On the thing's own site, the ending of the address and the language are signs of its country."""
        self._signs |= _country_signs(passage, is_own_site=is_own_site)
        passage.countries = self._signs
        for key, spec in self._specs.items():
            for entity in entities:
                if values := [value for path in spec.properties for value in values_at(entity, path)]:
                    self.add(key, spec.read(values, passage), passage.url)
            if spec.find and not (is_own_site and key == "website"):
                self.add(key, spec.find(passage), passage.url)

    def add(self, key: str, votes: Iterable[Vote], url: str) -> None:
        """Values from elsewhere, such as a model's checked quotes, compete with the rest."""
        if key in self._specs:
            self._votes[key] += [(vote, url) for vote in votes]

    def lacks(self, key: str) -> bool:
        """Whether another page might still tell better."""
        if SPECS.get(key) and SPECS[key].find is None:
            return key not in self.record().cells
        return all(vote.weight < _SURE for vote, _ in self._votes[key])

    def record(self) -> Record:
        cells: dict[str, Cell] = {}
        for key, spec in self._specs.items():
            for vote, url in _winners(self._votes[key]):
                cells.setdefault(key, replace(vote.cell, label=spec.label, kind=spec.kind, url=url))
                for part, cell in vote.parts.items():
                    cells.setdefault(part, replace(cell, label=self._label(part), url=url))
        if "town" in self._specs and (country := self._country(cells)):
            cells["country"] = replace(
                country, value=towns.country_name(str(country.value)), label=self._label("country")
            )
        return Record(cells)

    def values(self, key: str) -> list[Cell]:
        """All that any place gave, the losers too."""
        return [vote.cell for vote, _ in self._votes[key]]

    def _label(self, key: str) -> str:
        return self._specs.get(key, SPECS[key]).label

    def _country(self, cells: dict[str, Cell]) -> Cell | None:
        """With its code for a value. It rests on the text of the town, or else on that of the phone or e-mail."""
        if "country" in cells:
            return cells["country"]
        town, phone = cells.get("town"), cells.get("phone")
        weights = towns.likely_countries(str(town.value), self._signs, self._lexicon) if town else Counter()
        for code in weights if phone and len(weights) > 1 else ():
            weights[code] += _VALID_NUMBER * contacts.is_valid_in(str(phone and phone.value), code)
        signed = [code for code, signs in self._signs.most_common(1) if signs >= _ENOUGH_SIGNS]
        ranked = [*weights.most_common(2), ("", 0), ("", 0)]
        if town and ranked[0][1] - ranked[1][1] >= _CLEAR_LEAD and (not signed or signed[0] in weights):
            return replace(town, value=ranked[0][0])
        basis = town or phone or cells.get("email") or cells.get("website")
        return replace(basis, value=signed[0], kind=None) if basis and signed else None


def _winners(votes: list[tuple[Vote, str]]) -> list[tuple[Vote, str]]:
    """The votes for the best value, the weightiest first. Of two equal values, the one met first wins."""
    by_value: defaultdict[object, list[tuple[Vote, str]]] = defaultdict(list)
    for vote, url in votes:
        by_value[vote.key or vote.cell.value].append((vote, url))

    def score(group: list[tuple[Vote, str]]) -> float:
        return max(vote.weight for vote, _ in group) + _REPEATED * min(len(group) - 1, _MOST_REPEATS)

    return sorted(max(by_value.values(), key=score, default=[]), key=lambda pair: -pair[0].weight)


def _country_signs(passage: ThingText, *, is_own_site: bool) -> Counter[str]:
    text = " ".join(
        [passage.text, *(anchor.href for line in passage.lines for anchor in line.anchors if ":" in anchor.href[:7])]
    )
    hosts = [*_MAIL_HOST.findall(text)[:1], *([host_of(passage.url)] if is_own_site else [])]
    found = (
        (_DIALLED, map(contacts.country_called, _INTERNATIONAL.findall(text)[:1])),
        (_ENDING, map(country_of, hosts)),
        (_CURRENCY, (code for sign, code in _CURRENCIES.items() if sign in text)),
        (_LANGUAGE, _SPOKEN.get(passage.language or "", "").split() if is_own_site else ()),
    )
    signs: Counter[str] = Counter()
    for weight, codes in found:
        signs.update(dict.fromkeys(filter(None, codes), weight))
    return signs
