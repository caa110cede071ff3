from importlib import import_module

import pytest

from bot.notebook.query.views import View, describe

migration = import_module("storage.migrations.versions.0014_view_criteria")


@pytest.mark.parametrize(
    ("field", "test", "value", "described"),
    [
        ("price", "under", "200,000 EUR", "price under 200,000 EUR"),
        ("price", "at_most", "€200k", "price at most 200,000 EUR"),
        ("price", "over", "$5,000", "price over $5,000"),
        ("price", "at_least", "900 EUR/month", "price at least 900 EUR/month"),
        ("area", "at_least", "1.9 m²", "area at least 1.9 m²"),
        ("price_per_area", "under", "4 EUR/m²", "price per area under 4 EUR/m²"),
        ("bedrooms", "equals", "3", "bedrooms 3"),
        ("deadline", "before", "2027-01-15", "deadline 14 January 2027 or earlier"),
        ("date", "at_least", "2027-02-03", "date 3 February 2027 or later"),
        ("company", "equals", "Acme", "company has “Acme”"),
        ("words", "lacks", "auction", "not mentioning “auction”"),
        ("phone", "given", "", "with phone"),
        ("price", "missing", "", "with no price"),
        ("location", "outside", "near Getafe", "not near Getafe"),
        ("price", "under", "a fortune", "price under a fortune"),
    ],
)
def test_each_released_filter_becomes_a_criterion(field, test, value, described):
    view = View.model_validate({"filters": [migration._criterion(field, test, value)]})
    assert describe(view) == f"matches, {described}"
