"""Has a model bind the layouts that code could not, and judges their rows again."""

from collections import Counter
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bot.criteria.glosses import OpenPhrase, value_key
from bot.criteria.layouts import Gloss, Layout, texts_of
from bot.criteria.rows import Row
from bot.model.faults import BadReply
from bot.model.prompts.binding import binding_inquiry
from bot.notebook.stored import record_of
from bot.tasks.assistance.assistant import Assistant, sought_by
from bot.tasks.results.assessment import Assessor, evaluator_of
from bot.tasks.results.reassessment import settle
from storage.store import Store
from storage.tables import Task

_CALLS_A_SITE = 3  # for one wording of the brief
_FEWEST_ROWS, _ROWS_SHOWN, _ROWS_TESTED = 3, 2000, 200  # fewer rows are judged one by one
_GROWTH = 4  # times its rows, after which a layout may show values that its first page lacked


class _LayoutToBind(NamedTuple):
    source_id: int
    name: str
    layout: Layout


async def bind_layouts(assistant: Assistant) -> None:
    """Raises `CapReached`."""
    sites = await assistant.tools.database.read(partial(_changed_layouts, task=assistant.task))
    has_changed = False

    async def bind_site(site: tuple[int, list[_LayoutToBind]]) -> None:
        nonlocal has_changed
        calls, jobs = site
        for job in jobs:
            rows, phrases = await assistant.tools.database.read(partial(_open_phrases, assistant, job))
            gloss = job.layout.gloss
            if phrases and calls < _CALLS_A_SITE:
                gloss, calls, has_changed = await _glossed(assistant, job.layout, rows, phrases), calls + 1, True
            await assistant.write(partial(_save, assistant, job, gloss))

    await assistant.work_off(sites, bind_site)
    if has_changed:
        await settle(assistant.tools, assistant.task.id)


def _changed_layouts(store: Store, task: Task) -> list[tuple[int, list[_LayoutToBind]]]:
    """For each site, the calls that it has had, and its layouts that have changed since, the longest first."""
    jobs: dict[int, list[_LayoutToBind]] = {}
    calls: Counter[int] = Counter()
    for stored in store.layouts.of_task(task.id):
        layout = Layout.model_validate(stored.columns)
        gloss = layout.gloss
        calls[stored.source_id] += gloss.calls if gloss.edition == task.edition else 0
        is_known = (gloss.edition, gloss.width) == (task.edition, len(layout.columns))
        if stored.source_id and layout.rows >= _FEWEST_ROWS and not (is_known and layout.rows < _GROWTH * gloss.rows):
            jobs.setdefault(stored.source_id, []).append(_LayoutToBind(stored.source_id, stored.name, layout))
    return [(calls[source_id], sorted(each, key=lambda job: -job.layout.rows)) for source_id, each in jobs.items()]


def _open_phrases(assistant: Assistant, job: _LayoutToBind, store: Store) -> tuple[list[Row], list[OpenPhrase]]:
    """No phrases, unless one is worth a call that the model has not answered already."""
    task, layout = assistant.task, job.layout
    keys = store.layouts.keys_of(task.id, job.source_id, job.name, _ROWS_SHOWN)
    readings = store.results.readings(task.id, store.results.sightings(task.agent_id, keys))
    # Keys hold the site's port, so the order goes by the words: a list that is read again gets the same question.
    rows = sorted((Row(record_of(seen), judged.listing) for seen, judged in readings.values()), key=_words)
    if not rows:
        return [], []
    evaluator, gloss = evaluator_of(store, task, assistant.tools.lexicon), layout.gloss
    own = evaluator.bind(layout.model_copy(update={"gloss": Gloss()}))
    phrases = evaluator.glossary.open_phrases(layout, own, rows[:: len(rows) // _ROWS_TESTED + 1])
    answered = {name for name, key in (*gloss.columns.items(), *gloss.tests.items()) if key} | gloss.senses.keys()
    has_more_labels = any(column.label for column in list(layout.columns.values())[gloss.width :])
    is_wanted = any(
        each.name not in gloss.asked or (has_more_labels and each.name not in answered)
        for each in phrases
        if each.is_pressing
    )
    has_grown = layout.rows >= _GROWTH * gloss.rows
    return rows, phrases if is_wanted or (has_grown and _has_new_values(gloss, rows)) else []


def _has_new_values(gloss: Gloss, rows: list[Row]) -> bool:
    for sense in (each for each in gloss.senses.values() if each.says == "values"):
        met = {value_key(text) for row in rows for _, cell in row.cells(sense) for text in texts_of(cell)}
        if met.difference(sense.values, sense.others):
            return True
    return False


def _words(row: Row) -> tuple[str, str]:
    return row.title, row.record.text


async def _glossed(assistant: Assistant, layout: Layout, rows: list[Row], phrases: list[OpenPhrase]) -> Gloss:
    """An answer of no use is noted too, so that the site's calls run out."""
    old, new = layout.gloss, Gloss()
    inquiry = await assistant.tools.off_loop(
        partial(binding_inquiry, sought_by(assistant.brief), phrases, layout, rows, assistant.instructions)
    )
    with suppress(BadReply):
        new = await assistant.ask(inquiry)
    return Gloss(
        columns={**old.columns, **new.columns},
        tests={**old.tests, **new.tests},
        senses={**old.senses, **new.senses},
        asked=tuple(dict.fromkeys([*old.asked, *(each.name for each in phrases)])),
        edition=assistant.task.edition,
        calls=1 + old.calls * (old.edition == assistant.task.edition),
    )


def _save(assistant: Assistant, job: _LayoutToBind, gloss: Gloss, store: Store, task: Task) -> None:
    if stored := store.layouts.get(task.id, job.source_id, job.name):
        layout, calls = Layout.model_validate(stored.columns), gloss.calls * (gloss.edition == task.edition)
        seen = {"edition": task.edition, "calls": calls, "width": len(job.layout.columns), "rows": job.layout.rows}
        layout.gloss = gloss.model_copy(update=seen)
        Assessor(store, task, assistant.tools.lexicon).adopt(job.source_id, job.name, layout)
