"""Where an admin lets an agent's flows send: hosts, chats, and the hosts of each secret."""

from collections.abc import Iterable

from pydantic import BaseModel

from bot.messages import Address
from storage.tables import StoredAgent


class AllowedChat(BaseModel):
    name: str
    platform: str
    chat: str
    thread: str

    @property
    def address(self) -> Address:
        return Address(self.platform, self.chat, self.thread)


class AllowList(BaseModel):
    """It is stored, so this shape is a file format. A host is as `site_of` gives it."""

    hosts: list[str] = []
    chats: list[AllowedChat] = []
    secrets: dict[str, list[str]] = {}  # by a secret's name, the only hosts that may get it

    def save(self, agent: StoredAgent) -> None:
        agent.allowed = self.model_dump()

    def bind(self, secret: str, hosts: Iterable[str]) -> None:
        self.secrets[secret] = sorted({*self.secrets.get(secret, ()), *hosts})

    def remove_host(self, host: str) -> None:
        self.hosts = [each for each in self.hosts if each != host]
        self.secrets = {name: [each for each in hosts if each != host] for name, hosts in self.secrets.items()}


def allow_list_of(agent: StoredAgent) -> AllowList:
    return AllowList.model_validate(agent.allowed)
