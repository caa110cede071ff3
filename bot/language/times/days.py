"""From words about days to the calendar."""

from calendar import monthrange
from datetime import UTC, date, datetime, timedelta
from itertools import count, islice

from bot.language.times.display import WEEKDAYS, show_day
from bot.language.times.expression import SEVERAL, WHICH_DAY, Length, TimeExpression
from bot.language.times.recurrence import is_nth
from bot.language.times.results import Doubt

DAY = timedelta(days=1)


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def add_days(day: date, length: Length) -> date:
    return add_months(day, length.months) + length.days * DAY


def add_length(moment: datetime, length: Length) -> datetime:
    """Days keep the time on the clock, and hours are elapsed time."""
    if length.months or length.days:
        moment = datetime.combine(add_days(moment.date(), length), moment.time(), moment.tzinfo)
    return (moment.astimezone(UTC) + timedelta(seconds=length.seconds)).astimezone(moment.tzinfo)


def one_day(said: TimeExpression, today: date) -> date:
    first, last = days_meant(said, today)
    if first != last:
        raise Doubt(WHICH_DAY)
    return first


def days_meant(said: TimeExpression, today: date) -> tuple[date, date]:
    """The first and last day of what is named: one day, or a week, month or year."""
    if len(said.month_days) > 1 or len(said.months) > 1 or len(said.nths) > 1:
        raise Doubt(SEVERAL)
    if said.weekdays_ahead:
        days = (today + n * DAY for n in count(1))
        day = next(islice((day for day in days if day.weekday() in said.weekdays), said.weekdays_ahead - 1, None))
        return day, day
    if said.month_days or said.nths:
        day = _dated(said, today)
    elif said.months or said.months_ahead is not None or said.years_ahead is not None or said.year:
        if said.weekdays or said.offset or said.days_ahead is not None:
            raise Doubt(WHICH_DAY)
        months = _months(said, today)
        last = months[0] if said.months else months[-1]
        return months[0], add_months(last, 1) - DAY
    elif said.days_ahead is not None:
        if said.offset or said.weeks_ahead:
            raise Doubt(SEVERAL)
        day = today + said.days_ahead * DAY
    elif said.weeks_ahead is not None or (said.offset and said.weekdays and not said.offset.days % 7):
        within = add_days(today, said.offset) if said.offset else today + 7 * (said.weeks_ahead or 0) * DAY
        monday = within - within.weekday() * DAY
        return monday + min(said.weekdays or [0]) * DAY, monday + max(said.weekdays or [6]) * DAY
    elif said.offset:
        day = add_days(today, said.offset)
    else:
        day = _weekday(said, today)
        return day, day + (len(said.weekdays) - 1) * DAY
    if said.weekdays and day.weekday() not in said.weekdays:
        raise Doubt(f"That date is {show_day(day)}, not a {WEEKDAYS[said.weekdays[0]]}. Which day do you mean?")
    return day, day


def _months(said: TimeExpression, today: date) -> list[date]:
    """The first day of each month that the words allow, soonest first."""
    this_month = today.replace(day=1)
    if said.months_ahead is not None:
        months = [add_months(this_month, said.months_ahead)]
    elif said.year or said.years_ahead is not None:
        months = [date(said.year or today.year + (said.years_ahead or 0), month, 1) for month in range(1, 13)]
    else:
        months = [add_months(this_month, n) for n in range(12 * 8 + 1)]  # 29 February may be eight years off
    if not (months := [month for month in months if not said.months or month.month in said.months]):
        raise Doubt(SEVERAL)
    return months


def _dated(said: TimeExpression, today: date) -> date:
    if said.nths and not (said.months or said.of_the_month or said.months_ahead is not None):
        raise Doubt(WHICH_DAY)
    is_fixed = bool(said.year) or said.months_ahead is not None or said.years_ahead is not None
    if (said.year or said.years_ahead is not None) and not said.months:
        raise Doubt(WHICH_DAY)
    for month in _months(said, today):
        days = [month + n * DAY for n in range(monthrange(month.year, month.month)[1])]
        if said.nths:
            days = [day for day in days if is_nth(day, said.nths, said.weekdays, bool(said.nth_of_any))]
        else:
            days = [day for day in days if said.month_days[0] in (day.day, day.day - len(days) - 1)]
        if days and (is_fixed or days[0] >= today):
            if said.offset or said.weeks_ahead or said.days_ahead not in (None, (days[0] - today).days):
                raise Doubt(SEVERAL)
            return days[0]
    raise Doubt(f"There is no such date. {WHICH_DAY}")


def _weekday(said: TimeExpression, today: date) -> date:
    if not said.weekdays:
        raise Doubt(WHICH_DAY)
    ahead = (said.weekdays[0] - today.weekday()) % 7
    day = today + ahead * DAY
    if said.which != "next":
        return day
    is_this_week = today.weekday() + ahead < 7
    if (is_this_week and ahead >= 3) or (not is_this_week and ahead == 1):
        raise Doubt(this_or_next(day))
    return day + 7 * DAY if is_this_week else day


def this_or_next(day: date) -> str:
    return f"Do you mean {show_day(day)} or {show_day(day + 7 * DAY)}?"
