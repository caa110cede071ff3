"""Phrases that name a feature or a value: "with a lift and a pool", "no red ones", "starring Tom Hanks"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from bot.language.criteria import Criterion, Feature, FreeText, Mention, Value
from bot.language.requests.limits.numbers import comparison_at
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.phrases.findings import PhraseFindings
from bot.language.requests.phrases.frames import Frame, frame_at
from bot.language.requests.syntax import completed, is_verb, options_at, starts_limit, words_at
from bot.language.requests.text import RequestText, TokenSpan

_MOST_WORDS = 7  # of a feature or a value. More are a sentence that the grammar did not follow
_SPELLINGS = ("starts_with", "ends_with", "containing")
_OWN_PHRASES = ("aside", "deal", "place", "anywhere", "sort", "courtesy", "output", "filler", "wish_after")


def read_role(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int | None:
    """Read a value that stands before its attribute: "have Jane Doe as writer", "with 'graph' in the title"."""
    request = found.request
    link, after = request.cue_at(words.end, "as", "in", "preposition")
    attribute = words_at(request, request.skip(after, "article", "definite", "both"))
    if not link or attribute.end == attribute.start or starts_limit(request, words.end):
        return None
    is_text = field_named(request, attribute) in ("title", "description") or found.is_column(attribute)
    is_role = frame.has("having") and (link == "as" or (link == "in" and is_text))
    is_state = request.is_plural(words.end - 1) or (request.at(words.end, "at_hour") and not is_verb(request, words))
    is_kind = frame.has("copula") and is_state and request.written(attribute.start).isupper()
    if not (is_role or is_kind):  # "are gases at STP"
        return None
    roles, is_either = options_at(request, attribute.start) if request.at(after, "both") else ([attribute], False)
    values = [Value(attribute=request.name(each), value=request.name(words)) for each in roles]
    return found.add(frame, values, roles[-1].end, is_either=is_either)


def read_spelling(found: PhraseFindings, frame: Frame) -> int | None:
    """Read what a value is spelled with: "whose code starts with LF", "ending in 'ford'", "whose name contains Oak"."""
    request, words = found.request, words_at(found.request, frame.end)
    cues = ((n, *request.cue_at(request.skip(n, "relative"), *_SPELLINGS)) for n in range(words.start, words.end + 1))
    position, cue, after = next((each for each in cues if each[1]), (0, "", 0))
    attribute = TokenSpan(frame.end, position)
    is_named = position > frame.end and frame.has("whose", "having")
    if not cue or not (is_named or (position == frame.end and cue != "containing")):
        return None
    start = request.skip(after, "letter")
    start = start if request.is_name(start) else request.skip(start, "article")
    options, _ = options_at(request, start, first=TokenSpan(start, start + 1) if request.closes(start + 1) else None)
    if not options or not request.is_free(start):
        return None
    name = request.name(attribute) if is_named else ""
    field = field_named(request, attribute) if is_named else ""
    criteria: list[Criterion] = [Value(attribute=name, field=field, value=request.name(each)) for each in options]
    if cue != "containing":
        is_letters = request.is_quoted(start) or len(request.word(start)) == 1 or request.written(start).isupper()
        if not (
            is_letters or (is_named and (frame.has("whose") or field == "title") and not starts_limit(request, start))
        ):
            return None  # "tours that end in Rome"
        spelled = (request.name(each).strip("'‘’-") for each in options)
        at: Literal["start", "end"] = "start" if cue == "starts_with" else "end"
        criteria = [Mention(attribute=name, field=field, words=each, at=at) for each in spelled]
    return found.add(frame, criteria, options[-1].end, is_either=True)


def read_labelled(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int | None:
    """Read a name after its attribute: "with music by Bernstein", "with a status of Closed", "with the surname Lee"."""
    request = found.request
    if not frame.has("having") or request.is_participle(words.start):
        return None
    start = request.at(words.end, "by") or next(
        (n for n in range(words.start + 1, words.end) if _starts_name(request, n)), None
    )
    if start is None or not (request.is_proper_name(start) or request.is_quoted(start)):
        return None
    attribute = request.trimmed(TokenSpan(words.start, start), "of", "by", "article")
    options, is_either = options_at(request, start)
    if not (attribute and options) or request.written(options[0].end - 1).islower():  # "with a large English garden"
        return None
    values = [Value(attribute=request.name(attribute), value=request.name(each)) for each in options]
    return found.add(frame, values, options[-1].end, is_either=is_either)


def _starts_name(request: RequestText, position: int) -> bool:
    is_name = request.is_proper_name(position) and request.written(position).istitle()
    return (
        (is_name or request.is_quoted(position))
        and request.written(position - 1).islower()
        and not request.glued(position)
    )


def read_agent(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int | None:
    """Read names before their verb: "that Jane Campion directed", "did Lang or Murnau direct"."""
    request = found.request
    if not request.is_proper_name(words.start) or frame.has("copula", "whose") or request.before(frame.end, "with"):
        return None
    options, is_either = options_at(request, words.start, first=words)
    denial = frame_at(request, options[-1].end)
    if denial.is_negated and denial.cues <= {"negation", "modal"} and request.is_proper_name(denial.start - 1):
        act = words_at(request, denial.end)  # "did Lang not direct"
        if act.end == act.start + 1 and frame.has("relative", "modal") | denial.has("modal"):
            denied = [Value(attribute=request.name(act), value=request.name(each)) for each in options]
            return found.add(replace(frame, is_negated=not frame.is_negated), denied, act.end)
    verb = options[-1].end - 1
    is_finite = frame.has("relative", "modal") and not frame.is_possessive  # not "that have an ISBN code"
    is_done = request.is_participle(verb) and not (frame.is_possessive and request.has_ending(verb, "gerund"))
    is_acting = request.written(verb).islower() and (is_done or is_finite)
    if not (is_acting and verb > options[-1].start and request.is_proper_name(verb - 1)) or request.at(verb, "allowed"):
        return None
    names = [*options[:-1], TokenSpan(options[-1].start, verb)]
    values = [Value(attribute=request.written(verb), value=request.name(each)) for each in names]
    return found.add(frame, values, verb + 1, is_either=is_either)


def read_named(found: PhraseFindings, frame: Frame, words: TokenSpan) -> int | None:
    """Read a value after a verb or a column's name: "starring Tom Hanks", "called Ada", "status open"."""
    request, start = found.request, words.start + 1
    is_name = request.is_proper_name(start) or request.is_quoted(start) or request.at(words.start, "called")
    is_passive = not (
        request.has_ending(words.start, "gerund") or frame.is_possessive or frame.has("relative", "modal")
    )
    is_graded = (
        is_passive
        and words.end == start + 1
        and not request.at(start, "particle", "pro_form")
        and not found.is_subject(TokenSpan(start, start + 1))
    )  # "rated easy"
    is_said = (is_name or is_graded) and request.is_participle(words.start)
    if frame.has("whose") and "verb_last" in request.grammar.traits:  # "deren Sportart Handball ist"
        is_said, start = True, request.skip(start, "article")
    elif frame.has("having") and found.is_column(TokenSpan(words.start, start)) and not request.closes(start):
        is_said = True
    if start >= words.end or not is_said:
        return None
    options, is_either = options_at(request, start)
    values = [Value(attribute=request.written(words.start), value=request.name(each)) for each in options]
    return found.add(frame, values, options[-1].end, is_either=is_either) if options else None


