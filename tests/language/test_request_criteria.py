import pytest

from bot.language.lexicon import load_lexicon
from bot.language.requests.parser import describe, read_request

LEXICON = load_lexicon()


@pytest.mark.parametrize(
    ("text", "criteria"),
    [
        ("plots, one hectare and up", "area at least 1 ha"),
        ("hoists with a capacity of 2 tonnes or more", "payload at least 2 t"),
        ("barrels with a capacity over 200 litres", "volume over 200 l"),
        ("panels with an efficiency of 20% or more. Columns: price, efficiency", "efficiency at least 20"),
        ("fans with a noise level under 40 dB. I need the price and the noise level", "noise under 40 dB"),
        ("trails, at most 900 m of ascent. Columns: ascent (ft), link", "ascent at most 900 m"),
        ("grants over €5,000. Columns: amount, deadline", "amount over 5,000 EUR"),
        ("ponies no taller than 140 cm", "height at most 140 cm"),
        ("ponies under 140 cm. Columns: price, height", "height under 140 cm"),
        ("dryers, at least 7 kg. Report price and capacity", "payload at least 7 kg"),
        ("boats over 9 m. Columns: beam, price", "length over 9 m"),
        ("phones with a battery of 4,500 mAh or more", "battery at least 4,500"),
        ("cruises of at least 5 nights under €900. Columns: nights", "nights at least 5; price under 900 EUR"),
        ("plots of 10 acres or more", "area at least 10 acres"),
        ("plots, 500+ m²", "area at least 500 m²"),
        ("plots, 5,000-20,000 m2", "area from 5,000 m² to 20,000 m²"),
        ("plots around 1000 m2", "area from 900 m² to 1,100 m²"),
        ("plots, at least 1 ha but no more than 3", "area from 1 ha to 3 ha"),
        ("plots larger than 5000 m2 but smaller than 2 ha", "area over 0.5 ha and under 2 ha"),
        ("plots, min. 1 ha, max. 200.000 €", "area at least 1 ha; price at most 200,000 EUR"),
        ("plots, two hundred thousand euros max", "price at most 200,000 EUR"),
        ("plots that don't cost more than 50k", "price at most 50,000"),
        ("plots under $5,000 per acre", "price per area under $5,000/acre"),
        ("flats > 80m2 < 400k", "area over 80 m²; price under 400,000"),
        ("flats, no flats under 50 m2", "area at least 50 m²"),
        ("flats whose price doesn't exceed 200k", "price at most 200,000"),
        ("flats in the 200k-300k range", "price from 200,000 to 300,000"),
        ("flats, my budget is 250,000 euros", "price at most 250,000 EUR"),
        ("flats, deposit under 1000, rent under 900", "deposit under 1,000; price under 900"),
        ("1br flats under 900 a month", "bedrooms 1; price under 900/month"),
        ("a 2 or 3 bedroom flat", "bedrooms from 2 to 3"),
        ("houses under $1.2M with 3+ bedrooms", "price under $1,200,000; bedrooms at least 3"),
        ("houses under 2m", "price under 2,000,000"),
        ("houses, min 3 beds max 400k", "bedrooms at least 3; price at most 400,000"),
        ("houses with at least three bedrooms and two bathrooms", "bedrooms at least 3; bathrooms at least 2"),
        ("houses built before 1930", "year before 1930"),
        ("jobs with a salary of at least €70k", "salary at least 70,000 EUR"),
        ("jobs over $120k", "salary over $120,000"),
        ("jobs, 70k or more a year", "salary at least 70,000/year"),
        ("jobs, exclude anything under 30k", "salary at least 30,000"),
        ("jobs paying at least £18 an hour", "salary at least 18 GBP/hour"),
        ("jobs with 3+ years of experience", "experience at least 3 years"),
        ("toyota corolla newer than 2018 under 100,000 km", "year after 2018; mileage under 100,000 km"),
        ("2018 Honda Civic", "year 2018"),
        ("cars no older than 2019", "year at least 2019"),
        ("cars under 2000", "price under 2,000"),
        ("BMW 320d from 2016 to 2019 up to 20.000 €", "year from 2016 to 2019; price at most 20,000 EUR"),
        ("electric cars with a range over 400 km", "range over 400 km"),
        ("campervans 2015 or newer, sleeps 4", "year at least 2015; capacity at least 4"),
        ("boats between 30 and 40 feet", "length from 30 ft to 40 ft"),
        ("tractors over 100 hp and under 5000 hours", "power over 100 hp; hours under 5,000 hours"),
        ("laptops with 16GB RAM and a 512 GB SSD", "memory at least 16 GB; storage at least 512 GB"),
        ("monitors 27 inch or larger", "screen size at least 27 in"),
        ("courses under 500 pounds, shorter than 8 weeks", "price under 500 GBP; duration under 8 weeks"),
        ("tents under 4 pounds", "weight under 4 lb"),
        ("restaurants rated 4.5 or higher", "rating at least 4.5"),
        ("puppies under 6 months old", "age under 6 months"),
        ("parcelas de una hectárea o más", "area at least 1 ha"),
        ("pisos de más de 80 metros por menos de 900 € al mes", "area over 80 m²; price under 900 EUR/month"),
        ("Grundstücke ab 1.000 m² bis 200.000 €", "area at least 1,000 m²; price at most 200,000 EUR"),
        ("Häuser unter einer halben Million Euro", "price under 500,000 EUR"),
    ],
)
def test_criteria(text, criteria):
    assert dict(describe(read_request(text, LEXICON)))["Criteria"] == criteria


