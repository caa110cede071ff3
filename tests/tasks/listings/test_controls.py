"""Lists behind a search form, a filter or "load more"."""

import pytest

from bot.settings import Settings
from bot.web.browser.chromium import why_missing
from tests.pages import HEADING, listing, only_on, plot, site_of
from tests.tasks.sites import as_script, links, named, page, plots, serve, titles

needs_chromium = pytest.mark.skipif(bool(why_missing(Settings())), reason="needs Chromium")


def cards(numbers):
    return "".join(map(plot, numbers))


def data(numbers):
    facts = {"price": "90,000 €", "area": "20,000 m²", "location": "Getafe, Madrid"}
    return [{"title": f"Land plot {n}", "url": f"/item/{n}", **facts} for n in numbers]


def options(name, labels):
    each = "".join(f'<option value="{value}">{text}</option>' for value, text in labels.items())
    return f"<select name={name}>{each}</select>"


def row(number):
    return f'<tr><td><a href="/item/{number}">Land plot {number}</a></td><td>90,000 €</td><td>20,000 m²</td></tr>'


async def read_each(bot, new_server, sites):
    """The status of each site, and how many items it gave."""
    servers = {name: serve(await new_server(), pages) for name, pages in sites.items()}
    await bot.find(only_on(*servers.values()))
    sources = await bot.sources()
    return {
        name: (sources[site_of(each)]["status"], sources[site_of(each)]["items read"]) for name, each in servers.items()
    }


async def test_load_more_is_followed_through_the_address_that_the_page_names(bot, new_server):
    def first(control):
        return plots(range(3), more=control)

    table = f"<table><tr><th>Name</th><th>Price</th><th>Area</th></tr>{''.join(map(row, range(3)))}</table>"
    sites = {
        "pieces until an empty one": {
            "/": first('<button data-url="/more?offset=3">Load more</button>'),
            "/more?offset=3": cards(range(3, 6)),
            "/more?offset=6": cards([6]),
            "/more?offset=7": "",
        },
        "pieces until a 404": {
            "/": first('<a href="#" data-href="/more" data-page="1">Show 20 more</a>'),
            "/more?page=2": cards(range(3, 7)),
        },
        "data with a next address": {
            "/": first('<button data-endpoint="/api?p=2">Show more</button>'),
            "/api?p=2": {"results": data(range(3, 6)), "links": {"next": "/api?p=3"}},
            "/api?p=3": {"results": data([6]), "links": {"next": None}},
        },
        "data with a cursor": {
            "/": first('<button data-url="/api?cursor=a">Load more</button>'),
            "/api?cursor=a": {"items": data(range(3, 5)), "has_more": True, "next_cursor": "b"},
            "/api?cursor=b": {"items": data(range(5, 7)), "has_more": False},
        },
        "html in data, named by a script": {
            "/": first("<button>Load more</button><script>const go = n => fetch('/part?page=' + n)</script>"),
            "/part?page=2": {"html": cards(range(3, 7)), "next": None},
        },
        "a form": {
            "/": first('<form action="/all"><input type=hidden name=n value=7><button>Load more</button></form>'),
            "/all?n=7": plots(range(7)),
        },
        "rows on scrolling": {
            "/": page(HEADING, f'{table}<div hx-get="/rows?page=2" hx-trigger="revealed"></div>'),
            "/rows?page=2": "".join(map(row, range(3, 7))),
        },
    }
    assert await read_each(bot, new_server, sites) == dict.fromkeys(sites, ("checked", 7))


async def test_bare_numbers_in_data_take_the_unit_of_the_items_on_the_page(bot, server):
    items = [item | {"price": price} for item, price in zip(data([3, 4]), (95_000, 9_500_000), strict=True)]
    serve(server, {"/": plots(range(3), more='<button data-url="/api">Load more</button>'), "/api": items})
    await bot.find(only_on(server))
    seen = await bot.parts.database.read(lambda store: store.results.sightings_of_site(1, site_of(server), author=None))
    units = {each.cells["price"]["value"]: each.cells["price"].get("unit") for each in seen.values()}
    assert units == {120_000: "EUR", 95_000: "EUR", 9_500_000: None}


async def test_load_more_that_breaks_off_leaves_its_site_read_in_part(bot, new_server):
    first = plots(range(3), more='<button data-url="/api/more">Load more</button>')
    sites = {
        "an error": {"/": first, "/api/more": {"error": "bad token"}},
        "no way on": {"/": first, "/api/more": {"items": data([3, 4]), "hasMore": True}},
        "forbidden": {"/": first, "/robots.txt": "User-agent: *\nDisallow: /api", "/api/more": cards([3, 4])},
    }
    found = await read_each(bot, new_server, sites)
    assert found == {
        "an error": ("read in part", 3),
        "no way on": ("read in part", 5),
        "forbidden": ("read in part", 3),
    }


