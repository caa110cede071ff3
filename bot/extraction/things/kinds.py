"""Whether a site's owner is the kind of thing that is sought. A dentist's site seldom says "dental clinic"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product, zip_longest
from typing import NamedTuple

from bot.extraction.page import Cell
from bot.extraction.things.cues import cues_of
from bot.extraction.things.domains import label_of
from bot.extraction.things.passage import quote
from bot.extraction.things.schema import things_among, types_of
from bot.extraction.things.view import PageView
from bot.language.lexicon import LEXICONS_KEPT, Lexicon
from bot.language.phrases import Phrases, plain_words
from bot.language.terms import family_of, is_a, related, stem, vocabulary_of

COMPANY = "company"
_WITH_EDITIONS = ("event", "programme")  # one site may hold several of these, each on a page of its own
_VAGUE = frozenset(
    {COMPANY, "company.startup", "company.supplier", "shop", "event", "club", "university", "venue"}
)  # no rival to another kind
# A "Golf Hotel" is no sports club, but a "Boxing Gym" is, and a "Dental Hospital" is a dentist's.
_HOSTS_OF_OTHERS = frozenset({"gym", "school", "clinic", "hospital", "bar", "cafe"})
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_COMPOUND, _COMPOUND_PART, _IN_ADDRESS = 9, 5, 6  # letters
_BARE_PAGE = 60  # words
_OPENING_LINES, _PROSE_WORDS, _MENTIONS, _OPENING_TEXT, _NAME_WORDS = 2, 8, 3, 40, 12


class _Meaning(NamedTuple):
    kinds: frozenset[str]
    is_sign: bool
    is_plural: bool


class KindMention(NamedTuple):
    meaning: _Meaning
    start: int
    end: int


class _KindWords:
    def __init__(self, lexicon: Lexicon) -> None:
        meanings: dict[tuple[str, ...], _Meaning] = {}
        self._parts: dict[str, _Meaning] = {}
        for table, language in product(("thing_kinds", "thing_signs"), lexicon.languages):
            for kind, phrases in lexicon.table(table, language).items():
                for phrase in phrases:
                    words = tuple(plain_words(phrase))
                    for form in (words, *plurals(words, language)):
                        old = meanings.get(form, _Meaning(frozenset(), table == "thing_signs", form != words))
                        meanings[form] = old._replace(kinds=old.kinds | {kind})
                        if language in ("de", "nl") and len(form) == 1 and len(form[0]) >= _COMPOUND_PART:
                            self._parts[form[0]] = meanings[form]
        self.phrases = Phrases(meanings.items())
        self.in_addresses = {
            words[0]: each for words, each in meanings.items() if len(words) == 1 and len(words[0]) >= _IN_ADDRESS
        }

    def mentions(self, words: Sequence[str]) -> list[KindMention]:
        found = [KindMention(*each) for each in self.phrases.scan(words)]
        taken = {at for each in found for at in range(each.start, each.end)}
        for at, word in enumerate(words):
            if len(word) >= _COMPOUND and at not in taken:
                cuts = range(2, min(len(word), 4 * _COMPOUND))
                ends = (self._parts.get(word[cut:]) for cut in cuts)
                fronts = (
                    each._replace(is_sign=True) for cut in reversed(cuts) if (each := self._parts.get(word[:cut]))
                )
                found += [
                    KindMention(each, at, at + 1) for side in (fronts, ends) if (each := next(filter(None, side), None))
                ]
        return sorted(found, key=lambda each: each.start)


_kind_words = lru_cache(maxsize=LEXICONS_KEPT)(_KindWords)


def is_only_a_kind(words: Sequence[str], lexicon: Lexicon) -> bool:
    """As "Dental Clinic" is, which names nobody."""
    mentions = _kind_words(lexicon).phrases.scan(words)
    return sum(end - start for _, start, end in mentions) == len(words)


def plurals(words: Sequence[str], language: str) -> Iterator[tuple[str, ...]]:
    """More than the language has, which does no harm."""

    def forms(word: str) -> list[str]:
        endings = ("e", "en", "n", "s", "nen") if language in ("de", "nl") else ("s", "es")
        return [word + ending for ending in endings] + ([f"{word[:-1]}ies"] if word.endswith("y") else [])

    first, last = words[0], words[-1]
    if len(words) > 1:
        yield from ((form, *words[1:]) for form in forms(first) if language != "en" or len(words) > 2)
        yield from ((one, *words[1:-1], other) for one, other in product(forms(first), forms(last)) if language != "en")
    yield from ((*words[:-1], form) for form in forms(last))


class SoughtKinds:
    """The kinds of thing that a subject names: "hotels, hostels and guesthouses", "escape rooms"."""

    def __init__(self, subject: str, lexicon: Lexicon) -> None:
        self._words, self._cues = _kind_words(lexicon), cues_of(lexicon)
        vocabulary = vocabulary_of(lexicon)
        self._lexicon, self._joiners = lexicon, vocabulary.joiners
        words = plain_words(subject.replace(",", " and "))
        all_mentions = self._words.mentions(words)
        mentions = [each for each in all_mentions if not each.meaning.is_sign]
        inside = {at for each in mentions for at in range(each.start, each.end)}
        # "Talks at conferences" are no conferences, and nor are "conference talks".
        prepositions = vocabulary.marked("prepositions")
        end = next(
            (at for at, word in enumerate(words) if at and word in prepositions and at not in inside), len(words)
        )
        edges = {end, *(at for at in range(end) if words[at] in vocabulary.joiners and at not in inside)}
        heads = [each for each in mentions if each.end <= end and (each.meaning.is_plural or each.end in edges)]
        # "Roofing firms" are roofers, though "roofing suppliers" are not.
        trades = [each for each in all_mentions if each.end <= end and not each.meaning.kinds <= _VAGUE]
        is_firm_of = trades and any(each.meaning.kinds == {COMPANY} for each in heads)
        is_firm_of = is_firm_of and all(each.meaning.kinds == {COMPANY} or each in trades for each in heads)
        self.kinds = frozenset(kind for each in (trades if is_firm_of else heads) for kind in each.meaning.kinds)
        heads += trades if is_firm_of else []
        named = {at for each in heads for at in range(each.start, each.end)} or {edge - 1 for edge in edges if edge}
        self.noun = "".join(f"{' ' if at - 1 in named else ', '}{words[at]}" for at in sorted(named)).lstrip(", ")
        self.modifiers = [word for at, word in enumerate(words) if at not in named and word not in vocabulary.fillers]
        self._plurals = frozenset(() if heads else plain_words(self.noun))
        self._singulars = {single for word in self._plurals for single in _singulars(word)}

    @property
    def is_event(self) -> bool:
        return any(family_of(kind) == "event" for kind in self.kinds)

    @property
    def has_editions(self) -> bool:
        return any(family_of(kind) in _WITH_EDITIONS for kind in self.kinds)

    @property
    def is_any_company(self) -> bool:
        return any(family_of(kind) == COMPANY for kind in self.kinds)

    def is_like(self, other: "SoughtKinds") -> bool:
        return not (self.kinds.isdisjoint(other.kinds) or self.is_any_company)

    def names_several(self, text: str) -> bool:
        """Whether a heading is about such things, in the plural."""
        words = plain_words(text)
        return not self._plurals.isdisjoint(words) or any(
            each.meaning.is_plural for each in self._fitting(words, signs=False)
        )

    def listed_by(self, heading: str) -> str | None:
        """The word by which a heading says that all under it are such things. "Grants and loans" does not."""
        words = plain_words(heading.replace("&", " and "))
        found = [each for each in self._fitting(words, signs=False) if each.meaning.is_plural]
        inside = {at for each in found for at in range(each.start, each.end)}
        sides = [pair for each in found for pair in ((each.start - 1, each.start - 2), (each.end, each.end + 1))]
        joints = {at for at, word in enumerate(words) if word in self._joiners}
        is_mixed = any(at in joints and beyond not in inside for at, beyond in sides)
        is_about = self._cues.says("trade_in", heading)
        return " ".join(words[found[0].start : found[0].end]) if found and not (is_mixed or is_about) else None

    def in_other_words(self, language: str) -> list[str]:
        """The subject as that language's sites would put it."""
        table = self._lexicon.table("thing_kinds", language)
        sorts = {kind: [table[sort][0] for sort in table if sort.startswith(f"{kind}.")] for kind in sorted(self.kinds)}
        by_kind = [[*table.get(kind, ()), *narrower] for kind, narrower in sorts.items()]
        nouns = [noun for row in zip_longest(*by_kind) for noun in row if noun]
        return [" ".join([*self.modifiers, noun]) for noun in nouns]

    def word_in(self, text: str, *, signs: bool = True) -> str | None:
        """The words by which a text names one such thing."""
        words = plain_words(text)
        found = next(self._fitting(words, signs=signs), None)
        return (
            " ".join(words[found.start : found.end])
            if found
            else next((w for w in words if w in self._singulars), None)
        )

    def may_own(self, front: PageView) -> bool:
        """A first look, to spare others' sites a reading. One that says only "event" is a hall's or an agency's."""
        return self.kinds != {"event"} and (
            self.is_any_company or not self.is_other_kind(front) or self._is_named(front)
        )

    def _is_named(self, front: PageView) -> bool:
        notices = (line.text for line in front.own if line.in_frame and not line.is_link)
        return any(map(self.word_in, (*self._declared(front), *notices)))

    def _declared(self, front: PageView) -> list[str]:
        """Its schema.org types, as words."""
        entities = things_among(front.entities, events=self.is_event)
        return [_CAMEL_HUMP.sub(" ", each) for entity in entities for each in types_of(entity)]

    def shown_by(self, front: PageView, name: str) -> Cell | None:
        """The words by which a front page says that its owner is one. Its name and title count most."""
        titles = [name, front.document.title, front.heading, *self._declared(front)]
        if self._is_ruled_out(name, titles):
            return None
        if found := self._first(titles):
            return None if self.has_editions and self.names_several(found.text) else found
        if self.has_editions and not self.is_event:  # a funder is not its grants
            return None
        if COMPANY in self.kinds and self.may_be_shown_by(front) and (notice := self._incorporation(front, name)):
            return notice
        label = label_of(front.url)
        for word, meaning in self._words.in_addresses.items():
            if word in label and self._fits(meaning) and not self._rivals(name):
                return Cell(word, front.url)
        if any(map(self._rivals, titles)):
            return None
        prose = [line.text for line in front.own if not line.in_frame and len(line.text.split()) >= _PROSE_WORDS]
        if found := self._first([front.description, *prose[:_OPENING_LINES]]):
            return found
        texts = list(dict.fromkeys(line.text for line in front.own))
        telling = [text for text in texts if self.word_in(text)]
        is_main = self.kinds and len(telling) >= max(_MENTIONS, sum(bool(self._rivals(text)) for text in texts))
        return self._first(telling) if is_main else None

    def may_be_shown_by(self, front: PageView) -> bool:
        """Few startups call themselves one. A company's site is a candidate if it speaks of what else is asked."""
        said = " ".join([front.document.title, front.description, *(line.text for line in front.own[:_OPENING_TEXT])])
        words = set(map(stem, plain_words(said)))
        is_said = not self.modifiers or any(stem(each) in words for each in self.modifiers)
        return self.is_any_company and not front.is_article and is_said

    def may_tell_later(self, front: PageView) -> bool:
        """Whether a front page leaves open what its owner is: it says little, or mentions the kind only in passing."""
        if self.has_editions or not self.kinds or any(map(self._rivals, (front.document.title, front.heading))):
            return False
        texts = [line.text for line in front.own]
        return sum(len(text.split()) for text in texts) < _BARE_PAGE or any(map(self.word_in, texts))

    def heads(self, page: PageView) -> str | None:
        """The word for its kind, if a page's heading is the name of one event or programme."""
        heading, words = page.heading, plain_words(page.heading)
        word = self.word_in(heading) if self.has_editions and not self.names_several(heading) else None
        is_section = self._cues.pages.at(words, 0) or self._cues.says("closing", " ".join(words[:1]))
        is_name = all(not each.islower() or each in self._cues.small_words for each in heading.split())
        return word if word and is_name and not is_section and len(word.split()) < len(words) <= _NAME_WORDS else None

    def is_another(self, name: str) -> bool:
        return bool(self._rivals(name)) and not self.word_in(name)

    def is_other_kind(self, front: PageView) -> bool:
        titles = (front.document.title, front.heading)
        return any(map(self._rivals, titles)) and not any(map(self.word_in, titles))

    def is_outsider(self, front: PageView, name: str) -> bool:
        """Whether the site writes about such things, lists them or sells to them."""
        is_called_so = any(self._cues.says("outsider", text) for text in (name, front.document.title, front.heading))
        return is_called_so or any(self._cues.says("invitation", link.text) for link in front.links)

    def _incorporation(self, front: PageView, name: str) -> Cell | None:
        """A legal form, such as "Ltd", in its name or in its footer."""
        for text in (name, *(line.text for line in front.own if line.in_frame)):
            if forms := self._cues.legal_forms.intersection(plain_words(text)) - {"the", "co"}:
                return Cell(min(forms), quote(text))
        return None

    def _is_ruled_out(self, name: str, titles: list[str]) -> bool:
        mentions = self._words.mentions(plain_words(name))
        last = mentions[-1].meaning if mentions else None
        is_other = last and not last.is_sign and not self._fits(last) and self._is_rival(last)
        is_by_sign = not any(self.word_in(text, signs=False) for text in titles)
        return bool(
            last and is_other and is_by_sign and last.kinds.isdisjoint(_HOSTS_OF_OTHERS) and not self.is_any_company
        )

    def _first(self, texts: Sequence[str]) -> Cell | None:
        found = ((self.word_in(text), text) for text in texts)
        return next((Cell(word, quote(text, max(text.lower().find(word), 0))) for word, text in found if word), None)

    def _fitting(self, words: Sequence[str], *, signs: bool) -> Iterator[KindMention]:
        for each in self._words.mentions(words) if self.kinds else ():
            is_customer = each.meaning.is_plural and not {"for", "fur", "para", "pour"}.isdisjoint(
                words[max(each.start - 2, 0) : each.start]
            )
            if self._fits(each.meaning) and (signs or not each.meaning.is_sign) and not is_customer:
                yield each

    def _fits(self, meaning: _Meaning) -> bool:
        return any(is_a(kind, wanted) for kind in meaning.kinds for wanted in self.kinds)

    def _is_rival(self, meaning: _Meaning) -> bool:
        is_akin = any(related(kind, wanted) for kind in meaning.kinds for wanted in self.kinds)
        return not (is_akin or meaning.kinds <= _VAGUE or self.is_any_company)

    def _rivals(self, text: str) -> list[KindMention]:
        return [each for each in self._words.mentions(plain_words(text)) if self._is_rival(each.meaning)]


def _singulars(word: str) -> set[str]:
    cut = {word.removesuffix(ending) for ending in ("s", "es", "e", "en", "n")}
    return {word, *cut, *([f"{word[:-3]}y"] if word.endswith("ies") else [])}
