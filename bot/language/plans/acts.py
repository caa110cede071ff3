"""What a clause asks for, once its time and its condition are taken out."""

import re

from bot.language.mail_drafts import instruction_in, instruction_start
from bot.language.plans.clause import EVERYONE, ME, SAME_PERSON, Act, Clause
from bot.language.plans.words import Words, masked, search, unquoted, whole

ADDRESS = r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+"
_THE = r"(?:(?:the|this|that|my|our|an?|its)\s+)?(?:(?:latest|current|daily|weekly|monthly|short|quick|new)\s+)?"
_REST = r"(?P<rest>(?:[\s:,].*)?)"
_AND = r",?\s+(?:and|&)\s+"
_TASK = re.compile(r"(?:\btask\s*#?|#)([0-9]{1,9})\b", re.IGNORECASE)


def act_of(text: str, words: Words) -> Clause | None:
    for read in (_email, _delivery, _task, _notice):
        if clause := read(text.strip(), words):
            return clause
    return None


def the_task(words: Words) -> str:
    return rf"(?:{_THE}{words('search')}(?:\s*#?\d+)?|it|th(?:is|at)(?=\s+again|\s*$))(?:\s+again)?"


def new_list(words: Words) -> str:
    """A search, as in "send me a list of hotels". With "the list" it would be a task's file."""
    return rf"{words('send')}\s+an?\s+{words('spreadsheet', 'csv')}\s+(?:of|with)\s(?!{the_task(words)}).*"


def _email(text: str, words: Words) -> Clause | None:
    another = rf"(?:,?\s+{words('copy')}:?\s+|{_AND}|,\s*){ADDRESS}"
    to, file = rf"(?P<to>{ADDRESS}(?:{another})*|{words('me')})", words("spreadsheet", "csv")
    said = (
        whole(rf"{words('email')}\s+{to}{_REST}", text)
        or whole(rf"send\s+{to}\s+an?\s+e-?mail{_REST}", text)
        or whole(rf"(?:{words('email')}|send)\s+(?P<file>{_THE}{file}[^@]{{0,30}}?)\s+to\s+{to}{_REST}", text)
        or whole(rf"send\s+(?=\S+@){to}\s+(?P<file>{_THE}{file}(?:\s+(?:of|for)\s+task\s*\d+)?){_REST}", text)
    )
    if said is None or (said.groupdict().get("file") and "@" not in said["to"] and text[:4].lower() == "send"):
        return None
    attached, rest = said.groupdict().get("file") or "", said["rest"].strip(" ,")
    if named := whole(
        rf"(?:with\s+)?(?P<file>{_THE}{file}(?:\s+(?:of|for)\s+task\s*\d+)?)(?:\s+attached)?{_REST}", rest
    ):
        attached, rest = named["file"], named["rest"].strip(" ,")
    topic, text, instruction = _mail_words(rest, words)
    who = " ".join(re.findall(ADDRESS, said["to"])) or ME
    format = _format(attached, words) if attached else ""
    return Clause(
        Act.EMAIL, who, text=text, topic=topic, instruction=instruction, task=_number(attached), format=format
    )


def _mail_words(rest: str, words: Words) -> tuple[str, str, str]:
    """An e-mail's topic, and either its text or the instruction for one."""
    topic = ""
    if about := whole(rf"(?:{words('about')}|(?:with the )?subject):?\s+(?P<topic>.+)", rest):
        topic = about["topic"]
        body = search(rf"[,;.]?\s{words('body')}:|:\s|\n|,?\s(?!that){words('saying')}", topic)
        starts = (body and body.start(), instruction_start(masked(topic), words.lexicon))
        cut = min((start for start in starts if start is not None), default=len(topic))
        topic, rest = topic[:cut], topic[cut:]
    topic = unquoted(topic.rstrip("."))
    # In "and tell them: it is ready" and "to remind them: it is due", the text is what follows the colon.
    rest = re.sub(r"(?i)^[\s,]*(?:(?:and|to)\s+)?\w+\s+(?:them|him|her)(?:\s+know)?(?=\s*:|,?\s+[\"“])", ":", rest)
    opening = re.match(rf"(?i)[\s,;.:]*(?:{words('saying')}|{words('body')}:)?[\s,:]*", rest)
    assert opening
    text, is_dictated = rest[opening.end() :], bool(opening[0].strip(" ,;."))
    if search(words("saying"), opening[0]) and ":" not in opening[0] and whole(r"(?:not\s+)?to\s.+", text):
        return topic, "", f"say {text}"
    if instruction := instruction_in(text, words.lexicon, is_dictated=is_dictated) if text[:1].isalpha() else "":
        return topic, "", instruction
    return topic, unquoted(text), ""


def _delivery(text: str, words: Words) -> Clause | None:
    if digest := _digest(text, words):
        return digest
    if whole(new_list(words), text):
        return None
    of_a_task = r"(?:\s+(?:of|for|on|from)\s+(?:task\s*)?\S+(?:\s\S+)?)?(?:\s+(?:as|in)\s+\S+)?(?:\s+(?:again|here))?"
    file, progress = _THE + words("spreadsheet", "csv"), _THE + words("progress")
    if whole(rf"(?:{words('send')}\s+{progress}|{words('update_me')}){of_a_task}", text):
        return Clause(Act.PROGRESS, text=text, task=_number(text))
    said = (
        whole(rf"(?:{words('send')}\s+{file}|export(?:\s+it|\s+task\s*\d+)?){of_a_task}", text)
        or whole(rf"send\s+(?P<who>\S+)\s+{file}{of_a_task}", text)
        or whole(rf"send\s+{file}{of_a_task}\s+to\s+(?P<who>\S+)", text)
    )
    if said is None:
        return None
    who = _person(said.groupdict().get("who", ""), words)
    who = "" if who in (ME, EVERYONE) else who
    return Clause(Act.EXPORT, who, text=text, task=_number(text), format=_format(text, words))


