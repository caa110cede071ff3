"""A request as tokens. Each reader takes the tokens that it accounts for, so what is left over is known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA

from bot.language.lexicon import Lexicon, fold
from bot.language.pages.dates import DateSpan, find_dates
from bot.language.phrases import TextToken, tokenize
from bot.language.quantities.amounts import Quantity, find_quantities
from bot.language.quantities.clocks import elapsed_minutes, times_of_day
from bot.language.requests.grammar import RequestGrammar, grammars_of

ADDRESS = "\ue000"  # stands for a web address, whose dots and digits would read as sentences and numbers
LINE_BREAK = "¶"
NO_YEAR = 1004  # stands for the year of a date that gives none; a leap year
_PLAIN_MARKS = str.maketrans(f"’‘´\n`*{ADDRESS}", f"'''{LINE_BREAK}   ")
_STOPS = frozenset(f".!?¿¡…{LINE_BREAK}")
_PAUSES = frozenset(",;:()[]|•·")
_DASHES = frozenset("-–—")
_LONGEST_SKIP = 12  # phrases; it keeps every search local, and so the time linear
_SPACE = re.compile(r"\s+")
_QUOTED = re.compile(r"""(?<![\w"])["“„«]([^"“”„«»¶]{1,80})["”“»](?!\w)""")
_NEW = ("search", "asking", "wanting", "columns", "lacking", "only")  # what opens a sentence
_NO_MEASURE = ("after", "since", "before", "until")
_SHORTEST_STEM = 3  # letters before an ending, so that "red" is no participle
_LONGEST_CLAUSE = 60  # tokens
_SHORTEST_TYPO = 4  # letters
_LONGEST_ENDING = 5
# A run of words that name one thing ends before any of these.
_CLOSERS = (
    *(
        "and",
        "or",
        "preposition",
        "in",
        "outside",
        "place",
        "of",
        "relative",
        "whose",
        "copula",
        "having",
        "modal",
        "negation",
    ),
    *("lacking", "except", "wish", "wish_after", "only", "aside", "deal", "anywhere", "courtesy", "filler", "output"),
    *("person", "pronoun", "wanting", "sort", "change", "instead", "also", "still_open"),
)


class TokenSpan(NamedTuple):
    start: int
    end: int


class RequestText:
    """`language` is guessed unless given. Positions count tokens, and a phrase is found only if it is free."""

    def __init__(
        self,
        text: str,
        lexicon: Lexicon,
        addresses: Sequence[TokenSpan] = (),
        language: str | None = None,
        today: date | None = None,
    ) -> None:
        self.text, self.lexicon, self.today = text, lexicon, today or datetime.now(UTC).date()
        characters = list(text.translate(_PLAIN_MARKS))
        for start, end in addresses:
            characters[start:end] = ADDRESS.ljust(end - start)
        self.plain = "".join(characters)
        ends = dict(addresses)
        self.tokens = [TextToken(word, start, ends.get(start, end)) for word, start, end in tokenize(self.plain)]
        self.words = [token.word for token in self.tokens]
        self.taken = [False] * len(self.words)
        grammars = grammars_of(lexicon)
        self.language = (
            language if language in grammars else max(grammars, key=lambda code: self._likeness(grammars[code]))
        )
        self.grammar = grammars[self.language]
        self.shouts, self.has_address = self.plain.isupper(), bool(addresses)
        self._firsts = {token.start: position for position, token in enumerate(self.tokens)}
        self._lasts = {token.end: position + 1 for position, token in enumerate(self.tokens)}
        self._quoted = self._quoted_positions()
        self._found_cues: dict[int, list[tuple[int, set[str]]]] = {}
        for position in range(len(self)):
            written = self.written(position)
            if written.lower() in self.grammar.accented:
                self.words[position] = written.lower()
            elif (
                written in self.grammar.acronyms and not self.shouts and not self._is_speaker(position)
            ) or self._opens_label(position):
                self.words[position] = written
        self._spell_out_contractions()
        self._found_cues.clear()  # the words have changed
        self._marks = [self._mark(position) for position in range(len(self.words))]

    def __len__(self) -> int:
        return len(self.words)

    def _likeness(self, grammar: RequestGrammar) -> int:
        # A name such as Las Vegas says nothing of the language, so capitals count for less.
        return len(grammar.letters.intersection(self.text.lower())) + sum(
            1 if position and self.written(position).istitle() else 2
            for position, word in enumerate(self.words)
            if word in grammar.vocabulary
        )

    def _is_speaker(self, position: int) -> bool:
        """Whether an "I" is the one of "I need", and not that of "World War I"."""
        follows_name = position > 0 and self.is_name(position - 1) and not self.at(position - 1, "courtesy", "and")
        has_verb = self.at(position + 1, *_NEW, "modal", "also", "preamble", "opener") or self.word(position + 1) == "'"
        return self.words[position] == "i" and (bool(has_verb) or not follows_name or position == 1)

    def _spell_out_contractions(self) -> None:
        """After a noun, "that's" opens a demand, and no remark."""
        for start, end in list(self.find("that_is")):
            is_inside = self.word(start - 1).isalnum() or self.word(start - 1) == ADDRESS
            if is_inside and self.before(start, "and", "courtesy", "aside") is None:
                self.words[start + 1 : end] = [self.words[start], "is"]

    def _opens_label(self, position: int) -> bool:
        """Whether a small word is quoted from a list, as the capital in "whose status is Not Started" shows."""
        is_titled = self.written(position).istitle() and self.is_proper_name(position + 1)
        return (
            is_titled and bool(self.at(position, "negation", "lacking")) and self.before(position, "copula") is not None
        )

    def _quoted_positions(self) -> set[int]:
        """What is in quotes is a name, whatever its words. Quotes around the whole text are only decoration."""
        quotes = (found for found in _QUOTED.finditer(self.plain) if found[0] != self.plain.strip())
        return {n for found in quotes for n in range(self._firsts[found.start()], self._lasts[found.end()])}

    def _mark(self, position: int) -> str | None:
        word = self.words[position]
        if position in self._quoted:
            return None
        if word == ":" and self.glued(position + 1) and self.word(position - 1).isdigit():
            return None  # "18:30"
        if word == "." and self.word(position + 1) == "," and self.word(position - 1).isalpha():
            return None  # "No., name"
        if word == ".":
            inside_a_name = self.glued(position + 1) and self.word(position + 1).isalnum()
            if inside_a_name and not (self.at(position + 1, *_NEW) and len(self.word(position - 1)) > 1):
                return None
            is_letter = len(self.word(position - 1)) == 1 and self.words[position - 1].isalpha()
            is_initial = is_letter and self.is_name(position - 1) and self.word(position + 1).isalpha()  # "C. S. Lewis"
            initial = is_letter and (
                self.word(position - 2) == "." or (is_initial and not self.at(position + 1, *_NEW))
            )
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
        is_word = self.word(position)[:1].isalnum() or position in self._quoted
        return is_word and not (self.closes(position) or self.at(position, "article"))

    def closes(self, position: int) -> bool:
        """Whether the words that name one thing end before this token."""
        # One word that asks, such as "show" or "report", is as often a noun.
        is_asking = (self.at(position, "asking") or 0) > position + 1
        return self.is_break(position) or is_asking or self.at(position, *_CLOSERS) is not None

    def is_quoted(self, position: int) -> bool:
        return position in self._quoted

    def has_ending(self, position: int, kind: str) -> bool:
        if not (self.is_free(position) and self.words[position].isalpha()) or position in self._quoted:
            return False
        word, endings = self.written(position).lower(), self.grammar.endings
        fits = any(word.endswith(end) and len(word) >= len(end) + _SHORTEST_STEM for end in endings.get(kind, ()))
        return fits and not word.endswith(endings.get(f"not_{kind}", ()))

    def is_plural(self, position: int) -> bool:
        is_owner = self.word(position + 1) == "'"
        return not is_owner and (self.has_ending(position, "plural") or self.at(position, "plural") is not None)

    def is_participle(self, position: int) -> bool:
        """Such as "founded", "built" or "offering", unless it is a name or a part of "family-owned"."""
        if self.is_name(position) and not self.is_stop(position - 1):
            return False
        has_form = self.has_ending(position, "participle") or self.has_ending(position, "gerund")
        return self.at(position, "participle") is not None or (has_form and self.stands_alone(position, position + 1))

    def is_superlative(self, position: int) -> bool:
        has_form = self.has_ending(position, "superlative") or self.word(position) in self.grammar.superlatives
        return self.has_ending(position, "sure_superlative") or (has_form and self.adjective_at(position) is not None)

    def adjective_at(self, position: int) -> tuple[str, bool] | None:
        """What "deep", "deeper" or "deepest" measures, and whether it points down, as "cheap" does."""
        word = self.word(position) if self.is_free(position) else ""
        endings = ("", *map(fold, self.grammar.endings.get("adjective", ())))
        for cut in range(len(word), max(len(word) - _LONGEST_ENDING, 1) - 1, -1):
            if word[:cut] in self.grammar.adjectives and word[cut:] in endings:
                field = self.grammar.adjectives[word[:cut]]
                return "" if field == "other" else field, word[:cut] in self.grammar.lesser
        return None

    @cached_property
    def dates(self) -> dict[int, tuple[DateSpan, int]]:
        """Each date that has a month, by its first position, with the position after it."""
        found = {}
        for span in find_dates(self.plain, self.lexicon, year=NO_YEAR):
            start, end = self._firsts.get(span.at[0]), self._lasts.get(span.at[1])
            if start is None or end is None or start in self._quoted:
                continue
            # In "4 out of 5", "out" is no Portuguese October.
            if not span.start.startswith(str(NO_YEAR)) or any(self.grammar.months.scan(self.words[start:end])):
                found[start] = span, end
        return found

    @cached_property
    def clocks(self) -> dict[int, tuple[int, int]]:
        """Each time of day in minutes, by its first position, with the position after it."""
        places = (
            (minute, self._firsts.get(start), self._lasts.get(end)) for minute, start, end in times_of_day(self.plain)
        )
        return {start: (minute, end) for minute, start, end in places if start is not None and end is not None}

    @cached_property
    def quantities(self) -> dict[int, tuple[Quantity, int]]:
        """Each quantity outside dates and quotes, by its first position, with the position after it."""
        found = {
            self._firsts[each.start]: (each, self._lasts[each.end])
            for each in find_quantities(self.plain, self.lexicon, self.language)
        }
        covered = {position for start, (_, end) in found.items() for position in range(start, end)}
        for position, (word, start, end) in enumerate(self.tokens):
            # On a page "2br" could be a code. In a request a number glued to a label is a number.
            is_glued = word.isascii() and word.isdigit() and position not in covered and self.glued(position + 1)
            if is_glued and (self.grammar.labels.at(self.words, position + 1) or self.at(position + 1, "odd_unit")):
                found[position] = Quantity(float(word[:15]), None, None, None, start, end), position + 1
        for position, (quantity, end) in list(found.items()):
            if self.word(position - 1) == "." and self.glued(position) and not self.glued(position - 1):  # ".600"
                share = float(f"0.{self.words[position]}") if self.words[position].isdecimal() else quantity.value
                found[position] = replace(quantity, value=share), end
        for minutes, start, end in elapsed_minutes(self.plain):
            position = self._firsts.get(start, 0)
            is_compared = self.before(position, "than", "elapsed_lead") is not None  # else it is a time of day
            if is_compared and end in self._lasts:
                found = {at: each for at, each in found.items() if not position <= at < self._lasts[end]}
                found[position] = Quantity(minutes, "minute", "time", None, start, end), self._lasts[end]
        for start, end in self.find("always"):
            found = {at: each for at, each in found.items() if not start <= at < end}
        found |= dict(self._single_units())
        dated = {position for start, (_, end) in self.dates.items() for position in range(start, end)}
        return {start: each for start, each in found.items() if start not in dated and start not in self._quoted}

    def _single_units(self) -> Iterator[tuple[int, tuple[Quantity, int]]]:
        """The article of "under an hour" is a one, unlike that of "£9 an hour"."""
        for start, end in self.find("indefinite"):
            leads = (self.grammar.comparisons.at(self.words, max(start - size, 0)) for size in (1, 2))
            is_compared = any(lead and lead[1] == start and lead[0] not in _NO_MEASURE for lead in leads)
            if not (self.is_free(end) and (is_compared or self.before(start, "than", "lasting") is not None)):
                continue
            for quantity in find_quantities(f"1 {self.written(end)}", self.lexicon, self.language):
                if quantity.unit and len(self.words[end]) > 2:
                    yield start, (replace(quantity, start=self.tokens[start].start, end=self.tokens[end].end), end + 1)

    def is_name(self, position: int) -> bool:
        return self.is_free(position) and not self.shouts and self.written(position)[0].isupper()

    def is_proper_name(self, position: int) -> bool:
        return self.is_name(position) and "capital_nouns" not in self.grammar.traits

    def take(self, start: int, end: int) -> None:
        self.taken[start:end] = [True] * (end - start)

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether the tokens are free, and not part of a longer word, as "in" is of "built-in"."""
        is_code = (
            len(self.word(start)) == 1 and self.word(start).isalpha() and self.glued(end) and self.word(end).isdigit()
        )
        is_part = is_code or start in self._quoted or self._hyphenates(start - 1) or self._hyphenates(end)
        return not (is_part or any(self.taken[start:end]))

    def _hyphenates(self, position: int) -> bool:
        joints = ("-",) if "elision" in self.grammar.traits else ("-", "'")
        if self.word(position) not in joints or not (self.glued(position) and self.glued(position + 1)):
            return False
        return self.words[position - 1].isalpha() and self.words[position + 1].isalpha()

    def at(self, start: int, *concepts: str) -> int | None:
        """The position after the longest phrase, of any of these concepts, that starts here."""
        return self.cue_at(start, *concepts)[1] or None

    def cue_at(self, start: int, *concepts: str) -> tuple[str, int]:
        """That phrase's concept too, which is empty if there is none. Of two equal phrases the first is meant."""
        for end, named in self._cues_from(start):
            if not named.isdisjoint(concepts) and self.stands_alone(start, end):
                return next(concept for concept in concepts if concept in named), end
        return "", 0

    def _cues_from(self, start: int) -> list[tuple[int, set[str]]]:
        """Where each phrase that starts here ends, the longest first, with its concepts."""
        if start not in self._found_cues:
            listed = self.grammar.cues_from.get(self.word(start), {}).items()
            found = [(start + len(words), named) for words, named in listed if self._has_at(start, words)]
            self._found_cues[start] = sorted(found, key=lambda each: -each[0])
        return self._found_cues[start]

    def _has_at(self, start: int, words: tuple[str, ...]) -> bool:
        return start >= 0 and tuple(self.words[start : start + len(words)]) == words

    def before(self, end: int, *concepts: str) -> int | None:
        """The start of the longest phrase, of any of these concepts, that ends here."""
        listed = self.grammar.cues_to.get(self.word(end - 1), {}).items()
        starts = (
            end - len(words)
            for words, named in listed
            if not named.isdisjoint(concepts) and self._has_at(end - len(words), words)
        )
        return min((start for start in starts if self.stands_alone(start, end)), default=None)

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

    def find(self, *concepts: str) -> Iterator[TokenSpan]:
        """Each free phrase of these concepts, from left to right."""
        position = 0
        while position < len(self):
            end = self.at(position, *concepts)
            if end:
                yield TokenSpan(position, end)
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

    def clauses(self) -> Iterator[TokenSpan]:
        """The runs of free tokens between punctuation."""
        start = 0
        for position in range(len(self) + 1):
            if self.is_break(position):
                if start < position:
                    yield TokenSpan(start, position)
                start = position + 1

    def sentences(self) -> Iterator[TokenSpan]:
        stops = [position for position in range(len(self)) if self.is_stop(position)]
        for start, end in zip([-1, *stops], [*stops, len(self)], strict=True):
            if start + 1 < end:
                yield TokenSpan(start + 1, end)

    def clause_start(self, end: int, reach: int) -> int:
        return next(
            position for position in range(end, -1, -1) if self.is_break(position - 1) or end - position >= reach
        )

    def clause_end(self, start: int, reach: int = _LONGEST_CLAUSE) -> int:
        return next((position for position in range(start, start + reach) if self.is_break(position)), start + reach)

    def misspells(self, position: int, *concepts: str) -> bool:
        """Whether the word is one of these with two letters swapped, or a long one with a letter left out."""
        word = self.word(position)
        if len(word) < _SHORTEST_TYPO or word in self.grammar.vocabulary or not self.is_free(position):
            return False
        known = (fold(each) for concept in concepts for each in self.lexicon.words("request", concept, self.language))
        return any(
            OSA.distance(word, each) == 1 and (sorted(word) == sorted(each) or len(each) > len(word) > _SHORTEST_TYPO)
            for each in known
        )

    def holds(self, span: TokenSpan, *concepts: str) -> bool:
        return any(self.at(position, *concepts) for position in range(*span))

    def name(self, span: TokenSpan) -> str:
        """The words as a brief keeps them: with no quotes, and not in capitals if the whole text is."""
        words = _QUOTED.sub(r"\1", self.written(*span)).strip()
        return words.lower() if self.shouts else words

    def trimmed(self, span: TokenSpan, *concepts: str) -> TokenSpan | None:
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
                return TokenSpan(start, end)
        return None

    def _is_loose_sign(self, position: int, joint: int) -> bool:
        """The signs of "C++", ".NET" and "€5" belong to their words."""
        word = self.words[position]
        return not word[:1].isalnum() and word != ADDRESS and not (word in ".+#%€$£" and self.glued(joint))
