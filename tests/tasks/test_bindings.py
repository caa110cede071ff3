from datetime import datetime

from bot.tasks.results import reassessment
from tests.criteria.rows import table
from tests.harness import sheet_rows
from tests.pages import listing, only_on, plot, serve_pages

PRIZES = table("""
    Prize | Purse | Shuts | Awarded | Field
    Amber Prize | €5,000 | 1 March 2031 | 5 June 2031 | Poetry
    Basalt Prize | €12,000 | 15 January 2031 | 2 May 2031 | Drama
    Coral Prize | €800 | 20 April 2031 | 7–9 July 2031 | Poetry
    Delta Prize | €30,000 | 2 February 2031 | 1 August 2031 | Essay
""")


async def matches(bot, column="prize"):
    return [row[column] for row in await bot.rows() if row["status"] == "matches"]


async def test_a_criterion_that_no_row_answers_is_named_first_and_a_column_can_be_chosen_for_it(bot, server):
    server.reply("/", PRIZES)
    request = "Find prizes with a deadline after 10 February 2031. Columns: prize, field"
    summary = await bot.find(only_on(server, request=request))
    first, second = summary.text.split("\n")[1:3]
    assert first.startswith("I could not test “deadline")
    assert "Purse, Shuts, Awarded, Field" in second
    assert {row["status"] for row in await bot.rows()} == {"unsure"}

    fetched = len(server.requests)
    await bot.press("Use Shuts")
    await bot.work()
    assert await matches(bot) == ["Amber Prize", "Coral Prize"]
    assert len(server.requests) == fetched
    assert ": Shuts" in next(iter((await bot.sources()).values()))["read as"]


async def test_a_criterion_that_no_row_answers_can_be_dropped(bot, server):
    server.reply("/", PRIZES)
    await bot.find(only_on(server, request="Find prizes with a gala dinner. Columns: prize, field"))
    await bot.press("Drop gala dinner")
    assert len(await matches(bot)) == 4


async def test_only_the_best_so_many_match_and_come_in_their_order(bot, server):
    server.reply("/", PRIZES)
    await bot.find(only_on(server, request="Find the 2 prizes with the highest purse. Columns: prize, purse"))
    assert await matches(bot) == ["Delta Prize", "Basalt Prize"]
    assert (await bot.rows())[2]["reason"].startswith("not among the best 2")
    await bot.find("/criteria 1 under €20,000")
    assert await matches(bot) == ["Basalt Prize", "Amber Prize"]


async def test_a_rank_counts_from_the_best(bot, server):
    server.reply("/", PRIZES)
    await bot.find(only_on(server, request="Find the prize with the second highest purse. Columns: prize, purse"))
    assert await matches(bot) == ["Basalt Prize"]
    assert (await bot.rows())[1]["reason"].startswith("not number 2")


async def test_the_workbook_starts_with_the_name_and_has_real_dates_with_both_ends(bot, server):
    server.reply("/", PRIZES)
    summary = await bot.find(only_on(server, request="Find poetry prizes. Columns: awarded, field"))
    coral = sheet_rows(summary.file)[1]
    assert list(coral)[:6] == ["key", "status", "prize", "awarded", "awarded end", "field"]
    assert (coral["awarded"], coral["awarded end"]) == (datetime(2031, 7, 7), datetime(2031, 7, 9))  # noqa: DTZ001
    assert (await bot.rows())[1]["awarded"] == "2031-07-07"


async def test_a_task_with_no_match_says_what_ruled_out_its_rows(bot, server):
    server.reply("/", PRIZES)
    summary = await bot.find(only_on(server, request="Find prizes with a purse over €50,000"))
    assert "Ruled out by “purse over 50,000 EUR”, 4 rows" in summary.text


async def test_a_yes_or_no_column_is_read_from_the_words_with_its_quote(bot, server):
    words = ["Has a well.", "There is no well.", "Fine views."]
    server.reply("/", listing(plot(n).replace("<ul>", f"<p>{each}</p><ul>") for n, each in enumerate(words)))
    summary = await bot.find(only_on(server, request="Find land plots. I need the price and whether they have a well"))
    header = next(name for name in (await bot.rows())[0] if "well" in name)
    assert [row[header] for row in await bot.rows()] == ["yes", "no", ""]
    assert "There is no well." in [row["text on the page"] for row in sheet_rows(summary.file, "Evidence")]


async def test_rows_are_judged_again_when_a_later_page_shows_what_a_word_means(bot, server):
    def page_of(number):
        soil = "Clay" if number == 1 else "Chalk"
        items = (plot(3 * number + n).replace("</ul>", f"<li>Soil: {soil}</li></ul>") for n in range(3))
        return listing(items, next_page="/?page=2" if number == 1 else None)

    serve_pages(server, page_of)
    await bot.find(only_on(server, request="Find chalk plots"))
    assert sorted(row["status"] for row in await bot.rows()) == ["doesn't match"] * 3 + ["matches"] * 3


async def test_many_rows_are_judged_outside_the_turn_even_through_a_crash(bot, server, monkeypatch):
    monkeypatch.setattr(reassessment, "_ROWS_IN_A_TURN", 3)
    monkeypatch.setattr(reassessment, "_ROWS_A_TRANSACTION", 2)
    server.reply("/", listing(plot(n, price=f"{100 + n},000 €") for n in range(7)))
    await bot.say(only_on(server))
    await bot.work()
    await bot.say("continue")
    await bot.say("pause")
    await bot.say("/criteria 1 under €102,500")
    assert len(await matches(bot, "title")) == 7
    await bot.crash()
    await bot.work()
    assert "3 matches" in bot.shown[-1].text
    assert "Before the change: 7 matches" in bot.shown[-1].text
    assert len(await matches(bot, "title")) == 3


async def test_a_view_tests_the_columns_as_they_are_bound(bot, server):
    server.reply("/", PRIZES)
    await bot.find(only_on(server, request="Find prizes. Columns: name, award date, purse"))
    said = await bot.say("matches with an award date before July 2031, sorted by purse descending")
    assert "2 cards" in said
    assert said.index("Basalt") < said.index("Amber")
    assert "Coral" in await bot.say("matches where field is poetry and purse under €1,000")


async def test_rows_without_a_price_are_not_called_the_cheapest(bot, server):
    rows = "".join(f"<tr><td>{name}<td>{area}" for name, area in (("Alder", 5), ("Birch", 50), ("Cedar", 15)))
    server.reply("/", f"<title>Lakes</title><table><tr><th>Lake<th>Area (km²){rows}</table>")
    await bot.find(f"lakes over 10 km², only on {server.url}/")
    assert "First rows\n1. Birch" in bot.shown[-1].text


async def test_a_column_that_answers_one_criterion_is_not_offered_for_another(bot, server):
    server.reply("/", PRIZES)
    summary = await bot.find(only_on(server, request="Find poetry prizes with a gala dinner. Columns: prize, purse"))
    assert "I could not test “gala dinner”" in summary.text
    assert "is the Field column" not in summary.text
