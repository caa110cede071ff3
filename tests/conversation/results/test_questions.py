import io
import re
from random import Random

from PIL import Image

from bot.clock import local_time
from bot.conversation.commands.results.questions import read_question
from bot.language.criteria import Range
from bot.language.lexicon import load_lexicon
from bot.notebook.cards import read_cards
from bot.notebook.export.charts import spread
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import BadView, View
from bot.notebook.statuses import ALL_RANKS
from storage.queries.notebook.results import Judged, Seen
from tests.harness import csv_rows, sheet_rows

# A question, the plots that it finds (in order, if it has one), and words of the answer.
ANSWERS = [
    ("matches under €200k in Getafe, cheapest first", [1, 0, 6], "price under 200,000 EUR, in Getafe, lowest price"),
    ("matches up to 200k in getafe, most expensive first", [7, 6, 0, 1], "I left out 1 with a value missing"),
    ("show me the 2 largest plots", [5, 3], "highest area first, the first 2"),
    ("which matches are cheapest per m²?", [5, 1, 0, 2, 7], "price per area: 2 EUR/m²"),
    ("matches under 4 €/m²", {1, 5}, "I left out 2"),
    ("matches under $5,000", {3}, "I left out 7"),
    ("results between 1.9 and 3 hectares", {0, 1}, "area from 1.9 ha to 3 ha"),
    ("which ones are in Pinto or Alcala de Henares?", {2, 3, 5}, "3 cards"),
    ("matches outside Getafe, sorted by area descending", [5, 3, 2], "not in Getafe"),
    ("all results in Spain under 60000", {2, 8}, "Doesn't match: area 4,000 m² is under"),
    ("rejected ones in Getafe", {8}, "rejected results"),
    ("matches mentioning olive", {0, 5}, "mentioning “olive”"),
    ('matches with olive but not "well"', {5}, "not mentioning “well”"),
    ("matches where title contains river", {1}, "title has “river”"),
    ("matches without a price", {4}, "with no price"),
    ("matches with a deadline before 15 January 2027", {0, 1, 2}, "deadline 14 January 2027 or earlier"),
    ("show the ones with a deadline in 2026", {1, 2}, "deadline in 2026"),
    ("top 2 matches by deadline", [2, 1], "earliest deadline first"),
    ("cheapest olive plots", [0, 5], "mentioning “olive”, lowest price first"),
    ("olives only", {5}, "mentioning “olives”"),
    ("river only", {1}, "mentioning “river”"),
    ("only the stations", {6}, "mentioning “station”"),
    ("how much do they cost on average?", [], "verage price"),
    ("show only irrigated ones", [], "mentioning “irrigated”: 0 cards"),
    ("/view 1 station", {6}, "mentioning “station”"),
    ("how many matches are in Getafe?", [], ": 5 cards."),
    ("average price of the matches per town", [], "Pinto, Madrid, average price: 50,000 EUR (1 card)"),
    ("matches with a phone number", [], "no field “phone”"),
    ("matches under 12", [], "can't tell what “under 12” is about"),
    ("gone results", [], "gone results: 0 cards"),
    (f"matches with a deadline before {'9' * 30} m", [], "can't"),
]


def plots_in(text):
    return [int(number) for number in re.findall(r"/item/(\d+)", text)]


async def test_questions_are_answered_from_the_cards_and_change_nothing(bot):
    wrong = []
    for question, plots, words in ANSWERS:
        said = await bot.say(question)
        if type(plots)(plots_in(said)) != plots or words not in said:
            wrong.append((question, said))
    assert not wrong
    assert not bot.jobs and "No unfinished tasks" in await bot.say("/tasks")


async def test_requests_and_changes_are_not_taken_for_questions(bot):
    for change in (
        "under 200k",
        "make it from 5,000 m²",
        "only under 150k",
        "matches must be under 140k",
        "in Toledo instead",
    ):
        assert "has a new brief" in await bot.say(change), change
    await bot.say("in Madrid instead")
    requests = ["find the cheapest plots in Getafe", "cheapest plots in Toledo", "list plots in Getafe under 90k"]
    requests += [
        "find football matches in Getafe under 50 €",
        "find graphics cards under 300 €",
        "show me flats in Getafe",
        "row houses in Getafe under 300k",
        "look into flats in Getafe under 200k",
        "research assistant jobs in Madrid",
    ]
    for number, request in enumerate(requests, 2):
        said = await bot.say(request)
        assert "has started" in said and "Researching" not in said, (request, said)
        await bot.say(f"/cancel {number} yes")
        await bot.say("/view 1")


async def test_what_cannot_be_done_in_words_says_how(bot):
    assert "change it in the spreadsheet" in await bot.say("mark row 2 as rejected")
    assert "Which one?" in await bot.say("delete the view")
    await bot.say("cheapest matches")
    assert "Small land plot in task 1: matches" in await bot.say("tell me more about the first one")
    assert "Delete 1 card" in await bot.say("get rid of the rejected ones")


