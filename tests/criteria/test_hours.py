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


def test_a_part_of_the_day_is_known_by_the_hour_or_by_its_name():
    by_hour = table("Class | Starts\nSalsa | 19:30\nYoga | 09:00\nTango | 14:00")
    by_name = table("Class | When\nSalsa | Evening\nYoga | Morning\nTango | Afternoon")
    outcome = Outcome("classes that start in the evening on list.example", by_hour)
    assert (outcome.having(True), outcome.having(None)) == (["Salsa"], [])
    assert Outcome("classes in the morning on list.example", by_name).having(True) == ["Yoga"]
