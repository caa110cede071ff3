"""`spadework explain`: how a message is understood."""

import json
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from pydantic import BaseModel, ValidationError, field_validator

from bot.clock import local_time
from bot.conversation.command import Command
from bot.conversation.commands.tasks.briefs import Find
from bot.conversation.router import read_alone
from bot.conversation.turn import Refusal
from bot.language.lexicon import Lexicon
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.units import format_quantity
from bot.language.requests.parser import NoSubject, describe, read_request
from bot.language.times import (
    FoundDuration,
    FoundMoment,
    FoundRecurrence,
    Unsure,
    find_duration,
    find_moment,
    find_recurrence,
    show_moment,
)
from bot.language.times.description import describe_recurrence


class _Asked(BaseModel):
    text: str
    lang: str | None = None
    now: datetime | None = None

    @field_validator("now")
    @classmethod
    def _as_local_time(cls, now: datetime | None) -> datetime | None:
        """The answers carry no zone either, so the clock is read as one that never changes."""
        if now and not 1970 <= now.year < 2200:
            raise ValueError("out of range")
        return now and now.replace(tzinfo=UTC)


def explain(text: str, lexicon: Lexicon, zone: str | None = None) -> Iterator[tuple[str, str]]:
    now = local_time(time.time(), zone)
    try:
        yield from _explain_command(read_alone(text, lexicon, now), lexicon)
    except Refusal as refusal:
        yield "Understood as", f"nothing that I can do. {refusal}"
    if quantities := find_quantities(text, lexicon):
        yield "Quantities", "; ".join(format_quantity(each.value, each.unit, each.per) for each in quantities)
    yield from _explain_times(text, now, lexicon)


def _explain_command(command: Command | None, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    if command is None:
        yield "Understood as", "nothing that I can do"
        return
    summary = " ".join((type(command).__doc__ or "").split())
    yield "Understood as", f"{type(command).__name__}. {summary}".strip()
    if not isinstance(command, Find):
        for name, value in command.model_dump(mode="json", exclude_defaults=True).items():
            yield name.replace("_", " ").capitalize(), str(value)
        return
    try:
        yield from describe(read_request(command.request, lexicon))
    except NoSubject:
        yield "Looking for", "not said, so I would ask"


def _explain_times(text: str, now: datetime, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    found = find_recurrence(text, now, lexicon) or find_moment(text, now, lexicon) or find_duration(text, now, lexicon)
    match found:
        case None:
            return
        case Unsure():
            yield "Time", f"unclear, so I would ask: {found.question}"
            return
        case FoundRecurrence():
            yield "Repeats", describe_recurrence(found.recurrence)
            yield "Next", "; ".join(show_moment(each, now) for each in found.recurrence.upcoming(now, 3))
        case FoundMoment():
            yield "Time", show_moment(found.at, now) + ("" if found.has_time else ", with no time of day given")
        case FoundDuration():
            yield "Lasts until", show_moment(now.astimezone(UTC) + found.length, now)
    yield "Read from", " … ".join(text[start:end] for start, end in found.spans)


def _times(text: str, now: datetime, lexicon: Lexicon) -> dict[str, object]:
    def local(moment: datetime) -> str:
        return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds")

    match find_recurrence(text, now, lexicon) or find_moment(text, now, lexicon):
        case FoundRecurrence(recurrence):
            return {"occurrences": [local(each) for each in recurrence.upcoming(now, 4)]}
        case FoundMoment(at):
            return {"at": local(at)}
        case Unsure(question):
            return {"question": question}
    return {}


def explain_batch(lines: Iterable[str], lexicon: Lexicon, max_chars: int) -> Iterator[str]:
    """One JSON line out for each line in. A line that can't be read gets an `error`, so the order holds."""
    for line in filter(str.strip, lines):
        answer: dict[str, object] = {"at": None, "occurrences": [], "quantities": []}
        try:
            asked = _Asked.model_validate_json(line)
        except ValidationError:
            answer["error"] = 'Send one JSON object a line, like {"text": "under 2 ha", "now": "2027-01-15T09:00"}.'
        else:
            if len(asked.text) > max_chars:
                answer["error"] = f"The text is over {max_chars:,} characters long. Shorten it."
            else:
                found = find_quantities(asked.text, lexicon, asked.lang)
                answer["quantities"] = [{"value": each.value, "unit": each.unit} for each in found]
                answer |= _times(asked.text, asked.now or datetime.now(UTC), lexicon)
        yield json.dumps(answer)
