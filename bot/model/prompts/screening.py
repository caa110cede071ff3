"""Asks which of many sites are off the subject, by their first words. Its answer can only save further calls."""

from collections.abc import Sequence

from pydantic import BaseModel

from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.quotes import FROM_PAGES

MOST_SITES = 40
_EFFORT = Effort(300, is_reading=True)
_INSTRUCTIONS = f"""A search has met these sites. You see the first words of each. Give the numbers of those that are \
plainly `unrelated`: neither the site of a thing of the kind sought, nor likely to list or tell of such things on any \
page. Leave out a site if in doubt. {FROM_PAGES}"""


class Screening(BaseModel):
    unrelated: list[int] = at_most(MOST_SITES)


def screening_inquiry(sought: str, openings: Sequence[str]) -> Inquiry[Screening, set[int]]:
    """The answer has the indexes of the unrelated."""
    material = {"sought": sought, "sites": dict(enumerate(openings, 1))}
    return Inquiry("screening", _INSTRUCTIONS, material, Screening, _indexes, _EFFORT)


def _indexes(answer: Screening) -> set[int]:
    return {number - 1 for number in answer.unrelated}
