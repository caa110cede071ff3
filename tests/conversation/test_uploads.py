"""An export that comes back edited."""

from contextlib import suppress
from random import Random

import pytest

from bot.extraction.documents import UnreadableDocument
from bot.extraction.documents.grid import entry
from bot.extraction.documents.uploads import read_sent
from bot.language.lexicon import load_lexicon
from bot.notebook.imports.own_lists import propose_list
from bot.notebook.imports.proposals import Unclear
from bot.notebook.imports.typed_values import is_same_text
from tests.harness import sheet_rows
from tests.pages import listing, only_on, plot
from tests.spreadsheets import exported, facts, file_of, page, send, table_in

STATUS, PRICE, AREA, LINK = 1, 3, 4, 5


def by_number(table):
    return {int(row[LINK][-1]): row for row in table[1:] if row[LINK]}


@pytest.fixture
async def plots(bot, server):
    server.reply("/", listing(map(plot, range(5))))
    await bot.find(only_on(server))
    bot.advance(60)


async def read_again(bot, server, items):
    server.reply("/", listing(items))
    bot.advance(60)
    await bot.say("/criteria 1 the price is also called hinta")
    await bot.work()


@pytest.mark.parametrize("format", ["csv", "xlsx"])
async def test_export_edit_upload_export_loses_nothing_and_no_later_reading_overwrites_it(bot, server, plots, format):
    server.reply("/item/1", page("Land plot 1", facts(Phone="600 100 201")))
    server.reply("/item/2", page("Land plot 2", facts(Phone="600 100 202")))
    before = await exported(bot, format)
    assert "changes nothing" in await send(bot, f"plots.{format}", before)
    table = [[*row, None, None] for row in table_in(before)]
    header, rows = table[0], by_number(table)
    header[-2:] = "phone", "Notes"
    rows[0][STATUS], rows[0][header.index("reason")] = "Rejected", "too far"
    rows[1][PRICE], rows[1][-2], rows[1][-1] = 99_500.5, "+34 911 000 000", "ask for\nAna"
    rows[2][PRICE], rows[2][STATUS] = None, "called"
    rows[3][AREA] = "0.5 ha"
    added = [None] * len(header)
    added[PRICE], added[header.index("title")] = 5, "My uncle's field"
    edited = file_of([header, rows[3], added, rows[2], [], rows[1], rows[1], rows[0]], format)

    shown = await send(bot, f"plots.{format}", edited)
    assert "1 status and 6 cells" in shown and "120,000 EUR → 99,500.5 EUR" in shown and "1 row of the task" in shown
    assert table_in(await exported(bot, format)) == table_in(before)
    assert "not yours" in await bot.press("Apply", "ana")
    assert "now has your 1 status and 6 cells, 1 new row, 3 new columns" in await bot.press("Apply")
    await bot.work()

    async def check():
        rows = {row["title"][-1]: row for row in await bot.rows()}
        assert (rows["0"]["status"], rows["0"]["reason"]) == ("doesn't match", "set by hand: too far")
        assert [rows["1"][name] for name in ("price (EUR)", "phone", "Notes")] == [
            "99500.5",
            "'+34 911 000 000",
            "ask for\nAna",
        ]
        assert [rows["2"][name] for name in ("price (EUR)", "phone", "my status")] == ["", "600 100 202", "called"]
        assert (rows["3"]["status"], rows["3"]["area (m²)"]) == ("doesn't match", "5000")
        assert (rows["4"]["status"], rows["d"]["price (EUR)"], len(rows)) == ("matches", "5", 6)

    await check()
    assert "changes nothing" in await send(bot, f"plots.{format}", await exported(bot, format))
    assert "add 1 row" not in await send(bot, f"plots.{format}", edited)
    await read_again(bot, server, (plot(number, "130,000 €") for number in range(5)))
    await check()
    evidence = [row["text on the page"] for row in sheet_rows(await exported(bot, "xlsx"), "Evidence")]
    assert "typed by console:me: 99500.5 (the page says: 130,000 €)" in evidence


