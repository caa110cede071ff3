import random

import pytest

from bot.extraction.page import Cell
from bot.language.brief import Brief
from bot.language.criteria import Range
from bot.tasks.brief_fit import BriefMatcher
from tests.criteria.rows import LEXICON, NO, UNSURE, YES, amount, record, verdict

PLOTS = Brief(subject="land plots on sale", place="Madrid", criteria=(Range(field="area", low=10_000, unit="m2"),))


def limited(cell, **limit):
    brief = Brief(subject="", criteria=(Range(**limit),))
    return verdict(brief, record("Thing", **{limit["field"]: cell}))


@pytest.mark.parametrize(
    ("subject", "title", "status"),
    [
        ("land plots for sale", "Finca rústica con pozo", YES),
        ("land plots for sale", "Sonniges Hanggrundstück", YES),
        ("land plots for sale", "Terrain à bâtir", YES),
        ("land plots for sale", "Bouwkavel te koop", YES),
        ("land plots for sale", "House plot with planning permission", YES),
        ("land plots for sale", "Parcela con casa de aperos", YES),
        ("land plots for sale", "Chalet con parcela de 12.000 m²", NO),
        ("land plots for sale", "Einfamilienhaus mit großem Grundstück", NO),
        ("land plots for sale", "Plaza de garaje", NO),
        ("land plots for sale", "Land Rover Defender", UNSURE),
        ("land plots for sale", "Terreno en alquiler", NO),
        ("land plots for sale", "Terreno en venta o alquiler", YES),
        ("land plots for sale", "Se busca terreno", NO),
        ("land plots for sale", "SOLD: building plot", NO),
        ("land plots for sale", "Property in the hills", UNSURE),
        ("land plots for sale", "Ref. 4471", UNSURE),
        ("building plots", "Terreno rústico", NO),
        ("building plots", "Terreno", UNSURE),
        ("terrenos", "Farmland", YES),
        ("flats to rent", "3-Zimmer-Wohnung mit Garage", YES),
        ("flats to rent", "2-Zi. Altbauwohnung", YES),
        ("flats to rent", "Studio apartment", YES),
        ("flats to rent", "Ático con terraza", YES),
        ("flats to rent", "Room in a shared flat", NO),
        ("flats to rent", "Habitación en piso compartido", NO),
        ("flats to rent", "WG-Zimmer", NO),
        ("flats to rent", "Piso en venta", NO),
        ("flats to rent", "Wohnung zu verkaufen", NO),
        ("flats to rent", "Nachmieter für schöne Wohnung ab August gesucht", YES),
        ("flats to rent", "Wohnung gesucht", NO),
        ("flats for sale", "Kapitalanlage Holthausen: vermietete Wohnung", YES),
        ("houses or flats", "Reihenhaus", YES),
        ("houses, flats and plots", "Piso", YES),
        ("houses or flats", "Office", NO),
        ("homes", "Villa with sea views", YES),
        ("furnished flats", "Piso amueblado", YES),
        ("furnished flats", "Piso no amueblado", NO),
        ("used cars", "Škoda Octavia 2.0 TDI", YES),
        ("used cars", "Gebrauchtwagen Opel Astra", YES),
        ("used cars", "Brand new Toyota Yaris", NO),
        ("used cars", "Ford Transit panel van", NO),
        ("used cars", "Car trailer", NO),
        ("used cars", "Remolque para coche", NO),
        ("used cars", "Winterreifen für BMW", NO),
        ("electric cars", "Tesla Model 3", YES),
        ("electric cars", "Elektroauto Renault Zoe", YES),
        ("electric cars", "VW Golf Diesel", NO),
        ("electric cars", "VW Golf", UNSURE),
        ("Volkswagen Golf", "VW Golf 1.5 TSI", YES),
        ("Volkswagen Golf", "Audi A3", NO),
        ("Toyota Corolla cars", "Toyota Yaris", NO),
        ("iPhone 15", "Apple iPhone 15 128GB", YES),
        ("iPhone 15", "iPhone 13 mini", NO),
        ("iPhone 15", "Funda para iPhone 15", NO),
        ("electric bikes", "Bicicleta eléctrica de montaña", YES),
        ("e-bikes", "Elektrofahrrad", YES),
        ("e-bikes", "Electric scooter", NO),
        ("sailing boats", "Velero de 12 metros", YES),
        ("sailboats", "Segelyacht Hanse 388", YES),
        ("sailboats", "Motor yacht", NO),
        ("boat trailers", "Bootsanhänger", YES),
        ("boat trailers", "Sailing boat with trailer", NO),
        ("tractors", "John Deere 6120M", YES),
        ("tractors", "Mähdrescher Claas Lexion", NO),
        ("excavators", "Minibagger Kubota", YES),
        ("laptops", "Lenovo ThinkPad X1", YES),
        ("laptops", "Laptop charger", NO),
        ("horses", "Yegua PRE de 6 años", YES),
        ("horses", "Pferdeanhänger", NO),
        ("Python developer jobs", "Desarrolladora Python", YES),
        ("Python developer jobs", "Python-Entwickler (m/w/d)", YES),
        ("Python developer jobs", "Django Engineer", YES),
        ("Python developer jobs", "Staff nurse", NO),
        ("Python developer jobs", "Java Developer", NO),
        ("Python developer jobs", "Backend Developer", UNSURE),
        ("Python developer jobs", "Python course for beginners", NO),
        ("nursing jobs", "Gesundheits- und Krankenpflegerin", YES),
        ("nursing jobs", "Enfermera de quirófano", YES),
        ("nursing jobs", "Warehouse operative", NO),
        ("truck driver jobs", "LKW-Fahrer", YES),
        ("senior Java jobs", "Junior Java Developer", NO),
        ("Spanish courses", "Spanischkurs für Anfänger", YES),
        ("Spanish courses", "Curso de inglés", NO),
        ("sailing courses", "Curso de vela", YES),
        ("jazz concerts", "Concierto de jazz", YES),
        ("jazz concerts", "Rockkonzert", NO),
        ("beehives", "Cedar bee hive, national size", YES),
        ("kilns", "Top-loading kiln", YES),
        ("kilns", "Leather sofa", NO),
        ("kilns", "Brennofen", UNSURE),
        ("telescopes", "Telescopio reflector", YES),
        ("accordions", "Acordeón Hohner", YES),
        ("microscopes", "Mikroskop Zeiss", YES),
    ],
)
def test_the_title_against_the_subject(subject, title, status):
    assert verdict(Brief(subject=subject), record(title)).holds is status


