"""Where a request looks: "Madrid", "Leeds or York", "Bristol and around", "Lyon (within 30 km)"."""

import re
from collections.abc import Iterator

from bot.language.gazetteer import Level, key_of
from bot.language.places import Name, place_names
from bot.language.quantities.amounts import unit_named
from bot.language.requests.limits import LOWER, distance_end, find_limits
from bot.language.requests.text import RequestText, Span
from bot.language.requests.topics import Topic

_LONGEST_PLACE = 14  # tokens
_CLOSES_NAME = (
    *("place", "wish", "purpose", "negation", "only", "courtesy", "change", "also", "filler", "anywhere"),
    *("deal", "opener", "asking", "joiner"),
)


def take_place(request: RequestText, topic: Topic, start: int = 0) -> str | None:
    """The likeliest of the phrases after "in" or "near". `start` is where the request proper starts."""
    candidates = []
    for cue in request.find("place", "place_of_name"):
        is_cue = request.at(cue.start, "place") or (topic.is_local and request.is_proper_name(cue.end))
        name = place_at(request, cue.end) if is_cue and request.before(cue.start, "negation") is None else None
        if name is None:
            continue
        is_inside = request.at(cue.start, "inside", "place_of_name") == cue.end
        is_known, is_name = bool(_names(request, name)), any(map(request.is_name, range(*name)))
        # A village that the gazetteer lacks may be typed in small letters, but so may "courses in pottery".
        is_bare = name.start == cue.end  # with no article, which "near the park" has
        if is_name or (is_known and is_inside) or (is_bare and (is_known or topic.is_local)):
            rank = (cue.start >= start, is_known, is_name, is_inside, cue.start if topic.is_generic else -cue.start)
            candidates.append((rank, cue.start, name, is_inside))
    is_in_town = any(is_inside and not _is_country(request, name) for *_, name, is_inside in candidates)
    if not is_in_town and (radius := _take_radius(request)):
        return radius
    if not candidates:
        return None
    _, first, name, is_inside = max(candidates)
    place = take_name(request, name, is_near=not is_inside)
    request.take(request.skip_back(first, "located"), name.start)
    return place


def take_name(request: RequestText, name: Span, is_near: bool = False) -> str:
    """The place as a brief keeps it, with what widens it: "and around", "or remote"."""
    place, end = _with_capitals(request, name), request.skip(name.end, "place_suffix")
    if is_near or request.at(end, "around"):
        place, end = _around(request, name), request.skip(end, "around")
    if (joined := request.at(end, "joiner")) and (remote := request.at(joined, "remote")):
        place, end = f"{place} {request.written(end, remote)}", remote
    request.take(name.start, end)
    return place


def _around(request: RequestText, name: Span) -> str:
    """Widen a town, but not the Europe of "around Europe"."""
    widening = [] if _is_country(request, name) else request.lexicon.words("request", "around", request.language)[:1]
    return " ".join([_with_capitals(request, name), *widening])


def _is_country(request: RequestText, name: Span) -> bool:
    return any(found.spots[0].level <= Level.COUNTRY for found in _names(request, name))


def _take_radius(request: RequestText) -> str | None:
    """Read "within 30 km of Madrid". A time of travel can't be tested, so only its place is taken from it."""
    for limit in find_limits(request, None):
        start = distance_end(request, limit)
        name = place_at(request, start) if start and start > limit.end and limit.relation not in LOWER else None
        if name is None or not _names(request, name) or (name.start != start and not request.is_name(name.start)):
            continue
        if limit.quantity.dimension == "length" and limit.top is None:
            place = f"{_with_capitals(request, name)} ({request.written(limit.start, limit.end)})"
            request.take(limit.start, name.end)
            return place
        return _around(request, name)
    return None


def take_bare_place(request: RequestText, topic: Topic, noun: Span | None, start: int) -> str | None:
    """Read a place that has no "in": "flats Madrid", "Berlin startups", "used cars, Leeds"."""
    for name in _bare_spans(request, topic, noun, start):
        written = request.written(*name)
        long_names = [found for found in _names(request, name) if " " in found.key]
        if any(
            key_of(written).startswith(found.key)
            for found in [*place_names(request.lexicon).in_prose(written), *long_names]
        ):
            return take_name(request, name)
    return None


def _bare_spans(request: RequestText, topic: Topic, noun: Span | None, start: int) -> Iterator[Span]:
    if noun and (topic.is_local or topic.is_generic):
        if name := place_at(request, request.skip(noun.end, "deal")):
            yield name
        first = next(
            (n for n in range(start, noun.start) if request.is_free(n) and not request.at(n, "quality")), noun.start
        )
        for end in range(min(noun.start, first + 4), first, -1):
            if [found.key for found in _names(request, Span(first, end))] == [key_of(request.written(first, end))]:
                yield Span(first, end)
    for clause in request.clauses():
        if clause.start > start and (name := place_at(request, clause.start)) and request.is_break(name.end):
            yield name


