"""Find the recurrence that a sentence names, by sorting its words into rhythm, start, end and exceptions."""

from dataclasses import replace
from datetime import datetime
from itertools import groupby

from bot.language.lexicon import Lexicon
from bot.language.times.cron import find_cron, read_cron
from bot.language.times.expression import HOW_OFTEN, TimeExpression, TimeRole, combined, settled
from bot.language.times.leftovers import check_leftovers
from bot.language.times.results import Doubt, FoundRecurrence, Unsure
from bot.language.times.sentence import Sentence, TimePhrase, TimePiece
from bot.language.times.timing import RecurrenceWording, timing_of

_ONCE_OR_MORE = 'Should this happen once, or repeat? Give a date, or say it like "every month on the 1st".'


def find_recurrence(text: str, now: datetime, lexicon: Lexicon) -> FoundRecurrence | Unsure | None:
    """A recurrence with an occurrence after `now`, which is in the user's zone. None if nothing repeats."""
    cron = find_cron(text)
    sentence = Sentence(text[: cron.start()] + " " * len(cron[0]) + text[cron.end() :] if cron else text, lexicon)
    if not speaks_of_repeating(text, sentence):
        return None
    try:
        phrases = _phrases_meant(sentence, has_cron=bool(cron))
        wording = _wording(phrases, read_cron(cron) if cron else TimeExpression())
        has_clock = wording.rhythm.has_clock or wording.start.has_clock
        check_leftovers(sentence, phrases, day_is_sure=wording.rhythm.has_day, clock_is_sure=has_clock)
        if any(token.has("except") for _, token in sentence.unread):
            raise Doubt('Which days should I leave out? I can skip weekdays and months, like "except Sundays".')
        recurrence, has_time = timing_of(wording, now, sentence.cue)
    except Doubt as doubt:
        return Unsure(str(doubt))
    spans = sorted([*sentence.spans(phrases), *([cron.span()] if cron else [])])
    return FoundRecurrence(recurrence, has_time, tuple(spans))


def speaks_of_repeating(text: str, sentence: Sentence) -> bool:
    saids = [phrase.said for phrase in sentence.phrases]
    if find_cron(text) or any(said.is_recurring or said.of_the_month for said in saids):
        return True
    if any(len(said.weekdays) > 2 and not (said.is_relative or said.nths) for said in saids):
        return True  # "Monday to Friday at 9"
    # "A weekly digest" repeats, unless the sentence says when to do something about one.
    if sentence.main or any(said.is_relative or said.months for said in saids if not said.role):
        return False
    return any(_is_asked_for(sentence, piece) or saids for piece in sentence.adjectives if piece.said.every)


def _is_asked_for(sentence: Sentence, adjective: TimePiece) -> bool:
    return sentence.token(adjective.start - 1).has("a")


def _phrases_meant(sentence: Sentence, *, has_cron: bool) -> list[TimePhrase]:
    phrases = [phrase for phrase in map(_without_topic, sentence.phrases) if phrase.pieces]
    if sentence.main and sentence.main.said.is_relative and not sentence.main.said.is_recurring:
        raise Doubt(_ONCE_OR_MORE)
    rhythm = combined(phrase.said for phrase in phrases)
    if not (rhythm.is_recurring or rhythm.of_the_month or has_cron or len(rhythm.weekdays) > 2):
        if not all(_is_asked_for(sentence, piece) for piece in sentence.adjectives):
            raise Doubt(_ONCE_OR_MORE)
        return [*phrases, *(TimePhrase((piece,)) for piece in sentence.adjectives)]
    main = sentence.main.said if sentence.main and sentence.main.said.is_recurring else TimeExpression()
    return [
        phrase
        for n, phrase in enumerate(phrases)
        if n == 0 or not (main.has_clock and phrase.said.has_clock) or phrase.said.is_recurring or _has_role(phrase)
    ]


def _has_role(phrase: TimePhrase) -> bool:
    return any(piece.said.role for piece in phrase.pieces)


def _without_topic(phrase: TimePhrase) -> TimePhrase:
    """In "what was published this week, every Friday", the week says what to send, and not when."""
    pieces = phrase.pieces
    if len(pieces) > 1 and pieces[0].said.role is TimeRole.START and pieces[1].said.is_past:
        pieces = pieces[1:]
    if pieces[0].said in (
        TimeExpression(is_past=True),
        TimeExpression(days_ahead=0),
        TimeExpression(weeks_ahead=0),
        TimeExpression(months_ahead=0),
    ):
        pieces = pieces[1:]
    return TimePhrase(pieces)


def _wording(phrases: list[TimePhrase], cron: TimeExpression) -> RecurrenceWording:
    rhythms = [cron]
    bounds: dict[TimeRole, list[TimeExpression]] = {role: [] for role in TimeRole}
    for phrase in phrases:
        rhythm: list[TimeExpression] = []
        role = None
        for piece in phrase.pieces:
            said = piece.said
            if said.role in (TimeRole.START, TimeRole.UNTIL, TimeRole.THROUGH, TimeRole.EXCEPT):
                role = said.role
            elif role and _belongs(said, role, bounds[role]):
                bounds[role].append(said)
            else:
                role = None
                rhythm.append(said)
        _check_one_timing(rhythm)
        rhythms.append(_merged(rhythm, as_list=True))
    ends = [*bounds[TimeRole.START], *bounds[TimeRole.UNTIL]]
    if len(ends) == 2 and all(said.weekdays and said == TimeExpression(weekdays=said.weekdays) for said in ends):
        raise Doubt('For one week, or every week? Give dates, or say it like "every Monday to Friday".')
    return RecurrenceWording(
        rhythm=settled(_merged(rhythms, as_list=False)),
        start=settled(combined(bounds[TimeRole.START])),
        end=settled(combined([*bounds[TimeRole.UNTIL], *bounds[TimeRole.THROUGH]])),
        includes_end=bool(bounds[TimeRole.THROUGH]),
        skipped=settled(combined(bounds[TimeRole.EXCEPT], as_list=True)),
    )


def _merged(saids: list[TimeExpression], *, as_list: bool) -> TimeExpression:
    """As `combined`, but "every day, every hour" is one rhythm, and so is "daily, every Monday and Friday"."""
    rhythms = {said.every for said in saids if said.every}
    if len(rhythms) == 2 and any(each.unit == "minute" for each in rhythms):
        longer = next((each for each in rhythms if each.unit != "minute"), None)
        if longer:
            step = (rhythms - {longer}).pop().interval
            saids = [replace(said, every=longer, step=step) if said.every else said for said in saids]
    return combined(saids, as_list=as_list)


def _belongs(said: TimeExpression, role: TimeRole, taken: list[TimeExpression]) -> bool:
    """Whether a piece goes on with what "until" or "except" began."""
    if not taken:
        return True
    if role is TimeRole.EXCEPT:
        return bool(said.weekdays or said.months) and not said.every
    if said.is_recurring or not (said.has_day or said.clocks) or (said.has_day and taken[-1].clocks and len(taken) > 1):
        return False
    return not combined([*taken, said]).question


def _check_one_timing(rhythm: list[TimeExpression]) -> None:
    kinds = ["day" if said.weekdays or said.month_days else "time" for said in rhythm if said.has_day or said.has_time]
    times = {(said.clocks, said.parts) for said in rhythm if said.has_time}
    if len(list(groupby(kinds))) > 3 and len(times) > 1:
        raise Doubt(f"One schedule has the same times on all its days, so that would be two. {HOW_OFTEN}")
