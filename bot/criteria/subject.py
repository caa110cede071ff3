"""Tests a brief's subject: its noun on the list, and each of its other words as a criterion."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from bot.criteria.columns import ColumnFinder
from bot.criteria.kinds import KindTest, RecordWords
from bot.criteria.layouts import SECTION, TITLE, VERIFIED_KIND, Binding, ColumnProfile, Target, texts_of
from bot.criteria.modifiers import Modifier, ModifierTest
from bot.criteria.places import PlaceCheck
from bot.criteria.rows import CheckResult, Row, quoted
from bot.criteria.values import PhraseCheck
from bot.criteria.words import Phrase, WordRules
from bot.extraction.page import Cell
from bot.language.brief import Brief
from bot.language.criteria import Place
from bot.language.kinds import Need, SubjectKinds, read_subject
from bot.language.lexicon import fold
from bot.language.phrases import plain_words
from bot.language.requests.columns.names import OWNER_FIELDS
from bot.language.requests.description import describe_criterion
from bot.language.synonyms import rewording
from bot.language.terms import words_of

_FIRM_SHARE = 0.25  # of rows whose category is just the noun, for it to overrule a heading
_TITLED_ROWS, _TITLED_SHARE = 3, 0.1  # titles that must have the noun, for it to tell rows apart
_JOINED_NAME = re.compile(r"\b([A-Z]\w+)-(?:[a-z]+(?:ed|ing)|made|built|born|run)\b")  # "Swiss-made", "Urdu-speaking"
_STATE_KEYS = ("availability", "status")
_OWNERS = frozenset({*OWNER_FIELDS, "location"})
_OFFER_KEYS = {"price", "salary"}
_STATE_CHARS = 30


class _Pair(NamedTuple):
    """Whether "classic hits or oldies" asks for classic oldies too, only the list can tell."""

    shared: int  # the place of "classic" among the modifiers
    far: PhraseCheck
    with_near: Phrase
    with_far: Phrase

    def is_own_choice(self, column: ColumnProfile) -> bool:
        near, far = (
            (hits := column.hits.get(each.text)) is not None and hits.bits == each.all
            for each in (self.with_near, self.with_far)
        )
        return near and not far


def _read(text: str, brief: Brief, grammar: WordRules) -> SubjectKinds:
    """In "halogens or alkali metals" each side is a whole noun."""
    subject, choices = read_subject(text, grammar.lexicon, brief.language), grammar.choices(fold(text))
    if (
        subject.kinds
        or len(choices) < 2
        or " " in choices[0]
        or " " not in choices[-1]
        or not all(each.endswith("s") for each in choices)
    ):
        return subject
    return replace(subject, needs=(), nouns=tuple(choices))


class SubjectTest:
    def __init__(self, brief: Brief, grammar: WordRules) -> None:
        self.name, self._grammar, self._has_place = brief.subject, grammar, bool(brief.place)
        free_of = re.compile(rf"(?i)(\w+)-(?:{'|'.join(sorted(grammar.lacking))})\b")
        suited = re.compile(rf"(?i)\w+[- ](?:{'|'.join(grammar.lexicon.words('criteria', 'suited'))})\b(?= \w)")
        subject = _read(_JOINED_NAME.sub(r"\1", suited.sub("", free_of.sub("", brief.subject))), brief, grammar)
        self.kinds = KindTest(subject, grammar.lexicon, rewording(brief))
        self.nouns = subject.nouns
        self._noun_need = next((need for need in subject.needs if need.words == subject.nouns), None)
        self._noun_checks = [PhraseCheck(noun, noun, grammar) for noun in self.nouns]
        self.modifiers = list(self._modifiers([need for need in subject.needs if need is not self._noun_need]))
        for found in free_of.finditer(brief.subject):
            check = PhraseCheck(found[1], found[0], grammar, is_feature=True, is_denied=True)
            self.modifiers.append(Modifier(found[0], [check], [], is_denied=True))
        for text in suited.findall(brief.subject):
            self.modifiers.append(Modifier(text, [PhraseCheck(text, text, grammar, is_feature=True)], [], False))
        self.modifiers += [
            Modifier(word, [PhraseCheck(word, word, grammar)], [], is_denied=False) for word in subject.asides
        ]
        self._pairs = list(self._either_pairs())
        asked = set(plain_words(" ".join([brief.subject, *map(describe_criterion, brief.criteria)])))
        states = map(plain_words, grammar.lexicon.words("criteria", "taken"))
        self._taken = [" ".join(words) for words in states if asked.isdisjoint(words[-1:])]
        self._modifier_test = ModifierTest(brief.subject, self.kinds, self._noun_checks, grammar)
        self._joined = lru_cache(maxsize=256)(self._find_joined)

    def _modifiers(self, needs: list[Need]) -> Iterator[Modifier]:
        """Words with a hyphen between them are one, and so is the adjective of a country."""
        groups: list[list[Need]] = []
        for need in needs:
            last = groups[-1][-1].words[-1] if groups else ""
            if last and (
                f"{last}-{need.words[0]}" in fold(self.name) or f"{last} {need.words[0]}" in self._grammar.countries
            ):
                groups[-1].append(need)
            else:
                groups.append([need])
        for group in groups:
            texts = list(group[0].words)
            for need in group[1:]:
                joint = "-" if f"{texts[-1]}-" in fold(self.name) else " "
                texts[-1:] = [f"{texts[-1]}{joint}{need.words[0]}", *need.words[1:]]
            is_denied = group[0].is_refused
            checks = [PhraseCheck(text, text, self._grammar, is_denied=is_denied) for text in texts]
            name, countries = f"{'not ' if is_denied else ''}{' or '.join(texts)}", self._grammar.countries
            origin = (
                Place(name=" or ".join(countries[text] for text in texts)) if countries.keys() >= {*texts} else None
            )
            place = PlaceCheck(origin, f"from {origin.name}", self._grammar) if origin and not self._has_place else None
            yield Modifier(name, checks, group, is_denied, place)

    def _either_pairs(self) -> Iterator[_Pair]:
        for at, (one, other) in enumerate(pairwise(self.modifiers)):
            if {len(one.checks), len(other.checks)} == {1, 2} and not (one.is_denied or other.is_denied):
                is_first = len(one.checks) == 1
                checks = [*one.checks, *other.checks] if is_first else [*other.checks, *reversed(one.checks)]
                word, near, far = (check.phrase.text for check in checks)
                check = PhraseCheck(far, f"{far} for {word}", self._grammar)
                joined = [Phrase(f"{word} {each}", self._grammar) for each in (near, far)]
                yield _Pair(at + (not is_first), check, *joined)

    @property
    def phrases(self) -> list[Phrase]:
        checks = [*self._noun_checks, *(check for modifier in self.modifiers for check in modifier.checks)]
        joined = (phrase for each in self._pairs for phrase in (each.with_near, each.with_far))
        return [*(check.phrase for check in checks), *joined]

    def bind(self, finder: ColumnFinder) -> dict[str, tuple[Target, ...]]:
        bound = {check.name: check.bind(finder) for modifier in self.modifiers for check in modifier.checks}
        valued = [(name, target) for name, targets in bound.items() for target in targets if target.test == "value"]
        for check in (check for modifier in self.modifiers for check in modifier.checks):
            # In "maximum security", the second word only names the column in which the first stands.
            named = (
                (name, each, key)
                for name, each in valued
                for key in each.keys
                if each not in bound[check.name] and check.phrase.bits(finder.layout.name_of(key)) == check.phrase.all
            )
            for name, target, key in islice(named, 1):
                narrowed = target.model_copy(update={"keys": (key,), "label": finder.layout.name_of(key)})
                bound[name] = tuple(narrowed if each is target else each for each in bound[name])
                bound[check.name] = (narrowed.model_copy(update={"test": "name", "covers": check.phrase.all}),)
        for pair in self._pairs:
            targets = pair.far.bind(finder)
            if targets and pair.is_own_choice(finder.layout.columns[targets[0].keys[0]]):
                bound[pair.far.name] = targets
        places = (each.place for each in self.modifiers if each.place and finder.layout.is_table)
        bound |= {place.name: place.bind(finder) for place in places}
        return bound | {self.name: tuple(self._noun_target(finder))}

    def _noun_target(self, finder: ColumnFinder) -> Iterator[Target]:
        """The column in which the noun tells rows apart, if there is one."""
        layout, ranked = finder.layout, []
        key_column = finder.key_column(self.nouns)
        if key_column and not layout.columns[key_column].is_category:
            return
        for key, column in layout.columns.items():
            found = [
                hits
                for check in self._noun_checks
                if (hits := column.hits.get(check.phrase.text)) and hits.bits == check.phrase.all
            ]
            if not found or key == VERIFIED_KIND or not (key == SECTION or any(hits.is_head for hits in found)):
                continue
            rows, is_exact = sum(hits.rows for hits in found), any(hits.is_exact for hits in found)
            if key == TITLE and (rows >= _TITLED_ROWS or rows >= _TITLED_SHARE * column.rows):
                ranked.append((0, rows, key, False))
            elif key == SECTION or self._sorts_rows(finder, key, rows, is_exact=is_exact):
                is_firm = is_exact and key != SECTION and rows >= _FIRM_SHARE * column.rows
                ranked.append((1 + is_exact + is_firm, rows, key, is_firm))
        titled = next((rows for _, rows, key, _ in ranked if key == TITLE), 0)
        # A bare word on a card may be its maker's trade, so titles that nearly all have the noun are surer.
        ranked = [
            each
            for each in ranked
            if each[2] in (TITLE, SECTION) or layout.columns[each[2]].label or 2 * titled <= each[1]
        ]
        if ranked:
            _, _, key, is_firm = max(ranked)
            update = {"test": "mention" if key == TITLE else "value", "is_firm": is_firm}
            yield finder.target([key], "values").model_copy(update=update)

    @staticmethod
    def _sorts_rows(finder: ColumnFinder, key: str, rows: int, *, is_exact: bool) -> bool:
        """Whether the noun stands in a column as a sort of thing, and not by chance in somebody's name."""
        column, title = finder.layout.columns[key], finder.layout.columns.get(TITLE)
        if not column.is_short or (title and column.is_copy_of(title)):
            return False
        if key in _OWNERS and not is_exact:  # a book from "Saltway Books" is no more a book than the others
            return False
        is_common = rows > 1 and rows >= _TITLED_SHARE * column.rows
        return is_exact or is_common or "kind" in finder.labels.groups(finder.layout.name_of(key))

    def findings(self, row: Row, binding: Binding) -> list[CheckResult]:
        """On the noun, on each modifier in turn, and on the terms of the offer."""
        item = self.kinds.item(row)
        modifiers = [self._modifier_test.test(each, row, item, binding.tests) for each in self.modifiers]
        for at, check, _, _ in self._pairs:
            if not modifiers[at].holds and (targets := binding.tests.get(check.name)):
                finding, left = check.by_columns(row, targets)
                modifiers[at] = finding if finding.holds and not left else modifiers[at]
        noun = self._of_noun(row, item, binding, modifiers)
        if (
            not self.nouns
            and self.kinds.subject.needs
            and not binding.is_named
            and not any(found.holds and each.needs for found, each in zip(modifiers, self.modifiers, strict=True))
        ):
            noun = self._by_title_alone(item) or noun
        return [noun, *modifiers, self._offer(row, item)]

    def _by_title_alone(self, item: RecordWords) -> CheckResult | None:
        other = self.kinds.other_kind(item, is_named=False)
        return CheckResult(None) if other and any(need.concepts for need in self.kinds.subject.needs) else other

    def _of_noun(self, row: Row, item: RecordWords, binding: Binding, modifiers: list[CheckResult]) -> CheckResult:
        cells, kinds = row.record.cells, self.kinds
        if not self.nouns or self._is_verified(cells.get(VERIFIED_KIND)):
            return CheckResult(True)
        if other := self._other_half(row):
            return other
        is_listed = kinds.is_listed(item) or any(
            check.phrase.all == check.listed(text) for check in self._noun_checks for text in (row.heading, row.lead)
        )
        target = next(iter(binding.tests.get(self.name, ())), None)
        if target and target.keys != (SECTION,) and SECTION in cells:
            is_listed |= any(check.listed(text) for check in self._noun_checks for text in texts_of(cells[SECTION]))
        if target and is_listed and not (target.is_firm and (row.is_in_table or not kinds.subject.kinds)):
            target = None
        if target and target.test == "value" and (finding := self._by_category(row, target)):
            # Among "express" and "cargo liner", an "express" is an express liner.
            is_sort = finding.holds is None and any(each.holds and each.key == finding.key for each in modifiers)
            return CheckResult(True) if is_sort and binding.is_named else finding
        is_passed = binding.holds_subject or (binding.is_named and not (target or binding.is_idle))
        if (
            (binding.holds_subject or is_listed)
            and row.is_in_table
            and not (kinds.subject.kinds and "type" in cells and not binding.is_named)
        ):
            return CheckResult(True)
        is_introduced = any(check.phrase.all == check.listed(row.intro) for check in self._noun_checks)
        if kinds.subject.kinds:
            finding = kinds.kind(item, is_named=binding.is_named)
            if (
                finding.holds is False
                and binding.is_named
                and (is_listed or is_introduced)
                and not _OFFER_KEYS & cells.keys()
            ):
                return kinds.side_line(item) or CheckResult(True)  # a café in a guide to restaurants
            return CheckResult(True) if finding.holds is None and is_passed else finding
        return self._of_unknown_noun(
            row, item, is_passed=is_passed or is_listed or (is_introduced and not target), is_named=binding.is_named
        )

    def _other_half(self, row: Row) -> CheckResult | None:
        """Under "Grants and loans", a title that ends in "Loan" is no grant."""
        others = self._joined(row.heading)
        title = words_of(row.title) if others else ()
        ending = title[0 if self._grammar.language in self._grammar.vocabulary.head_first else -1] if title else ""
        if any(self._grammar.is_form(other, ending) for other in others) and not any(
            check.phrase.bits(row.title) for check in self._noun_checks
        ):
            return CheckResult(False, f"it is listed as {ending}", TITLE)
        return None

    def _find_joined(self, heading: str) -> list[str]:
        words, joiners = ("", "", *words_of(heading), "", ""), self._grammar.joiners
        hits = (hit for check in self._noun_checks for hit in check.phrase.hits(heading))
        sides = (pair for hit in hits for pair in ((hit.start + 1, hit.start), (hit.end + 2, hit.end + 3)))
        return [words[beyond] for at, beyond in sides if words[at] in joiners and words[beyond]]

    def _is_verified(self, kind: Cell | None) -> bool:
        """Not if it was verified for an earlier subject."""
        return bool(kind and not kind.label and set(plain_words(str(kind.value))) <= set(plain_words(self.name)))

    def _of_unknown_noun(self, row: Row, item: RecordWords, *, is_passed: bool, is_named: bool) -> CheckResult:
        kinds, need = self.kinds, self._noun_need
        titled = [hit.start for check in self._noun_checks for hit in check.phrase.hits(" ".join(item.title.words))]
        if other := kinds.is_about_it(item, titled, self._grammar.purposes):
            return other
        if titled or (need and ((stated := kinds.stated(need, item)) and stated.holds)):
            return CheckResult(True, key=TITLE)
        is_listed = any(check.phrase.all == check.listed(row.heading) for check in self._noun_checks)
        if is_listed or (need and kinds.is_implied(need, item, by_heading=not self._is_in_heading(row))):
            return CheckResult(True, is_listed=True)
        if (other := kinds.other_kind(item, is_named=is_named or is_passed)) and not (
            need and kinds.is_in_text(need, item)
        ):
            return other
        if is_passed or (need and not is_named and kinds.is_in_text(need, item)):
            return CheckResult(True)
        return CheckResult(None, f"nothing says that it is one of the {' or '.join(self.nouns)}")

    def _is_in_heading(self, row: Row) -> bool:
        return any(check.phrase.bits(row.heading) for check in self._noun_checks)

    def _by_category(self, row: Row, target: Target) -> CheckResult | None:
        for key, cell in row.cells(target):
            for text in texts_of(cell):
                is_compound = any(
                    word.endswith(noun.removesuffix("s")) for word in words_of(text) for noun in self.nouns
                )
                if is_compound or any(check.phrase.bits(text) == check.phrase.all for check in self._noun_checks):
                    return CheckResult(True, f"it is listed as {quoted(text)}", key)
            if any(map(self.kinds.names_kind, texts_of(cell))) and not target.is_firm:
                return None
            is_loose = key == SECTION or cell.weak
            if not is_loose or not any(check.phrase.bits(row.title) for check in self._noun_checks):
                # A "cable car" may be a sort of lift, as a "ski lift" is.
                holds = False if target.is_firm or key == SECTION else None
                return CheckResult(holds, f"it is listed as {quoted(texts_of(cell)[-1])}", key)
        return None

    def _offer(self, row: Row, item: RecordWords) -> CheckResult:
        cells = row.record.cells
        is_offer = "price" in cells or self.kinds.subject.deal
        for key in _STATE_KEYS if is_offer else _STATE_KEYS[:1]:
            if key in cells:
                state = f"{' '.join(plain_words(str(cells[key].value)[:_STATE_CHARS]))} "
                if any(state.startswith(f"{taken} ") for taken in self._taken) and not state.startswith("sold out"):
                    return CheckResult(False, f"it is marked as {quoted(str(cells[key].value)).lower()}", key)
        return self.kinds.deal(item)
