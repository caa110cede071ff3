"""Tells an instruction about an e-mail ("to remind them about the quote") from its text, and drafts that text."""

import re
from typing import NamedTuple

from bot.language.lexicon import Lexicon


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_OPENING = _pattern(
    r"""(?:(?:and|please|just|also|politely|kindly)\s)* (?P<to>(?:in\sorder\s)?to\s)?
        (?:(?:politely|kindly|gently)\s)? (?P<verb>\w+)\b"""
)
_THE_READERS = _pattern(r"\s(?:(?:up\s)?(?:with|to|on)\s)?(?:them|him|her)\b")
_SPEAKS_TO_READERS = _pattern(r"\s(?:me|us)\b|.*\byour?\b")
# A purpose, or a verb that the word file lacks, as in "pointing out the error"; but not "meeting is at five".
_PURPOSE = _pattern(
    r"""so\s(?:that\s)?(?:they|he|she)\b
      | (?-i:[a-z]{3,}ing)\s(?:the|an?|my|our|their|his|her|them|him|out|for|if|that)\b"""
)
_A_REMINDER = _pattern(r"(?:an?|the)\s(?:\w+\s)?(?:reminder|nudge|follow-up)\b(?=$|\s(?:about|of|to|that|on)\b)")
_A_MESSAGE = _pattern(r"an?\s(?:\w+\s)?(?:note|message|thank|apology|invitation|update)")
_LATER_VERB = _pattern(r",?\s+(?P<joiner>(?:and|to)\s+)?(?=(?P<verb>\w+)\s+(?P<whom>(?:them|him|her|if|whether)\b)?)")
_ORDER = _pattern(r"(?:(?:tell|ask|get|have)\syou|say)\s(?P<not>not\s)?to\s(?P<deed>.+)")
_CHASING = _pattern(r"^(?:chase|nudge|ping)(?:\syou)?(?:\sup)?")
_TOPIC = _pattern(
    r"""\b(?:about|regarding|for|of|on)\s ((?:the|your|our|my|an?)\s[^,.;:]+?)
        (?=\s(?:and|that|which|by|before)\b|[,.;:]|$)"""
)
_PRONOUN = _pattern(
    r"""\b(?: (?P<subject>they|he|she)
              (?: (?P<short>['’](?:s|re|ve|ll|d)) | \s(?P<adverb>(?:(?:still|already|also|always)\s)?)(?P<verb>\w+) )?
            | (?P<other>them|him|hers?|theirs?|his) )\b"""
)
_SOMEONE_ELSE = _pattern(r"\b(?:the|these|those|my|our|some|their|his|her)\s\w+s\b | \b(?:to|with|from)\s(?-i:[A-Z])")
_ADDRESSING = _pattern(r"\b(?:ask|tell|remind|let|thank)\s$")
_NO_NOUN = _pattern(r"\s?(?:$|[,.;!?]|(?:to|that|about|for|of|if|whether|and|know|an?|the|my|our|on|in|at|by|with)\b)")
_AFTER_YOU = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_AFTER_YOU |= {f"{one}n": f"{many}n" for one, many in _AFTER_YOU.items()}  # of "isn't"


class MailDraft(NamedTuple):
    subject: str
    sentence: str


def instruction_in(text: str, lexicon: Lexicon, *, is_dictated: bool) -> str:
    """The text as "remind them …", if it says what to write; else nothing.

    What follows a colon or "saying" `is_dictated`. It is an instruction only if it speaks of its readers as "them".
    """
    text = " ".join(text.split())
    if (opening := _OPENING.match(text)) is None:
        return ""
    first, rest = opening["verb"].lower(), text[opening.end() :]
    verb = _verbs(lexicon).get(first)
    if is_dictated:
        return f"{verb}{rest}" if verb and _THE_READERS.match(rest) else ""
    if verb and not _SPEAKS_TO_READERS.match(rest):
        return f"{verb}{rest}"
    if first in ("for", "with"):
        return f"ask for{rest}" if first == "for" else f"send them{rest}"
    if opening["to"] or text.lower().startswith("and "):
        return f"{first}{rest}"
    if _PURPOSE.match(text):
        return text
    if reminder := _A_REMINDER.match(text):
        return f"remind them{text[reminder.end() :] or ' of my last message'}"
    return f"send them {text}" if _A_MESSAGE.match(text) else ""


def instruction_start(topic: str, lexicon: Lexicon) -> int | None:
    """Where an instruction begins in "the quote, and ask them to sign it"."""
    verbs = _verbs(lexicon)
    for found in _LATER_VERB.finditer(topic):
        written = found["verb"].lower()
        is_set_apart = found["joiner"] or "," in found[0] or written != verbs.get(written)
        if written in verbs and is_set_apart and (found["whom"] or verbs[written] == "ask"):
            return found.start()
    return None


def draft(instruction: str, topic: str, lexicon: Lexicon) -> MailDraft:
    """`instruction` is as `instruction_in` gives it, and may be empty if there is a topic."""
    topic, said = _to_you(topic), _to_you(instruction).rstrip(" .")
    if not said:
        return MailDraft(topic, f"I am writing about {topic}.")
    if order := _ORDER.fullmatch(said):
        sentence = f"Please {'do not ' * bool(order['not'])}{order['deed']}"
    elif _PURPOSE.match(instruction):
        sentence = f"I am writing{'' if said.startswith('so ') else ','} {said}"
    else:
        sentence = f"I am writing to {_CHASING.sub('follow up', said)}"
    sentence += "" if sentence[-1] in "?!" else "."
    if topic:
        return MailDraft(topic, f"This is about {topic}. {sentence}")
    subjects = {verb: subject for subject, verbs in lexicon.table("mail_subjects").items() for verb in verbs}
    named = _TOPIC.search(said)
    return MailDraft(named[1] if named else subjects.get(said.partition(" ")[0], "A message"), sentence)


def _verbs(lexicon: Lexicon) -> dict[str, str]:
    """The plain form of each verb, by its forms."""
    return {form: verb for verb, forms in lexicon.table("mail_verbs").items() for form in (verb, *forms)}


def _to_you(text: str) -> str:
    return _PRONOUN.sub(_as_you, text)


def _as_you(found: re.Match[str]) -> str:
    """After "the tiles" or "to Ben", a "they" or a "he" more likely means those, and stays."""
    word, before = (found["subject"] or found["other"]).lower(), found.string[: found.start()]
    if word != "their" and _SOMEONE_ELSE.search(before) and not _ADDRESSING.search(before):
        return found[0]
    if short := found["short"]:
        return "you're" if short[1:] == "s" else f"you{short}"
    if verb := found["verb"]:
        return f"you {found['adverb']}{verb if word == 'they' else _after_you(verb)}"
    if word == "her":
        return "you" if _ADDRESSING.search(before) or _NO_NOUN.match(found.string, found.end()) else "your"
    return {"their": "your", "his": "your", "theirs": "yours", "hers": "yours"}.get(word, "you")


def _after_you(verb: str) -> str:
    return _AFTER_YOU.get(verb) or re.sub(r"(?:(?<=ss|sh|ch)es|(?<!s)s)$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
