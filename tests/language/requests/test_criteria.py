import pytest

from bot.language.criteria import Period, Place, Range
from bot.language.requests.parser import read_criteria
from tests.language.requests.shorthand import LEXICON, demands, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("plots, one hectare and up", "range(area at least 1 ha)"),
        ("plots, 5,000-20,000 m2", "range(area from 5,000 m² to 20,000 m²)"),
        ("plots around 1000 m2", "range(area from 900 m² to 1,100 m²)"),
        ("plots, at least 1 ha but no more than 3", "range(area from 1 ha to 3 ha)"),
        ("plots, min. 1 ha, max. 200.000 €", "range(area at least 1 ha); range(price at most 200,000 EUR)"),
        ("plots that don't cost more than 50k", "range(price (cost) at most 50,000)"),
        ("plots under $5,000 per acre", "range(price per area under $5,000/acre)"),
        ("flats > 80m2 < 400k", "range(area over 80 m²); range(price under 400,000)"),
        ("flats, no flats under 50 m2", "range(area at least 50 m²)"),
        ("flats in the 200k-300k range", "range(price from 200,000 to 300,000)"),
        ("1br flats under 900 a month", "range(bedrooms (br) 1); range(price under 900/month)"),
        ("houses under 2m", "range(price under 2,000,000)"),
        (
            "houses with at least three bedrooms and two bathrooms",
            "range(bedrooms at least 3); range(bathrooms at least 2)",
        ),
        ("houses with a pool under 300k", "feature(pool); range(price under 300,000)"),
        ("jobs, 70k or more a year", "range(salary at least 70,000/year)"),
        ("jobs, exclude anything under 30k", "range(salary at least 30,000)"),
        ("cars under 2000", "range(price under 2,000)"),
        (
            "laptops with 16GB RAM and a 512 GB SSD",
            "range(memory (RAM) at least 16 GB); range(storage (SSD) at least 512 GB)",
        ),
        (
            "courses under 500 pounds, shorter than 8 weeks",
            "range(price under 500 GBP); range(duration (shorter) under 8 weeks)",
        ),
        ("tents under 4 pounds", "range(weight under 4 lb)"),
        ("ponies no taller than 140 cm", "range(height (taller) at most 140 cm)"),
        ("puppies under 6 months old", "range(age (old) under 6 months)"),
        ("towers between 200 and 300 metres tall", "range(height (tall) from 200 m to 300 m)"),
        ("asteroids with a diameter greater than or equal to 100 km", "range(diameter at least 100 km)"),
        (
            "airports with 2 or more runways and over 10 million passengers a year",
            "range(runways at least 2); range(passengers over 10,000,000)",
        ),
        ("municipalities with 1000-2000 inhabitants", "range(inhabitants from 1,000 to 2,000)"),
        ("schools with a pass rate of 60% or higher", "range(pass rate at least 60 %)"),
        ("alloys with a melting point above 3000 K", "range(melting point over 3,000 K)"),
        ("gases with a boiling point below -40 °C", "range(boiling point under -40 °C)"),
        ("towns with a 2020 population over 10,000", "range(2020 population over 10,000)"),
        ("towns with more than 1,000 but fewer than 5,000 residents", "range(residents over 1,000 and under 5,000)"),
        ("countries with more than 30 births per 1,000 people", "range(births per 1,000 people over 30)"),
        ("bridges on Route 66 longer than 100 m", "value(Route 66); range(length (longer) over 100 m)"),
        ("films longer than 2 hours 30 minutes", "range(duration (longer) over 2.5 hours)"),
        ("liquids denser than 2 g/cm3", "range(denser over 2 g/cm3)"),
        ("earthquakes of magnitude 7 or higher", "range(magnitude at least 7)"),
        ("earthquakes that killed over 1,000 people", "range(killed over 1,000)"),
        ("huts at an altitude above 700 m", "range(altitude over 700 m)"),
        ("lines with a gauge of 1,435 mm", "range(gauge 1,435 mm)"),
        ("funds with over $1 billion in assets", "range(assets over $1,000,000,000)"),
        ("universities ranked in the top 50", "range(ranked at most 50)"),
        ("towns with a turnout above 70% in the 2019 election", "range(turnout 2019 over 70 %)"),
        ("flats less than 500 m from the metro", "range(from the metro under 500 m)"),
    ],
)
def test_a_number_is_limited_under_the_users_word(text, expected):
    assert demands(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("houses built before 1930", "period(built before 1930)"),
        ("cars no older than 2019", "period(year 2019 or later)"),
        ("cars from 2018", "period(year 2018 or later)"),
        ("cars less than 5 years old", "period(year 5 years ago or later)"),
        ("2018 Honda Civic", "period(year in 2018)"),
        ("films from 1990", "period(date in 1990)"),
        ("films from the 1990s", "period(date from 1990 to 1999)"),
        ("universities founded in the 19th century", "period(founded from 1800 to 1899)"),
        (
            "stations opened in 1900, 1910 or 1920",
            "period(opened in 1900) | period(opened in 1910) | period(opened in 1920)",
        ),
        ("churches built before 1100 or after 1950", "period(built before 1100) | period(built 1951 or later)"),
        ("novels that won the prize between 1980 and 1999", "feature(won the prize); period(date from 1980 to 1999)"),
        ("posts written between January and March 2022", "period(written from 1 January 2022 to 31 March 2022)"),
        ("events from 3 to 7 May 2027", "period(date from 3 May 2027 to 7 May 2027)"),
        ("datasets updated since 2022-02-01", "period(updated 1 February 2022 or later)"),
        ("plugins updated in the last 30 days", "period(updated in the last 30 days)"),
        ("tenders closing in the next two weeks", "period(closing in the next 14 days)"),
        ("comets discovered this year", "period(discovered in 2026)"),
        ("events taking place this weekend", "period(date from 2 January 2027 to 3 January 2027)"),
        ("exhibitions ending before June", "period(ending 31 May 2027 or earlier)"),
        ("posts published since June", "period(published 1 June 2026 or later)"),
        ("fairs in May or June", "period(date in May or June)"),
        ("talks on Saturday or Sunday", "period(date on Saturday or Sunday)"),
        ("bakeries open on Sundays", "feature(open on Sundays)"),
        ("abbeys founded by 1600 at the latest", "period(founded before 1601)"),
        ("1970s films", "period(date from 1970 to 1979)"),
        ("trams that entered service in 1954", "period(entered service in 1954)"),
        ("upcoming concerts", "period(date today or later)"),
        ("scholarships that are still open", "period(deadline today or later)"),
        ("ferries in service since 1985", "period(in service 1985 or later)"),
    ],
)
def test_a_date_is_limited(text, expected):
    assert demands(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("flats with a balcony and a lift", "feature(balcony); feature(lift)"),
        ("parks with camping, fishing or hiking", "feature(camping) | feature(fishing) | feature(hiking)"),
        ("parks that have camping but no boat ramp", "feature(camping); not feature(boat ramp)"),
        ("recipes without nuts or dairy", "not feature(nuts); not feature(dairy)"),
        ("campsites where dogs are not allowed", "not feature(dogs allowed)"),
        ("hotels that don't allow pets", "not feature(allow pets)"),
        ("mines producing gold or silver", "feature(producing gold) | feature(producing silver)"),
        ("Which hotels on example.com include breakfast?", "feature(include breakfast)"),
        ("Which films did Lang or Murnau direct?", "value(direct: Lang) | value(direct: Murnau)"),
        ("earls with the surname Grey; title, year", "value(surname: Grey)"),
        ("all stations but the closed ones", "not value(closed)"),
        ("halts no longer served by Amtrak", "not value(served by: Amtrak)"),
        ("huts excluding those built after 2000 or in Italy", "period(built before 2001); not place(in Italy)"),
        ("parties with no seats", "not feature(seats)"),
        ("products that are in stock", "feature(in stock)"),
        ("towers still under construction", "feature(under construction)"),
        ("wines apart from sparkling ones", "not value(sparkling)"),
        ("restaurants that are neither Italian nor French", "not value(Italian); not value(French)"),
        (
            "games where the publisher is Sega or Atari and the platform isn't Wii",
            "value(publisher: Sega) | value(publisher: Atari); not value(platform: Wii)",
        ),
        ("countries where Dutch is an official language", "value(official language: Dutch)"),
        ("plays that have Ada Lane as director", "value(director: Ada Lane)"),
        ("musicals with music by Bernstein", "value(music: Bernstein)"),
        ("films that Jane Campion directed", "value(directed: Jane Campion)"),
        (
            "episodes directed by Jane Campion or written by Gerard Lee",
            "value(directed by: Jane Campion) | value(written by: Gerard Lee)",
        ),
        ("treaties signed by France but not by Germany", "value(signed by: France); not value(signed by: Germany)"),
        ("ships built by Harland and Wolff", "value(built by: Harland and Wolff)"),
        ('papers with "made in" in the title', "value(title: made in)"),
        ("schools in category A or B", "value(category A) | value(category B)"),
        ("tools written in Rust", "value(written in: Rust)"),
        ("destroyers built in Italy", "place(built in Italy)"),
        ("birds from New Zealand", "place(from New Zealand)"),
        ("members based outside Europe", "not place(in Europe)"),
        ("plots in Spain but not in Madrid", "not place(in Madrid)"),
        ("flats under 200k or over 100 m2", "range(price under 200,000) | range(area over 100 m²)"),
        ("cars, but not on example.com", "not value(link: example.com)"),
    ],
)
def test_values_features_and_places_keep_their_words(text, expected):
    assert demands(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the three oldest churches", "~order(date (oldest), lowest first); #3"),
        ("the 20 largest dams by capacity", "~order(capacity, highest first); #20"),
        ("top 10 cities by population", "~order(population, highest first); #10"),
        ("bottom 5 teams by wins", "~order(wins, lowest first); #5"),
        ("the 10 best-selling albums", "~order(selling, highest first); #10"),
        ("the five most recently opened stations", "~order(opened, highest first); #5"),
        ("which 5 countries have the largest area?", "~order(area, highest first); #5"),
        ("museums with the fewest visitors", "~order(visitors, lowest first)"),
        ("cheap tents", "~order(price (cheap), lowest first)"),
        ("films sorted by year descending", "~order(year, highest first)"),
        ("jobs, newest first", "~order(date (newest), highest first)"),
        ("get me 50 dentists", "#50"),
        (
            "flats between 900 and 1,400 a month, ideally around 1,200",
            "range(price from 900/month to 1,400/month); ~order(price around 1,200)",
        ),
        ("cafes with wifi, ideally with outdoor seating", "feature(wifi); ~feature(outdoor seating)"),
        ("hotels with parking. A pool would be nice.", "feature(parking); ~feature(pool)"),
    ],
)
def test_ranks_and_wishes_reject_nothing(text, expected):
    assert demands(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("temples built before 500 BC", "text(built before 500 BC)"),
        ("films whose gross is higher than the budget", "text(gross is higher than the budget)"),
    ],
)
def test_what_the_grammar_cannot_type_is_kept_as_text(text, expected):
    assert demands(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("¿Qué pueblos tienen más de 5.000 habitantes?", "range(habitantes over 5,000)"),
        (
            "pisos de más de 80 metros por menos de 900 € al mes",
            "range(area over 80 m²); range(price under 900 EUR/month)",
        ),
        (
            "películas dirigidas por Almodóvar estrenadas después de 2000",
            "value(dirigidas por: Almodóvar); period(estrenadas 2001 or later)",
        ),
        ("los 10 ríos más largos", "~order(length (largos), highest first); #10"),
        (
            "casas rurales que admitan perros, sin piscina, por menos de 90 euros la noche",
            "feature(admitan perros); not feature(piscina); range(price under 90 EUR/night)",
        ),
        ("empresas cuyo sector es la energía", "value(sector: energía)"),
        ("iglesias del siglo XII", "period(date from 1100 to 1199)"),
        ("Welche Seen sind tiefer als 100 m?", "range(depth (tiefer) over 100 m)"),
        ("Burgen, die vor 1300 gebaut wurden", "period(gebaut before 1300)"),
        ("Welche Filme wurden von Fritz Lang gedreht?", "value(gedreht von: Fritz Lang)"),
        ("Vereine, deren Sportart Handball ist", "value(Sportart: Handball)"),
        ("die zehn größten Städte nach Einwohnerzahl", "~order(Einwohnerzahl, highest first); #10"),
        (
            "Häuser unter einer halben Million Euro, am liebsten mit Garten, keine Zwangsversteigerungen",
            "range(price under 500,000 EUR); not feature(Zwangsversteigerungen); ~feature(Garten)",
        ),
        ("Quels châteaux ont été construits avant 1500 ?", "period(construits before 1500)"),
        (
            "appartements avec balcon, moins de 900 € par mois, pas de rez-de-chaussée",
            "feature(balcon); range(price under 900 EUR/month); not feature(rez-de-chaussée)",
        ),
        ("les 10 communes les plus peuplées", "~order(peuplées, highest first); #10"),
        ("festivals en juillet, sauf à Paris", "period(date in July); not place(in Paris)"),
        (
            "livres publiés au cours des 12 derniers mois, de préférence en poche",
            "period(publiés in the last 12 months); ~value(poche)",
        ),
        ("ponts dont la longueur dépasse 500 m", "range(length (longueur) over 500 m)"),
        ("sommets d'au moins 4000 m d'altitude", "range(altitude at least 4,000 m)"),
    ],
)
def test_other_languages(text, expected):
    assert demands(read(text)) == expected


