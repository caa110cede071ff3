"""Limits on the time of day."""

import pytest

from tests.criteria.rows import UNSURE, YES, Outcome, table

TALKS = table(
    """
    Talk | Room | Time
    Alder | North | 9:30 am
    Birch | South | 12:00
    Cedar | North | 2:00-3:30 pm
    Damson | West | 23:15
    Elder | West | TBA
    """,
    heading="Talks",
)


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ("talks that start after 14:00", "D"),
        ("talks from 14:00 onwards", "CD"),
        ("talks before 10am", "A"),
        ("talks at noon", "B"),
        ("talks between 22:00 and 10:00", "AD"),
        ("talks that end after 3pm", "CD"),
    ],
)
def test_a_time_of_day_in_any_notation(asked, names):
    outcome = Outcome(asked, TALKS)
    assert "".join(sorted(name[0] for name in outcome.having(YES))) == names
    assert outcome.having(UNSURE) == ["Elder"]
