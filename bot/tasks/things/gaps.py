"""Which cells of a task are still to be looked for, and what came of those that were."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bot.extraction.page import Cell, Record
from bot.extraction.things.domains import home_of
from bot.extraction.things.kinds import SoughtKinds
from bot.language.brief import Brief, Column
from bot.language.lexicon import Lexicon
from bot.language.requests.columns.additions import WantedColumn, want_of
from bot.language.requests.columns.names import FOUNDING
from bot.notebook.cards import card_of, read_cards
from bot.notebook.statuses import ResultStatus
from bot.notebook.stored import record_from, text_in
from bot.settings import Settings
from bot.tasks.coverage import Coverage
from bot.tasks.state import brief_of
from bot.tasks.things.identity import is_an_offer
from bot.tasks.things.needs import NEVER_SOUGHT, ColumnNeeds, asked_columns, sought_in, tested_columns
from bot.web.addresses import url_key
from bot.wording import counted
from storage.queries.notebook.results import Judged, Seen
from storage.store import Store
from storage.tables import Task

WORTH_FILLING = (ResultStatus.MATCHES.rank, ResultStatus.UNSURE.rank)
_SAMPLE_ROWS = 200
_SELDOM = 0.05  # a column that fewer rows have is one that the sites don't list


class Outcome(StrEnum):
    """These values are stored."""

    OPEN = "open"
    READ = "read"  # the row's own pages lack it, and a search is to come
    HALF_READ = "half read"  # as READ, but one of those pages failed
    FOUND = "found"
    ABSENT = "absent"
    DISPUTED = "disputed"
    FAILED = "failed"
    UNSEARCHED = "unsearched"
    OVER_LIMIT = "over limit"
    GIVEN_UP = "given up"


TO_SEARCH = (Outcome.READ, Outcome.HALF_READ)
WORTH_RETRYING = (Outcome.FAILED, Outcome.UNSEARCHED, Outcome.OVER_LIMIT, Outcome.GIVEN_UP)


class Result(NamedTuple):
    outcome: Outcome
    cell: Cell | None = None
    url: str = ""
    searches: int = 0


@dataclass
class IncompleteRow:
    """A row with empty cells."""

    key: str  # of the sighting that takes the values
    record: Record
    pages: list[tuple[int | None, Seen]]  # its sightings, each with its source
    outcomes: dict[Column, Outcome]
    own_cells: dict[str, Cell] = field(default_factory=dict)  # all that its own site has just said, still to be stored

    def at(self, *outcomes: Outcome) -> list[Column]:
        return [column for column, outcome in self.outcomes.items() if outcome in outcomes]


def gaps_of(store: Store, lexicon: Lexicon, task: Task) -> list[IncompleteRow]:
    brief = brief_of(task)
    if sought := sought_in(brief, lexicon):
        return _gaps_of_things(store, lexicon, task, sought)
    first = {column: Outcome.OPEN for column in brief.columns if column.filling == "sought"}
    first |= dict.fromkeys(_unlisted(store, lexicon, task, brief), Outcome.OPEN)
    if not first:
        return []
    lookups = store.edits.lookups(task.id)
    gaps = (_gap(card, first, lookups) for card in _worth_filling(store, task))
    return [gap for gap in gaps if gap.outcomes]


def _worth_filling(store: Store, task: Task) -> Iterator[list[tuple[Seen, Judged]]]:
    return store.results.cards(
        task.agent_id, [task.id], store.results.card_keys(task.agent_id, [task.id], WORTH_FILLING)
    )


def _gaps_of_things(store: Store, lexicon: Lexicon, task: Task, sought: SoughtKinds) -> list[IncompleteRow]:
    """Each untested criterion and then each empty column, but not on a site that the crawl has searched for it."""
    brief, lookups = brief_of(task), store.edits.lookups(task.id)
    asked, tested = asked_columns(brief), tested_columns(brief, sought, lexicon)
    needs = ColumnNeeds([*asked, *tested], lexicon)
    tested = [column for column in tested if needs.key_of(column) not in map(needs.key_of, asked)]
    own_sites = {source.id: Coverage.of(source).own_sites for source in store.sources.of_task(task.id)}
    gaps = []
    for card in _worth_filling(store, task):
        looked_for = {
            key
            for seen, judged in card
            if "link" in seen.cells and judged.source_id
            for home in (text_in(seen.cells, "link"), home_of(text_in(seen.cells, "link")))
            for key in own_sites[judged.source_id].get(url_key(home), ())
        }
        stated = {key for seen, _ in card for key in seen.cells}
        stated |= {"town", "country"} if "town" in stated or "location" in stated else set()
        is_open = all(judged.rank != ResultStatus.MATCHES.rank for _, judged in card)
        untested = [column for column in tested if is_open and column.field not in stated]
        first = {
            each: Outcome.READ if needs.key_of(each) in looked_for else Outcome.OPEN for each in (*untested, *asked)
        }
        gaps.append(_gap(card, first, lookups))
    return [gap for gap in gaps if gap.outcomes]


def _gap(
    sightings: list[tuple[Seen, Judged]], first: Mapping[Column, Outcome], lookups: Mapping[tuple[str, str], str]
) -> IncompleteRow:
    card = card_of(sightings)
    edited = {name for _, judged in sightings for name in (judged.edits or {}).get("cells", ())}
    outcomes = {}
    for column, outcome in first.items():
        earlier = (lookups[at] for seen, _ in sightings if (at := (seen.key, column.field)) in lookups)
        outcome = Outcome(next(earlier, outcome))
        if column.field not in card.cells and column.field not in edited and outcome in (Outcome.OPEN, *TO_SEARCH):
            outcomes[column] = outcome
    key = next((seen.key for seen, _ in sightings if any((seen.key, each.field) in lookups for each in first)), None)
    pages = [(judged.source_id, seen) for seen, judged in sightings]
    return IncompleteRow(key or sightings[0][0].key, record_from(card.cells), pages, outcomes)


def _unlisted(store: Store, lexicon: Lexicon, task: Task, brief: Brief) -> list[Column]:
    """The request's own columns that no site lists. What an offer leaves out, no other page knows either."""
    wants = {each: want_of(each, lexicon) for each in brief.columns if each.filling == "listed"}
    wants = {each: want for each, want in wants.items() if each.field not in NEVER_SOUGHT}
    if is_an_offer(Record({}), brief):
        wants = {each: want for each, want in wants.items() if _is_of_an_owner(want)}
    if brief.only_sources or not wants:
        return []
    begun = {name for name, _ in store.edits.lookup_counts(task.id)}
    keys = store.results.card_keys(task.agent_id, [task.id], WORTH_FILLING, 0, _SAMPLE_ROWS)
    rows = [record_from(card.cells) for card in read_cards(store, task.agent_id, [task.id], keys)]

    def is_unlisted(want: WantedColumn) -> bool:
        if sum(want.field in row.cells for row in rows) >= _SELDOM * len(rows):
            return False
        named = [row for row in rows if not is_an_offer(row, brief)]
        owned = [row for row in rows if _is_of_an_owner(want) and any(each in row.cells for each in want.owners)]
        return 2 * max(len(named), len(owned)) > len(rows)

    return [column for column, want in wants.items() if column.field in begun or is_unlisted(want)]


