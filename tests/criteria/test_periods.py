import pytest

from tests.criteria.rows import UNSURE, YES, Outcome, table

# Today is Wednesday, 10 March 2027.
FAIRS = table("""
    Fair | Dates | Entries close | First held
    Apple Fair | 7–9 May 2027 | 1 April 2027 | 1962
    Bread Fair | 14 February 2027 | 10 January 2027 | 1999
    Cloth Fair | 30 December 2026 – 2 January 2027 | 10 March 2027 | 1890
    Drum Fair | June 2025 | rolling | 2004
    Eel Fair | to be announced | closed | 1975
""")


@pytest.mark.parametrize(
    ("wanted", "matches", "unsure"),
    [
        ("fairs in 2027", "AB", "E"),
        ("fairs in May", "A", "E"),
        ("fairs on Sunday", "B", "DE"),
        ("upcoming fairs", "A", "E"),
        ("fairs in the last 3 months", "BC", "E"),
        ("fairs since 15 June 2025", "ABC", "DE"),
        ("fairs that are still open", "ACD", ""),
        ("fairs first held before 1975", "AC", ""),
        ("fairs first held in the 1990s", "B", ""),
    ],
)
def test_dates_years_months_and_weekdays(wanted, matches, unsure):
    outcome = Outcome(wanted, FAIRS)
    assert "".join(sorted(name[0] for name in outcome.having(YES))) == matches
    assert "".join(sorted(name[0] for name in outcome.having(UNSURE))) == unsure


def test_the_day_that_a_row_stands_under_is_its_date():
    def day(name, talks):
        rows = "".join(f"<tr><td>{talk}</td><td>Hall {n}</td></tr>" for n, talk in enumerate(talks))
        return f"<h2>{name}</h2><table><tr><th>Talk</th><th>Room</th></tr>{rows}</table>"

    page = f"<h1>Programme</h1>{day('Saturday', ['Ants', 'Bees', 'Crabs'])}{day('Sunday', ['Deer', 'Eels', 'Frogs'])}"
    assert Outcome("talks on Sunday", page).having(YES) == ["Deer", "Eels", "Frogs"]