@pytest.mark.parametrize(
    ("subject", "title", "listing", "status"),
    [
        ("plots", "Ref. 4471", "Terrenos en venta | Inmobiliaria Sol", YES),
        ("plots", "Ref. 4471", "Terrenos e inmuebles en venta", UNSURE),
        ("plots", "Ref. 4471", "Plots and houses", UNSURE),
        ("plots", "Ref. 4471", "Pisos en venta", NO),
        ("plots", "Piso luminoso", "Terrenos en venta", NO),
        ("flats for sale", "Piso luminoso", "Pisos en alquiler", NO),
        ("flats for sale", "Piso luminoso", "Pisos en venta y alquiler", UNSURE),
        ("sailboats", "Contessa 32", "Sailing boats for sale", YES),
        ("sailboats", "Contessa 32", "Boats for sale", UNSURE),
        ("Python jobs", "Backend Developer", "Python jobs", YES),
        ("Python jobs", "Backend Developer", "Python and Java jobs", UNSURE),
        ("Python jobs", "Recruiter", "Python jobs", NO),
        ("Python jobs", "Python for beginners", "Our courses", NO),
        ("Python courses", "Python for beginners", "Our courses", YES),
        ("jobs", "Warehouse supervisor", "Vacancies", YES),
        ("jobs", "Sofa", "Second-hand furniture", NO),
        ("kilns", "Nabertherm Top 60", "Kilns for sale", YES),
    ],
)
def test_a_listing_settles_only_what_it_is_limited_to(subject, title, listing, status):
    assert verdict(Brief(subject=subject), record(title), listing).holds is status


def test_fields_and_text_tell_what_the_title_does_not():
    electric = Brief(subject="electric cars")
    assert verdict(electric, record("Kia Niro", fuel="Eléctrico")).holds is YES
    assert verdict(electric, record("Kia Niro", fuel="Benzin")).reason == "it is listed as petrol, not electric"
    assert verdict(Brief(subject="plots"), record("Los Olivos", type="Parcela")).holds is YES
    python = Brief(subject="Python jobs")
    assert verdict(python, record("Backend Developer", "You will write Python.")).holds is YES
    assert verdict(python, record("Java Developer", "Some Python is a plus.")).holds is UNSURE


def test_a_monthly_price_is_a_rent():
    flat = record("Piso", price=amount(900, "EUR", "month"))
    assert verdict(Brief(subject="flats for sale"), flat).reason == "it is for rent, not for sale"
    assert verdict(Brief(subject="flats to rent"), record("Piso", price=amount(240_000, "EUR"))).holds is NO


def test_reasons_are_in_the_requests_unit():
    small = verdict(PLOTS, record("Terreno", location="Getafe", area=amount(0.8, "ha")))
    assert (small.holds, small.reason, small.on_subject) == (NO, "area 8,000 m² is under 10,000 m²", True)
    large = verdict(PLOTS, record("Terreno", location="Getafe", area=amount(1, "ha")))
    assert (large.holds, large.reason) == (YES, "Getafe is in Madrid; area 10,000 m²")


