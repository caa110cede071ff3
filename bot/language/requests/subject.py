"""What a request seeks, and the wishes that are left when all else is read."""

import re

from bot.language.requests.limits import distance_end, find_limits
from bot.language.requests.text import RequestText, Span
from bot.language.requests.topics import Topic, find_topic
from bot.language.terms import vocabulary_of

_CLOSES_SUBJECT = ("wish", "negation", "change", "anywhere", "output", "place", "purpose")
_QUOTES = re.compile('(?<![0-9])["“”«»„]')  # after a number it means inches
_PADDING = ("filler", "courtesy", "article", "joiner", "also", "output")
_PREAMBLE = ("opener", "courtesy", "preamble", "article", "output_of")


def take_opening(request: RequestText) -> tuple[int, bool]:
    """Take "Hi, could you find me all". Gives where the subject starts, and whether a search was asked for."""
    openings = [(clause, Span(clause.start, request.skip(clause.start, *_PREAMBLE))) for clause in request.clauses()]
    sayings = [opening for clause, opening in openings if opening.end < clause.end or _has_opener(request, opening)]
    chosen = max(sayings, key=lambda opening: _weight(request, opening, opening is sayings[0]), default=Span(0, 0))
    has_opener = _has_opener(request, chosen)
    for clause, opening in openings:
        if opening.end >= clause.end and clause.start < chosen.start:
            request.take(*clause)
    if _ends_in_a_noun(request, chosen):
        chosen = Span(chosen.start, chosen.end - 1)
    request.take(*chosen)
    return chosen.end, has_opener


def _ends_in_a_noun(request: RequestText, opening: Span) -> bool:
    """In "research assistant jobs" and "find research vessels", the last word that looks like a verb is none."""
    last, lexicon = opening.end - 1, request.lexicon
    if last < opening.start or request.word(last) not in lexicon.words("plan_words", "research"):
        return False
    follows_a_verb = any(request.at(position, "search") == last for position in range(opening.start, last))
    return follows_a_verb or request.word(opening.end) in lexicon.words("plan_words", "research_noun")


def _has_opener(request: RequestText, opening: Span) -> bool:
    return any(request.at(position, "opener", "output_of") for position in range(*opening))


def _weight(request: RequestText, opening: Span, is_first: bool) -> int:
    """How likely a clause is the request proper, and not its background ("I'm moving") or its columns."""
    asks = _has_opener(request, opening)
    if not is_first and (
        not asks or (request.grammar.labels.at(request.words, opening.end) and not request.subject_at(opening.end))
    ):
        return 0
    orders_search = any(request.at(position, "search") for position in range(*opening))
    is_background = not asks and any(request.at(position, "speaker") for position in opening)
    noun = find_topic(request, opening.end)[1]
    if orders_search or (noun and not is_background and (asks or noun.start == opening.end)):
        return 3
    return 0 if is_background else 2 if is_first else 1


def take_subject(request: RequestText, start: int, topic: Topic, noun: Span | None) -> tuple[str, list[str]] | None:
    """The first noun phrase, with "for sale" wherever that stands, and the qualities before it ("cheap")."""
    qualities: list[str] = []
    limits = find_limits(request, noun)
    stops = {limit.start for limit in limits if limit.relation or distance_end(request, limit)}
    for clause in request.clauses():
        if clause.end <= start or (noun and clause.end <= noun.start):
            continue
        first = request.skip(max(start, clause.start), "article", "joiner", "of", "only", "also")
        first = request.skip(first, "purpose", "article") if not request.at(first, "deal") else first
        while (end := _quality_end(request, first, noun)) and not (noun and first >= noun.start):
            qualities.append(request.written(first, end))
            request.take(first, end)
            first = request.skip(end, "joiner", "article")
        phrase = request.trimmed(
            Span(first, _subject_end(request, first, topic, noun, stops)), *_PADDING, "of", "purpose"
        )
        if phrase is None or request.at(phrase.start, "deal") == phrase.end:
            if request.at(first, "place", "wish", "negation") and noun is None:
                return None
            continue
        if request.at(phrase.start, "vague", "always_column") == phrase.end:
            return None
        if not any(request.is_content(n) and request.words[n][0].isalpha() for n in range(*phrase)):
            continue
        parts = [request.written(*phrase)]
        request.take(*phrase)
        for deal in request.find("deal"):
            parts.append(request.written(*deal))
            request.take(*deal)
            break
        subject = _QUOTES.sub("", " ".join(parts))
        return subject.lower() if request.shouts else subject, qualities
    return None


