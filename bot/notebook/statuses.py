"""A card's standing in a task. These values are stored."""

from enum import StrEnum


class SourceStatus(StrEnum):
    CHECKED = "checked"
    READ_IN_PART = "read in part"
    NOT_CHECKED = "not checked"
    FORBIDDEN = "forbidden"
    LOGIN_NEEDED = "login needed"
    UNREADABLE = "unreadable"


class ResultStatus(StrEnum):
    """In the order shown."""

    MATCHES = "matches"
    UNSURE = "unsure"
    DOES_NOT_MATCH = "doesn't match"
    GONE = "gone"  # a watch found that its site no longer lists it

    @property
    def rank(self) -> int:
        return BY_RANK.index(self)


# Of a card's sightings, one that could be judged outranks one that could not.
BY_RANK = (ResultStatus.MATCHES, ResultStatus.DOES_NOT_MATCH, ResultStatus.UNSURE, ResultStatus.GONE)
ALL_RANKS = [status.rank for status in ResultStatus]
