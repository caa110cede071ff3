"""When two sites' records are one organisation, event or programme."""

import pytest

from bot.extraction.page import Cell, Record
from bot.language.lexicon import load_lexicon
from bot.notebook.duplicates import marks, same_item


def record(title, **values):
    kinds = {"date": "date", "deadline": "date"}
    return Record(
        {key: Cell(value, str(value), kind=kinds.get(key)) for key, value in ({"title": title} | values).items()}
    )


SITE, PHONE = "https://kiva.example/", "0113 496 0001"


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (
            record("Kiva Ltd", website=SITE, founded=1998.0),
            record("Kiva Pumps", website="www.kiva.example", founded=1999.0),
            True,
        ),
        (record("Kiva Pumps", phone=PHONE), record("KIVA Pumps", phone="+44 113 496 0001"), True),
        (record("Kiva Pumps", town="München"), record("Kiva Pumps GmbH", town="Munich"), True),
        (record("Ana Vale", website=SITE, phone=PHONE), record("Kiva Pumps", website=SITE, phone=PHONE), True),
        (record("Kiva Pumps", town="Leeds"), record("Kiva Pumps", town="York"), False),
        (record("Kiva Pumps", town="Leeds", website=SITE), record("Kiva Pumps", town="York", website=SITE), False),
        (
            record("Kiva Pumps", town="Leeds", website=SITE),
            record("Kiva Pumps", town="Leeds", website="kiva.test"),
            False,
        ),
        (record("Kiva Pumps", phone=PHONE), record("Orbe Glass", phone=PHONE), False),
        (record("Kiva", website="https://kiva.github.io"), record("Kiva", website="https://orbe.github.io"), False),
        (record("PumpCon 2031", website=SITE), record("PumpCon", website=SITE, date="2031-05-07"), True),
        (record("PumpCon 2031", website=SITE), record("PumpCon", website=SITE, date="2030-05-07"), False),
        (
            record("Soil Grant", website=SITE, phone=PHONE, deadline="2031-01-01"),
            record("Water Grant", website=SITE, phone=PHONE),
            False,
        ),
        (record("Flat", price=900.0, phone=PHONE), record("Flat", price=950.0, phone=PHONE), False),
    ],
)
def test_one_row_a_thing(one, other, is_same):
    lexicon = load_lexicon()
    assert same_item(one, other, lexicon, same_language=True) is is_same
    assert same_item(other, one, lexicon, same_language=True) is is_same
    assert not is_same or not marks(one, lexicon).all.isdisjoint(marks(other, lexicon).all)