def _quality_end(request: RequestText, start: int, noun: Span | None) -> int | None:
    """The end of a word such as "cheap", or of a number of results: "top 20", "10 best", "50 plots"."""
    count = request.at(start, "ranking") or start
    if request.word(count).isdigit() and request.is_free(count):
        if end := request.at(count + 1, "ranking", "quality"):
            return end
        if count > start or (noun and noun.start == count + 1):
            return count + 1
    return request.at(start, "quality")


def _subject_end(request: RequestText, start: int, topic: Topic, noun: Span | None, stops: set[int]) -> int:
    position, takes_complement = start, True
    while True:
        if end := request.at(position, "deal"):
            if not request.at(end, "joiner") and not (noun and end <= noun.start):
                return end
            position = end
        elif noun and noun.start <= position < noun.end:
            position = noun.end
        elif request.word(position) == "," and request.subject_at(position + 1):
            position += 1
        elif takes_complement and (end := _complement_start(request, Span(start, position), topic, noun)):
            position, takes_complement = end, False
        elif (
            request.is_break(position)
            or request.at(position, *_CLOSES_SUBJECT)
            or (position > start and position in stops)
            or (noun and position == noun.end and _is_verb(request, position, topic))
        ):
            return position
        else:
            position += 1


def _is_verb(request: RequestText, position: int, topic: Topic) -> bool:
    """A lone word between a plural and a limit, as in "which vans carry over 900 kg"."""
    follows_plural = "noun_modifiers" in request.grammar.traits and request.word(position - 1).endswith("s")
    leads_limit = position + 1 < len(request) and not request.is_free(position + 1)
    has_number = any(word[0].isdigit() for word in request.words[position + 1 : position + 6])
    is_plain = not (
        topic.takes_model
        or request.is_name(position)
        or vocabulary_of(request.lexicon).read(request.word(position)).terms
    )
    return follows_plural and leads_limit and has_number and is_plain


def _complement_start(request: RequestText, phrase: Span, topic: Topic, noun: Span | None) -> int | None:
    """Where the rest of the subject starts in "jobs for nurses", "degrees in law" or "firms that make pumps"."""
    position = phrase.end
    is_bare = topic.is_generic and noun == phrase
    end = request.at(position, "purpose") if is_bare or noun is None else None
    if topic.is_generic and end is None and (after := request.at(position, "purpose")):
        terms = vocabulary_of(request.lexicon).read(" ".join(request.words[after : after + 3])).terms
        end = after if any(term.start == 0 and not term.is_kind for term in terms) else None  # "on machine learning"
    if topic.is_generic and end is None:
        end = request.at(position, "inside") or (request.at(position, "relative") if is_bare else None)
    if (
        end is None
        or position == phrase.start
        or request.word(end)[:1].isdigit()
        or request.at(end, "filler", "not_a_place")
    ):
        return None
    return end


def take_wishes(request: RequestText) -> list[str]:
    """Every clause that is still free and says something, in the user's words."""
    wishes = []
    for clause in request.clauses():
        phrase = request.trimmed(clause, *(concept for concept in _PADDING if concept != "article"))
        if phrase is None:
            continue
        phrase = Span(phrase.start, request.skip_back(phrase.end, "wish", "of", "purpose", "linker", *_PADDING))
        if any(request.is_content(n) and not request.at(n, "asking", "only", "change") for n in range(*phrase)):
            wishes.append(request.written(*phrase))
        request.take(*clause)
    return wishes
