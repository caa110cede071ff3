"""A page, with what must be known of its build to say whether a model should see it."""

from dataclasses import dataclass

from bot.extraction.page import Page
from bot.extraction.profiles.knowledge import Layout


@dataclass(frozen=True, slots=True)
class SitePage(Page):
    layout: Layout = ()
    asked: tuple[str, ...] = ()  # the fields of the lessons that read it
    toss_ups: tuple[str, ...] = ()  # fields for which another amount would have fitted as well
    has_unread_records: bool = False  # the reader found none, but something on it repeats, or is labelled, with numbers
