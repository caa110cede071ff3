"""Carries out what a user's spreadsheet proposed."""

from collections import defaultdict
from collections.abc import Sequence

from bot.extraction.page import Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.cards import edits_from, edits_of
from bot.notebook.imports.own_lists import NAMING_FIELDS
from bot.notebook.imports.proposals import STATUS, OwnRow, Proposal, ProposedChange
from bot.notebook.statuses import ALL_RANKS, ResultStatus
from bot.notebook.stored import typed_cell, without_history
from bot.tasks.results.assessment import Assessor
from bot.tasks.results.corrections import EditChange, judge_cards
from bot.tasks.things.gaps import Outcome
from bot.wording import shorten
from storage.queries.notebook.results import Judged, Seen
from storage.shapes import PinnedStatus, StoredCell
from storage.store import Store
from storage.tables import Task, new_key


def brief_for(proposal: Proposal) -> Brief:
    name = shorten(proposal.file, 60)
    columns, sites = tuple(proposal.columns), proposal.sites
    return Brief(subject=f"rows of {name}", columns=columns, only_sources=True, own_rows=name, row_sites=sites)


def apply_changes(store: Store, lexicon: Lexicon, task: Task, changes: Sequence[ProposedChange], user: str) -> None:
    sightings = store.results.sightings(task.agent_id, {change.key for change in changes})
    by_card: defaultdict[str, list[ProposedChange]] = defaultdict(list)
    for change in changes:
        if change.key in sightings:  # unless its card was deleted meanwhile
            by_card[sightings[change.key].card_key].append(change)
    edits: dict[str, EditChange] = {}
    renamed = []
    for card in filter(None, store.results.cards(task.agent_id, [task.id], list(by_card))):
        key, earlier = card[0][0].card_key, edits_of(judged for _, judged in card).get("cells", {})
        edit = edits[key] = EditChange(cells={})
        for change in by_card[key]:
            if change.field == STATUS:
                edit["status"] = _pin(str(change.cell.value), change.cell.text, user, store.now)
            else:
                cell = typed_cell(change.cell, user, store.now)
                edit["cells"][change.field] = _succeeding(
                    earlier.get(change.field), cell, [seen for seen, _ in card], change.field
                )
        if any(change.field in NAMING_FIELDS for change in by_card[key]):
            renamed += [seen.key for seen, _ in card]
    judge_cards(store, lexicon, task, list(edits), edits)
    store.edits.reopen_lookups(task.id, renamed, Outcome.OPEN)


def unknown_rows(store: Store, task: Task, rows: Sequence[OwnRow]) -> list[OwnRow]:
    """Leaves out those that the same file has added before."""
    keys = store.results.card_keys(task.agent_id, [task.id], ALL_RANKS) if rows else []
    own = store.results.sightings(task.agent_id, [key for key in keys if key.startswith("u")]).values()
    typed = {frozenset((name, cell["value"]) for name, cell in seen.cells.items() if "by" in cell) for seen in own}
    return [row for row in rows if frozenset((name, cell.value) for name, cell in row.cells.items()) not in typed]


def add_rows(store: Store, lexicon: Lexicon, task: Task, rows: Sequence[OwnRow], user: str) -> None:
    """They are this task's alone, and are never grouped. Their keys keep them in the order in which they came."""
    assessor, now = Assessor(store, task, lexicon), store.now
    assessor.note(None, "", (Record(row.cells) for row in rows))
    last = max(
        (key for key in store.results.card_keys(task.agent_id, [task.id], ALL_RANKS) if key[0] == "u"), default=""
    )
    first = int(last[1:], 16) + 1 if last else int(new_key()[:8], 16) << 24
    sightings, judgements = [], []
    for number, row in enumerate(rows, first):
        key, cells = f"u{number:014x}", {name: typed_cell(cell, user, now) for name, cell in row.cells.items()}
        seen = Seen(key, key, "", "", cells, "", {"url": "", "at": int(now), "own": True}, {})
        edits = edits_from({}, _pin(row.status, "", user, now)) or None
        sightings.append(seen)
        judgements.append(assessor.rule_on(seen, Judged(task.id, key, None, task.round, 0, "", "", edits)).judged)
    store.results.add_sightings(task, sightings)
    store.results.add_judgements(judgements)
    store.agents.count_cards(task.agent_id, len(rows))


def _pin(status: str, note: str, user: str, now: float) -> PinnedStatus | None:
    return {"rank": ResultStatus(status).rank, "note": note, "by": user, "at": int(now)} if status else None


def _succeeding(
    earlier: StoredCell | None, cell: StoredCell, sightings: Sequence[Seen], field: str
) -> StoredCell | None:
    """None takes the correction back, which typing the page's own value does."""
    if earlier is None:
        return cell
    stated = {(seen.cells[field]["value"], seen.cells[field].get("unit")) for seen in sightings if field in seen.cells}
    if stated == {(cell["value"], cell.get("unit"))}:
        return None
    history: list[StoredCell] = [*earlier.get("was", ()), without_history(earlier)]
    return cell | {"was": history}
