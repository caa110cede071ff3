"""Keeps what a user set on a card, in one task. Sightings hold only what sites say, so no reading can overwrite it."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from bot.language.lexicon import Lexicon
from bot.notebook.cards import edits_from, edits_of
from bot.notebook.statuses import ResultStatus
from bot.tasks.results.assessment import Assessor
from storage.queries.notebook.results import Judged
from storage.shapes import Edits, PinnedStatus, StoredCell
from storage.store import Store
from storage.tables import Task


class EditChange(TypedDict, total=False):
    """None takes back an earlier edit."""

    status: PinnedStatus | None
    cells: dict[str, StoredCell | None]


def judge_cards(
    store: Store,
    lexicon: Lexicon,
    task: Task,
    card_keys: Sequence[str],
    changes: Mapping[str, EditChange] | None = None,
) -> None:
    """Give all the sightings of each card the card's edits, and judge them again.

    `changes` are further edits, by card.
    """
    assessor, edited = Assessor(store, task, lexicon), {}
    judgements: list[Judged] = []
    for card in filter(None, store.results.cards(task.agent_id, [task.id], card_keys)):
        edits = _changed(edits_of(judged for _, judged in card), (changes or {}).get(card[0][0].card_key, {}))
        for seen, judged in card:
            if judged.edits != edits:
                edited[seen.key] = edits
            # A rank that a user set tells nothing once it is taken back, whereas a watch's "gone" stands.
            rank = ResultStatus.UNSURE.rank if "status" in (judged.edits or ()) else judged.rank
            if (ruled := assessor.rule_on(seen, judged._replace(edits=edits, rank=rank)).judged) != judged:
                judgements.append(ruled)
    store.edits.save(task.id, edited)
    store.results.update_judgements(judgements)


def spread_edits(store: Store, lexicon: Lexicon, agent_id: int) -> None:
    """A sighting that has joined an edited card takes on its edits. Any task's reading can join two sightings."""
    for task_id, card_keys in store.edits.edited_cards(agent_id).items():
        task = store.tasks.existing(task_id)
        judge_cards(store, lexicon, task, card_keys)


def _changed(edits: Edits, change: EditChange) -> Edits | None:
    cells = {name: cell for name, cell in (edits.get("cells", {}) | change.get("cells", {})).items() if cell}
    return edits_from(cells, change.get("status", edits.get("status"))) or None
