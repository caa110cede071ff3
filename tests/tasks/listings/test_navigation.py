"""From a start page to every row: indexes, tags, archives, chains and menus."""

from tests.pages import HEADING, listing, only_on, plot, site_of
from tests.tasks.sites import bullets, links, named, page, plot_page, plots, redirect, serve, titles

PROSE = "<p>" + "Our family has worked in this valley for three generations. " * 8 + "</p>"


async def sections(bot):
    """By title, what each record was found under."""
    (site,) = await bot.sources()
    seen = await bot.parts.database.read(lambda store: store.results.sightings_of_site(1, site, author=None))
    cells = [each.cells for each in seen.values()]
    return {each["title"]["value"]: each["section"]["value"] for each in cells if "section" in each}


async def test_every_letter_of_an_index_is_read(bot, server):
    letters = {"0–9": "/list/0-9", **{letter.upper(): f"/list/{letter}" for letter in "abcdefghij"}}
    pages = {url: plots(range(3 * n, 3 * n + 3), more=links(letters)) for n, url in enumerate(letters.values())}
    serve(server, pages)
    assert "1 checked" in (await bot.find(only_on(server).replace(f"{server.url}/", f"{server.url}/list/a"))).text
    assert await titles(bot) == named(range(33))
    assert await sections(bot) == {}


async def test_an_archive_is_read_year_by_year_and_the_year_is_a_section(bot, server):
    years = {f"{year} (3)": f"/sold/{year}/" for year in range(2015, 2023)}
    pages = {url: plots(range(3 * n, 3 * n + 3)) for n, url in enumerate(years.values())}
    serve(
        server, pages | {"/": page("Welcome", PROSE, {"Archive": "/archive"}), "/archive": page("Past", bullets(years))}
    )
    await bot.find(only_on(server))
    assert await titles(bot) == named(range(24))
    assert (await sections(bot))["Land plot 4"] == "2016"


async def test_a_user_who_names_one_year_gets_that_year(bot, server):
    years = links({str(year): f"/sold/{year}/" for year in (2020, 2021, 2022)})
    serve(server, {f"/sold/{2020 + n}/": plots(range(9 * n, 9 * n + 9), more=years) for n in range(3)})
    await bot.find(only_on(server).replace(f"{server.url}/", f"{server.url}/sold/2021/"))
    assert await titles(bot) == named(range(9, 18))


async def test_the_categories_of_a_catalogue_are_opened_and_are_no_rows(bot, server):
    kinds = {
        name: f"/{name.lower()}/" for name in ("Hillside", "Riverside", "Meadow", "Orchard", "Dry", "Wooded", "Flat")
    }
    pages = {url: plots(range(3 * n, 3 * n + 3), heading="For sale") for n, url in enumerate(kinds.values())}
    pages["/dry/"], pages["/dry/?page=2"] = plots([12, 13, 14], "/dry/?page=2"), plots([0, 30, 31])
    serve(server, pages | {"/": page(HEADING, bullets(kinds))})
    await bot.find(only_on(server))
    assert sorted(row["title"] for row in await bot.rows()) == named([*range(21), 30, 31])
    assert (await sections(bot))["Land plot 0"] == "Hillside, Dry"


async def test_only_the_tags_that_the_brief_asks_about_are_read_beside_a_whole_list(bot, server):
    tags = {"Irrigated 3": "/tags/irrigated/", "Fenced 3": "/tags/fenced/", "Steep 3": "/tags/steep/"}
    pages = {
        "/": plots(range(4), "/?page=2", f"<nav>{links({'Tags': '/tags/'})}</nav>"),
        "/?page=2": plots(range(4, 8)),
        "/tags/": page("Tags", bullets(tags)),
        "/tags/irrigated/": plots([1, 2, 6], heading="Irrigated"),
    }
    serve(server, pages)
    await bot.find(only_on(server, request="Find irrigated land plots. I need the price"))
    assert await sections(bot) == dict.fromkeys(named([1, 2, 6]), "Irrigated")
    assert len(await bot.rows()) == 8 and "/tags/fenced/" not in server.paths


async def test_a_tag_with_one_bare_entry_labels_it(bot, server):
    menu = f"<nav>{links({'Irrigated': '/tags/irrigated/'})}</nav>"
    lone = page("Irrigated", links({"Read about it": "/item/2"}))
    serve(server, {"/": plots(range(30), more=menu), "/tags/irrigated/": lone})
    await bot.find(only_on(server, request="Find irrigated land plots. I need the price"))
    assert await sections(bot) == {"Land plot 2": "Irrigated"}


async def test_a_named_page_that_lists_something_else_gives_way_to_the_one_that_the_menu_names(bot, server):
    staff = bullets({f"Surveyor number {n} of our own office": f"/staff/{n}" for n in range(9)})
    serve(server, {"/staff/": page("Staff", staff, {"Land plots": "/l"}), "/l": plots(range(3))})
    await bot.find(only_on(server).replace(f"{server.url}/", f"{server.url}/staff/"))
    assert sorted(row["title"] for row in await bot.rows()) == named(range(3))


async def test_a_filter_that_the_site_ignores_labels_nothing(bot, server):
    filters = links({"Irrigated": "/?with=water", "Fenced": "/?with=fence"})
    serve(server, dict.fromkeys(("/", "/?with=water"), plots(range(9), more=filters)))
    await bot.find(only_on(server, request="Find irrigated land plots. I need the price"))
    assert "/?with=water" in server.paths and await sections(bot) == {}


