"""A read-only question to a task's cards, whether rules or a model wrote it. Views are stored, so this is a format."""

from typing import Literal

from pydantic import BaseModel

from bot.language.criteria import Criterion
from bot.language.pages.fields import field_label
from bot.language.requests.description import describe_criterion
from bot.notebook.statuses import ResultStatus
from bot.wording import shorten

STATUSES = {
    "matches": [ResultStatus.MATCHES],
    "unsure": [ResultStatus.UNSURE],
    "rejected": [ResultStatus.DOES_NOT_MATCH],
    "gone": [ResultStatus.GONE],
    "all": list(ResultStatus),
}
RATE = "price_per_area"
_VALUE_CHARS = 80


class View(BaseModel):
    status: Literal["matches", "unsure", "rejected", "gone", "all"] = "matches"
    filters: list[Criterion] = []
    show: Literal["list", "count", "sum", "average", "median"] = "list"
    field: str | None = None  # to order by, or to sum up
    per: str | None = None  # to divide it by
    highest_first: bool = False
    group_by: str | None = None
    limit: int | None = None  # only the first so many rows


class BadView(Exception):
    """The message is for the user."""


def describe(view: View) -> str:
    """How a view was understood: "matches, price under 200,000 EUR, in Getafe, lowest price first"."""
    which = {"all": "all results", "matches": "matches"}.get(view.status, f"{view.status} results")
    order = [_order(view)] if view.field and view.show == "list" and not view.group_by else []
    first = [f"the first {view.limit:,}"] if view.limit else []
    return ", ".join(
        [which, *(shorten(describe_criterion(each), 2 * _VALUE_CHARS) for each in view.filters), *order, *first]
    )


def measure_of(view: View) -> str:
    return " per ".join(shorten(field_label(name).lower(), _VALUE_CHARS) for name in (view.field, view.per) if name)


def _order(view: View) -> str:
    if view.field == "found":
        return "last found first" if view.highest_first else "first found first"
    if view.field in ("date", "deadline"):
        return f"{'latest' if view.highest_first else 'earliest'} {view.field} first"
    return f"{'highest' if view.highest_first else 'lowest'} {measure_of(view)} first"
