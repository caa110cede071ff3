"""Read what a user asks for into a brief, change a brief, and say how it was understood."""

from collections.abc import Sequence

from bot.language.brief import Brief, Column, Synonym
from bot.language.criteria import Range
from bot.language.fields import field_label
from bot.language.lexicon import Lexicon
from bot.language.phrases import Phrases, token_words
from bot.language.quantities.units import format_quantity
from bot.language.requests.columns import (
    YEARS,
    is_own_measure,
    on_asked_sum,
    settled,
    take_asked_columns,
    take_declared_columns,
    take_leading_columns,
    usual_columns,
)
from bot.language.requests.criteria import take_criteria
from bot.language.requests.place import place_at, take_bare_place, take_name, take_place
from bot.language.requests.revisions import Revision
from bot.language.requests.sources import open_request
from bot.language.requests.subject import take_opening, take_subject, take_wishes
from bot.language.requests.text import RequestText
from bot.language.requests.topics import find_topic, measured_by, topic_of
from bot.language.synonyms import MOST_SYNONYMS, added_synonyms
from bot.language.terms import vocabulary_of

_POSTCODE_LENGTHS = (4, 5, 6)
_LONGEST_SUBJECT = 9  # words


class NoSubject(ValueError):
    """The text does not say what to look for."""


def read_request(text: str, lexicon: Lexicon) -> Brief:
    """Whatever in the text is not understood ends up in `untested`. Raises NoSubject if nothing is sought."""
    # Columns come last, so only a second reading knows that "efficiency" is something to put a limit on.
    brief, columns = _read(text, lexicon, ())
    return _read(text, lexicon, columns)[0] if columns else brief


def _read(text: str, lexicon: Lexicon, known: Sequence[Column]) -> tuple[Brief, list[Column]]:
    """Also gives the columns as the user named them."""
    request, sources = open_request(text, lexicon)
    own = (column for column in known if is_own_measure(column, lexicon))
    request.own_labels = Phrases((token_words(column.name), column.field) for column in own)
    columns = take_declared_columns(request)
    start, _ = take_opening(request)
    is_declared = len(columns) > 1  # then other lists only explain them
    leading = take_leading_columns(request, start, find_topic(request, start)[1])
    columns += [] if is_declared else leading
    topic, noun = find_topic(request, start)
    criteria = take_criteria(request, measured_by(topic, known), noun)
    first_word = next((n for n in range(start, len(request)) if request.is_content(n)), start)
    if not is_declared or request.has("also"):
        columns += take_asked_columns(request, noun.end if noun else first_word + 1)
    place = take_place(request, topic, start) or take_bare_place(request, topic, noun, start)
    anywhere = request.take_all("anywhere") and place is None
    found = take_subject(request, start, topic, noun)
    if found is None:
        raise NoSubject("Say what to look for, such as: find land plots in Madrid from 1 ha.")
    subject, qualities = found
    criteria = on_asked_sum(criteria, columns, topic, lexicon)
    brief = Brief(
        subject=subject,
        place=place,
        anywhere=anywhere,
        language=request.language,
        criteria=criteria,
        untested=tuple(dict.fromkeys([*qualities, *take_wishes(request)])),
        columns=settled(columns or usual_columns(topic, criteria), criteria, topic),
        sources=sources.addresses,
        only_sources=sources.only,
    )
    return brief, columns


def looks_like_request(text: str, lexicon: Lexicon) -> bool:
    """Whether a message sets a new search, as against chat, a command or a change to a search."""
    try:
        brief = read_request(text, lexicon)
    except NoSubject:
        return False
    request, _ = open_request(text, lexicon)
    if request.has("whole_web") and not (brief.place or brief.ranges):
        return False
    orders_search = request.has("search")
    tells_a_story = request.at(request.skip_lead("courtesy"), "speaker") is not None
    start, has_opener = take_opening(request)
    _, noun = find_topic(request, start)
    subject = RequestText(brief.subject, lexicon, language=brief.language)
    if request.at(start, "not_a_subject", "vague") or (subject.has("about_the_bot") and not (noun and brief.place)):
        return False
    details = bool(brief.place) + bool(brief.ranges) + bool(brief.sources) + subject.has("deal")
    if has_opener:
        means_results = request.word(start - 1) in lexicon.words("request", "definite")  # "show me the plots"
        return orders_search or details > 0 or (noun is not None and not means_results)
    if tells_a_story or subject.has("speaker", "not_a_subject") or request.has("change"):
        return False
    return details + (noun is not None) >= 2 or bool(brief.ranges)


def narrowed_request(text: str, lexicon: Lexicon) -> Brief | None:
    """The brief, if the text names a thing with a place or a limit. That makes it a request, whatever its words."""
    try:
        brief = read_request(text, lexicon)
    except NoSubject:
        return None
    return brief if brief.place or brief.ranges else None


