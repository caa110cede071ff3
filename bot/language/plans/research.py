"""An order to research something: now, at a time, or as a recurring brief."""

import re
from datetime import datetime
from typing import NamedTuple

from bot.language.criteria import Range
from bot.language.lexicon import Lexicon
from bot.language.plans.acts import act_of, the_task
from bot.language.plans.timing import Timing, timing_of
from bot.language.plans.words import Words, masked, search, unquoted, whole, words_of
from bot.language.requests.parser import looks_like_request, narrowed_request
from bot.language.requests.sources import open_request

_LONGEST_TIME = 9  # words
_LONG_GAP = re.compile(r"(\W{12})\W+")  # patterns take quadratic time over one


class ResearchOrder(NamedTuple):
    question: str
    when: str  # the words that say when, if any do


def read_order(text: str, now: datetime, words: Words) -> ResearchOrder | None:
    """Only words at the edges can say when, since a question has times of its own: "the risks of daily aspirin"."""
    on, adverb, lead = words("research_on"), words("in_depth"), words("lead", "research_lead")
    giving = rf"{words('send', 'write')}\s+(?:an?\s+|some\s+)?(?:(?P<rhythm>{words('rhythm')})\s+)?"
    said = whole(
        rf"(?P<before>.{{0,80}}?)(?:{lead}[\s,]+){{0,3}}(?:"
        rf"(?:{adverb}\s+)?{words('research')}(?!\s+{words('research_noun')})(?:\s+{adverb})?(?:\s+{on})?"
        rf"|{giving}(?:{words('brief')}|(?P<loose>{words('loose_brief')}))(?P<within>(?:\s+\S+){{0,6}}?)\s+{on}"
        rf"|{words('brief_me')}(?P<inside>(?:\s+\S+){{0,6}}?)\s+{on}"
        rf")(?:[:,]\s*|\s+)(?P<question>\S.*?)(?:,?\s+{words('thanks')})?[\s.!]*",
        _LONG_GAP.sub(r"\1", text),
    )
    if said is None:
        return None
    before = re.sub(rf"(?i)^(?:{lead}|[\s,!])*", "", said["before"]).strip(" ,:")
    middle = (said["within"] or said["inside"] or "").strip()
    if not all(_is_a_time(each, now, words) for each in (before, middle) if each):
        return None
    question, after = _without_delivery(said["question"], words), ""
    if not (before or middle):
        question, after = _closing_time(question, now, words, is_expected=bool(said["rhythm"]))
    question = unquoted(re.sub(rf"(?i),?\s+{adverb}(?=\s*(?:[,:;.?(]|$|{adverb}))", "", question))
    when = _when(said["rhythm"] or "", before or middle or after, now, words)
    is_other = said["loose"] and (not when or open_request(question, words.lexicon)[1].addresses)
    return None if is_other or whole(the_task(words), question) else ResearchOrder(question, when)


def is_shopping(question: str, lexicon: Lexicon) -> bool:
    """A short thing with a place and a limit, as in "look into flats in Getafe under 200k", wants a table.

    So do those who provide something in a place.
    """
    if open_request(question, lexicon)[0].has("output") and narrowed_request(question, lexicon):
        return True
    brief = narrowed_request(question, lexicon) if looks_like_request(question, lexicon) else None
    if brief and brief.place and whole(rf"(?:\S+ ){{0,3}}{words_of(lexicon)('providers')}", brief.subject):
        return True
    has_only_limits = brief and brief.criteria and all(isinstance(each, Range) for each in brief.criteria)
    return bool(brief and brief.place and has_only_limits and len(brief.subject.split()) <= 3)


def read_argument(text: str, now: datetime, words: Words) -> ResearchOrder:
    """Of the command, where the verb goes without saying."""
    parts = text.split()
    for count in range(min(len(parts) - 1, _LONGEST_TIME) if search(f"^{words('plain_time')}", text) else 0, 0, -1):
        if _is_whole(timing_of(time := " ".join(parts[:count]).rstrip(",:"), now, words)):
            return ResearchOrder(" ".join(parts[count:]), time)
    return read_order(text, now, words) or read_order(f"research {text}", now, words) or ResearchOrder(text, "")


def _without_delivery(question: str, words: Words) -> str:
    """The document is sent in any case. The mark that ends "can you research it?" is not the question's."""
    file = words("spreadsheet", "document", "digest")
    if wish := search(
        rf"[,.;]?\s(?:and|{words('then')})\s+{words('send', 'write')}\s+(?:an?|the)\s+{file}\W*$", question
    ):
        question = question[: wish.start()]
    return question if _is_a_question(question, words) or "?" in question[:-1] else question.removesuffix("?")


def _is_a_question(text: str, words: Words) -> bool:
    return words.are(text.partition(" ")[0], "question", "asks")


def _when(rhythm: str, time: str, now: datetime, words: Words) -> str:
    return time if not rhythm or timing_of(time, now, words).recurrence else f"{rhythm} {time}".strip()


def _is_a_time(text: str, now: datetime, words: Words) -> bool:
    """Or is meant as one, and needs a question."""
    timing = timing_of(text, now, words)
    return _is_whole(timing) or bool(timing.doubt and len(text.split()) <= _LONGEST_TIME and not act_of(text, words))


def _is_whole(timing: Timing) -> bool:
    return bool(timing.at or timing.delay or timing.recurrence) and not timing.rest.strip(" ,.")


def _closing_time(question: str, now: datetime, words: Words, *, is_expected: bool) -> tuple[str, str]:
    for gap in list(re.finditer(r",?\s+", masked(question)))[-_LONGEST_TIME:]:
        time = question[gap.end() :].rstrip("?")
        timing = timing_of(time, now, words)
        if timing.doubt and search(rf"^{words('every')}.*\d", time):
            return question[: gap.start()], time
        if _is_whole(timing):
            is_set_off = gap[0].startswith(",") or search(rf"{words('in_depth')}$", question[: gap.start()])
            # "Why shops close at 6pm" is all question.
            may_be_its_own = _is_a_question(question, words) and search(r"^(?:at|in|after|by)\s", time)
            has_hour = timing.closes and search(r"\d|noon|tonight|hour", time) and not may_be_its_own
            if has_hour or is_expected or is_set_off or words.are(time, "plain_time"):
                return question[: gap.start()], time
            break
    return question, ""
