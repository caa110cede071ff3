"""Where a request looks: "Madrid", "Leeds or York", "Bristol and around", "Lyon (within 30 km)"."""

import re

from bot.language.gazetteer import Level, key_of
from bot.language.places import Name, place_names
from bot.language.quantities.amounts import unit_named
from bot.language.requests.limits.numbers import comparison_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.terms import IDIOM, WordPart, vocabulary_of

_LONGEST_PLACE = 14  # tokens
_SIZABLE = 50_000  # people. A smaller town's name, typed in small letters, is more likely a word


def is_known_place(request: RequestText, name: TokenSpan, *, must_be_large: bool = False) -> bool:
    """Whether the gazetteer has it, and it is not as likely a word: "Rust", "reading"."""
    ends = (n for n in range(name.start + 1, name.end) if request.at(n, "and", "or") or request.word(n) == ",")
    name = TokenSpan(name.start, next(ends, name.end))  # the first of several decides
    found = _names(request, name)
    if not found or found[0].fragment:
        return False
    starts = {name.start, min(request.skip(name.start, "article"), name.end - 1)}
    if not any(key_of(request.written(start, name.end)).startswith(key_of(found[0].written)) for start in starts):
        return False
    if len(found[0].key) <= 2 and found[0].key not in request.lexicon.words("request", "place_initials"):
        return False  # some province's code
    if is_term(request, name, must_be_whole=True) and not is_country(request, name):  # Stockport is no compound
        return False
    spot = found[0].spots[0]
    is_written_as_name = any(map(request.is_proper_name, range(*name)))
    if must_be_large:  # "moons of Jupiter" are not in Florida
        return spot.level < Level.TOWN or spot.population >= 2 * _SIZABLE
    return is_written_as_name or spot.population >= _SIZABLE or spot.level <= Level.COUNTRY or " " in found[0].key


def only_starts_like_place(request: RequestText, name: TokenSpan) -> bool:
    """Whether more of a name follows the last place in it."""
    found = _names(request, name)
    after = key_of(request.written(*name)).rpartition(found[-1].key)[2].split() if found else []
    suffixes = request.lexicon.words("request", "place_suffix", request.language)
    is_region = len(after) == 1 and after[0] in suffixes
    return bool(after) and request.is_proper_name(name.end - 1) and not is_region


def owned_part(request: RequestText, name: TokenSpan) -> tuple[TokenSpan, int] | None:
    """The town of "Leeds's north ward" and where its part starts, if the gazetteer knows only the town."""
    mark = next((n for n in range(name.start + 1, name.end) if request.words[n : n + 2] == ["'", "s"]), None)
    if mark is None or not request.is_content(mark + 2):
        return None
    owner, part = TokenSpan(name.start, mark), TokenSpan(mark + 2, name.end)
    is_one_name = any(len(found.key) > len(key_of(request.written(*owner))) for found in _names(request, name)[:1])
    if is_one_name or not is_known_place(request, owner) or (part.start < part.end and is_known_place(request, part)):
        return None
    return owner, part.start


def is_term(request: RequestText, name: TokenSpan, *, must_be_whole: bool = False) -> bool:
    """Whether the word files know the words as something else: "Python", "marketing"."""
    wording = vocabulary_of(request.lexicon).read(request.written(*name))
    terms = (term for term in wording.terms if term.part is WordPart.WHOLE or not must_be_whole)
    return any(term.concept != IDIOM and term.end - term.start == len(wording.words) for term in terms)


def read_place(request: RequestText, name: TokenSpan, is_near: bool = False) -> tuple[str, int]:
    """The place as a brief keeps it, with what widens it ("and around", "or remote"), and the position after it."""
    place, end = _with_capitals(request, name), request.skip(name.end, "place_suffix")
    if is_near or request.at(end, "around"):
        place, end = _around(request, name), request.skip(end, "around")
    if (joined := request.at(end, "or", "and")) and (remote := request.at(joined, "remote")):
        place, end = f"{place} {request.written(end, remote)}", remote
    return place, end


def within(request: RequestText, name: TokenSpan, distance: TokenSpan) -> str:
    return f"{_with_capitals(request, name)} ({request.written(*distance)})"


def _around(request: RequestText, name: TokenSpan) -> str:
    """Widen a town, but not the Europe of "around Europe"."""
    widening = [] if is_country(request, name) else request.lexicon.words("request", "around", request.language)[:1]
    return " ".join([_with_capitals(request, name), *widening])


def is_country(request: RequestText, name: TokenSpan) -> bool:
    return any(found.spots[0].level <= Level.COUNTRY for found in _names(request, name))


def bare_place(request: RequestText, phrase: TokenSpan, noun: TokenSpan) -> TokenSpan | None:
    """A place with no "in", beside the noun of a subject: "flats Madrid", "Berlin startups"."""
    before = [TokenSpan(phrase.start, end) for end in range(min(noun.start, phrase.start + 4), phrase.start, -1)]
    is_name = request.is_name(phrase.start) or request.text.islower() or request.shouts
    for name in (TokenSpan(noun.end, phrase.end), *(before if is_name else ())):
        written = request.written(*name) if name.start < name.end else ""
        names = [*place_names(request.lexicon).in_prose(written), *(_names(request, name) if " " in written else ())]
        if any(found.key == key_of(written) for found in names):
            return name
    return None


