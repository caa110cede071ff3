"""Find the one moment, or the length of time, that a sentence names."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.language.lexicon import Lexicon
from bot.language.times.days import DAY, add_days, add_length, one_day, this_or_next
from bot.language.times.display import show_day
from bot.language.times.expression import (
    HOW_LONG,
    HOW_OFTEN,
    PASSED,
    SEVERAL,
    WHEN,
    WHICH_TIME,
    Length,
    TimeExpression,
    TimeRole,
    combined,
    settled,
)
from bot.language.times.hours import DEFAULT_MINUTE, cued_minute, either_half, halves, minutes_meant, stated_minute
from bot.language.times.leftovers import check_leftovers, may_repeat
from bot.language.times.results import Doubt, FoundDuration, FoundMoment, Unsure
from bot.language.times.schedules import speaks_of_repeating
from bot.language.times.sentence import Sentence, TimePhrase


def find_moment(text: str, now: datetime, lexicon: Lexicon) -> FoundMoment | Unsure | None:
    """A moment after `now`, which is in the user's zone. None if the text names no time, or a recurrence."""
    sentence = Sentence(text, lexicon)
    if speaks_of_repeating(text, sentence):
        return None
    try:
        if not (phrases := _phrases_meant(sentence)):
            return None
        said = settled(combined(phrase.said for phrase in phrases))
        if any(piece.said.role is TimeRole.EXCEPT for phrase in phrases for piece in phrase.pieces):
            raise Doubt(WHEN)
        main = sentence.main.said if sentence.main else TimeExpression()
        if may_repeat(sentence, phrases) and not main.is_relative:
            raise Doubt(f"Should this happen once, or repeat? {HOW_OFTEN}")
        day_is_sure = main.has_day or said.is_relative or bool(said.months)
        check_leftovers(sentence, phrases, day_is_sure=day_is_sure, clock_is_sure=said.has_clock)
        at = _moment(said, now.astimezone(ZoneInfo(said.zone)) if said.zone else now, sentence.cue)
        if at.timestamp() <= now.timestamp():
            raise Doubt(PASSED)
    except Doubt as doubt:
        return Unsure(str(doubt))
    return FoundMoment(at.astimezone(now.tzinfo), said.has_time, sentence.spans(phrases))


def find_duration(text: str, now: datetime, lexicon: Lexicon) -> FoundDuration | Unsure | None:
    """The length in "for 3 hours" or "within 2 days". `now` settles how long a day or a month is."""
    sentence = Sentence(text, lexicon)
    found = [(piece, piece.said.lasting) for phrase in sentence.phrases for piece in phrase.pieces]
    lengths = [(TimePhrase((piece,)), length) for piece, length in found if length]
    if len(lengths) != 1:
        return Unsure(SEVERAL) if lengths else None
    phrase, length = lengths[0]
    if sentence.token(phrase.end).has("or", "whole"):
        return Unsure(HOW_LONG)
    return FoundDuration(add_length(now, length).astimezone(UTC) - now.astimezone(UTC), sentence.spans([phrase]))


def _phrases_meant(sentence: Sentence) -> list[TimePhrase]:
    phrases = [
        TimePhrase(pieces)
        for phrase in sentence.phrases
        if (pieces := tuple(piece for piece in phrase.pieces if not _is_an_amount(piece.said)))
    ]
    if not any(each.said.has_day or each.said.has_time or each.said.question or each.said.is_past for each in phrases):
        return []
    if all(each.said == TimeExpression(year=each.said.year) for each in phrases):
        return []  # "cars from 2018"
    if not sentence.main or phrases[0].start != sentence.main.start:
        return phrases
    main, *others = phrases
    return [main, *(phrase for phrase in others if _completes(sentence, main, phrase))]


def _is_an_amount(said: TimeExpression) -> bool:
    return bool(said.lasting or said.count or said.times_each)


def _completes(sentence: Sentence, main: TimePhrase, other: TimePhrase) -> bool:
    """Whether a later phrase tells the rest of the time, and is not part of what to be reminded of."""
    if other.said.is_past:
        return False
    if main.said.has_day:
        is_only_a_zone = other.said == TimeExpression(zone=other.said.zone)
        return is_only_a_zone or not (main.said.has_clock or other.said.has_day)
    is_topic = sentence.mentions("topic", main.end, other.start) or sentence.token(other.start - 1).has("for")
    if other.said.has_day and other.said.days_ahead != 0 and (is_topic or sentence.token(other.start).has("for")):
        raise Doubt('On which day should I do that? Put the day beside the time, like "Friday at 15:00".')
    return other.said.has_day or not (main.said.has_clock and other.said.has_clock)


