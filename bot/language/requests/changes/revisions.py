"""Apply a message such as "from 5,000 m², not 10,000" to a brief. What it does not mention is kept."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bot.language.brief import Brief
from bot.language.criteria import Order, Period, Preference, Range, Value, tests_in
from bot.language.lexicon import Lexicon
from bot.language.requests.changes.bounds import holder_of
from bot.language.requests.changes.columns import correct_binding, revise_columns, settled_columns
from bot.language.requests.changes.criteria import add_demand, is_meant, set_numbers
from bot.language.requests.changes.draft import ORDERS, BriefDraft
from bot.language.requests.changes.drops import drop_named, take_former
from bot.language.requests.changes.scope import revise_named_place, revise_sources, revise_subject, set_deal, set_place
from bot.language.requests.demands import DemandReader
from bot.language.requests.phrases.findings import Demand
from bot.language.requests.phrases.frames import frame_at
from bot.language.requests.syntax import starts_limit
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.synonyms import MOST_SYNONYMS, added_synonyms

_LEAST_SUM = 3000  # a smaller number with no unit may be a year


class BriefChange(NamedTuple):
    brief: Brief  # with what was understood
    names_change: bool
    leftover: tuple[str, ...] = ()  # words that are no part of any change


def read_change(brief: Brief, text: str, lexicon: Lexicon, today: date | None = None) -> BriefChange:
    if synonyms := added_synonyms(brief, text, lexicon):
        kept = tuple(dict.fromkeys(brief.synonyms + synonyms))[-MOST_SYNONYMS:]
        return BriefChange(brief.model_copy(update={"synonyms": kept}), names_change=True)
    return apply(BriefDraft(brief, text, lexicon, today))


def new_words(old: Brief, new: Brief, lexicon: Lexicon) -> list[str]:
    """The user's own words that a change made a subject, a place, a criterion or a column of."""
    tests = (test for each in new.criteria if each not in old.criteria for test in tests_in(each))
    tests = (test for test in tests if not (isinstance(test, Period) or (isinstance(test, Range) and test.field)))
    words = [getattr(test, part, "") for test in tests for part in ("attribute", "value", "name", "text")]
    words += [column.name for column in new.columns if column.field not in {each.field for each in old.columns}]
    noun = next(
        (" ".join(new.subject.split()[: deal.start]) for deal in RequestText(new.subject, lexicon).find("deal")),
        new.subject,
    )
    words += [" ".join(word for word in noun.split() if word not in old.subject.split())]
    words += (new.place or "").split()[:1] if new.place != old.place and (new.place or "")[:1].islower() else []
    return [each for each in words if isinstance(each, str) and each]


def lost_amounts(old: Brief, new: Brief, text: str, lexicon: Lexicon) -> bool:
    """Whether the text has a sum or a measure that is a limit neither before the change nor after it."""
    request = RequestText(text, lexicon)
    limits = [test for each in (*old.criteria, *new.criteria, *new.preferences) for test in _limits_in(each)]
    words = " ".join([*new_words(old, new, lexicon), new.place or "", *new.sources])
    return any(
        (quantity.dimension in ("money", "area") or quantity.value >= _LEAST_SUM)
        and request.before(start, "step", "hedge") is None
        and request.word(start) not in words
        and holder_of(replace(quantity, unit=None) if quantity.dimension == "money" else quantity, limits) is None
        for start, (quantity, _) in request.quantities.items()
    )


def _limits_in(wanted: Preference) -> list[Range]:
    return [] if isinstance(wanted, Order) else [test for test in tests_in(wanted) if isinstance(test, Range)]


def apply(draft: BriefDraft) -> BriefChange:
    request = draft.request
    if request.at(request.skip_lead("courtesy", "and"), "inquiry") and not request.has("set", "asking"):
        return BriefChange(draft.old, names_change=False, leftover=(request.text.strip(),))
    for step in _STEPS:
        step(draft)
    criteria, preferences = (tuple(dict.fromkeys(each)) for each in (draft.criteria, draft.preferences))
    changes = {"criteria": criteria, "preferences": preferences, "columns": settled_columns(draft)}
    leftover = tuple(request.written(*span) for span in sorted(set(draft.leftover)))
    return BriefChange(draft.brief.model_copy(update=changes), draft.names_change, leftover)


def _read_demands(draft: BriefDraft) -> None:
    """What is left reads as the same words would in a request."""
    request = draft.request
    request.take_all("instead", "afresh", "same")
    for clause in list(request.clauses()):
        lead = TokenSpan(clause.start, min(draft.lead_end(clause.start), clause.end))
        if request.holds(lead, *ORDERS) or not request.holds(lead, "person"):
            request.take(lead.start, next((n for n in range(*lead) if request.at(n, "wanting")), lead.end))
    reader = DemandReader(request, draft.topic, draft.brief.subject, draft.columns)
    reader.read(TokenSpan(0, len(request)))
    draft.leftover += reader.chatter
    meant = [each for each in reader.demands if is_meant(draft, each) and not _is_about_something_else(request, each)]
    draft.leftover += [each.span for each in reader.demands if each not in meant]
    if reader.bare_place and not (meant or draft.names_change or draft.is_marked):
        draft.leftover.append(reader.bare_place)
    elif reader.place:
        set_place(draft, reader.place)
    elif reader.anywhere:
        draft.change(place=None, anywhere=True)
    for demand in meant:
        add_demand(draft, demand)
    if reader.deal:
        set_deal(draft, reader.deal)
    if reader.count:
        draft.change(count=reader.count)


def _is_about_something_else(request: RequestText, demand: Demand) -> bool:
    """As "don't cancel it", "tell me more about the first one" and the "serach" of "serach over 5 ha" are."""
    start = frame_at(request, demand.span.start).end
    if request.holds(TokenSpan(demand.span.start, start), "having"):
        return False
    if isinstance(demand.criterion, Value) and demand.criterion.value[:1].isdigit() and not demand.criterion.attribute:
        return True
    is_command = request.holds(demand.span, "not_a_revision", "about_the_bot") and not isinstance(
        demand.criterion, Order
    )
    is_vague = request.at(start, "vague") and not starts_limit(request, start)
    return bool(is_command or is_vague) or request.misspells(start, *ORDERS, "drop", "asking")


# Each takes the words that it accounts for, so the narrowest readings come first.
_STEPS = (
    *(revise_sources, correct_binding, drop_named, take_former, revise_columns, set_numbers),
    *(revise_subject, revise_named_place, _read_demands),
)
