"""A request as tokens. Each reader takes the tokens that it accounts for, so what is left over is known."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bot.language.lexicon import Lexicon
from bot.language.phrases import Phrases, Token, table_phrases, token_words, tokenize

ADDRESS = "\ue000"  # stands for a web address, whose dots and digits would read as sentences and numbers
LINE_BREAK = "¶"
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "´": "'", "\n": LINE_BREAK, "`": " ", "*": " ", ADDRESS: " "})
_STOPS = frozenset(f".!?¿¡…{LINE_BREAK}")
_PAUSES = frozenset(",;:()[]|•·")
_DASHES = frozenset("-–—")
_LONGEST_SKIP = 12  # phrases; it keeps every search local, and so the time linear
_SPACE = re.compile(r"\s+")
_FUNCTION_WORDS = ("opener", "article", "joiner", "place", "wish", "purpose", "of", "filler", "courtesy", "linker")


class Span(NamedTuple):
    start: int
    end: int


class Grammar:
    """One language's words for requests."""

    def __init__(self, lexicon: Lexicon, language: str) -> None:
        concepts = lexicon.table("request", language)
        self.cues = {
            concept: Phrases((token_words(phrase), concept) for phrase in phrases)
            for concept, phrases in concepts.items()
        }
        self.vocabulary = {
            word
            for table in ("request", "comparisons", "request_topics", "labels")
            for phrases in lexicon.table(table, language).values()
            for phrase in phrases
            for word in token_words(phrase)
            if word.isalpha()
        }
        self.function_words = {
            words[0]
            for concept in _FUNCTION_WORDS
            for phrase in concepts.get(concept, [])
            if len(words := token_words(phrase)) == 1
        }
        self.traits = frozenset(concepts.get("traits", []))
        self.comparisons = table_phrases(lexicon, "comparisons", language)
        self.afterthoughts = table_phrases(lexicon, "comparisons_after", language)
        self.subjects = _own_and_english(lexicon, language, "request_topics")
        self.labels = _own_and_english(lexicon, language, "criterion_labels", "labels")


def _own_and_english(lexicon: Lexicon, language: str, *tables: str) -> Phrases[str]:
    """Other languages are left out, as a Spanish "solar" is a plot."""
    return Phrases(
        (token_words(phrase), concept)
        for code in dict.fromkeys([language, "en"])
        for table in tables
        for concept, phrases in lexicon.table(table, code).items()
        for phrase in phrases
    )


@cache
def _grammars(lexicon: Lexicon) -> dict[str, Grammar]:
    languages = sorted(lexicon.languages, key=lambda code: code != "en")
    return {code: Grammar(lexicon, code) for code in languages if lexicon.table("request", code)}


