"""Asks what code left open about some rows. An answer counts only with a quote from that row's own passages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from bot.extraction.page import Cell, PageLink
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.faults import BadReply
from bot.model.quotes import FROM_PAGES, Quotable
from bot.model.values import ValueQuestion, ValueType, cell_of

MOST_ANSWERS = 60
_LINKS_A_ROW, _TOKENS_AN_ANSWER = 2, 90
_QUOTE_LINES = 2  # a label and its value. A copy of the whole text points at nothing
_CONTROL_NAME, _CONTROL_TEXT = "Entry 17", "Reference: K-17\nPosition in list: 17"
_CONTROL_QUESTION = ValueQuestion("holds the Varnholt certificate", ValueType.VERDICT)  # there is no such thing
_INSTRUCTIONS = f"""For each item, answer the questions that it `asks`, by their numbers, from its own text alone.
quote: the few words of the item's text that show the answer, copied exactly. Its name as a whole shows nothing, \
though a word in it may.
answer: "yes" or "no" where that is wanted, going by what the words mean. Otherwise the value, copied exactly from \
within the quote.
Leave out a question that the text doesn't settle: silence is not a no. What it says of others, such as a partner, a \
customer or the site's maker, doesn't count.
open: for an item with a question left, up to {_LINKS_A_ROW} of its numbered links that would likely settle it.
{FROM_PAGES}"""


class RowExcerpt(NamedTuple):
    """What one page says of a row."""

    url: str
    text: str
    language: str | None = None
    is_of_list: bool = False  # it is what the row's list says of itself, so no value of the row's is in it


class OpenRow(NamedTuple):
    name: str
    questions: Sequence[ValueQuestion]
    excerpts: Sequence[RowExcerpt]
    links: Sequence[PageLink] = ()


class ModelFindings(NamedTuple):
    cells: dict[ValueQuestion, Cell]  # each with its page and its quote. A verdict is a flag
    urls: list[str]  # of the links that may settle the rest


class Verdict(BaseModel):
    item: int
    question: int
    quote: str
    answer: str


class LinkChoice(BaseModel):
    item: int
    links: list[int] = at_most(_LINKS_A_ROW)


class Verdicts(BaseModel):
    verdicts: list[Verdict] = at_most(MOST_ANSWERS + 1)
    open: list[LinkChoice] = at_most(MOST_ANSWERS)


def opinions_inquiry(
    sought: str, items: Sequence[OpenRow], lexicon: Lexicon, standing_instructions: str
) -> Inquiry[Verdicts, list[ModelFindings]]:
    questions = list(dict.fromkeys(question for item in items for question in item.questions))
    verdicts = [question for question in questions if question.form is ValueType.VERDICT]
    if verdicts:
        questions.append(_CONTROL_QUESTION)
        control = OpenRow(_CONTROL_NAME, verdicts[-1:], [RowExcerpt("", _CONTROL_TEXT)])
        items = [control, *(item._replace(questions=[*item.questions, _CONTROL_QUESTION]) for item in items)]
    material = {
        "sought": sought,
        "questions": {number: {"about": each.words, "wanted": each.form} for number, each in enumerate(questions, 1)},
        "items": {number: _shown(item, questions) for number, item in enumerate(items, 1)},
    } | ({"standing_instructions": standing_instructions} if standing_instructions else {})
    answers = min(sum(len(item.questions) + bool(item.links) for item in items), MOST_ANSWERS)
    effort = Effort(200 + _TOKENS_AN_ANSWER * answers, is_reading=True)
    check = partial(_controlled if verdicts else _checked, questions, items, lexicon)
    return Inquiry("judging", _INSTRUCTIONS, material, Verdicts, check, effort)


def _shown(item: OpenRow, questions: list[ValueQuestion]) -> dict[str, object]:
    parts = {
        "name": item.name,
        "asks": [questions.index(question) + 1 for question in item.questions],
        "listed_under": [each.text for each in item.excerpts if each.is_of_list],
        "text": [each.text for each in item.excerpts if not each.is_of_list],
        "links": {number: link.text for number, link in enumerate(item.links, 1)},
    }
    return {name: part for name, part in parts.items() if part}


def _controlled(
    questions: list[ValueQuestion], items: Sequence[OpenRow], lexicon: Lexicon, answer: Verdicts
) -> list[ModelFindings]:
    """A weak model says yes to everything, and quotes whatever is there. The empty first item shows that.

    A page may order the same for its own item, in any language. The control question shows that.
    """
    control, *findings = _checked(questions, items, lexicon, answer)
    if control.cells or any(each.item == 1 and plain_words(each.answer) == ["yes"] for each in answer.verdicts):
        raise BadReply("it gave a verdict on a control item that says nothing")
    return [ModelFindings({}, []) if _CONTROL_QUESTION in each.cells else each for each in findings]


def _checked(
    questions: list[ValueQuestion], items: Sequence[OpenRow], lexicon: Lexicon, answer: Verdicts
) -> list[ModelFindings]:
    findings = [ModelFindings({}, []) for _ in items]
    texts = [[Quotable(excerpt.text) for excerpt in item.excerpts] for item in items]
    claims = [each for each in answer.verdicts if fold(each.answer) not in ("", "unknown")]
    for claim in claims:
        at, question = claim.item - 1, questions[claim.question - 1] if 0 < claim.question <= len(questions) else None
        if question and 0 <= at < len(items) and question in items[at].questions:
            for excerpt, text in zip(items[at].excerpts, texts[at], strict=True):
                if cell := _cell(claim, question, items[at], excerpt, text, lexicon):
                    findings[at].cells.setdefault(question, replace(cell, url=excerpt.url))
    # One bad quote among few answers is no sign that the model fails.
    if len(claims) > 1 and not any(each.cells for each in findings):
        raise BadReply("its answers had no quote from the page")
    for choice in (each for each in answer.open if 0 < each.item <= len(items)):
        links = dict(enumerate(items[choice.item - 1].links, 1))
        findings[choice.item - 1].urls[:] = [links[each].url for each in choice.links if each in links][:_LINKS_A_ROW]
    return findings


def _cell(
    claim: Verdict, question: ValueQuestion, item: OpenRow, excerpt: RowExcerpt, text: Quotable, lexicon: Lexicon
) -> Cell | None:
    if question.form is not ValueType.VERDICT:
        span = None if excerpt.is_of_list else next(text.spans(claim.quote), None)
        return span and cell_of(question.form, claim.answer, excerpt.text, span, lexicon, excerpt.language)
    quote, verdict = text.as_written(claim.quote), "".join(plain_words(claim.answer))
    is_telling = quote and plain_words(quote) != plain_words(item.name) and quote.count("\n") < _QUOTE_LINES
    return Cell(verdict, quote, kind="flag") if is_telling and verdict in ("yes", "no") else None