def _names(request: RequestText, span: TokenSpan) -> tuple[Name, ...]:
    written = request.written(*span)
    return place_names(request.lexicon).find(written.upper() if request.at(span.start, "place_initials") else written)


def place_at(request: RequestText, start: int) -> TokenSpan | None:
    """The name of a place, or of several, that starts here: "the Madrid area", "Austin, TX", "Leeds or York"."""
    start = request.skip(start, "place_prefix")
    after = request.at(start, "article")
    if after and not (request.is_name(start) and request.is_name(after)):
        start = start if "articles_in_names" in request.grammar.traits else request.skip(after, "place_prefix")
    end = _name_end(request, start)
    if end == start or not request.word(start).isalpha() or _is_no_place(request, TokenSpan(start, end)):
        return None
    while end - start < _LONGEST_PLACE and (more := _next_name(request, end)):
        end = more.end
    suffix = request.before(end, "place_suffix")
    return TokenSpan(start, end if suffix is None or suffix <= start or request.is_proper_name(suffix) else suffix)


def _next_name(request: RequestText, end: int) -> TokenSpan | None:
    """The name that goes on a list of places after a comma or a joiner."""
    after_comma = end + (request.word(end) == ",")
    joined = request.at(after_comma, "or", "and")
    start = request.skip(joined, "in", "definite") if joined else after_comma
    name = TokenSpan(start, _name_end(request, start))
    if start == end or name.end == start or _is_no_place(request, name) or request.at(end, "around"):
        return None
    if request.grammar.labels.at(request.words, start) or request.at(start, "feature", "remote"):
        return None
    if request.is_name(start):
        return name if joined or _names(request, name) or request.written(*name).isupper() else None
    is_plain = next(place_names(request.lexicon).in_prose(request.written(*name)), None) is not None
    return name if (is_plain or len(request.written(*name)) == 2) and not request.is_name(end - 1) else None


def _name_end(request: RequestText, start: int) -> int:
    end, is_written_as_name = start, request.is_name(start)
    for position in range(start, start + _LONGEST_PLACE):
        word = request.word(position)
        if request.is_break(position) or word[:1].isdigit() or comparison_at(request, position)[0]:
            break
        is_name = request.is_name(position) and len(word) > 1
        if request.at(position, "name_particle") and not request.at(position, "deal"):
            if position > start and period_at(request, position):
                break
            continue  # it counts only if more of the name follows
        if request.closes(position) and not (is_name and position == start):
            break
        if (
            position > start
            and not request.is_name(position)
            and not _goes_on(request, TokenSpan(start, position), is_written_as_name)
        ):
            break
        if word[:1].isalpha() or (word == "." and request.word(position - 2) == "."):
            end = position + 1
    return end


def _goes_on(request: RequestText, name: TokenSpan, is_written_as_name: bool) -> bool:
    """Whether the word in small letters after a name is a part of it."""
    position = name.end
    if request.glued(position) or request.at(position, "place_suffix"):
        return True
    if is_written_as_name or request.at(position, "feature") or request.is_participle(position):
        return False
    shorter = [found.key for found in _names(request, name)]
    longer = [found.key for found in _names(request, TokenSpan(name.start, position + 1))]
    ends_here = bool(shorter) and shorter[-1].endswith(request.word(position - 1)) and longer[: len(shorter)] == shorter
    return not ends_here or any(
        len(found.key) > len(shorter[-1]) and found.key.startswith(shorter[-1])
        for found in _names(request, TokenSpan(name.start, min(len(request), position + 4)))
    )


def _is_no_place(request: RequestText, name: TokenSpan) -> bool:
    """No place is named by "in good condition", "in English", "in euros" or "near me"."""
    if request.at(request.skip(name.start, "article"), "not_a_place") == name.end or period_at(request, name.start):
        return True
    if request.is_proper_name(name.end - 1):
        return False
    if name.end - name.start < 3 and unit_named(request.written(*name), request.lexicon):
        return not (request.is_name(name.start) and _names(request, name))
    is_named = any(found.key.endswith(request.words[name.end - 1]) for found in _names(request, name))
    return request.before(name.end, "not_a_place", "feature") is not None and not is_named


def _with_capitals(request: RequestText, name: TokenSpan) -> str:
    """The place as written, with capitals if it was typed in one case."""
    written = request.written(*name)
    if not (written.islower() or request.shouts):
        return written
    concepts = ("name_particle", "and", "or", "when")
    small = {word for concept in concepts for word in request.lexicon.words("request", concept)}
    initials = request.lexicon.words("request", "place_initials")
    words = re.split("([ .-])", written.lower())
    capitals = [word if index and word in small else word.capitalize() for index, word in enumerate(words)]
    is_state = len(words) > 2 and words[-3].endswith(",") and len(words[-1]) == 2
    return "".join(
        word.upper() if word.lower() in initials or (is_state and index == len(words) - 1) else word
        for index, word in enumerate(capitals)
    )
