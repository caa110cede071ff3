"""Postal addresses, and the town and country that a thing is in."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.extraction.html.scripts import Json
from bot.extraction.page import Cell
from bot.extraction.things.passage import TextLine, ThingText, Vote, quote
from bot.extraction.things.schema import texts_of
from bot.extraction.things.towns import CITY, FAR_LARGER, spots_called, towns_called
from bot.extraction.things.weights import ThingAddress
from bot.language.gazetteer import Level, Spot, key_of, spots_named
from bot.language.lexicon import Lexicon

_WORD = r"[^\W\d_a-zß-ÿ][\w'’-]*"
_PROPER = rf"(?:St\.? )?{_WORD}(?: (?:(?:am|an der|im|de|del|de la|do|da|di|la|le|les|sur|en|upon|on) )?{_WORD}){{0,3}}"
# Forms of postcode that only one country has.
_TELLING_POSTCODES = {
    "GB": r"[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}",
    "CA": r"[ABCEGHJ-NPRSTVXY]\d[A-Z] ?\d[A-Z]\d",
    "NL": r"[1-9]\d{3} ?(?!AM|PM)[A-Z]{2}(?=,? [A-Z'])",
    "BR": r"\d{5}-\d{3}",
    "PT": r"[1-9]\d{3}-\d{3}(?= [A-Z])",
    "PL": r"\d\d-\d{3}(?= [A-ZŁŚŻ])",
    "IE": r"[ACDEFHKNPRTVWXY]\d\d [ACDEFHKNPRTVWXY][ACDEFHKNPRTVWXY\d]{3}",
}
_POSTCODE = re.compile(
    rf"(?<![\w$£€₹+/.-])(?:{'|'.join(f'(?P<{code}>{form})' for code, form in _TELLING_POSTCODES.items())}"
    r"|(?:[A-Z]{1,2}-)?\d{5}(?:-\d{4})?|\d{6}|(?:[A-Z]{1,2}-)?\d{4}|\d{3} \d{2,3})(?![\w/%-]|[.,:]\d| \d)"
)
# The gazetteer knows only the codes of the United States.
_STATE_CODES = dict.fromkeys(["AB", "BC", "MB", "NB", "NL", "NS", "ON", "PE", "QC", "SK"], "CA")
_STATE_CODES |= dict.fromkeys(["NSW", "VIC", "QLD", "TAS", "ACT", "SA", "NT"], "AU")
_BREAK = re.compile(r" ?[,|·•;/()] ?| [-–—] |(?<=[a-z]{4})\. |: ")
_IS_PROPER = re.compile(_PROPER)
_YEAR = re.compile(r"(?:19|20)\d\d")
_HOUSE_NUMBER = re.compile(r"(?<![\w:.])\d{1,5} ?[a-zA-Z]?(?![\w:])")
_NAMED_HOUSE = re.compile(r"[^\W\d_][^\d]{2,40} \d{1,3} ?[a-z]?")
_SHORT_LINE, _LINES_AROUND, _MOST_PARTS, _STREET_WORDS = 70, 3, 4, 8
_OPENING_LINES, _SMALL_TOWN = 30, 5000


class Location(NamedTuple):
    town: str
    region: str = ""
    country: str = ""  # its code, where the text shows it
    postcode: str = ""
    address: str = ""


class _Part(NamedTuple):
    """What stands between two commas of an address."""

    name: str  # without its postcode and its state's code
    postcode: str
    leads: bool  # the postcode stands before the name
    state: str
    country: str  # that the postcode or the state's code shows


def locations(passage: ThingText) -> Iterator[Vote]:
    lines, cues = passage.lines, passage.cues
    for at, line in enumerate(lines):
        is_labelled = cues.pattern(r"[^:]{0,12}<address>[^:]{0,12}:").match(line.labelled) is not None
        has_number = any(map(str.isdigit, line.text))
        if is_labelled or (has_number and (_POSTCODE.search(line.text) or cues.says("street", line.text))):
            parts = _parts(_block(lines, at))
            if found := _address(parts, passage):
                weight = (ThingAddress.POSTAL if found.postcode else ThingAddress.STREET) + ThingAddress.OWN_BLOCK * (
                    line.in_frame or is_labelled
                )
                yield vote_for(found, found.address, weight)
            elif is_labelled and (found := _named(parts, passage, is_sure=True)):
                yield vote_for(found, quote(line.labelled), ThingAddress.LABELLED)
        if len(line.text) <= 2 * _SHORT_LINE and (found := _named(_parts(line.text), passage, is_sure=False)):
            yield vote_for(found, line.text, ThingAddress.PAIRED + ThingAddress.OWN_BLOCK * (at < _OPENING_LINES))
    yield from _in_prose(passage)


def postcode_in(address: str) -> str:
    """Empty if it has none. A number that opens it is the house's."""
    parts = _parts(address)
    is_house = len(parts) > 1 and address[:1].isdigit() and address.startswith(parts[0].postcode)
    return next((part.postcode for part in reversed(parts[is_house:]) if part.postcode), "")


