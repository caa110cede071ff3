"""Requests that are put in a roundabout way, spelled out as plain ones: "could you dig out every bakery in Bonn"."""

from bot.language.lexicon import Lexicon
from bot.language.requests.text import TokenSpan
from bot.language.talk import Talk

_LONGEST = 120  # tokens
_LEADING = ("wish", "seek", "buy", "rent", "table")


def plain_request(text: str, lexicon: Lexicon) -> str | None:
    """With "find" in place of the words that only ask. None if no clause opens with such words."""
    talk = Talk(text, lexicon)
    request = talk.request
    is_announced = False  # by the clause before: "I want another search: flats in Bonn"
    for clause in talk.clauses() if len(request) <= _LONGEST else ():
        verb = _unknown_verb(talk, clause)
        start = next((n for n in talk.telling(clause, *_LEADING) if n != verb), None)
        if start is None:
            is_announced = talk.has("wish", "seek", within=clause)
            continue
        lead = TokenSpan(clause.start, start)
        if is_announced and start == clause.start:
            return f"find {text[request.tokens[start].start :]}"
        is_announced = False
        is_asked = verb is not None or talk.has("wish", "seek", within=lead)
        is_told = talk.has("story", within=lead) and not talk.has("wish", within=lead)
        if is_asked and not is_told and not (request.closes(start) or talk.has("not", "errand", within=lead)):
            before, sought = text[: request.tokens[clause.start].start], text[request.tokens[start].start :]
            deal = ", to rent" * talk.has("rent", within=lead)
            return f"{before}find {sought.rstrip('?!. ')}{deal}"
    return None


def without_asides(text: str, lexicon: Lexicon) -> str:
    """A last clause that tells of someone, as "the buyer has 3 kids" does, demands nothing of what is sought."""
    talk = Talk(text, lexicon)
    request, clauses = talk.request, list(talk.clauses())
    if len(clauses) < 2:
        return text
    last = clauses[-1]
    subject = next(
        (each for each in talk.find("people", last) if not talk.telling(last._replace(end=each.start))), None
    )
    has_verb = subject and subject.start - last.start < 2 and request.at(subject.end, "having", "copula")
    if has_verb and not talk.has("wish", "budget", "cap", "floor", "below", "above", within=last):
        return text[: request.tokens[last.start].start].rstrip(" ,;-–—(")
    return text


def _unknown_verb(talk: Talk, clause: TokenSpan) -> int | None:
    """No noun stands bare before "me", or before "out some": "sniff out some campsites"."""
    request = talk.request
    first = next(iter(talk.telling(clause)), None)
    if first is None or not request.word(first).isalpha() or request.is_plural(first) or request.is_participle(first):
        return None
    lead = TokenSpan(clause.start, first)
    if request.skip(clause.start, "courtesy", "preamble") != first or request.holds(lead, "article"):
        return None
    after = request.skip(first + 1, "person", "particle")
    is_marked = after > first + 1 and request.at(after, "article") is not None
    return (
        first
        if is_marked and not talk.has("errand", "end", "halt", "exclude", within=TokenSpan(first, after))
        else None
    )
