"""The parsers of files: sitemaps, flows, and the documents that a site links to or a user sends."""

import gzip
import io
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from bot.extraction.documents import CSV, PDF, PDF_PROSE, XLSX, UnreadableDocument, document_html
from bot.extraction.documents.uploads import read_sent
from bot.flows import files as flow_files
from bot.flows.yaml_nodes import MAX_CHARS
from bot.settings import Settings
from bot.web.sitemaps import MAX_FILE_BYTES, _ranked, _read
from tests.fuzz.cases import Parser, grown
from tests.web.files import page_of, pdf, saved, workbook

LIMITS = {name: field.default for name, field in Settings.model_fields.items()}
SIZE = 100_000
ROWS = [
    ["Name", "Location", "Price (€)", "Area (ha)"],
    ["Mill meadow", "Toledo", 120500, 1.25],
    ["Ridge", "Ely", 99, 2],
]
_LONGEST_PROSE = 4000  # pdfminer lays out overlapping lines in square time; only its process's time limit bounds that
SHEET = "xl/worksheets/sheet1.xml"


def as_bytes(text):
    return text.encode(errors="surrogatepass")


def sitemaps():
    def read(data):
        _ranked(_read(data, MAX_FILE_BYTES)[2], "https://a.example/sitemap.xml", {"a.example"}, len)

    samples = [
        '<?xml version="1.0" encoding="utf-8"?><urlset><url><loc>https://a.example:443/1?b=1&amp;c=&#50;</loc></url></urlset>',
        "<s:sitemapindex><s:sitemap><s:loc><![CDATA[/more.xml.gz]]></s:loc></s:sitemap></s:sitemapindex>",
        "https://a.example/1\nhttps://bücher.example/2\n",
    ]
    shapes = ["<urlset>¶<loc>¶", "<urlset>¶<loc><![CDATA[¶", "¶<a¶", "<meta ¶a=b ¶", "https://a.example/¶../¶"]
    bombs = {
        "a gigabyte of spaces": lambda: read(packed(b"<urlset>", b" " * 2**20, 1024)),
        "a gigabyte of entries": lambda: read(packed(b"<urlset>", b"<loc>https://a.example/1234</loc>" * 2**15, 1024)),
        "a gigabyte of openings": lambda: read(packed(b"<urlset>", b"<loc>" * 2**18, 820)),
        "nested entities": lambda: read(as_bytes(grown('<!DOCTYPE a [¶<!ENTITY e§ "&e1;&e1;">¶]><urlset>&e9;', 10**6))),
    }
    return Parser(lambda text: read(as_bytes(text)), samples, SIZE, ["&#0;", "&#9999999;", "\ufeff"], (), shapes, bombs)


def packed(start, chunk, times):
    file = io.BytesIO()
    with gzip.GzipFile(fileobj=file, mode="wb", compresslevel=1) as stream:
        stream.write(start)
        for _ in range(times):
            stream.write(chunk)
    return file.getvalue()


