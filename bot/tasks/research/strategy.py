"""The strategy that answers a question with a document."""

from bot.language.lexicon import Lexicon
from bot.model.client import may_use_model
from bot.settings import Settings
from bot.tasks.research import articles, branches, sections, summary
from bot.tasks.research.research_pass import ResearchPass
from bot.tasks.state import PassClaim
from bot.tasks.strategy import PassOutcome, Strategy, WorkLeft
from bot.tasks.tools import Tools
from storage.store import Store
from storage.tables import StoredAgent, Task
from storage.tables.research import Study


class ResearchStrategy(Strategy):
    def start(self, store: Store, settings: Settings, lexicon: Lexicon, task: Task) -> None:
        store.add(Study(task_id=task.id, pages=settings.research_pages))

    def go_further(self, store: Store, settings: Settings, task: Task) -> None:
        branches.deepen(store, settings, task)

    async def work(self, tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent, outcome: PassOutcome) -> None:
        dig = ResearchPass(tools, claim, task, agent)
        await dig.run()
        outcome.search_outage = dig.search_outage

    def work_left(self, store: Store, settings: Settings, task: Task, outcome: PassOutcome) -> WorkLeft:
        due_times, has_model = articles.due_times(store, task), may_use_model(settings, store.agents.get(task.agent_id))
        owes_sections = has_model and not due_times and bool(sections.unwritten(store, task))
        return WorkLeft(branches.is_searched_out(store, task), due_times, owes_sections)

    def post_summary(self, store: Store, settings: Settings, task: Task) -> None:
        summary.post_summary(store, settings, task)
