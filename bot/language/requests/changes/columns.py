"""Changes to a brief's columns, and to which column of a site a phrase is bound."""

from bot.language.brief import Column, Correction
from bot.language.criteria import Range
from bot.language.lexicon import fold
from bot.language.requests.changes.draft import BriefDraft
from bot.language.requests.columns.lists import take_asked_columns, take_declared_columns, take_listed_columns
from bot.language.requests.columns.names import column_for, settled
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.place import is_known_place, place_at
from bot.language.requests.syntax import words_at
from bot.language.requests.text import TokenSpan
from bot.language.requests.topics import find_topic

_NO_LABEL = ("negation", "vague", "unimportant", "wrong")


def correct_binding(draft: BriefDraft) -> None:
    """Read "deadline is the Closes column" and "use the Closes column for deadline"."""
    request, start = draft.request, draft.lead_end()
    cue = next(request.find("column"), None)
    if cue is None:
        return
    end = request.clause_end(cue.end)
    links = request.find("for", "as", "from") if request.at(start, "use") else request.find("means")
    link = next((each for each in links if start < each.start < end), None)
    if link is None:
        return
    left, right = TokenSpan(request.skip(start, "use"), link.start), TokenSpan(link.end, end)
    sides = (right, left) if cue.start < link.start else (left, right)
    phrase, label = (request.trimmed(side, "article", "column", "courtesy", "in", "called") for side in sides)
    if phrase and label and not (request.holds(phrase, *_NO_LABEL) or request.holds(label, *_NO_LABEL)):
        new = Correction(phrase=request.name(phrase), label=request.name(label))
        draft.change(bindings=(*(each for each in draft.brief.bindings if fold(each.phrase) != fold(new.phrase)), new))
        draft.done(0, end)


def revise_columns(draft: BriefDraft) -> None:
    request, is_only = draft.request, draft.request.has("only")
    is_other = request.has("about_the_bot", "must") or (is_only and not request.has("asking", "wanting"))
    declared = take_declared_columns(request)
    asked = declared or _named_as_column(draft)
    if not (asked or is_other or _adds_subject_or_place(draft)):
        asked = take_asked_columns(request, request.skip_lead("courtesy", "change", "and"))
    draft.names_change |= bool(asked)
    is_whole = (declared or is_only) and not draft.is_addition
    draft.is_addition &= not asked or request.has("also", "add")  # the "add" of "add phone" is spent
    if asked and is_whole:
        draft.columns = asked
        return
    for column in asked:
        index = next((n for n, old in enumerate(draft.columns) if _is_same(old, column)), None)
        if index is None:
            draft.columns.append(column)
        elif column.unit:
            draft.columns[index] = column


def _named_as_column(draft: BriefDraft) -> list[Column]:
    """Read "add a column for road access" and "a zoning column too"."""
    request, start = draft.request, draft.lead_end()
    cue = next(request.find("column"), None)
    if cue is None or not (draft.is_addition or request.has("wanting", "asking")) or not request.is_free(start):
        return []
    end = request.clause_end(cue.end)
    padding = ("also", "add", "article", "column", "column_lead", "preposition", "having", "courtesy", "asking")
    name = request.trimmed(TokenSpan(start, end), *padding)
    if name is None or request.holds(name, "about_the_bot", "column"):
        return []
    columns = take_listed_columns(request, name)
    request.take(0, end)
    return columns


def _adds_subject_or_place(draft: BriefDraft) -> bool:
    """As "also include Toledo" and "add houses" do."""
    request = draft.request
    start = request.skip(draft.lead_end(), "asking", "article")
    name, words = place_at(request, start), words_at(request, start)
    if field_named(request, words) or request.at(words.end - 1, "value_noun"):
        return False
    return bool(find_topic(request, words)[1] or (name and is_known_place(request, name)))


def settled_columns(draft: BriefDraft) -> tuple[Column, ...]:
    """A new limit gets a column, and a column follows the unit of its limit."""
    old, lexicon = draft.old, draft.request.lexicon
    if draft.columns == list(old.columns) and draft.criteria == list(old.criteria):
        return old.columns
    limited = {each.field or fold(each.attribute) for each in draft.criteria if isinstance(each, Range)}
    changed = (each for each in old.criteria if isinstance(each, Range) and each not in draft.criteria)
    stale = {(each.field or fold(each.attribute), each.unit, each.per) for each in changed}
    columns = [
        each.model_copy(update={"unit": None, "per": None})
        if (each.field, each.unit, each.per) in stale and each.field in limited
        else each
        for each in draft.columns
    ]
    had = [*columns, *filter(None, (column_for(each, lexicon) for each in old.criteria))]
    wanted = filter(None, (column_for(each, lexicon) for each in draft.criteria)) if old.columns else ()
    columns += [column for column in wanted if not any(_is_same(each, column) for each in had)]
    return settled(columns, draft.criteria, draft.topic)


def _is_same(one: Column, other: Column) -> bool:
    return one.field == other.field or fold(one.name) == fold(other.name)
