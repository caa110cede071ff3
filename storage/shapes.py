"""Stored JSON that is read too often to be validated each time. These are plain dicts, whose keys mypy checks."""

from typing import Any, Literal, NotRequired, TypedDict


class Quote(TypedDict):
    text: str
    url: str  # empty if a user typed it
    at: int


class StoredCell(Quote):
    """The reader's cell, with the address and time of its page."""

    value: str | float
    unit: NotRequired[str]
    per: NotRequired[str]
    weak: NotRequired[bool]
    label: NotRequired[str]
    kind: NotRequired[Literal["date", "flag", "list", "link", "email", "phone"]]
    end: NotRequired[str | float]
    items: NotRequired[list[str]]
    link: NotRequired[str]
    was: NotRequired[list["StoredCell"]]  # oldest first, each with the time that it was last seen
    by: NotRequired[str]  # the user who typed it
    page: NotRequired["StoredCell"]  # what that user corrected
    borrowed: NotRequired[bool]  # from another sighting of the same thing
    instead_of: NotRequired["StoredCell"]  # what this sighting itself had
    others: NotRequired[list[Quote]]  # the pages that disagree


Cells = dict[str, StoredCell]  # by field
Bound = dict[str, str | StoredCell]  # by field: the key of its cell, a cell that was worked out, or "" if it has none


class TextOrigin(TypedDict, total=False):
    """Where a sighting was read."""

    url: str  # of its text, as are the next two
    at: int
    own: bool  # that is the item's own page
    round: int
    lists: list[str]  # that showed it in that round
    page: str  # its own
    withdrawn: Cells  # no page gives these any more; their history goes on if they return


class Opinion(Quote):
    """A model's verdict on a sighting's text."""

    holds: bool | None
    key: NotRequired[str]  # of the cell that it gave in place of a verdict


class PinnedStatus(TypedDict):
    rank: int
    note: str
    by: str
    at: int


class Edits(TypedDict, total=False):
    """What users set on a card."""

    status: PinnedStatus
    cells: Cells


class StoredStep(TypedDict):
    """A flow's `Step`."""

    id: str
    kind: str
    after: list[str]
    at: float | None
    settings: dict[str, Any]
    body: list["StoredStep"]


class StepResult(TypedDict, total=False):
    output: Any
    log: list[str]
    files: list[str]  # in the workspace


class RunReport(TypedDict):
    text: str
    files: list[dict[str, Any]]  # orders for the outbox
    gaps: list[str]
    faults: list[str]
