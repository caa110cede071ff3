"""The example sentences of the word files, each with the command that it stands for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from bot.conversation.command import COMMAND_TYPES, Command
from bot.conversation.understanding.terms import CONTENT, LIGHT, Dialect, SentenceTerm, dialects
from bot.language.lexicon import Lexicon, WordFileError

WORK_SLOT = "it"  # "move {it} to {time}": the words that refer to a task, plan, schedule or flow
_SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}")


@dataclass(frozen=True)
class ExampleSlot:
    field: str
    shape: str  # "word", "number", "address", or "" for any text


@dataclass(frozen=True, eq=False)
class Example:
    kind: type[Command]
    fields: dict[str, str]  # those that all sentences under its heading set
    parts: tuple[SentenceTerm | ExampleSlot, ...]
    terms: tuple[SentenceTerm, ...]
    keys: frozenset[str]
    core: frozenset[str]  # the keys that tell much, but for words such as "what"
    weights: dict[str, float]  # by key
    is_question: bool

    @property
    def meaning(self) -> str:
        return f"{self.kind.__name__} {self.fields}"

    @property
    def has_slots(self) -> bool:
        return len(self.parts) > len(self.terms)


class ExampleIndex:
    """One language's examples."""

    def __init__(self, lexicon: Lexicon, dialect: Dialect) -> None:
        self.dialect = dialect
        self._by_key: dict[str, list[Example]] = defaultdict(list)
        self._vocabulary: dict[str, set[str]] = defaultdict(set)
        self._using: dict[str, list[Example]] = defaultdict(list)
        for heading, sentences in lexicon.table("examples", dialect.language).items():
            meanings = [meaning_of(each) for each in heading.split(",")]
            for sentence in sentences:
                parts = self._parts(sentence)
                for kind, fields in meanings:
                    self._add(kind, fields, parts, sentence)
        self.options: dict[str, list[tuple[str, str]]] = defaultdict(list)  # a word's key -> fields and values
        for setting, phrases in lexicon.table("chat_options", dialect.language).items():
            field, _, value = setting.partition("=")
            for phrase in phrases:
                self.options[dialect.key(phrase)].append((field, value))

    def like(self, terms: Sequence[SentenceTerm]) -> list[Example]:
        """Those that share one of their most telling words with a sentence."""
        return list(dict.fromkeys(example for term in terms for example in self._by_key.get(term.key, ())))

    def using(self, key: str) -> list[Example]:
        """Those without slots that have this word."""
        return self._using.get(key, [])

    def vocabulary(self, example: Example) -> set[str]:
        """The keys of all examples that mean what this one does."""
        return self._vocabulary[example.meaning]

    def _add(
        self, kind: type[Command], fields: dict[str, str], parts: tuple[SentenceTerm | ExampleSlot, ...], sentence: str
    ) -> None:
        terms = tuple(part for part in parts if isinstance(part, SentenceTerm))
        slots = {part.field for part in parts if isinstance(part, ExampleSlot)} - {WORK_SLOT}
        if not terms or not slots <= kind.model_fields.keys():
            raise WordFileError(f"The example “{sentence}” needs a word, and slots that are fields of {kind.__name__}.")
        keys = frozenset(term.key for term in terms)
        vague = self.dialect.keys("asking") | self.dialect.keys("vague") | self.dialect.keys("negation")
        core = frozenset(term.key for term in terms if term.weight == CONTENT) - vague
        example = Example(
            kind,
            fields,
            parts,
            terms,
            keys,
            core,
            _weights(terms, core, self.dialect),
            is_question(terms, self.dialect),
        )
        for key in core or example.weights:
            self._by_key[key].append(example)
        if not example.has_slots:
            self.vocabulary(example).update(keys)
            for key in keys:
                self._using[key].append(example)

    def _parts(self, sentence: str) -> tuple[SentenceTerm | ExampleSlot, ...]:
        parts: list[SentenceTerm | ExampleSlot] = []
        position = 0
        for slot in _SLOT.finditer(sentence):
            parts += [*self.dialect.terms(sentence[position : slot.start()]), ExampleSlot(slot[1], slot[2] or "")]
            position = slot.end()
        return *parts, *self.dialect.terms(sentence[position:])


def is_question(terms: Sequence[SentenceTerm], dialect: Dialect) -> bool:
    """By its first word. "Can you" only pads an order, and "do not" is one."""
    telling = [term for term in terms if term.weight]
    if len(telling) > 1 and telling[0].key in dialect.keys("fronted") and telling[1].key in dialect.keys("selecting"):
        return True
    if not telling or telling[0].key not in dialect.keys("asking"):
        return False
    has_subject = len(telling) > 1 and telling[1].key in dialect.keys("subject")
    return telling[0].weight == CONTENT or has_subject or telling[0].word in dialect.endings("inverting")


def _weights(terms: Sequence[SentenceTerm], core: frozenset[str], dialect: Dialect) -> dict[str, float]:
    """Where no word tells much, as in "who are you" and "thanks", each is needed."""
    if core:
        needed = {term.key: CONTENT for term in terms if term.key in dialect.keys("lacking")}  # as in "no rush"
        spare = {term.key: LIGHT for term in terms if term.key in dialect.keys("selecting") and len(core) > 1}
        return {term.key: term.weight for term in terms} | needed | spare
    return {term.key: CONTENT for term in terms if term.key not in dialect.keys("optional") or " " in term.word}


def meaning_of(heading: str) -> tuple[type[Command], dict[str, str]]:
    name, *settings = heading.split() or [""]
    fields = {field: value for field, _, value in (setting.partition("=") for setting in settings)}
    kind = COMMAND_TYPES.get(name)
    if kind is None or kind.internal or not fields.keys() <= kind.model_fields.keys():
        raise WordFileError(f"The heading “{heading.strip()}” is not a command with its fields.")
    return kind, fields


@cache
def indexes(lexicon: Lexicon) -> list[ExampleIndex]:
    return [ExampleIndex(lexicon, dialect) for dialect in dialects(lexicon)]
