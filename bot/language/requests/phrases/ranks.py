"""Phrases that rank the rows or count them: "cheapest first", "with the most visitors", "top 5 by area"."""

from bot.language.criteria import Order
from bot.language.requests.limits.orders import as_order, count_at, ranked_order, superlative_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.phrases.findings import PhraseFindings
from bot.language.requests.phrases.frames import Frame
from bot.language.requests.syntax import words_at
from bot.language.requests.text import TokenSpan


def read_rank(found: PhraseFindings, frame: Frame) -> int | None:
    request, start = found.request, frame.end
    if frame.has("whose") or frame.is_negated:  # "where the largest party is Labour", "that aren't the largest"
        return None
    after = request.at(start, "sort")
    if not after and (by := request.at(start, "by")) and (found.is_ranked or found.count or _vague_order(found)):
        words = words_at(request, request.skip(by, "article"))
        is_maker = request.is_proper_name(words.start) and request.is_proper_name(words.end - 1)
        after = None if is_maker and not found.is_column(words) else by
    if after:
        start = request.skip(after, "article", "definite")
        if superlative_at(request, start) is None:
            return _read_sort(found, frame, start)
    ranking = request.at(start, "ranking")
    count = count_at(request, ranking or start)
    if end := _read_superlative(found, frame, request.skip(count[1] if count else start, "article")):
        found.count = count[0] if count else found.count
        return end
    if (cheap := request.at(start, "cheap")) and request.closes(cheap):
        return found.add_order(frame, as_order(request, TokenSpan(start, cheap), found.topic, points_down=True), cheap)
    if count and (ranking or request.at(count[1], "rows")) and request.closes(end := request.skip(count[1], "rows")):
        found.count, found.is_ranked, found.ranks_down = count[0], True, request.at(start, "bottom") is not None
        return end
    return None


def _vague_order(found: PhraseFindings) -> Order | None:
    """The "largest" of "the largest dams by capacity", which the "by" makes exact."""
    orders = (each.criterion for each in found.demands if isinstance(each.criterion, Order))
    return next((order for order in orders if order.best != "nearest"), None)


def _read_superlative(found: PhraseFindings, frame: Frame, start: int) -> int | None:
    request, superlative = found.request, superlative_at(found.request, start)
    if superlative is None:
        return None
    words, end = superlative.words, superlative.end
    if count := count_at(request, end):  # "cheapest 5"
        found.count, end = count
    elif not request.at(end, "first", "pro_form") and (rest := words_at(request, end)).end > end:
        end = request.before(rest.end, "first") or rest.end
        if not found.is_subject(TokenSpan(rest.start, end)):  # "the highest tower", "the most hospital beds"
            words = TokenSpan(words.start if superlative.is_degree else rest.start, end)
    found.add_order(frame, ranked_order(request, superlative, found.topic, words), end)
    found.count = len(superlative.ranks) or found.count
    return request.skip(end, "pro_form", "first")


def _read_sort(found: PhraseFindings, frame: Frame, start: int) -> int | None:
    """Read the "price, highest first" of "sorted by price, highest first"."""
    request, words = found.request, words_at(found.request, start)
    if words.end == start and (dated := period_at(request, start)):  # "by 2020 population"
        words = TokenSpan(start, words_at(request, dated.end).end)
    end = next((n for n in range(start + 1, words.end) if request.at(n, "ascending", "descending")), words.end)
    if end == start:
        return None
    position = end + (request.word(end) in (",", "("))
    direction, after = request.cue_at(position, "ascending", "descending")
    points_down = direction == "ascending" if direction else None
    if (superlative := superlative_at(request, position)) and (first := request.at(superlative.end, "first")):
        points_down, after = superlative.points_down, first
    skip = 0
    if request.at(frame.end, "by") and (vague := _vague_order(found)):
        skip = vague.skip
        found.demands = [each for each in found.demands if each.criterion != vague]
        points_down = vague.best == "lowest" if points_down is None else points_down
    elif points_down is None and found.is_ranked and request.at(frame.end, "by"):
        points_down = found.ranks_down
    order = as_order(request, TokenSpan(start, end), found.topic, points_down=points_down)
    found.add_order(frame, order.model_copy(update={"skip": skip}), end)
    return after or end
