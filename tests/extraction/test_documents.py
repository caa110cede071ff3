import csv
import io
import random
from contextlib import suppress
from datetime import date

import pytest

from bot.extraction.documents import CSV, PDF, XLSX, UnreadableDocument, document_html, is_document_link
from tests.extraction.reading import read, values
from tests.web.files import COLUMN, LEFT, ROW, TOP, page_of, pdf, saved, text_at, with_sheet_edited, workbook

FIELDS = ("title", "location", "price", "area")
HEADER = ["Name", "Location", "Price (€)", "Area (ha)"]
ROWS = [
    ["Olivar del Peñón", "Alcalá", 45000, 2.5],
    ["Mill meadow, upper half", "Toledo", 120500, 1.234],
    ["Pine ridge", "Ávila", 9900, 12],
    ["River bend", "Cuenca", 61000, 0.75],
]
EXPECTED = [dict(zip(FIELDS, row, strict=True)) for row in ROWS]


def page(data, media_type, fields=FIELDS):
    return read(document_html(data, media_type, max_rows=100), fields)


def records(data, media_type, fields=FIELDS):
    return values(page(data, media_type, fields), fields)


def delimited(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


WRITERS = {
    CSV: delimited,
    XLSX: lambda rows: saved(workbook(rows)),
    PDF: lambda rows: pdf(page_of(rows)),
}
LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "title above": [["Land for sale, spring"], ["Updated", "2024-03-01"], [], HEADER, *ROWS],
    "empty rows": [HEADER, ROWS[0], [], ["", "", "", ""], *ROWS[1:], []],
    "capitals": [[label.upper() for label in HEADER], *ROWS],
    "header repeated": [HEADER, *ROWS[:2], HEADER, *ROWS[2:]],
    "sections": [["North"], HEADER, *ROWS[:2], [], ["South"], HEADER, *ROWS[2:]],
    "totals and a note": [HEADER, *ROWS, ["Total", "", 236400, 16.484], [], ["Prices exclude tax"]],
    "margin": [["", *row] for row in (HEADER, *ROWS)],
}