def test_the_parser_does_not_decide_what_an_attribute_means():
    assert read("clinics with at least 40 cots").criteria == (Range(attribute="cots", low=40),)
    assert read("sleeper trains with at least 40 beds").criteria == (Range(attribute="beds", low=40),)


def test_a_recent_period_counts_from_the_day_of_judging():
    assert read("posts from the last 30 days").criteria == (Period(first=-30, last=0),)


@pytest.mark.parametrize(
    ("place", "unit"), [("Porto", "EUR"), ("Leeds", "GBP"), ("Zurich", "CHF"), ("Leeds or Lyon", None)]
)
def test_a_sum_with_no_currency_takes_that_of_the_place(place, unit):
    assert read(f"flats in {place} under 200k").criteria[0].unit == unit


def test_talk_is_no_criterion():
    brief = read(
        "Hello!\n\nWe are a small cycling club and plan a tour.\n\n"
        "Please look for campsites in Denmark that allow dogs, because we bring ours. "
        "They must have showers. We can spend up to 30 euros a night. No rush.\n\nBest regards"
    )
    assert (brief.subject, brief.place) == ("campsites", "Denmark")
    assert demands(brief) == "feature(allow dogs); feature(showers); range(price (spend) at most 30 EUR/night)"


def test_a_bare_phrase_gives_criteria_and_what_is_left_over():
    found = read_criteria("under €200k in Getafe, cheapest 5, blah", LEXICON, read("plots"))
    assert found.criteria == (
        Range(field="price", high=200_000, high_inclusive=False, unit="EUR"),
        Place(name="Getafe"),
    )
    assert ([(each.field, each.best) for each in found.preferences], found.count) == ([("price", "lowest")], 5)
    assert found.leftover == ("blah",)
