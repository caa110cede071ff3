"""A view's filters become the criteria that tasks have."""

import re
from datetime import date, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_AMOUNT = re.compile(r"([$€£]?)\s*(-?\d[\d,]*(?:\.\d+)?)(?:([kM])\b)?\s*([^\d/]*2?)(?:/(.+))?")
_UNITS = {"€": "EUR", "£": "GBP", "acres": "acre", "m²": "m2", "km²": "km2", "cm²": "cm2", "ft²": "ft2", "yd²": "yd2"}
_UNITS |= {"m³": "m3"} | {f"{unit}s": unit for unit in ("minute", "hour", "day", "week", "month", "year")}
_UPPER, _LOWER = ("under", "at_most", "before", "equals"), ("over", "at_least", "after", "equals")
_INCLUSIVE = ("at_most", "at_least", "equals")


def upgrade() -> None:
    connection = op.get_bind()
    for name, column in (("views", "view"), ("outbox", "export")):
        table = sa.table(name, sa.column("id"), sa.column(column, sa.JSON(none_as_null=True)))
        for row_id, stored in connection.execute(sa.select(table)).all():
            view = stored if name == "views" else (stored or {}).get("view")
            if view and view.get("filters"):
                view["filters"] = [_criterion(each["field"], each["test"], each["value"]) for each in view["filters"]]
                connection.execute(sa.update(table).where(table.c.id == row_id).values({column: stored}))


def _criterion(field: str, test: str, value: str) -> dict[str, Any]:
    denied = {"lacks": "contains", "outside": "in", "missing": "given"}
    if test in denied:
        return {"type": "not", "criterion": _criterion(field, denied[test], value)}
    if test == "in":
        return {"type": "place", "name": value}
    if test in (*_UPPER, *_LOWER) and (limit := _period(test, value.strip()) or _range(test, value.strip())):
        return limit | {"field": field}
    if test in ("given", "contains", "equals"):
        return {
            "type": "mention",
            "field": "" if field == "words" else field,
            "words": "" if test == "given" else value,
        }
    return {"type": "text", "text": f"{field} {test.replace('_', ' ')} {value}"}


def _period(test: str, value: str) -> dict[str, Any] | None:
    try:
        day = date.fromisoformat(value) if "-" in value else None
    except ValueError:
        return None
    if day is None:
        return None
    step = timedelta(test not in _INCLUSIVE)
    first = {"first": (day + step).isoformat()} if test in _LOWER else {}
    return {"type": "period"} | first | ({"last": (day - step).isoformat()} if test in _UPPER else {})


def _range(test: str, value: str) -> dict[str, Any] | None:
    if not (found := _AMOUNT.fullmatch(value)):
        return None
    sign, digits, scale, unit, per = found.groups()
    number, unit = float(digits.replace(",", "")) * {"k": 1e3, "M": 1e6}.get(scale, 1), sign or unit.strip()
    limit: dict[str, Any] = {"type": "range", "unit": _UNITS.get(unit, unit) or None, "per": _UNITS.get(per, per)}
    for side, tests in (("low", _LOWER), ("high", _UPPER)):
        if test in tests:
            limit |= {side: number, f"{side}_inclusive": test in _INCLUSIVE}
    return limit
