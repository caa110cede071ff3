import pytest

from bot.criteria.features import find_feature
from tests.criteria.rows import LEXICON


@pytest.mark.parametrize(
    ("feature", "text", "answer"),
    [
        ("lift", "A bright flat in a building with a lift.", "yes"),
        ("lift", "The block has an elevator", "yes"),
        ("lift", "Lift: No", "no"),
        ("lift", "Lift: yes", "yes"),
        ("lift", "Third floor, without a lift", "no"),
        ("lift", "With a lift, no pets", "yes"),
        ("lift", "No pets, with a lift", "yes"),
        ("lift", "No balcony or lift.", "no"),
        ("lift", "There isn't a lift.", "no"),
        ("lift", "A lift is planned.", None),
        ("lift", "Piso sin ascensor", "no"),
        ("lift", "Wohnung mit Aufzug", "yes"),
        ("parking", "No parking", "no"),
        ("parking", "Free parking behind the shop", "yes"),
        ("parking", "Parking is not available", "no"),
        ("parking", "Parking nearby", None),
        ("pool", "Five minutes from the sea, near the pool", None),
        ("pool", "A pool near the terrace", "yes"),
        ("pool", "A short walk to the Liverpool road", None),
        ("pets allowed", "Pets are welcome.", "yes"),
        ("pets allowed", "Sorry, no pets.", "no"),
        ("pets allowed", "Pets are not allowed.", "no"),
        ("pets allowed", "Se admiten mascotas", "yes"),
        ("pets allowed", "Pets prohibited", "no"),
        ("pets allowed", "A pet-free house", "no"),
        ("offer internships", "We offer a summer internship.", "yes"),
        ("take cards", "We do not accept cards.", "no"),
        ("take cards", "Do you take cards? Yes, all of them.", "yes"),
        ("take cards", "Do you take cards? No, only cash.", "no"),
        ("take cards", "Do you take cards? Ask at the desk.", None),
        ("in stock", "Out of stock", "no"),
        ("in stock", "Two left in stock", "yes"),
        ("in service", "Taken out of service in May.", "no"),
        ("on duty", "She is off duty.", "no"),
        ("oak", "Made out of oak.", "yes"),
        ("live music", "Live music every Friday", "yes"),
        ("live music", "We live above the shop. Music is our hobby.", None),
        ("ground floor", "On the ground floor.", "yes"),
        ("ground floor", "On the third floor.", "no"),
        ("ground floor", "Oak floors throughout.", None),
        ("sauna", "There is a sauna. There is no sauna in the annexe.", None),
    ],
)
def test_denial_and_nearness_are_no_yes(feature, text, answer):
    cell = find_feature(feature, text, LEXICON)
    assert (cell and cell.value) == answer
    assert cell is None or cell.text in text