def test_a_failed_criterion_outweighs_a_missing_one():
    assert verdict(PLOTS, record("Terreno", location="Cuenca")).reason == "Cuenca is not in Madrid"
    assert verdict(PLOTS, record("Terreno")).reason == "no location is given; no area is given"


@pytest.mark.parametrize(
    ("cell", "limit", "status"),
    [
        (Cell("Price on request", "Price on request"), {"field": "price", "high": 500, "unit": "EUR"}, UNSURE),
        (amount(100, "GBP"), {"field": "price", "high": 500, "unit": "EUR"}, UNSURE),
        (amount(900, "GBP"), {"field": "price", "high": 500, "unit": "EUR"}, UNSURE),
        (amount(100, None), {"field": "price", "high": 500, "unit": "EUR"}, UNSURE),
        (amount(100, "$"), {"field": "price", "high": 500, "unit": "USD"}, YES),
        (amount(100, "GBP"), {"field": "price", "high": 500}, YES),
        (amount(500, "EUR"), {"field": "price", "high": 500, "unit": "EUR"}, YES),
        (amount(500, "EUR"), {"field": "price", "high": 500, "high_inclusive": False, "unit": "EUR"}, NO),
        (amount(40, "EUR", "m2"), {"field": "price", "high": 500, "unit": "EUR"}, UNSURE),
        (amount(300, "GBP", "week"), {"field": "price", "high": 1200, "unit": "GBP", "per": "month"}, NO),
        (amount(6000, "EUR", "month"), {"field": "salary", "low": 70_000, "unit": "EUR"}, YES),
        (amount(45, "EUR", "hour"), {"field": "salary", "low": 70_000, "unit": "EUR"}, UNSURE),
        (amount(3500, "EUR", "month"), {"field": "salary", "low": 3000, "unit": "EUR"}, YES),
        (amount(2500, "EUR", "month"), {"field": "salary", "low": 3000, "unit": "EUR"}, NO),
        (amount(40_000, "mi"), {"field": "mileage", "high": 60_000, "unit": "km"}, NO),
        (amount(2019, None), {"field": "year", "low": 2018, "high": 2020}, YES),
    ],
)
def test_numbers(cell, limit, status):
    assert limited(cell, **limit).holds is status


def test_the_unit_of_a_page_never_changes_the_status():
    rng = random.Random(1)
    for _ in range(200):
        low = rng.randrange(100, 50_000, 100)
        size = rng.choice([low, low - 100, rng.randrange(100, 50_000, 100)])
        cells = amount(size, "m2"), amount(size / 1e4, "ha"), amount(size / 1e6, "km2")
        assert {limited(cell, field="area", low=low, unit="m2").holds for cell in cells} == {YES if size >= low else NO}


@pytest.mark.parametrize(
    ("place", "title", "location", "listing", "status"),
    [
        ("Madrid", "Plot", "Aldea Inventada", "Plots", UNSURE),
        ("Madrid", "Plot", "Aldea Inventada", "Plots in Madrid", YES),
        ("Madrid", "Plot", "Aldea Inventada", "Plots in Madrid and Toledo", UNSURE),
        ("Madrid", "Plot", "Illescas", "Plots in Madrid", NO),
        ("Madrid", "Plot in Getafe", None, "", YES),
        ("Madrid", "Plot in Illescas", None, "Plots in Madrid", NO),
        ("Madrid", "Plot 40 minutes from Madrid", None, "", UNSURE),
        ("Madrid", "Plot near Madrid", "Aldea Inventada", "", UNSURE),
        ("Madrid", "Plot", None, "", UNSURE),
        ("Munich", "Plot", "Garching", "Grundstücke in München", YES),
        ("Düsseldorf", "Plot", "40629 Grafenberg", "Grundstücke in Düsseldorf", YES),
        ("Düsseldorf", "Plot", "Grafenberg, Baden-Württemberg", "Grundstücke in Düsseldorf", NO),
        ("London", "Plot", "Thanet House, Kings Cross", "", UNSURE),
        ("anywhere", "Plot", None, "", YES),
        ("remote", "Plot", "Remote (EU)", "", YES),
        ("remote", "Plot", "Berlin", "", NO),
        ("Berlin or remote", "Plot", "Teletrabajo", "", YES),
        ("Berlin", "Plot", "Remote", "", UNSURE),
        ("Berlin", "Plot", "Anywhere", "", UNSURE),
    ],
)
def test_places(place, title, location, listing, status):
    item = record(title, location=location) if location else record(title)
    assert verdict(Brief(subject="plots", place=place), item, listing).holds is status


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Terrenos en Madrid /venta-terrenos/madrid/", "subject place listing"),
        ("Terrenos en Sevilla", "subject elsewhere listing"),
        ("Grundstücksangebote", "subject listing"),
        ("Terrenos en alquiler", "listing"),
        ("Inmuebles", "listing"),
        ("Comprar /comprar", "listing"),
        ("Pisos en Madrid", "place"),
        ("Aviso legal /aviso-legal", "boilerplate"),
        ("Sell your land", "subject listing boilerplate"),
        ("Blog: how to buy land /blog/how-to-buy-land", "subject listing boilerplate"),
        ("Recetas de verano", ""),
    ],
)
def test_fit(text, expected):
    fit = BriefMatcher(PLOTS, LEXICON).fit(text)
    flags = ("subject", "place", "elsewhere", "listing", "boilerplate")
    assert [flag for flag in flags if getattr(fit, flag)] == expected.split()


