"""Lists of things that no one site lists: each is read from its own pages, and from what others say of it."""

import asyncio
from collections import Counter
from random import Random

import pytest

from adapters.demo.bakeries import BakeryWeb
from bot.language.lexicon import load_lexicon
from bot.language.requests.parser import read_request
from bot.tasks.things.needs import sought_in
from tests.flows.test_watches import next_run, watch
from tests.harness import csv_rows, eventually, sheet_rows
from tests.searxng_fake import SearxngFake
from tests.spreadsheets import exported, send

DELIVERS = "whether they offer delivery"


def page(title, body, menu=()):
    links = "".join(f'<a href="/{word.lower()}">{word}</a>' for word in menu)
    return f"<html lang=en><title>{title}</title><nav>{links}</nav><main>{body}</main></html>"


def table(heading, header, *rows):
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return page(heading, f"<h1>{heading}</h1><table><tr>{''.join(f'<th>{name}' for name in header)}{cells}</table>")


@pytest.fixture
async def bakeries(stack):
    return await stack.enter_async_context(BakeryWeb(count=7))


@pytest.fixture
async def world(new_server, new_bot):
    """A bot whose every search finds `hits`, and a way to add a site."""

    class World:
        def __init__(self):
            self.hits = []

        async def site(self, pages, hit="/"):
            server = await new_server()
            for path, html in pages.items():
                server.reply(path, html)
            self.hits += [server.url + hit] if hit else []
            return server

    made = World()
    made.search = SearxngFake(await new_server(), lambda query, number: made.hits if number == 1 else [])
    made.bot = await new_bot(searxng_url=made.search.url)
    return made


def florist(name, town="Leeds LS6 2ZZ", phone="0113 496 0001", founded=1998):
    menu = ("About", "Contact", "Gallery")
    return {
        "/": page(f"{name} | Florist", "<h1>Flowers for every day</h1>", menu),
        "/about": page(f"About | {name}", f"<h1>About us</h1><p>We were founded in {founded}.</p>", menu),
        "/contact": page(f"Contact | {name}", f"<h1>Contact</h1><p>4 Dock Road, {town}</p><p>Tel. {phone}</p>", menu),
    }


async def test_each_thing_is_one_row_from_its_own_site_a_directory_or_an_article(new_bot, bakeries):
    bot = await new_bot(bakeries)
    await bot.find()
    rows = await bot.rows()
    found = [
        (row["title"], row["phone"], row["email"], row["founding year"], row[DELIVERS])
        for row in rows
        if row["status"] == "matches"
    ]
    assert sorted(found) == sorted(
        (each.name, each.phone, each.email, str(each.founded), "yes" if each.delivers else "no")
        for each in bakeries.bakeries
        if each.wanted
    )
    assert [row["title"] for row in rows if row["status"] != "matches"] == [bakeries.bakeries[4].name]
    by_site = Counter(f"http://{request.site}" for request in bakeries.requests)
    assert max(by_site[each.url] for each in bakeries.bakeries) <= 7

    await bot.say("add their postcode")
    await bot.work()
    postcodes = {row["title"]: row["postcode"] for row in await bot.rows() if row["status"] == "matches"}
    assert postcodes == {each.name: each.address[-7:] for each in bakeries.bakeries if each.wanted}
    views = {
        "founded before 1980": [each for each in bakeries.bakeries if each.wanted and each.founded < 1980],
        "all results in Swindon": [bakeries.bakeries[4]],
    }
    for question, shown in views.items():
        answer = await bot.say(f"/view {question}")
        assert [each for each in bakeries.bakeries if each.name in answer] == shown != []


async def test_reading_stops_once_a_criterion_fails_and_goes_on_when_it_is_dropped(world):
    pages = florist("Iris Corner")
    pages["/"] = pages["/"].replace("</h1>", "</h1><p>Est. 2015</p>")
    site = await world.site(pages)
    await world.bot.find("Find florists anywhere founded before 2000, with phone")
    assert [row["status"] for row in await world.bot.rows()] == ["doesn't match"]
    assert "/contact" not in site.paths

    await world.bot.say("/criteria 1 founded before 2020")
    await world.bot.work()
    assert [(row["status"], row["phone"]) for row in await world.bot.rows()] == [("matches", "0113 496 0001")]


