"""What a message takes away: "drop the price limit", "any size", "the phone isn't needed", "not Madrid"."""

from bot.language.criteria import Order, Period, Preference, Range
from bot.language.lexicon import fold
from bot.language.pages.fields import dimension_of, field_for
from bot.language.requests.changes.bounds import holder_of
from bot.language.requests.changes.draft import PADDING, BriefDraft, stems
from bot.language.requests.limits.numbers import limit_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.syntax import starts_limit, words_at
from bot.language.requests.text import ADDRESS, RequestText, TokenSpan

_LONGEST_NAME = 12  # tokens


def drop_named(draft: BriefDraft) -> None:
    request = draft.request
    for cue in list(request.find("drop", "lacking", "any")):
        kind, start = request.cue_at(cue.start, "drop", "any", "lacking")[0], cue.end
        end = request.clause_end(start, reach=_LONGEST_NAME) if kind else start
        for position in range(start + 1, end + 1):
            if position == end or request.at(position, "and"):
                if not _drop(draft, TokenSpan(start, position), kind):
                    break
                draft.done(request.skip_back(cue.start, "person", "pronoun", "modal"), position)
                start = position + 1
    for cue in list(request.find("unimportant")):
        start = request.clause_start(cue.start, reach=_LONGEST_NAME)
        if _drop(draft, TokenSpan(min(draft.lead_end(start), cue.start), cue.start), "drop"):
            draft.done(start, cue.end)


def _drop(draft: BriefDraft, span: TokenSpan, kind: str) -> bool:
    request = draft.request
    of_limit, of_column = request.holds(span, "limit", "minimum", "maximum"), request.holds(span, "column")
    is_other = ADDRESS in request.words[span.start : span.end] or request.holds(span, "pro_form")
    if is_other or (kind == "lacking" and not (of_limit or of_column)):
        return False
    name = request.trimmed(span, *PADDING, "all", "having", "in", "preposition")
    if not of_column and name and (_drop_rank(draft, name) or drop_place(draft, request.written(*name))):
        return True
    if of_limit or kind == "any":
        return not of_column and _drop_criteria(draft, span, name, is_sure=True)
    if name is None:
        return False
    return (
        (not of_column and _drop_criteria(draft, span, name, is_sure=False)) or _drop_column(draft, name) or of_column
    )


def _drop_column(draft: BriefDraft, name: TokenSpan) -> bool:
    request, label = draft.request, draft.request.written(*name)
    if not draft.has_brief:
        return not (request.has("about_the_bot", "vague") or request.quantities)
    field, count = field_for(label, request.lexicon), len(draft.columns)
    named = [each for each in draft.columns if fold(label) in (fold(each.name), fold(each.feature))]
    draft.columns = [each for each in draft.columns if (each not in named if named else each.field != field)]
    return len(draft.columns) < count


def _drop_rank(draft: BriefDraft, name: TokenSpan) -> bool:
    if draft.request.holds(name, "order_word"):
        draft.preferences = [each for each in draft.preferences if not isinstance(each, Order)]
    elif draft.request.at(name.start, "ranking") or draft.request.at(name.start, "rows") == name.end:
        draft.change(count=None)
    else:
        return False
    return True


def drop_place(draft: BriefDraft, name: str) -> bool:
    """Take one of "Madrid or Toledo" away."""
    place = RequestText(draft.brief.place or "", draft.request.lexicon, language=draft.brief.language)
    if not place.take_all("or", "and"):
        return False
    parts = [place.written(*clause) for clause in place.clauses()]
    kept = [part for part in parts if fold(part) != fold(name)]
    if kept and kept != parts:
        draft.change(place=" or ".join(kept))
    return bool(kept) and kept != parts


def _drop_criteria(draft: BriefDraft, span: TokenSpan, name: TokenSpan | None, *, is_sure: bool) -> bool:
    """`is_sure` says that the words mean a criterion, even one that the brief lacks."""
    request = draft.request
    if name and is_sure and request.at(name.start, "place_word") == name.end:
        draft.change(place=None, anywhere=True)
        return True
    meant: list[Preference] = [*draft.criteria, *draft.preferences]
    if name:
        meant = [each for each in meant if draft.names(name, each)]
    elif not request.holds(span, "every_criterion"):
        meant = [each for each in draft.criteria if isinstance(each, Range | Period)]
    side = "low" if request.holds(span, "minimum") else "high" if request.holds(span, "maximum") else ""
    meant = [each for each in meant if not side or getattr(each, side, None) is not None]
    if name is None and len(meant) > 1 and not request.holds(span, "all", "limits"):
        return False
    for each in meant:
        if side and isinstance(each, Range) and None not in (each.low, each.high):
            draft.put(each, each.model_copy(update={side: None}))
    draft.criteria = [each for each in draft.criteria if each not in meant]
    draft.preferences = [each for each in draft.preferences if each not in meant]
    is_limit = name is None or dimension_of(field_named(request, name)) or request.holds(span, "limit")
    return bool(meant) or (is_sure and bool(is_limit))


def take_former(draft: BriefDraft) -> None:
    """Take the "not Madrid", "instead of 10,000" or "from 10,000 to" that repeats what the brief has."""
    request = draft.request
    for cue in list(request.find("from")) if request.has("set", "raise", "lower") else ():
        quantity, after = request.quantities.get(cue.end, (None, cue.end))
        if quantity and request.at(after, "to") and (held := holder_of(quantity, draft.criteria)):
            draft.former_bound = held
            request.take(request.clause_start(cue.start, reach=_LONGEST_NAME), after)
    said = [n for n in range(draft.lead_end(), len(request)) if request.is_content(n)]
    for cue in list(request.find("former")) if said else ():
        end = _former_end(draft, cue) if request.is_free(cue.start) else None
        if end and (said[0] < cue.start or said[-1] >= end):  # alone, "not in Madrid" is a criterion
            request.take(cue.start, request.skip(end, "but"))
            draft.is_marked = True


def _former_end(draft: BriefDraft, cue: TokenSpan) -> int | None:
    request, is_sure = draft.request, draft.request.at(cue.start, "instead") is not None
    if deal := request.at(cue.end, "deal"):
        return deal
    start = (
        cue.end if starts_limit(request, cue.end) else request.skip(cue.end, "in", "preposition", "having", "article")
    )
    dated = period_at(request, start)
    if dated and (not draft.has_brief or any(isinstance(each, Period) for each in draft.criteria)):
        return dated.end
    if limit := limit_at(request, start):
        draft.former_bound = holder_of(limit.quantity, draft.criteria)
        is_second = len(request.quantities) > 1 and not draft.has_brief
        return limit.end if draft.former_bound or is_sure or is_second else None
    words = words_at(request, start)
    said = stems(request.written(*words)) if words.end > start else set()
    if not said:
        return None
    draft.replaces_subject = said <= stems(draft.brief.subject)
    draft.replaces_place = said <= stems(draft.brief.place or "")
    draft.former_criterion = next((each for each in draft.criteria if draft.names(words, each)), None)
    return words.end if draft.replaces_subject or draft.replaces_place or draft.former_criterion or is_sure else None
