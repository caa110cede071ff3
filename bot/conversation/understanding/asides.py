"""What a message asks, without what it only tells: "nothing under 90k, they'll be rubbish"."""

from itertools import groupby

from bot.conversation.command import Effect
from bot.conversation.understanding.utterance import Utterance
from bot.language.places import place_names
from bot.language.requests.text import TokenSpan
from bot.language.talk import Talk

_LONGEST = 80  # tokens
_LONGEST_OPENING = 8
_ORDERS = ("not", "exclude", "end", "halt", "errand", "onward", "revert", "file", "notify", "watch")
_BINDING = ("condition", "demand", "budget", "indifferent", "unwanted", "column", "cap", "floor", "above", "below")


def without_asides(said: Utterance) -> Utterance:
    talk = said.talk
    request = talk.request
    parts = talk.parts() if len(request) <= _LONGEST else []
    kept: list[TokenSpan] = []
    for is_aside, run in groupby(parts, lambda span: _is_aside(talk, span, said.part(request.written(*span)))):
        spans = list(run)
        kept += [] if is_aside else [TokenSpan(spans[0].start, spans[-1].end)]
    if not kept or kept == [TokenSpan(parts[0].start, parts[-1].end)]:
        return said
    return said.part(", ".join(request.written(*span) for span in kept) + "?" * said.typed.rstrip().endswith("?"))


def _is_aside(talk: Talk, span: TokenSpan, part: Utterance) -> bool:
    """It tells of someone or exclaims, and has no number, place or word that could bind the rest."""
    if talk.request.before(span.start + 1, "reason") is not None and not part.has_digits:  # "so I don't have to ask"
        return True
    if part.has_digits or part.is_question or talk.has(*_BINDING, within=span):
        return False
    if part.text.lower() in part.situation.lexicon.words("query", "those"):  # "of those, ..." narrows the last list
        return False
    if talk.request.is_participle(span.start) and talk.request.at(span.start + 1, "preposition", "in", "place"):
        return False  # "sorted by size"
    if part.command is not None and any(each.is_exact for each in part.matches):
        return part.command.effect is Effect.TALKS
    names = (talk.request.word(n) for n in talk.telling(span) if n > span.start and talk.request.is_name(n))
    if any(place_names(part.situation.lexicon).find(name) for name in names):
        return False
    is_wish = (
        talk.has("wish", within=span) and (part.is_request or part.is_revision) and not talk.has("people", within=span)
    )
    return (part.is_remark or talk.opens_a_statement(span.start) or _is_an_opening(talk, span, part)) and not is_wish


def _is_an_opening(talk: Talk, span: TokenSpan, part: Utterance) -> bool:
    """A few words with no order in them, before the message proper: "bad news!", "got a visitor, ..."."""
    request = talk.request
    is_first = not talk.has("digits", within=TokenSpan(0, span.start)) and span.end <= _LONGEST_OPENING
    is_marked = request.word(span.end) == "!" or (talk.is_everyday(span.start) and len(talk.telling(span)) <= 1)
    has_more = any(request.word(n).isalnum() for n in range(span.end, len(request)))
    is_order = part.command or part.is_request or part.is_revision or talk.has(*_ORDERS, within=span)
    return is_first and is_marked and has_more and not is_order
