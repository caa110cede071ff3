"""Requests that are put in a roundabout way, spelled out as plain ones: "could you dig out every bakery in Bonn"."""

from bot.language.gazetteer import key_of, spots_named
from bot.language.lexicon import Lexicon
from bot.language.places import place_names
from bot.language.requests.parser import looks_like_request
from bot.language.requests.place import is_known_place, place_at
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.talk import Talk, is_everyday

_LONGEST = 120  # tokens
_LONGEST_HEADING = 3  # words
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


def bare_request(text: str, lexicon: Lexicon) -> str:
    """Without the words around it that demand nothing of what is sought."""
    for rewrite in (
        _after_exclamation,
        _from_the_order,
        _without_last_remark,
        _with_plain_columns,
        with_plain_place,
        _with_capitals,
    ):
        text = rewrite(text, lexicon)
    return text


def with_plain_place(text: str, lexicon: Lexicon) -> str:
    """People whose language has one word for both write "at Lyon" for "in Lyon"."""
    request = RequestText(text, lexicon)
    if request.language != "en" or request.has("in") or request.has_address:
        return text
    for at in (n for n, word in enumerate(request.words) if word == "at" and request.is_name(n + 1)):
        name = place_at(request, at + 1)
        found = place_names(lexicon).find(request.written(*name)) if name else []
        if name and any(each.key == key_of(request.written(*name)) for each in found) and is_known_place(request, name):
            return f"{text[: request.tokens[at].start]}in{text[request.tokens[at].end :]}"
    return text


def _with_capitals(text: str, lexicon: Lexicon) -> str:
    """With no capitals to go by, a town's name after people of a trade is that town: "farriers in thirsk"."""
    request = RequestText(text, lexicon)
    for cue in request.find("in", "place") if text.isupper() or text[1:].islower() else ():
        name = place_at(request, cue.end) or TokenSpan(cue.end, min(cue.end + 1, len(request)))
        is_trade = request.word(cue.start - 1).endswith(tuple(lexicon.words("talk", "trade")))
        if is_trade and name.start < name.end and spots_named(key_of(request.written(*name))):
            start, end = request.tokens[name.start].start, request.tokens[name.end - 1].end
            if not (is_everyday(request.word(name.start), lexicon) or request.at(name.start, "not_a_place")):
                return text[:start].lower() + text[start:end].title() + text[end:].lower()
    return text


def _after_exclamation(text: str, lexicon: Lexicon) -> str:
    """Of "New season, new plan! Campsites in Devon"."""
    opening, mark, rest = text.partition("! ")
    talk = Talk(opening, lexicon)
    is_bound = talk.has("wish", "demand", "digits") or talk.request.has("in", "place", "moving", "search")
    return rest if mark and not is_bound and "." not in opening and looks_like_request(rest, lexicon) else text


def _from_the_order(text: str, lexicon: Lexicon) -> str:
    """A few words may stand before it as a heading: "Company cars. Find used Audis"."""
    talk = Talk(text, lexicon)
    request = talk.request
    for part in talk.parts()[1:] if len(request) <= _LONGEST else ():
        lead, verb = TokenSpan(0, part.start), request.skip(part.start, "courtesy", "preamble")
        if request.at(verb, "search") and not (
            request.at(verb, "also_a_noun", "asking") or request.is_participle(verb)
        ):
            words = talk.telling(lead, "exclude")
            is_bound = talk.has("wish", "seek", "demand", "digits", within=lead) or request.has_address
            is_pointed_at = request.holds(TokenSpan(verb, min(part.end, verb + 5)), "pro_form", "pronoun")
            is_placed = request.holds(lead, "in", "place", "moving")
            if words and len(words) <= _LONGEST_HEADING and not (is_bound or is_pointed_at or is_placed):
                return text[request.tokens[part.start].start :]
            break
    return text


def _with_plain_columns(text: str, lexicon: Lexicon) -> str:
    """The grammar knows "give me the price", and takes "and grab the price" for a criterion."""
    talk = Talk(text, lexicon)
    request = talk.request
    for verb in talk.find("fetch"):
        if verb.start > 2 and request.word(verb.start - 1) in ("and", ",") and request.at(verb.end, "definite"):
            before = text[: request.tokens[verb.start - 1].start].rstrip(" ,")
            return f"{before}. Give me {text[request.tokens[verb.end].start :]}"
    return text


def _without_last_remark(text: str, lexicon: Lexicon) -> str:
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
