"""Recurring work that is put in a roundabout way, spelled out plainly. A start card shows it before it begins."""

import re
from datetime import datetime

from bot.language.plans.words import Words, search
from bot.language.requests.lead_ins import plain_request
from bot.language.requests.parser import narrowed_request
from bot.language.talk import Talk
from bot.language.times import FoundRecurrence, Unsure, find_recurrence, without_spans

_LONGEST_CHARS = 300
_MONTHLY = re.compile(r"\bmonth(?:ly)?\b", re.IGNORECASE)
_PER = re.compile(r"\b(one|a|an)((?: [a-z-]+){1,2}) (?:per|a) (day|week|month)\b", re.IGNORECASE)


def with_a_day(text: str, now: datetime, words: Words) -> str:
    """Any day will do for a monthly look."""
    is_open = isinstance(find_recurrence(text, now, words.lexicon), Unsure)
    return _MONTHLY.sub(r"\g<0> on the 1st", text, count=1) if is_open else text


def plain_routine(text: str, now: datetime, words: Words) -> str | None:
    """A rhythm, with competitors or with new things of some kind, in any order."""
    if len(text) > _LONGEST_CHARS or not search(words("rhythmic"), text):
        return None
    text = with_a_day(_PER.sub(r"\1\2 every \3", text), now, words)
    found = find_recurrence(text, now, words.lexicon)
    if not isinstance(found, FoundRecurrence):
        return None
    time = " ".join(text[start:end] for start, end in found.spans)
    rest = without_spans(text, found.spans).strip(" ,:.?!")
    talk = Talk(rest, words.lexicon)
    if talk.has("not", "story", "halt", "end") or search(rf"^{words('question', 'did')}", rest):
        return None
    if rivals := search(words("competitors"), rest):
        return f"{time}, send me a brief on competitors {rest[rivals.end() :]}"
    new = search(rf"{words('new')}\s", rest)
    lead = Talk(rest[: new.start()], words.lexicon) if new else None
    if new and lead and not lead.telling(None, "wish", "seek", "notify", "watch", "send", "rows", "condition"):
        sought = rest[new.end() :]
        return f"{time}, find new {sought}" if Talk(sought, words.lexicon).telling(None, "rows", "news") else None
    request = plain_request(rest, words.lexicon) if found.spans[0][0] == 0 else None
    return f"{time}, {request}" if request and narrowed_request(request, words.lexicon) else None
