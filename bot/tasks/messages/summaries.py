"""What a task says when it has finished."""

from collections.abc import Iterator

from bot.language.lexicon import Lexicon, load_lexicon
from bot.messages import Button, Reply, Span, bold, reply
from bot.model.client import may_use_model
from bot.notebook.cards import read_cards
from bot.notebook.export.charts import FEWEST_ROWS
from bot.notebook.progress import Progress, progress_of, tally
from bot.notebook.query.columns import Columns
from bot.notebook.statuses import ResultStatus
from bot.outbox import address_of, post
from bot.settings import Settings
from bot.tasks.assistance.cases import CaseFinder
from bot.tasks.kinds import task_kind
from bot.tasks.messages.diagnosis import Diagnosis
from bot.tasks.messages.reports import buttons_for, cost_line, name_of, tell
from bot.tasks.messages.shortfalls import shortfall_lines
from bot.tasks.messages.view_text import entry, merit_of, why_buttons
from bot.tasks.state import brief_of
from bot.tasks.things.gaps import filling_lines
from bot.wording import counted
from storage.store import Store
from storage.tables import Task

_BEST_ROWS = 3


def summary(store: Store, settings: Settings, task: Task) -> Reply:
    return _summary(store, settings, task, progress_of(store, task))


def _summary(store: Store, settings: Settings, task: Task, progress: Progress) -> Reply:
    matches = progress.results[ResultStatus.MATCHES]
    lexicon = load_lexicon(settings.home / "words")
    diagnosis = Diagnosis(store, task, lexicon)
    untestable = diagnosis.untestable()
    lines = [f" is finished: {counted(matches, 'match', 'matches')}.", *untestable.lines]
    lines += [f"Sources: {tally(progress.sources)}", f"Results: {tally(progress.results)}"]
    sources, is_own_file = store.sources.of_task(task.id), not task_kind(task).has_sources
    if is_own_file:
        lines = [f" is finished: {counted(sum(progress.results.values()), 'row')}.", *untestable.lines]
    elif not sources:
        lines.append("The search found no sites. Try other words, or name a site to read.")
    elif not matches and not untestable.lines:
        lines += diagnosis.causes()
    if len(sources) >= settings.max_sites:
        lines.append(f"I stopped taking new sites at {settings.max_sites:,}.")
    lines += [
        *diagnosis.doubts(),
        *_reviewed(store, settings, lexicon, task),
        *filling_lines(store, settings, task),
        cost_line(store, task),
    ]
    pieces: list[str | Span] = [bold(name_of(task)), "\n".join(lines)]
    buttons = [*untestable.buttons, *buttons_for(task)]
    if unread := shortfall_lines(store, task):
        pieces += ["\n\n", bold("Not read in full"), *(f"\n{line}" for line in unread)]
        buttons.append(Button("Unread sites", f"/sources {task.id} failed"))
    if matches and not is_own_file:
        heading, keys = _best(Columns(store, task, lexicon))
        pieces += ["\n\n", bold(heading)]
        for number, card in enumerate(read_cards(store, task.agent_id, [task.id], keys), 1):
            pieces += entry(number, card, brief_of(task), gap="\n")
        buttons += why_buttons(task, keys)
    return reply(*pieces, buttons=tuple(buttons))


def _best(columns: Columns) -> tuple[str, list[str]]:
    """The matches are stored in the brief's order."""
    task, is_asked = columns.task, bool(columns.brief.preferences)
    keys = columns.store.results.card_keys(task.agent_id, [task.id], [ResultStatus.MATCHES.rank], count=_BEST_ROWS)
    return "Best rows" if is_asked else merit_of(columns)[1] or "First rows", keys


def _reviewed(store: Store, settings: Settings, lexicon: Lexicon, task: Task) -> Iterator[str]:
    if store.results.has_opinions(task):
        yield "A model was asked what code could not tell. The Evidence sheet has the quote for each of its answers."
    if may_use_model(settings, store.agents.get(task.agent_id)) and (
        left := CaseFinder(store, task, lexicon).unjudged()
    ):
        yield f"The model failed on {counted(left, 'result')}, left unsure. Continue to try again."


def post_summary(store: Store, settings: Settings, task: Task) -> None:
    """The chart is only ordered here. It is worked out and drawn if it is delivered."""
    progress = progress_of(store, task)
    if progress.results[ResultStatus.MATCHES] >= FEWEST_ROWS and task_kind(task).has_sources:
        caption, to = reply(f"The matches of task {task.id} at a glance."), address_of(task)
        post(store, to, caption, requester=task.author, agent_id=task.agent_id, export={"chart": task.id})
    tell(store, task, _summary(store, settings, task, progress), with_file=True)