def is_within_grammar(text: str, lexicon: Lexicon) -> bool:
    """Whether the rules can be trusted with a request. They make a long subject of what is foreign or is prose."""
    try:
        brief = read_request(text, lexicon)
    except NoSubject:
        return False
    request, _ = open_request(text, lexicon)
    wording = vocabulary_of(lexicon).read(brief.subject)
    is_familiar = take_opening(request)[1] or (brief.language in wording.languages and wording.terms)
    return bool(is_familiar) and len(wording.words) <= _LONGEST_SUBJECT


def needs_place(brief: Brief, lexicon: Lexicon) -> bool:
    """Whether the subject is local by nature, and nothing says where to look."""
    if brief.place or brief.sources or brief.anywhere:
        return False
    return topic_of(brief, lexicon).is_local


def with_place(brief: Brief, answer: str, lexicon: Lexicon) -> Brief:
    """The brief after the answer to "Where?", which may also give limits or sites. Unchanged if it gives nothing."""
    revised = Revision(brief, answer, lexicon).apply()
    request, _ = open_request(answer, lexicon)
    if revised.place or revised.anywhere:
        return revised
    if request.has("unimportant") or request.at(0, "any") == len(request):
        return brief.model_copy(update={"anywhere": True})
    if len(request) == 1 and request.words[0].isdigit() and len(request.words[0]) in _POSTCODE_LENGTHS:
        return brief.model_copy(update={"place": request.words[0]})
    for clause in request.clauses():
        start = request.skip(clause.start, "courtesy", "preamble", "change", "set", "only")
        if start < clause.end and not request.at(start, "not_a_subject") and (name := place_at(request, start)):
            rest = answer[request.tokens[name.end - 1].end :]
            return Revision(brief, rest, lexicon).apply().model_copy(update={"place": take_name(request, name)})
        if start < clause.end:
            break
    return revised if revised.sources != brief.sources else brief


def revise(brief: Brief, text: str, lexicon: Lexicon) -> Brief | None:
    """The brief as the text changes it, with all else kept; None if the text names no change."""
    if synonyms := added_synonyms(brief, text, lexicon):
        return brief.model_copy(update={"synonyms": tuple(dict.fromkeys(brief.synonyms + synonyms))[-MOST_SYNONYMS:]})
    revision = Revision(brief, text, lexicon)
    revised = revision.apply()
    return revised if revision.names_change else None


def looks_like_revision(text: str, lexicon: Lexicon) -> bool:
    """Whether a message changes a search. One that could stand as a new request does so only with "instead"."""
    revision = Revision(None, text, lexicon)
    if revision.request.has("not_a_revision"):
        return False
    if revision.request.has("instead") and not revision.request.has("about_the_bot", "vague"):
        return True
    revision.apply()
    return revision.names_change and not revision.is_chat and not looks_like_request(text, lexicon)


def describe(brief: Brief, *, has_model: bool = False) -> list[tuple[str, str]]:
    """The brief for people, as labels and texts. What is empty is left out."""
    sources, judged = ", ".join(brief.sources), brief.conditions if has_model else ()
    if brief.own_rows:
        sources = ", ".join(brief.row_sites)
    lines = [
        ("Rows from", brief.own_rows) if brief.own_rows else ("Looking for", brief.subject),
        ("Also called", ", ".join(map(_describe_synonym, brief.synonyms))),
        ("Place", brief.place or ("anywhere" if brief.anywhere else "")),
        ("Criteria", "; ".join(map(_describe_range, brief.ranges))),
        ("A model judges", "; ".join(judged)),
        ("Can't test", "; ".join(wish for wish in brief.untested if wish not in judged)),
        ("Columns", ", ".join(map(_describe_column, brief.columns))),
        ("Sources", sources and (f"only {sources}" if brief.only_sources else f"{sources} and a web search")),
    ]
    return [(label, text) for label, text in lines if text]


def _describe_synonym(synonym: Synonym) -> str:
    return f"{synonym.word} ({field_label(synonym.means)})" if synonym.is_label else synonym.word


def _describe_range(criterion: Range) -> str:
    is_year = criterion.field in YEARS

    def amount(value: float) -> str:
        if criterion.unit is None and not is_year and not value % 1:
            return format_quantity(value, "", criterion.per)  # 2,000 is not the year
        return format_quantity(value, criterion.unit, criterion.per)

    low, high, bounds = criterion.low, criterion.high, []
    over, under = ("after", "before") if is_year else ("over", "under")
    if low is not None and high is not None and criterion.low_inclusive and criterion.high_inclusive:
        bounds.append(amount(low) if low == high else f"from {amount(low)} to {amount(high)}")
    else:
        if low is not None:
            bounds.append(f"{'at least' if criterion.low_inclusive else over} {amount(low)}")
        if high is not None:
            bounds.append(f"{'at most' if criterion.high_inclusive else under} {amount(high)}")
    return f"{field_label(criterion.field)} {' and '.join(bounds)}"


def _describe_column(column: Column) -> str:
    unit = format_quantity(1, column.unit, column.per).replace("1", "", 1).strip()
    return f"{column.name} ({unit})" if column.unit else column.name