def _moment(said: TimeExpression, now: datetime, cue: str | None) -> datetime:
    if said.window or len(said.clocks) > 1 or len(said.parts) > 1:
        raise Doubt(SEVERAL)
    if said.past_hour:
        raise Doubt(WHICH_TIME)
    if said.offset and replace(said, zone=None) == TimeExpression(offset=said.offset):
        return add_length(now, said.offset)
    if said.offset and said.offset.seconds:
        if replace(said, days_ahead=said.days_ahead or None, parts=()) != TimeExpression(offset=said.offset):
            raise Doubt(SEVERAL)
        return add_length(now, said.offset)
    shift = said.shift or Length()
    if shift.seconds and not said.clocks:
        raise Doubt(WHICH_TIME)
    if said.has_day:
        at = _on_day(said, add_days(one_day(said, now.date()), shift), now, cue)
    elif shift.days or shift.months:
        raise Doubt(WHEN)
    else:
        at = _next_time(said, now, cue)
    return add_length(at, Length(seconds=shift.seconds))


def _on_day(said: TimeExpression, day: date, now: datetime, cue: str | None) -> datetime:
    is_today = day == now.date()
    is_bare_weekday = is_today and said.weekdays and not (said.is_relative or said.month_days or said.nths)
    if is_today and not is_bare_weekday and said.clocks and not (said.clocks[0].half or said.parts):
        ahead = [minute for minute in halves(said.clocks[0]) if minute > _minute_of(now)]
        if len(ahead) == 1:
            return _on_the_clock(day, ahead[0], now)
    minute = next(iter(minutes_meant(said, cue)), DEFAULT_MINUTE)
    if minute == 1440 and not is_today and not said.parts and said.clocks[0].half == "24":
        raise Doubt(f"Do you mean 00:00 on {show_day(day)} or on {show_day(day + DAY)}?")
    if is_today and minute >= 1440 and now.hour < 5 and minute - 1440 > _minute_of(now):
        minute -= 1440  # "tonight at 2", said at 1
    if is_bare_weekday and not said.shift:
        if minute > _minute_of(now):
            raise Doubt(this_or_next(day))
        day += 7 * DAY
    elif is_today and not said.clocks and minute <= _minute_of(now):
        if said.parts and now.hour >= {"morning": 11, "afternoon": 18}.get(said.parts[0], 23):
            raise Doubt(WHICH_TIME)
        minute = min((now.hour + 1) * 60, 1439)
    return _on_the_clock(day, minute, now)


def _next_time(said: TimeExpression, now: datetime, cue: str | None) -> datetime:
    """When the clock next shows a time that was named with no day."""
    if not said.has_time:
        raise Doubt(WHEN)
    clock = said.clocks[0] if said.clocks else None
    if not clock or said.parts or said.zone or stated_minute(clock, None) is not None or cued_minute(clock, cue):
        minute = minutes_meant(said, cue)[0] % 1440
    else:
        minute = min(halves(clock), key=lambda half: (half - _minute_of(now) - 1) % 1440)
        if minute < 6 * 60 and (minute - _minute_of(now)) % 1440 > 4 * 60:
            minute += 720
        elif minute < 7 * 60 or (clock.is_digital and minute >= 19 * 60):
            # Someone who thinks in 24 hours means the morning by "9:00".
            raise Doubt(either_half(clock))
    return _on_the_clock(now.date() + DAY * (minute <= _minute_of(now)), minute, now)


def _minute_of(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def _on_the_clock(day: date, minute: int, now: datetime) -> datetime:
    at = datetime.combine(day, time(), now.tzinfo) + timedelta(minutes=minute)
    if at.utcoffset() == at.replace(fold=1).utcoffset():
        return at
    what = "comes twice" if at.timestamp() < at.replace(fold=1).timestamp() else "is skipped"
    raise Doubt(f"The clocks change on {show_day(at)}, so {at:%H:%M} {what}. Which other time should I use?")
