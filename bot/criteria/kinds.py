"""What the word files can tell of a row: its kind in any language, a rival kind, and the terms of its offer."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from urllib.parse import unquote

from bot.criteria.rows import CheckResult, Row
from bot.language.kinds import (
    RENT,
    SALE,
    SOLD,
    WANTED,
    Need,
    SubjectKinds,
    has_stem,
    head_terms,
    is_negated,
    is_topical,
    is_wanted_ad,
    kinds_named,
    opens_kind,
    other_model,
)
from bot.language.lexicon import Lexicon
from bot.language.terms import FoldedWords, are_rivals, family_of, is_a, related, vocabulary_of

_COMPANY = "company"  # every site calls itself one
_ABOUT_A_THING = frozenset({"part", "job", "course", "profession"})
_TITLE_CHARS, _TEXT_CHARS = 100, 600
_NOT_DESCRIPTIVE = frozenset({"title", "link", "image", "website", "description", "company", "seller", "location"})
_RENTAL_PERIODS = frozenset({"day", "night", "week", "month"})
_NO_RENT_ABOVE = 30_000
_RENTS_OF_HOMES = 100, 6000  # less is a placeholder, or the price of a night
_LIKE_THE_EURO = frozenset({"EUR", "USD", "GBP", "CHF", "$"})
# Adverts mention these only when they are not the case.
_TAKEN_FOR_GRANTED = frozenset({"condition.used", "hours.full_time"})


class RecordWords:
    """A record's words, each part read only if it is needed."""

    def __init__(self, row: Row, read: Callable[[str], FoldedWords]) -> None:
        record = self.record = row.record
        self._read = read
        title = row.title or record.text[:_TITLE_CHARS]
        if address := record.cells.get("location"):  # a flat in "Albany House" is no house
            title = title.replace(str(address.value), ",")
        self.title = self._read(title)
        self.listing_parts = tuple(row.heading.split(" | "))

    @property
    def listing(self) -> Iterator[FoldedWords]:
        return map(self._read, self.listing_parts)

    @cached_property
    def facts(self) -> FoldedWords:
        values = (cell.value for name, cell in self.record.cells.items() if name not in _NOT_DESCRIPTIVE)
        return self._read(", ".join(value for value in values if isinstance(value, str))[:_TEXT_CHARS])

    @cached_property
    def text(self) -> FoldedWords:
        values = [str(cell.value) for name in ("location", "description") if (cell := self.record.cells.get(name))]
        return self._read(", ".join([*values, self.record.text])[:_TEXT_CHARS])

    def cell(self, name: str) -> FoldedWords:
        value = str(self.record.cells[name].value) if name in self.record.cells else ""
        return self._read(unquote(value).split("/", 3)[-1] if name == "link" else value)


