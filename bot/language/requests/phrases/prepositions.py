"""Phrases with a preposition, and places: "in Leeds", "on vinyl", "operated by Amtrak", "outside the USA"."""

from collections.abc import Sequence
from dataclasses import replace

from bot.language.criteria import Criterion, Feature, Not, Order, Range, Value, tests_in
from bot.language.requests.limits.numbers import limit_at
from bot.language.requests.limits.orders import count_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.limits.ranges import field_named, is_sum
from bot.language.requests.phrases.findings import Demand, PhraseFindings
from bot.language.requests.phrases.frames import Frame
from bot.language.requests.phrases.measures import read_limit
from bot.language.requests.place import (
    is_known_place,
    is_term,
    only_starts_like_place,
    owned_part,
    place_at,
    read_place,
)
from bot.language.requests.syntax import (
    after_links,
    closing_verb,
    completed,
    is_verb,
    options_at,
    starts_limit,
    words_at,
)
from bot.language.requests.text import ADDRESS, RequestText, TokenSpan

_LEAST_POSTCODE = 1000


def read_preposition(found: PhraseFindings, frame: Frame, start: int, verb: TokenSpan | None = None) -> int | None:
    """`verb` stands before the preposition, as "operated" does in "operated by"."""
    request = found.request
    cue, after = request.cue_at(start, "outside", "in", "place", "preposition", "of", "with")
    if not cue or (cue == "with" and not (verb and is_verb(request, verb) and request.is_content(after))):
        return None
    if not verb and (end := request.at(start, "state")):
        return _read_state(found, frame, TokenSpan(start, end))
    ranking = request.at(request.skip(after, "article"), "ranking")
    if verb and ranking and (count := count_at(request, ranking)):  # "ranked in the top 50"
        return found.add(frame, [Range(attribute=request.name(verb), high=count[0])], count[1])
    frame = replace(frame, is_negated=frame.is_negated != (cue == "outside"))
    verb = (
        None
        if verb is None or (request.at(verb.start, "located") == verb.end and not request.at(start, "with", "by"))
        else verb
    )
    lead = TokenSpan(verb.start if verb else start, verb.end if verb and cue == "outside" else after)
    if cue == "in" and not (verb or frame.is_negated) and (whole := _whole_of_part(found, after)):
        found.add_place(frame, read_place(request, whole)[0], whole.end)
    elif name := _place_after(found, start, after, has_verb=verb is not None):
        if cue != "place" and not verb and (owned := owned_part(request, name)):
            return _read_part(found, frame, *owned)
        place, end = read_place(request, name, is_near=cue == "place")
        if closing := None if verb else closing_verb(request, end):
            verb, lead, end = None if request.at(end, "located") else closing, closing, closing.end
        is_origin = cue == "preposition" and not (found.topic.is_local or request.at(start, "of"))
        return found.add_place(frame, place, end, request.name(lead) if verb or is_origin else None)
    options, is_either = options_at(request, request.skip(after, "article", "modal"), is_denied=frame.is_negated)
    is_either |= _are_names(request, options) and request.before(options[0].start, "modal") is None
    if (
        not options
        or request.at(options[0].start, "vague", "person") == options[-1].end
        or found.is_subject(options[0])
    ):
        is_enabled = verb and request.before(verb.start, "enabling") is not None  # "towers you can sleep in"
        return found.add(
            frame, [Feature(name=request.name(lead))] if is_enabled else [], options[-1].end if options else after
        )
    if _is_limited(found, options[0]) and (
        end_of_limit := read_limit(found, frame, options[0].end, options[0], is_linked=True)
    ):
        return end_of_limit
    last, attribute = options[-1], request.name(lead) if verb or request.at(start, "by") else ""
    if not verb and (earlier := _earlier_verb(found, frame, request.name(lead))):
        attribute = earlier
    if "verb_last" in request.grammar.traits and last.end > last.start + 1 and closing_verb(request, last.end - 1):
        options[-1], attribute = (
            TokenSpan(last.start, last.end - 1),
            f"{request.written(last.end - 1)} {request.name(lead)}",
        )
    is_telling = request.at(start, "telling_preposition") and not (
        request.is_name(last.start) or request.is_quoted(last.start) or request.before(last.end, "governing")
    )
    criteria: list[Criterion]
    if request.word(last.start) == ADDRESS:  # "not on example.com"
        criteria = [Value(attribute="link", field="link", value=request.name(each)) for each in options]
    elif cue == "place" or (not verb and is_telling):  # "near the sea", "under repair"
        words = request.name(TokenSpan(lead.start, options[0].start))
        names = (request.name(each) if is_verb(request, each) else f"{words} {request.name(each)}" for each in options)
        criteria = [Feature(name=name) for name in names]
    else:
        values = completed(request, options, [_without_suffix(request, each) for each in options])
        criteria = [Value(attribute=attribute, value=value) for value in values]
    is_bare = not (frame.is_marked or verb is None or is_verb(request, verb))
    frame = replace(frame, cues=frame.cues | {"or"}) if _goes_on_listing(found, frame, start, options) else frame
    return found.add(frame, criteria, last.end, is_either=is_either, is_bare=is_bare)


