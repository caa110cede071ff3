"""Words that no rule read, and whether they could change the time. This is what makes the grammar strict."""

from difflib import get_close_matches

from bot.language.times.expression import HOW_OFTEN, WHEN, WHICH_ZONE
from bot.language.times.results import Doubt
from bot.language.times.rules.patterns import ends_a_number
from bot.language.times.sentence import Sentence, TimePhrase

_TIMELY = ("whole", "hm", "next", "last", "weekday", "ahead", "month", "holiday", "occasion")
_MISSPELT = 0.84  # "thursdy" is as close as this to a day's name, and "sundae" is not


def check_leftovers(sentence: Sentence, used: list[TimePhrase], *, day_is_sure: bool, clock_is_sure: bool) -> None:
    """Raise Doubt unless the phrases that were used can stand without the rest."""
    for phrase in used:
        if _is_changed_from_before(sentence, phrase, clock_is_sure) or _goes_on(sentence, phrase):
            raise Doubt(HOW_OFTEN if phrase.said.is_recurring else WHEN)
        if phrase.said.has_clock and not phrase.said.zone and _may_be_a_zone(sentence, phrase.end):
            raise Doubt(WHICH_ZONE)
    names_a_day = any(phrase.said.has_day for phrase in used)
    for at, token in sentence.unread:
        if token.has("before") and sentence.token(at - 1).has("remind"):
            raise Doubt(WHEN)
        if not clock_is_sure and _may_be_an_hour(sentence, at):
            raise Doubt(WHEN)
        if not day_is_sure and (_may_be_a_day(sentence, at) or (not names_a_day and _is_an_occasion(sentence, at))):
            raise Doubt(f'Which day do you mean by "{sentence.written(at)}"?')


def may_repeat(sentence: Sentence, used: list[TimePhrase]) -> bool:
    """Whether words such as "recurring" or "every full moon" are left over."""
    near = {at for phrase in used for at in (*range(phrase.start - 3, phrase.start), phrase.end)}
    return any(
        token.has("recurring") or (token.has("every") and (at in near or sentence.mentions("unit", at + 1, at + 4)))
        for at, token in sentence.unread
    )


def _is_changed_from_before(sentence: Sentence, phrase: TimePhrase, clock_is_sure: bool) -> bool:
    start = sentence.lead(phrase.start)
    before, first = sentence.token(start - 1), sentence.token(start)
    if before.has("before", "after"):  # "after 5pm", but not "the day after at 5pm"
        return not (phrase.said.has_clock and (start < phrase.start or first.has("at", "at_hour")))
    if before.tags.get("unit") in ("week", "fortnight") and sentence.token(start - 2).has("a", "whole"):
        return True  # "a week on Friday"
    if before.has("amount") and start == phrase.start:  # "for 2 tomorrow", "900 monthly"
        return bool(phrase.said.every) or (before.has("hour", "hhmm") and not clock_is_sure)
    is_part_of_it = before.has("unit", "ordinal", "digits") and first.has("of")  # "week 3 of next month"
    return is_part_of_it or before.has("negation", "or", "between", "last", "except", "next")


def _goes_on(sentence: Sentence, phrase: TimePhrase) -> bool:
    at = phrase.end
    after, second = sentence.token(at), sentence.token(at + 1)
    if after.has("comma"):  # "at 9, no, 10"
        after, second = second, sentence.token(at + 2 + sentence.token(at + 2).has("comma"))
    elif after.has("amount", "ordinal") and not after.has("a"):
        return ends_a_number(sentence.tokens, at + 1) or second.has("unit")
    if after.has("before", "after") and phrase.said.weekdays and sentence.token(sentence.lead(phrase.start)).has("the"):
        return True  # "the Monday after the fair"
    if after.has("before", "after", "negation", "and", "dash", "colon", "sign"):
        return second.has(*_TIMELY) and not second.has("a")
    is_a_year = (after.has("start", "from") and second.has("year")) or (after.text == "'" and second.has("digits"))
    return (
        is_a_year
        or (after.has("end") and bool(phrase.said.every))  # "every month end"
        or after.has("or", "except", "meridiem", "short_meridiem", "ago", "until", "through", "between", "unit")
    )


def _may_be_a_zone(sentence: Sentence, at: int) -> bool:
    first, second, written = sentence.token(at), sentence.token(at + 1), sentence.written(at)
    if 3 <= len(written) <= 4 and written.isupper() and written.endswith("T") and not sentence.text.isupper():
        return True
    is_name = first.text.isalpha() and not first.has("common", "to", "about", "the", "a", "and", "for", "topic")
    time_follows = second.has("time") or (not second.tags and sentence.token(at + 2).has("time"))
    return first.has("zone") or (is_name and time_follows)


def _may_be_an_hour(sentence: Sentence, at: int) -> bool:
    token, before = sentence.token(at), sentence.token(at - 1)
    if token.has("meridiem", "oclock"):
        return before.has("amount")
    return token.has("hour", "dotted", "hhmm") and before.has("at", "at_hour")


def _may_be_a_day(sentence: Sentence, at: int) -> bool:
    earlier, before, token, after = (sentence.token(at + step) for step in range(-2, 2))
    if not token.tags:
        return 5 <= len(token.text) <= 12 and bool(get_close_matches(token.text, sentence.day_names, 1, _MISSPELT))
    if token.has("weekday", "ahead"):  # "tomorrow's meeting at 3"
        return after.has("possessive") and token.tags.get("ahead") != "0"
    if token.has("month"):
        return before.has("digits", "ordinal") or after.has("digits", "ordinal")
    if token.has("unit"):
        return before.has("next", "other", "coming", "same") or (before.has("whole", "vague") and earlier.has("in"))
    if token.has("short_date"):
        return not token.has("amount") and token.text != "24/7"
    return token.has("ordinal") and token.has("digits") and before.has("the") and earlier.has("on")


def _is_an_occasion(sentence: Sentence, at: int) -> bool:
    is_named = sentence.token(at).has("holiday", "occasion") and sentence.token(at - 1).has("on", "owner")
    return is_named and ends_a_number(sentence.tokens, at + 1)
