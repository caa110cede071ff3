"""What a spreadsheet would change, as it is shown to its sender and stored until they decide."""

from pydantic import BaseModel

from bot.extraction.page import Cell
from bot.language.brief import Column

STATUS = ""  # in place of a field


class Unclear(Exception):
    """A file can be read in more ways than one. The message names the row, the value and the fix."""


class ProposedChange(BaseModel):
    key: str  # of a sighting on the card, since a card's own key may change
    field: str
    cell: Cell  # an empty value empties the cell. For a status: its name, and the user's reason as the text
    shown: str  # "Row 3 (Land plot 7), price (€): 120,000 → 99,000"
    is_doubtful: bool = False  # the row may have been so when the file was exported


class OwnRow(BaseModel):
    cells: dict[str, Cell]
    status: str = ""


class Proposal(BaseModel):
    file: str
    task_ids: list[int] = []  # none if it starts a task
    changes: list[ProposedChange] = []
    rows: list[OwnRow] = []
    columns: list[Column] = []  # all of a new task's, or else the new ones
    sites: tuple[str, ...] = ()
    notes: list[str] = []
    may_start_with_header: bool = False  # its first row could be one, but nothing shows that
