"""Finds the columns that answer a phrase: one that it names, or those that have its words among their values."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from bot.criteria import labels as fit
from bot.criteria.columns import ColumnFinder
from bot.criteria.features import answer_in
from bot.criteria.layouts import SECTION, TIMES, TITLE, ColumnProfile, Hits, Target
from bot.criteria.words import Phrase
from bot.language.lexicon import fold
from bot.language.pages.dates import weekday_named

_MOSTLY_FLAGS = 0.5
_ROWS_FOR_TICKS = 3
_USUAL_SHARE, _RULE_SHARE = 0.3, 0.7
_AKIN = 0.75  # the score of a label that is derived from a word


class Tier(IntEnum):
    """How much a word among a column's values says about a row."""

    PROSE = 0
    TITLE = 1
    SHORT = 2
    CATEGORY = 3


class _Holder(NamedTuple):
    """A column whose values have some of a phrase's words. The greatest is the likeliest."""

    words: int
    is_labelled: bool  # the phrase names it too
    is_short: bool
    is_exact: bool
    is_own: bool  # and not the heading above the row
    rows: int
    tier: Tier
    key: str
    bits: int
    covers: int

    @property
    def is_category(self) -> bool:
        return self.is_exact and self.tier is Tier.CATEGORY


def tier_of(key: str, column: ColumnProfile, hits: Hits) -> Tier:
    if key == TITLE:
        return Tier.TITLE
    if key == SECTION or hits.is_exact or column.is_category:
        return Tier.CATEGORY
    return Tier.SHORT if column.is_short else Tier.PROSE


