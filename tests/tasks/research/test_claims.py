"""The checks on a model's claims, and on passages that repeat or contradict each other."""

import random

import pytest

from bot.language.lexicon import load_lexicon
from bot.language.research.prose import research_words, tidy
from bot.model.faults import BadReply
from bot.model.prompts.claims import Passage, SectionDraft, checked
from bot.tasks.research.comparison import clashes, distinct
from storage.tables.research import Article, Finding
from tests.tasks.research.library import claim, draft

LEXICON = load_lexicon()
STOCK = research_words(LEXICON, "en")
DOUBT = "It is not true that the scheme is a failure, says the Energy Office."
SALES = "Sales rose by 20 to 30 percent in 2024, to 3.5 million units at €1,200 each."
PASSAGES = [
    Passage(1, "A report (a.example)", f"{DOUBT} {SALES} Dr. Who’s “long view” is that three makers lead.", "en"),
    Passage(2, "Un informe (b.example)", "La instalación cuesta 9.000 € de media.", "es"),
]


def kept(text, words, passage=1):
    try:
        writing = checked("heat pump sales", PASSAGES, LEXICON, SectionDraft(**draft(claim(text, passage, words))))
    except BadReply:
        return None
    return writing.statements[0].supports[0].quote


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Sales rose by 20% to 30% in 2024.", True),
        ("Sales reached 3.5 million units, at 1200 euros each.", True),
        ("One count has sales up by 20 to 30 percent.", True),
        ("Sales rose by a third.", False),
        ("Sales rose by 25 percent.", False),
        ("Sales rose in 2023.", False),
        ("Sales rose to 3.5 billion units.", False),
        ("Sales rose to four million units.", False),
        ("Sales doubled in 2024.", False),
        ("Sales rose at $1,200 each.", False),
        ("Sales rose by -20 percent.", False),
        ("Sales of three makers rose.", False),  # in the passage, but not in the quote
        ("Sales rose in 2024, according to Eurostat.", False),
        ("Sales rose in 2024, see sales.example.", False),
        ("Sales rose in a “historic boom” in 2024.", False),
        ("Demand went up sharply that year.", True),
    ],
)
def test_a_claim_needs_its_numbers_and_names_from_its_quote(text, holds):
    assert kept(text, "sales rose by 20 to 30 percent") == (SALES if holds else None)


def test_a_quote_is_shown_as_its_page_s_whole_sentences():
    assert kept("The scheme is a failure.", "the scheme is a FAILURE") == DOUBT
    assert kept("Three makers lead.", 'Who\'s "long view" is').startswith("Dr. Who’s “long view”")
    assert kept("Installation costs €9,000 on average.", "La instalacion cuesta", passage=2)
    assert not kept("Installation costs €9 on average.", "La instalacion cuesta", passage=2)
    assert not kept("Sales rose.", "Sales") and not kept("Sales rose.", SALES, passage=2)


@pytest.mark.parametrize(
    ("other", "repeats", "differs"),
    [
        ("A typical heat pump installation costs about €9,000, before any grants.", True, False),
        ("A typical heat pump installation costs €14,000 before grants.", False, True),
        ("A typical heat pump installation costs €8,000 to €12,000 before grants.", False, False),
        ("A typical heat pump installation costs $14,000 before grants.", False, False),
        ("A typical heat pump installation does not cost €9,000 before grants.", False, True),
        ("Running a heat pump for a year takes €700 of electricity.", False, False),
    ],
)
def test_passages_that_repeat_or_contradict_each_other(other, repeats, differs):
    quotes = ["A typical heat pump installation costs €9,000 before grants.", other]
    findings = [Finding(article_id=number, quote=quote, score=1) for number, quote in enumerate(quotes)]
    articles = {number: Article(site=f"{number}.example") for number in (0, 1)}
    assert len(distinct(findings, articles, STOCK, 5)) == 2 - repeats
    assert len(clashes(findings, articles, STOCK.terms("heat pumps"), STOCK)) == differs


def test_any_quote_that_is_kept_is_in_its_passage():
    chance = random.Random(7)
    pieces = [
        "Heat pumps work well",
        "No. 5",
        "e.g. here",
        "3.5",
        ".",
        "!",
        "?",
        " ",
        " ",
        "“",
        "”",
        "热泵。",
        "\x00",
        "A",
    ]
    for _ in range(300):
        text = tidy("".join(chance.choices(pieces, k=chance.randint(1, 25))))
        assert "".join(STOCK.sentences(text)).replace(" ", "") == text.replace(" ", "")
        start = chance.randrange(len(text) + 1)
        made = SectionDraft(**draft(claim("Heat pumps work well.", 1, text[start : start + 40])))
        try:
            writing = checked("heat pumps", [Passage(1, "", text, "en")], LEXICON, made)
        except BadReply:
            continue
        assert writing.statements[0].supports[0].quote in text
