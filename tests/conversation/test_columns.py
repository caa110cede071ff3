"""Columns that are filled row by row, in a task's table or in a user's own list."""

import pytest

from bot.extraction.things.view import PageView
from bot.language.brief import Column
from bot.language.lexicon import load_lexicon
from bot.language.requests.columns.additions import read_additions
from bot.language.requests.columns.names import FOUNDING
from bot.tasks.things.facts import read_statement
from bot.tasks.things.identity import Recogniser, RowIdentity
from bot.tasks.things.needs import ColumnNeeds
from tests.harness import sheet_rows
from tests.pages import listing, only_on, plot
from tests.spreadsheets import Directory, exported, facts, page, send, table_in

COMPANIES = """Customer no;Company;City;Founded;Notes
007;Zurbano Pumps S.L.;Getafe;;call first
003;Alba Tools;Toledo;1971;
010;Marlin Foods;Sevilla;;"two
lines"
011;Orbe Glass;Bilbao;;=1+1
012;Nadie;Lugo;;
"""


@pytest.fixture
async def directory(new_server):
    directory = Directory(await new_server())
    directory.add(
        "Zurbano", page("Zurbano Pumps", facts(Address="Lisbon, Portugal", Founded=1950, Phone="210 000 111"))
    )
    directory.add("Zurbano", page("Zurbano Pumps SL", "<p>Zurbano Pumps was founded in 1998 in Getafe.</p>"))
    directory.add("Alba", page("Alba Tools", facts(Address="Toledo", Founded=1980, Phone="925 111 222")))
    directory.add("Marlin", page("Marlin Foods", facts(Address="Sevilla", Founded=2001)))
    directory.add("Marlin", page("Marlin Foods", facts(Address="Sevilla", Founded=2005)))
    directory.add("Orbe", page("Orbe Glass Holdings", facts(Address="Bilbao", Founded=1900)))
    return directory


async def test_a_column_is_filled_from_each_rows_own_page_and_nothing_else_is_read_again(bot, server):
    server.reply("/", listing([plot(0), plot(1), plot(2), plot(3, area="500 m²")]))
    for number, phone in enumerate(["600 100 200", "600 100 201"]):
        server.reply(f"/item/{number}", page(f"Land plot {number}", facts(Price="120,000 €", Phone=phone)))
    server.reply("/item/2", status=503)
    await bot.find(only_on(server))
    server.requests.clear()

    assert "a new column: agent's phone number" in await bot.say("Add the agent's phone number")
    await bot.work()
    assert "2 found; 1 unknown, since a page could not be read" in "".join(each.text for each in bot.shown[-2:])
    assert sorted(set(server.paths)) == ["/", "/item/0", "/item/1", "/item/2"] and not bot.web.requests

    server.reply("/item/2", page("Land plot 2", facts(Price="120,000 €", Phone="600 100 202")))
    server.requests.clear()
    await bot.say("fill in the missing phone numbers")
    await bot.work()
    assert server.paths == ["/item/2"]
    phones = {row["title"][-1]: row["agent's phone number"] for row in await bot.rows()}
    assert phones == {"0": "600 100 200", "1": "600 100 201", "2": "600 100 202", "3": ""}
    assert "may change" in await bot.say("/columns 1 email", "ana")


async def test_an_own_list_is_filled_only_from_pages_about_each_row_through_an_outage_and_a_crash(new_bot, directory):
    bot = await new_bot(searxng_url=directory.server.url, pass_seconds=0.001)
    shown = await send(bot, "customers.csv", COMPANIES, "Please add the founding year for each company")
    shown += await bot.say("also add their phone")
    assert "5 rows, each known by its Company" in shown and "I fill, where empty: Founded, phone" in shown
    assert "no tasks" in await bot.say("/status")

    directory.is_down = True
    await bot.press("Start")
    await bot.work()
    assert "Web search is down" in bot.shown[-1].text
    directory.is_down = False
    directory.server.requests.clear()
    await bot.say("continue")
    await bot.run_jobs(1)
    await bot.crash()
    await bot.work()

    assert "1 found; 2 on no page that is surely about the row; 1 left empty, since pages disagree" in "".join(
        each.text for each in bot.shown
    )
    assert len(directory.queries) == len(set(directory.queries)) == 9
    header, *rows = (row[2:8] for row in table_in(await exported(bot)))
    assert header == ["Customer no", "Company", "City", "Founded", "Notes", "phone"]
    assert rows == [
        ["007", "Zurbano Pumps S.L.", "Getafe", "1998", "call first", ""],
        ["003", "Alba Tools", "Toledo", "1971", "", "925 111 222"],
        ["010", "Marlin Foods", "Sevilla", "", "two\nlines", ""],
        ["011", "Orbe Glass", "Bilbao", "", "'=1+1", ""],
        ["012", "Nadie", "Lugo", "", "", ""],
    ]
    workbook = await exported(bot, "xlsx")
    evidence = {row["text on the page"]: row["page"] for row in sheet_rows(workbook, "Evidence")}
    assert evidence["Zurbano Pumps was founded in 1998 in Getafe."] == directory.hits["Zurbano"][1]
    assert "changes nothing" in await send(bot, "back.xlsx", workbook)


