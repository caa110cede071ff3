import io

from openpyxl import load_workbook

from tests.criteria.rows import table
from tests.harness import sheet_rows
from tests.pages import listing, only_on, plot, site_of


def by_link(rows):
    return {int(row["link"].rpartition("/")[2]): row for row in rows}


async def test_numbers_are_read_in_the_pages_locale_and_converted_to_the_requests_unit(bot, server):
    items = [plot(1, "1.250.000 €", "12.500 m²"), plot(2, "90.000 €", "1,2 ha"), plot(3, "Price on request", "3 ha")]
    server.reply("/", listing([*items, plot(4, "$1.2M", "4 ha")], language="es"))
    await bot.find(only_on(server, request="Find land plots from 10,000 m² and under 2,000,000 €, with price and area"))

    rows = await bot.rows()

    assert list(rows[0])[:5] == ["key", "status", "title", "price (EUR)", "area (m²)"]
    assert {number: [row["status"], *list(row.values())[3:5]] for number, row in by_link(rows).items()} == {
        1: ["matches", "1250000", "12500"],
        2: ["matches", "90000", "12000"],
        3: ["unsure", "", "30000"],
        4: ["unsure", "", "40000"],
    }
    assert by_link(rows)[4]["price ($)"] == "1200000"


async def test_one_plot_on_three_sites_is_one_row_with_three_links(bot, new_server):
    servers = [await new_server() for _ in range(3)]
    for number, (server, area) in enumerate(zip(servers, ["12,340 m²", "12340 m2", "12,340 sq m"], strict=True)):
        same = plot(1, "187,500 €", area, "Land plot in Getafe")
        alike = [
            plot(2 + n, "187,500 €", f"{15_000 + 1000 * number + 300 * n} m²", "Land plot in Getafe") for n in range(2)
        ]
        server.reply("/", listing([same, *alike]))
    await bot.find(only_on(*servers))

    rows = await bot.rows()

    assert len(rows) == 7
    (shared,) = [row for row in rows if row["link 2"]]
    assert {shared["link"], shared["link 2"], shared["link 3"]} == {f"{server.url}/item/1" for server in servers}


async def test_page_text_stays_text(bot, server):
    phone = "<li>Phone: +34 600 123 456</li></ul>"
    items = [
        plot(n, title=title, location="Alcalá, Madrid")
        for n, title in enumerate(["=1+1 plot", "@SUM(A1) plot", "Plot"])
    ]
    server.reply("/", listing(item.replace("</ul>", phone) for item in items))
    workbook = (
        await bot.find(only_on(server, request="Find land plots in Madrid. I need the title, location and phone"))
    ).file

    row = by_link(sheet_rows(workbook))[0]
    assert (row["title"], row["location"], row["phone"]) == ("=1+1 plot", "Alcalá, Madrid", "+34 600 123 456")
    book = load_workbook(io.BytesIO(workbook))
    assert not [cell for sheet in book for cells in sheet for cell in cells if cell.data_type == "f"]
    row = by_link(await bot.rows())[0]
    assert (row["title"], row["phone"]) == ("'=1+1 plot", "'+34 600 123 456")
    assert bot.shown[-1].file.startswith(b"\xef\xbb\xbf")


async def test_the_workbook_traces_every_cell_to_its_page(bot, server):
    items = [plot(1, area="900 m²"), plot(2, area="2.5 ha"), plot(3)]
    server.reply("/", listing(items, more="<p>3 results</p>"))
    workbook = (await bot.find(only_on(server))).file

    book = load_workbook(io.BytesIO(workbook))
    assert book.sheetnames == ["Results", "Sources", "Evidence", "About"]
    assert book["Results"].freeze_panes and book["Results"].auto_filter.ref
    results = sheet_rows(workbook)
    assert [row["status"] for row in results] == ["matches", "matches", "doesn't match"]
    key = by_link(results)[2]["key"]
    (evidence,) = [row for row in sheet_rows(workbook, "Evidence") if (row["key"], row["column"]) == (key, "area (m²)")]
    assert "2.5 ha" in evidence["text on the page"] and evidence["page"] == f"{server.url}/" and evidence["read at"]
    (source,) = sheet_rows(workbook, "Sources")
    assert [source[name] for name in ("site", "pages read", "items read", "total stated")] == [site_of(server), 1, 3, 3]
    assert "10,000 m²" in str(sheet_rows(workbook, "About"))


