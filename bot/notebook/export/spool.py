"""Keeps cards in a temporary file, for work that goes over them several times and must not hold them all."""

import marshal
import weakref
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from bot.notebook.cards import Card
from bot.notebook.statuses import ResultStatus

_STATUSES = {status.value: status for status in ResultStatus}


class Spool:
    """Reading a card back costs much less than querying and putting it together again."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        self._sizes: list[int] = []
        weakref.finalize(self, self._file.close)

    def keeping(self, cards: Iterable[Card]) -> Iterator[Card]:
        for card in cards:
            statuses = {task_id: status.value for task_id, status in card.statuses.items()}
            parts = card.key, card.status.value, card.reason, card.cells, card.links, statuses, card.quotes
            self._sizes.append(self._file.write(marshal.dumps(parts)))
            yield card

    def __iter__(self) -> Iterator[Card]:
        """One pass at a time."""
        self._file.seek(0)
        for size in self._sizes:
            key, status, reason, cells, links, ranked, quotes = marshal.loads(self._file.read(size))
            statuses = {task_id: _STATUSES[each] for task_id, each in ranked.items()}
            yield Card(key, _STATUSES[status], reason, cells, links, statuses, quotes)
