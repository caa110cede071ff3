"""Which clause of a message asks, and where the words that only ask end: "Hi, could you find me"."""

from enum import IntEnum
from typing import NamedTuple

from bot.language.requests.columns.lists import leading_columns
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
        is_start = is_start or (position == 1 and request.at(position, "requesting"))  # after any greeting
        if openings and "person" in openings[-1].cues and not openings[-1].asks:  # "We are a charity looking for"
            is_start = is_start or request.at(position, "seeking")
        is_covered = bool(openings) and position <= openings[-1].span.end
        if is_start and not is_covered and not request.is_break(position) and len(openings) < _MOST_OPENINGS:
            openings.append(_opening_at(request, position))
    sayings = [each for each in openings if not request.is_break(each.span.end)]
    fallback = openings[0] if openings else Opening(TokenSpan(0, 0), frozenset())
    likeliest = max(sayings, key=lambda each: _weight(request, each, each is sayings[0]), default=fallback)
    if request.has_address and not _names_rows(request, likeliest):
        return _by_its_noun(request, likeliest) or likeliest
    return likeliest


def restating_end(request: RequestText, start: int) -> int | None:
    """Where a later sentence turns to the same rows, after "Give me those" or "Which of them"."""
    opening = _opening_at(request, start)
    position = request.skip(opening.span.end, "article")
    if not opening.asks:
        return None
    if "question" in opening.cues and request.at(position, "copula", "having", "modal"):
        return position
    if (asked := request.at(start, "question")) and request.at(asked, "copula") == opening.span.end == position:
        return asked  # "which are" opens a request too
    words = words_at(request, position)
    if end := request.at(position, "pro_form"):
        return end
    return position if request.is_plural(words.end - 1) and request.at(words.end - 1, "pro_form") else None


def _noun_after(request: RequestText, opening: Opening) -> TokenSpan:
    start = end = request.skip(opening.span.end, "article")
    while end < start + LONGEST_PHRASE and not (request.closes(end) or request.at(end, "article", "question")):
        end += 1
    return TokenSpan(start, end)


def _names_rows(request: RequestText, opening: Opening) -> bool:
    """Whether what follows could be what a site lists, as "ships" could, and "a rundown" or "pick out" could not."""
    noun = _noun_after(request, opening)
    if leading_columns(request, opening.span.end)[0]:
        return True
    if request.at(noun.start, "pro_form", "who") or request.before(noun.start, "each") is not None:
        return True
    if any(map(request.is_plural, range(*noun))) and not request.at(noun.start, "speaker"):
        return True
    if noun.start == noun.end or request.before(noun.start, "indefinite") is not None:
        return opening.asks and find_topic(request, noun)[1] is not None
    is_introduced = opening.asks or noun.start > opening.span.end
    is_on_site = not request.is_free(noun.end) and _reaches_address(request, noun.end)
    return is_introduced and (is_on_site or find_topic(request, noun)[1] is not None)


def _by_its_noun(request: RequestText, unfit: Opening) -> Opening | None:
    """People ask in more ways than a word file has, so a request about a site is also known by the noun it leads to."""
    start = unfit.span.end
    stop = next(n for n in range(start, len(request) + 1) if request.is_stop(n))
    is_said = (n for n in range(start, stop) if n > start and _says_more(request, n))
    described = range(next(is_said, stop), stop)
    starts = [n for n in range(len(request)) if n not in described and _may_lead_to_noun(request, n)]
    for position in starts[:_MOST_OPENINGS]:
        opening = _opening_at(request, position)
        noun = _noun_after(request, opening)
        is_relevant = opening.asks or _is_in_sentence_of_address(request, position)
        is_columns = _lists_columns(request, noun) and position > unfit.span.end and not request.is_plural(noun.end - 1)
        if is_relevant and not is_columns and _names_rows(request, opening):
            return opening
    return None


def _asks_who(request: RequestText, position: int) -> bool:
    return request.at(position, "who") is not None and request.words[position - 2 : position] == [ADDRESS, ","]


def _says_more(request: RequestText, position: int) -> bool:
    """As in "the player with the most goals", where the plural is not what is sought."""
    is_question = request.at(position, "question") and any(
        map(request.is_plural, range(*words_at(request, request.skip(position, "question", "article"))))
    )
    return request.at(position, "having", "relative", "whose") is not None and not (
        is_question or _asks_who(request, position)
    )


def _may_lead_to_noun(request: RequestText, position: int) -> bool:
    if request.is_break(position):
        return False
    if _asks_who(request, position):
        return True
    if request.word(position - 1) == ":" or request.is_stop(position - 1) or not request.is_free(position - 1):
        return True
    if request.at(position, "question", "person", "search", "opener", "courtesy"):
        return _opening_at(request, position).asks
    is_governed = request.before(position, "preposition", "in", "place", "article") is not None
    return request.at(position, "article") is not None and (
        not is_governed or request.before(position, "to") is not None
    )


def _is_in_sentence_of_address(request: RequestText, position: int) -> bool:
    return any(
        each.start <= position < each.end and ADDRESS in request.words[each.start : each.end]
        for each in request.sentences()
    )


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
        elif cues and (after := _intended_act_end(request, position)):
            position = after
            cues.add("wanting")
        elif request.word(position) == ":" and cues:
            position += 1
        elif position < len(request) and not request.is_free(position) and _reaches_address(request, position):
            position = next(n for n in range(position, len(request) + 1) if n == len(request) or request.is_free(n))
            position += request.word(position) == ","
            position = (request.at(position, "of") if "output_of" in cues else None) or position
        else:
            break
    return Opening(TokenSpan(start, position), frozenset(cues))


def _intended_act_end(request: RequestText, position: int) -> int | None:
    """What someone means to do with a thing is no part of its name: "to join a choir", "to stay in a yurt"."""
    if not request.is_content(position) or request.is_name(position):
        return None
    if request.before(position, "requesting") is not None and (phrasal := request.at(position + 1, "particle")):
        return phrasal  # "could you sniff out"
    if request.before(position, "intent") is None:
        return None
    after = request.skip(position + 1, "particle", "preposition", "in")
    is_object = request.at(after, "indefinite") or request.at(position, "renting")
    return after if is_object and not request.is_plural(position) else None


def _reaches_address(request: RequestText, position: int) -> bool:
    return ADDRESS in request.words[position : position + _ADDRESS_REACH]


def _weight(request: RequestText, opening: Opening, is_first: bool) -> _Likelihood:
    """How likely a clause is the request proper, and not its background ("I'm moving") or its columns."""
    start = request.skip(opening.span.end, "article")
    phrase, is_pro_form = words_at(request, start), request.at(start, "pro_form") is not None
    noun = find_topic(request, phrase)[1]
    if request.at(start, "vague", "whether", "definite") and not is_pro_form:
        return _Likelihood.NONE
    if "question" in opening.cues and not is_first and request.at(start, "pronoun"):  # "and what they charge"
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
