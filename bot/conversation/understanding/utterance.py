"""A message, or one part of it, with what several recognisers want to know of it; and what they make of it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile

from bot.conversation.command import Command, Effect
from bot.conversation.options import AnswerOption, No, Yes
from bot.conversation.situation import Situation
from bot.conversation.understanding.examples import is_question
from bot.conversation.understanding.matcher import ExampleMatch, matches
from bot.conversation.understanding.references import task_number, without_task_number
from bot.conversation.understanding.terms import CONTENT, Dialect, SentenceTerm, dialects
from bot.language.courtesy import without_courtesy
from bot.language.phrases import plain_words
from bot.language.plans import Ambiguous, read_plan
from bot.language.requests.lead_ins import with_plain_place
from bot.language.requests.parser import looks_like_request, looks_like_revision
from bot.language.talk import Talk

_SAYS_SCORE = 0.75
_OPENING_TERMS = 4
_WITH = re.compile(r"(?<=\s)w/(?!o\b)\s*|(?<=[^\d\s]\s)w\s+")


@dataclass(frozen=True)
class Reading:
    commands: tuple[Command, ...] = ()
    choices: tuple[AnswerOption, ...] = ()  # what the message may mean, if not the commands
    question: str = ""  # that offers the choices
    left_out: tuple[str, ...] = ()  # parts of it that are not acted on
    is_guess: bool = False  # the reply says so, and offers the choices
    is_answer: bool = False  # to the bot's open question
    is_lost: bool = False  # its command can only say that the words make no sense to it
    is_loose: bool = False  # words were passed over or guessed at, so a model may read it better

    @property
    def makes_changes(self) -> bool:
        return any(command.makes_changes for command in self.commands)


def reading(*commands: Command, is_loose: bool = False) -> Reading:
    return Reading(commands, is_loose=is_loose)


@dataclass(frozen=True)
class Utterance:
    typed: str
    situation: Situation
    addressed: bool = True  # else it was only overheard in a thread

    def part(self, text: str) -> "Utterance":
        return replace(self, typed=text)

    @cached_property
    def text(self) -> str:
        """With slips mended in the words that the grammars must know: "remnid me"."""
        text, dialect = self.typed.strip(), self._spoken[0][0]
        for position, term in reversed(list(enumerate(self._spoken[0][1]))):
            is_verb = position < _OPENING_TERMS and term.key in dialect.keys("verbs")
            if term.is_mended and (is_verb or term.key in dialect.keys("respelled")):
                text = f"{text[: term.start]}{term.word}{text[term.end :]}"
        words = re.split(r"(\s+)", text, maxsplit=_OPENING_TERMS)
        return _WITH.sub("with ", "".join([*map(dialect.longhand, words[:-1]), words[-1]]))

    @cached_property
    def core(self) -> "Utterance":
        """Without the words that only make it polite."""
        text = without_courtesy(self.typed, self.situation.lexicon)
        return self if text == self.typed else self.part(text)

    @cached_property
    def respelled(self) -> "Utterance":
        """With every slip and short form spelled out. A rare word may pass for a slip, so this is a last resort."""
        text, (dialect, terms) = self.typed.strip(), self.terms
        spelled = {(term.start, term.end): term.word for term in terms if term.is_mended and " " not in term.word}
        for word in re.finditer(r"(?<![\w'’/.-])[^\W_]+(?![\w'’/-])", text):
            if full := dialect.spelled_out(word[0]):
                spelled[word.span()] = full
        for (start, end), full in sorted(spelled.items(), reverse=True):
            if start == 0 or not text[start].isupper():
                text = f"{text[:start]}{full}{text[end:]}"
        text = with_plain_place(text, self.situation.lexicon)
        return self if text == self.typed.strip() else self.part(text)

    @cached_property
    def matches(self) -> list[ExampleMatch]:
        return matches(self.typed.strip(), self.situation)

    @cached_property
    def command(self) -> Command | None:
        """The best of those whose examples account for all of it."""
        return next((match.command for match in self.matches if match.is_whole), None)

    def says(self, kind: type[Command]) -> bool:
        return any(type(each.command) is kind and each.is_whole and each.score >= _SAYS_SCORE for each in self.matches)

    @property
    def is_small_talk(self) -> bool:
        return self.command is not None and self.command.effect is Effect.TALKS

    @property
    def agrees(self) -> bool:
        """As an answer to a question."""
        return self.says(Yes) or self.is_only("agreeing")

    @property
    def declines(self) -> bool:
        """As an answer to a question."""
        return self.says(No) or self.is_only("declining")

    @property
    def calls_off(self) -> bool:
        """Where any other text would be taken as it is."""
        return plain_words(self.typed) in (["cancel"], ["no"], ["never", "mind"])

    def is_label(self, label: str) -> bool:
        return bool(words := plain_words(self.typed)) and words == plain_words(label)

    def is_only(self, concept: str) -> bool:
        """Whether all its telling words are of this list in `chat_words`."""
        return any(words and {term.key for term in words} <= dialect.keys(concept) for dialect, words in self._telling)

    def has(self, cue: str) -> bool:
        """Whether it has a phrase of this list in `chat_cues`."""
        return any(dialect.has_cue(cue, terms) for dialect, terms in self._spoken)

    @property
    def is_denial(self) -> bool:
        dialect, terms = self._spoken[0]
        return any(term.key in dialect.keys("negation") for term in terms)

    @cached_property
    def is_remark(self) -> bool:
        """Whether it opens as a statement does: "this is slow", "Madrid is lovely", "going to lunch"."""
        dialect, terms = self._spoken[0]
        first = next((term for term in terms if term.weight or term.key in dialect.keys("stating")), None)
        if first is None or self.has("wishing") or self.is_question:
            return False
        return first.key in dialect.keys("stating") or self.talk.opens_a_statement()

    @cached_property
    def talk(self) -> Talk:
        """With slips mended, but for those in names."""
        text = self.typed.strip()
        for term in reversed(self._spoken[0][1]):
            if term.is_mended and not text[term.start].isupper():
                text = f"{text[: term.start]}{term.word}{text[term.end :]}"
        return Talk(text, self.situation.lexicon)

    @property
    def terms(self) -> tuple[Dialect, list[SentenceTerm]]:
        """In the language that it is likeliest in."""
        return next((each for each in self._spoken if each[0].language == self.talk.language), self._spoken[0])

    def is_part_of(self, label: str) -> bool:
        dialect, words = self._telling[0]
        own = {key for term in dialect.terms(label) for key in (term.key, term.stem)}
        return bool(words) and all(term.key in own or term.stem in own for term in words)

    @cached_property
    def number(self) -> int | None:
        """If it is only that: "2", "task 2", "number 2 please"."""
        for dialect, words in self._telling:
            nouns = dialect.keys("number") | dialect.keys("task") | dialect.keys("plan") | dialect.keys("schedule")
            others = [term for term in words if term.key not in nouns]
            if len(others) == 1 and others[0].number is not None:
                return others[0].number
        return None

    @cached_property
    def place(self) -> int | None:
        """If it is only that: 2 for "the second one", and -1 for "the last"."""
        for dialect, words in self._telling:
            others = [term.key for term in words if term.key not in dialect.keys("choosing")]
            if len(others) == 1 and others[0] in dialect.places:
                return dialect.places[others[0]]
        return None

    @cached_property
    def is_question(self) -> bool:
        dialect, terms = self.terms
        return is_question(terms, dialect) or dialect.has_cue("wondering", terms, opening=True)

    @cached_property
    def task(self) -> int | None:
        return task_number(self.text, self.situation.lexicon)

    @cached_property
    def without_task(self) -> str:
        return without_task_number(self.text, self.situation.lexicon)

    @cached_property
    def orders_search(self) -> bool:
        """Whether it opens with a verb such as "find"."""
        for dialect, terms in () if self._is_opinion else self._spoken:
            order = list(dropwhile(lambda term: not term.weight or term.key in dialect.keys("ordering"), terms))  # noqa: B023
            if dialect.has_cue("seeking", order, opening=True) and not self.is_question:
                return self.task is None
        return False

    @cached_property
    def is_request(self) -> bool:
        return self.task is None and not self._is_opinion and looks_like_request(self.text, self.situation.lexicon)

    @cached_property
    def is_revision(self) -> bool:
        return looks_like_revision(self.without_task, self.situation.lexicon)

    @cached_property
    def is_about_later(self) -> bool:
        try:
            return read_plan(self.text, self.situation.now, self.situation.lexicon) is not None
        except Ambiguous:
            return True

    @property
    def bare(self) -> str:
        """Its words without padding such as "please"."""
        return " ".join(term.word for term in self._spoken[0][1] if term.weight)

    @property
    def has_digits(self) -> bool:
        return re.search(r"\d", self.typed) is not None

    @property
    def _is_opinion(self) -> bool:
        return any(dialect.has_cue("opining", terms, opening=True) for dialect, terms in self._spoken)

    @cached_property
    def _spoken(self) -> list[tuple[Dialect, list[SentenceTerm]]]:
        return [(dialect, dialect.terms(self.typed.strip(), mend=True)) for dialect in dialects(self.situation.lexicon)]

    @cached_property
    def _telling(self) -> list[tuple[Dialect, list[SentenceTerm]]]:
        return [(dialect, [term for term in terms if term.weight == CONTENT]) for dialect, terms in self._spoken]