def town_in(address: str) -> str:
    """Of an address with a street. Empty if that is unclear."""
    parts = _parts(address) if any(map(str.isdigit, address.partition(",")[0])) else []
    names = [part.name for part in parts[1:] if len(part.name) > 2 and not any(map(str.isdigit, part.name))]
    levels = {name: {spot.level for spot in spots_named(key_of(name))} for name in names}
    towns = [name for name in names if levels[name] == {Level.TOWN}] or [
        name for name in names if Level.TOWN in levels[name] or not levels[name]
    ]
    return towns[0] if len(towns) == 1 else ""


def location_in(text: str, passage: ThingText) -> Location | None:
    """For a text that is known to be an address or a place."""
    parts = _parts(text)
    return _address(parts, passage) or _named(parts, passage, is_sure=True)


def declared_location(value: Json, passage: ThingText) -> Location | None:
    """From schema.org's PostalAddress."""
    if not isinstance(value, dict):
        return location_in(value, passage) if isinstance(value, str) else None
    keys = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
    street, town, region, postcode, country = texts = [" ".join(texts_of(value.get(key))[:1]) for key in keys]
    whole = ", ".join(filter(None, texts))
    if not town:
        return location_in(whole, passage)
    named = [spot.country for spot in spots_called(country, passage.lexicon) if spot.level is Level.COUNTRY]
    return Location(town, region, next(iter(named), ""), postcode, whole if street else "")


def vote_for(location: Location, text: str, weight: float) -> Vote:
    parts = {name: Cell(value, text) for name, value in location._asdict().items() if value and name != "town"}
    town = location.town.title() if location.town.isupper() else location.town
    return Vote(weight, Cell(town, text), key_of(town), parts)


def _block(lines: Sequence[TextLine], at: int) -> str:
    """A line with the short ones around it, since an address is often written a part to a line."""
    if len(lines[at].text) > 2 * _SHORT_LINE:
        return lines[at].text
    end = at + 1
    while end < min(at + 1 + _LINES_AROUND, len(lines)) and len(lines[end].text) <= _SHORT_LINE and not lines[end].rank:
        end += 1
    start = at
    while _POSTCODE.match(lines[at].text) and start > max(at - 2, 0) and len(lines[start - 1].text) <= _SHORT_LINE:
        start -= 1
    return ", ".join(line.text for line in lines[start:end])


def _parts(text: str) -> list[_Part]:
    parts = []
    for piece in filter(None, (each.strip(" .-–") for each in _BREAK.split(text))):
        found = next((each for each in _POSTCODE.finditer(piece) if _may_be_postcode(each, piece)), None)
        if found is None:
            parts.append(_part(piece, "", leads=False))
            continue
        before, after = piece[: found.start()].strip(" -–"), piece[found.end() :].strip()
        following = _IS_PROPER.match(after)
        if following and found.lastgroup not in ("GB", "CA") and not _part(before, "", leads=False).state:
            parts += [_part(before, "", leads=False)] if before else []
            parts.append(_part(following[0], found[0], leads=True, country=found.lastgroup))
        else:
            parts.append(_part(before, found[0], leads=False, country=found.lastgroup))
    return parts


def _may_be_postcode(found: re.Match[str], piece: str) -> bool:
    """Not the house number of "6594 Thompson Road", nor a year."""
    if found.lastgroup:
        return True
    if _YEAR.fullmatch(found[0]):
        return bool(_part(piece[: found.start()].strip(), "", leads=False).state)
    after = piece[found.end() :].strip()
    return not after or after[0].isupper() or not after[0].isalnum()


def _part(text: str, postcode: str, *, leads: bool, country: str | None = None) -> _Part:
    rest, _, last = text.rpartition(" ")
    is_code = last.isupper() and len(last) <= 3 and not leads
    states = [spot.country for spot in spots_named(last.lower()) if spot.level is Level.REGION] if is_code else []
    if is_code and (last in _STATE_CODES or "US" in states):
        is_australian = last == "WA" and len(postcode) == 4
        return _Part(rest, postcode, leads, last, country or _STATE_CODES.get(last, "AU" if is_australian else "US"))
    return _Part(text, postcode, leads, "", country or "")


