"""Asks which of a page's passages bear on a research question. They are picked by number, so none is reworded."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.faults import BadReply
from bot.model.quotes import FROM_PAGES

_MOST_PICKS = 12
_EFFORT = Effort(400, is_reading=True)
_INSTRUCTIONS = (
    f"Pick up to {_MOST_PICKS} of this page's numbered passages that help to answer the question, the best first, "
    "each with the number of the branch that it serves. Go by their meaning, whatever their words or language. "
    f"Prefer facts and figures, and pick none if the page is off the topic. {FROM_PAGES}"
)


class Choice(BaseModel):
    passage: int
    branch: int


class Selection(BaseModel):
    picks: list[Choice] = at_most(_MOST_PICKS)


def selection_inquiry(
    question: str, branches: Sequence[str], title: str, passages: Sequence[str]
) -> Inquiry[Selection, dict[int, int]]:
    """The answer gives, by each picked passage's index, that of its branch. The best is first."""
    material = {
        "question": question,
        "branches": dict(enumerate(branches, 1)),
        "page": title,
        "passages": dict(enumerate(passages, 1)),
    }
    check = partial(_checked, len(passages), len(branches))
    return Inquiry("selecting", _INSTRUCTIONS, material, Selection, check, _EFFORT)


def _checked(passages: int, branches: int, answer: Selection) -> dict[int, int]:
    sound = [each for each in answer.picks if 0 < each.passage <= passages and 0 < each.branch <= branches]
    if answer.picks and not sound:
        raise BadReply("it picked passages that the page does not have")
    return {each.passage - 1: each.branch - 1 for each in sound[:_MOST_PICKS]}