async def test_what_changed_since_the_export_is_not_taken_for_an_edit(bot, server, plots):
    table = table_in(await exported(bot))
    await read_again(bot, server, [plot(0, "90,000 €"), plot(1, area="900 m²"), plot(2, "80,000 €"), plot(3), plot(4)])
    by_number(table)[2][STATUS] = "unsure"
    shown = await send(bot, "plots.csv", file_of(table))
    assert "keep 1 status as yours" in shown and "leave out 1 status and 3 cells" in shown
    await bot.say("yes")
    rows = by_number(table_in(await exported(bot)))
    assert [[rows[n][STATUS], rows[n][PRICE]] for n in range(3)] == [
        ["matches", "90000"],
        ["doesn't match", "120000"],
        ["unsure", "80000"],
    ]
    await send(bot, "plots.csv", file_of(table))
    await bot.press("Apply all")
    assert by_number(table_in(await exported(bot)))[0][PRICE] == "120000"


async def test_a_watch_leaves_edits_alone_and_an_edit_can_be_taken_back(bot, server, plots):
    table = [*table_in(await exported(bot)), ["", "", "5"]]
    by_number(table[:-1])[0][STATUS], by_number(table[:-1])[1][PRICE] = "maybe", "7"
    await send(bot, "plots.csv", file_of(table))
    await bot.press("Apply")
    await bot.say("watch this")
    await bot.press("Confirm and start")
    server.reply("/", listing([plot(1, "110,000 €"), *map(plot, range(2, 5))]))
    await bot.work(most=200, within=2 * 86_400)
    table = table_in(await exported(bot))
    rows = by_number(table)
    assert (rows[0][STATUS], rows[1][PRICE]) == ("unsure", "7") and "gone" not in {row[STATUS] for row in table}

    rows[1][PRICE] = "110000"
    await send(bot, "plots.csv", file_of(table))
    await bot.press("Apply all")
    evidence = {row["text on the page"] for row in sheet_rows(await exported(bot, "xlsx"), "Evidence")}
    assert "110,000 €" in evidence


async def test_an_edit_belongs_to_one_task_and_spreads_to_a_further_site_of_its_card(bot, server, new_server, plots):
    await bot.find(only_on(server), "ana")
    table = table_in(await exported(bot))
    by_number(table)[1][STATUS], by_number(table)[2][AREA] = "no", "300"
    assert "only its author or an admin" in await send(bot, "task-1-plots.csv", file_of(table), user="ana")
    assert "Tasks 1 and 2 have these rows" in await send(bot, "plots.csv", file_of(table))
    await send(bot, "plots.csv", file_of(table), "for task 1")
    await bot.say("apply")
    other = await new_server()
    other.reply("/", listing(map(plot, range(5))))
    await bot.say(f"/criteria 1 also read {other.url}/")
    await bot.work()
    assert [bool(row["link 2"]) for row in await bot.rows(1)] == [True] * 5
    assert "3 matches, 2 don't match" in await bot.say("/status 1")
    assert {row["status"] for row in await bot.rows(2)} == {"matches"}


async def test_files_as_people_save_them_and_files_that_are_refused(bot, plots):
    table = table_in(await exported(bot))
    table[1][PRICE] = "99.000"
    saved = [["My plots"], [], [name.upper() for name in table[0]], *table[1:], [], ["Total", "", "", "579000"]]
    shown = await send(bot, "plots.CSV", file_of(saved, delimiter=";", encoding="cp1252"))
    assert "keep 1 cell as yours" in shown and "Row 4" in shown and "→ 99,000 EUR" in shown
    assert "Nothing has changed" in await bot.press("Drop")
    assert "was applied, dropped" in await bot.press("Apply")

    again = [*table[1][:PRICE], "5", *table[1][PRICE + 1 :]]
    assert "Rows 2 and 7 are the same row" in await send(bot, "a.csv", file_of([*table, again]))
    table[2][AREA] = "1.250 ha"
    assert "In row 3, “1.250 ha” under area (m²) may be 1.25 or 1250" in await send(bot, "a.csv", file_of(table))
    table[1][0], table[2][0] = table[2][0], table[1][0]
    assert "only some columns were sorted" in await send(bot, "a.csv", file_of(table))
    assert "old XLS format" in await send(bot, "a.xls", b"\xd0\xcf\x11\xe0" + bytes(100))
    assert "row 2 has a formula" in await send(bot, "a.xlsx", file_of([["name", "n"], ["Acme", "=1+1"]], "xlsx"))
    assert "private" in await send(bot, "a.csv", "name\nAcme", user="slack:U9")

    await bot.restart(max_upload_bytes=9000, max_upload_rows=3, max_unpacked_bytes=1000)
    assert "I read up to 9,000 bytes" in await send(bot, "a.csv", "x" * 9001)
    assert "more than 3 rows" in await send(bot, "a.csv", "name\na\nb\nc\nd")
    assert "unpacks to over" in await send(bot, "a.xlsx", file_of([["name"], ["a"]], "xlsx"))


