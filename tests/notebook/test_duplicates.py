import random
from itertools import combinations

import pytest

from bot.extraction.page import Cell, Record
from bot.language.lexicon import load_lexicon
from bot.notebook.duplicates import marks, same_item

LEXICON = load_lexicon()
PLOT = {"title": "Plot in Pinto", "price": (185_000, "EUR"), "area": (12_000, "m2"), "location": "Pinto, Madrid"}
JOB = {"title": "Data Engineer", "salary": (72_500, "EUR"), "company": "Acme Robotics GmbH", "location": "Munich"}
CAR = {"title": "Škoda Octavia 2.0 TDI", "price": (14_900, "EUR"), "mileage": (80_467, "km"), "year": (2019, None)}
COURSE = {"title": "Spanish course", "price": (240, "EUR"), "provider": "Casa Lingua", "date": "3 March 2027"}


def record(values):
    cells = {name: value if isinstance(value, tuple) else (value,) for name, value in values.items() if value}
    return Record({name: Cell(value, str(value), *rest) for name, (value, *rest) in cells.items()})


def same(one, other, same_language=True):
    a, b = record(one), record(other)
    answer = same_item(a, b, LEXICON, same_language=same_language)
    assert answer == same_item(b, a, LEXICON, same_language=same_language)
    mine, theirs = marks(a, LEXICON), marks(b, LEXICON)
    assert not answer or (mine.sure & theirs.sure if mine.lead == theirs.lead else mine.all & theirs.all)
    return answer


@pytest.mark.parametrize(
    ("item", "changes", "same_language"),
    [
        (PLOT, {"title": "Terreno en venta en Pinto", "area": (1.2, "ha")}, False),
        (PLOT, {"title": "Baugrundstück", "area": (2.97, "acre"), "location": "Pinto"}, False),
        (PLOT, {"title": "Rare chance: level land with a well", "location": "28320 Pinto (Madrid), Spain"}, True),
        (PLOT, {"location": "Calle Mayor 3, Pinto", "seller": "Another agency", "sku": "A-17"}, True),
        (JOB, {"title": "Data Engineer (m/w/d)", "company": "ACME Robotics", "location": "München"}, False),
        (JOB, {"title": "Ingeniero de datos", "location": "Múnich, Alemania"}, False),
        (JOB, {"salary": None, "date": "12 May"}, True),
        (CAR, {"title": "Skoda Octavia estate, one owner", "mileage": (50_000, "mi")}, False),
        (COURSE, {"title": "Curso de español", "date": "03.03.2027"}, False),
    ],
)
def test_one_item_on_two_sites(item, changes, same_language):
    assert same(item, item | changes, same_language)


@pytest.mark.parametrize("same_language", [True, False])
@pytest.mark.parametrize(
    ("item", "changes"),
    [
        (PLOT, {"area": (12_100, "m2")}),
        (PLOT, {"area": (1.25, "ha")}),
        (PLOT, {"price": (185_500, "EUR")}),
        (PLOT, {"price": (185_000, "GBP")}),
        (PLOT, {"location": "Parla, Madrid"}),
        (PLOT, {"title": "Warehouse in Pinto"}),
        (PLOT | {"title": "Plot for sale"}, {"title": "Plot for rent"}),
        (JOB, {"salary": (74_000, "EUR")}),
        (JOB, {"location": "Hamburg"}),
        (JOB, {"company": "Acme Foods GmbH"}),
        (JOB, {"title": "Senior Data Engineer"}),
        (JOB, {"title": "Data Analyst"}),
        (CAR, {"year": (2020, None)}),
        (CAR, {"title": "Audi A4"}),
        (CAR | {"fuel": "Diesel"}, {"fuel": "Petrol"}),
        (COURSE, {"date": "7 April 2027"}),
        (COURSE, {"title": "French course"}),
    ],
)
def test_look_alikes_stay_apart(item, changes, same_language):
    assert not same(item, item | changes, same_language)


@pytest.mark.parametrize(
    "item",
    [
        {},
        {"title": "Plot in Pinto", "location": "Pinto"},
        PLOT | {"area": None},
        PLOT | {"price": None},
        JOB | {"company": None},
        {"title": "Flat", "price": (1200, "EUR"), "bedrooms": (2, None), "location": "Porto"},
    ],
)
def test_too_little_to_tell(item):
    assert not same(item, item)


def test_a_chassis_number_is_enough():
    car = {"title": "Octavia", "sku": "TMBJJ7NE8K0123456"}
    assert same(car, car | {"title": "Škoda", "price": (9000, "EUR")})


def test_a_repost_is_found_in_any_unit_and_nothing_else_is():
    rng = random.Random(1)
    plots = []
    for size in rng.sample(range(5000, 90_000, 100), 40):
        plot = PLOT | {"price": (rng.choice([90_000, 120_000]), "EUR"), "area": (size, "m2")}
        plots.append(plot)
        for area in ((size / 1e4, "ha"), (round(size / 4046.8564, 2), "acre"), (round(size / 0.09290304), "ft2")):
            assert same(plot, plot | {"title": "Parcela", "area": area}, same_language=False), area
    assert not any(same(*pair) for pair in combinations(plots, 2))


def test_a_site_may_leave_out_any_one_fact():
    car = CAR | {"location": "Lyon", "power": (110, "kW"), "doors": (5, None)}
    for mine, theirs in combinations(sorted(car.keys() - {"title"}), 2):
        assert same(car | {mine: None}, car | {theirs: None}), (mine, theirs)


def test_a_cards_unlabelled_sum_must_agree_with_one_that_the_other_site_labels():
    card = JOB | {"salary": None, "price": JOB["salary"]}
    assert same(card, JOB | {"bonus": (3000, "EUR")})
    assert not same(card, JOB | {"salary": (91_000, "EUR"), "bonus": (3000, "EUR")})
