"""Asks how a question splits into branches. The model sees the question and no page."""

from functools import partial

from pydantic import BaseModel

from bot.language.research.prose import ResearchWords, tidy
from bot.language.research.questions import QuestionBranch
from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.faults import BadReply
from bot.model.prompts.claims import addresses_in

_MOST_QUERIES, _MOST_KEYWORDS = 2, 12
_TITLE_CHARS, _QUERY_CHARS, _KEYWORD_CHARS = 100, 160, 40
_EFFORT = Effort(2000, thinks=True)
_INSTRUCTIONS = (
    "Plan web research on the question. Split it into up to most_branches branches that don't overlap. The first is "
    "the direct answer; every part that the question names gets one.\n"
    "title: a short heading in the question's language, which states no fact.\n"
    "queries: 1 or 2 web search queries, each naming the topic, in the languages that good sources would use.\n"
    "keywords: up to 12 words that a passage on this branch, and not on the others, would contain."
)


class OutlinePart(BaseModel):
    title: str
    queries: list[str] = at_most(_MOST_QUERIES)
    keywords: list[str] = at_most(_MOST_KEYWORDS)


class Outline(BaseModel):
    branches: list[OutlinePart] = at_most(12)


def outline_inquiry(
    question: str, most: int, today: str, stock: ResearchWords, standing_instructions: str
) -> Inquiry[Outline, list[QuestionBranch]]:
    material = {"question": question, "most_branches": most, "today": today} | (
        {"standing_instructions": standing_instructions} if standing_instructions else {}
    )
    return Inquiry("outlining", _INSTRUCTIONS, material, Outline, partial(_checked, question, most, stock), _EFFORT)


def _checked(question: str, most: int, stock: ResearchWords, answer: Outline) -> list[QuestionBranch]:
    angles: dict[str, QuestionBranch] = {}
    for part in answer.branches:
        title = tidy(part.title)
        queries = [query for query in map(tidy, part.queries) if 2 < len(query) <= _QUERY_CHARS][:_MOST_QUERIES]
        keywords = [word for word in map(tidy, part.keywords) if len(word) <= _KEYWORD_CHARS][:_MOST_KEYWORDS]
        # A title is printed with no quote to bear it out.
        is_plain = len(title) <= _TITLE_CHARS and stock.numbers(title) <= stock.numbers(question)
        if title and queries and is_plain and not addresses_in(title):
            angles.setdefault(title.casefold(), QuestionBranch(title, tuple(queries), " ".join([title, *keywords])))
    if not angles:
        raise BadReply("it gave no usable branch")
    return list(angles.values())[:most]
