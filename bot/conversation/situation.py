"""What a message may refer to: the speaker's work, and which of it the chat has just been about."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from bot.language.lexicon import Lexicon


class WorkType(StrEnum):
    """What a command may be about. Its field of this name holds the number."""

    TASK = "task"
    PLAN = "plan"
    SCHEDULE = "schedule"
    FLOW = "flow"


@dataclass(frozen=True)
class WorkItem:
    work: WorkType
    number: int
    name: str  # the words by which it may be called
    status: str = ""


class OfferedCommand(Protocol):
    @property
    def about(self) -> WorkType | None: ...


@dataclass(frozen=True)
class Situation:
    lexicon: Lexicon
    now: datetime
    items: tuple[WorkItem, ...] = ()
    focus: tuple[WorkItem, ...] = ()  # what the bot's recent messages were about, latest first
    is_reply: bool = False  # the message quotes one of the bot's, which alone is in focus
    offered: tuple[OfferedCommand, ...] = ()  # by the buttons of its latest message that has any

    def of(self, work: WorkType) -> list[WorkItem]:
        return [item for item in self.items if item.work is work]

    def is_about(self, work: WorkType) -> bool:
        return bool(self.focus) and self.focus[0].work is work
