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
        ("harbours on URL whose depth at low tide is shallow", "value(depth at low tide: shallow)"),
        ("cafés on URL that score at least 75% on Tastewise", "range(Tastewise at least 75 %)"),
        ("cafés on URL with a Tastewise rating of 8/10 or more", "range(Tastewise rating at least 8)"),
        ("cafés on URL rated at least 4 out of 5", "range(rated at least 4)"),
        ("inns on URL with a 4-star rating or higher", "range(star at least 4)"),
        ("halls on URL with a capacity of no more than 300", "range(capacity at most 300)"),
        ("lifts on URL that move 900 skiers per hour or more", "range(skiers at least 900)"),
        ("clubs on URL ranked 20 or better", "range(ranked at most 20)"),
        ("mills on URL closed no later than 1937", "period(closed before 1938)"),
        ("mills on URL built in the sixties", "period(built from 1960 to 1969)"),
        ("mills on URL built in the second half of 1945", "period(built from 1 July 1945 to 31 December 1945)"),
        ("mills on URL built in 1901, 1905 or 1906", "period(built in 1901) | period(built from 1905 to 1906)"),
        ("pre-1900 mills on URL", "period(date before 1900)"),
        ("bridges on URL carrying Route 9 completed in 1936", "value(carrying: Route 9); period(completed in 1936)"),
        ("schools on URL in ward 7 or 8", "range(ward from 7 to 8)"),
        ("the films Ida Quill directed on URL", "value(directed: Ida Quill)"),
        ("Which films on URL did Ida Quill not direct?", "not value(direct: Ida Quill)"),
        ("Which films on URL was Ida Quill not the writer of?", "not value(writer: Ida Quill)"),
        ("towns on URL whose name begins with the letter C, with the mayor", "mention(name starting with “C”)"),
        ("In the junior rankings on URL, who has over 50 points?", "range(points over 50); value(junior)"),
        ("board games reviewed on URL", ""),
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
        "Name and port of all ferries on URL longer than 50 m",
        "could u get me ferries longer than 50 m from URL?? name and port thx",
        "which ferries are longer than 50 m? URL name and port please",
        "Go to URL and filter the table down to ferries longer than 50 m; keep the name and port columns.",
        "The page URL lists the ferries. Which are longer than 50 m? Could I get the name and the port?",
        "I wonder how many ferries on URL are longer than 50 m. List them with name and port.",
        "ferries on URL longer than 50 m, with their port. Put the name first.",
        "ferries on URL longer than 50 m. One row per ferry, with name and port in the output.",
        "ferries on URL longer than 50 m. I don't need the owner, just name and port. Skip the rest.",
        "ferries on URL longer than 50 m. All I need is the name and port, nothing else.",
        "ferries on URL longer than 50 m. Two columns: name and port. Order doesn't matter.",
        "ferries on URL longer than 50 m. For every ferry, record its name and port.",
    ],
)
def test_one_request_in_other_words(text):
    brief = about_a_site(text)
    assert (brief.subject, demands(brief)) == ("ferries", "range(length (longer) over 50 m)")
    assert [column.name.lower() for column in brief.columns] == ["name", "port"]


def test_a_contraction_may_open_a_demand():
    assert about_a_site("Anything on URL that's in Maine? Name, port.").place == "Maine"


def test_a_column_keeps_its_sign_and_its_scale():
    brief = about_a_site("firms on URL in Maine. No., % change, revenue (USD billions)")
    assert [column.name for column in brief.columns] == ["No.", "% change", "revenue (USD billions)"]
    assert brief.criteria == ()