def _is_of_an_owner(want: WantedColumn) -> bool:
    return len(want.owners) == 1 or want.fact == FOUNDING


def filling_lines(store: Store, settings: Settings, task: Task) -> Iterator[str]:
    """For the summary: how each column that was looked for row by row came out."""
    counts, most = store.edits.lookup_counts(task.id), counted(settings.max_row_searches, "search", "searches")
    reasons = {
        Outcome.ABSENT: "on no page that is surely about the row",
        Outcome.DISPUTED: "left empty, since pages disagree",
        Outcome.UNSEARCHED: "not on the row's own pages, and not searched for",
        Outcome.FAILED: "unknown, since a page could not be read",
        Outcome.OVER_LIMIT: f"not searched for, since a task gets {most} (SPADEWORK_MAX_ROW_SEARCHES)",
        Outcome.GIVEN_UP: "not searched for, since many searches in a row found nothing",
    }
    for column in brief_of(task).columns:
        if own := {outcome: count for (name, outcome), count in counts.items() if name == column.field}:
            parts = [f"{own[Outcome.FOUND]:,} found"] if Outcome.FOUND in own else []
            parts += [f"{own[outcome]:,} {reason}" for outcome, reason in reasons.items() if outcome in own]
            may_retry = Outcome.FAILED in own or Outcome.GIVEN_UP in own
            again = f" To try again: /columns {task.id} {column.name}" * may_retry
            yield f"Looked up {column.name}: {'; '.join(parts) or 'none found'}.{again}"


def filling_note(store: Store, task: Task) -> str:
    """For the task's note, which must change whenever a pass gets anywhere."""
    counts = store.edits.lookup_counts(task.id)
    found = sum(count for (_, outcome), count in counts.items() if outcome == Outcome.FOUND)
    tried = sum(count for (_, outcome), count in counts.items() if outcome != Outcome.OPEN)
    searches = counted(store.edits.searches(task.id), "search", "searches")
    return f"Looked for {counted(tried, 'value')} with {searches}, and found {found:,}." if counts else ""
