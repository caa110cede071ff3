"""Asks for an answer in prose about rows. The call sees page text, so nothing that it returns can name an action."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from pydantic import BaseModel

from bot.language.phrases import tokenize
from bot.language.quantities.numerals import numeral_value
from bot.model.client import Inquiry
from bot.model.effort import Effort
from bot.model.faults import BadReply
from bot.model.quotes import FROM_PAGES

_ANSWER_TOKENS, _LEAST_SECONDS = 1500, 60
_REPLY_CHARS, _SUBJECT_CHARS = 3500, 120
_INSTRUCTIONS = (
    "You are Spadework, a chat bot that searches the web for lists of anything and sends spreadsheets, researches "
    "questions, and keeps reminders, schedules and watches. At any time a user can tell you to pause, continue, cancel "
    "or change a task, or to undo a change; a wrong cell is corrected in the spreadsheet and sent back; /help lists "
    "the rest. In this reply you can do nothing, so never say that you did or will.\n"
    "Put the answer to `message` in `reply`, in the message's language: short, plain text, with no markdown. Say of "
    "the things found only what `rows` and `task` show, and say so where they don't tell, or where rows are unsure, "
    "rejected or unread. A word's meaning you may explain from your own knowledge. Cite a row as [3] in each sentence "
    "about it. Copy each number in full, in digits, from the cited row or from `task`, and calculate nothing. Give "
    "any of `figures` in a sentence that cites no row. Write counts of your own in words. Write no web address: "
    "the links of cited rows are added.\n"
    "If `draft_mail` is true, also write the e-mail that the user asks for, in their name, in `subject` and `body`, "
    f"with no citations, and have `reply` cite the rows that it is about. Otherwise leave those two empty. {FROM_PAGES}"
)
_CITATION = re.compile(r"\[([0-9]{1,9}(?:, ?[0-9]{1,9})*)\]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\s\[a-z0-9])|(?<=[.!?]\])\s+|(?<=[。！？])")
_LIST_MARK = re.compile(r"^\s*[0-9]{1,2}[.)]\s")
_LINK = re.compile(r"\w{1,20}://\S*\w|[\w.+-]{1,64}@[\w.-]*\w|(?:[\w-]{2,63}\.){1,8}[a-z]{2,24}\b(?:/\S*\w)?", re.I)
_CONTACT_CELLS = ("email", "website")


class Prose(BaseModel):
    reply: str
    subject: str
    body: str


@dataclass
class AnswerContext:
    today: str
    user: str
    standing_instructions: str
    earlier: list[str]  # the user's messages
    task: dict[str, str] = field(default_factory=dict)
    figures: dict[str, str] = field(default_factory=dict)  # over all rows. The lowest is some one row's value
    rows: dict[int, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class ProseAnswer:
    text: str
    cited: list[int]
    dropped: int  # sentences that failed a check
    subject: str = ""
    body: str = ""


def answer_inquiry(message: str, facts: AnswerContext, seconds: float, *, is_mail: bool) -> Inquiry[Prose, ProseAnswer]:
    material = {name: value for name, value in vars(facts).items() if value}
    material |= {"draft_mail": is_mail, "message": message}
    effort = Effort(_ANSWER_TOKENS, thinks=True, seconds=max(seconds, _LEAST_SECONDS))
    return Inquiry("answering", _INSTRUCTIONS, material, Prose, partial(_checked, message, facts, is_mail), effort)


def _checked(message: str, facts: AnswerContext, is_mail: bool, prose: Prose) -> ProseAnswer:
    """A sentence with no citation is held to the rows last cited in its paragraph."""
    check, lines, dropped = _AnswerCheck(message, facts), [], 0
    for line in prose.reply.strip()[:_REPLY_CHARS].split("\n"):
        kept, rows = [], _cited(line)
        for sentence in filter(None, _SENTENCE_END.split(_LIST_MARK.sub("- ", line))):
            rows = _cited(sentence) or rows
            if check.holds(sentence, rows):
                kept.append(sentence)
            else:
                dropped += 1
        lines += [" ".join(kept)] if kept or not line.strip() else []
    text = "\n".join(lines).strip()
    cited = sorted(set(_cited(text)))
    if not is_mail:
        if not text:
            raise BadReply("the rows bore out nothing that it wrote")
        return ProseAnswer(text, cited, dropped)
    subject, body = (_CITATION.sub("", each).strip() for each in (" ".join(prose.subject.split()), prose.body))
    if not (body and check.holds(f"{subject}\n{body}", cited)):
        raise BadReply("its draft had a number or an address that is not in the rows")
    return ProseAnswer(text, cited, dropped, subject[:_SUBJECT_CHARS], body[:_REPLY_CHARS])


class _AnswerCheck:
    def __init__(self, message: str, facts: AnswerContext) -> None:
        self._rows, self._figures = facts.rows, list(facts.figures.values())
        self._own = " \n ".join([message, *facts.earlier, facts.today, facts.user, *facts.task.values()])

    def holds(self, text: str, cited: Iterable[int]) -> bool:
        """Its numbers are in the cited rows, the task's figures or the user's words. Its links are no page's prose."""
        if not set(cited) <= self._rows.keys():
            return False
        rows = [self._rows[number] for number in cited]
        sources = [self._own, *(cell for row in rows for cell in row.values())]
        sources += [] if _cited(text) else self._figures
        text = _CITATION.sub(" ", text)
        contacts = (row.get(name, "") for row in rows for name in _CONTACT_CELLS)
        if not _links(text) <= _links(" ".join([self._own, *contacts])):
            return False
        known = set().union(*_numbers(" \n ".join(sources)))
        return all(readings & known for readings in _numbers(text))


def _cited(text: str) -> list[int]:
    return [int(number) for group in _CITATION.findall(text) for number in group.split(",")]


def _links(text: str) -> set[str]:
    return {link.casefold().partition("://")[2] or link.casefold() for link in _LINK.findall(text)}


def _numbers(text: str) -> list[set[float | str]]:
    """The readings of each numeral, since the answer's language may mark decimals otherwise than the page's."""
    numbers: list[set[float | str]] = []
    for word in (token.word for token in tokenize(text) if token.word[:1].isdigit()):
        values: set[float | str] = {value for mark in ".," if (value := numeral_value(word, mark)) is not None}
        numbers += [values] if values else [{float(part[:15])} for part in re.findall("[0-9]+", word)]
    return numbers
