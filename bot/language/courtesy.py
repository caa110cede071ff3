"""What a polite message asks, without the words that only make it polite."""

import re

from bot.language.lexicon import Lexicon
from bot.language.requests.text import TokenSpan
from bot.language.talk import Talk

_LONGEST = 120  # tokens
_EMOJI = re.compile(r"(?:\s*[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d])+")
_MARKS = " ,;:-–—"


def without_courtesy(text: str, lexicon: Lexicon) -> str:
    """Leaves "send it" of "would it be too much trouble to send it, if you don't mind"."""
    if any(map(str.isalpha, text)) and _EMOJI.search(text):  # one ends a phrase, as a comma does
        text = re.sub(r"([,.!?]),", r"\1", _EMOJI.sub(",", text)).strip(_MARKS)
    talk = Talk(text, lexicon)
    if len(talk.request) > _LONGEST:
        return text
    tokens, start, end = talk.request.tokens, _start(talk), _end(talk)
    if start >= end or (start, end) == talk.whole:
        return text
    core = text[tokens[start].start : tokens[end - 1].end].strip(_MARKS)
    # The question mark of "could you send it?" belongs to the courtesy.
    return core if start == 0 or talk.has("what", "why", within=TokenSpan(start, start + 2)) else core.rstrip("?")


def _start(talk: Talk) -> int:
    """After the last polite phrase that has only everyday words before it."""
    request, start = talk.request, 0
    if (purpose := request.at(0, "aside")) and request.word(0) == "for" and request.at(purpose + 1, "person"):
        return purpose + 1  # "for my report I need"
    telling = talk.telling(None, "polite", "pleasantry")
    hinges = {span.start: span.end for span in talk.find("hinge")}
    for phrase in sorted([*talk.find("polite"), *talk.find("pleasantry")]):
        end = phrase.end
        while end < len(request) and (end in hinges or request.is_break(end)):
            end = hinges.get(end, end + 1)
        is_cut_short = request.word(end) in ("if", "for", "of", "about", "with", "on")
        if not (is_cut_short or any(position < phrase.start for position in telling)):
            start = max(start, end)
    return start


def _end(talk: Talk) -> int:
    request, end = talk.request, len(talk.request)
    tags = [tag for tag in talk.find("tag") if tag.start and request.is_break(tag.start - 1)]
    for phrase in sorted([*talk.find("pleasantry"), *tags], reverse=True):
        if all(request.is_break(n) or request.at(n, "courtesy", "and") for n in range(phrase.end, end)):
            end = phrase.start
            while end and (request.is_break(end - 1) or request.at(end - 1, "and", "person")):
                end -= 1
    return end
