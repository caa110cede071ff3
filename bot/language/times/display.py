"""Dates and times as users read them, whatever the machine's locale."""

from datetime import date, datetime

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def show_day(day: date, *, with_year: bool = False) -> str:
    return f"{WEEKDAYS[day.weekday()][:3]} {day.day} {MONTHS[day.month - 1][:3]}{f' {day.year}' if with_year else ''}"


def show_moment(moment: datetime, now: datetime) -> str:
    """Such as "Thu 14 Jan, 15:00 (Europe/Madrid)": in the zone of `now`, with the year if it is another."""
    local = moment.astimezone(now.tzinfo)
    return f"{show_day(local, with_year=local.year != now.year)}, {local:%H:%M} ({now.tzinfo})"