async def test_the_own_site_wins_a_disagreement_and_the_other_value_is_in_the_evidence(world):
    known, unknown = (
        await world.site(florist("Iris Corner")),
        await world.site(florist("Fern Yard", phone="0113 496 0002"), hit=""),
    )
    rows = [
        (name, "Leeds", phone, f'<a href="{url}/">Visit</a>')
        for name, phone, url in [
            ("Iris Corner Ltd", "0113 496 0991", known.url),
            ("Fern Yard", "0113 496 0992", unknown.url),
        ]
    ]
    directory = await world.site({"/": table("Florists of the north", ("Name", "Town", "Phone", "Website"), *rows)})
    await watch(world.bot, "Find florists in Leeds, with phone and founding year")
    found = {row["phone"]: row["founding year"] for row in await world.bot.rows()}
    assert found == {"0113 496 0001": "1998", "0113 496 0002": "1998"}
    evidence = sheet_rows(await exported(world.bot, "xlsx"), "Evidence")
    others = {row["text on the page"]: row["page"] for row in evidence if "disagrees" in row["text on the page"]}
    assert others == {f"another page disagrees: 0113 496 099{n}": f"{directory.url}/" for n in (1, 2)}

    assert await next_run(world.bot) == []
    known.reply("/contact", florist("Iris Corner", phone="0113 496 0003")["/contact"])
    unknown.reply("/contact", florist("Fern Yard", phone="0113 496 0004")["/contact"])
    (alert,) = await next_run(world.bot)
    assert "0113 496 0001 → 0113 496 0003" in alert.text
    assert "0113 496 0002 → 0113 496 0004" in alert.text


async def test_a_site_titled_by_its_name_alone_keeps_that_name_beside_its_website(world):
    site = await world.site({"/": page("Iris Florist", "<p>Flowers for every day. Tel. 0113 496 0001</p>")})
    await world.bot.find("Find florists anywhere, with phone and website")
    assert [(row["title"], row["website"]) for row in await world.bot.rows()] == [("Iris Florist", f"{site.url}/")]


async def test_being_of_the_kind_does_not_prove_the_subjects_other_words(world):
    for title, phone in (
        ("Lotus Leaf | Thai restaurant", "0113 496 0001"),
        ("Casa Nera | Restaurant", "0113 496 0002"),
    ):
        await world.site({"/": page(title, f"<h1>Welcome</h1><p>Book on tel. {phone}</p>")})
    await world.bot.find("Find Thai restaurants anywhere, with phone")
    assert {row["title"]: row["status"] for row in await world.bot.rows()} == {
        "Lotus Leaf": "matches",
        "Casa Nera": "unsure",
    }


async def test_a_thing_is_judged_on_what_all_its_pages_say_together(world):
    await world.site(
        {
            "/": table(
                "Florists by age",
                ("Name", "Founded", "Phone"),
                ("Iris Corner", 1998, "0113 496 0001"),
                ("Fern Yard", 2015, "0113 496 0002"),
            )
        }
    )
    await world.site(
        {
            "/": table(
                "Florists by size",
                ("Name", "Staff", "Phone"),
                ("Iris Corner", 12, "0113 496 0001"),
                ("Fern Yard", 30, "0113 496 0002"),
            )
        }
    )
    await world.bot.find("Find florists anywhere founded before 2000 with at least 10 staff")
    assert {row["title"]: row["status"] for row in await world.bot.rows()} == {
        "Iris Corner": "matches",
        "Fern Yard": "doesn't match",
    }


