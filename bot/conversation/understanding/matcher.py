"""Scores a sentence against the examples. The speaker's work accounts for names, and decides between equals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pydantic import ValidationError

from bot.conversation.command import Command, Effect
from bot.conversation.situation import Situation, WorkType
from bot.conversation.understanding.examples import WORK_SLOT, Example, ExampleIndex, ExampleSlot, indexes, is_question
from bot.conversation.understanding.references import WorkReference, refer
from bot.conversation.understanding.slots import fillings, text_of
from bot.conversation.understanding.targets import CommandTarget
from bot.conversation.understanding.terms import CONTENT, SentenceTerm

_LONGEST_SENTENCE = 30  # terms; a longer one is compared only with examples that have slots
_LONGEST_PHRASE = 10
_EXACT_SCORE = 0.85
_WHOLE_SCORE = 0.6
_LEAST_SCORE = 0.3
_RELATED = 0.25  # the share of a word's weight that counts against a match if another example of the command has it
_BESIDE_AN_IDIOM = 0.5  # the least weight of a word that is added to an example of small words: "what do you do"

# Added to a score, to rank matches that are about as good.
_PER_SHARED_WORD, _MOST_SHARED = 0.05, 3
_SAME_SPELLING = 0.02
_FREE_TEXT = -0.12


@dataclass(frozen=True)
class ExampleMatch:
    command: Command
    score: float  # the share of both sentences' weight that they have in common
    rank: float
    is_whole: bool  # it accounts for every telling word, and it is clear what it is about
    is_suitable: bool  # the speaker has work that it could be about, if it needs any
    is_exact: bool = False  # one example has all its telling words, and no slot
    has_text: bool = False  # a slot took some of the sentence
    is_complete: bool = True  # no telling word of the example is missing
    is_barred: bool = False  # the sentence asks about it or denies it
    stray: tuple[SentenceTerm, ...] = ()


def matches(text: str, situation: Situation) -> list[ExampleMatch]:
    """The best match of each command that comes near, best first."""
    spoken = indexes(situation.lexicon)
    spoken = spoken[:1] if spoken[0].dialect.knows(text) else spoken  # "no stop" is not Spanish
    found = [match for index in spoken for match in _Sentence(text, index, situation).matches()]
    best: dict[str, ExampleMatch] = {}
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

    def matches(self) -> Iterator[ExampleMatch]:
        for example in self._index.like(self._terms):
            if example.has_slots:
                match = next(self._filled(example), None)
            else:
                match = self._compared(example) if len(self._terms) <= _LONGEST_SENTENCE else None
            if match:
                yield match

    def _compared(self, example: Example) -> ExampleMatch | None:
        weights = example.weights
        pronouns = self._dialect.keys("pointing")
        lacked = [weight for key, weight in weights.items() if key not in self._keys and key not in pronouns]
        if 2 * sum(lacked) > sum(weights.values()) or (CONTENT in lacked and self._keys.isdisjoint(example.core)):
            return None
        options, setting = self._options(example)
        target = self._target(example, self._terms, example.keys | {term.key for term in setting})
        said = self._keys | pronouns if target.reference.stands_for_it else self._keys
        shared = sum(weight for key, weight in weights.items() if key in said)
        missing = [weight for key, weight in weights.items() if key not in said]
        accounted = target.reference.terms | setting
        others = [term for term in self._terms if term.weight and term.key not in weights and term not in accounted]
        # A word that is fine in "cancel it" turns "I do not need it" around.
        is_strict = example.kind.effect is Effect.CHANGES and (self._is_negated(example.keys) or not example.core)
        vocabulary = set() if is_strict else self._index.vocabulary(example)
        score = shared / (shared + sum(missing) + sum(self._cost(term, example, vocabulary) for term in others))
        if score < _LEAST_SCORE or (command := self._command(example, options, target)) is None:
            return None
        telling = [term for term in others if term.weight == CONTENT]
        stray = tuple(term for term in telling if term.key not in vocabulary)
        is_barred, is_complete = self._bars(example), CONTENT not in missing
        is_whole = score >= _WHOLE_SCORE and is_complete and not (stray or is_barred) and target.is_clear(command)
        if command.effect is Effect.CHANGES or (command.effect is Effect.TALKS and not example.core):
            is_whole = is_whole and self._is_in_order(example, others)
        spelling = sum(term.word in self._words for term in example.terms) / len(example.terms)
        bonus = target.bonus(command)
        return ExampleMatch(
            command,
            score,
            rank=score + _PER_SHARED_WORD * min(shared, _MOST_SHARED) + _SAME_SPELLING * spelling + bonus,
            is_whole=is_whole,
            is_suitable=bonus >= 0,
            is_exact=is_whole and score >= _EXACT_SCORE and not telling,
            is_complete=is_complete,
            is_barred=is_barred,
            stray=stray,
        )

    def _filled(self, example: Example) -> Iterator[ExampleMatch]:
        if any(term.weight and term.key not in self._keys for term in example.terms):
            return
        if isinstance(example.parts[0], ExampleSlot) and len(self._terms) > _LONGEST_PHRASE:
            return  # a long request may end in any word
        for filled in fillings(example.parts, self._terms, self._dialect):
            naming = self._terms[slice(*filled.pop(WORK_SLOT, (0, 0)))]
            target = self._target(example, naming, frozenset())
            if not all(term in target.reference.terms or self._only_points(term) for term in naming):
                continue
            texts = {field: text_of(self._text, self._terms, *span) for field, span in filled.items()}
            if command := self._command(example, texts, target):
                bonus = target.bonus(command)
                rank = 1 + _FREE_TEXT + _PER_SHARED_WORD * sum(term.weight for term in example.terms) + bonus
                yield ExampleMatch(command, 1, rank, target.is_clear(command), is_suitable=bonus >= 0, has_text=True)

    def _cost(self, term: SentenceTerm, example: Example, vocabulary: set[str]) -> float:
        is_idiom = not example.core and len(example.weights) > 1
        if is_idiom and term.key not in self._dialect.keys("trailing"):
            return max(term.weight, _BESIDE_AN_IDIOM) if term.key not in vocabulary else _BESIDE_AN_IDIOM
        return term.weight * (_RELATED if term.key in vocabulary else 1)

    def _only_points(self, term: SentenceTerm) -> bool:
        """Unlike "a" in "set an alarm"."""
        is_padding = not term.weight and term.key not in self._dialect.keys("indefinite")
        return is_padding or term.key in self._dialect.keys("pointing") | self._dialect.keys("placeholder")

    def _options(self, example: Example) -> tuple[dict[str, str], frozenset[SentenceTerm]]:
        """The fields that single words set, as "csv" sets the format, and those words."""
        fields: dict[str, str] = {}
        setting = set()
        for term in self._terms:
            for field, value in self._index.options.get(term.key, ()):
                is_free = field in example.kind.model_fields and (example.fields | fields).get(field, value) == value
                if is_free and all(
                    work is example.kind.about or term.key not in self._dialect.keys(work) for work in WorkType
                ):
                    fields[field] = value
                    setting.add(term)
        return fields, frozenset(setting)

    def _target(self, example: Example, terms: Sequence[SentenceTerm], taken: frozenset[str]) -> CommandTarget:
        work = example.kind.about
        reference = refer(terms, work, self._dialect, self._situation, taken) if work else WorkReference()
        return CommandTarget(reference, self._situation, self._points)

    def _command(self, example: Example, fields: dict[str, str], target: CommandTarget) -> Command | None:
        try:
            command = target.aim(example.kind.model_validate(example.fields | fields))
        except ValidationError:
            return None
        return command if command.fits(self._situation) else None

    def _is_negated(self, keys: frozenset[str] | set[str]) -> bool:
        return not keys.isdisjoint(self._dialect.keys("negation"))

    def _bars(self, example: Example) -> bool:
        """None of "did you stop?", "don't stop" and "stopping" is "stop"."""
        only_asks = example.kind.effect is not Effect.SHOWS and self._is_question and not example.is_question
        verb = next((term for term in example.terms if term.key in example.core), None)
        tells = (
            example.kind.effect is Effect.CHANGES
            and verb is not None
            and (self._is_inflected(verb) or self._is_own_act(example, verb))
        )
        return (
            only_asks
            or tells
            or self._is_denied_elsewhere(example, verb)
            or self._is_negated(self._keys) != self._is_negated(example.keys)
        )

    def _is_own_act(self, example: Example, verb: SentenceTerm) -> bool:
        """Neither "I wait" nor "going into a meeting" is an order, as "wait" and "get going" are."""
        speaker, first = self._dialect.keys("speaker"), self._terms[0]
        if verb is not example.terms[0] and verb.word == first.word:
            return first.word.endswith(self._dialect.endings("participle_endings"))
        is_told = any(one.key in speaker and other.key == verb.key for one, other in pairwise(self._terms))
        return is_told and speaker.isdisjoint(example.keys)

    def _is_denied_elsewhere(self, example: Example, verb: SentenceTerm | None) -> bool:
        """The "not" of "I don't want it, delete it" is no part of "don't delete it"."""
        denial = next((term for term in self._terms if term.key in self._dialect.keys("negation")), None)
        said = next((term for term in self._terms if verb and term.key == verb.key), None)
        between = self._text[denial.end : said.start] if denial and said and self._is_negated(example.keys) else ""
        return any(mark in between for mark in ",.;")

    def _is_inflected(self, verb: SentenceTerm) -> bool:
        forms = [term.word for term in self._terms if term.key == verb.key]
        endings = self._dialect.endings("participle_endings")
        return (
            bool(forms)
            and not verb.word.endswith(endings)
            and all(form.endswith(endings) and " " not in form and self._dialect.stem(form) != form for form in forms)
        )

    def _is_in_order(self, example: Example, others: list[SentenceTerm]) -> bool:
        """Tells "stop reminding me" from "remind me to stop"."""
        wanted = [key for key, weight in example.weights.items() if weight == CONTENT and key in self._keys]
        said = iter(term.key for term in self._terms)
        first = next((term for term in self._terms if term.weight == CONTENT), None)
        is_for_later = first in others and first is not None and first.key in self._dialect.keys("deferring")
        return all(key in said for key in wanted) and not is_for_later