@pytest.mark.parametrize(
    ("text", "untested"),
    [
        ("find plots in Toledo with road access, no auctions", ("with road access", "no auctions")),
        ("find family-owned wineries", ("family-owned",)),
        ("find the top 20 restaurants in Rome", ("top 20",)),
        ("find flats with a balcony and a lift in Vienna", ("with a balcony and a lift",)),
        ("find flats in Vienna. I need a balcony and parking.", ("a balcony and parking",)),
        ("find houses with a garden of at least 200 m²", ("with a garden of at least 200 m²",)),
        ("find flats less than 500 m from the metro in Madrid", ("less than 500 m from the metro",)),
        ("find flats under 200k or over 100 m2", ("under 200k or over 100 m2",)),
        ("find cars less than 5 years old", ("less than 5 years old",)),
        ("find conferences in 2027", ("in 2027",)),
        ("find towns with over 300 sunny days", ("with over 300 sunny days",)),
        ("find plots in Spain but not in Madrid", ("not in Madrid",)),
        ("Suche Häuser in Bonn, keine Zwangsversteigerungen", ("keine Zwangsversteigerungen",)),
        ("Hello, please find plots in Madrid and put them in a spreadsheet. Thanks!", ()),
    ],
)
def test_what_code_cannot_test_is_named_and_is_no_criterion(text, untested):
    brief = read_request(text, LEXICON)
    assert (brief.untested, brief.criteria) == (untested, ())


@pytest.mark.parametrize("verb", ["have", "weigh", "swallow", "that have"])
def test_a_verb_before_a_limit_is_no_part_of_the_subject(verb):
    assert read_request(f"Which vans {verb} over 900 kg?", LEXICON).subject == "vans"


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("hoists with a capacity over 2 t. Columns: capacity", ("capacity", "payload", "t")),
        ("hoists. Columns: capacity (kg)", ("capacity", "payload", "kg")),
        ("TVs from 55 inches. Columns: size", ("size", "screen_size", "in")),
        ("halls for at least 200 people. Columns: capacity", ("capacity", "capacity", None)),
        ("trails. Columns: ascent (ft)", ("ascent", "ascent", "ft")),
    ],
)
def test_a_loose_column_name_takes_its_field_from_the_unit(text, column):
    assert [(each.name, each.field, each.unit) for each in read_request(text, LEXICON).columns] == [column]


def test_a_course_keeps_its_topic_after_other_words():
    assert read_request("evening courses on pottery under €200", LEXICON).subject == "evening courses on pottery"


def test_the_where_before_a_limit_is_no_column():
    brief = read_request("flats in Ghent, where the rent is below €900. I need the rent and the address", LEXICON)
    assert [column.field for column in brief.columns] == ["price", "location"]