def read_objects(found: PhraseFindings, frame: Frame, verb: TokenSpan) -> int | None:
    """Read "speak both Welsh and Breton" and "good with children", where the first word goes with each item."""
    request = found.request
    if verb.end > verb.start + 1 or frame.is_possessive or request.is_proper_name(verb.start):
        return None
    is_fitting = request.at(verb.start, "fitting") and request.at(verb.end, "with")
    after = request.at(verb.end, "with") if is_fitting else request.at(verb.end, "both")
    options, is_either = options_at(request, request.skip(after, "article")) if after else ([], False)
    if not (after and options):
        return None
    lead = request.name(TokenSpan(verb.start, after if is_fitting else verb.end))
    features = [Feature(name=f"{lead} {request.name(each)}") for each in options]
    return found.add(frame, features, options[-1].end, is_either=is_either)


def read_list(found: PhraseFindings, frame: Frame, words: TokenSpan, is_placed: Callable[[int], bool]) -> int:
    """Read "a lift and a pool" or "red or blue". The last may go on, as "access to the beach" does."""
    request = found.request
    options, is_either = options_at(request, words.start, first=words, is_denied=frame.is_negated)
    last = options[-1]
    after = request.at(last.end, "preposition", "in")
    if after and not is_placed(last.end) and not _starts_another(request, last.end, after):
        rest = words_at(request, request.skip(after, "article"))
        options[-1] = TokenSpan(last.start, rest.end) if rest.end > rest.start else last
    return add_words(found, frame, options, is_either=is_either)