async def test_a_hit_deep_in_a_site_leads_to_its_front_page_and_other_owners_sites_give_no_row(world):
    site = await world.site(
        florist("Iris Corner") | {"/weddings": page("Weddings", "<h1>Your wedding florist</h1>")}, "/weddings"
    )
    world.hits += [f"{site.url}/about", f"{site.url}/gallery"]
    await world.site(
        {
            "/": page(
                "Seaview Hotel", "<h1>Seaview Hotel</h1><p>Our florist will dress your table. Tel. 0113 496 0005</p>"
            )
        }
    )
    story = (
        "<article><h1>Why the florist on your street is struggling</h1><p>Call our desk on 0113 496 0006.</p></article>"
    )
    await world.site({"/": page("The Daily Newspaper", story)})
    await world.bot.find("Find florists anywhere, with phone")
    assert [(row["title"], row["phone"]) for row in await world.bot.rows()] == [("Iris Corner", "0113 496 0001")]
    assert sorted(site.paths) == ["/", "/contact", "/robots.txt", "/weddings"]

    world.hits.clear()
    await world.bot.find("Find florists in Leeds, with founding year")
    assert [(row["title"], row["founding year"]) for row in await world.bot.rows("2")] == [("Iris Corner", "1998")]


async def test_a_page_headed_in_the_plural_is_still_its_owners_and_its_services_are_no_rows(world):
    services = "".join(
        f'<article><h2><a href="/{n}">{n}. {name}</a></h2><p>{name} in York from £{n}0.</p></article>'
        for n, name in enumerate(["Wedding Flowers", "Funeral Flowers", "Birthday Bouquets", "Office Plants"], 1)
    )
    pages = florist("Iris Corner") | {
        "/york": page("Florists in York", f"<h1>Why we are the best florists in York</h1>{services}")
    }
    await world.site(pages, "/york")
    await world.bot.find("Find florists anywhere, with phone")
    assert [row["title"] for row in await world.bot.rows()] == ["Iris Corner"]


@pytest.mark.parametrize(
    ("request_", "seeks_things"),
    [
        ("Find roofing firms in York", True),
        ("Find hotels in York under £90 a night", True),
        ("Find farriers in York with phone", True),
        ("Find beehives under £90", False),
        ("Find vacuum cleaners under £90", False),
        ("Find flats in York with the agent's phone", False),
        ("Find architect jobs in York", False),
        ("Find talks at conferences", False),
        ("Which hotels on https://list.example/a have a pool?", False),
    ],
)
def test_the_request_alone_says_whether_rows_may_be_whole_sites(request_, seeks_things):
    lexicon = load_lexicon()
    assert (sought_in(read_request(request_, lexicon), lexicon) is not None) is seeks_things


async def test_a_host_with_no_front_page_may_have_a_site_in_each_folder(world):
    pages = {
        f"/{folder}{path}": html.replace('href="/', f'href="/{folder}/')
        for folder, name, phone in (("iris", "Iris Corner", "0113 496 0001"), ("fern", "Fern Yard", "0113 496 0002"))
        for path, html in florist(name, phone=phone).items()
    }
    host = await world.site(pages, "/iris/")
    world.hits.append(f"{host.url}/fern/")
    await world.bot.find("Find florists anywhere, with phone")
    rows = {row["title"]: row["phone"] for row in await world.bot.rows()}
    assert rows == {"Iris Corner": "0113 496 0001", "Fern Yard": "0113 496 0002"}


