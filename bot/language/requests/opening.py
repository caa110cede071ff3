"""Which clause of a message asks, and where the words that only ask end: "Hi, could you find me"."""

from enum import IntEnum
from typing import NamedTuple

from bot.language.requests.limits.periods import period_at
from bot.language.requests.syntax import LONGEST_PHRASE, words_at
from bot.language.requests.text import ADDRESS, RequestText, TokenSpan
from bot.language.requests.topics import find_topic

_OPENERS = ("search", "opener", "wanting", "output_of", "question", "how_many")
_PREAMBLE = (*_OPENERS, "courtesy", "preamble", "person", "only", "also")
_NO_NOUN = ("site_verb", "having", "copula", "speaker", "pronoun", "preposition", "in", "place", "of")
_MOST_OPENINGS = 60
_ADDRESS_REACH = 6  # tokens


class _Likelihood(IntEnum):
    NONE = 0
    SLIGHT = 1
    FAIR = 2
    GOOD = 3
    SURE = 4


class Opening(NamedTuple):
    span: TokenSpan
    cues: frozenset[str]

    @property
    def asks(self) -> bool:
        return not self.cues.isdisjoint(_OPENERS)


def find_opening(request: RequestText) -> Opening:
    """Such as "Hi, could you find me", in the clause that is likeliest the request proper."""
    openings: list[Opening] = []
    for position in range(len(request)):
        is_start = request.is_break(position - 1) or request.at(position, "output_of", "needs")
        is_start = is_start or (
            request.before(position, "and", "aside") is not None and request.at(position, *_PREAMBLE)
        )
        is_covered = bool(openings) and position <= openings[-1].span.end
        if is_start and not is_covered and not request.is_break(position) and len(openings) < _MOST_OPENINGS:
            openings.append(_opening_at(request, position))
    sayings = [each for each in openings if not request.is_break(each.span.end)]
    fallback = openings[0] if openings else Opening(TokenSpan(0, 0), frozenset())
    return max(sayings, key=lambda each: _weight(request, each, each is sayings[0]), default=fallback)


def _opening_at(request: RequestText, start: int) -> Opening:
    position, cues = start, set[str]()
    for _ in range(LONGEST_PHRASE):
        # An article counts only before more of the opening: "a list of".
        cue, end = request.cue_at(request.skip(position, "article"), "output_of")
        cue, end = (cue, end) if cue else request.cue_at(position, *_PREAMBLE, "needs")
        if not cue and "search" not in cues and request.misspells(position, "search"):
            cue, end = "search", position + 1
        if (dated := period_at(request, position)) and dated.has_direction:  # "nach 1990 gegründete"
            break
        is_noun = cue == "search" and request.at(position, "also_a_noun") == end
        if is_noun and ("search" in cues or request.at(end, "after_that_noun")):  # "find research vessels"
            break
        if cue and not (request.is_proper_name(position) and request.is_proper_name(end) and cues):
            position = end
            cues.add("wanting" if cue == "needs" else cue)
        elif request.word(position) == ":" and cues:
            position += 1
        elif position < len(request) and not request.is_free(position) and _reaches_address(request, position):
            position = next(n for n in range(position, len(request) + 1) if n == len(request) or request.is_free(n))
            position += request.word(position) == ","
            position = (request.at(position, "of") if "output_of" in cues else None) or position
        else:
            break
    return Opening(TokenSpan(start, position), frozenset(cues))


def _reaches_address(request: RequestText, position: int) -> bool:
    return ADDRESS in request.words[position : position + _ADDRESS_REACH]


def _weight(request: RequestText, opening: Opening, is_first: bool) -> _Likelihood:
    """How likely a clause is the request proper, and not its background ("I'm moving") or its columns."""
    start = request.skip(opening.span.end, "article")
    phrase, is_pro_form = words_at(request, start), request.at(start, "pro_form") is not None
    noun = find_topic(request, phrase)[1]
    if request.at(start, "vague", "whether", "definite") and not is_pro_form:
        return _Likelihood.NONE
    if not is_first and not noun and (_lists_columns(request, phrase) or _is_relative_clause(request, opening)):
        return _Likelihood.NONE
    if not opening.cues.isdisjoint(("search", "output_of", "question", "how_many")):
        is_habit = "person" in opening.cues and request.before(opening.span.end, "habit") is not None  # "I collect"
        return _Likelihood.SLIGHT if is_habit or request.at(start, "copula", "modal") else _Likelihood.SURE
    is_beside_address = _is_beside_address(request, TokenSpan(opening.span.start, phrase.end))
    if opening.asks:
        return _Likelihood.SURE if noun or is_beside_address or is_pro_form else _Likelihood.FAIR
    if "person" in opening.cues or (request.at(start, *_NO_NOUN) and not period_at(request, start)):
        return _Likelihood.NONE
    if not is_first:
        is_own_sentence = request.is_stop(opening.span.start - 1)
        return _Likelihood.FAIR if is_own_sentence and (noun or is_beside_address) else _Likelihood.NONE
    has_details = not request.is_stop(phrase.end) and not request.at(phrase.end, "copula")
    return _Likelihood.SURE if noun else _Likelihood.GOOD if has_details else _Likelihood.SLIGHT


def _lists_columns(request: RequestText, phrase: TokenSpan) -> bool:
    """As "give me cheese, region and price" does."""
    is_listed = request.word(phrase.end) == "," or request.at(phrase.end, "and")
    names_a_value = request.grammar.labels.at(request.words, phrase.start) or request.at(phrase.end - 1, "value_noun")
    if names_a_value:
        return bool(is_listed) or request.is_stop(phrase.end)
    return bool(is_listed) and not request.is_plural(phrase.end - 1)


def _is_relative_clause(request: RequestText, opening: Opening) -> bool:
    """The "which" of "films on example.com which won a prize" asks no question."""
    start, end = opening.span
    if not request.at(start, "relative") or request.is_stop(start - 1):
        return False
    return not (request.is_free(start - 1) and (request.is_plural(end) or request.at(end, "pro_form")))


def _is_beside_address(request: RequestText, span: TokenSpan) -> bool:
    around = range(max(span.start - _ADDRESS_REACH, 0), min(span.end + _ADDRESS_REACH, len(request)))
    addresses = (position for position in around if request.words[position] == ADDRESS)
    return any(not any(map(request.is_stop, range(min(n, span.start), max(n, span.start)))) for n in addresses)
