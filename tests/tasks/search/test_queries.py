import pytest

from bot.language.brief import Brief
from bot.language.lexicon import fold, load_lexicon
from bot.tasks.search.queries import SearchQuery, queries_for

LEXICON = load_lexicon()


def texts(subject, place=None):
    return [query.text for query in queries_for(Brief(subject=subject, place=place), LEXICON)]


@pytest.mark.parametrize("place", [None, "Madrid", "Poland", "Austin, TX", "remote", "Vale do Inventado", "Europe"])
@pytest.mark.parametrize("subject", ["plots for sale", "nursing jobs", "kilns", "Gebrauchtwagen", "участки"])
def test_there_are_many_different_queries_in_a_fixed_order(subject, place):
    found = texts(subject, place)
    assert 60 <= len(set(map(fold, found))) == len(found) <= 150
    assert found[0] == f"{subject} {place or ''}".strip()
    assert found == texts(subject, place)


def test_the_places_own_language_and_name_come_second():
    queries = queries_for(Brief(subject="flats to rent", place="Munich"), LEXICON)
    assert queries[:2] == [SearchQuery("flats to rent Munich", "en"), SearchQuery("Wohnung mieten München", "de-DE")]
    assert texts("used cars", "Spain")[1] == "coche de segunda mano España"


def test_early_queries_reach_into_the_towns_of_the_place():
    early = " ".join(texts("plots for sale", "Madrid")[:20])
    assert "Móstoles" in early
    assert "Carabanchel" not in early  # a district, which the city's own sites cover


def test_every_query_keeps_what_narrows_the_subject():
    assert {"python" in fold(text) for text in texts("Python jobs", "Berlin")} == {True}
    assert {"kilns" in text for text in texts("kilns", "Italy")} == {True}


def test_each_of_several_places_is_searched_alone():
    early = texts("nursing jobs", "Leeds or York")[:12]
    assert any(text.endswith(" Leeds") for text in early)
    assert any(text.endswith(" York") and "Leeds" not in text for text in early)