@pytest.mark.parametrize(
    ("shown", "saved", "is_same"),
    [
        ("08001", "8001", True),
        ("8412345678905", "8.41235E+12", True),
        ("+34600100200", "34600100200", True),
        ("2026-03-01", "01/03/26", True),
        ("1 March 2026", "2026-03-01", True),
        ("2026-03-14", "46095", True),
        ("50158", "50.158", True),
        ("3-4", "04-Mar", True),
        ("Łódź", "?ód?", True),
        ("2026-03-01", "02/03/2026", False),
        ("600 100 200", "600 200 100", False),
        ("600-100-200", "700-100-200", False),
        ("08001", "8002", False),
    ],
)
def test_a_spreadsheet_programs_own_changes_are_no_edits(shown, saved, is_same):
    assert is_same_text(entry(saved), shown) == is_same


def test_any_own_list_keeps_each_of_its_cells_or_is_refused():
    random, lexicon, kept = Random(1), load_lexicon(), 0
    pieces = [
        "",
        "name",
        "price",
        "Acme",
        "1.250",
        "2,5",
        "007",
        "-3",
        "5 %",
        "1e+05",
        "#N/A",
        "a\nb",
        '"',
        "ñ;",
        "status",
    ]
    for _ in range(200):
        width = random.randint(1, 4)
        table = [random.choices(pieces, k=width) for _ in range(random.randint(1, 5))]
        with suppress(UnreadableDocument, Unclear):
            sent = read_sent(file_of(table), max_rows=10, max_unpacked_bytes=1000)
            proposal = propose_list(sent, "a.csv", lexicon)
            assert len({column.field for column in proposal.columns}) == len(sent.headers)
            for row, own in zip(sent.rows.values(), proposal.rows, strict=True):
                assert len(own.cells) == sum(bool(cell.text or cell.written) for cell in row)
            kept += 1
    assert kept > 50


async def test_a_whole_notebooks_file_changes_only_the_task_that_is_named(bot, new_server, plots):
    other = await new_server()
    other.reply("/", listing(plot(number, f"{number}1,000 €") for number in (6, 7, 8)))
    await bot.find(only_on(other))
    header, *rows = table_in(await exported(bot, task="all"))
    next(row for row in rows if "task 1" in row[header.index("tasks")].lower())[header.index("status")] = "rejected"
    before = len(await bot.rows("1"))
    assert "3 rows of other tasks" in await send(bot, "notebook.csv", file_of([header, *rows]), "task 1")
    await bot.press("Apply")
    assert len(await bot.rows("1")) == before


async def test_a_watchs_file_of_changes_is_not_taken_for_an_export(bot, plots):
    key = (await bot.rows())[0]["key"]
    table = [["change", "key", "title", "old value", "new value"], ["changed", key, "Plot", "1", "2"]]
    assert "a watch's list of changes" in await send(bot, "changes.csv", file_of(table))


async def test_a_row_that_was_set_to_gone_by_hand_is_judged_again_once_that_is_taken_back(bot, plots):
    for typed, status in (("gone", "gone"), (None, "matches")):
        table = table_in(await exported(bot, "csv"))
        by_number(table)[0][STATUS] = typed
        await send(bot, "plots.csv", file_of(table, "csv"))
        await bot.press("Apply")
        await bot.work()

        assert by_number(table_in(await exported(bot, "csv")))[0][STATUS] == status
