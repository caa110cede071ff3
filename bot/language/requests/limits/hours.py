"""Limits on the time of day as they are worded: "after 14:00", "before 10am", "between 6:30 and 9:00"."""

from bot.language.criteria import Hours
from bot.language.requests.limits.numbers import IN_TIME, afterthought_at, comparison_at
from bot.language.requests.text import RequestText

_NOON = 720


def hours_at(request: RequestText, start: int) -> tuple[Hours, int] | None:
    """The limit whose preposition or comparison starts here, and the position after it."""
    if not (request.clocks or request.at(start + 1, "noon")) or not request.is_free(start):
        return None
    relation, adjective, position = comparison_at(request, start)
    between = request.at(start, "between")
    is_timely = relation in IN_TIME or bool(adjective and (request.adjective_at(adjective.start) or "?")[0] == "year")
    if by := request.at(start, "by_date"):
        relation, position, is_timely = "until", by, True
    position = max(position, between or 0, request.at(start, "at_hour") or 0)
    position = request.skip(position, "of", "article") if position > start else start  # "después de las 18:00"
    first = _clock_at(request, position) if position > start and (is_timely or between or not relation) else None
    if first is None:
        return None
    minute, end = first
    link = request.at(end, "to", *(["and"] if between else []))
    if link and (second := _clock_at(request, request.skip(link, "article"))):
        return Hours(earliest=minute, latest=second[0]), second[1]
    later, _, after = afterthought_at(request, end)
    if not relation or IN_TIME.get(later, later) == relation:  # "from 14:00 onwards"
        relation, end = later, after
    match IN_TIME.get(relation, relation):
        case "more" | "at_least" as side:
            return Hours(earliest=minute + (side == "more")), end
        case "less" | "at_most" as side:
            return Hours(latest=minute - (side == "less")), end
    return Hours(earliest=minute, latest=minute), end


def _clock_at(request: RequestText, position: int) -> tuple[int, int] | None:
    if end := request.at(position, "noon"):
        return _NOON, end
    minute, end = request.clocks.get(position, (0, 0))
    return (minute, request.skip(end, "after_hour")) if end else None