async def test_a_website_speaks_for_its_row_and_a_limit_judges_the_found_year(bot, server):
    frame = '<nav><a href="/about">About us</a></nav><footer><a href="tel:+34911222333">Call Kiva Pumps</a></footer>'
    server.reply("/", page("Pumps that last", "<p>Good pumps.</p>") + frame)
    data = '<script type="application/ld+json">{"@type": "Organization", "foundingDate": "1987-04-01"}</script>'
    server.reply("/about", page("Our story", f"<p>We make pumps.</p>{data}"))
    await send(
        bot, "firms.csv", f"Name,Website,Established\nKiva Pumps,{server.url},\nAlba,,1971\n", "add phone, established"
    )
    await bot.press("Start")
    await bot.work()
    await bot.say("/criteria 1 founded after 1985")
    rows = [(row["status"], row["Established"], row["phone"]) for row in await bot.rows()]
    assert rows == [("matches", "1987", "'+34911222333"), ("doesn't match", "1971", "")]


async def test_paid_searches_wait_for_consent_and_stop_at_the_cap(new_bot, server):
    server.reply(
        "/res/v1/web/search", '{"type": "search", "web": {"results": []}}', headers={"Content-Type": "application/json"}
    )
    bot = await new_bot(search_services="brave", brave_key="k", brave_url=server.url, brave_price=0.4)
    await send(bot, "names.csv", "name\nAlba\nMarlin\nOrbe\n", "add phone")
    await bot.press("Start")
    await bot.work()
    assert "/credits allow" in bot.shown[-1].text and not server.requests
    await bot.say("/credits allow")
    await bot.say("/continue 1")
    await bot.work()
    assert "is paused" in bot.shown[-1].text and "$0.80" in bot.shown[-1].text and len(server.requests) == 2


async def test_searches_are_bounded_and_keep_to_the_named_sites(new_bot, directory):
    bot = await new_bot(searxng_url=directory.server.url, max_row_searches=2)
    assert "What should I look up" in await send(bot, "names.csv", "Alba Tools\nMarlin Foods\nOrbe Glass\n")
    assert "search on https://register.example/" in await bot.say("phone, only on register.example")
    await bot.say("yes")
    await bot.work()
    assert "1 not searched for, since a task gets 2 searches" in "".join(each.text for each in bot.shown)
    assert sorted(directory.queries) == [
        f"{name} phone site:register.example" for name in ("Alba Tools", "Marlin Foods")
    ]
    assert {request.path for request in directory.server.requests} == {"/search"}


async def test_a_column_that_no_site_lists_is_searched_for_once_a_company_and_a_salary_never(new_bot, directory):
    jobs = [("Nurse", "Alba Tools"), ("Night nurse", "Alba Tools"), ("Head nurse", "Nadie")]
    cards = [
        f'<article><h2><a href="/job/{n}">{job}</a></h2><ul><li>Company: {firm}</li>'
        "<li>Location: Madrid</li></ul></article>"
        for n, (job, firm) in enumerate(jobs)
    ]
    directory.add("nurse", listing(cards, heading="Nurse jobs in Madrid"))
    bot = await new_bot(searxng_url=directory.server.url)
    await bot.find("Find nurse jobs in Madrid. Columns: title, company, salary, company's founding year")
    years = {row["title"]: row["company's founding year"] for row in await bot.rows()}
    assert years == {"Nurse": "1980", "Night nurse": "1980", "Head nurse": ""}
    by_row = [query for query in directory.queries if "Alba" in query or "Nadie" in query]
    assert sorted(by_row) == ["Alba Tools founding year", "Nadie founding year"]


@pytest.mark.parametrize(
    ("heading", "body", "year"),
    [
        ("Acme", "Acme is a Spanish maker of pumps, founded in March 1998.", 1998),
        ("Acme Ltd", "Founded in 1998, the company makes pumps.", 1998),
        ("Acme", "Our partner Beta was founded in 1950. © 2020", None),
        ("Acme GmbH", "Founded: 1950", None),
        ("Acme Foods", "Founded: 1950", None),
        ("Beta", "Acme is our client. Founded: 1950", None),
    ],
)
def test_anothers_page_counts_only_if_it_is_about_the_row(heading, body, year):
    lexicon, html = load_lexicon(), page(heading, f"<p>{body}</p>", f"{heading} | Register")
    column, view = Column(name="founded", field=FOUNDING), PageView(html, "https://a.example/p", lexicon)
    found = read_statement(html, view, ColumnNeeds([column], lexicon), Recogniser(RowIdentity("Acme Ltd"), lexicon))
    assert (found.cells[column].value if found and found.cells else None) == year


@pytest.mark.parametrize(
    ("caption", "fields"),
    [
        ("Here are my suppliers. Can you find the website and email for each of them? Thanks", ["website", "email"]),
        ("phone, CEO", ["phone", "ceo"]),
        ("what's the year they were founded?", [FOUNDING]),
        ("add the number of employees to this sheet", ["employees"]),
        ("my customers", []),
        ("please fill in the blanks", []),
    ],
)
def test_what_a_caption_asks_for(caption, fields):
    assert [column.field for column in read_additions(caption, load_lexicon(), is_list=False)[0]] == fields
