import csv
from datetime import datetime
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest
from openpyxl import load_workbook

from bot.notebook.export import workbook
from bot.notebook.export.sheets import Sheet, Url, write_csv, write_workbook

NOON = datetime(2027, 1, 15, 12, 0, tzinfo=ZoneInfo("Europe/Madrid"))


@pytest.fixture
def as_csv(tmp_path):
    def write(*values):
        write_csv(tmp_path / "out.csv", Sheet("Results", ["a"], iter([values])))
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))[1]

    return write


@pytest.fixture
def as_book(tmp_path):
    def write(*all_sheets):
        write_workbook(tmp_path / "out.xlsx", all_sheets)
        return load_workbook(tmp_path / "out.xlsx")

    return write


@pytest.fixture
def as_cells(as_book):
    return lambda *values: as_book(Sheet("Results", ["a"] * len(values), iter([values]))).active[2]


def test_csv_shows_accents_keeps_the_plus_and_runs_no_formula(as_csv, tmp_path):
    assert as_csv("Alcalá", "+34 600 123 456", "=1+1", -5) == ["Alcalá", "'+34 600 123 456", "'=1+1", "-5"]
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("text", ["@SUM(1)", "-1+1", "\t=1+1", "\r=1+1", " =1+1"])
def test_csv_disarms_every_start_of_a_formula(as_csv, text):
    assert as_csv(text) == [f"'{text}"]


def test_csv_leaves_ordinary_text_alone(as_csv):
    texts = ['a "big", flat\nplot', "-", "-5", "a=b", "doesn't match", Url("https://example.com/?a=1"), "🌳"]
    assert as_csv(*texts) == texts


def test_csv_numbers_are_plain(as_csv):
    values = [1250000.0, 1e21, 1e-7, 1.1 * 3, -0.0, 10**20, float("nan"), None, NOON]
    expected = ["1250000", "1" + "0" * 21, "0.0000001", "3.3", "0", "1" + "0" * 20, "", "", "2027-01-15 12:00:00"]
    assert as_csv(*values) == expected


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(as_cells, tmp_path):
    values = ["Alcalá", "+34 600 123 456", "=1+1", "#N/A", "007", Url("=1+1"), " <a>&amp;\r\n", -5, 2.5]
    cells = as_cells(*values)
    assert [cell.value for cell in cells] == values
    assert "".join(cell.data_type for cell in cells) == "sssssssnn"
    assert b"<f>" not in ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


def test_what_xml_cannot_hold_breaks_neither_file(as_cells, as_csv):
    text = "a\0b\x0bc\ud800d\uffff"
    assert as_cells(text)[0].value == as_csv(text)[0] == "ab c\ufffdd\ufffd"


def test_what_excel_cannot_hold_is_clipped_or_kept_as_text(as_cells):
    long, huge, infinite, time = as_cells("🌳" * 20_000, 10**17 + 1, float("inf"), NOON)
    assert long.value == "🌳" * 16_383 + "…"
    assert (huge.value, infinite.value, time.value) == ("100000000000000001", None, NOON.replace(tzinfo=None))


def test_amounts_are_grouped_and_years_are_not(as_book):
    headers = ["price (EUR)", "area (m²)", "year", "opened", "rate", "cost"]
    row = as_book(Sheet("Results", headers, [[1250000.0, 2000, 1750, 1998, 0.125, 1234.5]])).active[2]
    assert [cell.number_format for cell in row] == ["#,##0", "#,##0", "0", "0", "0.0#####", "#,##0.00"]


def test_the_header_is_bold_and_frozen_and_filters_every_row(as_book):
    rows = ([n, "word " * 100, None, "Getafe"] for n in range(300))
    sheet = as_book(Sheet("Results", ["n", "text", "=empty", "town"], rows)).active
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["A301"].value) == ("A2", "A1:D301", 299)
    assert all(cell.font.bold and cell.data_type == "s" for cell in sheet[1])
    assert sheet.column_dimensions["D"].width < sheet.column_dimensions["B"].width == workbook.MAX_WIDTH


def test_a_narrow_sheet_wraps_its_text(as_book):
    assert as_book(Sheet("About", ["what", "value"], [["Request", "word " * 100]])).active["B2"].alignment.wrap_text


def test_only_web_addresses_that_excel_accepts_become_links(as_cells):
    urls = [
        "https://a.example/?a=1&b='2'",
        "https://a.example/ñ 2",
        "file:///notes.txt",
        "https://a.example/" + "x" * 2100,
    ]
    cells = as_cells(*map(Url, urls), urls[0])
    assert [cell.value for cell in cells] == [*urls, urls[0]]
    targets = [cell.hyperlink and cell.hyperlink.target for cell in cells]
    assert targets == [urls[0], "https://a.example/%C3%B1%202", None, None, None]


def test_rows_over_the_limit_go_on_in_another_sheet_and_links_over_it_stay_text(as_book, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 4)
    monkeypatch.setattr(workbook, "MAX_LINKS", 2)
    urls = [Url(f"https://a.example/{n}") for n in range(6)]
    book = as_book(Sheet("Results", ["link"], ([url] for url in urls)), Sheet("About", ["what"], []))
    assert book.sheetnames == ["Results", "Results (2)", "About"]
    assert [cell.value for cell in book["Results (2)"]["A"]] == ["link", *urls[3:]]
    assert [cell.hyperlink and cell.hyperlink.target for cell in book["Results"]["A"]] == [None, *urls[:2], None]


def test_any_sheet_name_is_made_acceptable(as_book):
    book = as_book(*(Sheet(name, ["a"], []) for name in ["a/b: [c]?", "", "x" * 40, "X" * 40]))
    assert book.sheetnames == ["a b c", "Sheet", "x" * 30 + "…", "X" * 26 + "… (2)"]


@pytest.mark.parametrize("write", [write_csv, lambda path, sheet: write_workbook(path, [sheet])])
def test_a_failed_export_leaves_the_old_file(tmp_path, write):
    def rows():
        yield from ([n] for n in range(300))
        raise RuntimeError("the rows ran dry")

    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(RuntimeError, match="ran dry"):
        write(path, Sheet("Results", ["n"], rows()))
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"
