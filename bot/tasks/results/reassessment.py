"""Judges stored rows again when the brief or a binding has changed. Nothing is fetched.

It works in small transactions, each of which leaves the rest marked as stale, so chat never waits for it and a crash
loses nothing.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

from bot.criteria.layouts import Layout
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.messages import reply
from bot.notebook.progress import progress_of, tally
from bot.notebook.statuses import ResultStatus
from bot.notebook.stored import record_from
from bot.settings import Settings
from bot.tasks.listings.frontier import PlannedVisit, VisitRole, plan
from bot.tasks.messages.reports import name_of, tell
from bot.tasks.results.assessment import MOST_POINTS, Assessor, evaluator_of, is_named
from bot.tasks.sources import most_fruitless, reopen
from bot.tasks.state import Status, store_brief
from bot.tasks.tools import Tools
from bot.wording import counted
from storage.database import Database
from storage.queries.notebook.results import Judged, Seen
from storage.store import Job, Store
from storage.tables import Task

JUDGING_JOB = "judging"
NOT_AMONG_THE_BEST = 1 << MOST_POINTS  # among a judgement's failed points
_ROWS_A_TRANSACTION, _LAYOUTS_A_TRANSACTION, _ROWS_A_READ = 100, 10, 500
_ROWS_IN_A_TURN = 300
_MATCHES, _REJECTED = ResultStatus.MATCHES.rank, ResultStatus.DOES_NOT_MATCH.rank

T = TypeVar("T")
Surveyed = list[tuple[int | None, str, Layout]]


def set_brief(store: Store, settings: Settings, lexicon: Lexicon, task: Task, brief: Brief) -> None:
    """A few rows are judged by it at once. With more, `matches_before` stays set until a job has judged them all."""
    store_brief(task, brief)
    store.sources.forget_items(task.id, VisitRole.ITEM)
    if len(keys := store.layouts.stale_keys(task, _ROWS_IN_A_TURN + 1)) > _ROWS_IN_A_TURN:
        if task.matches_before is None:
            task.matches_before = store.results.count_sightings(task.id, _MATCHES)
        store.enqueue(Job(JUDGING_JOB, task.id, task.edition))
        return
    _adopt(store, lexicon, task, _survey(store, lexicon, task))
    _judge(settings, store, lexicon, task, keys)
    _cut(store, lexicon, task, _misplaced(store, lexicon, task))


async def run_judging(tools: Tools, job: Job) -> None:
    task = await tools.database.read(lambda store: store.tasks.get(job.row_id))
    if task and task.edition == job.seq and task.status != Status.RUNNING:  # a pass would do it first
        await settle(tools, task.id)


async def repair_judging(database: Database, lost: Callable[[Collection[Job]], Awaitable[list[Job]]]) -> None:
    """Give a new job to each resting task whose rows are only partly judged."""

    def expected(store: Store) -> list[Job]:
        resting = (task for task in store.tasks.being_judged() if task.status != Status.RUNNING)
        return [Job(JUDGING_JOB, task.id, task.edition) for task in resting]

    def replace(job: Job, store: Store) -> None:
        task = store.tasks.locked(job.row_id)
        if task.edition == job.seq and task.matches_before is not None:
            task.edition += 1  # a job's number can be used only once
            store.enqueue(Job(JUDGING_JOB, task.id, task.edition))

    for job in await lost(await database.read(expected)):
        await database.write(partial(replace, job))


async def settle(tools: Tools, task_id: int) -> None:
    """Bring every row up to the task's brief and bindings. Ends early if the brief changes again."""
    database, lexicon = tools.database, tools.lexicon
    task = await database.read(lambda store: store.tasks.existing(task_id))

    async def write(work: Callable[[Store, Lexicon, Task, list[T]], None], parts: list[T], size: int) -> bool:
        def if_current(batch: list[T], store: Store) -> bool:
            locked = store.tasks.locked(task_id)
            if is_current := bool(locked.author) and locked.edition == task.edition:
                work(store, lexicon, locked, batch)
            return is_current

        for start in range(0, len(parts), size):
            if not await database.write_bulk(partial(if_current, parts[start : start + size]), task.agent_id):
                return False
        return True

    await write(_adopt, await database.read(partial(_survey, lexicon=lexicon, task=task)), _LAYOUTS_A_TRANSACTION)
    while keys := await database.read(lambda store: store.layouts.stale_keys(task)):
        if not await write(partial(_judge, tools.settings), keys, _ROWS_A_TRANSACTION):
            return
    await write(_cut, await database.read(partial(_misplaced, lexicon=lexicon, task=task)), _ROWS_A_TRANSACTION)
    await write(_report, [] if task.matches_before is None else [task.matches_before], 1)


