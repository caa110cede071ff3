"""What one clause of a plan says. People and tasks are still as the user named them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from bot.language.times import Recurrence

ME, EVERYONE, ANYONE, SAME_PERSON = "(me)", "(everyone)", "(anyone)", "(the same person)"


class Act(Enum):
    NOTIFY = auto()
    EMAIL = auto()
    WAIT = auto()
    CHECK = auto()
    SEARCH = auto()  # a new task if there is a text; else one that exists, from its start
    RESUME = auto()
    PAUSE = auto()
    EXPORT = auto()
    PROGRESS = auto()
    DIGEST = auto()
    RESEARCH = auto()


@dataclass(frozen=True)
class Cue:
    """Something that may be said in the chat."""

    who: str
    keyword: str = ""
    wanted: bool = True  # False in "if Anna hasn't replied"
    until: datetime | None = None
    is_answer: bool = False  # to what the step before said, so the wait begins after that
    any_mention: bool = False  # "mentions" the keyword, and not "says" it


@dataclass(frozen=True)
class Clause:
    act: Act
    who: str = ""  # to notify or to mail
    others: tuple[str, ...] = ()  # more people to notify
    text: str = ""
    topic: str = ""  # an e-mail's subject
    instruction: str = ""  # what an e-mail is to do, in place of its text: "remind them about the quote"
    task: int | None = None
    format: str = ""  # of the file to send or attach
    at: datetime | None = None
    delay: timedelta | None = None  # after the step before
    recurrence: Recurrence | None = None
    cue: Cue | None = None
    branch: bool | None = None  # "if so" or "if not", of the last cue
    follows: bool = False  # "then"
    is_brief: bool = False  # a digest that was called a brief, and so may be on a subject
    only_news: bool = False  # a recurring search of which only the new rows are wanted
    own_text: str = ""  # a reminder for the speaker, if `who` is nobody in the chat: "follow up with the client"
    needs_time: bool = False  # it makes no sense now, as a reminder doesn't
    is_loose: bool = False  # nothing marks its text as one, so it may be no order: "tell me the museums open on Sunday"

    @property
    def is_deferred(self) -> bool:
        return bool(self.at or self.delay or self.recurrence or self.cue or self.branch is not None)


class Ambiguous(Exception):
    """A question that the user must answer first."""

    def __init__(self, question: str, *, about_time: bool = True) -> None:
        super().__init__(question)
        self.about_time = about_time
