"""Phrases that limit a number, and which of the words before them say what they are on."""

from dataclasses import replace

from bot.language.criteria import Criterion, FreeText, Order, Period, Preference, Range
from bot.language.pages.fields import dimension_of
from bot.language.phrases import plain_words
from bot.language.requests.limits.numbers import IN_TIME, LOWER, Limit, afterthought_at, fits, limit_at
from bot.language.requests.limits.periods import DAYS_A_YEAR, period_at
from bot.language.requests.limits.ranges import as_range, bounded, field_named, is_sum, opposite, with_other_bound
from bot.language.requests.phrases.findings import PhraseFindings
from bot.language.requests.phrases.frames import Frame
from bot.language.requests.phrases.times import add_odd_time, add_period, is_date, read_dated_name, read_hours
from bot.language.requests.phrases.values import add_words
from bot.language.requests.place import is_known_place, place_at, read_place, within
from bot.language.requests.syntax import (
    after_links,
    is_feature,
    is_verb,
    may_be_verb,
    starts_limit,
    starts_verb,
    words_at,
)
from bot.language.requests.text import RequestText, TokenSpan

_LONGEST_LABEL = 8  # tokens
_WIDEST_RATIO = 10  # between two numbers that are on the same thing


def read_limit(
    found: PhraseFindings, frame: Frame, start: int, words: TokenSpan | None = None, *, is_linked: bool = False
) -> int | None:
    """`words` stand before the limit. `is_linked` says that an "is" joins the two."""
    request, linked = found.request, after_links(found.request, start)
    is_past = words is not None and is_verb(request, words) and not request.has_ending(words.end - 1, "gerund")
    dated = period_at(request, start, is_past=is_past) or period_at(request, linked, is_past=is_past)
    limit = limit_at(request, start) or limit_at(request, linked)
    if words is None or found.is_subject(words) or request.at(words.start, "suggestion") == words.end:
        words = None
    elif limit and request.at(words.start, "room_for") == limit.start:
        words, is_linked = TokenSpan(words.start, limit.start), True
    if end := read_hours(found, frame, start, words) or (dated and read_dated_name(found, frame, start, dated, words)):
        return end
    if dated and (limit is None or (limit.end <= dated.end and is_date(found, frame, dated, limit, words))):
        return add_period(found, frame, dated, words, is_linked)
    if limit is None or (limit.is_plain and not (limit.noun or words or is_sum(request, limit) or found.is_wishing)):
        return None
    is_hyphenated = limit.is_plain and limit.noun and request.word(limit.noun.start - 1) == "-"
    if is_hyphenated and field_named(request, TokenSpan(limit.end, limit.end + 1)) == "rating":  # "a 4-star rating"
        limit.relation, _, limit.end = afterthought_at(request, limit.end + 1)
    elif is_hyphenated and request.is_content(limit.end) and not field_named(request, limit.noun):
        return None  # "a two-thirds majority"
    if limit.relation in IN_TIME and not limit.is_year:
        return add_odd_time(found, frame, limit, words)
    if words and limit.noun and request.at(limit.noun.start, "weak_noun") and _starts_with_verb(request, frame, words):
        limit.noun = None
    is_linked = is_linked or (limit.start > start and request.at(start, "of", "from") is not None)
    if words and (frame.is_possessive or is_linked):
        _noun_as_unit(request, limit)
    if words and not is_linked:
        is_listed = request.word(words.start - 1) == "," and not (
            is_verb(request, words) or field_named(request, words) or (limit.adjective and limit.start == start)
        )
        is_its_verb = may_be_verb(request, words) and not (frame.is_possessive or is_listed)
        if is_its_verb and (limit.noun or (field_named(request, limit.adjective) and not field_named(request, words))):
            limit.verb, words = words, None  # "won 10 seats", "grow taller than 30 m"
        elif (limit.start > start and frame.is_possessive) or not _is_on(found, frame, limit, words):
            add_words(found, frame, [words])
            frame, words = Frame(words.end, words.end), None
    add_limit(found, frame, limit, _with_later_noun(found, limit, words))
    return _read_edition(found, limit.end)


