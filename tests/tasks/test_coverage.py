"""A source is `checked` only if the end of its list was seen."""

from bot.extraction.html import parser
from tests.pages import listing, only_on, plot, serve_pages, site_of
from tests.tasks.sites import links, named, page, plot_page, plots, redirect, serve, titles

FIRST = plots(range(4), "/?page=2")
CONSENT = '<p>Wybierz, zanim przejdziesz dalej.</p><form method="post"><button>Zgadzam się</button></form>'


async def outcomes(bot, new_server, sites):
    """The status and reason of each site, by its name here, and the summary."""
    servers = {name: serve(await new_server(), pages) for name, pages in sites.items()}
    summary = await bot.find(only_on(*servers.values()))
    sources = await bot.sources()
    found = {name: sources[site_of(server)] for name, server in servers.items()}
    return {name: (source["status"], source["reason"]) for name, source in found.items()}, summary.text


async def test_a_list_that_breaks_off_is_read_in_part_and_the_cause_is_given(new_bot, new_server):
    numbers = links({str(number): f"/?page={number}" for number in (2, 3, 9)})
    elsewhere = page("Our other sites", "<ul>" + "".join(f'<li><a href="/s/{n}">Site {n}</a></li>' for n in range(6)))
    sites = {
        "“Przerwa techniczna” in place": {"/": FIRST, "/?page=2": page("Przerwa techniczna", "<p>Wróć później.</p>")},
        "“Our other sites” in place": {"/": FIRST, "/?page=2": elsewhere},
        "“Back at noon” in place": {"/": FIRST, "/?page=2": page("Back at noon", "<p>No items in your cart</p>")},
        "/?page=2 led back": {"/": FIRST, "/?page=2": redirect("/")},
        "led back to a page": {"/": FIRST, "/?page=2": plots(range(4), "/?page=3")},
        "/?page=2 could not be read: answered 404": {"/": FIRST},
        "behind “Load more”": {"/": plots(range(4), more="<button>Load more</button>")},
        "behind “Next”": {"/": plots(range(4), more='<a href="javascript:turn(2)">Next</a>')},
        "Only 4 of the 5 items": {"/": plots(range(4), more="<p>5 results</p>")},
        "stopped at page 2 of 9": {"/": plots(range(4), "/?page=2", numbers), "/?page=2": plots(range(4, 8))},
    }
    found, summary = await outcomes(await new_bot(browser=False), new_server, sites)
    for words, (status, reason) in found.items():
        assert (status, words in reason) == ("read in part", True), (words, reason)
    assert "0 checked, 10 read in part" in summary and ": read in part. " in summary


async def test_the_signs_of_an_end_make_a_source_checked(bot, new_server):
    unfolding = [plot(n).replace("</ul>", "</ul><button>Show more</button>") for n in range(4)]
    sites = {
        "no next page": {"/": FIRST, "/?page=2": plots(range(4, 6))},
        "says so": {"/": FIRST, "/?page=2": page("Land plots", "<p>No more results.</p>")},
        "total reached": {"/": plots(range(4), "/?page=2", "<p>4 results</p>"), "/?page=2": redirect("/")},
        "each card unfolds": {"/": listing(unfolding)},
    }
    found, summary = await outcomes(bot, new_server, sites)
    assert found == dict.fromkeys(sites, ("checked", "Read to the end"))
    assert "read in part" not in summary


async def test_a_page_that_could_not_be_read_is_not_said_to_have_nothing(bot, new_server):
    select = "<select name=kind><option>Flats</option><option>Land plots</option></select>"
    about = "<p>" + "We have baked bread in this street since our grandparents came here. " * 8 + "</p>"
    sites = {
        "wall": {"/": redirect("/zgoda"), "/zgoda": page("Twoja prywatność", CONSENT)},
        "posted form": {"/": page("Search", f"{about}<form method=post>{select}<button>Go</button></form>")},
        "bakery": {"/": page("Our bakery", about)},
    }
    found, _ = await outcomes(bot, new_server, sites)
    assert found["wall"] == ("unreadable", "/ showed only a few words, “Twoja prywatność”, and no list")
    assert found["posted form"] == ("read in part", "Its list may be behind a form that I could not use")
    assert found["bakery"] == ("checked", "Nothing on this subject in 1 page")