def _readings(store: Store, task: Task, keys: Sequence[str]) -> Iterator[tuple[Seen, Judged]]:
    for start in range(0, len(keys), _ROWS_A_READ):
        batch = keys[start : start + _ROWS_A_READ]
        found = store.results.readings(task.id, store.results.sightings(task.agent_id, batch))
        yield from (found[key] for key in batch if key in found)


def _survey(store: Store, lexicon: Lexicon, task: Task) -> Surveyed:
    """Search each layout's stored rows for the words of the present brief."""
    evaluator, readings = (
        evaluator_of(store, task, lexicon),
        _readings(store, task, store.layouts.unsurveyed_keys(task)),
    )
    layouts: Surveyed = []
    for (source_id, name), rows in groupby(readings, lambda pair: (pair[1].source_id, pair[1].layout)):
        records = (record_from(seen.cells, seen.text) for seen, _ in rows)
        layouts.append((source_id, name, evaluator.layout_of(records, is_named=is_named(store, source_id))))
    return layouts


def _adopt(store: Store, lexicon: Lexicon, task: Task, layouts: Surveyed) -> None:
    assessor = Assessor(store, task, lexicon)
    for source_id, name, layout in layouts:
        assessor.adopt(source_id, name, layout)


def _judge(settings: Settings, store: Store, lexicon: Lexicon, task: Task, keys: Sequence[str]) -> None:
    """Also asks for the item pages that would settle the rest."""
    assessor = Assessor(store, task, lexicon)
    rulings = [assessor.rule_on(seen, judged) for seen, judged in _readings(store, task, keys)]
    store.results.update_judgements([ruling.judged for ruling in rulings])
    steps: defaultdict[int, list[PlannedVisit]] = defaultdict(list)
    for ruling in rulings:
        if ruling.item_page and ruling.judged.source_id:
            steps[ruling.judged.source_id].append(ruling.item_page)
    for source_id, pages in steps.items():
        source = store.sources.get(source_id)
        if source.fruitless_items < most_fruitless(source):
            plan(store, source, pages)
            reopen(store, settings, source)


def _misplaced(store: Store, lexicon: Lexicon, task: Task) -> list[tuple[str, bool]]:
    """For "the ten cheapest": the sightings that are on the wrong side of the cut, and whether each belongs in."""
    evaluator = evaluator_of(store, task, lexicon)
    if not evaluator.is_ranked:
        return []
    places: dict[str, int] = {}
    moves = []
    for card_key, key, is_in in store.results.contenders(task, _MATCHES, NOT_AMONG_THE_BEST):
        belongs = places.setdefault(card_key, len(places)) in evaluator.places
        moves += [(key, belongs)] if belongs != is_in else []
    return moves


def _cut(store: Store, lexicon: Lexicon, task: Task, moves: Sequence[tuple[str, bool]]) -> None:
    assessor, belongs = Assessor(store, task, lexicon), dict(moves)
    judgements = []
    for seen, judged in _readings(store, task, list(belongs)):
        judged = assessor.rule_on(seen, judged).judged
        if not belongs[seen.key] and judged.rank == _MATCHES and "status" not in (judged.edits or ()):
            reason = f"not {_places_named(assessor.evaluator.places)}: {judged.reason}"
            judged = judged._replace(rank=_REJECTED, reason=reason, failed=NOT_AMONG_THE_BEST)
        judgements.append(judged)
    store.results.update_judgements(judgements)


def _places_named(places: range) -> str:
    if not places.start:
        return f"among the best {places.stop:,}"
    return f"number {places.stop:,}" if len(places) == 1 else f"among numbers {places.start + 1:,} to {places.stop:,}"


def _report(store: Store, _: Lexicon, task: Task, before: Sequence[int]) -> None:
    if task.matches_before is not None:
        results, earlier = tally(progress_of(store, task).results), counted(before[0], "match", "matches")
        tell(store, task, reply(f"{name_of(task)} is judged again: {results}. Before the change: {earlier}."))
        task.matches_before = None
