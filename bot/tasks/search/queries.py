"""The search queries for a brief. One query reaches few sites, so each should bring others than those before it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice, zip_longest
from typing import TypeVar

from bot.language.brief import Brief
from bot.language.criteria import Feature
from bot.language.gazetteer import Level, Spot, key_of, spots_of
from bot.language.kinds import Need, read_subject
from bot.language.lexicon import Lexicon, fold
from bot.language.places import Area, Where
from bot.language.terms import family_of, is_a, vocabulary_of
from bot.tasks.things.needs import sought_in

T = TypeVar("T")

_MOST = 150
_TOWNS = 40
_SYNONYMS = 12


@dataclass(frozen=True, slots=True)
class SearchQuery:
    text: str
    language: str | None  # "es", or "es-MX" where it is the place's own


@dataclass(frozen=True)
class _Voice:
    """The brief as said in one language."""

    tag: str
    subjects: list[str]
    place: str
    patterns: list[str]


def queries_for(brief: Brief, lexicon: Lexicon) -> list[SearchQuery]:
    """The same brief always gives the same queries in the same order, so a task can resume among them."""
    writer = _Writer(brief, lexicon)
    own, foreign = writer.voices()
    streams = [
        _in_turn(_synonyms(voice) for voice in own),
        _in_turn(_phrasings(voice) for voice in own),
        _by_town(own[-1], writer.parts()),
    ]
    abroad = _in_turn(islice(_synonyms(voice), 2) for voice in foreign)
    varied = _in_turn(streams)
    spare = _in_turn(_phrasings(voice) for voice in foreign)
    queries: dict[str, SearchQuery] = {}
    taught = [_query(own[0], "{}", each.word, own[0].place) for each in brief.synonyms if not each.is_label]
    advised = [SearchQuery(text, writer.local_tag) for text in (brief.advice.queries if brief.advice else ())]
    first = (next(_synonyms(voice)) for voice in own)
    for query in chain(first, taught, _in_turn([advised, islice(varied, 24)]), abroad, varied, spare):
        queries.setdefault(fold(query.text), query)
        if len(queries) == _MOST:
            break
    return list(queries.values())


def _query(voice: _Voice, pattern: str, subject: str, place: str) -> SearchQuery:
    return SearchQuery(" ".join(f"{pattern.replace('{}', subject)} {place}".split()), voice.tag)


def _synonyms(voice: _Voice) -> Iterator[SearchQuery]:
    return (_query(voice, "{}", subject, voice.place) for subject in voice.subjects)


def _phrasings(voice: _Voice) -> Iterator[SearchQuery]:
    """Every pattern with every subject, changing both from one query to the next."""
    for shift in range(len(voice.subjects)):
        for pattern, subject in zip(voice.patterns, islice(cycle(voice.subjects), shift, None), strict=False):
            yield _query(voice, pattern, subject, voice.place)


def _by_town(voice: _Voice, towns: Sequence[str]) -> Iterator[SearchQuery]:
    return (_query(voice, "{}", subject, town) for town, subject in zip(towns, cycle(voice.subjects[:2]), strict=False))


def _in_turn(streams: Iterable[Iterable[T]]) -> Iterator[T]:
    return (item for row in zip_longest(*streams) for item in row if item is not None)


class _Writer:
    def __init__(self, brief: Brief, lexicon: Lexicon) -> None:
        self._brief, self._lexicon, self._vocabulary = brief, lexicon, vocabulary_of(lexicon)
        self._subject = read_subject(brief.subject, lexicon)
        sought = sought_in(brief, lexicon)
        self._things = sought if sought and sought.kinds else None
        # Of "companies that make heat pumps", the feature says more than the noun.
        self._features = " ".join(each.name for each in brief.criteria if isinstance(each, Feature))
        self._area = Area(brief.place or "", lexicon)
        self._spot = self._area.spots[0] if self._area.spots else None
        self._country = spots_of(self._spot.country) if self._spot and self._spot.country else ()
        self._spoken = next((spot.languages.split() for spot in self._country if spot.level is Level.COUNTRY), [])

    @property
    def local_tag(self) -> str | None:
        return f"{self._spoken[0]}-{self._spot.country}" if self._spot and self._spoken else None

    def voices(self) -> tuple[list[_Voice], list[_Voice]]:
        """In the user's language and then the place's; and in the languages of sites for buyers from abroad."""
        user = self._subject.language
        local = [code for code in self._spoken if code != "en" or code == self._spoken[0]]
        own = dict.fromkeys([user, *reversed(local)])
        foreign = [code for code in self._lexicon.languages if code not in own]
        return self._voices(own), self._voices(sorted(foreign, key=lambda code: (code != "en", code)))

    def parts(self) -> list[str]:
        """Each of several places alone, then the larger towns in them, which have sites of their own."""
        area, language = self._area, self._spoken[0] if self._spoken else "en"
        asked = {spot.name for spot in area.spots}
        towns = (spot for spot in self._country if spot.level is Level.TOWN and spot.name not in asked)
        inside = list(islice((town for town in towns if area.of_spot(town) is Where.INSIDE), 2 * _TOWNS))
        inside.sort(key=area.is_district)
        # A small town's name alone is often another's too.
        is_one_area = self._spot and self._spot.level > Level.COUNTRY and len(area.names) == 1
        holder = self._name(self._spot, language) if self._spot and is_one_area else ""
        alone = [name.written for name in area.names] if len(area.names) > 1 else []
        return alone + [f"{self._name(town, language)} {holder}" for town in inside[:_TOWNS]]

    def _voices(self, languages: Iterable[str]) -> list[_Voice]:
        return [voice for voice in map(self._voice, languages) if voice.subjects]

    def _voice(self, language: str) -> _Voice:
        is_users = language == self._subject.language
        subjects = [self._brief.subject] if is_users else []
        subjects += islice(
            self._things.in_other_words(language) if self._things else self._translations(language), _SYNONYMS
        )
        is_local = self._spot is not None and language in self._spoken
        tag = f"{language}-{self._spot.country}" if self._spot and is_local else language
        table = self._lexicon.table("queries", language)
        fitting = [table[key] for key in table if any(is_a(kind, key) for kind in self._subject.kinds)]
        goods = [] if self._subject.is_topical else table.get("goods", [])
        patterns = list(_in_turn([*fitting, goods, table.get("any", [])]))
        if self._things:
            patterns = list(_in_turn([*fitting, table.get("thing", [])]))
            subjects[:0] = [f"{subject} {self._features}" for subject in subjects[:1] if is_users and self._features]
        return _Voice(tag, list(dict.fromkeys(subjects)), self._place(language, is_users), patterns)

    def _place(self, language: str, is_users: bool) -> str:
        if self._area.is_anywhere:
            return ""
        if self._area.is_remote_only:
            return next(iter(self._vocabulary.spellings("workplace.remote", language)), "remote")
        if len(self._area.names) != 1 or len(key_of(self._brief.place or "")) > len(self._area.names[0].key):
            return self._area.names[0].written if self._area.reach and self._area.names else self._brief.place or ""
        name = self._area.names[0]
        return name.written if is_users else self._name(name.spots[0], language)

    def _name(self, spot: Spot, language: str) -> str:
        if names := self._lexicon.words("places", spot.name, language):
            return names[0]
        is_local = language != "en" and self._spoken[:1] == [language]
        return spot.local_name if is_local and spot.local_name else spot.name

    def _translations(self, language: str) -> Iterator[str]:
        """The subject in other words: its synonyms, then the sorts that it comes in."""
        subject, spellings = self._subject, self._vocabulary.spellings
        synonyms = list(_in_turn(spellings(kind, language) for kind in subject.kinds))
        sorts = [sort for kind in subject.kinds for sort in self._vocabulary.sorts_of(kind, language)]
        kinds = [*synonyms[:3], *_in_turn([[spellings(sort, language)[0] for sort in sorts], synonyms[3:]])]
        if not subject.kinds and language in self._lexicon.languages:
            kinds = [""]
        deals = spellings(subject.deal, language)[:2] if subject.deal else []
        for turn, kind in enumerate(kinds):
            needs = [self._said(need, language, turn) for need in subject.needs if not need.is_refused]
            words = [kind, *needs] if language in self._vocabulary.head_first else [*needs, kind]
            deal = [deals[turn % len(deals)]] if deals else []
            if text := " ".join(filter(None, [*words, *deal])):
                yield text

    def _said(self, need: Need, language: str, turn: int) -> str:
        if not need.concepts or need.stems:
            return need.text
        concept = need.concepts[turn % len(need.concepts)]
        spellings = self._vocabulary.spellings(concept, language)[: 2 if family_of(concept) == "topic" else 1]
        return spellings[turn % len(spellings)] if spellings else self._vocabulary.label(concept)
