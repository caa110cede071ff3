"""A message as the classes of its words, for readings that go by what it is made of and not by its order."""

from collections.abc import Iterator
from functools import cache

from bot.language.lexicon import Lexicon
from bot.language.phrases import Phrases, plain_words, token_words
from bot.language.requests.text import RequestText, TokenSpan

_LONGEST_SUBJECT = 5  # tokens, with its verb
_LONGEST_EXCLAMATION = 2  # tokens
_LEAD = ("courtesy", "change", "and")
_ENDINGS = ("s", "ed", "ing")
_SHORTEST_STEM = 3  # letters, so that "bed" is no form of "b"


class Talk:
    """The classes are those under `[talk]`. Tokens that `request` has taken are accounted for."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.request = request = RequestText(text, lexicon)
        self.language = max(_languages(lexicon), key=self._likeness)
        self.whole = TokenSpan(0, len(request))

    def find(self, name: str, within: TokenSpan | None = None) -> list[TokenSpan]:
        start, end = within or self.whole
        if name == "digits":
            return [TokenSpan(n, n + 1) for n in range(start, end) if self._is_number(n)]
        phrases = _classes(self.request.lexicon, self.language).get(name)
        found = phrases.scan(self.request.words[start:end]) if phrases else ()
        return [TokenSpan(start + first, start + after) for _, first, after in found]

    def has(self, *names: str, within: TokenSpan | None = None) -> bool:
        return any(self.find(name, within) for name in names)

    def covered(self, *names: str) -> set[int]:
        return {position for name in names for span in self.find(name) for position in range(*span)}

    def is_everyday(self, position: int) -> bool:
        word = self.request.word(position)
        is_adverb = word.endswith("ly") and self.request.word(position - 1) in ("i", "we")  # "I sorely need"
        return not word[:1].isalnum() or is_adverb or is_everyday(word, self.request.lexicon, self.language)

    def telling(self, within: TokenSpan | None = None, *but: str) -> list[int]:
        """The words that are not taken, nor everyday ones, nor of these classes."""
        known, request = self.covered("people", *but), self.request
        known |= {span.start - 1 for span in self.find("report") if request.at(span.start - 2, "definite", "speaker")}
        return [
            position
            for position in range(*(within or self.whole))
            if self.request.is_free(position) and position not in known and not self.is_everyday(position)
        ]

    def verbs(self) -> set[int]:
        """Words that stand where only a verb can, whatever they mean: "kindly furnish the file"."""
        request, leads, objects = self.request, self.covered("before_verb"), self.covered("after_verb")
        return {
            position
            for position in self.telling()
            if (position - 1 in leads or request.is_break(position - 1))
            and position + 1 in objects
            and request.word(position).isalpha()
            and not (request.is_plural(position) or (position and request.is_name(position)))
        }

    def clauses(self, *joints: str) -> Iterator[TokenSpan]:
        """Between punctuation and these concepts of the request grammar. "Between 1 and 3" is not parted."""
        request, start = self.request, 0
        for position in range(len(request) + 1):
            is_joint = request.at(position, *joints) == position + 1
            if request.is_break(position) or (is_joint and not request.holds(TokenSpan(start, position), "between")):
                if start < position:
                    yield TokenSpan(start, position)
                start = position + 1

    def parts(self) -> list[TokenSpan]:
        """People leave punctuation out, so a part also ends at words such as "lol", and before "can you"."""
        request, joints = self.request, self.covered("joint")
        orders = {span.start for span in self.find("order")}
        parts, start = [], 0
        for at in range(len(request) + 1):
            is_in_number = request.glued(at) and request.glued(at + 1) and request.word(at + 1).isdigit()
            is_gap = (request.is_break(at) and not is_in_number) or at in joints
            if is_gap or (at in orders and at > start + _LONGEST_EXCLAMATION):
                parts += [TokenSpan(start, at)] if start < at else []
                start = at + is_gap
        return parts

    def is_form_of(self, position: int, *names: str) -> bool:
        """As "opened" is of a class that has "open"."""
        word, classes = self.request.word(position), _classes(self.request.lexicon, self.language)
        stems = [
            word.removesuffix(ending) + silent for ending in _ENDINGS for silent in ("", "e") if word.endswith(ending)
        ]
        return any(classes[name].whole([stem]) for name in names if name in classes for stem in stems)

    def opens_a_statement(self, start: int | None = None) -> bool:
        """With someone, with a verb that is no order, or with a few words and then one such as "is"."""
        request = self.request
        start = request.skip_lead(*_LEAD) if start is None else request.skip(start, *_LEAD)
        subject = TokenSpan(start, min(start + _LONGEST_SUBJECT, request.clause_end(start)))
        is_order = request.at(start, "search", "opener", "preamble", "set", "drop", "add", "asking", "modal")
        is_person = any(span.start <= start + 1 for span in self.find("people", subject))
        has_verb = any(span.start > start for span in self.find("state", subject))
        is_told = any(span.start == start for span in self.find("story", subject)) or request.is_participle(start)
        is_own = request.word(start) != "me" and request.at(start, "person", "speaker", "pronoun") is not None
        is_own = is_own or any(span.start == start for span in self.find("subject", subject))
        return is_own or (not is_order and (is_person or has_verb or is_told))

    def is_familiar(self) -> bool:
        """Whether enough of its words are known for it to be in a language that has word files."""
        words = [word for word in self.request.words if word.isalpha()]
        return 3 * self._likeness(self.language) >= max(len(words), 1)

    def _is_number(self, position: int) -> bool:
        word = self.request.word(position)
        return word.isdigit() or (position in self.request.quantities and not self.is_everyday(position))

    def _likeness(self, language: str) -> int:
        own = _vocabulary(self.request.lexicon, language)
        return sum(word in own for word in self.request.words)


def is_everyday(word: str, lexicon: Lexicon, language: str = "en") -> bool:
    """Of a folded word."""
    known = _everyday(lexicon, language)
    stems = (word.removesuffix(ending) for ending in _ENDINGS)
    return word in known or any(stem in known and len(stem) >= _SHORTEST_STEM for stem in stems)


def is_idle(text: str, lexicon: Lexicon) -> bool:
    """Whether it has only everyday words, and so names nothing."""
    words = plain_words(text)
    return any(all(is_everyday(word, lexicon, language) for word in words) for language in _languages(lexicon))


@cache
def _languages(lexicon: Lexicon) -> list[str]:
    """English first, since it wins a tie."""
    return sorted((code for code in lexicon.languages if lexicon.table("talk", code)), key=lambda code: code != "en")


@cache
def _everyday(lexicon: Lexicon, language: str) -> frozenset[str]:
    return frozenset(plain_words(" ".join(lexicon.words("talk", "everyday", language))))


@cache
def _vocabulary(lexicon: Lexicon, language: str) -> frozenset[str]:
    return frozenset(plain_words(" ".join(" ".join(each) for each in lexicon.table("talk", language).values())))


@cache
def _classes(lexicon: Lexicon, language: str) -> dict[str, Phrases[str]]:
    return {
        name: Phrases((token_words(form), name) for phrase in phrases for form in _forms(phrase, lexicon, language))
        for name, phrases in lexicon.table("talk", language).items()
    }


def _forms(phrase: str, lexicon: Lexicon, language: str) -> set[str]:
    """People leave apostrophes out, but "shell" is no "she'll"."""
    bare = phrase.replace("'", "")
    return {phrase} if bare in lexicon.words("talk", "distinct", language) else {phrase, bare}