class KindTest:
    def __init__(self, subject: SubjectKinds, lexicon: Lexicon, reword: Callable[[str], str]) -> None:
        self.subject = subject
        self._vocabulary, self._reword = vocabulary_of(lexicon), reword
        self._wanted = " or ".join(map(self._vocabulary.label, self.subject.kinds))
        self._listed = lru_cache(maxsize=256)(self._find_listed)
        self._listed_deals = lru_cache(maxsize=256)(self._find_listed_deals)
        self._is_wanted = cache(self._find_is_wanted)
        self._signs = [
            sign
            for kind, signs in lexicon.table("signs").items()
            if any(is_a(kind, wanted) for wanted in self.subject.kinds)
            for sign in signs
        ]

    def item(self, row: Row) -> RecordWords:
        return RecordWords(row, self._read)

    def is_listed(self, item: RecordWords) -> bool:
        """Whether the list's heading names the wanted kind, and no other."""
        listed = self._listed(item.listing_parts)[0]
        return bool(listed) and all(map(self._is_wanted, listed))

    def names_kind(self, text: str) -> bool:
        return any(map(self._is_wanted, self._heads(self._read(text))))

    def is_about_it(self, item: RecordWords, nouns: Sequence[int], purposes: frozenset[str]) -> CheckResult | None:
        """For a part, a job or a course that names the thing in its title, at the positions `nouns`."""
        words = item.title.words
        if nouns and (finding := self.side_line(item, nouns)):
            return finding
        if any(at > 0 and words[at - 1] in purposes for at in nouns) and 0 not in nouns:
            return CheckResult(False, f"it is something for {' or '.join(self.subject.nouns)}", "title")
        return None

    def side_line(self, item: RecordWords, nouns: Sequence[int] = ()) -> CheckResult | None:
        """If the title names a part, a job or a course, and no such thing is sought."""
        sought = set(map(family_of, self.subject.kinds))
        for term in item.title.terms:
            if family_of(term.concept) in _ABOUT_A_THING - sought and term.start not in nouns:
                return CheckResult(False, f"it is listed as {self._label([term.concept])}", "title")
        return None

    def other_kind(self, item: RecordWords, *, is_named: bool) -> CheckResult | None:
        """For a subject that no word file knows. On a list that the user named, its heading must agree."""
        heads = self._heads(item.title)
        foreign = self._listed(item.listing_parts)[1]
        if heads and (not is_named or any(related(head, kind) for head in heads for kind in foreign)):
            return CheckResult(False, f"it is listed as {self._label(heads)}", "title")
        return None

    def is_named_in(self, text: str) -> bool:
        """Whether a link or a heading is about what is sought, or about a section that holds nothing narrower."""
        wording = self._read(text)
        deals = _deals(wording)
        if self.subject.deal and deals and self.subject.deal not in deals:
            return False
        telling = [
            need for need in self.subject.needs if _TAKEN_FOR_GRANTED.isdisjoint(need.concepts) and not need.is_refused
        ]
        met = [self._states(need, wording) for need in telling]
        if False in met:
            return False
        named = self._named(wording)
        if any(is_a(kind, wanted) for kind in named for wanted in self.subject.kinds):
            return True
        if self.subject.kinds:
            return bool(met) and all(met) and not named
        return bool(met) and 2 * met.count(True) >= len(met)

    def is_wider(self, text: str) -> bool:
        """Whether it names a section that would hold what is sought, as "Property" holds plots."""
        wording = self._read(text)
        if named := self._named(wording):
            return any(related(kind, wanted) for kind in named for wanted in self.subject.kinds)
        return any(term.concept == (self.subject.deal or SALE) for term in wording.terms)

    def _read(self, text: str) -> FoldedWords:
        return self._vocabulary.read(self._reword(text))

    def _heads(self, wording: FoldedWords) -> list[str]:
        return [term.concept for term in head_terms(wording, self._vocabulary)]

    def _named(self, wording: FoldedWords) -> list[str]:
        return kinds_named(wording, self._vocabulary)

    def _find_listed(self, listing: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """The kinds that a listing holds: those akin to the wanted one, and if there are none, the others."""
        named = [self._named(self._read(part)) for part in listing]
        akin = [[kind for kind in kinds if self._may_be_wanted(kind) or self._is_rival(kind)] for kinds in named]
        telling = (kinds for kinds in akin if any(self._is_wanted(kind) or self._is_rival(kind) for kind in kinds))
        if found := next(telling, None) or next(filter(None, akin), None):
            return found, []
        return [], [kind for kind in named[0] if kind != _COMPANY]

    def _label(self, concepts: Sequence[str]) -> str:
        return self._vocabulary.label(concepts[0])

    def _find_listed_deals(self, listing: tuple[str, ...]) -> set[str]:
        return next(filter(None, map(_deals, map(self._read, listing))), set[str]())

    def _find_is_wanted(self, kind: str) -> bool:
        return any(is_a(kind, wanted) for wanted in self.subject.kinds)

    def _may_be_wanted(self, kind: str) -> bool:
        return any(related(kind, wanted) for wanted in self.subject.kinds)

    def _is_rival(self, kind: str) -> bool:
        is_akin = kind == "part" or any(family_of(kind) == family_of(wanted) for wanted in self.subject.kinds)
        return is_akin and not self._may_be_wanted(kind)

    def _other(self, kinds: Sequence[str]) -> CheckResult:
        return CheckResult(False, f"it is listed as {self._label(kinds)}, not {self._wanted}")

    def kind(self, item: RecordWords, *, is_named: bool) -> CheckResult:
        """On a list that the user named, only a rival kind, or a list of other goods, is something else."""
        finding = self._topical_kind(item) if self.subject.is_topical else self._kind(item)
        if finding.holds is not False or not is_named:
            return finding
        listed, foreign = self._listed(item.listing_parts)
        shown = [*self._heads(item.title), *self._heads(item.cell("type")), *listed]
        is_other = any(map(self._is_rival, shown)) or any(not is_topical(kind) for kind in foreign if kind in shown)
        return finding if is_other else self._untold()

    def _kind(self, item: RecordWords) -> CheckResult:
        heads = self._heads(item.title)
        for kinds in (heads, self._heads(item.cell("type"))):
            if any(map(self._is_wanted, kinds)):
                return CheckResult(True)
            if kinds and not any(map(self._may_be_wanted, kinds)) and any(map(self._is_rival, kinds)):
                return self._other(kinds)
        listed, foreign = self._listed(item.listing_parts)
        if listed and all(map(self._is_wanted, listed)):
            return CheckResult(True)
        if heads and not any(map(self._may_be_wanted, heads)) and not self._shows_signs(item):
            return self._other(heads)
        if listed and all(map(self._is_rival, listed)):
            return self._other(listed)
        for wording in (item.cell("link"), item.text):
            kinds = self._heads(wording)
            if any(map(self._is_wanted, kinds)):
                return CheckResult(True)
            if any(map(self._is_rival, kinds)):
                return CheckResult(None, f"it may be {self._label(kinds)}, not {self._wanted}")
        if self._shows_signs(item):
            return CheckResult(True)
        return self._other(foreign) if foreign else self._untold()

    def _topical_kind(self, item: RecordWords) -> CheckResult:
        titled = [kind for kind in self._named(item.title) if is_topical(kind) and kind != _COMPANY]
        listed, foreign = self._listed(item.listing_parts)
        if any(map(self._is_wanted, titled)):
            return CheckResult(True)
        if any(map(self._is_rival, titled)):
            return self._other(titled)
        if listed and all(map(self._is_wanted, listed)):
            return CheckResult(True)
        heads = self._heads(item.title)
        # Where a salary is asked for, any bare sum is read as one, so it is no sign on a list of other things.
        if any(related(head, kind) for head in heads for kind in foreign) or (foreign and _deals(item.title)):
            return self._other(heads or foreign)
        if any(sign in item.record.cells for sign in self._signs):
            return CheckResult(True)
        if not any(map(self._may_be_wanted, listed)) and (others := titled or listed or foreign):
            return self._untold() if any(map(self._may_be_wanted, others)) else self._other(others)
        if self._shows_signs(item) or any(map(self._is_wanted, self._named(item.facts) + self._named(item.text))):
            return CheckResult(True)
        return self._other(heads) if heads and not listed else self._untold()

    def _untold(self) -> CheckResult:
        return CheckResult(None, f"nothing says that it is {self._wanted}")

    def _shows_signs(self, item: RecordWords) -> bool:
        """A make of car stands for a car, and a salary for a job."""
        traits = [term.concept for term in item.title.terms]
        return any(sign in item.record.cells or any(is_a(trait, sign) for trait in traits) for sign in self._signs)

    def _states(self, need: Need, wording: FoldedWords) -> bool | None:
        """True if the words meet the need, False if they name a rival or deny it."""
        meeting = [term for term in wording.terms if any(is_a(term.concept, wanted) for wanted in need.concepts)]
        if meeting:
            return not all(is_negated(term, wording, self._vocabulary) for term in meeting)
        if any(has_stem(wording, wanted) for wanted in need.stems) or (need.stems and opens_kind(need.text, wording)):
            return True
        return False if not need.stems and any(self._rivals(need, wording)) else None

    @staticmethod
    def _rivals(need: Need, wording: FoldedWords) -> Iterator[str]:
        for term in wording.terms:
            if not term.is_kind and any(are_rivals(term.concept, wanted) for wanted in need.concepts):
                yield term.concept

    def stated(self, need: Need, item: RecordWords) -> CheckResult | None:
        """What the title or the values say of a trait or a model. None if they name neither it nor a rival."""
        stated = self._states(need, wording := item.title)
        if stated is None and need.concepts:
            stated = self._states(need, wording := item.facts)
        if stated:
            return CheckResult(True)
        model = other_model(need, item.title, self._vocabulary) if need.model_of else None
        if stated is None and not model:
            return None
        other = model or next(map(self._vocabulary.label, self._rivals(need, wording)), None)
        if other and self._states(need, item.text):
            return CheckResult(None, f"it is listed as {other}, but mentions {need.text}")
        return CheckResult(False, f"it is listed as {f'{other}, ' if other else ''}not {need.text}")

    def is_implied(self, need: Need, item: RecordWords, *, by_heading: bool) -> bool:
        """By custom, or in other words than the user's: a translation, a compound, a synonym."""
        listed = next((part for part in item.listing if self._states(need, part) is not None), None)
        if not _TAKEN_FOR_GRANTED.isdisjoint(need.concepts) and (not listed or self._states(need, listed)):
            return True
        is_limited = by_heading and listed and self._states(need, listed) and not any(self._rivals(need, listed))
        return bool(is_limited or self._states(need, item.cell("link")))

    def is_in_text(self, need: Need, item: RecordWords) -> bool:
        return bool(self._states(need, item.facts) or self._states(need, item.text))

    def deal(self, item: RecordWords) -> CheckResult:
        wanted = self.subject.deal
        if self.subject.is_topical or wanted in (WANTED, SOLD):
            return CheckResult(True)
        marks = {term.concept for term in item.title.terms}
        if SOLD in marks:
            return CheckResult(False, "it is marked as sold")
        if WANTED in marks and self.subject.kinds and is_wanted_ad(item.title, self._vocabulary):
            return CheckResult(False, "it is a wanted advert, not an offer")
        if wanted is None:
            return CheckResult(True)
        listed = self._listed_deals(item.listing_parts)
        offered = _deals(item.title) or self._deal_by_price(item, listed) or _deals(item.facts)
        offered = offered or (listed if len(listed) == 1 else _deals(item.cell("link")) or _deals(item.text))
        if not offered and listed:
            return CheckResult(None, "it doesn't say whether it is for sale or for rent")
        if not offered or wanted in offered:
            return CheckResult(True)
        return CheckResult(False, f"it is {self._label(list(offered))}, not {self._label([wanted])}")

    def _deal_by_price(self, item: RecordWords, listed: set[str]) -> set[str]:
        price = item.record.cells.get("price")
        if price is None or isinstance(price.value, str):
            return set()
        if price.per in _RENTAL_PERIODS:
            return {RENT}
        if price.per or price.unit not in _LIKE_THE_EURO:
            return set()
        if price.value > _NO_RENT_ABOVE and any(family_of(kind) == "property" for kind in self.subject.kinds):
            return set() if listed == {RENT} else {SALE}
        is_home = bool(self.subject.kinds) and all(is_a(kind, "property.home") for kind in self.subject.kinds)
        is_small = _RENTS_OF_HOMES[0] <= price.value <= _RENTS_OF_HOMES[1]
        return {RENT} if is_home and is_small and listed != {SALE} and SALE not in _deals(item.facts) else set()


def _deals(wording: FoldedWords) -> set[str]:
    return {term.concept for term in wording.terms if term.concept in (SALE, RENT)}
