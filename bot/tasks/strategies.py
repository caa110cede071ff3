"""Which strategy works on a task."""

from functools import cache

from bot.language.lexicon import load_lexicon
from bot.tasks.kinds import task_kind
from bot.tasks.listings.strategy import ListingsStrategy
from bot.tasks.research.strategy import ResearchStrategy
from bot.tasks.state import brief_of
from bot.tasks.strategy import Strategy
from bot.tasks.things.needs import sought_in
from bot.tasks.things.strategy import OwnRowsStrategy, ThingsStrategy
from storage.tables import Task

_built_in_words = cache(load_lexicon)


def strategy_of(task: Task) -> Strategy:
    kind = task_kind(task)
    if not kind.has_rows:
        return ResearchStrategy()
    if not kind.has_sources:
        return OwnRowsStrategy()
    return ThingsStrategy() if sought_in(brief_of(task), _built_in_words()) else ListingsStrategy()
