"""Orders to research, and how a question splits."""

import random
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from bot.language.lexicon import load_lexicon
from bot.language.plans.research import read_order
from bot.language.plans.words import words_of
from bot.language.research.prose import research_words
from bot.language.research.questions import NoQuestion, read_question, split_question

LEXICON = load_lexicon()
NOW = datetime(2027, 1, 13, 12, tzinfo=UTC)


def titles(text, most=6):
    brief = read_question(text, LEXICON)
    return [angle.title for angle in split_question(brief.subject, research_words(LEXICON, brief.language), most)]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Can you do a deep dive into tidal power?", ("tidal power", "")),
        ("research tidal power in depth and send me a report", ("tidal power", "")),
        ("every Monday at 8, research the risks of daily aspirin", ("the risks of daily aspirin", "every Monday at 8")),
        ("send me a weekly brief on lithium prices", ("lithium prices", "weekly")),
        ("send me a brief every Monday on lithium prices", ("lithium prices", "every Monday")),
        ("research lasers in depth on Friday", ("lasers", "on Friday")),
        ("research the benefits of running every day", ("the benefits of running every day", "")),
        ("research why shops close at 6pm", ("why shops close at 6pm", "")),
        ("investiga a fondo la aerotermia", ("la aerotermia", "")),
        ("remind me tomorrow at 9 to research tidal power", None),
        ("research assistant jobs in Berlin", None),
        ("find research on tidal power", None),
        ("send me a weekly briefing on example.com", None),
        ("send me a weekly report on task 3", None),
    ],
)
def test_an_order_has_a_question_and_perhaps_a_time(text, order):
    assert read_order(text, NOW, words_of(LEXICON)) == order


def test_a_question_splits_into_the_parts_that_it_names():
    assert titles("the costs and benefits of nuclear power") == ["Overview", "Costs", "Benefits"]
    assert titles("heat pumps, covering cost, noise and lifespan", most=3) == ["Cost", "Noise", "Lifespan"]
    assert titles("Is fasting safe? What about children?") == ["Overview", "What about children?"]
    assert titles("heat pumps vs gas boilers for old houses")[:3] == ["Comparison", "Heat pumps", "Gas boilers"]
    assert titles("la aerotermia en climas fríos", most=2) == ["Overview", "Estudios"]


def test_a_site_is_a_source_and_stays_in_the_question_only_if_it_is_spoken_of():
    brief = read_question("What is tidal power? Use only https://a.example/x, b.com.", LEXICON)
    assert (brief.subject, len(brief.sources), brief.only_sources) == ("What is tidal power?", 2, True)
    assert read_question("the rivals of example.com", LEXICON).subject == "the rivals of example.com"


def test_any_text_is_refused_or_has_a_branch_that_can_be_searched():
    chance = random.Random(3)
    pieces = [
        "tidal",
        "power",
        "vs",
        "and",
        "of",
        ":",
        ";",
        ",",
        ".",
        "?",
        "(",
        ")",
        "covering",
        "only",
        "a.com",
        "https://[b",
        "compare",
        "the",
        "热泵",
        "\ue000",
        "\ue002",
        "at",
        "9",
    ]
    for _ in range(300):
        text = " ".join(chance.choices(pieces, k=chance.randint(0, chance.choice((6, 60)))))
        with suppress(NoQuestion):
            brief = read_question(text, LEXICON)
            angles = split_question(brief.subject, research_words(LEXICON, brief.language), 4)
            assert 0 < len(angles) <= 4 and all(angle.title and angle.queries for angle in angles), text
