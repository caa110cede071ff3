"""How well a page's label fits a user's phrase, from 0 to 1."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Prefix

from bot.criteria.words import WordRules
from bot.language.lexicon import fold
from bot.language.memo import remembering
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import unit_named

# A label's score, by how it fits. Each kind of fit beats all of those below it.
EXACT = 1.0
INFLECTED = 0.96
WITHOUT_ASIDE = 0.94
WITHOUT_PADDING = 0.9
SUBJECTS_NAME = 0.88  # the key column, for "name" or the subject's noun
UNLABELLED_FIELD = 0.8  # the reader knew the value by its form
HOLDS_PHRASE = 0.68  # up to 0.85, by how little else the label has
HINTED = 0.6  # the word files take both for one field
IN_VALUES = 0.55  # "lake" for a column of "Lake Erie" and "Lake Huron"
PART_OF_PHRASE = 0.45  # up to 0.6, by how much of the phrase it is
LEAST = 0.45
_COVERAGE, _SAME_HEAD, _SAME_PADDING = 0.14, 0.025, 0.008
# What is left of a score when its words are only akin.
_SHORTENED, _DERIVED, _RELATED = 0.95, 0.88, 0.78

_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")
_PLURAL_MARK = re.compile(r"\((?:i?e?s|n|en|x)\)", re.IGNORECASE)
_CUT_SHORT = re.compile(r"\b([^\W\d]{3,})\.(?!\w)")
_DOTTED = re.compile(r"\b(?:[A-Z]\.){2,}")
_ROOT_LETTERS, _ENDING_LETTERS, _SHORT_LETTERS, _MOST_INITIALS = 4, 5, 3, 5
_ENDINGS = re.compile(
    "|[eaoiy]|[eo]?s|e?d|ings?|[eo]rs?|[ai]?t?ions?|[ae]nts?|ments?|als?|ures?|ences?|ances?|ous|ity|age|ur|ung|ado|ada"
    "|cion|n|t|th|ees?|[dnptgl](?:ed|ing|er)|uction|oyed"
)
_AGENT = re.compile(r"\w{3}(?:[eo]r|eur)s?$")


class Labels:
    def __init__(self, grammar: WordRules, subject: str) -> None:
        self._grammar, self._subject = grammar, plain_words(subject)
        self._groups: dict[str, set[str]] = {}  # by stem
        self._own_groups: dict[str, set[str]] = {}  # by word, since a "format" has the stem of a "formation"
        self._idioms: dict[tuple[str, ...], str] = {}
        for group, phrases in grammar.lexicon.table("attributes").items():
            for words in map(plain_words, phrases):
                if len(words) > 1:
                    self._idioms[tuple(words)] = "".join(words)
                self._groups.setdefault(grammar.stem("".join(words)), set()).add(group)
                self._own_groups.setdefault("".join(words).removesuffix("s"), set()).add(group)
        self.score = lru_cache(maxsize=8192)(self._score)
        self._words = remembering(self._telling_words)

    def groups(self, text: str) -> set[str]:
        """What the word files take its words to be about: "height" for "tall"."""
        return {group for word in self._words(text) for group in self._groups_of(word)}

    def _groups_of(self, word: str) -> set[str]:
        return self._own_groups.get(word.removesuffix("s")) or self._groups.get(self._grammar.stem(word), set())

    def topics(self, text: str) -> set[str]:
        """Those groups that are more than the spellings of one word."""
        return {group for group in self.groups(text) if not group.startswith("short.")}

    def is_of_subject(self, word: str) -> bool:
        return any(self._grammar.is_form(word, own) for own in self._subject)

    def is_generic(self, text: str) -> bool:
        """Whether it says no more than "Date", "Year" or the subject does."""
        return all(self._is_padding(word) for word in self._words(_ASIDE.sub(" ", text)))

    def names_a_doer(self, text: str) -> bool:
        """A "founder" and "sung by" are people, and never dates."""
        words = plain_words(text)
        return bool(words) and (words[0] == "who" or words[-1] in self._grammar.agents or self._is_agent(words[-1]))

    def _is_agent(self, word: str) -> bool:
        return bool(_AGENT.search(word)) and word not in self._grammar.padding and not self.groups(word) - {"maker"}

    def _telling_words(self, text: str) -> Sequence[str]:
        words = plain_words(_PLURAL_MARK.sub("", text).replace("#", " number ").replace("%", " percent "))
        for at in range(len(words) - 1, 0, -1):
            if joined := self._idioms.get(tuple(words[at - 1 : at + 1])):
                words[at - 1 : at + 1] = [joined]
        return self._grammar.content(words)

    def _is_padding(self, word: str) -> bool:
        return word in self._grammar.padding or self.is_of_subject(word)

    def _score(self, phrase: str, label: str) -> float:
        if fold(phrase) == fold(label):
            return EXACT
        if (full := written_out(label, phrase)) != label:
            return _SHORTENED * self._score(phrase, full)
        asked, whole, main = self._words(phrase), self._words(label), self._words(_ASIDE.sub(" ", label))
        main = main or whole
        if not (asked and whole):
            return 0
        if self._are_same(asked, whole):
            return INFLECTED
        plain = self._words(_ASIDE.sub(" ", phrase))
        is_aside_met = all(word in (*plain, *whole) or self._is_unit(word) for word in asked)
        if self._are_same(asked, main) or (is_aside_met and self._are_same(plain, main)):
            return WITHOUT_ASIDE
        is_code = label.isupper() and whole == ["".join(word[0] for word in asked)] and len(asked) > 1  # "VC"
        if is_code or _are_initials(asked, label) or _are_initials(main, phrase):
            return WITHOUT_PADDING * _SHORTENED
        return self._overlap(asked, whole, main)

    def _are_same(self, asked: Sequence[str], shown: Sequence[str]) -> bool:
        is_form = self._grammar.is_form
        if len(asked) == len(shown) and all(any(is_form(word, other) for other in shown) for word in asked):
            return True
        return bool(asked) and "".join(asked).removesuffix("s") == "".join(shown).removesuffix("s")

    def _overlap(self, asked: Sequence[str], whole: Sequence[str], main: Sequence[str]) -> float:
        padding = self._grammar.padding
        telling = [word for word in asked if not self._is_padding(word)]
        telling = telling or [word for word in asked if word not in padding] or list(asked)
        found = [max(self._kinship(word, other) for other in whole) for word in telling]
        if not any(found):
            return 0
        shown = [
            word for word in main if any(self._kinship(own, word) for own in telling) or not self._is_padding(word)
        ]
        covered = [any(self._kinship(own, word) for own in asked) or self._is_unit(word) for word in shown]
        share, label_share = sum(map(bool, found)) / len(found), sum(covered) / max(len(covered), 1)
        kinship = min(filter(None, found))
        bonus = _SAME_PADDING * sum(word in whole for word in asked if word not in telling)
        if share == 1 and label_share == 1:
            return kinship * WITHOUT_PADDING + bonus
        if share == 1:
            is_head = bool(self._kinship(telling[-1], main[-1]))
            return kinship * (HOLDS_PHRASE + _COVERAGE * label_share + _SAME_HEAD * is_head) + bonus
        # A year or a measure that the label lacks makes it another column: "atomic weight" is not "Atomic number".
        lacking = [word for word, is_found in zip(telling, found, strict=True) if not is_found]
        is_graded = telling[-1] in self._grammar.grades
        is_other_measure = not found[-1] and ((self.groups(telling[-1]) and not is_graded) or main[-1] in padding)
        if label_share == 1 and not is_other_measure and not any(map(str.isdigit, lacking)):
            return kinship * (PART_OF_PHRASE + _COVERAGE * share + _SAME_HEAD * bool(found[-1])) + bonus
        return 0

    def _is_unit(self, word: str) -> bool:
        return unit_named(word, self._grammar.lexicon) is not None

    def _kinship(self, word: str, other: str) -> float:
        grammar = self._grammar
        if grammar.is_form(word, other):
            return 1
        if not (word.isalpha() and other.isalpha()):
            return 0
        groups = self._groups_of(word) & self._groups_of(other)
        unit = unit_named(word, grammar.lexicon)
        if any(group.startswith("short.") for group in groups) or (unit and unit == unit_named(other, grammar.lexicon)):
            return _SHORTENED
        root = Prefix.similarity(word, other)
        if root >= _ROOT_LETTERS and any(_are_endings(word[at:], other[at:]) for at in (root, root - 1)):
            return _DERIVED
        if (
            grammar.language == "de"
            and min(len(word), len(other)) >= _ENDING_LETTERS
            and (word in other or other in word)
        ):
            return _RELATED
        return _RELATED if groups else 0


def written_out(label: str, phrase: str) -> str:
    """With the phrase's "diameter" in place of the label's "Diam."."""

    def in_full(short: re.Match[str]) -> str:
        start = fold(short[1])
        longer = (word for word in plain_words(phrase) if word.startswith(start) and len(word) > len(start) + 1)
        return next(longer, short[0])

    return _CUT_SHORT.sub(in_full, _DOTTED.sub(lambda found: found[0].replace(".", ""), label))


def _are_endings(one: str, other: str) -> bool:
    return bool(_ENDINGS.fullmatch(one) and _ENDINGS.fullmatch(other))


def _are_initials(short: Sequence[str], text: str) -> bool:
    """As "CFP" is of "Call for papers closes", with or without its small words."""
    if not short or not _SHORT_LETTERS <= len(short[0]) <= _MOST_INITIALS:
        return False
    words = plain_words(text)
    initials = ("".join(word[0] for word in each) for each in (words, [word for word in words if len(word) > 3]))
    return any(each == short[0] or (each.startswith(short[0]) and len(short) > 1) for each in initials)