def flows():
    def read(text):
        flow_files.version_of(text)
        flow = flow_files.read_flow(text)
        assert flow_files.read_flow(flow_files.flow_text(flow)) == flow

    samples = [
        path.read_text("utf-8") for path in sorted(Path(flow_files.__file__).with_name("examples").glob("*.yaml"))
    ]
    scraps = [
        "&a ",
        "*a",
        "!!python/none ",
        "{{ ",
        " }}",
        "{% if ",
        " %}",
        "- ",
        ": ",
        "\n  ",
        "? ",
        "|\n",
        "---\n",
        "~",
    ]
    step = "name: x\nsteps:\n  - {id: a, kind: template, text: '%s'}"
    shapes = [
        "¶[¶",
        "¶- ¶",
        "¶---\n¶",
        "a: ¶ ¶b",
        "¶ ¶\tx",
        "¶k§: 1\n¶",
        "name: x\nsteps:\n¶  - {id: a§, kind: sey}\n¶",
    ]
    shapes += [step % text for text in ("{{ ¶(¶1¶)¶ }}", "{{ 1¶+1¶ }}", "¶{{ a§ }}¶", "¶{% if 1 %}¶", "{{ a¶.b¶ }}")]
    return Parser(read, samples, MAX_CHARS // 4, scraps, (flow_files.FlowError,), shapes, weight=3)


def read_document(data, *media_types):
    for media_type in media_types:
        with suppress(UnreadableDocument):
            document_html(data, media_type, max_rows=LIMITS["max_document_rows"])


def read_spreadsheet(data, media_type):
    """As a site's document, and as a user's upload."""
    read_document(data, media_type)
    with suppress(UnreadableDocument):
        sent = read_sent(data, max_rows=LIMITS["max_upload_rows"], max_unpacked_bytes=LIMITS["max_unpacked_bytes"])
        assert all(len(row) == len(sent.headers) for row in sent.rows.values())


def delimited():
    samples = [
        'Name,Location,Price (€),Area\n"Mill, ""upper""",Toledo,"120,500",1.2 ha\nRidge,Ely,99,https://a.example/1\n',
        "sep=;\r\nLand for sale\r\n\r\nName;Preis;Datum\r\nWiese;1.250,50;2027-03-01\r\nTotal;1.250,50;\r\n",
    ]
    shapes = [
        "¶,¶",
        "¶\n¶",
        '¶"¶',
        "Name,Price\n¶a§,§\n¶",
        "¶Name,Price\na,§\n\n¶",
        "Name,Price\na,¶1.¶",
        "¶c§,¶\n¶§,¶",
    ]

    def read(text):
        read_spreadsheet(as_bytes(text), CSV)

    bombs = {shape: partial(lambda shape: read(grown(shape, 10_000_000)), shape) for shape in shapes[:4]}
    return Parser(read, samples, SIZE, shapes=shapes, bombs=bombs, weight=2)


def workbooks():
    """The archive's parts stand in one text, so that any of them may be mangled."""
    book = workbook(ROWS)
    book.active["A2"].hyperlink, book.active["C2"].number_format = "https://a.example/1", '#,##0 "€"'
    book.active["D3"], book.active["C3"].number_format = '=HYPERLINK("https://a.example/2","2")', "yyyy-mm-dd"
    book.active.merge_cells("B2:B3")
    with ZipFile(io.BytesIO(saved(book))) as archive:
        parts = {
            name: archive.read(name).decode() for name in archive.namelist() if not re.search("theme|docProps", name)
        }

    def read(text, filler=0):
        file = io.BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in zip(parts, text.split("\f"), strict=False):
                with archive.open(name, "w") as part:
                    part.write(as_bytes(content))
                    for _ in range(filler if name == SHEET else 0):
                        part.write(b" " * 2**20)
        read_spreadsheet(file.getvalue(), XLSX)

    sample = "\f".join(parts.values())
    repeats = {
        "</sheetData>": (
            "¶<row><c><v>§</v></c></row>¶",
            "<row>¶<c><v>§</v></c>¶</row>",
            '¶<row r="§000"/>¶',
            "¶<a>¶¶</a>¶",
        ),
        "</mergeCells>": ('¶<mergeCell ref="A§:XFD1048576"/>¶',),
        "</hyperlinks>": ('¶<hyperlink ref="A§:XFD1048576" location="a"/>¶',),
        "</sheets>": ('¶<sheet name="s§" sheetId="§" r:id="rId1"/>¶',),
        "</cellXfs>": ('¶<xf numFmtId="§"/>¶',),
    }
    shapes = [sample.replace(end, shape + end) for end, some in repeats.items() for shape in some]
    bombs = {"a gigabyte of spaces": partial(read, sample, 1024)}
    bombs |= {
        f"20 MB of {shape.split('¶')[1]}": partial(lambda s: read(grown(s, 20_000_000)), shape) for shape in shapes[:4]
    }
    return Parser(read, [sample], SIZE, ["XFD1048576", "<row>", "<c>", ' t="s"', ' t="d"'], (), shapes, bombs, weight=5)


def pdfs():
    """A text is either a whole file, or the drawing commands of a page."""

    def read(text):
        kinds = (PDF, PDF_PROSE) if len(text) < _LONGEST_PROSE else (PDF,)
        is_whole = text.startswith("%PDF")
        read_document(text.encode("latin-1", "replace") if is_whole else pdf(ascii_only(text)), *kinds)

    samples = [page_of(ROWS), page_of(ROWS, ruled=True, title="Land for sale")]
    samples.append(pdf(samples[0], link="https://a.example/1").decode("latin-1"))
    shapes = ["¶q ¶", "¶[¶", "¶BT /F 9 Tf 40 § Td (Mill §) Tj ET\n¶", "¶BT /F 9 Tf § 40 Td (§) Tj ET\n¶"]
    shapes += [f"{samples[0]}¶{shape}¶" for shape in ("§ 0 m § 800 l S 0 § m 600 § l S\n", "§ § 9 9 re S\n")]
    bombs = {
        "100 MB of spaces": lambda: read(" " * 10**8),
        "100 pages of 1 MB": lambda: read_document(pdf(*[" " * 10**6] * 100), PDF, PDF_PROSE),
    }
    return Parser(read, samples, SIZE // 5, [" cm ", " Do ", " Tf ", " 0 R ", "<<", ">>"], (), shapes, bombs, weight=10)


def ascii_only(text):
    return text.encode("ascii", "replace").decode()
