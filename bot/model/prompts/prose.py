"""Asks for the things that a text tells of. A value counts only within its quote, in that thing's own passage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from bot.criteria.words import grammar_of
from bot.extraction.page import Cell
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.model.attribution import TextParagraph, passages_of
from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.faults import BadReply
from bot.model.quotes import FROM_PAGES, Quotable, Span
from bot.model.values import ValueQuestion, cell_of

_MOST_THINGS, _MOST_FACTS, _NAME_CHARS = 40, 20, 120
_EFFORT = Effort(6000, is_reading=True)
_INSTRUCTIONS = f"""List the things of the kind sought that this text tells of, each once, whether or not they meet \
the other demands. Leave out the publisher, adverts and whatever is only named in passing.
name: copied exactly.
facts: for each numbered fact that the text gives of this very thing, the few words that say so as `quote`, and the \
`value` from within them, both copied exactly. Calculate nothing, and leave out what is not said.
others: the names of any other organisations, products or events that have a passage of their own.
{FROM_PAGES}"""


class Fact(BaseModel):
    fact: int
    quote: str
    value: str


class Named(BaseModel):
    name: str
    facts: list[Fact] = at_most(_MOST_FACTS)


class Things(BaseModel):
    things: list[Named] = at_most(_MOST_THINGS)
    others: list[str] = at_most(_MOST_THINGS)


class Thing(NamedTuple):
    name: str
    passage: str
    cells: dict[ValueQuestion, Cell]


class Chunk(NamedTuple):
    title: str  # of its page
    paragraphs: Sequence[TextParagraph]
    language: str | None

    @property
    def text(self) -> str:
        return "\n".join(paragraph.text for paragraph in self.paragraphs)


def prose_inquiry(
    sought: str, questions: Sequence[ValueQuestion], chunk: Chunk, lexicon: Lexicon
) -> Inquiry[Things, list[Thing]]:
    material = {
        "sought": sought,
        "facts": {number: {"about": each.words, "wanted": each.form} for number, each in enumerate(questions, 1)},
        "page": chunk.title,
        "text": chunk.text,
    }
    return Inquiry("reading", _INSTRUCTIONS, material, Things, _QuoteCheck(questions, chunk, lexicon).things, _EFFORT)


class _QuoteCheck:
    def __init__(self, questions: Sequence[ValueQuestion], chunk: Chunk, lexicon: Lexicon) -> None:
        self._questions, self._chunk, self._lexicon = dict(enumerate(questions, 1)), chunk, lexicon
        self._text = Quotable(chunk.text)

    def things(self, answer: Things) -> list[Thing]:
        names: dict[tuple[str, ...], str] = {}
        for given in (*(each.name for each in answer.things), *answer.others):
            if (name := self._text.as_written(given)) and len(name) <= _NAME_CHARS and "\n" not in name:
                names.setdefault(tuple(plain_words(name)), name)
        small_words = grammar_of(self._lexicon, self._chunk.language).any_small
        passages = dict(zip(names, passages_of(self._chunk.paragraphs, [*names.values()], small_words), strict=True))
        things = []
        for named in answer.things:
            if spans := passages.pop(words := tuple(plain_words(named.name)), None):
                passage = "\n".join(self._text.text[start:end].strip() for start, end in spans)
                things.append(Thing(names[words], passage, dict(self._cells(named.facts[::-1], spans))))
        if answer.things and not things:
            raise BadReply("it named things that are not on the page")
        return things

    def _cells(self, facts: Sequence[Fact], passage: list[Span]) -> Iterator[tuple[ValueQuestion, Cell]]:
        text, language = self._text, self._chunk.language
        for fact in facts:
            question = self._questions.get(fact.fact)
            # A quote may run on into another thing's words. Only its part in this one's passage can give the value.
            parts = (
                (max(start, first), min(end, last))
                for start, end in text.spans(fact.quote)
                for first, last in passage
                if start < last and first < end
            )
            for part in parts if question else ():
                if question and (cell := cell_of(question.form, fact.value, text.text, part, self._lexicon, language)):
                    yield question, cell
                    break
