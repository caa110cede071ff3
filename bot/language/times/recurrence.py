"""A timing that repeats, as it is stored."""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, field_validator, model_validator

Unit = Literal["minute", "day", "week", "month", "year"]
_DAY = timedelta(days=1)
_LONGEST_GAP = 41 * 366  # days; a fifth Monday in February can be 40 years off


class Recurrence(BaseModel):
    """Every `interval` units from `anchor`, on the days that pass each filter that is set.

    Minutes are elapsed time. Longer units fall at `times` on the zone's clock: once if a clock change repeats
    that time, and later by the length of the change if it is skipped.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    zone: str
    anchor: AwareDatetime  # the first occurrence
    unit: Unit
    interval: int = Field(default=1, ge=1)
    times: tuple[time, ...] = ()
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()  # Monday is 0
    nths: tuple[int, ...] = ()  # which of those weekdays in a month; -1 is the last
    nth_of_any: bool = False  # they are counted together, as in "the last working day"
    month_days: tuple[int, ...] = ()  # -1 is the last
    months: tuple[Annotated[int, Field(ge=1, le=12)], ...] = ()
    until: AwareDatetime | None = None  # the last occurrence
    is_delayed: bool = False  # the user asked for a later start than the soonest
    is_aligned: bool = False  # the user chose the minute from which elapsed time counts

    @field_validator("zone")
    @classmethod
    def _is_known(cls, zone: str) -> str:
        try:
            ZoneInfo(zone)
        except (KeyError, OSError) as error:
            raise ValueError(f"{zone} is not a time zone") from error
        return zone

    @field_validator("anchor", "until")
    @classmethod
    def _in_utc(cls, moment: datetime | None) -> datetime | None:
        return moment and moment.astimezone(UTC)

    @model_validator(mode="after")
    def _has_times(self) -> Self:
        if (self.unit == "minute") == bool(self.times):
            raise ValueError("times of day go with every unit but minutes")
        return self

    def after(self, moment: datetime) -> datetime | None:
        """The next occurrence strictly after a moment, in UTC, where comparing is safe across clock changes."""
        return next(self.occurrences(moment), None)

    def upcoming(self, moment: datetime, count: int) -> list[datetime]:
        return list(islice(self.occurrences(moment), count))

    def occurrences(self, moment: datetime) -> Iterator[datetime]:
        latest = max(moment.astimezone(UTC), self.anchor - timedelta(microseconds=1))
        for occurrence in self._elapsed(latest) if self.unit == "minute" else self._on_the_clock(latest):
            if self.until and occurrence > self.until:
                return
            if occurrence > latest:
                latest = occurrence
                yield occurrence

    def timing_key(self) -> str:
        """Equal for two wordings of one timing, even if they were said at different moments."""
        if self.unit != "minute":
            phase = self._period(self._local_day(self.anchor)) % self.interval
        elif self.is_aligned:
            local = self.anchor.astimezone(ZoneInfo(self.zone))
            standard = local.replace(tzinfo=UTC) - (local.dst() or timedelta())
            phase = int(standard.timestamp() // 60) % self.interval
        else:
            phase = 0  # "hourly" is a rewording of "on the hour"
        start = self.anchor.isoformat() if self.is_delayed else None
        return f"{self.model_dump_json(exclude={'anchor', 'is_delayed', 'is_aligned'})} {phase} {start}"

    def _local_day(self, moment: datetime) -> date:
        return moment.astimezone(ZoneInfo(self.zone)).date()

    def _elapsed(self, moment: datetime) -> Iterator[datetime]:
        step = timedelta(minutes=self.interval)
        last_found = moment
        while (moment - last_found).days < _LONGEST_GAP:
            moment = self.anchor + ((moment - self.anchor) // step + 1) * step
            day = self._local_day(moment)
            if self._passes(day):
                last_found = moment
                yield moment
            else:
                midnight = datetime.combine(day + _DAY, time(), ZoneInfo(self.zone)).astimezone(UTC)
                moment = max(moment, midnight - timedelta(microseconds=1))

    def _on_the_clock(self, moment: datetime) -> Iterator[datetime]:
        zone, first_period = ZoneInfo(self.zone), self._period(self._local_day(self.anchor))
        day = last_found = self._local_day(moment) - _DAY  # a skipped 23:30 falls on the next day
        while (day - last_found).days < _LONGEST_GAP:
            if (self._period(day) - first_period) % self.interval == 0 and self._passes(day):
                last_found = day
                yield from sorted(datetime.combine(day, each, zone).astimezone(UTC) for each in self.times)
            day += _DAY

    def _period(self, day: date) -> int:
        if self.unit == "week":
            return (day.toordinal() - 1) // 7
        if self.unit == "month":
            return day.year * 12 + day.month
        return day.year if self.unit == "year" else day.toordinal()

    def _passes(self, day: date) -> bool:
        if (self.months and day.month not in self.months) or (self.weekdays and day.weekday() not in self.weekdays):
            return False
        if self.month_days:
            from_end = day.day - monthrange(day.year, day.month)[1] - 1
            return day.day in self.month_days or from_end in self.month_days
        return not self.nths or is_nth(day, self.nths, self.weekdays, self.nth_of_any)


def is_nth(day: date, nths: Sequence[int], weekdays: Sequence[int], of_any: bool) -> bool:
    if day.weekday() not in weekdays:
        return False
    counted = weekdays if of_any else [day.weekday()]
    first_weekday, length = monthrange(day.year, day.month)
    days = [number for number in range(1, length + 1) if (first_weekday + number - 1) % 7 in counted]
    position = days.index(day.day)
    return position + 1 in nths or position - len(days) in nths