@dataclass(frozen=True)
class PhraseBinder:
    phrase: Phrase
    name: str
    attribute: str
    field: str
    is_feature: bool
    is_denied: bool
    is_open: bool | None  # the phrase starts with "open" or "closed"

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        phrase, columns = self.phrase, finder.layout.columns
        named = finder.corrected(self.attribute, phrase.text, self.name)
        if named is None and self.attribute:
            named = finder.by_label(
                self.attribute, self.field, lambda column: column.share(TIMES) < 0.5 or phrase.text in column.hits
            )
        if named and (target := self._in_named(finder, named)):
            return (target,)
        if special := self._day_column(finder) or self._sold_out_marks(finder):
            return (special,)
        flag = self._flag(finder)
        if flag and (flag.is_firm or not any(self._strong_hits(finder))):
            return (flag,)
        targets, left = [], phrase.all
        while left and (target := self._by_values(finder, left)):
            targets.append(target)
            left &= ~target.covers
        if named and not any(target.test == "value" for target in targets):
            is_sure = bool(columns[named.keys[0]].label) and named.by != "hint" and columns[named.keys[0]].is_short
            test = "value" if is_sure else "mention"
            return (named.model_copy(update={"bits": phrase.all, "covers": phrase.all, "test": test}),)
        if left and not targets and (flag := self._flag_for_a_word(finder)):
            return (flag,)
        for target in finder.asked.values() if left and targets else ():
            if phrase.bits(target.label) & left == left:  # "in the 2010 census" only says which column is meant
                targets.append(target.model_copy(update={"test": "name", "covers": left}))
                break
        return tuple(targets)

    def _in_named(self, finder: ColumnFinder, named: Target) -> Target | None:
        phrase = self.phrase
        for key in named.keys:
            column = finder.layout.columns[key]
            if column.share(["flag"]) >= _MOSTLY_FLAGS:  # "with Allen as writer", on a list of his films
                covers = phrase.all if named.by == "user" or answer_in(phrase.text, self.phrase.grammar) else 0
                return named.model_copy(update={"test": _flag_test(finder, column), "covers": covers, "is_firm": True})
            if hits := column.hits.get(phrase.text):
                bits = phrase.all & ~(phrase.bits(column.label) & ~hits.bits)
                update = {"keys": (key,), "bits": bits, "covers": phrase.all, "is_firm": True, "is_doubt": False}
                if hits.bits == bits:
                    return named.model_copy(update=update | {"label": finder.layout.name_of(key)})
        if named.by == "user" and self.is_feature:
            return named.model_copy(update={"test": "flag", "covers": phrase.all, "is_firm": True})
        return None

    def _day_column(self, finder: ColumnFinder) -> Target | None:
        """For "open on Mondays", the hours under that day."""
        if self.is_open is None or len(self.phrase.words) != 2:
            return None
        for key, column in finder.layout.columns.items():
            if weekday_named(column.label, self.phrase.grammar.lexicon) and self.phrase.bits(column.label):
                update = {"test": "flag", "covers": self.phrase.all, "is_firm": True}
                return finder.target([key], "label").model_copy(update=update)
        return None

    def _sold_out_marks(self, finder: ColumnFinder) -> Target | None:
        """A shop that marks only what it lacks has the rest."""
        column, grammar = finder.layout.columns.get("availability"), self.phrase.grammar
        if column is None or column.label or fold(self.phrase.text) not in grammar.stocked:
            return None
        if not grammar.stocked.isdisjoint(column.samples):
            return None
        return finder.target(["availability"], "hint").model_copy(update={"test": "mark", "covers": self.phrase.all})

    def _flag(self, finder: ColumnFinder) -> Target | None:
        """The column that the whole phrase names, as "pets allowed" does "Pets"."""
        words = " ".join(self.phrase.words)
        for candidate in finder.candidates(words, "", lambda column: bool(column.label) or column.type == "flag"):
            column = finder.layout.columns[candidate.key]
            is_flag = column.share(["flag"]) >= _MOSTLY_FLAGS
            is_whole = candidate.score >= fit.HOLDS_PHRASE * fit.WITHOUT_PADDING
            is_counted = self.is_feature and column.type not in ("text", "list", "dated text")
            if is_whole and (is_flag or is_counted or candidate.score >= fit.WITHOUT_PADDING * fit.SUBJECTS_NAME):
                target = finder.target([candidate.key], "label")
                update = {
                    "test": "tick"
                    if self.is_denied and _has_identifiers(finder, column)
                    else _flag_test(finder, column),
                    "covers": self.phrase.all,
                    "is_firm": is_flag or is_counted,
                }
                return target.model_copy(update=update)
        is_link = words in finder.layout.columns and finder.layout.columns[words].type == "link"  # by its caption
        if self.is_feature and (key := words if is_link else self.field) in finder.layout.columns:
            return finder.target([key], "hint").model_copy(update={"test": "flag", "covers": self.phrase.all})
        return None

    def _flag_for_a_word(self, finder: ColumnFinder) -> Target | None:
        """As "ratified" in "Morocco ratified". The list itself may then say the rest."""
        for at, word in enumerate(self.phrase.words):
            for key, column in finder.layout.columns.items():
                is_event = column.type == "flag" or column.type in TIMES
                if is_event and column.label and finder.labels.score(word, column.label) >= fit.INFLECTED:
                    update = {"test": _flag_test(finder, column), "covers": 1 << at, "is_firm": True}
                    return finder.target([key], "label").model_copy(update=update)
        return None

    def _naming(self, finder: ColumnFinder, label: str) -> int:
        """The phrase's words that name this column, as "direct" does "Director"."""
        label = fit.written_out(label, self.phrase.text)
        akin = (finder.labels.score(word, label) >= _AKIN for word in self.phrase.words) if label else ()
        return self.phrase.bits(label) | sum(is_akin << at for at, is_akin in enumerate(akin))

    def _strong_hits(self, finder: ColumnFinder) -> Iterator[str]:
        for key, column in finder.layout.columns.items():
            hits = column.hits.get(self.phrase.text)
            if hits and hits.bits == self.phrase.all and tier_of(key, column, hits) is Tier.CATEGORY:
                yield key

    def _by_values(self, finder: ColumnFinder, left: int) -> Target | None:
        found = list(self._holders(finder, left))
        if not found:
            return None
        best = max(found)
        column = finder.layout.columns[best.key]
        # If many rows have it under a label, then the heading does not speak for the others.
        is_usual = bool(column.label) and column.rows > best.rows >= max(_USUAL_SHARE * column.rows, 2)
        if best.tier is Tier.PROSE and not (best.is_labelled or is_usual):
            return None
        is_open = not column.label or (column.type == "list" and not finder.layout.is_table)
        decides = best.tier is Tier.CATEGORY or (best.tier is Tier.SHORT and bool(column.label))
        decides = best.is_labelled or (decides and not (self.is_feature and is_open))
        # "In France" holds for either of two countries, and a category may be shown in two ways.
        alike = [each.key for each in found if each.bits == best.bits and each.is_category and not best.is_labelled]
        target = finder.target(list(dict.fromkeys([best.key, *alike])), "values")
        is_firm = best.is_labelled or best.is_category or (is_usual)
        update = {"bits": best.bits, "covers": best.covers, "is_firm": is_firm}
        update["is_the_rule"] = is_usual and column.is_category and best.rows >= _RULE_SHARE * column.rows
        return target.model_copy(update=update | {"test": "value" if decides else "mention"})

    def _holders(self, finder: ColumnFinder, left: int) -> Iterator[_Holder]:
        phrase, title = self.phrase, finder.layout.columns.get(TITLE)
        for key, column in finder.layout.columns.items():
            hits = column.hits.get(phrase.text)
            if not hits or not (bits := hits.bits & left):
                continue
            if key != TITLE and title and column.is_copy_of(title) and (self.is_feature or not hits.is_exact):
                continue
            naming, tier = self._naming(finder, column.label) & left & ~bits, tier_of(key, column, hits)
            covers = bits | naming
            # In "part of the Civil War", the small letters only join the name to the row.
            if bits & phrase.proper and not phrase.proper & ~covers:
                covers = left
            # One word of a longer phrase proves nothing, unless it is a whole value.
            if covers == phrase.all or covers != bits or hits.is_exact or (tier is Tier.CATEGORY and covers == left):
                rank = (
                    covers.bit_count(),
                    bool(naming),
                    tier >= Tier.SHORT,
                    hits.is_exact,
                    key != SECTION,
                    hits.rows,
                    tier,
                )
                yield _Holder(*rank, key, bits, covers)


def _flag_test(finder: ColumnFinder, column: ColumnProfile) -> str:
    has_only_ticks = column.share(["flag"]) >= _MOSTLY_FLAGS and "no" not in column.samples and not column.is_from_prose
    if has_only_ticks and not column.label:  # a mark that only some of a list's cards bear
        return "tick"
    return (
        "tick"
        if (has_only_ticks or column.type in TIMES) and column.rows >= _ROWS_FOR_TICKS and finder.layout.is_table
        else "flag"
    )


def _has_identifiers(finder: ColumnFinder, column: ColumnProfile) -> bool:
    """Such as codes and websites. A table's row that leaves one blank has none."""
    is_own = column.is_short and not column.repeats and column.rows >= _ROWS_FOR_TICKS
    return is_own and column.type in ("text", "text with a number", "link") and finder.layout.is_table
