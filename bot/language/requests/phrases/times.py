"""Phrases that limit a date or a time of day, and what tells them from limits on numbers."""

from bot.language.criteria import Feature, FreeText, Hours, Mention, Range, Value
from bot.language.requests.limits.hours import hours_at
from bot.language.requests.limits.numbers import IN_TIME, Limit
from bot.language.requests.limits.periods import Dated, period_at
from bot.language.requests.limits.ranges import bounded, field_named
from bot.language.requests.phrases.findings import PhraseFindings
from bot.language.requests.phrases.frames import Frame
from bot.language.requests.phrases.values import add_words
from bot.language.requests.syntax import (
    closing_verb,
    is_feature,
    is_verb,
    words_at,
)
from bot.language.requests.text import RequestText, TokenSpan

_DATE_FIELDS = ("year", "date", "deadline", "availability")
_PARTS_OF_DAY = {"morning": (300, 719), "afternoon": (720, 1079), "evening": (1020, 1439)}  # minutes
_ROUND_SUM = 50  # a price is far more often a multiple of this than a year is
_EARLIEST_YEAR, _EARLIEST_BARE_YEAR = 100, 1800


def add_odd_time(found: PhraseFindings, frame: Frame, limit: Limit, words: TokenSpan | None) -> int:
    """A time such as "before 500 BC" is no date that a criterion can hold."""
    request = found.request
    if words and _is_early_year(request, limit):
        plain = Range(attribute=request.name(words), field="year")
        return found.add(frame, [bounded(plain, IN_TIME[limit.relation], limit.quantity.value)], limit.end)
    said = TokenSpan(words.start if words else limit.start, words_at(request, limit.end).end)
    return found.add(frame, [FreeText(text=request.name(said))], said.end)


def read_hours(found: PhraseFindings, frame: Frame, start: int, words: TokenSpan | None) -> int | None:
    request = found.request
    if not (timed := hours_at(request, start)):
        return None
    hours, end = timed
    if words and request.at(words.start, "open"):  # that is about opening hours, which are no one time
        return found.add(frame, [Feature(name=request.name(TokenSpan(words.start, end)))], end)
    if words and is_feature(request, words):
        add_words(found, frame, [words])
        frame, words = Frame(words.end, words.end), None
    return found.add(frame, [hours.model_copy(update={"attribute": request.name(words) if words else ""})], end)


def read_part_of_day(found: PhraseFindings, frame: Frame, verb: TokenSpan | None = None) -> int | None:
    """A list may give the hour, or else the very word."""
    request = found.request
    start = request.skip(request.skip(verb.end if verb else frame.end, "when"), "article")
    part, end = request.cue_at(start, *_PARTS_OF_DAY)
    if not (part and request.closes(end)) or request.is_proper_name(start) or (verb and frame.is_possessive):
        return None
    if frame.is_negated or (verb and request.at(verb.start, "open")):  # opening hours are no one time
        return found.add(frame, [Feature(name=request.name(TokenSpan(verb.start if verb else start, end)))], end)
    earliest, latest = _PARTS_OF_DAY[part]
    hours = Hours(attribute=request.name(verb) if verb else "", earliest=earliest, latest=latest)
    return found.add(frame, [hours, Mention(words=part)], end, is_either=True)


def read_dated_name(
    found: PhraseFindings, frame: Frame, start: int, dated: Dated, words: TokenSpan | None
) -> int | None:
    """The years of "in the 1953 Flood" and "of the 1920-1940 series" are a part of a name."""
    request = found.request
    first = request.at(request.skip(start, "when"), "definite")
    rest = words_at(request, dated.end)
    if first not in request.quantities or first is None or rest.end == rest.start or found.topic.is_dated:
        return None
    is_name = request.is_proper_name(rest.start) or (dated.has_direction and not request.at(rest.start, "stretch"))
    if not is_name or (words and not is_verb(request, words)):
        return None
    return found.add(frame, [Value(value=request.name(TokenSpan(first, rest.end)))], rest.end)


def _is_early_year(request: RequestText, limit: Limit) -> bool:
    """As in "founded before 900", which is too short to be known for a year by itself."""
    is_bare = not (limit.quantity.unit or limit.noun or limit.top or request.is_content(limit.end))
    return is_bare and limit.quantity.value >= _EARLIEST_YEAR


def is_date(found: PhraseFindings, frame: Frame, dated: Dated, limit: Limit, words: TokenSpan | None) -> bool:
    """Whether "from 2000" is a year, or a number."""
    request, field = found.request, field_named(found.request, words)
    if dated.is_sure or field in _DATE_FIELDS:
        return True
    if words and (field or is_verb(request, words) or request.holds(words, "date_noun")):
        return not field
    ends = [each.value for each in (limit.quantity, limit.top) if each]
    is_round, is_priced = (
        all(end % _ROUND_SUM == 0 for end in ends),
        found.topic.is_known and found.topic.money == "price",
    )
    if limit.top or limit.is_plain or request.at(limit.start, "between"):
        return not (is_round and (is_priced or (words is not None and frame.is_possessive)))
    return not is_round and min(ends) >= _EARLIEST_BARE_YEAR and (is_priced or not words)


def add_period(found: PhraseFindings, frame: Frame, dated: Dated, words: TokenSpan | None, is_linked: bool) -> int:
    request, end, period = found.request, dated.end, dated.period
    if dated.alone and not (found.topic.is_dated or words):
        period = dated.alone
    is_quality = words and frame.has("copula") and not is_verb(request, words) and not is_linked
    is_quality = is_quality or (frame.is_possessive and bool(period.weekdays) and not is_linked)
    if words and (is_quality or request.at(words.start, "open")) and (period.weekdays or period.months):
        # "Open on Sundays", "with music on Fridays" and "free in May" are no dates.
        return found.add(frame, [Feature(name=request.name(TokenSpan(words.start, end)))], end)
    if words and not (is_linked or _names_a_date(request, frame, dated, words)):
        add_words(found, frame, [words])
        frame, words = Frame(words.end, words.end), None
    periods = [period]
    while not dated.has_direction and (other := _next_year(request, end)):
        periods, end = [*periods, other.period], other.end
    if not words and (words := closing_verb(request, end)):
        end = words.end
    if words and request.at(words.start, "located") == words.end:
        words = None
    field = field_named(request, words) or ("year" if found.topic.is_dated and not (words or period.months) else "")
    names = {"attribute": request.name(words) if words else "", "field": field if field in _DATE_FIELDS else ""}
    return found.add(frame, [each.model_copy(update=names) for each in periods], end, is_either=True)


def _next_year(request: RequestText, position: int) -> Dated | None:
    """The next of "in 1900, 1910 or 1920"."""
    start = request.skip(position + (request.word(position) == ","), "or", "and")
    dated = period_at(request, start) if start > position and start in request.quantities else None
    return dated if dated and dated.period.first and dated.period.last else None


def _names_a_date(request: RequestText, frame: Frame, dated: Dated, words: TokenSpan) -> bool:
    if is_feature(request, words):
        return False
    if field_named(request, words) in _DATE_FIELDS or request.holds(words, "date_noun"):
        return True
    if is_verb(request, words) or request.is_participle(words.end - 1):
        return True
    # "Took office in 1950", but not "offer tours in 2027".
    is_idiom = words.end == words.start + 2 and (dated.has_direction or not request.is_plural(words.end - 1))
    return dated.has_direction if frame.is_possessive else words.end == words.start + 1 or is_idiom
