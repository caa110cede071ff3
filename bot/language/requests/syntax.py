"""Where a run of words ends, and what part of speech it is. Endings and small words tell, not a dictionary."""

from collections.abc import Sequence

from bot.language.requests.limits.hours import hours_at
from bot.language.requests.limits.numbers import comparison_at, limit_at
from bot.language.requests.limits.orders import superlative_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.limits.ranges import field_named, is_sum
from bot.language.requests.text import RequestText, TokenSpan

LONGEST_PHRASE = 24  # tokens


def starts_limit(request: RequestText, position: int) -> bool:
    """Whether a limit on a number or a date starts here. A number that may be a part of a name is none."""
    if position in request.quantities and request.word(position - 1) == "-" and request.glued(position):
        return False  # "F-16"
    if position in request.quantities and request.before(position, "rate_link") is not None:
        return False  # "births per 1,000 people"
    dated, limit = period_at(request, position), limit_at(request, position)
    if (dated and (dated.is_sure or dated.has_direction)) or hours_at(request, position):
        return True
    return limit is not None and (
        not limit.is_plain or is_sum(request, limit) or bool(field_named(request, limit.noun))
    )


def after_links(request: RequestText, position: int) -> int:
    """The position after the "of" in "of at least 5", or the "for" in "for under 200k"."""
    for _ in range(2):
        if limit_at(request, position) is None:
            position = request.at(position, "limit_link") or position
    return position


def starts_verb(request: RequestText, position: int) -> bool:
    """Whether a participle opens a phrase of its own here: "built after 1990", "first staged in Dresden"."""
    position = request.skip(position, "adverb")
    if not request.is_participle(position) or request.at(position, "allowed"):
        return False
    after = request.skip(position + 1, "particle")
    if request.is_proper_name(after) and request.written(position - 1).islower() and not request.subject_at(after):
        return request.has_ending(position, "participle") or request.is_plural(position - 1)  # "rated Outstanding"
    is_active = request.has_ending(position, "gerund") and request.at(position, "participle") is None
    if is_active and request.at(after, "of"):  # "a Tastewise rating of 4"
        return False
    if is_active:  # most words in -ing are nouns: "free parking in Leeds"
        return (request.is_plural(position - 1) or request.is_name(position - 1)) and not request.is_break(after)
    return (
        bool(request.at(after, "preposition", "in", "place"))
        or starts_limit(request, after)
        or after in request.quantities
    )


def words_at(request: RequestText, start: int, *, is_noun: bool = True) -> TokenSpan:
    """The words that name one thing, "view of the sea", or else one act: "made the final"."""
    end = start
    while end < start + LONGEST_PHRASE:
        if (
            end > start
            and request.is_proper_name(end - 1)
            and request.at(end, "of")
            and _is_lone_year(request, end + 1)
        ):
            return TokenSpan(start, end + 2)  # "the Great Fire of 1666"
        if end > start and (after := request.at(end, "of")) and not starts_limit(request, end):
            if end == start + 1 and request.is_participle(start) and not is_noun:  # "built of stone"
                break
            after = request.skip(after, "article")
            is_value = after in request.quantities and not request.is_proper_name(end - 1)
            if is_value or starts_limit(request, after) or not request.is_content(after) or request.at(end, "deal"):
                break
            end = after
        if (
            request.closes(end)
            or starts_limit(request, end)
            or (end > start and _starts_another(request, end, is_noun))
        ):
            break
        end += 1
    while end > start and (article := request.before(end, "article")) is not None and not request.is_name(end - 1):
        end = max(article, start)
    return TokenSpan(start, end)


def with_qualifier(request: RequestText, words: TokenSpan) -> TokenSpan:
    """All that stands before the verb of "whose depth at low tide is"."""
    after = request.at(words.end, "preposition", "in") if words.end > words.start else None
    rest = words_at(request, request.skip(after, "article")) if after else words
    return TokenSpan(words.start, rest.end) if rest.end > rest.start and request.at(rest.end, "copula") else words


def _is_lone_year(request: RequestText, position: int) -> bool:
    limit = limit_at(request, position)
    return (
        limit is not None and limit.is_year and limit.end == position + 1 and "head_first" not in request.grammar.traits
    )


def _starts_another(request: RequestText, position: int, is_noun: bool) -> bool:
    if comparison_at(request, position)[1] or request.at(position, "starts_with", "ends_with"):
        return True
    is_ranked = "head_first" in request.grammar.traits and superlative_at(request, position) is not None
    has_object = request.is_proper_name(position - 1) or request.word(position - 1).isdigit()
    is_second = has_object and request.is_participle(position) and period_at(request, position + 1) is not None
    return is_ranked or ((is_noun or is_second) and starts_verb(request, position))


