"""Requests about a named site, in the many ways that people put them."""

import pytest

from tests.language.requests.shorthand import demands, read


def about_a_site(text):
    return read(text.replace("URL", "https://list.example/all"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the second largest lake on URL", "~order(area (largest), highest first, from number 2); #1"),
        ("the second and third oldest mills on URL", "~order(date (oldest), lowest first, from number 2); #2"),
        ("the 3rd largest dam by capacity on URL", "~order(capacity, highest first, from number 3); #1"),
        ("which is the oldest church on URL", "~order(date (oldest), lowest first); #1"),
        ("plants of 500 MW to 1 GW on URL", "range(power from 500 MW to 1,000 MW)"),
        ("towns on URL with a negative growth", "range(growth under 0)"),
        ("abbeys on URL founded before 900", "range(year (founded) under 900)"),
        ("people on URL whose surname starts with B", "mention(surname starting with “B”)"),
        ("towns ending in 'ford' on URL", "mention(name ending with “ford”)"),
        ("ships sunk in the 1953 Flood on URL", "value(1953 Flood)"),
        ("books on URL by Ida Quill and by Tom Reed", "value(by: Ida Quill) | value(by: Tom Reed)"),
        ("schools in ward 6 on URL", "value(ward 6)"),
        ("projects on URL whose status is Not Started", "value(status: Not Started)"),
        (
            "Look at the Former members table on URL. Which members joined after 1990?",
            "period(joined 1991 or later); value(Former members)",
        ),
    ],
)
def test_what_is_demanded(text, expected):
    assert demands(about_a_site(text)) == expected


def test_a_towns_scene_is_no_part_of_it():
    brief = read("startups in Berlin's tech scene")
    assert (brief.place, brief.criteria) == ("Berlin", ())


@pytest.mark.parametrize(
    "text",
    [
        "I'd appreciate a rundown of the ferries on URL longer than 50 m. Record the name and port.",
        "URL has ferries. Which of them are longer than 50 m? Each row should show name and the port it is in.",
        "ferries on URL\nFilter: longer than 50 m\nColumns: name, port",
        "ferries on URL longer than 50 m. Name and port would be perfect.",
    ],
)
def test_one_request_in_other_words(text):
    brief = about_a_site(text)
    assert (brief.subject, demands(brief)) == ("ferries", "range(length (longer) over 50 m)")
    assert [column.name.lower() for column in brief.columns] == ["name", "port"]