@pytest.mark.parametrize("media_type", WRITERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_reads_like_the_clean_one(layout, media_type):
    assert records(WRITERS[media_type](LAYOUTS[layout]), media_type) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_csv_with_any_separator_and_encoding(delimiter, encoding):
    assert records(delimited(LAYOUTS["title above"], encoding, delimiter=delimiter), CSV) == EXPECTED


@pytest.mark.parametrize("first_line", [b"", b"sep=;\r\n"])
def test_a_columns_other_numbers_settle_its_decimal_mark(first_line):
    rows = [
        [name, town, f"{price:,}".replace(",", "."), str(area).replace(".", ",")] for name, town, price, area in ROWS
    ]
    assert records(first_line + delimited([HEADER, *rows], delimiter=";"), CSV) == EXPECTED


@pytest.mark.parametrize(("written", "area"), [("1.234E+00", 1.234), ("２.５", 2.5), ("#DIV/0!", None), ("n/a", None)])
def test_numbers_as_spreadsheets_write_them(written, area):
    assert records(delimited([HEADER, [*ROWS[0][:3], written], *ROWS[1:]]), CSV)[0].get("area") == area


def test_one_sign_is_enough_to_tell_utf_8():
    assert "<td>€</td>" in document_html(
        delimited([["Name", "Currency"], ["Mill", "€"], ["Pine", "$"]]), CSV, max_rows=9
    )


def test_a_written_address_is_the_rows_link_and_not_its_name():
    rows = [[f"https://land.example/{number}", row[0], row[2]] for number, row in enumerate(ROWS)]
    found = records(delimited([["URL", "Holding", "Price"], *rows]), CSV, ("link", "title", "price"))
    assert [list(record.values()) for record in found] == rows


def test_a_file_with_one_row_is_one_record():
    assert records(delimited([HEADER, ROWS[0]]), CSV) == EXPECTED[:1]


def test_text_never_becomes_markup():
    book = workbook([HEADER, ["<script>x()</script> & <b>", "Soria", 5, 1], *ROWS])
    book.active["A2"].hyperlink = "javascript:x()"
    html = document_html(saved(book), XLSX, max_rows=10)
    assert "<script" not in html
    assert "href" not in html
    assert read(html, FIELDS).records[0].cells["title"].value == "<script>x()</script> & <b>"


def test_like_sheets_are_one_list_without_notes_or_hidden_sheets():
    reordered = [row[::-1] for row in (HEADER, *ROWS[2:])]
    book = workbook(
        [["Read me"], ["Ask at the office"]], [HEADER, *ROWS[:2]], [], reordered, [HEADER, ["Old", "", 1, 1]]
    )
    book.worksheets[-1].sheet_state = "hidden"
    assert records(saved(book), XLSX) == EXPECTED


def test_cells_keep_their_formats_units_dates_links_and_merged_values():
    header = ["Name", "Location", "Price", "Area", "Date", "Code"]
    book = workbook([header, *([*row, date(2024, 3, day), 801] for day, row in enumerate(ROWS, 1))])
    sheet = book.active
    for number, row in enumerate(sheet["A2:F5"]):
        row[0].hyperlink = f"https://land.example/{number}?a=1&b=2"
        row[2].number_format, row[3].number_format, row[5].number_format = "#,##0\\ [$€-C0A]", '0.0 "ha"', "00000"
    sheet.merge_cells("B2:B3")
    cells = page(saved(book), XLSX, (*FIELDS, "date")).records[1].cells
    assert [(cells[name].value, cells[name].unit) for name in ("price", "area")] == [(120500, "EUR"), (1.234, "ha")]
    assert [cells[name].value for name in ("location", "date")] == ["Alcalá", "2024-03-02"]
    assert cells["link"].value == "https://land.example/1?a=1&b=2"
    assert "<td>00801</td>" in document_html(saved(book), XLSX, max_rows=10)


def test_a_link_made_by_a_formula_is_kept():
    data = saved(workbook([HEADER, ['=HYPERLINK("https://land.example/7",Z1)', "Soria", 5, 1], *ROWS]))
    data = with_sheet_edited(with_sheet_edited(data, b'<c r="A2">', b'<c r="A2" t="str">'), b"<v></v>", b"<v>Lot</v>")
    assert records(data, XLSX, ("title", "link"))[0] == {"title": "Lot", "link": "https://land.example/7"}


def test_a_vast_merged_range_costs_nothing():
    merged = b'</sheetData><mergeCells><mergeCell ref="F9:XFD1048576"/></mergeCells>'
    assert records(with_sheet_edited(WRITERS[XLSX]([HEADER, *ROWS]), b"</sheetData>", merged), XLSX) == EXPECTED


def test_a_workbook_that_is_called_csv_is_read():
    assert records(WRITERS[XLSX]([HEADER, *ROWS]), CSV) == EXPECTED


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("repeated", [[HEADER], []])
def test_a_pdf_table_goes_on_across_pages(ruled, repeated):
    wrapped = ["Mill meadow,\nupper half", *ROWS[1][1:]]
    first = page_of([HEADER, ROWS[0], wrapped, ROWS[2]], ruled=ruled, title="Land for sale", footer="Page 1 of 2")
    second = page_of([*repeated, ROWS[3]], ruled=ruled, title="Land for sale", footer="Page 2 of 2")
    assert records(pdf(first, second), PDF) == EXPECTED


@pytest.mark.parametrize("ruled", [True, False])
def test_a_link_over_a_pdf_row_is_its_link(ruled):
    data = pdf(page_of([HEADER, *ROWS], ruled=ruled), link="https://land.example/1")
    assert records(data, PDF, ("link", "price"))[:2] == [
        {"link": "https://land.example/1", "price": 45000},
        {"price": 120500},
    ]


def test_wrapped_pdf_cells_may_be_centred_on_their_row():
    def wrapped(column, row, upper, lower):
        x, y = LEFT + COLUMN * column + 3, TOP - ROW * row
        return text_at(x, y + 5, upper) + text_at(x, y - 5, lower)

    drawn = page_of([[*HEADER[:3], ""], ROWS[0], ["", *ROWS[1][1:]], *ROWS[2:]])
    drawn += wrapped(3, 0, "Area", "(ha)") + wrapped(0, 2, "Mill meadow,", "upper half")
    assert records(pdf(drawn), PDF) == EXPECTED


@pytest.mark.parametrize("style", ["ruled", "columns", "lines"])
def test_a_fact_sheet_is_one_record(style):
    pairs = [["Location", "Toledo"], ["Price", "45.000 €"], ["Area", "2,5 ha"]]
    rows = [[": ".join(pair)] for pair in pairs] if style == "lines" else pairs
    data = pdf(page_of(rows, ruled=style == "ruled", title="Mill meadow"))
    assert records(data, PDF) == [{"title": "Mill meadow", "location": "Toledo", "price": 45000, "area": 2.5}]


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> /ID [<01> <01>]"
SMALL = saved(workbook([HEADER, *ROWS]))
REFUSALS = {
    "is empty": (CSV, lambda: b" \r\n"),
    "no rows": (CSV, lambda: delimited([HEADER])),
    "web page": (PDF, lambda: b"<!DOCTYPE html><p>Please sign in"),
    "not text": (CSV, lambda: bytes(range(256))),
    "line 2 has a quote": (CSV, lambda: b'Name,Price\n"Mill,5\nPine,6\n'),
    "more than 100 rows": (CSV, lambda: delimited([HEADER, *ROWS * 100_000])),
    "PDF is encrypted": (PDF, lambda: pdf(page_of(ROWS), trailer=LOCK)),
    "scanned": (PDF, lambda: pdf("0 0 595 842 re f")),
    "not a PDF": (PDF, lambda: b"%PDF-1.4 and no more"),
    "more than 100 pages": (PDF, lambda: pdf(*[""] * 101)),
    "PDF unpacks": (PDF, lambda: pdf(" " * 31_000_000)),
    "workbook is encrypted": (XLSX, lambda: b"\xd0\xcf\x11\xe0" + bytes(600)),
    "damaged": (XLSX, lambda: SMALL[:900]),
    "workbook unpacks": (XLSX, lambda: with_sheet_edited(SMALL, b"<row", b" " * 51_000_000 + b"<row")),
    "entities": (XLSX, lambda: with_sheet_edited(SMALL, b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet')),
    "not a PDF, CSV or XLSX": ("image/png", lambda: b"PNG"),
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_a_file_that_cannot_be_read_says_why(reason):
    media_type, make = REFUSALS[reason]
    with pytest.raises(UnreadableDocument, match=reason):
        document_html(make(), media_type, max_rows=100)


@pytest.mark.parametrize("media_type", WRITERS)
def test_the_row_limit_is_exact(media_type):
    data = WRITERS[media_type](LAYOUTS["title above"])
    assert "River bend" in document_html(data, media_type, max_rows=4)
    with pytest.raises(UnreadableDocument, match="more than 3 rows"):
        document_html(data, media_type, max_rows=3)


@pytest.mark.parametrize("media_type", WRITERS)
def test_damage_anywhere_gives_html_or_a_reason(media_type):
    chance, whole = random.Random(1), WRITERS[media_type](LAYOUTS["sections"])
    for _ in range(30):
        data = bytearray(whole)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(UnreadableDocument):
            assert document_html(bytes(data), media_type, max_rows=100).endswith("</html>")


def test_any_grid_gives_html_or_a_reason():
    chance, cells = random.Random(2), ["", "", "Total", "Price:", "https://a.example/", *HEADER, *ROWS[1]]
    for _ in range(300):
        rows = [chance.choices(cells, k=chance.randrange(6)) for _ in range(chance.randrange(9))]
        with suppress(UnreadableDocument):
            assert document_html(delimited(rows), CSV, max_rows=100).endswith("</html>")


def test_a_link_to_a_document_is_known_by_its_path():
    assert is_document_link("https://a.example/files/List%201.XLSX?v=2")
    assert not is_document_link("https://a.pdf/view?file=a")
