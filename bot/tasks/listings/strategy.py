"""The strategy in which a row is one record of a list."""

from datetime import date

from bot.clock import local_time
from bot.language.lexicon import Lexicon
from bot.model.client import may_use_model
from bot.notebook.statuses import SourceStatus
from bot.settings import Settings
from bot.tasks import sources
from bot.tasks.assistance.assistant import Assistant
from bot.tasks.assistance.stage import after_crawl, after_filling
from bot.tasks.brief_fit import BriefMatcher
from bot.tasks.listings.crawl import Crawl
from bot.tasks.listings.pages.page_loader import Inspector
from bot.tasks.messages import summaries
from bot.tasks.search.advice import advised
from bot.tasks.search.pagination import next_search, search_on
from bot.tasks.state import PassClaim, brief_of
from bot.tasks.strategy import PassOutcome, Strategy, WorkLeft
from bot.tasks.things.column_stage import fill
from bot.tasks.tools import Tools
from storage.store import Store
from storage.tables import StoredAgent, Task


class ListingsStrategy(Strategy):
    rows_have_sites = False  # a row's website is its own, and not its seller's

    def start(self, store: Store, settings: Settings, lexicon: Lexicon, task: Task) -> None:
        if not (brief := brief_of(task)).only_sources:
            known = sources.known_sources(store, task, BriefMatcher(brief, lexicon), lexicon)
            sources.add_sources(store, settings, task, known, sources.FOUND)

    def go_further(self, store: Store, settings: Settings, task: Task) -> None:
        search_on(task)

    async def work(self, tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent, outcome: PassOutcome) -> None:
        started = tools.clock()
        if has_model := may_use_model(tools.settings, agent):
            task = await advised(tools, claim, task, agent)
        today = local_time(started, agent.timezone or "UTC").date()
        crawl = await tools.off_loop(
            lambda: Crawl(tools, claim, task, agent, started, self.inspector(tools, task, today))
        )
        await crawl.run()
        task = await tools.database.read(lambda store: store.tasks.existing(claim.task_id))
        outcome.is_searched_out = next_search(task, crawl.queries, tools.settings) is None
        outcome.search_outage = crawl.search_outage
        outcome.owes_more = True  # until the columns are seen to be filled
        assistant = Assistant(tools, claim, task, agent, started)
        if has_model:
            await after_crawl(assistant)
        rest = await fill(tools, claim, agent, started)
        if has_model and not rest.is_owed:
            await after_filling(assistant, has_own_sites=self.rows_have_sites)
        outcome.owes_more, outcome.stop = assistant.owes_more or rest.is_owed, rest.stop
        outcome.search_outage = outcome.search_outage or rest.search_outage

    def inspector(self, tools: Tools, task: Task, today: date) -> Inspector | None:
        return None

    def work_left(self, store: Store, settings: Settings, task: Task, outcome: PassOutcome) -> WorkLeft:
        due_times = store.sources.due_times(task.id, SourceStatus.NOT_CHECKED).values()
        return WorkLeft(outcome.is_searched_out, due_times, outcome.owes_more)

    def post_summary(self, store: Store, settings: Settings, task: Task) -> None:
        summaries.post_summary(store, settings, task)
