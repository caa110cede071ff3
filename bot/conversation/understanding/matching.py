"""Scores a sentence against the examples. The speaker's work accounts for names, and decides between equals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from bot.conversation.command import Command, Effect, Work
from bot.conversation.situation import Situation, WorkItem
from bot.conversation.understanding.examples import WORK_SLOT, Example, ExampleIndex, indexes, is_question
from bot.conversation.understanding.references import Reference, refer
from bot.conversation.understanding.slots import fillings, text_of
from bot.conversation.understanding.terms import CONTENT, LIGHT, Term

_LONGEST_SENTENCE = 30  # terms; a longer one is compared only with examples that have slots
_EXACT_SCORE = 0.9
_WHOLE_SCORE = 0.6
_LEAST_SCORE = 0.25
_RELATED = 0.25  # the share of a word's weight that counts against a match if another example of the command has it

# Added to a score, to rank matches that are about as good.
_PER_SHARED_WORD, _MOST_SHARED = 0.05, 3
_SAME_SPELLING = 0.02
_SUITABLE_WORK = 0.02
_IN_FOCUS = 0.04
_NAMED_WORK = 0.06
_NO_SUCH_WORK = -0.15
_FREE_TEXT = -0.12


@dataclass(frozen=True)
class Match:
    command: Command
    score: float  # the share of both sentences' weight that they have in common
    rank: float
    is_whole: bool  # it accounts for every telling word, and it is clear what it is about
    is_suitable: bool  # the speaker has work that it could be about, if it needs any
    has_text: bool = False  # a slot took some of the sentence
    is_complete: bool = True  # no telling word of the example is missing
    stray: tuple[Term, ...] = ()
    is_barred: bool = False  # the sentence asks about it or denies it

    @property
    def is_exact(self) -> bool:
        return self.is_whole and self.score >= _EXACT_SCORE


def matches(text: str, situation: Situation) -> list[Match]:
    """The best match of each command that comes near, best first."""
    found = [match for index in indexes(situation.lexicon) for match in _Sentence(text, index, situation).matches()]
    best: dict[str, Match] = {}
    for match in sorted(found, key=lambda match: (not match.is_whole, -match.rank)):
        best.setdefault(repr(match.command), match)
    return list(best.values())


class _Sentence:
    def __init__(self, text: str, index: ExampleIndex, situation: Situation) -> None:
        self._text, self._index, self._situation, self._dialect = text, index, situation, index.dialect
        self._terms = self._dialect.terms(text, mend=True)
        self._keys = {term.key for term in self._terms}
        self._words = {term.word for term in self._terms}
        self._is_question = is_question(self._terms, self._dialect)
        self._points = situation.is_reply or not self._keys.isdisjoint(self._dialect.keys("pointing"))

    def matches(self) -> Iterator[Match]:
        for example in self._index.like(self._terms):
            if example.has_slots:
                match = next(self._filled(example), None)
            else:
                match = self._compared(example) if len(self._terms) <= _LONGEST_SENTENCE else None
            if match:
                yield match

    def _compared(self, example: Example) -> Match | None:
        weights = example.weights
        shared = sum(weight for key, weight in weights.items() if key in self._keys)
        missing = [weight for key, weight in weights.items() if key not in self._keys]
        if shared < sum(missing) or (CONTENT in missing and self._keys.isdisjoint(example.core)):
            return None
        options, setting = self._options(example)
        reference = self._reference(example, self._terms, example.keys | {term.key for term in setting})
        others = [term for term in self._terms if term.key not in weights and term not in reference.terms | setting]
        vocabulary = self._index.vocabulary(example)
        against = sum(term.weight * (_RELATED if term.key in vocabulary else 1) for term in others)
        score = shared / (shared + sum(missing) + against)
        command = self._command(example, options, reference) if score >= _LEAST_SCORE else None
        if command is None:
            return None
        stray = tuple(term for term in others if term.weight == CONTENT and term.key not in vocabulary)
        is_barred = self._bars(example)
        is_whole = score >= _WHOLE_SCORE and not (stray or is_barred or CONTENT in missing)
        if command.effect is Effect.CHANGES:
            is_whole = is_whole and self._is_in_order(example, others) and self._is_aimed(command, reference)
        spelling = sum(term.word in self._words for term in example.terms) / len(example.terms)
        bonus = self._bonus(command, reference)
        rank = score + _PER_SHARED_WORD * min(shared, _MOST_SHARED) + _SAME_SPELLING * spelling + bonus
        details = {"is_complete": CONTENT not in missing, "is_barred": is_barred}
        return Match(command, score, rank, is_whole, is_suitable=bonus >= 0, stray=stray, **details)

    def _filled(self, example: Example) -> Iterator[Match]:
        if any(term.weight and term.key not in self._keys for term in example.terms):
            return
        for filled in fillings(example.parts, self._terms, self._dialect):
            naming = self._terms[slice(*filled.pop(WORK_SLOT, (0, 0)))]
            reference = self._reference(example, naming, frozenset())
            if not all(term in reference.terms or self._only_points(term) for term in naming):
                continue
            texts = {field: text_of(self._text, self._terms, *span) for field, span in filled.items()}
            if command := self._command(example, texts, reference):
                shared = sum(term.weight for term in example.terms)
                bonus = self._bonus(command, reference)
                rank = 1 + _FREE_TEXT + _PER_SHARED_WORD * shared + bonus
                is_whole = command.effect is not Effect.CHANGES or self._is_aimed(command, reference)
                yield Match(command, 1, rank, is_whole, is_suitable=bonus >= 0, has_text=True)

    def _only_points(self, term: Term) -> bool:
        return not term.weight or term.key in self._dialect.keys("pointing")

    def _options(self, example: Example) -> tuple[dict[str, str], frozenset[Term]]:
        """The fields that single words set, as "csv" sets the format, and those words."""
        fields: dict[str, str] = {}
        setting = set()
        other_work = (work for work in Work if work is not example.kind.about)
        nouns_of_others = {key for work in other_work for key in self._dialect.keys(work)}
        for term in (term for term in self._terms if term.key not in nouns_of_others):
            for field, value in self._index.options.get(term.key, ()):
                if field in example.kind.model_fields and (example.fields | fields).get(field, value) == value:
                    fields[field] = value
                    setting.add(term)
        return fields, frozenset(setting)

    def _reference(self, example: Example, terms: Sequence[Term], taken: frozenset[str]) -> Reference:
        work = example.kind.about
        return refer(terms, work, self._dialect, self._situation, taken) if work else Reference()

    def _command(self, example: Example, fields: dict[str, str], reference: Reference) -> Command | None:
        try:
            command = example.kind.model_validate(example.fields | fields)
        except ValidationError:
            return None
        if command.about and command.work_number is None:
            meant = None if reference.is_named or getattr(command, "all", False) else self._implied(command, reference)
            command = command.but(**{command.about.value: meant.number if meant else reference.number})
        return command if command.fits(self._situation) else None

    def _implied(self, command: Command, reference: Reference) -> WorkItem | None:
        """The work that "it" means. With no such word, a task is chosen by its status when the command runs."""
        focus = self._situation.focus
        if command.about is Work.TASK:
            focus = focus[:1] if self._points else ()
        elif command.effect is Effect.CHANGES and not reference.has_noun and not self._points:
            focus = focus[:1]
        latest = next((item for item in focus if item.work is command.about), None)
        is_own = latest in self._situation.items
        return (
            latest
            if latest and (self._situation.is_reply or (is_own and command.is_suited_to(latest.status)))
            else None
        )

    def _is_aimed(self, command: Command, reference: Reference) -> bool:
        """A bare "cancel it" never reaches back to a plan or a schedule that the chat has not just been about."""
        is_told = reference.is_named or reference.has_noun or getattr(command, "all", False)
        return command.about in (None, Work.TASK) or is_told or command.work_number is not None

    def _bonus(self, command: Command, reference: Reference) -> float:
        if command.about is None:
            return 0
        situation = self._situation
        known = [*situation.of(command.about), *(situation.focus if situation.is_reply else ())]
        is_known = any((item.work, item.number) == (command.about, command.work_number) for item in known)
        if reference.is_named and not (is_known or reference.has_noun or reference.number is None):
            return _SUITABLE_WORK if command.about is Work.TASK else _NO_SUCH_WORK  # "pause 7", of someone else
        if reference.is_named or (is_known and situation.is_reply):
            return _NAMED_WORK + (_SUITABLE_WORK if command.about is Work.TASK and reference.number else 0)
        suitable = [item for item in self._situation.of(command.about) if command.is_suited_to(item.status)]
        if not suitable:
            return _NO_SUCH_WORK
        # A schedule posts unasked, so a bare "stop" after its message may well be for a running task.
        counts = self._points or command.about is not Work.SCHEDULE
        places = [place for place, item in enumerate(self._situation.focus, 1) if counts and item in suitable]
        return _SUITABLE_WORK + (_IN_FOCUS / places[0] if places else LIGHT * _IN_FOCUS * (command.about is Work.TASK))

    def _bars(self, example: Example) -> bool:
        """Neither "did you stop?" nor "don't stop" is "stop"."""
        negations = self._dialect.keys("negation")
        differs = self._keys.isdisjoint(negations) != example.keys.isdisjoint(negations)
        return differs or (example.kind.effect is not Effect.SHOWS and self._is_question and not example.is_question)

    def _is_in_order(self, example: Example, others: list[Term]) -> bool:
        """Tells "stop reminding me" from "remind me to stop"."""
        wanted = list(dict.fromkeys(term.key for term in example.terms if term.weight == CONTENT))
        said = list(dict.fromkeys(term.key for term in self._terms if term.key in wanted))
        first = next((term for term in self._terms if term.weight == CONTENT), None)
        return said == wanted and not (first and first in others and first.key in self._dialect.keys("deferring"))
