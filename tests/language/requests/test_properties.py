import random
import re

import pytest

from bot.language.brief import Brief
from bot.language.phrases import plain_words
from bot.language.requests.parser import (
    describe,
    looks_like_request,
    looks_like_revision,
    read_criteria,
    revise,
    with_place,
)
from bot.language.requests.text import RequestText
from tests.language.requests.shorthand import LEXICON, demands, read

CLAUSES = ["under 200k", "at least 2 ha", "with road access", "no auctions", "in Lyon", "3+ bedrooms", "sea view"]
OPENINGS = ["{x}s", "find all {x} {x}s", "Which {x}s on example.com", "the 5 largest {x}s", "I need the {X} {x}s"]
PHRASES = [
    *("with a {x}", "with {x} or {x}", "without {x}s", "with at least 40 {x}s", "with a {x} of over 12"),
    *("with the {x} {X}", "with {x} by {X} or {X}", "{x}ed before 1950", "{x}ed by {X} {X}", "{x}ed in {X}"),
    *(
        "that are {x}",
        "that {x} {x}s",
        "that aren't {x}ed",
        "that {X} {x}ed",
        "whose {x} is {X}",
        "that are {x}er than 30 m",
    ),
    *("where {X} is a {x}", "except {x} ones", "on {x}", "of the {X} {x}", "ideally with a {x}", "sorted by {x}"),
    *("that have {X} as {x}", "at a {x} above 700 m", "with no {x}s"),
]
ENDINGS = ["", ". Columns: {x}, {x} {x}", ", with name and {x}", ". I need {x}, {x} and whether they {x}"]


def with_made_up_words(pattern, rng):
    def word(found):
        made_up = "".join(rng.choice("vzkl") + rng.choice("aou") for _ in range(3)) + "p"
        return made_up.title() if found[0] == "{X}" else made_up

    return re.sub(r"\{[xX]\}", word, pattern)


def test_every_word_that_says_something_ends_up_in_the_brief():
    rng = random.Random(2)
    for _ in range(200):
        said = rng.choice([" ", ", ", " and "]).join(rng.sample(PHRASES, rng.randint(1, 3)))
        text = with_made_up_words(f"{rng.choice(OPENINGS)} {said}{rng.choice(ENDINGS)}", rng)
        made_up = {word for word in plain_words(text) if re.match("(?:[vzkl][aou]){3}p", word)}
        assert made_up <= set(plain_words(" ".join(line for _, line in describe(read(text))))), text


def test_the_order_and_case_of_clauses_do_not_matter():
    rng = random.Random(1)
    for _ in range(30):
        text = rng.choice([str, str.lower, str.upper])("find houses, " + ", ".join(rng.sample(CLAUSES, len(CLAUSES))))
        brief = read(text)
        assert (brief.subject, brief.place) == ("houses", "Lyon"), text
        assert set(demands(brief).split("; ")) == {
            *("range(price under 200,000 EUR)", "range(area at least 2 ha)", "range(bedrooms at least 3)"),
            *("feature(road access)", "not feature(auctions)", "value(sea view)"),
        }, text


def test_any_jumble_of_words_gives_a_brief_that_can_be_stored():
    rng = random.Random(3)
    words = " ".join([*CLAUSES, *PHRASES, *OPENINGS, *ENDINGS]).split()
    pieces = [*words, *'.,:()-+/\n"€%½²¶\ue000\xad', "not", "drop", "last", "May", "0", "instead", "column"]
    plots = read("plots in Madrid from 1 ha, posted since 2020, with a well")
    for _ in range(120):
        text = rng.choice([" ", " ", ""]).join(rng.choices(pieces, k=rng.randint(0, 9)))
        read_criteria(text, LEXICON)
        briefs = [revise(plots, text, LEXICON) or plots, with_place(plots, text, LEXICON)]
        for brief in [*briefs, *([read(text)] if looks_like_request(text, LEXICON) else [])]:
            assert describe(brief)[0][1], text
            assert Brief.model_validate_json(brief.model_dump_json()) == brief


@pytest.mark.parametrize("piece", ["in ", "1 ", "no ", "I need ", "with price, ", "columns: ", "a or ", "drop "])
def test_the_work_grows_in_step_with_the_text(piece, monkeypatch):
    lookups = []
    cue_at = RequestText.cue_at
    monkeypatch.setattr(RequestText, "cue_at", lambda *arguments: lookups.append(None) or cue_at(*arguments))

    def work(repeats):
        lookups.clear()
        looks_like_revision(text := "find flats " + piece * repeats, LEXICON)
        looks_like_request(text, LEXICON)
        return len(lookups)

    assert work(200) < 2.5 * work(100)