def _names(request: RequestText, span: Span) -> tuple[Name, ...]:
    written = request.written(*span)
    return place_names(request.lexicon).find(written.upper() if request.at(span.start, "place_initials") else written)


def place_at(request: RequestText, start: int) -> Span | None:
    """The name of a place, or of several, that starts here: "the Madrid area", "Austin, TX", "Leeds or York"."""
    start = request.skip(start, "place_prefix")
    after = request.at(start, "article")
    if after and not (request.is_name(start) and request.is_name(after)):
        start = start if "articles_in_names" in request.grammar.traits else request.skip(after, "place_prefix")
    end = _name_end(request, start)
    if end == start or not request.word(start).isalpha() or _is_no_place(request, Span(start, end)):
        return None
    while end - start < _LONGEST_PLACE and (more := _next_name(request, end)):
        end = more.end
    suffix = request.before(end, "place_suffix")
    return Span(start, end if suffix is None or suffix <= start or request.is_proper_name(suffix) else suffix)


def _next_name(request: RequestText, end: int) -> Span | None:
    """The name that goes on a list of places after a comma or a joiner."""
    after_comma = end + (request.word(end) == ",")
    joined = request.at(after_comma, "joiner")
    start = request.skip(joined, "inside") if joined else after_comma
    name = Span(start, _name_end(request, start))
    if start == end or name.end == start or _is_no_place(request, name) or request.at(end, "around"):
        return None
    if request.grammar.labels.at(request.words, start) or request.at(start, "quality", "feature", "remote"):
        return None
    if request.is_name(start):
        return name if joined or _names(request, name) or request.written(*name).isupper() else None
    is_plain = next(place_names(request.lexicon).in_prose(request.written(*name)), None) is not None
    return name if (is_plain or len(request.written(*name)) == 2) and not request.is_name(end - 1) else None


def _name_end(request: RequestText, start: int) -> int:
    end, is_written_as_name = start, request.is_name(start)
    for position in range(start, start + _LONGEST_PLACE):
        word = request.word(position)
        if request.is_break(position) or word[:1].isdigit() or request.grammar.comparisons.at(request.words, position):
            break
        is_name = request.is_name(position) and len(word) > 1
        if request.at(position, "name_particle") and not request.at(position, "deal"):
            continue  # it counts only if more of the name follows
        if request.at(position, *_CLOSES_NAME) and not (is_name and position == start):
            break
        if (
            position > start
            and not request.is_name(position)
            and not _goes_on(request, Span(start, position), is_written_as_name)
        ):
            break
        if word[:1].isalpha() or (word == "." and request.word(position - 2) == "."):
            end = position + 1
    return end


def _goes_on(request: RequestText, name: Span, is_written_as_name: bool) -> bool:
    """Whether the word in small letters after a name is a part of it."""
    position = name.end
    if request.glued(position) or request.at(position, "place_suffix"):
        return True
    if is_written_as_name or request.at(position, "quality", "feature"):
        return False
    shorter = [found.key for found in _names(request, name)]
    longer = [found.key for found in _names(request, Span(name.start, position + 1))]
    ends_here = bool(shorter) and shorter[-1].endswith(request.word(position - 1)) and longer[: len(shorter)] == shorter
    return not ends_here or any(
        len(found.key) > len(shorter[-1]) and found.key.startswith(shorter[-1])
        for found in _names(request, Span(name.start, min(len(request), position + 4)))
    )


def _is_no_place(request: RequestText, name: Span) -> bool:
    """No place is named by "in good condition", "in English", "in marketing" or "near me"."""
    start = request.skip(name.start, "article")
    if request.at(start, "not_a_place", "field_of_work") == name.end:
        return True
    if request.is_proper_name(name.end - 1):
        return request.before(name.end, "field_of_work") is not None and not _names(request, name)
    if name.end - name.start < 3 and unit_named(request.written(*name), request.lexicon):
        return True
    is_named = any(found.key.endswith(request.words[name.end - 1]) for found in _names(request, name))
    return request.before(name.end, "not_a_place", "field_of_work") is not None and not is_named


def _with_capitals(request: RequestText, name: Span) -> str:
    """The place as written, with capitals if it was typed in one case."""
    written = request.written(*name)
    if not (written.islower() or request.shouts):
        return written
    small = {word for concept in ("name_particle", "joiner") for word in request.lexicon.words("request", concept)}
    initials = request.lexicon.words("request", "place_initials")
    words = re.split("([ .-])", written.lower())
    capitals = [word if index and word in small else word.capitalize() for index, word in enumerate(words)]
    is_state = len(words) > 2 and words[-3].endswith(",") and len(words[-1]) == 2
    return "".join(
        word.upper() if word.lower() in initials or (is_state and index == len(words) - 1) else word
        for index, word in enumerate(capitals)
    )