async def test_a_chain_of_items_is_followed_both_ways_and_its_list_adds_no_second_rows(bot, server):
    def neighbours(number):
        both = {"« Previous": f"/item/{number - 1}"} if number else {}
        return links(both | ({"Next »": f"/item/{number + 1}"} if number < 8 else {}) | {"All land plots": "/all"})

    serve(server, {f"/item/{n}": plot_page(n, neighbours(n)) for n in range(9)} | {"/all": plots(range(3))})
    assert "1 checked" in (await bot.find(only_on(server).replace(f"{server.url}/", f"{server.url}/item/4"))).text
    assert sorted(row["title"] for row in await bot.rows()) == named(range(9))


async def test_a_named_site_is_walked_to_a_list_that_no_link_promises(bot, server):
    menu = {name: f"/{name.lower()}" for name in ("History", "Valley", "People", "Press", "Work", "Awards", "Photos")}
    pages = {url: page(name, PROSE, menu | {"Sign out": "/logout"}) for name, url in menu.items()}
    pages["/work"] = page("Work", PROSE + links({"This season": "/season"}))
    pages["/season"] = page("This season", PROSE + links({"Here": "/a7", "Gallery": "/photos/1.jpg"}))
    stories = bullets({f"A long day at the fair, part {n}": f"/story/{n}" for n in range(4)})
    serve(server, pages | {"/": page("Welcome", stories, menu), "/a7": plots(range(5))})
    assert "1 checked" in (await bot.find(only_on(server))).text
    assert sorted(row["title"] for row in await bot.rows()) == named(range(5))
    assert not {"/logout", "/photos/1.jpg"} & set(server.paths)


async def test_of_lists_that_do_not_name_the_subject_the_one_with_the_asked_fields_is_taken(bot, server):
    def table(headers, rows):
        lines = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
        return f"<table><tr>{''.join(f'<th>{header}</th>' for header in headers)}</tr>{''.join(lines)}</table>"

    fees = table(["Name", "Price"], [(f"Survey {n}", f"{n + 1}00 €") for n in range(9)])
    stock = table(["Name", "Price", "Weight"], [(f"Bess {n}", f"{n + 1}50 €", f"{n + 40} kg") for n in range(5)])
    home = page("Welcome", PROSE, {"Fees": "/fees", "Our flock": "/flock"})
    serve(server, {"/": home, "/fees": page("Fees", fees), "/flock": page("Our flock", stock)})
    await bot.find(only_on(server, request="Find ewes. Columns: title, price, weight"))
    assert sorted(row["title"] for row in await bot.rows()) == [f"Bess {n}" for n in range(5)]


async def test_a_named_list_is_not_left_for_its_neighbours(bot, server):
    others = links({"Land plots in Madrid in 1900": "/wiki/Old_plots", "1999": "/wiki/1999", "2001": "/wiki/2001"})
    serve(
        server, {"/wiki/Estates": plots(range(9), more=others, heading="Estates"), "/wiki/Old_plots": plots([50, 51])}
    )
    await bot.find(only_on(server).replace(f"{server.url}/", f"{server.url}/wiki/Estates"))
    assert server.paths == ["/robots.txt", "/wiki/Estates"]


async def test_a_list_that_shows_a_part_of_what_it_states_is_completed_from_the_sitemap(bot, server):
    urls = "".join(f"<url><loc>{server.url}/item/{n}</loc></url>" for n in range(9))
    serve(server, {f"/item/{n}": plot_page(n) for n in range(9)} | {"/": plots(range(3), more="<p>9 results</p>")})
    server.reply("/sitemap.xml", f"<urlset>{urls}</urlset>", headers={"Content-Type": "application/xml"})
    assert "1 checked" in (await bot.find(only_on(server))).text
    assert sorted(row["title"] for row in await bot.rows()) == named(range(9))


async def test_a_list_in_a_frame_is_read(bot, server):
    serve(server, {"/": page("Welcome", PROSE + '<iframe src="/w1"></iframe>'), "/w1": plots(range(3))})
    assert "3 matches" in (await bot.find(only_on(server))).text


async def test_only_on_reaches_no_other_host_by_link_redirect_pager_or_file(bot, server, new_server):
    other = await new_server()
    items = [plot(n, price="") for n in range(4)]
    items[0] = items[0].replace("/item/0", f"{other.url}/item/0")
    file = links({"Land plots": f"{other.url}/plots.csv"})
    serve(server, {"/": listing(items, f"{other.url}/?page=2", more=file), "/item/1": redirect(f"{other.url}/item/1")})
    assert f"{site_of(server)}: read in part" in (await bot.find(only_on(server))).text
    assert "/item/1" in server.paths and not other.requests


async def test_only_on_reads_no_sitemap_on_another_host(bot, server, new_server):
    other = await new_server()
    serve(server, {"/": page(HEADING, PROSE), "/robots.txt": f"Sitemap: {other.url}/map.xml"})
    await bot.find(only_on(server))
    assert "/sitemap.xml" in server.paths and not other.requests


async def test_only_on_follows_the_named_address_to_its_new_host(bot, server, new_server):
    moved = serve(await new_server(), {"/": plots(range(3), "/?page=2"), "/?page=2": plots(range(3, 6))})
    server.redirect("/", f"{moved.url}/")
    assert "6 matches" in (await bot.find(only_on(server))).text
