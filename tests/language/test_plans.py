from contextlib import suppress
from datetime import datetime
from random import Random
from zoneinfo import ZoneInfo

import pytest

from bot.language.lexicon import load_lexicon
from bot.language.plans import Act, Ambiguous, read_plan

NOW = datetime(2027, 1, 12, 10, tzinfo=ZoneInfo("Europe/Madrid"))


def read(text):
    return read_plan(text, NOW, load_lexicon())


def gist(clause):
    cue = clause.cue and (clause.cue.who, clause.cue.keyword, clause.cue.wanted)
    when = clause.at or (clause.cue and clause.cue.until)
    return tuple(filter(None, (clause.act.name, clause.who, clause.text, cue, when and f"{when:%a %H:%M}")))


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (
            "Remind me to call Bob and email him tomorrow at 3pm",
            [("NOTIFY", "(me)", "call Bob and email him", "Wed 15:00")],
        ),
        ("Tomorrow at 9, remind me about the quote, please", [("NOTIFY", "(me)", "the quote", "Wed 09:00")]),
        ("REMIND Anna Lopez tomorrow to sign", [("NOTIFY", "Anna Lopez", "sign", "Wed 09:00")]),
        ("recuérdame mañana a las 9 que llame", [("NOTIFY", "(me)", "llame", "Wed 09:00")]),
        ("erinnere mich morgen um 9 Uhr an den Termin", [("NOTIFY", "(me)", "den Termin", "Wed 09:00")]),
        ("start this search at 2am: plots in Madrid", [("SEARCH", "plots in Madrid", "Wed 02:00")]),
        (
            "email a@example.com on Friday about the 3pm call: be there",
            [("EMAIL", "a@example.com", "be there", "Fri 09:00")],
        ),
        (
            "If nobody replies within 2 days then remind us: vote",
            [("NOTIFY", "(everyone)", "vote", ("(anyone)", "", False), "Thu 10:00")],
        ),
        ("unless Ben answers by Friday, tell me", [("NOTIFY", "(me)", ("Ben", "", False), "Fri 09:00")]),
        (
            "wait for the word done from Ben, then find plots in Toledo",
            [("WAIT", ("Ben", "done", True)), ("SEARCH", "find plots in Toledo")],
        ),
    ],
)
def test_wordings(text, clauses):
    assert list(map(gist, read(text))) == clauses


@pytest.mark.parametrize(
    "text",
    ["what is on Friday?", "tell me when it's done", "send me the spreadsheet", "list news sites in Spain", "pause"],
)
def test_a_question_or_an_order_for_now_is_no_plan(text):
    assert read(text) is None


def test_a_quoted_text_is_kept_whatever_it_says():
    random = Random(5)
    phrases = "remind me in 1 minute tomorrow at 5pm every day; then e-mail a@example.com if Anna replies. wait for"
    words = phrases.split()
    for _ in range(150):
        text = " ".join(random.choices(words, k=random.randint(1, 12)))
        (clause,) = read(f'remind me on Friday at 3pm "{text}"')
        assert (clause.act, clause.text, f"{clause.at:%a %H}") == (Act.NOTIFY, text, "Fri 15")


def test_no_mix_of_words_raises_or_plans_the_past():
    random, planned = Random(6), 0
    parts = [
        *(
            "remind me",
            "tell Anna",
            "to",
            "e-mail a@example.com",
            "about",
            "send me the csv",
            "wait for",
            "a reply",
            '"',
        ),
        *(
            "if Anna hasn't replied",
            "when Ben says",
            "by Monday",
            "tomorrow",
            "at 6",
            "in 2 hours",
            "every day",
            "later",
        ),
        *(
            ";",
            ",",
            "then",
            "if not",
            "and",
            "check whether",
            "find plots",
            "start the search",
            ":",
            "\n",
            "yesterday",
            "{x}",
        ),
    ]
    for _ in range(300):
        with suppress(Ambiguous):
            for clause in read(" ".join(random.choices(parts, k=random.randint(1, 8)))) or ():
                planned += 1
                assert clause.at is None or clause.at > NOW
    assert planned > 20