def _address(parts: list[_Part], passage: ThingText) -> Location | None:
    """A street with the places after it, or a postcode that the gazetteer or its own form bears out."""
    street = next((at for at, part in enumerate(parts) if _is_street(part, passage)), None)
    coded = next((at for at, part in enumerate(parts) if part.postcode and at != street), None)
    if street is not None and (coded is None or street < coded):
        start = street + 1
        while start < len(parts) and _is_street(parts[start], passage):
            start += 1
    elif coded is not None:
        start, street = coded, None
        while start > max(coded - 2, 0) and not parts[coded].leads and _is_place(parts[start - 1], passage):
            start -= 1
        if start and _HOUSE_NUMBER.search(parts[start - 1].name) and len(parts[start - 1].name.split()) <= _MOST_PARTS:
            street = start - 1  # many streets are not called one
    else:
        return None
    tail = _places_from(parts, start, passage)
    found = _location(tail, passage)
    if found is None:
        return None
    if not _is_credible(found, None if street is None else parts[street], passage):
        return None
    written = [_written(part) for part in parts[start if street is None else street : start + len(tail)]]
    if street is not None and len(words := written[0].split()) > _MOST_PARTS:  # "You will find us at 4 Dock Road"
        written[0] = " ".join(words[next((at for at, word in enumerate(words[:-1]) if word[0].isdigit()), 0) :])
    return found._replace(address=", ".join(written))


def _is_credible(found: Location, street: _Part | None, passage: ThingText) -> bool:
    """Prices and model numbers look like postcodes, and most words are some village's name."""
    towns = [spot for spot in spots_called(found.town, passage.lexicon) if spot.level is Level.TOWN]
    is_numbered = street is not None and _HOUSE_NUMBER.search(f"{street.postcode} {street.name}") is not None
    if street and is_numbered and not passage.cues.says("street", street.name):
        is_numbered = _NAMED_HOUSE.fullmatch(street.name) is not None and passage.language != "en"
    is_known = any(is_numbered or spot.population >= _SMALL_TOWN or passage.countries[spot.country] for spot in towns)
    return sum(map(bool, (is_known or (towns and found.country), is_numbered, found.postcode, found.country))) >= 2


def _written(part: _Part) -> str:
    words = (part.postcode, part.name) if part.leads else (part.name, part.state, part.postcode)
    return " ".join(filter(None, words))


def _is_street(part: _Part, passage: ThingText) -> bool:
    ending = " ".join(part.name.split()[-_STREET_WORDS:])
    if part.state or not passage.cues.says("street", ending) or spots_called(part.name, passage.lexicon):
        return False
    return bool(part.postcode or _HOUSE_NUMBER.search(ending) or _IS_PROPER.fullmatch(part.name))


def _is_place(part: _Part, passage: ThingText) -> bool:
    if not part.name:
        return True
    is_label = passage.cues.says("phone fax address", part.name) or passage.cues.pages.whole(key_of(part.name).split())
    return _IS_PROPER.fullmatch(part.name) is not None and not is_label


def _places_from(parts: list[_Part], start: int, passage: ThingText) -> list[_Part]:
    """Past the postcode, only what the gazetteer knows still belongs to the address."""
    tail: list[_Part] = []
    for part in parts[start : start + _MOST_PARTS + 1]:
        if part.name.isdigit() and not tail:  # "Calle Mayor, 3"
            tail.append(part._replace(name=""))
            continue
        is_over = any(each.postcode for each in tail) and not (part.state or spots_called(part.name, passage.lexicon))
        if is_over or not _is_place(part, passage):
            break
        tail.append(part)
    return tail


def _location(tail: list[_Part], passage: ThingText) -> Location | None:
    """Tells the town from the districts before it, and from the region and the country after it."""
    lexicon = passage.lexicon
    country, postcode, region = (next(filter(None, values), "") for values in _codes(tail))
    end = 1 + [part.state for part in tail].index(region) if region else len(tail)
    names = [part for part in tail[:end] if part.name]
    while names and not (names[-1].leads or region):
        if (holder := _holder(names, country, lexicon)) is None:
            break
        if len(names) == 1 and holder.level is Level.PROVINCE and postcode:
            break
        name = names.pop().name
        if len(name) == 2 and not any(towns_called(part.name, holder.country, lexicon) for part in names):
            continue  # a canton's or a province's code, and not a country's
        country = holder.country
        region = name if holder.level > Level.COUNTRY else ""
    # A British address may end in a county that the gazetteer lacks. Elsewhere the town stands before the region.
    known = [] if region and country != "GB" else [part for part in names if towns_called(part.name, country, lexicon)]
    choices = [part for part in names if part.leads] or known[::-1] or (names[::-1] if postcode or region else names)
    return Location(_shortened(choices[0].name, lexicon), region, country, postcode) if choices else None