def _digest(text: str, words: Words) -> Clause | None:
    """What it covers may stand before the noun or after it: "a competitor brief", "a brief on Acme"."""
    verb = rf"(?:{words('send', 'set_up', 'write')}\s+)"
    said = whole(
        rf"{verb}?{_THE}(?P<noun>{words('digest', 'brief_noun')}){_REST}"
        if not (kind := search(rf"{words('competitors')}\s+{words('digest', 'brief_noun', 'report_noun')}", text))
        else rf"{verb}?{_THE}{words('competitors')}\s+(?P<noun>\S+){_REST}",
        text,
    ) or whole(rf"{verb}{_THE}(?P<kind>(?:[\w-]+\s+){{1,2}})(?P<noun>{words('digest_noun')}){_REST}", text)
    if said is None:
        is_of_competitors = whole(rf"(?:{words('send', 'follow')}\s+).*{words('competitors')}.*", text)
        return Clause(Act.DIGEST, text=text) if is_of_competitors else None
    covered = re.sub(rf"(?i)^\s*(?:{words('about')}|on|from|for)\s*", "", said["rest"]).strip()
    before = "competitors" if kind else (said.groupdict().get("kind") or "").strip()
    return Clause(Act.DIGEST, text=f"{before} {covered}".strip(), is_brief=words.are(said["noun"], "brief_noun"))


def _task(text: str, words: Words) -> Clause | None:
    for act, verb in ((Act.RESUME, words("resume")), (Act.PAUSE, words("pause"))):
        if whole(rf"{verb}(?:\s+{the_task(words)})?", text):
            return Clause(act, task=_number(text))
    if whole(rf"(?:{words('start', 'check')}|search)(?:\s+(?:it|this|that))?\s+again", text):
        return Clause(Act.SEARCH)
    if words.are(text, "begin"):
        return Clause(Act.SEARCH)
    if said := whole(rf"{words('start')}\s+(?:{the_task(words)}|searching|looking){_REST}", text):
        request = re.sub(r"(?i)^for\s+", "find ", said["rest"].strip(" :,\n"))
        return Clause(Act.SEARCH, text=request, task=None if request else _number(text))
    return None


def _notice(text: str, words: Words) -> Clause | None:
    marks = rf"(?:{words('to', 'saying', 'about')}|for)"
    ending = rf"(?=\s+{marks}\s|\s*:|\s+know\b|$)"
    surname = rf"(?: (?-i:[A-Z])[^\s:,]+(?={ending}|{_AND}))?"
    name = rf"(?:{words('me', 'everyone', 'same_person')}|(?:my |our |the )?(?:\w+:[\w.-]+|[^\s:,]+{surname}))"
    several = rf"(?!{words('me')},){name}(?:, {name}){{0,8}}{_AND}{name}{ending}"
    names = rf"(?P<who>{several}|{name})"
    if said := whole(rf"{words('reminder')}{_REST}", text):
        people, is_reminder, is_loose = [ME], True, False
    elif said := whole(rf"{words('post')}{_REST}", text):
        people, is_reminder = [EVERYONE], False
        is_loose = not search(rf"[:\"]|{words('here', 'saying')}", said["rest"])
    elif said := (
        whole(rf"(?P<verb>{words('remind', 'nudge', 'tell')})\s+{names}(?:\s+up)?{_REST}", text)
        or whole(rf"(?P<verb>let)\s+{names}\s+know{_REST}", text)
    ):
        people = [_person(each, words) for each in re.split(rf"(?i){_AND}|, ", said["who"])]
        is_reminder = words.are(said["verb"], "remind")
        is_marked = whole(rf"(?:[:\"“]|{words('to', 'saying')}).*|", said["rest"])
        is_loose = people == [ME] and said["verb"].lower() == "tell" and not is_marked
    else:
        return None
    rest = re.sub(rf"(?i)^[\s,]*(?:{words('here')}[\s,]*)?(?::|{marks}\s)?", "", said["rest"])
    if "who" not in said.groupdict() and not is_reminder:
        rest = re.sub(rf"(?i)(?<!\bis)(?<!\bare)\s{words('here')}$", "", rest)
    who, *others = dict.fromkeys(people)
    own = text if words.are(said.groupdict().get("verb") or "", "follow_up") else ""
    return Clause(
        Act.NOTIFY, who, tuple(others), unquoted(rest), own_text=own, needs_time=is_reminder, is_loose=is_loose
    )


def _person(name: str, words: Words) -> str:
    named = {"me": ME, "everyone": EVERYONE, "same_person": SAME_PERSON}
    return next((person for concept, person in named.items() if words.are(name, concept)), name)


def _number(text: str) -> int | None:
    return int(found[1]) if (found := _TASK.search(text)) else None


def _format(text: str, words: Words) -> str:
    return "csv" if search(words("csv"), text) else "xlsx"
