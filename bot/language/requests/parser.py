"""The ways into the request grammar, and what tells a request from a change and from talk."""

from datetime import date

from bot.language.brief import Brief
from bot.language.criteria import Period, Place, Range, tests_in
from bot.language.lexicon import Lexicon
from bot.language.requests.changes.draft import LEAD, BriefDraft
from bot.language.requests.changes.gist import loses_a_denial, restated
from bot.language.requests.changes.revisions import apply, lost_amounts, new_words, read_change
from bot.language.requests.description import describe
from bot.language.requests.place import place_at, read_place
from bot.language.requests.reader import NoSubject, read_criteria, read_fully, read_request
from bot.language.requests.sources import open_request
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.requests.topics import topic_of
from bot.language.talk import Talk
from bot.language.terms import vocabulary_of

__all__ = ["NoSubject", "describe", "read_change", "read_criteria", "read_request"]

_LONGEST_SUBJECT = 9  # words
_POSTCODE_LENGTHS = (4, 5, 6)


def looks_like_request(text: str, lexicon: Lexicon) -> bool:
    """Whether a message sets a new search, as against chat, a command or a change to a search."""
    reading = read_fully(text, lexicon)
    if reading is None:
        return False
    brief, opening, subject, names_columns, is_plain = reading
    request = open_request(text, lexicon)[0]
    is_limited = _has_limit(brief)
    if request.has("whole_web") and not (brief.place or is_limited or brief.sources):
        return False
    start, is_placed = request.skip(opening.span.end, "article", "opinion"), subject.is_known and bool(brief.place)
    is_vague = request.at(subject.span.end - 1, "pro_form") and not (brief.sources or subject.words.endswith("s"))
    is_vague = is_vague or (request.at(start, "vague") and not request.at(start, "pro_form"))
    if brief.sources and request.at(start, "who"):
        return True
    if is_vague or request.at(start, "not_a_subject", "speaker", "drop", "set", "raise", "lower"):
        return False
    if request.holds(subject.span, "about_the_bot") and not (is_placed or brief.sources):
        return False
    details = bool(brief.place) + is_limited + bool(brief.sources) + request.has("deal") + bool(brief.count)
    details += names_columns + brief.anywhere
    if "how_many" in opening.cues:  # with no site named, it is asked of the results
        return bool(brief.sources)
    if "question" in opening.cues:
        is_to_the_bot = request.holds(
            TokenSpan(subject.span.end, request.clause_end(subject.span.end)), "speaker", "person"
        )
        return bool(brief.sources) or (
            not is_to_the_bot and (is_placed or (details > 0 and request.is_plural(subject.span.end - 1)))
        )
    if opening.asks:
        means_results = request.at(opening.span.end, "definite") is not None  # "show me the plots"
        return (
            not opening.cues.isdisjoint(("search", "output_of"))
            or details > 0
            or (subject.is_known and not means_results)
        )
    is_story = "person" in opening.cues or request.holds(subject.span, "speaker", "not_a_subject", "pronoun")
    is_statement = request.at(subject.span.end, "copula", "negation", "modal", "allowed") and not names_columns
    if is_story or is_statement or request.has("change"):
        return False
    is_plural = any(map(request.is_plural, range(*subject.span)))
    is_named = is_plural or subject.span.end > subject.span.start + 1 or bool(brief.criteria[1:]) or subject.is_known
    is_narrowed = bool(brief.place or brief.criteria or brief.preferences)
    if brief.sources:
        return is_plural or is_narrowed or names_columns
    return details + subject.is_known >= 2 or (is_plain and ((is_limited and is_named) or (is_plural and is_narrowed)))


def _has_limit(brief: Brief) -> bool:
    tests = (test for criterion in brief.criteria for test in tests_in(criterion))
    return any(
        isinstance(test, Range) or (isinstance(test, Period) and test.attribute and _is_fixed(test)) for test in tests
    )


def _is_fixed(period: Period) -> bool:
    return isinstance(period.first, date) or isinstance(period.last, date)


def narrowed_request(text: str, lexicon: Lexicon) -> Brief | None:
    """The brief, if the text names a thing with a place or a limit. That makes it a request, whatever its words."""
    reading = read_fully(text, lexicon)
    return reading.brief if reading and (reading.brief.place or _has_limit(reading.brief)) else None


