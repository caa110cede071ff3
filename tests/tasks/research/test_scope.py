"""Research keeps to the question's place, and shows where sources give different figures."""

import pytest

from bot.language.lexicon import load_lexicon
from bot.language.research.prose import research_words
from bot.tasks.research.comparison import clashes
from bot.tasks.research.passages import PassagePicker
from bot.tasks.research.texts import Text
from storage.tables.research import Article, Branch, Finding

HOME = "In Germany, the heat pump subsidy covers up to 55% of the bill for older houses."
CITY = "Owners in Hamburg get a further heat pump subsidy from the city's own bank."
ABROAD = "In France, the heat pump subsidy depends on the income of the household."
PEOPLE = "Dutch owners get their heat pump subsidy as a fixed sum for each model."
NOWHERE = "The heat pump subsidy is paid out once the installer has sent in the invoice."


def quoted(question, title, *paragraphs):
    branches = [Branch(id=1, title="Overview", queries="", cues="")]
    picker = PassagePicker(question, "en", branches, load_lexicon())
    return " ".join(pick.quote for pick in picker.picks(Text(title, list(paragraphs), "en"), is_given=True))


@pytest.mark.parametrize(
    "question", ["heat pump subsidies in Germany", "heat pump subsidies in germany", "German heat pump subsidies"]
)
def test_a_passage_about_another_country_is_left_out(question):
    found = quoted(question, "Heat pump subsidies", f"{HOME} {ABROAD} {NOWHERE}", CITY, PEOPLE)
    assert HOME in found and CITY in found
    assert not any(sentence in found for sentence in (ABROAD, NOWHERE, PEOPLE))


def test_a_passage_that_names_no_place_has_that_of_its_heading_or_its_page():
    def is_kept(title, *before):
        return NOWHERE in quoted("heat pump subsidies in Germany", title, *before, NOWHERE)

    assert is_kept("Heat pump subsidies") and is_kept("Heat pump subsidies in Europe", "France", ABROAD, "Germany")
    assert not is_kept("Heat pump subsidies in France")
    assert not is_kept("Heat pump subsidies", "Germany", HOME, "France")
    assert not is_kept("Heat pump subsidies", ABROAD)


@pytest.mark.parametrize(
    "question",
    [
        "heat pump subsidies",
        "heat pump subsidies in Europe",
        "heat pump subsidies in Germany and France",
        "heat pump subsidies in Germany and in other countries",
        "heat pump subsidies since the Paris Agreement",
    ],
)
def test_a_wider_question_keeps_it(question):
    assert ABROAD in quoted(question, "Heat pump subsidies", HOME, ABROAD)


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("The heat pump subsidy is 30%.", "The heat pump subsidy is 32%.", True),
        ("Makers sold 356,000 heat pumps in 2023.", "In 2023, makers sold roughly 410,000 heat pumps.", True),
        ("The grant covers 30% of the bill, up to €9,000.", "The grant covers 40% of the bill, up to €9,000.", True),
        ("The first heat pump was built in 1856.", "The first heat pump was built in 1857.", True),
        ("Makers sold 356,000 heat pumps in 2023.", "Makers sold 193,000 heat pumps in 2024.", False),
        ("Makers sold 356,000 heat pumps.", "Makers sold about 360,000 heat pumps.", False),
        ("A new heat pump costs €9,000 to fit in Spain.", "A new heat pump costs €15,000 to fit in Norway.", False),
    ],
)
def test_like_sentences_with_other_figures_disagree(one, other, differ):
    stock = research_words(load_lexicon(), "en")
    findings = [Finding(article_id=number, quote=quote) for number, quote in enumerate((one, other))]
    articles = {number: Article(site=f"{number}.example") for number in (0, 1)}
    assert len(clashes(findings, articles, stock.terms("heat pump subsidy"), stock)) == differ
