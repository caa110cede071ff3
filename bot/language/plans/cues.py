"""Conditions on what is said in a chat: "if Anna hasn't replied by Monday", "wait for Ben to say done"."""

import re
from datetime import datetime

from bot.language.plans.clause import ANYONE, ME, SAME_PERSON, Act, Ambiguous, Clause, Cue
from bot.language.plans.timing import deadline_of
from bot.language.plans.words import Words, masked, reworded, search, unquoted

_NAME = r"[^\s,;]+(?: [^\s,;]+){0,2}?"
_ACTS = ("remind", "tell", "post", "email", "send", "start", "resume", "seek", "then")


def take_cue(
    text: str, now: datetime, words: Words, last: Clause | None = None, start: datetime | None = None
) -> tuple[Cue | None, str, str]:
    """A clause's condition, the clause without it, and any question about its deadline. Raises `Ambiguous`."""
    said = search(
        rf"(?P<opener>{words('if', 'unless', 'when')})\s+(?:there(?: is|['’]s) (?P<none>no) {words('a_reply')}|"
        rf"(?P<who>{_NAME})\s+(?:(?P<not>{words('not')})\s+|{words('did')}\s+)?(?:yet\s+)?"
        rf"(?:{words('reply')}|(?P<say>{words('say')})))"
        rf"(?P<tail>[^,;]*?)(?=[,;]|\.?\s*$|(?<!\bby)(?<!\bvia)(?<!\bthe)(?<!\bmy)\s(?:let\s+\S+\s+know|{words(*_ACTS)})\s)",
        text,
    )
    if said is None:
        return None, text, ""
    who = _person(said["who"] or "", words)
    is_answer = bool(last and last.at and _was_addressed(who, last))
    until, tail, doubt = deadline_of(
        text[slice(*said.span("tail"))], now, words, start or (last.at if last and is_answer else None)
    )
    more = search(words("to", "about"), tail := _without_padding(tail, words))
    tail, for_the_act = (tail[: more.start()], tail[more.start() :]) if more else (tail, "")
    if re.search(r"(?i)\b(?:e-?mail|mail|phone|sms|whatsapp)\b", tail) and not said["say"]:
        raise Ambiguous("I can see only what is said in this chat, and not replies elsewhere.", about_time=False)
    is_negative = bool(said["not"] or said["none"]) or words.are(said["who"] or "", "nobody")
    is_wanted = is_negative == words.are(said["opener"], "unless")
    cue = Cue(who, unquoted(tail), is_wanted, until, is_answer, words.are(said["say"] or "", "mention"))
    before, after = text[: said.start()].strip(" ,"), text[said.end() :].strip(" ,;.")
    return cue, " ".join(filter(None, (before, for_the_act, after))), doubt


def as_condition(text: str, words: Words) -> str | None:
    """A wait, in the words of the condition that it waits for."""
    wait, reply, rest = words("wait"), words("a_reply"), r"(?P<rest>(?:\s.*)?)"
    bounds = rf"(?P<rest>\s{words('keyword_padding', 'here')}.*|\sfor .*|)"
    forms = {
        rf"{wait} (?:an? |the )?{reply} from (?P<who>{_NAME}){bounds}": "when {who} replies{rest}",
        rf"{wait} (?:an? |the )?{reply}{rest}": "when anyone replies{rest}",
        rf"{wait} (?P<who>{_NAME})['’]s {reply}{rest}": "when {who} replies{rest}",
        rf"{wait} (?:her|his|their) {reply}{rest}": "when they reply{rest}",
        rf"{wait} (?P<word>.+?) from (?P<who>\S+){rest}": "when {who} says {word}{rest}",
        rf"{wait} (?P<who>{_NAME}) (?:to )?(?P<rest>{words('reply', 'say')}.*)": "when {who} {rest}",
    }
    return reworded(text, forms)


def _without_padding(tail: str, words: Words) -> str:
    for padding in reversed(list(re.finditer(words("here", "keyword_padding"), masked(tail), re.IGNORECASE))):
        tail = tail[: padding.start()] + tail[padding.end() :]
    return " ".join(tail.split())


def _was_addressed(who: str, last: Clause) -> bool:
    is_to_others = last.act is Act.NOTIFY and last.who != ME
    return is_to_others and (who in (ANYONE, SAME_PERSON) or who.lower() == last.who.lower())


def _person(who: str, words: Words) -> str:
    if not who or words.are(who, "anyone", "nobody"):
        return ANYONE
    return SAME_PERSON if words.are(who, "same_person") else ME if who.lower() == "i" else who
