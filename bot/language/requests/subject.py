"""What a request seeks: the noun phrase after its opening."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.language.criteria import Feature, Order, Period, Preference
from bot.language.pages.fields import dimension_of
from bot.language.requests.limits.numbers import Limit, limit_at
from bot.language.requests.limits.orders import Superlative, count_at, ranked_order, superlative_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.limits.ranges import as_range, field_named, is_sum
from bot.language.requests.place import bare_place, is_known_place, is_term, place_at, read_place
from bot.language.requests.syntax import LONGEST_PHRASE, after_links, starts_limit, starts_verb, words_at
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.requests.topics import ANYTHING, Topic, find_topic


@dataclass
class Subject:
    words: str
    span: TokenSpan
    topic: Topic = ANYTHING
    is_known: bool = False  # the word files have its noun
    is_plural: bool = True
    place: str | None = None
    count: int | None = None
    is_ranked: bool = False  # "top" stands before it, so a "by" after it says by what
    told_before: int | None = None  # where its noun ends, if that is in an earlier sentence
    ranks_down: bool = False  # it is "bottom"
    qualities: list[Preference] = field(default_factory=list)  # "2-bedroom", "upcoming", "cheapest"


def take_subject(request: RequestText, start: int, *, is_question: bool = False) -> Subject | None:
    """The noun phrase that starts here. What it says of numbers and ranks is taken out of its words."""
    subject = Subject("", TokenSpan(start, start))
    if request.has_address and (end_of_who := request.at(start, "who")):
        request.take(start, end_of_who)
        return Subject(request.lexicon.words("request", "weak_noun", request.language)[0], TokenSpan(start, end_of_who))
    if request.has_address and is_question and request.at(start, "modal"):  # "what did they release"
        return Subject(request.lexicon.words("request", "rows", request.language)[0], TokenSpan(start - 1, start))
    first, limits, superlatives = _read_modifiers(request, start, subject)
    limit = limit_at(request, first)
    if limit and not limit.is_year and (not limit.is_plain or _counts_parts(request, limit)):
        return None
    end = _noun_end(request, first, is_question)
    phrase = request.trimmed(TokenSpan(first, end))
    if phrase is None or not any(word[:1].isalpha() for word in request.words[phrase.start : phrase.end]):
        return None
    is_listed = request.is_stop(end) or request.word(end) == "," or request.at(end, "and")
    is_column = request.at(phrase.start, "always_column") == phrase.end and is_listed and not request.has_address
    if is_column or (request.at(phrase.start, "vague") == phrase.end and not request.at(phrase.start, "pro_form")):
        return None
    subject.topic, noun = find_topic(request, phrase)
    topic, subject.is_known = subject.topic, noun is not None
    is_placed = request.holds(TokenSpan(end, request.clause_end(end)), "in", "place")
    if noun and (topic.is_local or topic.is_generic) and not is_placed and (name := bare_place(request, phrase, noun)):
        subject.place = read_place(request, name)[0]
        phrase = TokenSpan(name.end, phrase.end) if name.start == phrase.start else TokenSpan(phrase.start, name.start)
    elif topic.is_generic:
        end = _complement_end(request, end, is_bare=noun == phrase)
        phrase = TokenSpan(phrase.start, max(phrase.end, end))
    if topic.is_dated and (dated := period_at(request, phrase.start)) and dated.end < phrase.end:  # "2018 Civic"
        subject.qualities.append(dated.period.model_copy(update={"field": "year"}))
        phrase = TokenSpan(dated.end, phrase.end)
    subject.qualities += [Feature(name=request.name(each)) for each in _welcomes(request, phrase)]
    subject.qualities += [as_range(request, limit, None, topic) for limit in limits]
    subject.qualities += [ranked_order(request, each, topic) for each in superlatives]
    subject.count = subject.count or max((len(each.ranks) for each in superlatives), default=0) or None
    subject.words, subject.span = request.name(phrase), TokenSpan(start, end)
    subject.is_plural = any(map(request.is_plural, range(*phrase)))
    request.take(start, end)
    return subject


def _welcomes(request: RequestText, phrase: TokenSpan) -> Iterator[TokenSpan]:
    """A list states the "dog friendly" of "dog friendly pubs" as it does any feature. The words still aid a search."""
    words = request.lexicon.words("criteria", "suited", request.language)
    for position in range(phrase.start + 1, phrase.end - 1):
        if request.word(position) in words:
            yield TokenSpan(max(position - 1 - (request.word(position - 1) == "-"), phrase.start), position + 1)


def _read_modifiers(
    request: RequestText, position: int, subject: Subject
) -> tuple[int, list[Limit], list[Superlative]]:
    limits: list[Limit] = []
    superlatives: list[Superlative] = []
    for _ in range(LONGEST_PHRASE):
        is_counted = request.before(position, "definite", "search", "opener", "wanting", "preamble") is not None
        cue, end = request.cue_at(position, "article", "ranking", "opinion", "cheap", "upcoming", "past")
        count, limit = count_at(request, position), _modifying_limit(request, position)
        is_name = request.is_proper_name(position) and request.is_proper_name(end) and position > 0
        if dated := _modifying_period(request, position):
            subject.qualities.append(dated[0])
            end = dated[1]
        elif limit:
            limits.append(limit)
            end = limit.end + (request.word(limit.end) == "-")
        elif count and _is_count(
            request, position, count[1], is_announced=subject.is_ranked or bool(superlatives), is_counted=is_counted
        ):
            subject.count, end = count
        elif (superlative := superlative_at(request, position)) and not request.is_break(superlative.end):
            superlatives.append(superlative)
            end = superlative.end
        elif (last := request.at(position, "last")) and count_at(request, last) and not period_at(request, position):
            subject.qualities.append(Order(field="date", best="highest"))  # "the last 3 winners"
            subject.is_ranked, end = True, last
        elif not cue or is_name or (cue != "article" and request.closes(end) and request.word(end) != ","):
            break
        elif cue == "ranking":
            if not (count_at(request, end + (request.word(end) == "-")) or request.at(position, "opinion")):
                break  # "first editions"
            subject.ranks_down = request.at(position, "bottom") is not None
            subject.is_ranked, end = True, end + (request.word(end) == "-")
        elif cue == "cheap":
            superlatives.append(Superlative(TokenSpan(position, end), True, end))
        elif cue in ("upcoming", "past"):
            subject.qualities.append(
                Period(field="date", first=0) if cue == "upcoming" else Period(field="date", last=-1)
            )
        position = end + (request.word(end) == "," and cue != "article")
    return position, limits, superlatives


def _is_count(request: RequestText, start: int, end: int, *, is_announced: bool, is_counted: bool) -> bool:
    """As in "the 10 shows" and "5 cheapest", and not in "2018 Civics" or "41 class locomotives"."""
    if is_announced or superlative_at(request, end) or request.at(end, "ranking", "of"):
        return True
    limit = limit_at(request, start)
    return (
        not (limit and (limit.is_year or _counts_parts(request, limit)))
        and not request.closes(end)
        and (is_counted or request.is_plural(end))
    )


def _counts_parts(request: RequestText, limit: Limit) -> bool:
    """As "3 bedrooms" does, which is a limit with no subject."""
    return limit.noun is not None and dimension_of(field_named(request, limit.noun)) == "number"


def _modifying_period(request: RequestText, position: int) -> tuple[Period, int] | None:
    """A date before the noun: "1970s films", "vor 1900 gebaute Kirchen"."""
    dated = period_at(request, position)
    if dated is None or not request.is_content(dated.end) or dated.period.months or dated.period.weekdays:
        return None
    end = dated.end
    if "verb_last" in request.grammar.traits and not request.is_name(end) and request.is_name(end + 1):
        return dated.period.model_copy(update={"attribute": request.written(end)}), end + 1
    return (dated.period, end) if dated.is_sure and not request.at(position, "upcoming") else None


def _modifying_limit(request: RequestText, position: int) -> Limit | None:
    """A measure before the noun: "40 ft boats", "2 bed flats", "three-act operas"."""
    limit = limit_at(request, position)
    if limit is None or (limit.is_plain and not limit.noun):
        return None
    if limit.noun and request.word(limit.noun.start - 1) != "-":
        label = request.grammar.labels.at(request.words, limit.noun.start)
        is_measure = bool(label or request.adjective_at(limit.noun.start))
        end = label[1] if label else limit.noun.start + 1
        is_measure = (
            is_measure
            and not request.closes(end)
            and field_named(request, TokenSpan(limit.noun.start, end)) not in ("title", "type")
        )
        limit.noun, limit.end = (TokenSpan(limit.noun.start, end), end) if is_measure else (None, limit.noun.start)
    is_measured = limit.noun or limit.quantity.unit or limit.odd_unit or (limit.relation and is_sum(request, limit))
    if not is_measured or request.closes(limit.end):
        return None
    return limit


def _noun_end(request: RequestText, start: int, is_question: bool) -> int:
    end = start
    while end < start + LONGEST_PHRASE:
        if after := _link_end(request, TokenSpan(start, end)):
            end = after
        elif request.closes(end) or (end > start and _follows_noun(request, TokenSpan(start, end), is_question)):
            break
        end += 1
    return end


def _link_end(request: RequestText, phrase: TokenSpan) -> int | None:
    """Where the phrase goes on in "hotels, inns and hostels" and in "plots of land"."""
    position = phrase.end
    if position == phrase.start or request.at(position, "deal") or starts_limit(request, position):
        return None
    link, after = request.cue_at(position + (request.word(position) == ","), "and", "or", "of")
    if link == "or" and request.holds(phrase, "of"):  # "de bois ou de pierre"
        after = request.skip(after, "of")
    if not link and request.word(position) == ",":
        after = position + 1
        following = words_at(request, after)
        is_listed = request.at(following.end, "and", "or") or request.word(following.end) == ","
        is_plural = following.end > after and request.is_plural(following.end - 1) and request.is_plural(position - 1)
        is_plural = is_plural and request.is_proper_name(after) == request.is_proper_name(position - 1)
        link = "and" if (is_listed and is_plural) or (request.subject_at(after) and is_listed) else ""
    if not link or not request.is_content(after) or starts_limit(request, after) or after in request.quantities:
        return None
    if link == "of":
        is_title = request.is_proper_name(position - 1) and request.is_plural(words_at(request, after).end - 1)
        is_name = request.is_name(after) and not is_title  # "Bank of England reports"
        is_attribute = request.at(after, "value_noun") or _is_measure(request, after + 1)
        return None if is_name or is_attribute else after
    is_column = request.grammar.labels.at(request.words, after) and not request.subject_at(after)
    is_clause = request.at(after, "search", "opener", "dropping", "definite") or starts_verb(request, after)
    return None if is_column or is_clause else after


def _is_measure(request: RequestText, position: int) -> bool:
    """The "7 or higher" of "earthquakes of magnitude 7 or higher", which has no unit."""
    limit = limit_at(request, position)
    return (
        limit is not None
        and position in request.quantities
        and not (limit.quantity.unit or limit.noun or limit.is_year)
    )


def _follows_noun(request: RequestText, phrase: TokenSpan, is_question: bool) -> bool:
    """Whether the word after the phrase is a verb, or opens something else that is said of it."""
    position, traits = phrase.end, request.grammar.traits
    if request.glued(position) or request.is_quoted(position) or request.word(position - 1) in ("-", "'"):
        return False
    if starts_limit(request, position) or request.at(position, "article", "definite"):
        return not (request.is_proper_name(position) and request.at(position, "article"))
    if "head_first" in traits:
        is_measure = request.adjective_at(position) and starts_limit(request, after_links(request, position + 1))
        if is_measure and request.at(position + 1, "of"):  # "ponts longs de plus de 500 m"
            return True
        if request.at(position, "cheap", "opinion", "upcoming") or superlative_at(request, position):
            return True
        if is_question and request.has_ending(position, "verb"):
            return True
        # "Coches usados en Madrid" are used, and in Madrid.
        is_placed = request.at(position + 1, "in", "place") and not starts_limit(request, position + 1)
        return starts_verb(request, position) and bool(not is_placed or request.at(position, "participle", "located"))
    if "capital_nouns" in traits and not request.text.islower():
        return (
            request.is_name(position - 1)
            and not request.is_name(position)
            and request.word(position).isalpha()
            and not _is_adjective_run(request, position)
        )
    is_said_of_it = request.is_participle(position) and request.at(position + 1, "to", "from", "with")
    if starts_verb(request, position) or (is_said_of_it and any(map(request.is_plural, range(*phrase)))):
        return not _is_in_compound(request, phrase)
    if request.is_plural(position - 1) and _is_agent(request, position):
        return True
    if not request.is_plural(position - 1) or request.is_name(position) or request.is_plural(position):
        return False
    following = words_at(request, position)
    if request.before(phrase.start, "singular") is not None and not request.is_participle(position):
        return False  # "every farmers market"
    if request.is_participle(position) or request.at(position, "adverb"):
        return not (request.subject_at(following.end - 1) and following.end == position + 2 and not is_question)
    if find_topic(request, following)[1] or ((name := place_at(request, position)) and is_known_place(request, name)):
        return False
    return is_question or (following.end == position + 1 and not request.is_break(following.end))


def _is_agent(request: RequestText, start: int) -> bool:
    """Whether a name and its verb follow, as in "the films Ida Quill directed"."""
    end = next(n for n in range(start, len(request) + 1) if not request.is_proper_name(n))
    is_done = request.has_ending(end, "participle") or request.at(end, "participle")
    is_acting = (is_done and request.closes(end + 1)) or (request.at(end, "modal") and _is_denied(request, end))
    return end > start and request.written(start - 1).islower() and bool(is_acting)


def _is_denied(request: RequestText, position: int) -> bool:
    return request.holds(TokenSpan(position, position + 2), "negation")


def _is_in_compound(request: RequestText, phrase: TokenSpan) -> bool:
    """In "CNC machining shops", the name before the word in -ing can't be what is sought."""
    position = phrase.end
    has_head = any(request.is_plural(n) and not request.at(n, "qualifying") for n in range(*phrase))
    if has_head or not request.has_ending(position, "gerund"):
        return False
    rest = words_at(request, position + 1, is_noun=False)
    is_one = request.before(phrase.start, "singular") is not None or find_topic(request, phrase)[1] is not None
    return not is_one and rest.end > rest.start and request.is_plural(rest.end - 1)


def _is_adjective_run(request: RequestText, position: int) -> bool:
    """A first word has a capital whatever it is, so the noun of "Gebrauchte rote Autos" is still to come."""
    return (
        request.is_stop(position - 2) and request.has_ending(position, "attributive") and request.is_name(position + 1)
    )


def _complement_end(request: RequestText, position: int, *, is_bare: bool) -> int:
    """A noun as wide as "jobs" needs the rest of "jobs in marketing" or "courses on pottery" to be searched for."""
    after = request.at(position, "topic_link")
    if (
        after is None
        or starts_limit(request, position)
        or request.at(position, "deal", "aside", "anywhere", "courtesy")
    ):
        return position
    words = words_at(request, after)
    if (
        words.end == after
        or not request.is_content(after)
        or request.at(after, "not_a_place")
        or after in request.quantities
    ):
        return position
    if request.at(position, "in", "place"):
        name = place_at(request, after)
        is_place = name and (is_known_place(request, name) or (request.is_name(after) and not is_term(request, name)))
        return position if is_place or not (is_bare or is_term(request, words)) else words.end
    return words.end