class RequestText:
    """`language` is guessed unless given. Positions count tokens, and a phrase is found only if it is free."""

    def __init__(
        self, text: str, lexicon: Lexicon, addresses: Sequence[Span] = (), language: str | None = None
    ) -> None:
        self.text, self.lexicon = text, lexicon
        characters = list(text.translate(_PLAIN_MARKS))
        for start, end in addresses:
            characters[start:end] = ADDRESS.ljust(end - start)
        self.plain = "".join(characters)
        ends = dict(addresses)
        self.tokens = [Token(word, start, ends.get(start, end)) for word, start, end in tokenize(self.plain)]
        self.words = [token.word for token in self.tokens]
        self.taken = [False] * len(self.words)
        grammars = _grammars(lexicon)
        self.language = (
            language if language in grammars else max(grammars, key=lambda code: self._likeness(grammars[code]))
        )
        self.grammar = grammars[self.language]
        self.own_labels = Phrases[str](())  # the user's columns that no word file knows as numbers
        self.shouts = self.plain.isupper()
        self._marks = [self._mark(position) for position in range(len(self.words))]

    def __len__(self) -> int:
        return len(self.words)

    def _likeness(self, grammar: Grammar) -> int:
        # A name such as Las Vegas says nothing of the language, so capitals count for less.
        return sum(
            1 if position and self.written(position).istitle() else 2
            for position, word in enumerate(self.words)
            if word in grammar.vocabulary
        )

    def _mark(self, position: int) -> str | None:
        word = self.words[position]
        if word == ".":
            inside_a_name = self.glued(position + 1) and self.word(position + 1).isalnum()
            if inside_a_name and not (self.at(position + 1, "opener", "columns") and len(self.word(position - 1)) > 1):
                return None
            initial = len(self.word(position - 1)) == 1 and self.word(position - 2) == "."
            return None if initial or self.before(position, "abbreviation") is not None else "stop"
        if word in _STOPS:
            return "stop"
        apart = not (self.glued(position) and self.glued(position + 1))
        return "pause" if word in _PAUSES or word == "—" or (word in _DASHES and apart) else None

    def word(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self) else ""

    def written(self, start: int, end: int | None = None) -> str:
        """The user's own spelling of one token or of several."""
        last = start if end is None else end - 1
        return _SPACE.sub(" ", self.text[self.tokens[start].start : self.tokens[last].end])

    def glued(self, position: int) -> bool:
        """Whether this token touches the one before it."""
        return 0 < position < len(self) and self.tokens[position - 1].end == self.tokens[position].start

    def is_free(self, position: int) -> bool:
        return 0 <= position < len(self) and not self.taken[position]

    def is_stop(self, position: int) -> bool:
        return not 0 <= position < len(self) or self._marks[position] == "stop"

    def is_break(self, position: int) -> bool:
        """Whether a phrase can't run through here: punctuation, an end of the text, or a token already taken."""
        return not self.is_free(position) or self._marks[position] is not None

    def is_content(self, position: int) -> bool:
        """Whether this is a free word that says something of its own."""
        word = self.word(position)
        return self.is_free(position) and word[:1].isalnum() and word not in self.grammar.function_words

    def is_name(self, position: int) -> bool:
        return self.is_free(position) and not self.shouts and self.written(position)[0].isupper()

    def is_proper_name(self, position: int) -> bool:
        return self.is_name(position) and "capital_nouns" not in self.grammar.traits

    def take(self, start: int, end: int) -> None:
        self.taken[start:end] = [True] * (end - start)

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether the tokens are free, and not part of a longer word, as "in" is of "built-in"."""
        return not (any(self.taken[start:end]) or self._hyphenates(start - 1) or self._hyphenates(end))

    def _hyphenates(self, position: int) -> bool:
        if self.word(position) not in ("-", "'") or not (self.glued(position) and self.glued(position + 1)):
            return False
        return self.words[position - 1].isalpha() and self.words[position + 1].isalpha()

    def at(self, start: int, *concepts: str) -> int | None:
        """The position after the longest phrase, of any of these concepts, that starts here."""
        end = None
        for concept in concepts:
            hit = cues.at(self.words, start) if (cues := self.grammar.cues.get(concept)) else None
            if hit and (end is None or hit[1] > end) and self.stands_alone(start, hit[1]):
                end = hit[1]
        return end

    def before(self, end: int, *concepts: str) -> int | None:
        """The start of the longest phrase, of any of these concepts, that ends here."""
        found = (cues.before(self.words, end) for concept in concepts if (cues := self.grammar.cues.get(concept)))
        return min((hit[1] for hit in found if hit and self.stands_alone(hit[1], end)), default=None)

    def skip(self, position: int, *concepts: str) -> int:
        for _ in range(_LONGEST_SKIP):
            if (end := self.at(position, *concepts)) is None:
                break
            position = end
        return position

    def skip_back(self, position: int, *concepts: str) -> int:
        for _ in range(_LONGEST_SKIP):
            if (start := self.before(position, *concepts)) is None:
                break
            position = start
        return position

    def find(self, *concepts: str) -> Iterator[Span]:
        """Each free phrase of these concepts, from left to right."""
        position = 0
        while position < len(self):
            end = self.at(position, *concepts)
            if end:
                yield Span(position, end)
            position = end or position + 1

    def has(self, *concepts: str) -> bool:
        return any(self.find(*concepts))

    def take_all(self, *concepts: str) -> bool:
        spans = list(self.find(*concepts))
        for span in spans:
            self.take(*span)
        return bool(spans)

    def skip_lead(self, *concepts: str) -> int:
        """The first position after these concepts and the punctuation among them: "Actually, no, try"."""
        position = 0
        for _ in range(_LONGEST_SKIP):
            position = self.skip(position, *concepts)
            position += self.is_free(position) and self.is_break(position)
        return position

    def subject_at(self, position: int) -> tuple[str, int] | None:
        """The topic of the noun that starts here, and the position after it."""
        found, word = self.grammar.subjects.at(self.words, position), self.word(position)
        if found is None and "compounds" in self.grammar.traits and len(word) < 40:
            endings = (self.grammar.subjects.at([word[cut:]], 0) for cut in range(3, len(word) - 3))
            found = next(((ending[0], position + 1) for ending in endings if ending), None)
        return found if self.is_free(position) else None

    def clauses(self) -> Iterator[Span]:
        """The runs of free tokens between punctuation."""
        start = 0
        for position in range(len(self) + 1):
            if self.is_break(position):
                if start < position:
                    yield Span(start, position)
                start = position + 1

    def trimmed(self, span: Span, *concepts: str) -> Span | None:
        """The span without signs and these concepts at its ends; None if nothing else is in it."""
        start, end = span
        while start < end:
            if after := self.at(start, *concepts):
                start = after
            elif self._is_loose_sign(start, start + 1):
                start += 1
            elif (first := self.before(end, *concepts)) is not None:
                end = first
            elif self._is_loose_sign(end - 1, end - 1):
                end -= 1
            else:
                return Span(start, end)
        return None

    def _is_loose_sign(self, position: int, joint: int) -> bool:
        """The signs of "C++", ".NET" and "€5" belong to their words."""
        word = self.words[position]
        return not word[:1].isalnum() and word != ADDRESS and not (word in ".+#%€$£" and self.glued(joint))
