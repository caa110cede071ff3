"""Asks for a summary of each of a site's new posts. Each is checked as a research claim is."""

from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from bot.language.lexicon import Lexicon
from bot.model.client import Inquiry, at_most
from bot.model.effort import Effort
from bot.model.faults import BadReply
from bot.model.prompts.claims import CitedClaim, ClaimCheck, Passage, PassageQuote
from bot.model.quotes import FROM_PAGES

_INSTRUCTIONS = (
    "Summarise each numbered post in one or two plain sentences, in its own language: say what is new in it. "
    "Give 1 to 3 quotes from that post that prove the summary, each copied exactly. Use only numbers and names that "
    f"stand in those quotes, and calculate nothing. {FROM_PAGES}"
)


class Summary(BaseModel):
    post: int
    quotes: list[str] = at_most(3)
    text: str


class Summaries(BaseModel):
    summaries: list[Summary] = at_most(10)


def summaries_inquiry(
    posts: Sequence[Passage], lexicon: Lexicon, standing_instructions: str
) -> Inquiry[Summaries, dict[int, str]]:
    """The answer has the summaries that held, by their posts' `article_id`."""
    material: dict[str, object] = {
        "posts": {number: {"title": each.page, "text": each.text} for number, each in enumerate(posts, 1)}
    } | ({"standing_instructions": standing_instructions} if standing_instructions else {})
    effort = Effort(300 * len(posts), is_reading=True)
    return Inquiry("summarising", _INSTRUCTIONS, material, Summaries, partial(_checked, posts, lexicon), effort)


def _checked(posts: Sequence[Passage], lexicon: Lexicon, answer: Summaries) -> dict[int, str]:
    check, kept = ClaimCheck("", posts, lexicon), {}
    for summary in answer.summaries:
        quotes = [PassageQuote(passage=summary.post, words=words) for words in summary.quotes]
        if statement := check.statement(CitedClaim(quotes=quotes, text=summary.text)):
            kept[statement.supports[0].article_id] = statement.text
    if answer.summaries and not kept:
        raise BadReply("none of its summaries was borne out by a quote")
    return kept
