from bot.extraction.documents import CSV, PDF
from bot.settings import Settings
from bot.web.fetcher import FetchCause, Fetched, FetchFailed
from bot.web.processes import converter
from bot.web.processes.converter import Converter
from tests.extraction.reading import read, values
from tests.web.files import page_of, pdf

ROWS = [["Name", "Price (€)"], ["Olivar del Peñón", 45000], ["Pine ridge", 9900], ["River bend", 61000]]


async def test_a_linked_file_is_fetched_and_read_as_records(server, fetcher):
    server.reply("/list.pdf", pdf(page_of(ROWS)), headers={"Content-Type": "application/octet-stream"})
    page = await Converter(Settings()).page(await fetcher.fetch(f"{server.url}/list.pdf"))
    assert values(read(page.text), ("title", "price")) == [{"title": name, "price": price} for name, price in ROWS[1:]]
    assert await Converter(Settings()).page(page) is page


async def test_an_unreadable_file_fails_with_its_reason():
    fetched = Fetched("https://land.example/", "", b"Name,Price\nMill,5\nPine,6", CSV)
    failure = await Converter(Settings(max_document_rows=1)).page(fetched)
    assert failure == FetchFailed(FetchCause.UNUSABLE, "the file has more than 1 rows")


async def test_a_file_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(converter, "SECONDS", 0.01)
    failure = await Converter(Settings()).page(Fetched("https://land.example/", "", pdf(page_of(ROWS)), PDF))
    assert failure.detail == "the file takes more than 0.01 s to read"
