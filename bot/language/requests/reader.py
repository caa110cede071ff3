"""Read what a user asks for into a brief."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, cast

from bot.language.brief import Brief
from bot.language.criteria import Criterion, Order, Place, Preference
from bot.language.lexicon import Lexicon
from bot.language.requests.columns.lists import take_asked_columns, take_declared_columns, take_leading_columns
from bot.language.requests.columns.names import settled, usual_columns
from bot.language.requests.demands import DemandReader
from bot.language.requests.limits.currencies import currency_of, in_currency
from bot.language.requests.limits.ranges import merged
from bot.language.requests.opening import Opening, find_opening, restating_end
from bot.language.requests.phrases.findings import Demand
from bot.language.requests.phrases.frames import frame_at
from bot.language.requests.place import is_known_place, place_at, read_place
from bot.language.requests.sources import open_request
from bot.language.requests.subject import Subject, take_subject
from bot.language.requests.syntax import starts_limit, starts_verb, words_at
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.requests.topics import ANYTHING, measured_by, topic_of

_LONGEST_DEMAND = 16  # tokens of a sentence of its own. A longer one is more likely about how to answer
_LONGEST_FRAGMENT = 5  # tokens of a sentence with no verb that is still a demand: "Sea view."


class NoSubject(ValueError):
    """The text does not say what to look for."""


@dataclass(frozen=True)
class Criteria:
    criteria: tuple[Criterion, ...]
    preferences: tuple[Preference, ...]
    count: int | None
    leftover: tuple[str, ...]  # words that are no demand


class RequestReading(NamedTuple):
    brief: Brief
    opening: Opening
    subject: Subject
    names_columns: bool
    is_plain: bool  # with no talk and no stray words


def read_request(text: str, lexicon: Lexicon, today: date | None = None) -> Brief:
    """Raises NoSubject if nothing is sought. `today` settles "this year" and a date with no year."""
    if reading := read_fully(text, lexicon, today):
        return reading.brief
    raise NoSubject("Say what to look for, such as: find land plots in Madrid from 1 ha.")


def read_fully(text: str, lexicon: Lexicon, today: date | None = None) -> RequestReading | None:
    request, sources = open_request(text, lexicon, today)
    is_open = request.take_all("whole_web") or sources.are_examples
    declared = take_declared_columns(request)
    opening = find_opening(request)
    leading, start = take_leading_columns(request, opening.span.end)
    subject = take_subject(request, start, is_question=not opening.cues.isdisjoint(("question", "how_many")))
    if subject and request.words[subject.span.end - 1] in lexicon.words("request", "pro_form", request.language):
        subject = _antecedent(request, opening, subject) or (subject if sources.addresses else None)
    if subject is None:
        return None
    asked = take_asked_columns(request, subject.span.end, subject.words, is_declared=len(declared) > 1)
    is_complete = len(declared) > 1 and not (len(asked) < 3 and request.has("also"))
    columns = declared if is_complete else [*declared, *leading, *asked]
    topic = measured_by(subject.topic, columns)
    only_sources = bool(sources.addresses) and (sources.only or not is_open)
    reader = DemandReader(request, topic, subject.words, columns, is_searched=not only_sources)
    reader.place, reader.count, reader.is_ranked = subject.place, subject.count, subject.is_ranked
    reader.ranks_down = subject.ranks_down
    reader.demands += [Demand(each, TokenSpan(-9, -9), isinstance(each, Order)) for each in subject.qualities]
    if request.holds(opening.span, "renting") and topic.is_known:
        reader.deal = lexicon.words("request", "rented", request.language)[0]
    _read_sentences(reader, opening, subject)
    told = [span for span in reader.chatter if topic.is_local or request.holds(span, "moving")]
    place = reader.place or (None if only_sources else _mentioned_place(request, told))
    criteria, preferences = sorted_out(reader.demands, currency_of(place, lexicon))
    brief = Brief(
        subject=f"{subject.words} {reader.deal}".strip(),
        place=place,
        anywhere=reader.anywhere and place is None,
        language=request.language,
        criteria=criteria,
        preferences=preferences,
        count=reader.count or (1 if _asks_for_one(request, opening, subject, preferences) else None),
        columns=settled(columns or usual_columns(topic, [*criteria, *preferences], lexicon), criteria, topic),
        sources=sources.addresses,
        only_sources=only_sources,
    )
    is_plain = not (reader.chatter or any(each.is_bare for each in reader.demands))
    return RequestReading(brief, opening, subject, bool(columns), is_plain)


def _asks_for_one(request: RequestText, opening: Opening, subject: Subject, preferences: Sequence[Preference]) -> bool:
    """As "which is the oldest church" does. "The cheapest furniture" may be many things."""
    if "noun_modifiers" not in request.grammar.traits or subject.is_plural or not request.has_address:
        return False
    words = request.words[max(opening.span.start - 2, 0) : opening.span.end]
    is_question = not set(words).isdisjoint(request.lexicon.words("request", "question", request.language))
    return is_question and any(isinstance(each, Order) and each.best != "nearest" for each in preferences)


def _antecedent(request: RequestText, opening: Opening, subject: Subject) -> Subject | None:
    """What "the ones" are in "I collect stamps. Find the ones from Peru": the last plural before them."""
    plurals = (n for n in range(opening.span.start - 1, -1, -1) if request.is_plural(n) and request.is_content(n))
    noun = next((n for n in plurals if not request.at(n + 1, "object")), None)  # "she collects these"
    if noun is None:
        return None
    start = noun
    request.take(noun + 1, max(noun + 1, opening.span.start) if request.at(noun + 1, "and") else noun + 1)
    while request.is_content(start - 1) and not request.before(start, "search", "opener", "habit", "how_many"):
        start -= 1
    if request.is_participle(noun - 1) and request.before(noun - 1, "copula", "person", "preamble") is not None:
        start = noun  # "I am researching bridges"
    if request.is_proper_name(start) and (joiner := request.before(start, "or")) is not None:
        start = joiner - 1 if request.is_proper_name(joiner - 1) else start  # "ABC or NBC stations"
    is_whole = request.is_name(noun) or start == noun or request.is_proper_name(start)
    named = take_subject(request, start if is_whole else max(start, noun - 1))
    if named:
        subject.told_before = named.span.end
        qualities = subject.words.rpartition(" ")[0]
        subject.words, subject.topic = f"{qualities} {named.words}".strip(), named.topic
    return subject if named else None


def _read_sentences(reader: DemandReader, opening: Opening, subject: Subject) -> None:
    """The rest of the sentence that asks comes first, so that the main place is the one in it."""
    request = reader.request
    sentences = list(request.sentences())
    main = next(each for each in sentences if each.start <= subject.span.end - 1 < each.end)
    reader.read(TokenSpan(subject.span.end, main.end), is_predicate="question" in opening.cues)
    lead_in = TokenSpan(main.start, max(main.start, opening.span.start))
    for span in (each for each in (lead_in, *sentences) if each != main and each.start < each.end):
        is_later = span.start > main.start
        if rest := _heading_end(request, span) or (is_later and restating_end(request, span.start)):
            reader.read(TokenSpan(rest, span.end), is_predicate=request.at(span.start, "question") is not None)
        elif rest := _predicate_start(request, span, subject):
            reader.read(TokenSpan(rest, span.end), is_predicate=True)
        elif _is_demand(request, span, is_later=is_later) and not (opening.span.start <= span.start < main.start):
            reader.read(span)
        else:
            reader.read_background(span)


def _predicate_start(request: RequestText, sentence: TokenSpan, subject: Subject) -> int | None:
    """The "are" of "I wonder how many parks on example.com are in Utah. List them"."""
    end = subject.told_before
    if end is None or not sentence.start < end <= sentence.end:
        return None
    start = next(n for n in range(end, sentence.end + 1) if n == sentence.end or request.is_free(n))
    is_asked = request.holds(TokenSpan(sentence.start, end), "how_many", "question")
    return start if request.at(start, "relative", "whose") or (is_asked and start < sentence.end) else None


def _heading_end(request: RequestText, sentence: TokenSpan) -> int | None:
    """After the "Filter:" or "Criteria:" of a request that is laid out like a form."""
    end = request.at(sentence.start, "limit")
    return end + 1 if end and request.word(end) == ":" else None


def _is_demand(request: RequestText, sentence: TokenSpan, *, is_later: bool) -> bool:
    """Whether a sentence beside the one that asks says more of what is sought, or is talk."""
    start = sentence.start
    while start < sentence.end and (request.is_break(start) or request.at(start, "courtesy")):
        start = request.at(start, "courtesy") or start + 1
    frame = frame_at(request, start)
    if start >= sentence.end or request.holds(sentence, "about_the_answer") or request.word(sentence.end) == "?":
        return False
    if starts_limit(request, frame.end) or _is_place(request, frame.end):
        return not frame.has("person") or frame.has("wanting", "only")
    if not is_later:
        return False
    if frame.has("wish", "only", "lacking", "except") or request.at(frame.end, "sort", "deal", "anywhere"):
        return True
    if frame.has("person") or request.at(frame.end, "speaker", "aside"):
        return (frame.has("wanting") and not request.at(frame.end, "to", "definite")) or request.holds(
            sentence, "budget"
        )
    words, is_short = words_at(request, frame.end), sentence.end - start <= _LONGEST_DEMAND
    if request.holds(TokenSpan(start, words.end + 1), "must", "wish_after"):
        return is_short or frame.has("must", "modal")
    if (frame.has("pronoun") and not frame.has("wanting")) or request.holds(sentence, "person") or not is_short:
        return False
    is_fragment = request.clause_end(start) - start <= _LONGEST_FRAGMENT and not request.holds(sentence, "copula")
    is_limited = any(starts_limit(request, position) for position in range(frame.end, min(words.end + 3, sentence.end)))
    is_verbal = frame.has("having", "wanting") or starts_verb(request, frame.end)
    return (is_fragment and not request.at(frame.end, "for_each")) or is_limited or is_verbal


def _is_place(request: RequestText, position: int) -> bool:
    name = place_at(request, after) if (after := request.at(position, "in", "place")) else None
    return name is not None and (request.is_name(name.start) or is_known_place(request, name))


def _mentioned_place(request: RequestText, chatter: Sequence[TokenSpan]) -> str | None:
    """The Berlin of "I'm moving to Berlin and need a room"."""
    for span in sorted(chatter, key=lambda span: not request.holds(span, "moving")):
        for position in range(*span):
            name = place_at(request, after) if (after := request.at(position, "moving", "in", "place")) else None
            if name and is_known_place(request, name):
                return read_place(request, name)[0]
    return None


def sorted_out(demands: Sequence[Demand], currency: str | None) -> tuple[tuple[Criterion, ...], tuple[Preference, ...]]:
    """The criteria and the preferences."""

    def of_kind(is_wish: bool) -> Iterator[Preference]:
        return (
            in_currency(each, currency)
            for each in merged(each.criterion for each in demands if each.is_wish == is_wish)
        )

    return cast(tuple[Criterion, ...], tuple(of_kind(False))), tuple(of_kind(True))


def read_criteria(text: str, lexicon: Lexicon, brief: Brief | None = None, today: date | None = None) -> Criteria:
    """Read a phrase with no subject: "under €200k in Getafe, cheapest first". `brief` says what the rows are."""
    request = RequestText(text, lexicon, today=today)
    columns = brief.columns if brief else ()
    topic = measured_by(topic_of(brief, lexicon) if brief else ANYTHING, columns)
    reader = DemandReader(request, topic, brief.subject if brief else "", columns)
    reader.read(TokenSpan(0, len(request)))
    demands = [each for each in reader.demands if not each.is_bare]
    if reader.place:
        demands.append(Demand(Place(name=reader.place), TokenSpan(0, 0)))
    unread = sorted({*reader.chatter, *(each.span for each in reader.demands if each.is_bare)})
    leftover = [request.written(*span) for span in unread] + [reader.deal] * bool(reader.deal)
    return Criteria(*sorted_out(demands, None), reader.count, tuple(leftover))
