import random

import pytest

from bot.language.lexicon import load_lexicon
from bot.language.quantities.amounts import find_quantities, unit_named
from bot.language.quantities.forms import QuantityForms
from bot.language.quantities.numerals import numeral_value
from bot.language.quantities.units import convert, convert_rate, format_quantity

LEXICON = load_lexicon()


def read(text, language=None):
    return [(found.value, found.unit) for found in find_quantities(text, LEXICON, language)]


@pytest.mark.parametrize("language", ["es", None])
def test_a_spanish_page_is_read_in_its_own_notation(language):
    assert read("1.250.000 €", language) == [(1_250_000, "EUR")]
    assert read("12.500 m²", language) == [(12_500, "m2")]
    assert convert(*read("1,2 ha", language)[0], "m2") == 12_000


@pytest.mark.parametrize(
    ("text", "language", "value", "unit"),
    [
        ("$1.2M", "en", 1_200_000, "$"),
        ("€70k", None, 70_000, "EUR"),
        ("1,2 Mio. €", "de", 1_200_000, "EUR"),
        ("12 MEUR", None, 12_000_000, "EUR"),
        ("CHF 1'250'000.–", None, 1_250_000, "CHF"),
        ("1 234,56 €", "fr", 1234.56, "EUR"),
        ("₹12,34,567", None, 1_234_567, "INR"),
        ("$20 CAD", "en", 20, "CAD"),
        ("R12,750", None, 12_750, "ZAR"),
        ("-5 €", None, -5, "EUR"),
        ("24€ 90", None, 24.9, "EUR"),
        ("24, 90 €", None, 24.9, "EUR"),
        ("24⁹⁰ €", None, 24.9, "EUR"),
        ("1.250.000 €¹", "es", 1_250_000, "EUR"),
        ("twelve dollars and forty cents", "en", 12.4, "$"),
        ("zweihunderttausend Euro", "de", 200_000, "EUR"),
        ("medio millón de euros", "es", 500_000, "EUR"),
        ("half an acre", "en", 0.5, "acre"),
        ("2½ acres", None, 2.5, "acre"),
        ("3 1/4 miles", "en", 3.25, "mi"),
        ("5 ft 6 in", None, 5.5, "ft"),
        ("12,345 ha", "es", 12.345, "ha"),
        ("12,345 ha", "en", 12_345, "ha"),
        ("1,250 m²", "es", 1250, "m2"),
        ("450 Sq. Yards", None, 450, "yd2"),
        ("120 (m²)", None, 120, "m2"),
        ("12 m", None, 12, "m"),
        ("150 CV", None, 150, "hp"),
        ("1 000 GB", None, 1000, "GB"),
    ],
)
def test_one_quantity(text, language, value, unit):
    assert read(text, language) == [(value, unit)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50-70k €", [(50_000, "EUR"), (70_000, "EUR")]),
        ("between 2 and 3 ha", [(2, "ha"), (3, "ha")]),
        ("35 min, or 50,000 min", [(35, "minute"), (50_000, None)]),
        ("under 900 min 2 beds", [(900, None), (2, None)]),
        ("Golf 2018 - 9,500 €", [(2018, None), (9500, "EUR")]),
        ("2018 €9,500", [(2018, None), (9500, "EUR")]),
        ("250.000 € 120 m²", [(250_000, "EUR"), (120, "m2")]),
        ("Plot 7, 95 €", [(7, None), (95, "EUR")]),
        ("iPhone 13 128 GB", [(13, None), (128, "GB")]),
        ("110 kW (150 PS)", [(110, "kW"), (150, "hp")]),
    ],
)
def test_neighbours_share_a_unit_only_in_a_range(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text", ["Price on request", "A consultar", "12.03.2024", "2024-03-12 10:30", "Audi R8", "320d", "²Preis", ""]
)
def test_dates_codes_and_footnotes_are_not_quantities(text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "per"),
    [("900 €/mes", "month"), ("£1,200 pcm", "month"), ("45 €/m²", "m2"), ("70.000 € brutto im Jahr", "year")],
)
def test_rates(text, per):
    assert [found.per for found in find_quantities(text, LEXICON)] == [per]


def test_a_heading_names_a_unit_only_if_it_is_nothing_else():
    assert unit_named("€/month", LEXICON) == ("EUR", "month")
    assert unit_named("km driven", LEXICON) is None


@pytest.mark.parametrize("numeral", ["1.2.3", "1,234.567,8", "9" * 30, "2of", ""])
def test_a_malformed_numeral_has_no_value(numeral):
    assert numeral_value(numeral) is None


def test_currencies_are_never_exchanged():
    assert convert(5, "EUR", "GBP") is None
    assert convert(5, "$", "EUR") is None
    assert convert(5, "$", "CAD") == 5


def test_conversion_has_no_binary_noise():
    assert convert(1.1, "ha", "m2") == 11_000


def test_months_convert_to_years_and_hours_do_not():
    assert convert_rate(1000, "month", "year") == 12_000
    assert convert_rate(20, "hour", "year") is None


@pytest.mark.parametrize(("group", "mark"), [(",", "."), (".", ","), (" ", ","), ("\u202f", ","), ("'", ".")])
def test_any_price_is_read_back_from_any_notation(group, mark):
    rng = random.Random(1)
    for _ in range(200):
        whole, cents = rng.randrange(1, 10 ** rng.randint(1, 9)), rng.choice([None, rng.randrange(100)])
        numeral = f"{whole:,}".replace(",", group) + ("" if cents is None else f"{mark}{cents:02}")
        text = rng.choice(["{} €", "€{}", "EUR {}", "Price: {} euros."]).format(numeral)
        assert read(text) == [(float(f"{whole}.{cents or 0:02}"), "EUR")], text


def test_a_formatted_quantity_is_read_back():
    rng = random.Random(2)
    for _ in range(200):
        value = rng.randrange(1, 10**8) / 100
        unit = rng.choice(["m2", "ha", "acre", "km", "kg", "EUR", "$", "kW", "month"])
        assert read(format_quantity(value, unit), "en") == [(value, unit)]


def test_quantities_in_any_text_are_in_order_and_apart():
    rng = random.Random(3)
    pieces = [*"0159.,-/:+€$'\"()½²³٣ \n", "000", "m", "k", "ha", "one", "a", "and", "mil", "EUR", "in", "x", "\xad"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        end = 0
        for found in find_quantities(text, LEXICON, rng.choice([None, "en", "es", "de"])):
            assert end <= found.start < found.end <= len(text), text
            end = found.end


def test_an_amount_read_by_its_form_is_what_a_full_scan_finds():
    chance = random.Random(0)
    leads = ["", "€", "$", "EUR ", "from £", "-", "Plot ", "A", "R", "five dollars and ", "ca. ", "1 to ", "(", "."]
    tails = ["", " €", "k", "M", " m2", " m²", " ha", " Mio. €", ",- €", " €/m2", " a month", " million of euros", "½"]
    tails += ["²³ €", " cents", " dozen", "rd", "%", " ft", '"', " lakh", "/2", " m2,5", " of euros", "."]
    for language in (None, "en", "de"):
        forms = QuantityForms(LEXICON, language)
        for _ in range(800):
            shape = chance.choice(
                ["#", "##", "####", "#.###", "#,###", "#,##", "###.###,##", "######", "#.#.#", "#,,#"]
            )
            numeral = "".join(chance.choice("0123456789") if sign == "#" else sign for sign in shape)
            text = chance.choice(leads) + numeral + chance.choice(tails)
            assert forms.find(text) == find_quantities(text, LEXICON, language), text