def is_verb(request: RequestText, words: TokenSpan) -> bool:
    """Whether the words are a verb with no object: "founded", "set up", "first staged"."""
    start = request.skip(words.start, "adverb")
    start = start if start < words.end else words.start
    is_one = request.skip(start + 1, "particle", "adverb") >= words.end
    return (is_one and request.is_participle(start)) or request.at(start, "participle", "located") == words.end


def options_at(
    request: RequestText, start: int, first: TokenSpan | None = None, *, is_denied: bool = False
) -> tuple[list[TokenSpan], bool]:
    """The items of "red, green or blue" or of "a lift and a pool", and whether one of them is enough."""
    first = first or words_at(request, start)
    if first.end == first.start:
        return [], False
    options, pending, is_either = [first], list[TokenSpan](), False
    are_apart = is_denied or request.before(start, "modal") is not None  # "on both Windows and Linux"
    while len(options) + len(pending) < LONGEST_PHRASE:
        last = (pending or options)[-1]
        position = last.end + (request.word(last.end) == ",")
        link, after = request.cue_at(position, "or", "and")
        item = words_at(request, _after_article(request, after or position))
        if (after or position) == last.end or request.at(position, "but") or not _is_option(request, last, item, link):
            break
        if not link:
            pending.append(item)
            continue
        are_names = request.is_proper_name(last.end - 1) and request.is_proper_name(item.start)
        if link == "and" and are_names and item.end == last.end + 2 and not (pending or are_apart):
            options[-1] = TokenSpan(last.start, item.end)  # "Harland and Wolff"
        else:
            options, pending, is_either = [*options, *pending, item], [], link == "or"
        if request.word(item.end) == ",":
            break
    return options, is_either


def _after_article(request: RequestText, position: int) -> int:
    is_letter = request.is_name(position) and request.closes(position + 1)  # "B or A"
    return position if is_letter else request.skip(position, "article")


def _is_option(request: RequestText, last: TokenSpan, item: TokenSpan, link: str) -> bool:
    """Words that start a phrase of their own are none: "and built after 1990", "and price under 200k"."""
    if item.end == item.start or item.start in request.quantities or starts_verb(request, item.start):
        return False
    if request.at(item.start, "search", "opener", "speaker") or superlative_at(request, item.start):
        return False
    is_name = request.is_proper_name(item.start)
    if link == "and" and not is_name and request.is_proper_name(last.end - 1):  # "built by Vickers and sank"
        return False
    if link == "and" and _is_act_on_name(request, item) and not _is_act_on_name(request, last):  # "and use Xero"
        return False
    is_limited = starts_limit(request, request.skip(item.end, "of")) and not request.at(item.start, "feature")
    is_limited = is_limited and bool(field_named(request, item) or not (is_name or link == "or"))
    is_verbal = request.is_participle(item.start) and item.end > item.start + 1
    is_verbal = is_verbal and (request.at(item.start + 1, "article") is not None or request.is_participle(last.start))
    return not (is_limited or is_verbal or request.at(item.end, "copula"))


def _is_act_on_name(request: RequestText, words: TokenSpan) -> bool:
    is_pair = words.end == words.start + 2 and request.is_proper_name(words.start + 1)
    return is_pair and request.written(words.start).islower()


def may_be_verb(request: RequestText, words: TokenSpan) -> bool:
    """Any one word may be: "which vans carry over 900 kg"."""
    return is_verb(request, words) or (words.end == words.start + 1 and not is_feature(request, words))


def is_feature(request: RequestText, words: TokenSpan) -> bool:
    return request.at(words.start, "feature") == words.end or request.before(words.end, "allowed") is not None


def closing_verb(request: RequestText, position: int) -> TokenSpan | None:
    """In German the verb comes last: "die vor 1900 gebaut wurden"."""
    if "verb_last" not in request.grammar.traits or request.is_name(position) or not request.is_content(position):
        return None
    return TokenSpan(position, position + 1) if request.closes(position + 1) else None


def completed(
    request: RequestText, options: Sequence[TokenSpan], names: Sequence[str], *, has_verb: bool = False
) -> list[str]:
    """The later items of "category A or B" and "offer tours or tastings" take the first one's lead."""
    first = options[0]
    is_coded = len(request.word(first.end - 1)) == 1 or request.word(first.end - 1).isdigit()
    if " " not in names[0] or not (has_verb or is_coded):
        return list(names)
    lead = request.name(TokenSpan(first.start, first.end - 1 if is_coded else first.start + 1))
    return [name if " " in name else f"{lead} {name}" for name in names]