def is_within_grammar(text: str, lexicon: Lexicon) -> bool:
    """Whether the rules can be trusted with a request. They make a long subject of what is foreign."""
    reading = read_fully(text, lexicon)
    if reading is None:
        return False
    wording = vocabulary_of(lexicon).read(reading.brief.subject)
    is_familiar = reading.opening.asks or (reading.brief.language in wording.languages and wording.terms)
    return bool(is_familiar) and len(wording.words) <= _LONGEST_SUBJECT


def needs_place(brief: Brief, lexicon: Lexicon) -> bool:
    """Whether the subject is local by nature, and nothing says where to look."""
    if brief.place or brief.sources or brief.anywhere or any(isinstance(each, Place) for each in brief.criteria):
        return False
    return topic_of(brief, lexicon).is_local


def revise(brief: Brief, text: str, lexicon: Lexicon, today: date | None = None) -> Brief | None:
    """The brief as the text changes it. None if the text names no change, or has words that are no part of one."""
    text = _without_interjection(text, lexicon)
    strict = _wholly_changed(brief, text, lexicon, today)
    if strict and (lost_amounts(brief, strict, text, lexicon) or loses_a_denial(brief, strict, text, lexicon)):
        strict = None
    added = new_words(brief, strict, lexicon) if strict else []
    # The grammar makes a criterion of any words, and passes over a denial that it does not expect.
    is_moved = strict is not None and strict.place != brief.place and Talk(text, lexicon).has("not")
    if strict and strict != brief and not (added or is_moved):
        return strict
    nouns = [text.lower().partition(f" {lead} ")[2] for lead in lexicon.words("request", "indefinite")]
    of_talk = (each for each in added if not Talk(each, lexicon).telling(None, "buy", "wish", "end", "unwanted", "not"))
    is_empty = any(not any(noun.startswith(each) for noun in nouns) for each in of_talk)
    is_empty = is_empty or any(Talk(each, lexicon).has("column") and " " in each for each in added)
    return revise_by_gist(brief, text, lexicon, today) or (None if is_empty else strict)


def _without_interjection(text: str, lexicon: Lexicon) -> str:
    """A "no" before an order denies nothing: "wait no try Toledo"."""
    request = RequestText(text, lexicon)
    end = request.at(request.skip_lead("change", "courtesy"), "lacking")
    is_order = end and request.at(end, "set", "modal") and not request.is_break(end + 1)
    return text[request.tokens[end].start :] if end and is_order else text


def revise_by_gist(brief: Brief, text: str, lexicon: Lexicon, today: date | None = None) -> Brief | None:
    """For a change in words that the grammar lacks."""
    changed: Brief | None = None
    for plain in restated(brief, text, lexicon):
        if (changed := _wholly_changed(changed or brief, plain, lexicon, today)) is None:
            break
    return changed if changed and not lost_amounts(brief, changed, text, lexicon) else None


def _wholly_changed(brief: Brief, text: str, lexicon: Lexicon, today: date | None) -> Brief | None:
    change = read_change(brief, text, lexicon, today)
    return change.brief if change.names_change and not change.leftover else None


def looks_like_revision(text: str, lexicon: Lexicon) -> bool:
    """Whether a message changes a search. One that could stand as a new request does so only with "instead"."""
    draft = BriefDraft(None, text, lexicon)
    request = draft.request
    if request.has("not_a_revision"):
        return False
    if request.has("instead", "afresh") and not request.has("about_the_bot", "vague"):
        return True
    is_marked = request.has("also", "same")
    change = apply(draft)
    return (
        change.names_change
        and not change.leftover
        and ((is_marked and not draft.has_new_subject) or not looks_like_request(text, lexicon))
    )


def with_place(brief: Brief, answer: str, lexicon: Lexicon) -> Brief:
    """The brief after the answer to "Where?", which may also give limits or sites. Unchanged if it gives nothing."""
    revised = read_change(brief, answer, lexicon).brief
    request, _ = open_request(answer, lexicon)
    if revised.place or revised.anywhere:
        return revised
    if request.has("unimportant") or request.at(0, "any") == len(request):
        return brief.model_copy(update={"anywhere": True})
    if len(request) == 1 and request.words[0].isdigit() and len(request.words[0]) in _POSTCODE_LENGTHS:
        return brief.model_copy(update={"place": request.words[0]})
    start = request.skip_lead(*LEAD, "only")
    is_talk = request.at(start, "not_a_subject", "lacking", "negation", "vague") or not request.is_free(start)
    if not is_talk and (name := place_at(request, start)):
        placed = brief.model_copy(update={"place": read_place(request, name)[0]})
        return read_change(placed, answer[request.tokens[name.end - 1].end :], lexicon).brief
    return revised if revised.sources != brief.sources else brief
