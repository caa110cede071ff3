"""Tests whether a row lies in a place."""

import re

from bot.criteria import labels as fit
from bot.criteria.columns import ColumnFinder
from bot.criteria.layouts import SECTION, TITLE, WORDS, ColumnProfile, Target, texts_of
from bot.criteria.phrase_columns import Tier, tier_of
from bot.criteria.rows import CheckResult, Row, quoted
from bot.criteria.values import PhraseCheck
from bot.criteria.words import Phrase, WordRules
from bot.language.criteria import Place
from bot.language.pages.fields import field_for
from bot.language.phrases import plain_words
from bot.language.places import Area, Where, place_names

ADDRESS_KEYS = ("location", "town", "address", "region", "country")
_PARTS = re.compile(r"[,;/()]|\d+")
_ONLY_INSIDE = frozenset({Where.INSIDE})
_MOSTLY_PLACES = 0.6
_FEWEST_SAMPLES, _NAME_CHARS = 3, 40


class PlaceCheck:
    def __init__(self, place: Place, name: str, grammar: WordRules, *, is_denied: bool = False) -> None:
        self.name, self._place, self._grammar = name, place, grammar
        self.about = place.attribute or "place"
        self.area = Area(place.name, grammar.lexicon)
        self._keys = {name.key for name in self.area.names}
        self._names = place_names(grammar.lexicon)
        # "In Rust" and "in the Old Town area" are places only by their grammar.
        self._as_value = PhraseCheck(place.name, name, grammar, attribute=place.attribute, is_denied=is_denied)
        names = dict.fromkeys([*grammar.choices(place.name), *(each.written for each in self.area.names)])
        self._spelled = [Phrase(each, grammar) for each in names if not self.area.reach]
        self._choices = self._spelled[: len(grammar.choices(place.name))]
        self.phrases = [self._as_value.phrase, *self._spelled]

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        """A target whose `covers` is set is tested by its words, and any other by the gazetteer."""
        if target := finder.corrected(self.about, "location"):
            return (target.model_copy(update={"is_firm": True}),)
        by_words = [target for target in self._as_value.bind(finder) if self._is_category(target)]
        columns = finder.layout.columns
        named = finder.by_label(self._place.attribute, "", _has_words) if self._place.attribute else None
        if named and named.by == "label" and any(self._is_meant(finder, key) for key in named.keys):
            return (*by_words, named.model_copy(update={"is_firm": True, "is_doubt": False}))
        keys = [key for key in ADDRESS_KEYS if key in columns]
        for key, column in columns.items():
            if key not in (*keys, TITLE, SECTION) and _has_words(column) and self._is_address(finder, key, column):
                keys.append(key)
        if not keys:
            keys = [key for key, each in columns.items() if key not in (TITLE, SECTION) and self._holds_places(each)]
        if not keys:
            return tuple(by_words)
        # Where the place is a whole value of a table's column, the column's other values are other places.
        is_among = any(
            (hits := columns[key].hits.get(each.text)) and hits.is_exact and hits.bits == each.all
            for key in keys
            for each in self._choices
        )
        return (*by_words, finder.target(keys, "values" if is_among and finder.layout.is_table else "hint"))

    def _is_meant(self, finder: ColumnFinder, key: str) -> bool:
        """Whether the verb's column is of places, as "Areas served" is, and the "Builder" of "built in" is not."""
        column = finder.layout.columns[key]
        verb = plain_words(self._place.attribute)[0]
        is_its_own = column.type in ("text", "list") and verb in plain_words(column.label)[1:] and verb.endswith("ed")
        return is_its_own or self._holds_places(column) or self._is_spelled(key, column)

    def _is_category(self, target: Target) -> bool:
        is_whole = target.covers == self._as_value.phrase.all and target.test == "value"
        is_unlisted = not (self.area.spots or self.area.takes_remote)
        names_column = target.covers != target.bits and not self._place.attribute
        return is_whole and (names_column or (is_unlisted and target.keys[0] not in ADDRESS_KEYS))

    def _is_address(self, finder: ColumnFinder, key: str, column: ColumnProfile) -> bool:
        title = finder.layout.columns.get(TITLE)
        is_hinted = field_for(column.label, self._grammar.lexicon) in ADDRESS_KEYS
        if title and column.is_copy_of(title):
            return is_hinted
        is_labelled = (
            "place" in finder.labels.groups(column.label)
            or finder.labels.score("location", column.label) >= fit.HOLDS_PHRASE
        )
        return is_hinted or is_labelled or self._is_spelled(key, column)

    def _is_spelled(self, key: str, column: ColumnProfile) -> bool:
        """Whether the place is a whole value of the column, or a part of one among other places."""
        for phrase in self._spelled:
            hits = column.hits.get(phrase.text)
            if hits and hits.bits == phrase.all and tier_of(key, column, hits) >= Tier.SHORT:
                return hits.is_exact or self._holds_places(column)
        return False

    def _holds_places(self, column: ColumnProfile) -> bool:
        def is_place(text: str) -> bool:
            return 2 * sum(len(name.key.split()) for name in self._names.find(text)) > len(plain_words(text))

        samples = column.samples
        is_fair = _has_words(column) and column.is_short and len(samples) >= _FEWEST_SAMPLES
        return is_fair and sum(map(is_place, samples)) >= _MOSTLY_PLACES * len(samples)

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        if by_words := tuple(target for target in targets if target.covers):
            finding, left = self._as_value.by_columns(row, by_words)
            if finding.holds is False or not left:
                return finding
        if (
            self._as_value.listed(row.heading) == self._as_value.phrase.all
            and row.is_in_table
            and not any(target.by == "values" for target in targets)
        ):
            return CheckResult(True, f"listed under {self._place.name}", is_listed=True)
        cells = [pair for target in targets if not target.covers for pair in row.cells(target)]
        finding = self._by_gazetteer(row, [(key, ", ".join(texts_of(cell))) for key, cell in cells])
        if finding.holds is None and cells:
            for key, cell in cells:
                if any(each.bits(text) == each.all for each in self._choices for text in texts_of(cell)) and (
                    targets[-1].by == "values" or not self.area.spots
                ):
                    return CheckResult(True, f"in {quoted(str(cell.value))}", key)
            if targets[-1].by == "values":
                return CheckResult(False, f"{quoted(str(cells[0][1].value))} is not in {self._place.name}", cells[0][0])
        if finding.holds is None and not (self.area.spots or self.area.takes_remote):
            return self._as_value.in_words(row, self._as_value.phrase.all) or finding
        return finding

    def _by_gazetteer(self, row: Row, parts: list[tuple[str, str]]) -> CheckResult:
        area, asked, cells = self.area, self._place.name, row.record.cells
        address, key = ", ".join(dict.fromkeys(text for _, text in parts)), parts[0][0] if parts else None
        # A country is never in doubt, while the words of a venue's name may be towns anywhere.
        where = next((area.of_address(text) for key, text in parts if key == "country"), Where.UNKNOWN)
        if where is Where.UNKNOWN or area.reach:
            where = area.of_address(address)
        if where is Where.INSIDE and self._is_namesake(address):
            where = Where.OUTSIDE
        if where is not Where.INSIDE and any(self._is_just(text) for _, text in parts) and not self._is_abroad(parts):
            where = Where.INSIDE
        if where is Where.UNKNOWN and "country" in cells and area.is_abroad(str(cells["country"].value)):
            where = Where.OUTSIDE
        if where is Where.INSIDE:
            return CheckResult(True, f"in {asked}" if asked in address else f"{quoted(address)} is in {asked}", key)
        if area.takes_remote and (remote := self._remote(address, [row.title, row.heading], row.record.text)):
            return remote._replace(key=key)
        sections = reversed(texts_of(cells[SECTION])) if SECTION in cells else ()
        section = next(filter(None, map(area.of_prose, sections)), frozenset[Where]())
        listed = section or next(filter(None, map(area.of_prose, row.heading.split(" | "))), frozenset[Where]())
        if where is Where.OUTSIDE and not (listed == _ONLY_INSIDE and area.may_be_namesake(address)):
            return CheckResult(False, f"{quoted(address)} is not in {asked}", key)
        # A name in a table is no address: the Manchester Canal may lie anywhere.
        titled = area.of_prose(row.title) if not (section or row.is_in_table) else frozenset()
        if titled == _ONLY_INSIDE:
            return CheckResult(True, f"its title places it in {asked}", TITLE)
        if titled == {Where.OUTSIDE} and not address:
            return CheckResult(False, f"its title names a place outside {asked}", TITLE)
        if listed == _ONLY_INSIDE:
            return CheckResult(True, f"listed under {asked}", SECTION if section else None, is_listed=not section)
        if section == {Where.OUTSIDE}:
            return CheckResult(False, f"it is listed under a place outside {asked}", SECTION)
        if self.is_remote(address):
            return CheckResult(None, f"it is remote, and doesn't name {asked}", key)
        if not (address or listed) and area.of_prose(row.lead) == _ONLY_INSIDE:
            return CheckResult(True, f"listed under {asked}", is_listed=True)
        return CheckResult(
            None, f"can't tell whether {quoted(address)} is in {asked}" if address else "no location is given", key
        )

    def _is_namesake(self, address: str) -> bool:
        """Whether only a word of a longer name lies inside, as in "Patterson Field, Ohio" for California."""
        names = self._names.find(address)
        if len(names) < 2 or any(name.key in self._keys for name in names):
            return False
        whole = [part for part in _PARTS.split(address) if " ".join(plain_words(part)) in {name.key for name in names}]
        answers = set(map(self.area.of_address, whole))
        return Where.OUTSIDE in answers and Where.INSIDE not in answers

    def _is_just(self, text: str) -> bool:
        """A column that names the place outright beats a namesake in another."""
        return len(text) <= _NAME_CHARS and " ".join(plain_words(text)) in self._keys

    def _is_abroad(self, parts: list[tuple[str, str]]) -> bool:
        return any(key in ("country", "region") and self.area.of_address(text) is Where.OUTSIDE for key, text in parts)

    def is_remote(self, text: str) -> bool:
        return any(term.concept == "workplace.remote" for term in self._grammar.vocabulary.read(text).terms)

    def _remote(self, address: str, headings: list[str], text: str) -> CheckResult | None:
        """None if the item's place has the last word."""
        if any(map(self.is_remote, (address, *headings))) or self.area.is_unbounded(address):
            return CheckResult(True, "remote")
        if self.is_remote(text):
            return CheckResult(None, "only its description mentions remote work")
        if self.area.is_remote_only and address:
            return CheckResult(False, f"it is in {quoted(address)}, not remote")
        return None


def _has_words(column: ColumnProfile) -> bool:
    return column.type in WORDS
