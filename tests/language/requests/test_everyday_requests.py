"""Requests in the words of everyday speech, which say more than what is sought."""

import pytest

from tests.language.requests.shorthand import demands, read


@pytest.mark.parametrize(
    ("text", "subject", "place"),
    [
        ("I want to join a rowing club in Durham", "rowing club", "Durham"),
        ("we're looking to stay in a yurt in Wales", "yurt", "Wales"),
        ("could you sniff out bakeries in Bonn", "bakeries", "Bonn"),
        ("yoo can u find bakeries in Bonn", "bakeries", "Bonn"),
        ("Trouve des maisons de bois ou de pierre", "maisons de bois ou de pierre", None),
        ("find CAD drafting firms in Ohio", "CAD drafting firms", "Ohio"),
        ("alright, roofers in Kent", "roofers", "Kent"),
        ("find sales coaching providers", "sales coaching providers", None),
        ("help me choose a kettle", "kettle", None),
        ("I'm thinking of renting a flat in Ghent", "flat to rent", "Ghent"),
        ("We are a school looking for minibus drivers in Hull", "minibus drivers", "Hull"),
        ("Hoping to visit Porto. Which galleries are free?", "galleries", "Porto"),
        ("makers of goat cheese selling to shops", "makers of goat cheese", None),
        ("boxing gyms in Leeds that take children, and what they charge", "boxing gyms", "Leeds"),
        ("flats in north Leeds", "flats", "Leeds"),
        ("farms in south africa", "farms", "South Africa"),
        ("find every farmers market in Kent", "farmers market", "Kent"),
        ("houses in Stockport", "houses", "Stockport"),
        ("I am studying windmills. Which ones on mills.example still turn?", "windmills", None),
    ],
)
def test_what_is_sought_is_told_from_what_is_to_be_done_with_it(text, subject, place):
    brief = read(text)
    assert (brief.subject, brief.place) == (subject, place)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tutors who charge no more than £30 an hour", "range(price (charge) at most 30 GBP/hour)"),
        ("shrubs, grow no taller than 2 m", "range(height (taller) at most 2 m)"),
        ("clinics with a waiting time under a week", "range(waiting time under 1 week)"),
        ("retreats that last a week", "range(last 1 week)"),
        ("guides updated within a year", "period(updated in the last 12 months)"),
        ("adverts posted in the past fortnight", "period(posted in the last 14 days)"),
        ("prizes whose entry deadline hasn't passed", "period(entry deadline today or later)"),
        ("halls with room for more than 300", "range(capacity (room for) over 300)"),
        ("kayaks, nothing too pricey, say 400 max", "range(price at most 400)"),
        ("guides who speak both Welsh and Breton", "feature(speak Welsh); feature(speak Breton)"),
        ("concerts in Bonn this month", "period(date in December 2026)"),
        ("summits held online or in Asia", "value(held: online) | place(in Asia)"),
        ("courts under 20 pounds an hour", "range(price under 20 GBP/hour)"),
        ("skis 170 cm length under €300", "range(length from 153 cm to 187 cm); range(price under 300 EUR)"),
        ("pharmacies open now", "feature(open now)"),
        ("villas in the south of France", "value(south of France)"),
        ("pears in the catalogue at fruit.example", ""),
        ("operas with surtitles, past seasons too", "feature(surtitles)"),
        ("cats, good with dogs", "feature(good with dogs)"),
        ("child-friendly pubs", "feature(child-friendly)"),
        ("towers you can sleep in", "feature(sleep in)"),
        ("pubs with a quiz on Mondays", "feature(quiz on Mondays)"),
        ("surgeries that open at the weekend", "feature(open at the weekend)"),
        ("gyms with 24/7 access", "feature(24/7 access)"),
        ("lectures that are free to attend", "value(free)"),
        ("parks with no car park", "not feature(car park)"),
        ("posts tagged python from 2021", "value(tagged: python); period(date in 2021)"),
        ("flats with a lift ideally, under €900", "range(price under 900 EUR); ~feature(lift)"),
        ("lectures with slides, cancelled ones too", "feature(slides)"),
        ("lectures with slides, from any year", "feature(slides)"),
        ("list the puzzles and drop the wooden ones", "not value(wooden)"),
        ("films that have Ida Quill as both editor and writer", "value(editor: Ida Quill); value(writer: Ida Quill)"),
    ],
)
def test_a_demand_leaves_no_stray_word(text, expected):
    assert demands(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "columns", "expected"),
    [
        ("saunas in Oslo, and how much do they cost?", ["price"], ""),
        ("archives on a.example, including address and postcode", ["address", "postcode"], ""),
        ("talks on a.example in hall 2, host and title", ["host", "title"], "value(hall 2)"),
        (
            "tours that have a guide and include lunch. Give me the price",
            ["price"],
            "feature(guide); feature(include lunch)",
        ),
    ],
)
def test_columns_are_told_from_demands(text, columns, expected):
    brief = read(text)
    assert ([column.name for column in brief.columns], demands(brief)) == (columns, expected)
