"""Lists of publications, as lines of a bibliography or as cards."""

import pytest

from tests.extraction.reading import column, records

WORKS = [
    ("Moss growth on northern walls", "Wall Studies", 2019),
    ("A survey of lichen in old orchards", "Orchard Letters", 2020),
    ("Why ferns return to quarries", "Journal of Stone", 2021),
    ("Counting liverworts by hand", "Wall Studies", 2022),
]
STYLES = {
    "author and year": "Reed, A., & Okafor, T. ({2}). {0}. <i>{1}</i>, 12(3), 45–67.",
    "numbered": "A. Reed and T. Okafor, “{0},” in {1}, vol. 12, pp. 45–67, {2}.",
    "medical": "Reed A, Okafor T. {0}. {1}. {2};12(3):45-67.",
}


def works(rows):
    return list(zip(column(rows, "title"), column(rows, "journal"), column(rows, "year"), strict=True))


@pytest.mark.parametrize("style", STYLES)
def test_a_citation_gives_its_title_journal_and_year(style):
    rows = records("<ol>" + "".join(f"<li>{STYLES[style].format(*work)}</li>" for work in WORKS) + "</ol>")
    assert works(rows) == WORKS
    assert all("Okafor" in authors for authors in column(rows, "author"))


def test_the_words_after_a_cards_authors_are_its_journal():
    card = '<li><h3><a href="/p/{2}">{0}</a></h3><div>Ann Reed, van Oort T</div><div>{1}</div><div>{2}</div></li>'
    assert works(records("<ul>" + "".join(card.format(*work) for work in WORKS) + "</ul>")) == WORKS