def _codes(parts: list[_Part]) -> tuple[list[str], ...]:
    return [part.country for part in parts], [part.postcode for part in parts], [part.state for part in parts]


def _holder(names: list[_Part], country: str, lexicon: Lexicon) -> Spot | None:
    """The country or region that the last of these names is, unless it is rather the town of that name."""
    spots = [spot for spot in spots_called(names[-1].name, lexicon) if country in ("", spot.country)]
    if not spots or spots[0].level >= Level.ZONE:
        return None
    area = spots[0]
    is_town_too = any(spot.level is Level.TOWN and FAR_LARGER * spot.population > area.population for spot in spots)
    is_state = area.country == "US" and area.level is Level.REGION and len(names) > 1  # "Sodus Point, New York"
    return area if is_state or not is_town_too else None


def _shortened(name: str, lexicon: Lexicon) -> str:
    """Where no comma ends it, a town's name runs on into the next words: "Bonn Telefon"."""
    words = name.split()
    openings = (" ".join(words[:count]) for count in range(len(words), 0, -1))
    return next(
        (each for each in openings if any(spot.population > CITY for spot in towns_called(each, "", lexicon))), name
    )


def _named(parts: list[_Part], passage: ThingText, *, is_sure: bool) -> Location | None:
    """A town and what holds it: "Lyon, France". Under a label that `is_sure`, a known town alone will do."""
    lexicon = passage.lexicon
    if found := next(filter(None, (_held(part, after, lexicon) for part, after in pairwise(parts))), None):
        return found
    names = (part.name for part in parts[:_MOST_PARTS] if is_sure and _IS_PROPER.fullmatch(part.name))
    return next((Location(name) for name in names if towns_called(name, "", lexicon)), None)


def _held(part: _Part, after: _Part, lexicon: Lexicon) -> Location | None:
    holders = [spot for spot in spots_called(after.name, lexicon) if spot.level < Level.ZONE]
    is_state = bool(after.state and not after.name)
    words = part.name.split() if holders or is_state else []
    endings = (" ".join(words[-count:]) for count in range(min(len(words), _MOST_PARTS), 0, -1))
    for name in filter(_IS_PROPER.fullmatch, endings):
        towns = towns_called(name, after.country, lexicon)
        if holder := next((holder for town in towns for holder in holders if holder.holds(town)), None):
            return Location(name, after.name if holder.level > Level.COUNTRY else "", holder.country)
        if is_state and (towns or (len(words) == 1 and name.istitle())):
            return Location(name, after.state, after.country)
    return None


def _in_prose(passage: ThingText) -> Iterator[Vote]:
    cues, lexicon = passage.cues, passage.lexicon
    pattern = cues.pattern(
        rf"(?:(?P<seat><seat>)(?: (?i:[a-z]+))??|<in serving>) (?=(?P<after>{_PROPER})(?P<more>, {_PROPER})?)"
        rf"|(?<![\w-])(?P<before>{_WORD}(?: {_WORD})?)-<seat_after>"
    )
    titles = f" {key_of(' '.join([passage.name, *passage.sentences[:1]]))} "
    for number, sentence in enumerate(passage.sentences):
        for found in pattern.finditer(sentence):
            words = (found["after"] or found["before"]).split()
            choices = (words[-count:] if found["before"] else words[:count] for count in range(len(words), 0, -1))
            town = next((each for each in map(" ".join, choices) if towns_called(each, "", lexicon)), None)
            if (
                town is None
                or key_of(town) == key_of(passage.name)
                or cues.pattern(r"<distant>\W*$").search(sentence[: found.start("after")][-30:])
            ):
                continue
            is_seat = bool(found["seat"] or found["before"])
            is_titled = f" {key_of(town)} " in titles
            is_own = is_titled or passage.names_it(sentence) or cues.says("itself founded", sentence) or number < 3
            paired = _named(_parts(f"{town}{found['more']}"), passage, is_sure=False) if found["more"] else None
            is_large = towns_called(town, "", lexicon)[0].population >= CITY or is_titled
            if (is_seat or (is_own and (paired or is_large))) and not cues.says(
                "person another", sentence[: found.start()]
            ):
                weight = ThingAddress.SEAT if is_seat else ThingAddress.PAIRED if paired else ThingAddress.MENTIONED
                yield vote_for(paired or Location(town), quote(sentence, found.start()), weight)
