"""Judges sightings for a task, and asks for the item pages that would settle the rest."""

from dataclasses import dataclass, replace
from functools import cache

from bot.extraction.page import Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon, load_lexicon
from bot.notebook.statuses import ALL_RANKS, BY_RANK, ResultStatus
from bot.notebook.stored import record_from, with_edits
from bot.settings import Settings
from bot.tasks.judging import Judge, Verdict
from bot.tasks.listings.frontier import Role, Step, plan
from bot.tasks.listings.link_policy import lacking
from bot.tasks.measuring import measure
from bot.tasks.sources import reopen
from bot.tasks.state import brief_of
from bot.web.addresses import clean_url, url_key
from storage.results import Judged, Seen
from storage.store import Store
from storage.tables import Task

SET_BY_HAND, FROM_A_FILE = "set by hand", "from your file"
_built_in_words = cache(load_lexicon)


@dataclass(frozen=True)
class Ruling:
    judged: Judged
    on_subject: bool | None
    item_page: Step | None


def with_address(record: Record) -> tuple[str | None, Record]:
    """A record's address as a key, and the record with its link cleaned, or dropped if it can't be followed."""
    cells = dict(record.cells)
    link = cells.pop("link", None)
    url = clean_url(str(link.value)) if link else None
    if link and url:
        cells["link"] = replace(link, value=url)
    return url and url_key(url), Record(cells, record.text)


def rule_on(judge: Judge, brief: Brief, seen: Seen, judged: Judged) -> Ruling:
    """With the cells that a user corrected. A status that a user set stands, whatever the verdict."""
    record, is_listed = record_from(with_edits(seen.cells, judged.edits), seen.text), judged.source_id is not None
    verdict = judge.judge(record, judged.listing, seen.opinions) if is_listed else _on_own_row(record, brief)
    status, reason = verdict.status, verdict.reason
    if pinned := (judged.edits or {}).get("status"):
        status, reason = BY_RANK[pinned["rank"]], ": ".join(filter(None, [SET_BY_HAND, pinned["note"]]))
    elif judged.rank == ResultStatus.GONE.rank and not judged.reason.startswith(SET_BY_HAND):
        return Ruling(judged, verdict.on_subject, None)
    is_open = is_listed and status in (ResultStatus.MATCHES, ResultStatus.UNSURE)
    worth_opening = is_open and "link" in record.cells and lacking(record, brief)
    step = Step(str(record.cells["link"].value), Role.ITEM, sighting_key=seen.key) if worth_opening else None
    return Ruling(judged._replace(rank=status.rank, reason=reason), verdict.on_subject, step)


def _on_own_row(record: Record, brief: Brief) -> Verdict:
    """A user's own row is what they seek, so only its numbers are tested."""
    findings = [measure(each, record.cells.get(each.field), _built_in_words()) for each in brief.ranges]
    for holds, status in ((False, ResultStatus.DOES_NOT_MATCH), (None, ResultStatus.UNSURE)):
        if failed := [finding.reason for finding in findings if finding.holds is holds]:
            return Verdict(status, "; ".join(failed), True)
    return Verdict(ResultStatus.MATCHES, "; ".join([FROM_A_FILE, *(finding.reason for finding in findings)]), True)


def judge_again(store: Store, settings: Settings, lexicon: Lexicon, task: Task) -> None:
    """Judge every stored card under the task's present brief. Nothing is fetched."""
    brief = brief_of(task)
    judge = Judge(brief, lexicon)
    changed: list[Judged] = []
    steps: dict[int | None, list[Step]] = {}
    keys = store.results.card_keys(task.agent_id, [task.id], ALL_RANKS)
    for card in store.results.cards(task.agent_id, [task.id], keys):
        for seen, judged in card:
            ruling = rule_on(judge, brief, seen, judged)
            if ruling.judged != judged:
                changed.append(ruling.judged)
            if ruling.item_page:
                steps.setdefault(judged.source_id, []).append(ruling.item_page)
    store.results.update_judgements(changed)
    for source in store.sources.of_task(task.id):
        store.sources.forget_visits(source.id, role=Role.ITEM, done=False)
        source.fruitless_items = 0
        plan(store, source, steps.get(source.id, []))
        reopen(store, settings, source)
