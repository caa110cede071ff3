"""Moments, lengths of time and recurrences in a sentence. What is not safe to act on comes back as a question."""

from bot.language.times.display import show_moment
from bot.language.times.moments import find_duration, find_moment
from bot.language.times.recurrence import Recurrence
from bot.language.times.results import FoundDuration, FoundMoment, FoundRecurrence, Unsure, without_spans
from bot.language.times.schedules import find_recurrence

__all__ = [
    "FoundDuration",
    "FoundMoment",
    "FoundRecurrence",
    "Recurrence",
    "Unsure",
    "find_duration",
    "find_moment",
    "find_recurrence",
    "show_moment",
    "without_spans",
]
