"""Has a model judge, in batches, the conditions that code can't."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.language.brief import Brief
from bot.language.criteria import Feature, FreeText, Value, tests_in
from bot.language.lexicon import Lexicon
from bot.language.requests.description import describe_criterion
from bot.model.opinions import UNKNOWN, Opinion
from bot.notebook.statuses import ALL_RANKS, ResultStatus
from bot.settings import Settings
from bot.tasks.listings.frontier import Role, Step, plan
from bot.tasks.results import Assessor
from bot.tasks.sources import reopen
from bot.tasks.state import brief_of
from storage.results import Seen
from storage.store import Store
from storage.tables import Task

_BATCH_VERDICTS, _BATCH_CHARS = 20, 6000  # small enough for a local model's context and for one answer
_ITEM_CHARS = 3000
_WORDED = Feature, FreeText, Value


@dataclass(frozen=True)
class Batch:
    keys: list[str]
    texts: list[str]


def conditions_of(brief: Brief) -> list[str]:
    """The criteria that turn on words, by the names that the evaluator gives them."""
    worded = (each for each in brief.criteria if any(isinstance(test, _WORDED) for test in tests_in(each)))
    return list(map(describe_criterion, worded))


def unreviewed(store: Store, task: Task) -> Iterator[Seen]:
    """The sightings that code has not ruled out, and that lack an opinion on some condition."""
    if conditions := set(conditions_of(brief_of(task))):
        keys = store.results.card_keys(task.agent_id, [task.id], ALL_RANKS)
        for card in store.results.cards(task.agent_id, [task.id], keys):
            for seen, judged in card:
                is_settled = judged.source_id is None or "status" in (judged.edits or ())  # by its user
                is_open = judged.rank == ResultStatus.UNSURE.rank and not is_settled
                if is_open and not conditions <= seen.opinions.keys():
                    yield seen


def batches(store: Store, task: Task) -> list[Batch]:
    most = max(_BATCH_VERDICTS // max(len(conditions_of(brief_of(task))), 1), 1)
    made: list[Batch] = []
    for seen in unreviewed(store, task):
        text = text_of(seen)
        if not made or len(made[-1].keys) >= most or sum(map(len, made[-1].texts)) + len(text) > _BATCH_CHARS:
            made.append(Batch([], []))
        made[-1].keys.append(seen.key)
        made[-1].texts.append(text)
    return made


def text_of(seen: Seen) -> str:
    """Only the page's own words, so that any quote from this is a quote from the page."""
    cells = (cell["text"] for name, cell in seen.cells.items() if name not in ("link", "image"))
    return " | ".join([*(text for text in dict.fromkeys(cells) if text not in seen.text), seen.text])[:_ITEM_CHARS]


def save_opinions(
    store: Store, settings: Settings, lexicon: Lexicon, task: Task, batch: Batch, answers: Sequence[dict[str, Opinion]]
) -> None:
    """Judge the batch by them. Where the list didn't tell, the item's own page is asked for."""
    conditions, assessor = conditions_of(brief_of(task)), Assessor(store, task, lexicon)
    sightings, judgements = (
        store.results.sightings_of_task(task, batch.keys),
        store.results.judgements(task.id, batch.keys),
    )
    for key, text, opinions in zip(batch.keys, batch.texts, answers, strict=True):
        seen = sightings.get(key)
        if not seen or text != text_of(seen):  # it was deleted or read anew meanwhile
            continue
        new = {condition: _stored(seen, opinions.get(condition, UNKNOWN)) for condition in conditions}
        seen = seen._replace(opinions=new | seen.opinions)
        judged = assessor.rule_on(seen, judgements[key]).judged
        store.results.update_sightings(task, [seen])
        store.results.update_judgements([judged])
        is_open = judged.rank == ResultStatus.UNSURE.rank and any(each["holds"] is None for each in new.values())
        if is_open and judged.source_id and "link" in seen.cells and not seen.origin["own"]:
            source = store.sources.get(judged.source_id)
            plan(store, source, [Step(seen.cells["link"]["value"], Role.ITEM, sighting_key=key)])
            reopen(store, settings, source)


def _stored(seen: Seen, opinion: Opinion) -> dict[str, object]:
    holds, quote = opinion
    cells = (cell for cell in seen.cells.values() if quote in cell["text"])
    origin = seen.origin if quote in seen.text else next(cells, seen.origin)
    return {"holds": holds, "text": quote, "url": origin["url"], "at": origin["at"]}