async def test_an_events_editions_and_a_funders_programmes_are_separate_things(world):
    editions = {
        f"/{year}/": page(
            f"PumpCon {year}",
            f"<h1>PumpCon {year}</h1><p>The conference of all who make or mend pumps.</p>"
            f"<p>7–9 May {year} · {place}</p>",
        )
        for year, place in [(2030, "Lyon, France"), (2031, "Graz, Austria")]
    }
    site = await world.site(editions, "/2030/")
    world.hits.append(f"{site.url}/2031/")
    await world.bot.find("Find conferences anywhere, with start date and city")
    rows = {row["title"]: (row["start date"], row["city"]) for row in await world.bot.rows()}
    assert rows == {"PumpCon 2030": ("2030-05-07", "Lyon"), "PumpCon 2031": ("2031-05-07", "Graz")}

    grants = {
        f"/{aim}": page("Vale Trust", f"<h1>{aim} Grant</h1><p>We award up to €{sum},000. Apply by 3 March 2031.</p>")
        for aim, sum in [("Soil", 8), ("Water", 20)]
    }
    world.hits.clear()
    site = await world.site(grants | {"/": page("Vale Trust", "<h1>Vale Trust</h1><p>We give grants.</p>")}, "/Soil")
    world.hits.append(f"{site.url}/Water")
    await world.bot.find("Find grants anywhere over €10,000, with deadline")
    rows = {row["title"]: (row["status"], row["deadline"]) for row in await world.bot.rows("2")}
    assert rows["Water Grant"] == ("matches", "2031-03-03")
    assert [status for status, _ in rows.values()] == ["matches", "doesn't match"]


async def test_an_upload_is_filled_from_each_rows_own_site_and_never_from_a_namesakes(world):
    await world.site(florist("Iris Corner", "Swindon SN1 1ZZ", "0117 496 0009", 1950))
    await world.site(florist("Iris Corner"))
    await send(
        world.bot, "shops.csv", "Name,Town\nIris Corner,Leeds\nIris Corner,York\n", "add phone and founding year"
    )
    await world.bot.press("Start")
    await world.bot.work()
    rows = [(row["Town"], row["phone"], row["founding year"]) for row in await world.bot.rows()]
    assert rows == [("Leeds", "0113 496 0001", "1998"), ("York", "", "")]


async def test_a_page_that_is_down_leaves_its_value_unknown_and_not_absent(world):
    site = await world.site(florist("Iris Corner"))
    site.reply("/contact", status=503)
    summary = await world.bot.find("Find florists anywhere, with phone")
    assert "1 unknown, since a page could not be read" in summary.text


async def test_a_find_that_is_killed_at_random_moments_exports_the_same(new_bot, new_commands, bakeries, tmp_path):
    commands, random = new_commands(bakeries), Random(2)
    find = ("find", bakeries.request, "--out")
    bot = await new_bot(bakeries)
    await bot.find()
    unbroken = await exported(bot)
    share = len(bakeries.requests) // 2

    for _ in range(2):
        bakeries.requests.clear()
        process, moment = await commands.start(*find, "broken.csv"), random.randint(share // 2, share)
        await eventually(lambda: len(bakeries.requests) >= moment or process.returncode is not None, 120)  # noqa: B023
        await asyncio.sleep(random.uniform(0, 0.03))
        if process.returncode is not None:
            break
        process.kill()
        await process.communicate()
    else:
        assert "Task 1 goes on" in (await commands.run(*find, "broken.csv")).out

    assert len(csv_rows(unbroken)) == len(bakeries.bakeries)
    assert (tmp_path / "broken.csv").read_bytes() == unbroken


async def test_an_entry_in_an_article_is_not_linked_to_a_rival_that_it_mentions(world):
    names = ("Iris", "Peony", "Tansy", "Aster")
    sites = {name: f"{(await world.site(florist(name), hit=None)).url}/" for name in names}
    entries = "".join(
        f'<h2>{rank}. {name}</h2><p>Smaller than <a href="{sites[names[rank - 2]]}">{names[rank - 2]}</a>, '
        f'<a href="{sites[name]}">{name}</a> has sold flowers in Leeds since 199{rank}. Tel. 0113 496 000{rank}</p>'
        for rank, name in enumerate(names, 1)
    )
    await world.site({"/best": page("The 4 best florists", f"<h1>The 4 best florists</h1>{entries}")}, hit="/best")
    await world.bot.find("Find florists anywhere, with phone and website")
    rows = await world.bot.rows()
    assert {row["title"]: row["website"] for row in rows} == sites
    assert all(row["link"] == row["website"] or row["link"].endswith("/best") for row in rows)