async def test_a_notice_in_place_of_a_named_list_is_no_row(bot, server):
    facts = "<dl><dt>Since</dt><dd>9:00</dd><dt>Until</dt><dd>12:00</dd><dt>Phone</dt><dd>+34 912 345 678</dd></dl>"
    serve(server, {"/plots": page("Manutenção", facts)})
    assert "1 unreadable" in (await bot.find(only_on(server).replace(f"{server.url}/", f"{server.url}/plots"))).text
    assert await bot.rows() == []


async def test_a_page_too_long_for_the_reader_is_read_in_part(bot, new_server, monkeypatch):
    monkeypatch.setattr(parser, "MAX_NODES", 100)
    found, _ = await outcomes(bot, new_server, {"long": {"/": plots(range(40))}})
    assert found["long"][0] == "read in part" and "too long" in found["long"][1]


def warehouses_midway(page):
    kind = "Warehouse" if 2 <= page <= 9 else "Land plot"
    items = [plot(10 * page + n, title=f"{kind} {10 * page + n}") for n in range(3)]
    return listing(items, f"/?page={page + 1}" * (page < 10), "Property for sale")


async def test_a_run_of_other_things_does_not_end_a_named_site(bot, server):
    serve_pages(server, warehouses_midway)
    assert "1 checked" in (await bot.find(only_on(server))).text
    assert await titles(bot) == named([10, 11, 12, 100, 101, 102])


async def test_a_search_hit_that_is_left_for_a_run_of_other_things_is_read_in_part(bot, server):
    serve_pages(server, warehouses_midway)
    bot.web.sites[0].url = server.url  # so that the search finds it
    assert f"{site_of(server)}: read in part. I left it" in (await bot.find()).text
    assert "/?page=9" not in server.paths


async def test_a_search_hit_on_one_item_does_not_make_its_site_checked(bot, server):
    serve(server, {"/": plot_page(1)})
    bot.web.sites[0].url = server.url
    assert "single items, but no list" in (await bot.find()).text


async def test_a_refresh_is_followed_but_not_for_ever_nor_off_a_list(bot, new_server):
    def refresh(target, body=""):
        return f'<html><head><meta http-equiv="Refresh" content="0; URL=\'{target}\'"></head><body>{body}</body></html>'

    sites = {
        "hop": {"/": refresh("/plots"), "/plots": refresh("/gone", plots(range(3)))},
        "loop": {"/": refresh("/b"), "/b": refresh("/")},
    }
    found, _ = await outcomes(bot, new_server, sites)
    assert found == {"hop": ("checked", "Read to the end"), "loop": ("unreadable", "too many redirects")}


async def test_a_named_site_that_is_banned_is_named_in_the_summary(bot, server):
    await bot.say(f"/sources ban {server.url}")
    assert f"{site_of(server)}: Banned, so not read" in (await bot.find(only_on(server))).text


async def test_a_last_page_with_one_card_is_the_end_of_its_list(bot, server):
    def teasers(numbers, next_page=""):
        sorts = links({f"↕ {name}": f"/?sort={name}" for name in ("Price", "Area", "Location", "Buildable", "Date")})
        cards = (
            f'<div class=c><h3><a href="/item/{n}">Land plot {n}</a></h3><span>9{n},000 €</span></div>' for n in numbers
        )
        return page("Land plots for sale", f"<p>{sorts}</p><div>{''.join(cards)}</div>{next_page}")

    pages = {"/": teasers(range(4), links({"Next": "/?page=2"})), "/?page=2": teasers([4])}
    serve(server, pages | {f"/item/{n}": plot_page(n) for n in range(5)})
    assert "1 checked" in (await bot.find(only_on(server))).text
    assert await titles(bot) == named(range(5))