def _with_later_noun(found: PhraseFindings, limit: Limit, words: TokenSpan | None) -> TokenSpan | None:
    """Gives the limit what follows it as its noun, if that is what it is on. Returns the `words` that still count."""
    request = found.request
    if not (words or limit.noun or limit.adjective) and (noun := _measure_after(found, limit)):
        limit.noun, limit.end = noun, noun.end
    is_scored = not words or field_named(request, words) == "rating" or request.at(words.start, "scoring") == words.end
    if is_scored and not limit.noun and (scale := _scale_after(found, limit, is_scored=words is not None)):
        limit.noun, limit.end, words = scale, scale.end, None
    return words


def read_signed(found: PhraseFindings, frame: Frame) -> int | None:
    """Read "with a negative balance"."""
    request = found.request
    sign, start = request.cue_at(frame.end, "negative", "positive")
    words = words_at(request, start)
    is_number = sign and words.end > start and (found.is_column(words) or request.holds(words, "signed"))
    if not is_number or starts_limit(request, after_links(request, words.end)):
        return None
    limit = bounded(Range(attribute=request.name(words)), "less" if sign == "negative" else "more", 0)
    return found.add(frame, [limit], words.end)


def read_numbered_label(found: PhraseFindings, frame: Frame) -> int | None:
    """Read a limit on something whose name has a number: "a 2020 population over 10,000", "a 100 m time under 11"."""
    request, start = found.request, frame.end
    if not (frame.is_possessive or frame.has("whose")):
        return None
    for end in range(start + 2, start + _LONGEST_LABEL):
        linked = request.skip(end, "copula")
        limit = limit_at(request, after_links(request, linked))
        if limit and (limit.relation or request.at(limit.start, "between")):
            break
        if request.closes(end - 1) and request.word(end - 1) not in ("(", ")"):
            return None
    else:
        return None
    numbers = [each for position in range(start, end) if (each := limit_at(request, position))]
    is_named = (request.is_content(end - 1) and end - 1 not in request.quantities) or request.word(end - 1) == ")"
    if not (numbers and is_named) or numbers[0].relation or request.closes(start):
        return None
    is_edition = numbers[0].is_year and numbers[0].is_plain and not (numbers[0].noun or found.topic.is_dated)
    is_other = found.topic.is_known or limit.quantity.dimension == "money" or not frame.has("article", "whose")
    return (
        None if is_other and not is_edition else read_limit(found, frame, linked, TokenSpan(start, end), is_linked=True)
    )


