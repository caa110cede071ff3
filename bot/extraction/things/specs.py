"""The fields that are read from prose. A new one needs a line here, a finder, and its names in the word files."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from bot.extraction.html.scripts import Json
from bot.extraction.page import Cell, Kind
from bot.extraction.things import addresses, contacts, history, people, times
from bot.extraction.things.cues import any_phrase, cues_of
from bot.extraction.things.passage import ThingText, Vote, quote, sentences_of
from bot.extraction.things.schema import texts_of
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.dates import find_dates
from bot.language.phrases import plain_words

Finder = Callable[[ThingText], Iterable[Vote]]
DECLARED = 4.5  # the weight of schema.org data
_PROSE_WORDS, _VALUE_CHARS = 8, 120
_PADDING = frozenset({"number", "numbers", "no", "year", "date", "contact", "main", "total", "their", "its", "full"})
_PADDING |= {
    "link",
    "links",
    "page",
    "name",
    "address",
    "count",
    "official",
    "numero",
    "ano",
    "annee",
    "were",
    "was",
    "they",
}


def _texts(values: list[Json], passage: ThingText) -> Iterator[Vote]:
    if text := ", ".join(texts_of(values)):
        yield Vote(DECLARED, Cell(text, text))


def _numbers(values: list[Json], passage: ThingText) -> Iterator[Vote]:
    for text in texts_of(values):
        if found := re.fullmatch(r"(\d+)(?:-\d\d.*)?", text):
            yield Vote(DECLARED, Cell(float(found[1]), text))


def _dates(values: list[Json], passage: ThingText) -> Iterator[Vote]:
    texts = texts_of(values)
    if days := [span.start for text in texts for span in find_dates(text, passage.lexicon)]:
        yield Vote(DECLARED, Cell(days[0], " – ".join(texts), end=days[-1] if days[-1] > days[0] else None))


def _phones(values: list[Json], passage: ThingText) -> Iterable[Vote]:
    return filter(None, (contacts.phone_vote(text, text, DECLARED, passage.countries) for text in texts_of(values)))


def _emails(values: list[Json], passage: ThingText) -> Iterable[Vote]:
    return filter(None, (contacts.email_vote(text, text, DECLARED - 1, passage) for text in texts_of(values)))


def _locations(values: list[Json], passage: ThingText) -> Iterator[Vote]:
    for found in filter(None, (addresses.declared_location(value, passage) for value in values)):
        yield addresses.vote_for(found, found.address or found.town, DECLARED)


def _hours(values: list[Json], passage: ThingText) -> Iterator[Vote]:
    if text := "; ".join(filter(None, map(times.declared_hours, values))):
        yield Vote(DECLARED, Cell(text, quote(text)))


def _opening_sentence(passage: ThingText) -> Iterator[Vote]:
    prose = (each for line in passage.lines if not line.in_frame for each in sentences_of(line.text))
    if sentence := next((each for each in prose if len(each.split()) >= _PROSE_WORDS), None):
        yield Vote(1, Cell(quote(sentence), quote(sentence)))


@dataclass(frozen=True)
class FieldSpec:
    key: str
    label: str
    find: Finder | None = None  # None for a part of the address, which comes with the town
    pages: tuple[str, ...] = ()  # the pages of a site that may have it, the likeliest first
    kind: Kind | None = None
    properties: tuple[str, ...] = ()  # of schema.org
    read: Callable[[list[Json], ThingText], Iterable[Vote]] = _texts  # the values of those


_CONTACT, _ABOUT, _TEAM = ("contact", "imprint", "about"), ("about", "team", "imprint"), ("team", "about", "imprint")
_PLACE, _NEWS = ("contact", "imprint", "venue", "about"), ("about", "press", "call")

SPECS = {
    spec.key: spec
    for spec in (
        FieldSpec("website", "Website", contacts.websites, kind="link"),
        FieldSpec(
            "phone", "Phone", contacts.phones, _CONTACT, "phone", ("telephone", "contactPoint.telephone"), _phones
        ),
        FieldSpec("email", "Email", contacts.emails, _CONTACT, "email", ("email", "contactPoint.email"), _emails),
        FieldSpec("town", "Town", addresses.locations, _PLACE, None, ("address", "location.address"), _locations),
        FieldSpec("address", "Address", pages=_PLACE),
        FieldSpec("postcode", "Postcode", pages=_PLACE),
        FieldSpec("region", "Region", pages=_PLACE),
        FieldSpec("country", "Country", pages=_PLACE),
        FieldSpec("founded", "Founded", history.founding_years, _ABOUT, None, ("foundingDate",), _numbers),
        FieldSpec("staff", "Staff", history.staff_counts, _ABOUT, None, ("numberOfEmployees",), _numbers),
        FieldSpec("founder", "Founder", partial(people.holders, role="founder"), _ABOUT, None, ("founder", "founders")),
        FieldSpec("ceo", "CEO", partial(people.holders, role="ceo"), _TEAM),
        FieldSpec("owner", "Owner", partial(people.holders, role="owner"), ("imprint", "about", "team")),
        FieldSpec("people", "People", people.team, _TEAM, "list"),
        FieldSpec(
            "date", "Date", times.event_dates, ("dates", "about", "venue"), "date", ("startDate", "endDate"), _dates
        ),
        FieldSpec("deadline", "Deadline", times.deadlines, ("call", "dates"), "date", ("applicationDeadline",), _dates),
        FieldSpec("funding", "Funding", partial(history.sums, concept="funding"), _NEWS),
        FieldSpec("revenue", "Revenue", partial(history.sums, concept="revenue"), _NEWS),
        FieldSpec("stage", "Stage", history.stages, _NEWS),
        FieldSpec(
            "hours",
            "Opening hours",
            times.opening_hours,
            ("hours", "contact"),
            properties=("openingHours", "openingHoursSpecification"),
            read=_hours,
        ),
        FieldSpec("description", "Description", _opening_sentence, ("about",), properties=("description",)),
        FieldSpec("social", "Social links", contacts.profiles, ("contact",), "list"),
        FieldSpec("facebook", "Facebook", partial(contacts.profiles, network="facebook"), ("contact",), "link"),
        FieldSpec("instagram", "Instagram", partial(contacts.profiles, network="instagram"), ("contact",), "link"),
        FieldSpec("linkedin", "LinkedIn", partial(contacts.profiles, network="linkedin"), ("contact",), "link"),
        FieldSpec("twitter", "Twitter", partial(contacts.profiles, network="twitter"), ("contact",), "link"),
    )
}


def spec_named(phrase: str, lexicon: Lexicon) -> FieldSpec | None:
    """The field that a user's words mean: "contact email", "year they were founded", "CFP deadline"."""
    cues, words = cues_of(lexicon), plain_words(phrase)
    found = list(cues.fields.scan(words))
    named = {at for _, start, end in found for at in range(start, end)}
    if any(at not in named and word not in _PADDING and word not in cues.small_words for at, word in enumerate(words)):
        last = found[-1][0] if found and found[-1][2] == len(words) else None
        return SPECS[last] if last == "deadline" else None
    # In "email address" and "founding date", the other word only pads the name.
    telling = [key for key, start, end in found if not _PADDING.issuperset(words[start:end])] or [
        each[0] for each in found
    ]
    return SPECS.get(telling[0]) if telling else None


def labelled_spec(phrase: str, key: str) -> FieldSpec:
    """For a column that no spec knows: the value that stands under the user's own words."""
    pattern = re.compile(rf"{any_phrase([phrase.replace('*', ' ')])}s? ?: (?P<value>.{{1,{_VALUE_CHARS}}})")

    def find(passage: ThingText) -> Iterator[Vote]:
        for above, line in zip([None, *passage.lines], passage.lines, strict=False):
            text = line.text if above and line.is_listed_after(above) else line.labelled
            if found := pattern.fullmatch(line.text) or pattern.fullmatch(text):
                yield Vote(1, Cell(found["value"], found[0]), fold(found["value"]))

    return FieldSpec(key, phrase, find, ("about", "services", "fees", "contact"))
