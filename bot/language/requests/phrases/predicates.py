"""Phrases with a subject of their own: "whose status is open", "price isn't over 50", "pets not allowed"."""

from dataclasses import replace

from bot.language.criteria import Criterion, Feature, FreeText, Period, Value
from bot.language.requests.limits.numbers import comparison_at
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.phrases.findings import PhraseFindings
from bot.language.requests.phrases.frames import Frame, frame_at
from bot.language.requests.phrases.measures import read_limit
from bot.language.requests.phrases.prepositions import read_bare_place, read_preposition
from bot.language.requests.syntax import is_verb, options_at, starts_limit, words_at
from bot.language.requests.text import RequestText, TokenSpan


def read_predicate(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int | None:
    request, has_colon = found.request, found.request.word(words.end) == ":"
    inner = frame_at(request, words.end + has_colon)
    if has_colon and request.is_stop(words.end + 1):  # a heading: "Requirements:"
        return words.end
    if end := _read_inverted(found, frame, words, inner):
        return end
    if not (request.is_free(words.end) and (has_colon or _joins(request, frame, words, inner))):
        return None
    frame = replace(frame, is_negated=frame.is_negated != inner.is_negated)
    if (over := request.at(inner.end, "over")) and request.holds(words, "date_noun"):  # "whose deadline hasn't passed"
        field = field_named(request, TokenSpan(words.end - 1, words.end))
        return found.add(frame, [Period(attribute=request.name(words), field=field, last=-1)], over)
    end = read_limit(found, frame, inner.end, words, is_linked=True) or read_preposition(found, frame, inner.end, words)
    options, is_either = options_at(request, inner.end)
    if end or not options:
        return end
    if field_named(request, words) == "location" and (end := read_bare_place(found, frame, options[0])):
        found.bare_place = None
        return end
    name = request.name(words)
    criteria: list[Criterion]
    if request.holds(options[0], "than") or comparison_at(request, inner.end)[0]:  # "is higher than the budget"
        end = request.clause_end(inner.end)
        return found.add(
            frame, [FreeText(text=request.name(TokenSpan(words.start, end)))], end, is_bare=not frame.is_marked
        )
    if request.at(inner.end, "allowed") or not (has_colon or inner.has("copula", "except")):
        criteria = [Feature(name=f"{name} {request.name(each)}") for each in options]
    elif request.is_proper_name(words.start) and is_verb(request, options[0]) and frame.has("whose"):
        criteria = [Value(attribute=request.name(each), value=name) for each in options]  # "where Dutch is spoken"
    elif _is_role(request, words, inner.end):
        criteria = [Value(attribute=request.name(each), value=name) for each in options]  # "Dutch is a language"
    else:
        criteria = [Value(attribute=name, value=request.name(each)) for each in options]
    is_remark = isinstance(criteria[0], Value) and not (frame.is_marked or inner.has("must"))  # "the price is wrong"
    return found.add(frame, criteria, options[-1].end, is_either=is_either, is_bare=is_remark)


def _read_inverted(found: PhraseFindings, frame: Frame, name: TokenSpan, inner: Frame) -> int | None:
    """Read the question "which films was Ida Quill the writer of"."""
    request, role = found.request, words_at(found.request, inner.end)
    is_role = request.before(inner.end, "definite", "indefinite") is not None and not request.is_name(role.start)
    if not (frame.has("copula") and request.is_proper_name(name.start) and is_role and role.end > role.start):
        return None
    end = request.at(role.end, "of", "preposition", "in")
    if end is None or not request.is_break(end) or inner.has("and", "or", "having"):
        return None
    value = Value(attribute=request.name(role), value=request.name(name))
    return found.add(replace(frame, is_negated=frame.is_negated != inner.is_negated), [value], end)


def _is_role(request: RequestText, words: TokenSpan, position: int) -> bool:
    """Whether the name comes first and its attribute second: "where Dutch is the main language"."""
    if request.before(position, "indefinite") is not None:
        return request.is_name(words.start)
    is_named = request.is_proper_name(words.start) and not field_named(request, words)
    return is_named and request.before(position, "definite") is not None and not request.is_name(position)


def _joins(request: RequestText, frame: Frame, words: TokenSpan, inner: Frame) -> bool:
    """Whether the small words after `words` say something of them, and not of what is sought."""
    position = words.end
    if frame.has("having") and inner.has("except") and request.before(inner.end, "than") is not None:
        return True  # "with a status other than closed"
    if not request.at(position, "copula", "negation", "modal") or request.at(position, "wish_after", "still_open"):
        return False
    if request.at(inner.end, "over") and request.holds(words, "date_noun"):
        return True
    if inner.has("having") or (inner.has("copula") and frame.has("having")):  # "which hotels with a pool are open"
        return False
    is_limit = starts_limit(request, inner.end) and (field_named(request, words) or frame.has("whose"))
    is_denied = inner.is_negated and (request.is_participle(inner.end) or request.at(inner.end, "allowed"))
    return bool(inner.has("copula") or is_denied or is_limit)