def read_numbered(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int | None:
    """Read "sleeps 4" and "dated 1920", but not "Windows 11"."""
    request = found.request
    number = next((n for n in range(words.start + 1, words.end) if n in request.quantities), None)
    if number is None or request.glued(number):
        return None
    lead, limit = TokenSpan(words.start, number), limit_at(request, number)
    is_named = field_named(request, lead) or found.is_column(lead) or is_verb(request, lead)
    is_counted = limit and limit.noun and not request.is_proper_name(number - 1)
    return read_limit(found, frame, number, lead) if is_named or is_counted else None


def read_distance(found: PhraseFindings, frame: Frame) -> int | None:
    """Read "within 30 km of Lyon", which is a place, and "under 500 m from the beach", which is a limit."""
    request = found.request
    limit = limit_at(request, after_links(request, frame.end))
    if limit is None or limit.adjective or limit.quantity.dimension not in ("length", "time"):
        return None
    if limit.noun and (request.at(limit.noun.start, "away") or request.at(limit.start, "within")):
        limit.end = request.skip_back(limit.noun.start, "away")
    start = request.skip(limit.end, "away")
    if start == limit.end or starts_limit(request, limit.end) or start in request.quantities:
        return None
    name = place_at(request, start)
    if name and is_known_place(request, name) and limit.relation not in LOWER and not limit.top:
        if limit.quantity.dimension == "length":
            return found.add_place(frame, within(request, name, TokenSpan(limit.start, limit.end)), name.end)
        found.add_place(frame, read_place(request, name, is_near=True)[0], name.end)
        # Nothing here knows how long a journey takes.
        return found.add(frame, [FreeText(text=request.name(TokenSpan(limit.start, name.end)))], name.end)
    end = max(start, words_at(request, request.skip(start, "article")).end)
    limit.noun, limit.end, limit.relation = TokenSpan(limit.end, end), end, limit.relation or "at_most"
    add_limit(found, frame, limit, None)
    return end


def _starts_with_verb(request: RequestText, frame: Frame, words: TokenSpan) -> bool:
    return request.is_participle(words.start) or (frame.has("relative") and not frame.is_possessive)


def _measure_after(found: PhraseFindings, limit: Limit) -> TokenSpan | None:
    """The "elevation" of "above 1,000 m elevation". With flats or cars, such a word is more often another demand."""
    request, words = found.request, words_at(found.request, limit.end)
    if not (limit.quantity.unit or found.topic.is_known) and (state := request.at(limit.end, "state")):
        return TokenSpan(limit.end, state)  # "more than 20 in service"
    if words.end == words.start:
        return None
    if starts_limit(request, words.end):  # the "frame" of "54 cm frame under €800" is not what costs
        following = limit_at(request, words.end)
        is_sum_next = following is not None and following.quantity.dimension == "money"
        is_measured = limit.quantity.dimension not in (None, "money")
        is_loose = words.end == words.start + 1 and not (field_named(request, words) or is_feature(request, words))
        return words if is_sum_next and is_measured and is_loose and not found.topic.is_known else None
    if limit.quantity.dimension == "money":  # "$200,000 prize money"
        return words if request.at(words.end - 1, "money_noun") else None
    if is_verb(request, words) and not limit.quantity.unit:  # "over 100,000 sold"
        return words if not found.topic.is_known and not request.at(words.end, "by", "in") else None
    is_lone_noun = (
        words.end == words.start + 1 and request.written(words.start).islower() and not is_verb(request, words)
    )
    is_loose = is_lone_noun and not (found.topic.is_known or is_feature(request, words)) and request.is_break(words.end)
    return words if is_loose or found.is_column(words) else None


def _scale_after(found: PhraseFindings, limit: Limit, *, is_scored: bool) -> TokenSpan | None:
    """What a number that is on nothing else is scored on: "7 or more on the Mohs scale"."""
    request, after = found.request, found.request.at(limit.end, "on_scale")
    if not after or limit.quantity.unit or limit.is_year or limit.odd_unit not in ("", "%"):
        return None
    words = words_at(request, request.skip(after, "article", "definite"))
    end = request.skip_back(words.end, "scale")
    if end <= words.start:
        return None
    said = set(plain_words(request.written(words.start, end)))
    is_sure = end < words.end or any(said <= set(plain_words(column.name)) for column in found.columns)
    # Not "under 50 on eBay".
    is_price = not is_scored and as_range(request, replace(limit), None, found.topic).field == found.topic.money
    is_bare_name = request.is_proper_name(words.start) and not (is_price or field_named(request, limit.adjective))
    return words if is_bare_name or (is_sure and not (is_price and found.topic.is_known)) else None


def _noun_as_unit(request: RequestText, limit: Limit) -> None:
    """After "with a capacity over", the "hm3" of "100 hm3" is a unit that no word file has."""
    noun = limit.noun
    if noun and noun.end == noun.start + 1 and not (limit.quantity.unit or limit.odd_unit):
        is_singular = not (
            request.is_plural(noun.start) or limit.is_plain or request.at(noun.start, "weak_noun", "total", "rate_link")
        )
        if is_singular and not field_named(request, noun):
            limit.odd_unit, limit.noun = request.written(*noun), None


def _is_on(found: PhraseFindings, frame: Frame, limit: Limit, words: TokenSpan) -> bool:
    """Whether the limit is on these words, as in "with a wingspan over 30 m" but not "with a pool under 300k"."""
    request, field = found.request, field_named(found.request, words)
    is_own_count = limit.noun and (field_named(request, limit.noun) or limit.is_plain or not frame.is_possessive)
    if is_own_count or is_feature(request, words) or frame.has("lacking"):
        return False
    if dimension_of(field):
        return fits(field, limit)
    quantity, is_priced = limit.quantity, found.topic.is_known and found.topic.money != "revenue"
    is_bare_sum = is_priced and not quantity.unit and (is_sum(request, limit) or quantity.per)
    if not (quantity.dimension == "money" or is_bare_sum) or found.is_column(words):
        return True
    labels = request.grammar.labels.scan(request.words[words.start : words.end])
    if request.holds(words, "money_noun") or any(dimension_of(label) == "money" for label, _, _ in labels):
        return True
    is_its_verb = frame.has("relative") and not frame.is_possessive and may_be_verb(request, words)
    return is_its_verb or not (is_priced or request.holds(words, "feature"))


def add_limit(found: PhraseFindings, frame: Frame, limit: Limit, words: TokenSpan | None) -> None:
    request, previous = found.request, found.just_before(frame)
    is_counted_too = previous and previous.limit and previous.limit.noun and limit.is_plain and limit.noun
    if previous and previous.limit and is_counted_too and frame.has("and"):
        limit.relation = previous.limit.relation  # "at least 3 bedrooms and 2 bathrooms"
    if found.is_wishing and limit.is_plain and not limit.noun:
        limit.relation = "about"
    if words and limit.noun and not (field_named(request, limit.noun) or is_verb(request, words)):
        limit.noun = None  # "a capacity of 40,000 spectators"
    criterion = as_range(request, limit, words, found.topic)
    is_unnamed = not (criterion.attribute or criterion.unit or criterion.per)
    if is_unnamed and previous and isinstance(previous.criterion, Range):
        criterion = _continued(found, frame, limit, criterion, previous.criterion)
    if previous and previous.limit and limit.noun and frame.has("and") and _lacks_noun(previous.criterion, criterion):
        # "More than 1,000 but fewer than 5,000 residents".
        named = previous.criterion.model_copy(update=criterion.model_dump(include={"attribute", "field"}))
        found.demands[-1] = previous._replace(criterion=named)
    if found.is_wishing and limit.relation == "about":
        names = criterion.model_dump(include={"attribute", "field", "unit"})
        found.add_order(frame, Order(**names, best="nearest", target=limit.quantity.value), limit.end)
    else:
        is_bare = not (
            frame.is_marked or limit.relation or limit.top or criterion.field or limit.noun
        )  # "timer 10 min"
        found.add(frame, [_as_listed(found, criterion)], limit.end, limit=limit, is_bare=is_bare)


def _lacks_noun(earlier: Preference, later: Range) -> bool:
    if not isinstance(earlier, Range) or earlier.attribute or earlier.unit or later.unit:
        return False
    return with_other_bound(later, earlier) is not None


def _continued(found: PhraseFindings, frame: Frame, limit: Limit, criterion: Range, previous: Range) -> Range:
    """The second number of "at least 1 ha but no more than 3" and of "over 50 beds, ideally around 80"."""
    alike = criterion.model_copy(update=previous.model_dump(include={"attribute", "field", "unit", "per"}))
    bound = (opposite(alike) if frame.is_negated else alike) or alike
    ratio = limit.quantity.value / (previous.low or previous.high or 1)
    is_other_end = with_other_bound(bound, previous) is not None and not is_sum(found.request, limit)
    is_joined = found.is_wishing or frame.has("and", "or") or frame.is_negated
    return alike if is_joined and (is_other_end or 1 / _WIDEST_RATIO <= ratio <= _WIDEST_RATIO) else criterion


def _as_listed(found: PhraseFindings, criterion: Range) -> Criterion:
    """Listings of cars and houses give a year, not an age."""
    if (criterion.field, criterion.unit) != ("age", "year") or not found.topic.is_dated:
        return criterion
    first, last = (years and -round(years * DAYS_A_YEAR) for years in (criterion.high, criterion.low))
    return Period(field="year", first=first, last=last)


def _read_edition(found: PhraseFindings, position: int) -> int:
    """The year in "a turnover above 5 million in the 2020 report" says which turnover, and limits nothing."""
    request, last, dated = found.request, found.demands[-1], period_at(found.request, position)
    if not (dated and isinstance(last.criterion, Range) and last.criterion.attribute) or dated.has_direction:
        return position
    year, attribute = request.written(dated.end - 1), last.criterion.attribute
    wanted = {year, *plain_words(attribute)}
    column = next((each.name for each in found.columns if wanted <= set(plain_words(each.name))), None)
    end = dated.end if starts_verb(request, dated.end) else words_at(request, dated.end).end
    is_a_figure = not (found.topic.is_known or last.criterion.unit)
    if not year.isdigit() or not (column or is_a_figure or end > dated.end):
        return position
    named = last.criterion.model_copy(update={"attribute": column or f"{attribute} {year}", "field": ""})
    found.demands[-1] = last._replace(criterion=named)
    return end
