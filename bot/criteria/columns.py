"""Finds the column of a layout that a phrase means: by its label, by a hint, or by its type."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from bot.criteria import labels as fit
from bot.criteria.labels import Labels
from bot.criteria.layouts import (
    FIRST_ROWS,
    LINK,
    NOT_NUMBERS,
    ROWS_COUNTED,
    SECTION,
    TIMES,
    TITLE,
    ColumnProfile,
    Evidence,
    Layout,
    Target,
    year_in,
)
from bot.language.brief import Column, Correction
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import dimension_of, field_for, field_in_unit, field_label, stand_ins
from bot.language.phrases import plain_words
from bot.language.quantities.units import convert

Suits = Callable[[ColumnProfile], bool]

_RANKS_OF_PLACE = ({"location", "region"}, {"location", "country"}, {"region", "country"})
_TIE = 0.004
_SAME_UNIT, _SAME_FIELD, _ASKED_TOO, _DOUBTFUL_TYPE = 0.01, 0.005, 0.05, 0.75
_NAMED_IN_VALUES = 0.5  # share of rows
_KEY_COLUMN_ROWS = 0.6  # share of rows that a column must fill to name them


class ColumnCandidate(NamedTuple):
    score: float
    key: str
    by: Literal["label", "hint", "values"]


class ColumnFinder:
    def __init__(
        self,
        layout: Layout,
        labels: Labels,
        lexicon: Lexicon,
        corrections: Sequence[Correction],
        guesses: Sequence[Correction],
    ) -> None:
        """`guesses` are the labels that a model expected before it had seen any page."""
        self.layout, self.labels, self._lexicon = layout, labels, lexicon
        self._corrections, self._guesses = corrections, guesses
        self.asked: Mapping[str, Target] = {}  # the asked columns, once they are bound
        self.named: set[str] = set()  # the columns that a phrase of the brief names
        self.years: set[str] = set()  # that the brief gives with no attribute, perhaps to say which column it means

    def corrected(self, *phrases: str) -> Target | None:
        """What a user or a model said that one of these phrases means, if this layout has that column."""
        for each in reversed(self._about(phrases, self._corrections)):
            if keys := self._labelled(each.label, fit.HOLDS_PHRASE):
                return self.target(keys, "user")
        return self._guessed(phrases)

    def _guessed(self, phrases: Sequence[str]) -> Target | None:
        """A guess counts only as the very label of one column, and where no other fits the user's own words."""
        guesses = self._about(phrases, self._guesses)
        keys = list(dict.fromkeys(key for each in guesses for key in self._labelled(each.label, fit.WITHOUT_PADDING)))
        if len(self._distinct(keys)) != 1:
            return None
        fields = {field_for(phrase, self._lexicon) for phrase in phrases} - {None}
        own = {key for phrase in phrases if phrase for key in self._labelled(phrase, fit.LEAST)}
        own |= {key for key, column in self.layout.columns.items() if field_for(column.label, self._lexicon) in fields}
        return self.target(keys, "user") if own <= set(keys) else None

    def _about(self, phrases: Sequence[str], corrections: Sequence[Correction]) -> list[Correction]:
        return [
            each
            for each in corrections
            if any(self.labels.score(each.phrase, phrase) >= fit.WITHOUT_PADDING for phrase in phrases if phrase)
        ]

    def _labelled(self, label: str, least: float) -> list[str]:
        """The columns that fit it best, if they fit well enough."""
        scores = {key: self.labels.score(label, self.layout.name_of(key)) for key in self.layout.columns}
        best = max([least, *scores.values()])
        return [key for key, score in scores.items() if score == best]

    def by_label(self, phrase: str, field: str, suits: Suits, unit: str | None = None) -> Target | None:
        """Of two that fit alike, the one that the user also asked for as a column is meant."""
        asked = {key for target in self.asked.values() for key in target.keys}
        found = self.candidates(phrase, field, suits, unit)
        best = max((each.score for each in found), default=0)
        asked |= {each.key for each in found if not self.years.isdisjoint(plain_words(self.layout.name_of(each.key)))}
        boosted = [
            each._replace(score=each.score + _ASKED_TOO * (each.key in asked and best < fit.EXACT)) for each in found
        ]
        return self._chosen(sorted(boosted, key=lambda each: -each.score), field)

    def by_type(self, attribute: str, field: str, suits: Suits, unit: str | None = None) -> Target | None:
        """The only column that could answer, unless the word files know that it is about something else."""
        wanted = self.labels.topics(attribute)
        keys = []
        for key, column in self.layout.columns.items():
            if suits(column) and (key != TITLE or self.layout.is_table):
                own = self.labels.topics(column.label or field_label(key))
                is_rival = bool(
                    field and dimension_of(key) and dimension_of(field) and not column.label and key != field
                )
                is_any_time = wanted == {"time.any"} and column.type in TIMES  # "the oldest" may be by any date
                if not (is_rival or (wanted and own and wanted.isdisjoint(own) and not is_any_time)):
                    keys.append(key)
        # "That entered service in 1954" may have been read as two criteria, of which the first names the column.
        keys = [key for key in keys if key in self.named and not attribute] or keys
        keys = self._distinct(sorted(keys, key=lambda key: self.layout.columns[key].unit != unit))
        shown = [key for key in keys if any(key == each.keys[0] for each in self.asked.values())]
        keys = shown if len(shown) == 1 and unit and not attribute else keys  # "above 900 m", with the height asked for
        return self.target(keys, "type", is_doubt=len(keys) > 1) if keys else None

    def candidates(self, phrase: str, field: str, suits: Suits, unit: str | None = None) -> list[ColumnCandidate]:
        found = []
        for key, column in self.layout.columns.items():
            if suits(column) and (candidate := self._candidate(phrase, field, key, column)):
                bonus = _SAME_UNIT * bool(unit and column.unit == unit) + _SAME_FIELD * (key == field)
                found.append(candidate._replace(score=candidate.score + bonus))
        return sorted(found, key=lambda each: -each.score)

    def target(self, keys: Sequence[str], by: Evidence, *, is_doubt: bool = False) -> Target:
        label = " or ".join(dict.fromkeys(map(self.layout.name_of, keys if is_doubt else keys[:1])))
        return Target(keys=tuple(keys), label=label, by=by, is_doubt=is_doubt, unit=self.layout.columns[keys[0]].unit)

    def key_column(self, nouns: Sequence[str]) -> str | None:
        """The column that is named after the subject: "Lake", "Ship name"."""
        scored = [
            (self.labels.score(noun, column.label), key)
            for noun in nouns
            for key, column in self.layout.columns.items()
            if column.label and column.type not in TIMES and column.rows >= _KEY_COLUMN_ROWS * self.layout.rows
        ]
        score, key = max(scored, key=lambda pair: pair[0], default=(0, ""))
        return key if score >= fit.WITHOUT_PADDING else None

    def bind_columns(self, columns: Sequence[Column], nouns: Sequence[str]) -> dict[str, Target]:
        """The best fits choose first, and a column that one of them took is not given to a worse one."""
        key_column = self.key_column(nouns)
        named = key_column if key_column and not self.layout.columns[key_column].is_category else TITLE
        bound = {column.field: target for column in columns if (target := self.corrected(column.name))}
        ranked = {
            column.field: self._for_column(column, nouns, named) for column in columns if column.field not in bound
        }
        taken = {key: fit.EXACT for target in bound.values() for key in target.keys}
        for field, found in sorted(ranked.items(), key=lambda pair: -max((each.score for each in pair[1]), default=0)):
            free = [
                each for each in found if taken.get(each.key, 0) < fit.WITHOUT_PADDING or each.score >= fit.HOLDS_PHRASE
            ]
            if target := self._chosen(free, field):
                bound[field] = target
                taken.setdefault(target.keys[0], free[0].score)
        if TITLE not in bound and named in self.layout.columns:
            bound[TITLE] = self.target(list(dict.fromkeys([named, TITLE])), "label")
        if (title := bound.get(TITLE)) and title.is_doubt and TITLE in self.layout.columns:
            # Of several titles, the one that names the rows.
            own = [key for key in title.keys if self.layout.columns[key].is_copy_of(self.layout.columns[TITLE])]
            bound[TITLE] = self.target(own[:1], title.by) if own else title
        if (title := bound.get(TITLE)) and not title.is_doubt and TITLE in self.layout.columns:
            # A row that lacks the chosen column still has the name that the page gave it.
            bound[TITLE] = title.model_copy(update={"keys": tuple(dict.fromkeys([*title.keys, TITLE]))})
        self.asked = bound
        return bound

    def _for_column(self, column: Column, nouns: Sequence[str], named: str) -> list[ColumnCandidate]:
        words = set(plain_words(column.name))
        wants_time = column.field in ("year", "date") or bool(
            self.labels.groups(column.name) & {"time.any", "time.start"}
        )
        wants_time &= "time" not in stand_ins(column.field)  # a "start time" is no date
        is_doer = self.labels.names_a_doer(column.name)
        wants_time &= not (is_doer and len(words) > 1)  # "who built it"
        is_end = "time.end" in self.labels.groups(column.name)
        found = []
        for each in self.candidates(column.name, column.field, lambda _: True, column.unit):
            profile = self.layout.columns[each.key]
            if is_end and self.labels.is_generic(self.layout.name_of(each.key)):
                continue  # a list's plain date is seldom its deadline
            is_time = profile.share(TIMES) >= 0.5
            is_derived = words.isdisjoint(plain_words(profile.label))
            is_misfit = (wants_time and not is_time) or (
                is_doer and is_derived and (is_time or profile.type not in NOT_NUMBERS)
            )
            if each.score >= fit.WITHOUT_ASIDE or not is_misfit:
                found.append(each)
            elif not is_doer and each.score * _DOUBTFUL_TYPE >= fit.HINTED:
                found.append(each._replace(score=each.score * _DOUBTFUL_TYPE))
        is_noun = self.labels.is_generic(column.name) and any(self.labels.score(noun, column.name) for noun in nouns)
        if (column.field == TITLE or is_noun) and named in self.layout.columns:
            found.append(ColumnCandidate(fit.SUBJECTS_NAME, named, "label"))
        for key, profile in self.layout.columns.items():
            hits, sample = profile.hits.get(column.name), max(min(profile.rows, FIRST_ROWS), 2)
            if hits and len(words) == 1 and key != SECTION and hits.rows >= _NAMED_IN_VALUES * sample:
                found.append(ColumnCandidate(fit.IN_VALUES + _TIE * 2 * min(hits.rows / sample, 1), key, "values"))
        if not (found or is_end) and (only := self._only_fit(column, wants_time=wants_time)):
            found.append(ColumnCandidate(fit.LEAST, only, "hint"))
        return sorted(found, key=lambda each: -each.score)

    def _only_fit(self, column: Column, *, wants_time: bool) -> str | None:
        def suits(profile: ColumnProfile) -> bool:
            if column.unit:
                return convert(1, profile.unit, column.unit) is not None or f"({column.unit})" in profile.label
            return wants_time and profile.type in ("date", "year")

        target = self.by_type(column.name, column.field, suits, column.unit)
        if target is None and self.labels.groups(column.name) == {"kind"} and " " not in column.name:
            return self._only_sorting()
        return target.keys[0] if target and not target.is_doubt else None

    def _only_sorting(self) -> str | None:
        """What sorts the rows on a page that has no word for it: a card's one badge, its heading, or its tags."""
        columns = self.layout.columns
        sorting = [
            key
            for key, column in columns.items()
            if not column.label
            and column.is_category
            and len(column.samples) > 1
            and 2 * column.rows > self.layout.rows
            if not any(map(str.isdigit, "".join(column.samples)))
        ]
        unnamed = [key for key in sorting if key.startswith("text")]
        return next((key for key in (*unnamed[: len(unnamed) == 1], SECTION, "tags") if key in sorting), None)

    def _candidate(self, phrase: str, field: str, key: str, column: ColumnProfile) -> ColumnCandidate | None:
        label = column.label
        is_blogger = key == "author" != field and len(column.samples) == 1 < column.rows  # and so no speaker
        if (key == LINK and field != LINK) or (is_blogger and not column.label):
            return None
        if key == f"{field} text" and field in self.layout.columns:  # words such as "on request", in a number's place
            return ColumnCandidate(fit.LEAST, key, "hint")
        if not label:
            score = self.labels.score(phrase, field_label(key)) if phrase and key != TITLE else 0
            if {field, key} in _RANKS_OF_PLACE:
                score = 0
            score = fit.UNLABELLED_FIELD if key == field else min(score, fit.UNLABELLED_FIELD)
            score = max(score, fit.HINTED + _SAME_UNIT * (key == "person") if key in stand_ins(field) else 0)
            return ColumnCandidate(score, key, "hint") if score >= fit.HINTED else None
        score = self.labels.score(phrase, label) if phrase else 0
        known = field_for(label, self._lexicon)
        is_hinted = bool(field) and field in (key, known and field_in_unit(known, column.unit))
        if score < fit.WITHOUT_PADDING and {field, known} in _RANKS_OF_PLACE:
            is_any_rank = self.labels.score("location", label) >= fit.WITHOUT_PADDING
            return ColumnCandidate(fit.LEAST, key, "hint") if is_any_rank and self.layout.is_table else None
        if known and known != field and dimension_of(known) and dimension_of(field) and score < fit.HOLDS_PHRASE:
            score = min(score, fit.LEAST)  # "Preis pro m²" is akin to "price", but known to be another measure
        if is_hinted and score < fit.HINTED:
            return ColumnCandidate(fit.HINTED, key, "hint")
        return ColumnCandidate(score, key, "label") if score >= fit.LEAST else None

    def _chosen(self, ranked: Sequence[ColumnCandidate], field: str) -> Target | None:
        if not ranked:
            return None
        best = ranked[0]
        tied = self._distinct(list(dict.fromkeys(each.key for each in ranked if best.score - each.score < _TIE)))
        if edition := self._edition(tied):
            return self.target([edition], best.by)
        if len(tied) > 1:
            return self.target(tied, best.by, is_doubt=True)
        spares = [each.key for each in ranked if each.key != best.key and self._is_spare(each, best, field)]
        return self.target(list(dict.fromkeys([best.key, *spares])), best.by)

    def _edition(self, keys: Sequence[str]) -> str | None:
        """Of columns that differ only in their year, the one that the brief names, or else the latest."""
        labels = {key: self.layout.name_of(key) for key in keys}
        years = {key: str(year) for key, label in labels.items() if (year := year_in(label))}
        if (
            len(set(years.values())) < max(len(keys), 2)
            or len({labels[key].replace(years[key], "") for key in keys}) > 1
        ):
            return None
        named = [key for key in keys if years[key] in self.years]
        return max(named or keys, key=years.__getitem__) if len(named) < 2 else None

    def _is_spare(self, other: ColumnCandidate, best: ColumnCandidate, field: str) -> bool:
        """A row that lacks a column may have its value in another spelling of it, or under the reader's own key."""
        columns = self.layout.columns
        if other.key == field and (field == TITLE or not columns[field].label):
            return True
        is_exclusive = columns[other.key].rows + columns[best.key].rows <= self.layout.rows < ROWS_COUNTED
        return (
            other.score >= (fit.HINTED if is_exclusive else fit.WITHOUT_ASIDE)
            and columns[best.key].rows < self.layout.rows
        )

    def _distinct(self, keys: Collection[str]) -> list[str]:
        """Without those that repeat an earlier one, as its copy or in another unit."""
        kept: list[str] = []
        for key in keys:
            if not any(self._repeats(self.layout.columns[key], self.layout.columns[other]) for other in kept):
                kept.append(key)
        return kept

    def _repeats(self, column: ColumnProfile, other: ColumnProfile) -> bool:
        if column.is_copy_of(other):
            return True
        is_converted = column.unit != other.unit and convert(1, column.unit, other.unit) is not None
        return is_converted and fold(column.label).split()[:1] == fold(other.label).split()[:1]