async def test_a_task_with_no_cards_exports_its_headers(bot):
    await bot.say(bot.web.request)
    await bot.say("send me the CSV")
    assert bot.shown[-1].file.decode("utf-8-sig").strip() == "key,status,price,area (m²),location,link,reason"


async def test_a_price_that_leaves_the_night_unsaid_stays_in_the_asked_column(bot, server):
    prices = enumerate(["90 €", "80 € per night", "70 €"])
    server.reply("/", listing([plot(n, price, title=f"Hotel {n}") for n, price in prices], heading="Hotels"))
    await bot.find(only_on(server, request="Find hotels under €100 a night. Columns: price, link"))
    assert {n: row["price (EUR/night)"] for n, row in by_link(await bot.rows()).items()} == {0: "90", 1: "80", 2: "70"}


async def test_a_listing_that_ends_far_short_of_its_total_says_so(bot, server):
    server.reply("/", listing(map(plot, range(3)), more="<p>250 results</p>"))
    await bot.find(only_on(server))
    assert (await bot.sources())[site_of(server)]["reason"].startswith("Only 3 of the 250 items")


async def test_a_limit_on_the_users_own_column_is_tested_and_its_percentages_are_numbers(bot, server):
    slopes = enumerate(["4.5 %", "12%", "7 %"])
    server.reply("/", listing(plot(n).replace("</ul>", f"<li>Slope: {slope}</li></ul>") for n, slope in slopes))
    await bot.find(only_on(server, request="Find land plots with a slope under 10%. Columns: slope, link"))
    rows = {n: (row["status"], row["slope (%)"]) for n, row in by_link(await bot.rows()).items()}
    assert rows == {0: ("matches", "4.5"), 1: ("doesn't match", "12"), 2: ("matches", "7")}


MASTS = table(
    """
    Mast | Height (m) | Entry fee | Visitors (millions) | Note
    Alder Mast | 120 | Free | 1.5 | Has 12 lamps
    Birch Mast | 30.48 | Free | 0.2 | Has 4 lamps
    Cedar Mast | 75 | Free | 2 | Has 9 lamps
    """,
    heading="Masts",
)


async def test_the_sheet_has_no_empty_guesses_and_no_second_name(bot, server):
    server.reply("/", MASTS)
    await bot.find(only_on(server, request="Find masts"))
    headers = list((await bot.rows())[0])
    assert headers[:3] == ["key", "status", "title"]
    assert "visitors" in headers
    assert not {"location", "mast", "title on page", "section"} & set(headers)


async def test_cells_read_as_a_person_would_write_them(bot, server):
    server.reply("/", MASTS)
    await bot.find(only_on(server, request="Find masts. Columns: mast, height (ft), entry fee, lamps"))
    assert [list(row.values())[2:6] for row in await bot.rows()][:2] == [
        ["Alder Mast", "393.7", "Free", "12"],
        ["Birch Mast", "100", "Free", "4"],
    ]


async def test_a_column_is_in_the_scale_that_it_names_and_keeps_a_cell_of_two_numbers(bot, server):
    rows = "Mast | Ward | Visitors (millions)\nAlder | 4/9 | 1.5\nBirch | 3 | 0.2\nCedar | 7 | 2\nDamson | 9 | 3"
    server.reply("/", table(rows, "Masts"))
    await bot.find(only_on(server, request="Find masts. Columns: mast, ward, visitors (millions)"))
    alder = (await bot.rows())[0]
    assert (alder["ward"], alder["visitors (millions)"]) == ("4/9", "1.5")