def _starts_another(request: RequestText, position: int, after: int) -> bool:
    is_limit = starts_limit(request, position) or starts_limit(request, after) or after in request.quantities
    return is_limit or (request.at(position, *_OWN_PHRASES) or 0) > after


def add_words(found: PhraseFindings, frame: Frame, options: Sequence[TokenSpan], *, is_either: bool = False) -> int:
    request, end = found.request, options[-1].end
    if (start := _after_idle_verb(request, frame, options[0])) is not None:
        carried = [TokenSpan(start, options[0].end), *options[1:]]
        features = [Feature(name=name) for name in completed(request, carried, [request.name(x) for x in carried])]
        return found.add(frame, features, end, is_either=is_either)
    criteria = [criterion for words in options if (criterion := _as_criterion(found, frame, words))]
    is_verbal = request.is_participle(options[0].start) or frame.has("relative", "modal")
    has_verb = is_verbal and not (frame.is_possessive or frame.has("copula"))
    if is_either and has_verb and len(criteria) == len(options):
        names = completed(request, options, [request.name(each) for each in options], has_verb=True)
        criteria = [Feature(name=name) for name in names]
    return found.add(frame, criteria, end, is_either=is_either, is_bare=not _is_demanded(request, frame, options))


def _after_idle_verb(request: RequestText, frame: Frame, words: TokenSpan) -> int | None:
    """A list gives only the "tea" of "that stock tea". In "with a play area" the word is no verb."""
    start = request.at(words.start, "carrying")
    if start is None or request.at(start, "particle"):  # "carry out"
        return None
    follows_noun = not request.is_break(words.start - 1)
    is_verbal = frame.has("relative", "modal") or (follows_noun and request.has_ending(words.start, "gerund"))
    is_idle = is_verbal and not (frame.is_possessive or frame.has("copula", "whose", "article", "lacking"))
    return start if is_idle and start < words.end <= start + _MOST_WORDS else None


def _is_demanded(request: RequestText, frame: Frame, options: Sequence[TokenSpan]) -> bool:
    """Whether anything shows that the words are a demand. "I need" does not: "I need a coffee"."""
    first, end = options[0], options[-1].end
    if frame.has("wanting") and not frame.has("having", "modal", "only", "negation"):
        return request.holds(first, "feature", "pro_form")
    is_verbal = first.end > first.start + 1 and request.is_participle(first.start)
    is_closed = request.before(end, "allowed") or request.at(end, "only", "wish_after")
    return frame.is_marked or bool(is_closed) or (is_verbal and not request.holds(first, "vague", "pro_form"))


def _as_criterion(found: PhraseFindings, frame: Frame, words: TokenSpan) -> Criterion | None:
    request = found.request
    last = words.end - 1
    is_kind = found.is_subject(TokenSpan(last, words.end))  # "no red ones"
    is_singular = not (request.is_plural(last) or request.at(last, "pro_form"))
    if is_singular and last > words.start and frame.is_possessive and "noun_modifiers" in request.grammar.traits:
        is_kind = False  # "parks with no car park"
    words = TokenSpan(words.start, words.end - 1) if is_kind and not frame.has("having", "relative") else words
    if words.end == words.start or request.at(words.start, "vague", "about_the_bot", "pro_form") == words.end:
        return None
    name, inside = request.name(words), range(*words)
    if not any(map(str.isalpha, name)) and not frame.is_marked:  # the number of a list's item, or a stray sign
        return None
    is_long = sum(request.word(n).isalpha() for n in inside) > _MOST_WORDS
    if is_long or (any(comparison_at(request, n)[0] for n in inside) and any(map(str.isdigit, name))):
        return FreeText(text=name)
    is_state = frame.has("copula", "except") or (frame.has("negation") and not frame.has("modal", "relative"))
    is_act = frame.has("relative", "modal") or (request.is_participle(words.start) and len(inside) > 1)
    is_had = frame.is_possessive and not (is_kind and not frame.has("having"))
    if is_had or request.holds(words, "allowed", "feature") or (is_act and not is_state):
        return Feature(name=name)
    return Value(value=name)


def read_free_text(found: PhraseFindings, frame: Frame) -> int:
    request, end = found.request, found.request.clause_end(frame.end)
    words = request.trimmed(TokenSpan(frame.end, end), "courtesy", "filler", "asking", "output", "copula")
    if words and any(map(request.is_content, range(*words))):
        found.add(frame, [FreeText(text=request.name(words))], end, is_bare=not frame.is_marked)
    return end