def test_careers_is_boilerplate_unless_jobs_are_sought():
    assert BriefMatcher(PLOTS, LEXICON).fit("Careers").boilerplate
    jobs = BriefMatcher(Brief(subject="Python jobs"), LEXICON)
    assert jobs.fit("Careers").subject
    assert not jobs.fit("Careers").boilerplate
    assert not jobs.fit("Nursing jobs").subject


def test_any_text_gets_a_verdict_with_a_reason():
    rng = random.Random(2)
    signs = "( ) , / - | . ² \x00 \ud800 🙂 İ ß 3 in or no near"
    pieces = [
        *signs.split(),
        "Madrid",
        "TX",
        "plot",
        "Haus",
        "jobs",
        "東京",
    ]

    def noise():
        return rng.choice([" ", ""]).join(rng.choices(pieces, k=rng.randrange(6)))

    for _ in range(300):
        brief = Brief.model_construct(subject=noise(), place=noise())
        assert verdict(brief, record(noise(), noise(), location=noise(), link=noise()), noise()).reason
        fit = BriefMatcher(brief, LEXICON).fit(noise())
        assert not (fit.place and fit.elsewhere)


@pytest.mark.parametrize(
    ("text", "status"), [("55 - 217 m²", UNSURE), ("55 bis 217 m²", UNSURE), ("55-58 m²", NO), ("55 m², 217 m²", NO)]
)
def test_a_range_that_reaches_the_limit_is_not_rejected(text, status):
    assert limited(Cell(55, text, "m2"), field="area", low=60, unit="m2").holds is status


@pytest.mark.parametrize(("text", "status"), [("21.5 %", YES), ("19 %", NO), ("19 % or 22 %", UNSURE), ("A", UNSURE)])
def test_a_column_of_the_users_own_is_judged_by_its_number(text, status):
    assert limited(Cell(text, text), field="efficiency", low=20).holds is status


@pytest.mark.parametrize(
    ("subject", "title", "listing", "status"),
    [
        ("flats for sale", "Bright flat", "Property", NO),
        ("flats for sale", "Bright flat", "Flats for sale", YES),
        ("flats for sale", "Flat for sale by auction", "Property", YES),
        ("plots for sale", "Small plot", "Property", YES),
    ],
)
def test_a_home_at_the_price_of_a_rent_is_for_rent(subject, title, listing, status):
    assert verdict(Brief(subject=subject), record(title, price=amount(1400, "EUR")), listing).holds is status


@pytest.mark.parametrize(("country", "status"), [("GB", NO), ("DE", UNSURE)])
def test_a_country_code_rules_out_an_unknown_address(country, status):
    item = record("Flat", location="Quillfeather Yard", country=country)
    assert verdict(Brief(subject="flats", place="Leipzig"), item).holds is status


def test_an_age_with_no_unit_is_in_years():
    assert [limited(amount(age, None), field="age", high=9, unit="year").holds for age in (8, 10)] == [YES, NO]


@pytest.mark.parametrize(("title", "status"), [("E-Klapprad", YES), ("E-Scooter", NO), ("Klapprad", UNSURE)])
def test_a_vehicle_with_an_e_is_electric(title, status):
    assert verdict(Brief(subject="electric bikes"), record(title), "Fahrräder").holds is status


@pytest.mark.parametrize(("title", "status"), [("Minibagger", YES), ("Miniexcavadora", YES), ("Bagger", UNSURE)])
def test_a_short_word_counts_at_the_front_of_a_kind(title, status):
    assert verdict(Brief(subject="mini excavators"), record(title)).holds is status


@pytest.mark.parametrize(
    ("title", "listing", "status"),
    [
        ("Building plot in Getafe", "Land and property for sale", NO),
        ("Old mill for sale", "Land and property", NO),
        ("Night nurse", "St Mary's Hospital", YES),
        ("Warehouse operative", "Jobs in logistics", YES),
    ],
)
def test_a_sum_that_was_read_as_a_salary_makes_no_job_of_a_plot(title, listing, status):
    item = record(title, salary=amount(120_000, "EUR"))
    assert verdict(Brief(subject="jobs"), item, listing).holds is status
