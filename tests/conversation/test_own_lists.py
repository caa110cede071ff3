"""Nothing in a user's own file is lost or garbled."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import load_workbook

from bot.extraction.documents.uploads import read_sent
from bot.language.lexicon import load_lexicon
from bot.notebook.imports.own_lists import propose_list
from bot.web.processes import converter
from tests.spreadsheets import facts, file_of, page, send


def sent_of(content):
    return read_sent(content.encode() if isinstance(content, str) else content, max_rows=99, max_unpacked_bytes=10**6)


def with_links(table, **links):
    book, file = load_workbook(io.BytesIO(file_of(table, "xlsx"))), io.BytesIO()
    for cell, link in links.items():
        book.active[cell].hyperlink = link
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("column", ["A", "C"])
async def test_the_address_behind_a_cells_words_is_read_and_comes_back(bot, server, column):
    table, links = [["Company", "Town", "Website" if column == "C" else "Notes"]], {}
    for number, name in enumerate(("Rowan Forge", "Tern Press"), 2):
        server.reply(f"/{number}", page(name, facts(Town="York", Phone=f"01904 496 00{number}")))
        table.append([name, "York", "see here"])
        links[f"{column}{number}"] = f"{server.url}/{number}"
    await send(bot, "firms.xlsx", with_links(table, **links), "add phone")
    await bot.press("Start")
    await bot.work()
    rows = [{name.lower(): value for name, value in row.items()} for row in await bot.rows()]
    assert [(row["website"], row["phone"][-1]) for row in rows] == [(f"{server.url}/{n}", str(n)) for n in (2, 3)]
    assert all("see here" in row.values() for row in rows)


def test_a_mail_link_gives_its_address_and_a_link_that_says_itself_adds_no_column():
    table = [["Name", "Website", "Buyer"], ["Rowan Forge", "rowan.example", "Write to us"]]
    content = with_links(table, B2="http://www.rowan.example/", C2="mailto:post@rowan.example?subject=Hi")
    (row,) = propose_list(sent_of(content), "a.xlsx", load_lexicon()).rows
    assert len(row.cells) == 4 and row.cells["email"].value == "post@rowan.example"


@pytest.mark.parametrize(
    ("text", "has_header"),
    [
        ("Rowan Forge,York\nTern Press,Hull\nKite Works,Ely", False),
        ("Rowan Forge\nTern Press", False),
        ("Rowan Forge,York,Company\nTern Press,Hull,Charity\nKite Works,Ely,Company", False),
        ("Rowan Forge,York\nTern Press,Agency\nKite Works,Ely", False),
        ("Rowan Forge,12\nTern Press,40", False),
        ("Outfit,Heads\nRowan Forge,12\nTern Press,40", True),
        ("Outfit,Town\nRowan Forge,York\nTern Press,Hull", True),
        ("Outfit,Patch,Phone\nRowan Forge,York,\nTern Press,Hull,", True),
    ],
)
def test_a_first_line_is_a_header_only_if_something_shows_it(text, has_header):
    assert len(sent_of(text).rows) == len(text.splitlines()) - has_header


@pytest.mark.parametrize("frame", ["Our suppliers\n\n{}", "# saved on Monday\n{}", "```csv\n{}\n```\n"])
def test_what_stands_around_a_list_with_no_header_is_no_row(frame):
    rows = sent_of(frame.format("Rowan Forge,York\nTern Press,Hull")).rows.values()
    assert [row[0].text for row in rows] == ["Rowan Forge", "Tern Press"]


async def test_the_sender_can_say_that_the_first_line_is_a_header(bot):
    shown = await send(bot, "firms.csv", "Outfit,Patch\nRowan Forge,York\nTern Press,Hull", "add phone")
    assert "3 rows" in shown and "the first line is a row" in shown
    shown = await bot.press("First line is a header")
    assert "2 rows, each known by its Outfit: Rowan Forge" in shown and "Patch" in shown and "first line" not in shown


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp1254", [["Çağdaş Kırtasiye", "Şanlıurfa"], ["Güneş Değirmeni", "Kırşehir"]]),
        ("cp1250", [["Księgarnia Żak", "Łódź"], ["Zakład Ślusarski", "Gdańsk"]]),
        ("cp1251", [["Пекарня Колос", "Москва"], ["Стройка", "Тверь"]]),
        ("cp1252", [["Panadería Muñoz", "Alcalá de Henares"], ["Talleres Peña", "Logroño"]]),
        ("cp932", [["山田製パン", "東京"], ["佐藤建設", "大阪"]]),
    ],
)
def test_text_in_a_code_page_stays_whole(encoding, rows):
    sent = sent_of(file_of([["name", "town"], *rows], encoding=encoding))
    assert [[cell.text for cell in row] for row in sent.rows.values()] == rows and sent.encoding


async def test_a_workbook_that_unpacks_to_a_vast_cell_is_refused(bot):
    file = io.BytesIO()
    with ZipFile(io.BytesIO(file_of([["name"], ["Rowan"]], "xlsx"))) as small, ZipFile(file, "w", ZIP_DEFLATED) as vast:
        for name in small.namelist():
            vast.writestr(name, small.read(name).replace(b"Rowan", b"row an " * 50_000))
    assert "a cell has over 131,072 characters" in await send(bot, "firms.xlsx", file.getvalue())


async def test_an_upload_is_read_in_the_child_process_under_its_limits(bot, monkeypatch):
    monkeypatch.setattr(converter, "SECONDS", 0.01)
    assert "takes more than 0.01 s to read" in await send(bot, "firms.csv", "name\nRowan Forge")
