"""Gets a model's queries and vocabulary for a brief, once."""

from bot.agents.credits import Payer
from bot.language.brief import Advice
from bot.model.faults import BadReply, NoAnswer
from bot.model.prompts.advice import advice_inquiry
from bot.tasks.results.reassessment import set_brief, settle
from bot.tasks.search.pagination import search_on
from bot.tasks.state import PassClaim, brief_of
from bot.tasks.tools import Tools
from storage.store import Store
from storage.tables import StoredAgent, Task


async def advised(tools: Tools, claim: PassClaim, task: Task, agent: StoredAgent) -> Task:
    """The task with advice in its brief. After an outage it has none, and the next pass asks again."""
    brief = brief_of(task)
    if brief.advice is not None:
        return task
    try:
        advice = await tools.model.ask(
            Payer(agent.id, task.id), advice_inquiry(brief, tools.lexicon, agent.instructions)
        )
    except BadReply:
        advice = Advice()
    except NoAnswer:
        return task

    def save(store: Store) -> Task:
        task = claim.task(store)
        search_on(task)
        set_brief(store, tools.settings, tools.lexicon, task, brief.model_copy(update={"advice": advice}))
        return task

    task = await tools.database.write(save)
    await settle(tools, task.id)
    return task
