"""Reads a new time for a reminder by what the message is made of: "10 is too early, shove it to Friday at 12"."""

from datetime import datetime
from typing import NamedTuple

from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.plans.changes import Shift, is_a_time, is_surely_a_time
from bot.language.requests.text import TokenSpan
from bot.language.talk import Talk

_LONGEST = 40  # tokens
_LONGEST_LEAD = 3  # everyday words that are part of a time: "in half an hour"
_CUES = ("move", "later", "earlier", "reminder")


class Move(NamedTuple):
    time: str
    shift: Shift


def read_move(text: str, name: str, now: datetime, lexicon: Lexicon) -> Move | None:
    """`name` has the words by which the reminder may be called. Any other telling word makes it something else."""
    talk = Talk(text, lexicon)
    request, own = talk.request, set(plain_words(name))
    if len(request) > _LONGEST:
        return None
    clauses = [part for clause in talk.clauses("but") for part in _after_complaint(talk, clause)]
    wanted = [clause for clause in clauses if not talk.has("unsuitable", within=clause)]
    is_cued, times, shift = len(wanted) < len(clauses) or talk.has("move"), [], _shift(talk)
    for clause in wanted:
        is_cued |= _take_verb(talk, clause) | _take_former(talk, clause, now)
        words = [n for n in talk.telling(clause, *_CUES) if request.word(n) not in own or _is_timely(talk, n, now)]
        if words and (time := _time(talk, clause, TokenSpan(words[0], words[-1] + 1), shift, now)):
            times.append(time)
            is_cued |= bool(time.shift) or (
                len(clauses) == 1 and len(plain_words(text)) <= len(plain_words(time.time)) + 1
            )
        elif words and (talk.has("move", "not", within=clause) or not _is_reason(talk, clause)):
            return None
    is_another = any(talk.has("add", within=clause) for clause in wanted) and not (times and times[0].shift)
    if not (times and is_cued) or is_another:
        return None
    if any(each.shift for each in times):  # "by an hour, to nine"
        times = [each for each in times if not each.shift] or times
    joined = " ".join(each.time for each in times)
    return times[0] if len(times) == 1 else Move(joined, "") if is_surely_a_time(joined, "", now, lexicon) else None


def _after_complaint(talk: Talk, clause: TokenSpan) -> list[TokenSpan]:
    """Two clauses of "10 is too early make it 1pm"."""
    complaint = next(iter(talk.find("unsuitable", clause)), None)
    order = next(iter(talk.find("move", clause._replace(start=complaint.end))), None) if complaint else None
    return [clause._replace(end=order.start), clause._replace(start=order.start)] if order else [clause]


def _shift(talk: Talk) -> Shift:
    return "earlier" if talk.has("earlier") else "later" if talk.has("later") else ""


def _is_timely(talk: Talk, position: int, now: datetime) -> bool:
    return is_a_time(talk.request.word(position), "", now, talk.request.lexicon)


def _is_reason(talk: Talk, clause: TokenSpan) -> bool:
    """As "I have a meeting" is."""
    return talk.request.at(clause.start, "person", "speaker", "pronoun", "definite") is not None


def _take_verb(talk: Talk, clause: TokenSpan) -> bool:
    """Any verb will do in "shove it to Friday"."""
    request = talk.request
    first = next(iter(talk.telling(clause, *_CUES)), None)
    if first is None or request.skip(clause.start, "courtesy", "preamble") != first or talk.has("end", "errand", "not"):
        return False
    is_verb = request.at(first + 1, "vague", "definite") and request.holds(TokenSpan(first + 2, clause.end), "to")
    if is_verb:
        request.take(first, first + 1)
    return bool(is_verb)


def _take_former(talk: Talk, clause: TokenSpan, now: datetime) -> bool:
    """The old time, after "not", "instead of" or "from"."""
    request = talk.request
    for cue in talk.find("former", clause):
        for end in range(clause.end, cue.end, -1):
            words = TokenSpan(cue.end, end)
            if not request.holds(words, "to") and is_surely_a_time(request.written(*words), "", now, request.lexicon):
                request.take(cue.start, end)
                return True
    return False


def _time(talk: Talk, clause: TokenSpan, words: TokenSpan, shift: Shift, now: datetime) -> Move | None:
    request = talk.request
    starts = range(max(clause.start, words.start - _LONGEST_LEAD), words.start + 1)
    texts = [request.written(start, words.end) for start in starts if not request.at(start, "to", "for", "by")]
    is_moment = request.before(words.start, "to", "in") is not None
    for text in (*texts, f"an {texts[-1]}") if texts and shift and not is_moment else ():
        if is_surely_a_time(text, shift, now, request.lexicon):
            return Move(text, shift)
    return next((Move(text, "") for text in texts if is_surely_a_time(text, "", now, request.lexicon)), None)