async def test_search_forms_and_filter_links_are_used_as_the_brief_says(bot, new_server):
    kinds = options("kind", {"1": "Flats", "7": "Land plots"})
    towns = options("in", {"": "Anywhere", "se": "Sevilla", "ma": "Madrid"})
    order = options("sort", {"new": "Newest", "low": "Cheapest"})
    required = options("office", {"n": "North office", "s": "South office"})
    boxes = '<input type=search name=q><input name=l placeholder="Town"><input type=hidden name=v value=2>'
    sites = {
        "selects": {
            "/": page("Property", f'<form action="/find">{kinds}{towns}{order}<button>Go</button></form>'),
            "/find?kind=7&in=ma&sort=new": plots(range(3), "/two"),
            "/two": plots(range(3, 6)),
        },
        "boxes": {
            "/": page("Property", f'<form action="/s">{boxes}</form>'),
            "/s?v=2&q=plot&l=Madrid": plots(range(6)),
        },
        "no option for all": {
            "/": page("Property", f"<form>{required}</form>"),
            "/?office=n": plots(range(3)),
            "/?office=s": plots(range(3, 6)),
        },
        "links": {
            "/": page("Property", links({"Sevilla": "/l?p=se", "Madrid": "/l?p=ma"})),
            "/l?p=ma": plots(range(6)),
        },
    }
    assert await read_each(bot, new_server, sites) == dict.fromkeys(sites, ("checked", 6))


async def test_no_form_that_posts_signs_in_or_buys_is_sent(bot, server, new_server):
    other, kinds = await new_server(), options("kind", {"1": "Flats", "7": "Land plots"})
    forms = [
        f'<form method=POST action="/a">{kinds}</form>',
        f'<form action="/b">{kinds}<button formmethod=post>Go</button></form>',
        '<form action="/c"><input name=q><input type=password name=p></form>',
        f'<form action="/d">{kinds}<button>Add to cart</button></form>',
        f'<form action="/checkout">{kinds}</form>',
        f'<form action="/e">{kinds}<input type=hidden name=do value=subscribe></form>',
        f'<form action="{other.url}/f">{kinds}</form>',
    ]
    serve(server, {"/": page(HEADING, "".join(forms))})
    await bot.find(only_on(server))
    assert set(server.paths) - {"/sitemap.xml"} == {"/robots.txt", "/"} and not other.requests


@needs_chromium
async def test_the_browser_presses_what_names_no_address(bot, new_server):
    def scripted(label, change):
        batches = as_script([cards(range(3, 6)), cards(range(6, 9))])
        press = f"document.querySelector('main div').innerHTML {change} left.shift(); if (!left.length) b.remove()"
        return plots(
            range(3),
            more=f"<button id=b>{label}</button><script>left = {batches}; b.onclick = () => {{{press}}}</script>",
        )

    posting = plots(range(3), more='<form method=post action="/more"><button>Load more</button></form>')
    sites = {
        "adds": {"/": scripted("Load more", "+=")},
        "replaces": {"/": scripted("Next", "=")},
        "posts": {"/": posting},
    }
    found = await read_each(bot, new_server, sites)
    assert found == {"adds": ("checked", 9), "replaces": ("checked", 9), "posts": ("read in part", 3)}


@needs_chromium
async def test_the_browser_sets_a_filter(bot, server):
    show = "out.innerHTML = await (await fetch('/k' + s.value)).text()"
    script = f"s = document.querySelector('select'); s.onchange = async () => {show}"
    select = options("kind", {"": "Choose", "1": "Flats", "7": "Land plots"})
    intro = "<p>" + "Choose what you are looking for, and we show what we have. " * 5 + "</p>"
    pages = {
        "/": listing([], more=f"{intro}{select}<div id=out></div><script>{script}</script>"),
        "/k7": cards(range(4)),
    }
    serve(server, pages)
    assert "1 checked" in (await bot.find(only_on(server))).text
    assert await titles(bot) == named(range(4))


@needs_chromium
async def test_under_only_on_a_script_cannot_lead_to_another_host(bot, server, new_server):
    other = await new_server()
    away = f"<body><div id=root></div><script>location = '{other.url}/'</script></body>"
    serve(server, {"/": plots(range(3), "/two"), "/two": away})
    assert "does not name" in (await bot.find(only_on(server))).text and not other.requests
