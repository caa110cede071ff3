"""The model's stages of a pass. Each asks only about what code has left open, and commits call by call."""

from functools import partial

from bot.notebook.statuses import SourceStatus
from bot.tasks.assistance.assistant import Assistant
from bot.tasks.assistance.binding import bind_layouts
from bot.tasks.assistance.directions import Steering
from bot.tasks.assistance.forecast import warn_of_sources
from bot.tasks.assistance.review import Review
from bot.tasks.brief_fit import BriefMatcher
from bot.tasks.listings.navigation.relevance import Relevance
from bot.tasks.results.reassessment import settle


async def after_crawl(assistant: Assistant) -> None:
    """May give sources more pages to read. Raises `CapReached`."""
    await assistant.write(lambda store, task: warn_of_sources(store, assistant.tools.settings, task))
    await bind_layouts(assistant)
    await Steering(assistant, await _relevance(assistant)).run()


async def after_filling(assistant: Assistant, *, has_own_sites: bool) -> None:
    """Waits for the crawl's end, since a later page may settle a row for nothing. Raises `CapReached`."""
    tools, task_id = assistant.tools, assistant.task.id
    await settle(tools, task_id)
    if not await tools.database.read(lambda store: store.sources.due_times(task_id, SourceStatus.NOT_CHECKED)):
        await Review(assistant, await _relevance(assistant), has_own_sites=has_own_sites).run()


async def _relevance(assistant: Assistant) -> Relevance:
    brief, lexicon = assistant.brief, assistant.tools.lexicon
    judge = await assistant.tools.off_loop(partial(BriefMatcher, brief, lexicon))
    return Relevance(brief, lexicon, judge)