async def test_a_view_is_paged_narrowed_and_exported_in_its_order(bot):
    first = await bot.say("matches, largest first")
    assert "Page 1 of 2" in first and all(len(action) <= 64 for action in bot.shown[-1].buttons.values())
    order = plots_in(first) + plots_in(await bot.say("more"))
    assert order == [5, 3, 4, 1, 0, 7, 6, 2]
    await bot.restart()
    await bot.press("Excel")
    assert plots_in(" ".join(row["link"] for row in sheet_rows(bot.shown[-1].file))) == order

    assert plots_in(await bot.say("of those, the ones in Getafe")) == [4, 1, 0, 7, 6]
    assert "or change the task" in await bot.say("only under 150k")
    assert plots_in(await bot.press("Filter these rows")) == [1, 0]
    assert plots_in(await bot.say("most expensive first")) == [0, 1]
    await bot.say("send me those as csv")
    assert [row["price (EUR)"] for row in csv_rows(bot.shown[-1].file)] == ["100000", "90000"]
    assert not bot.jobs

    await bot.say("/visitors on")
    assert "not yours to see" in await bot.press("Next", "telegram:7")
    await bot.say("matches in Getafe")
    await bot.say("under 95k")
    assert "price under 95,000" in await bot.press("Change the task") and bot.jobs


async def test_the_summary_has_the_best_rows_and_a_chart_before_it(bot):
    chart, summary = bot.shown[-2:]
    assert Image.open(io.BytesIO(chart.file)).format == "PNG"
    assert "Cheapest\n1. Small land plot" in summary.text and plots_in(summary.text) == [2, 1, 0]
    assert "Small land plot in task 1: matches" in await bot.press("Why 1?")


async def test_any_jumble_of_words_is_answered_or_refused(bot):
    random = Random(1)
    words = [word for question, _, _ in ANSWERS for word in question.split()]
    words += ['"', "“", "9" * 30, "1e999", "%", "_", "'", "page", "by", "within", "of", "descending", "\0", "site", "0"]

    def ask(store):
        columns, answered = Columns(store, store.tasks.existing(1), load_lexicon()), 0
        for _ in range(150):
            text = " ".join(random.choices(words, k=random.randint(0, 8)))
            try:
                found = look_up(read_question(text, columns, local_time(store.now, "UTC")).view, columns)
            except BadView:
                continue
            answered += len(set(found.keys)) == len(found.keys)
        return answered

    assert await bot.parts.database.read(ask) > 120


async def test_a_query_sees_the_values_that_an_export_shows(bot):
    """Whatever mix of sites, weak cells, units and corrections a card is made of."""
    random, field = Random(2), "цена м"

    def cell():
        amount = random.choice([{"value": random.randrange(9), "unit": random.choice(["m2", "m2", "ha"])}] * 4 + [{}])
        return {"value": "on request", "text": "", "url": "", "at": 0, "weak": random.random() < 0.3} | amount

    def fill_and_compare(store):
        for number in range(120):
            typed = {"cells": {"area": cell() | {"by": "ana"} | random.choice([{}, {"value": ""}])}}
            edits = typed if number % 7 == 0 else None
            for key in [f"k{number}-{part}" for part in range(random.choice([1, 1, 2, 3]))]:
                cells = {name: cell() for name in ("area", field) if random.random() < 0.8} | {"title": cell()}
                store.results.add_sightings(
                    store.tasks.existing(1), [Seen(key, f"k{number}-0", "a", "en", cells, "", {"at": 0}, {})]
                )
                store.results.add_judgements([Judged(1, key, 1, 0, random.choice(ALL_RANKS), "", "", edits)])
        columns = Columns(store, store.tasks.existing(1), load_lexicon())
        cards = list(read_cards(store, 1, [1], store.results.card_keys(1, [1], ALL_RANKS)))
        for name, limit in (("area", 4), ("area", 30_000), (field, 4)):
            heading = columns.heading(name)
            values = {card.key: heading.value(card.cells[name]) if name in card.cells else None for card in cards}
            values = {card.key: values[card.key] for card in cards if card.status == "matches"}
            found = look_up(View(filters=[Range(field=name, high=limit, high_inclusive=False)], field=name), columns)
            wanted = sorted((value, key) for key, value in values.items() if value is not None and value < limit)
            assert found.keys == [key for _, key in wanted] != []
            assert found.left_out == list(values.values()).count(None)

    await bot.parts.database.write(fill_and_compare)


def test_a_chart_counts_every_number_once_in_a_few_bars():
    random = Random(3)
    for _ in range(300):
        odd = (0, -5, random.random() * 10 ** random.randint(-4, 12), random.randint(1990, 2025), 7, 7)
        numbers = sorted([*random.choices(odd, k=random.randint(8, 20)), 1, 2])
        chart = spread("price", "price (EUR)", numbers, 0)
        assert sum(count for _, count in chart.bars) == len(numbers) and 0 <= chart.marked < len(chart.bars) <= 13