def _read_state(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int:
    is_dated = period_at(found.request, words.end)  # "in service since 1985"
    limited = read_limit(found, frame, words.end, words, is_linked=True) if is_dated else None
    return limited or found.add(frame, [Feature(name=found.request.name(words))], words.end)


def _whole_of_part(found: PhraseFindings, start: int) -> TokenSpan | None:
    """The place to search for "north Leeds" or "the south of France". The part stays a demand of its own."""
    request = found.request
    side = request.skip(start, "definite")
    after = request.at(side, "compass") if found.is_searched and not request.is_name(side) else None
    whole = place_at(request, request.skip(after, "of")) if after else None
    written = place_at(request, start)
    is_name = written is not None and is_known_place(request, written)  # "south africa"
    return whole if whole and not is_name and is_known_place(request, whole) else None


def _read_part(found: PhraseFindings, frame: Frame, owner: TokenSpan, start: int) -> int:
    """A part of a town is a value of its own, or else all of the town would match."""
    request = found.request
    options, is_either = options_at(request, start, is_denied=frame.is_negated)
    if not frame.is_negated:
        found.add_place(frame, read_place(request, owner)[0], start)
    end = options[-1].end if options else start
    if (milieu := request.before(end, "milieu")) is not None:  # "Lyon's food scene" is no part of the town
        if milieu > start:
            found.demands.append(
                Demand(Value(value=request.name(TokenSpan(start, milieu))), TokenSpan(start, end), True)
            )
        return end
    names = completed(request, options, [_without_suffix(request, each) for each in options]) if options else []
    return found.add(frame, [Value(value=name) for name in names], end, is_either=is_either)


def _goes_on_listing(found: PhraseFindings, frame: Frame, start: int, options: Sequence[TokenSpan]) -> bool:
    """Books "by Jane Austen and by George Eliot" are by either, too."""
    request, last = found.request, found.just_before(frame)
    if not (last and frame.cues == {"and"} and request.at(frame.start, "but") is None and _are_names(request, options)):
        return False
    tests = [] if isinstance(last.criterion, Order | Not) else tests_in(last.criterion)
    are_names = bool(tests) and all(isinstance(each, Value) and each.value[0].isupper() for each in tests)
    return are_names and request.word(start) in request.words[last.span.start : last.span.end] and frame.end == start


def _are_names(request: RequestText, options: Sequence[TokenSpan]) -> bool:
    """Books "by Jane Austen and George Eliot" are by either."""
    return bool(options) and all(request.is_proper_name(each.start) for each in options)


def _earlier_verb(found: PhraseFindings, frame: Frame, preposition: str) -> str:
    """The second "by" of "signed by France but not by Spain" has the verb of the first."""
    last = found.just_before(frame)
    attribute = getattr(last.criterion, "attribute", "") if last and frame.has("and", "or") else ""
    return attribute if attribute.endswith(f" {preposition}") else ""


def _is_limited(found: PhraseFindings, words: TokenSpan) -> bool:
    """As in "at a price under 50", "at an altitude above 700 m" and "for ages 8-12"."""
    request = found.request
    limit = limit_at(request, after_links(request, words.end))
    if limit is None or limit.noun or limit.is_year:
        return False
    if request.is_proper_name(words.start) and request.before(words.start, "indefinite") is None:
        return False
    is_measured = request.before(words.start, "indefinite", "of") is not None and limit.quantity.dimension != "money"
    is_spanned = (
        not (limit.quantity.unit or limit.quantity.per or is_sum(request, limit)) and limit.start in request.quantities
    )
    return bool(field_named(request, words)) or found.is_column(words) or is_measured or is_spanned


def _without_suffix(request: RequestText, words: TokenSpan) -> str:
    """The "area" of "the Mill Street area" is on no page."""
    suffix = request.before(words.end, "place_suffix", "page_part", "page_table")
    is_spare = suffix is not None and suffix > words.start and not request.is_name(suffix)
    return request.name(TokenSpan(words.start, suffix) if suffix and is_spare else words)


def is_placed(found: PhraseFindings, position: int) -> bool:
    """Whether a place with its preposition starts here."""
    after = found.request.at(position, "in", "place", "outside", "origin")
    return after is not None and _place_after(found, position, after, has_verb=False) is not None


def _place_after(found: PhraseFindings, start: int, after: int, *, has_verb: bool) -> TokenSpan | None:
    request = found.request
    is_cue = request.at(start, "in", "place", "outside") is not None
    is_loose_cue = request.at(start, "origin") or (
        found.topic.is_local and request.is_name(request.skip(after, "article"))
    )
    name = place_at(request, after) if is_cue or is_loose_cue else None
    if name is None or (not found.is_searched and _names_something_else(request, name, has_article=name.start > after)):
        return None
    if is_known_place(request, name, must_be_large=not (is_cue or found.is_searched) and bool(request.at(start, "of"))):
        # "In the Berlin Marathon" only starts like a place.
        rest = request.skip(name.end, "place_suffix")
        goes_on = name.start > after and request.is_content(rest) and words_at(request, name.start).end > rest
        return None if goes_on and not request.at(rest, "remote") else name
    is_bare = name.start == after and is_cue and not has_verb and not is_term(request, name)
    # A village that the gazetteer lacks may be typed in small letters, but so may "schools in category A".
    is_village = (
        found.topic.is_local
        and request.written(*name).islower()
        and not request.grammar.labels.at(request.words, after)
    )
    return (
        name
        if is_bare and found.is_searched and (request.is_name(name.start) or is_village or request.shouts)
        else None
    )


def _names_something_else(request: RequestText, name: TokenSpan, *, has_article: bool) -> bool:
    """On a list, "in ward 6" and "in the York Minster League" are values, though the gazetteer has a word of each."""
    limit = limit_at(request, name.end)
    is_bare = limit and not (limit.relation or limit.quantity.unit or limit.odd_unit or limit.noun)
    if limit and is_bare and limit.quantity.value < _LEAST_POSTCODE:
        return True
    return has_article and only_starts_like_place(request, name)


def read_bare_place(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int | None:
    """As in "used cars, Leeds" and "except India"."""
    request = found.request
    name = None if frame.has("having") or is_verb(request, words) else place_at(request, words.start)
    if name is None or request.skip(name.end, "place_suffix") < words.end or not is_known_place(request, name):
        return None
    if (
        request.is_content(rest := request.skip(name.end, "place_suffix"))
        and frame.has("copula")
        and not starts_limit(request, rest)
    ):
        return None  # "are EU or NATO members"
    if not request.is_name(name.start) and not request.shouts and (frame.has("copula") or not found.is_searched):
        return None  # "that are free"
    found.bare_place = None if frame.is_marked else name
    return found.add_place(frame, *read_place(request, name))
