"""Keeps what a user set on a card, in one task. Sightings hold only what sites say, so no reading can overwrite it."""

from collections.abc import Mapping, Sequence

from bot.language.lexicon import Lexicon
from bot.notebook.cards import edits_of
from bot.tasks.results.assessment import Assessor
from storage.queries.notebook.results import Judged
from storage.store import Store
from storage.tables import Json, Task


def judge_cards(
    store: Store, lexicon: Lexicon, task: Task, card_keys: Sequence[str], changes: Mapping[str, Json] | None = None
) -> None:
    """Give all the sightings of each card the card's edits, and judge them again.

    `changes` are further edits, by card. In them, None takes back an earlier edit.
    """
    assessor, edited = Assessor(store, task, lexicon), {}
    judgements: list[Judged] = []
    for card in filter(None, store.results.cards(task.agent_id, [task.id], card_keys)):
        edits = _changed(edits_of(judged for _, judged in card), (changes or {}).get(card[0][0].card_key, {}))
        for seen, judged in card:
            if judged.edits != edits:
                edited[seen.key] = edits
            if (ruled := assessor.rule_on(seen, judged._replace(edits=edits)).judged) != judged:
                judgements.append(ruled)
    store.edits.save(task.id, edited)
    store.results.update_judgements(judgements)


def spread_edits(store: Store, lexicon: Lexicon, agent_id: int) -> None:
    """A sighting that has joined an edited card takes on its edits. Any task's reading can join two sightings."""
    for task_id, card_keys in store.edits.edited_cards(agent_id).items():
        task = store.tasks.existing(task_id)
        judge_cards(store, lexicon, task, card_keys)


def _changed(edits: Json, change: Json) -> Json | None:
    cells = {name: cell for name, cell in (edits.get("cells", {}) | change.get("cells", {})).items() if cell}
    return {name: part for name, part in (edits | change | {"cells": cells}).items() if part} or None
