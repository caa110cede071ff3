"""What an adapter needs in order to catch up on the messages that it missed."""

from dataclasses import dataclass

from bot.messages import Address
from storage.database import Database
from storage.store import Store
from storage.tables import Probe

LONGEST_GAP = 7 * 86_400
MAX_PLACES = 100  # chats, and as many threads
# A message may be under way, or the platform's clock behind ours. The inbox drops what comes twice.
_OVERLAP = 120


@dataclass(frozen=True)
class Downtime:
    since: float
    places: list[Address]  # the chats and threads that the bot knows


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def gap(self, platform: str) -> Downtime | None:
        """None if the bot has never listened there."""

        def look(store: Store) -> Downtime | None:
            if (heard := store.agents.probes().get(_mark(platform))) is None:
                return None
            places = [Address(platform, *place) for place in store.chats.places(platform, MAX_PLACES)]
            return Downtime(max(heard.at - _OVERLAP, store.now - LONGEST_GAP), places)

        return await self._database.read(look)

    async def note_heard(self, platform: str) -> None:
        """Nothing that was written until now is missing."""
        name = _mark(platform)
        await self._database.write(lambda store: store.put(Probe(name=name, works=True, detail="", at=store.now)))


def _mark(platform: str) -> str:
    return f"{platform} heard"
