"""The small words before a demand, which say how it is meant: "but ideally not with", "that must have"."""

from dataclasses import dataclass

from bot.language.requests.limits.numbers import limit_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.syntax import LONGEST_PHRASE
from bot.language.requests.text import RequestText

_NEGATIONS = frozenset({"negation", "lacking", "except"})
_MARKERS = (*_NEGATIONS, "having", "copula", "whose", "relative", "modal", "wish", "wanting", "only")
_GLUE = ("and", "or", "pro_form", "pronoun", "person", "filler", "courtesy", "also", "change", "output", "article")
# A longer phrase of one of these is no part of a frame, though it starts like one: "as well" and "as soon as".
_RIVALS = ("aside", "anywhere", "deal", "wish_after", "sort", "still_open", "place", "preposition", "most", "least")


@dataclass(frozen=True)
class Frame:
    start: int
    end: int
    cues: frozenset[str] = frozenset()
    is_negated: bool = False

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)

    def joined(self, rest: "Frame") -> "Frame":
        return Frame(self.start, rest.end, self.cues | rest.cues, self.is_negated != rest.is_negated)

    @property
    def is_marked(self) -> bool:
        """Whether it shows that a demand follows. Bare words may be anything."""
        return self.has(*_MARKERS)

    @property
    def is_possessive(self) -> bool:
        """Whether a thing follows, and not a verb or a quality."""
        return self.has("having", "lacking", "wanting") and not self.has("copula")


def frame_at(request: RequestText, start: int) -> Frame:
    position, cues, is_negated = start, set[str](), False
    for _ in range(LONGEST_PHRASE):
        cue, end = request.cue_at(position, *_MARKERS, *_GLUE, *_RIVALS)
        limit = limit_at(request, position)
        is_limit = (limit and not (limit.is_plain and cue and not limit.noun)) or period_at(request, position)
        if not cue or is_limit or cue in _RIVALS:
            break
        said = {each for each in (*_MARKERS, *_GLUE) if request.at(position, each) == end}  # "isn't" is two
        if "article" in said and (cues - {"and", "or"} or request.word(position - 1) != ","):
            said = {"article"}  # a German "die" is a relative pronoun only after a comma
        is_negated ^= not said.isdisjoint(_NEGATIONS) and not (is_negated and request.at(position, "concord"))
        position, cues = end, cues | said
    return Frame(start, position, frozenset(cues), is_negated)
