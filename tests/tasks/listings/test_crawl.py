"""Which sites and pages a task reads."""

from collections import Counter

import psutil

from adapters.demo.world import DemoLayout, Trouble
from bot.tasks.listings import crawl
from tests.harness import eventually
from tests.pages import listing, only_on, plot, serve_pages, site_of

STATUS_OF = {Trouble.FORBIDDEN: "forbidden", Trouble.LOGIN: "login needed", Trouble.DOWN: "unreadable"}


def prose(heading, links=()):
    anchors = " ".join(f'<a href="{url}">{text}</a>' for text, url in links)
    return f"<html><title>{heading}</title><main><h1>{heading}</h1><p>Welcome to our pages. {anchors}</p></main></html>"


def reader_processes():
    children = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


async def test_a_whole_web_with_every_layout_pager_and_trouble(new_bot, new_web, monkeypatch, caplog):
    monkeypatch.setattr(crawl, "_CROWD", 1)
    web = await new_web(sites=10, troubles=True)
    bot = await new_bot(web)
    await bot.find()
    rows, sources = await bot.rows(), await bot.sources()
    await eventually(lambda: not reader_processes())
    assert "read in this one" not in caplog.text

    found = [row for row in rows if row["status"] == "matches"]
    links = [sorted(filter(None, (value for name, value in row.items() if name.startswith("link")))) for row in found]
    assert sorted(links) == sorted(sorted(plot.links) for plot in web.plots if plot.wanted and plot.readable)
    assert len(rows) == sum(plot.readable for plot in web.plots)
    assert all(row["reason"] for row in rows)
    for site in web.sites:
        name = site_of(site)
        assert sources[name]["status"] == STATUS_OF.get(site.trouble, "checked")
        paths = [request.path for request in web.requests if request.site == name]
        item_links = {link for plot in site.plots.values() for link in plot.links}
        assert not any("sort=" in path for path in paths)
        if site.readable:
            assert max(Counter(paths).values()) == 1
            assert sources[name]["items read"] == len(site.plots)
        if site.layout is not DemoLayout.TEASERS:
            unpriced = sum(plot.price is None for plot in site.plots.values())
            assert sum(site.url + path in item_links for path in paths) <= unpriced
        if site.trouble is Trouble.FORBIDDEN:
            assert paths == ["/robots.txt"]


async def test_no_page_is_lost_when_the_reading_process_dies(bot, server, monkeypatch, caplog):
    def page_of(page):
        for child in reader_processes() if page == 2 else ():
            child.kill()
        return listing([plot(3 * page + n) for n in range(3)], f"/?page={page + 1}" * (page < 3))

    monkeypatch.setattr(crawl, "_CROWD", 1)
    serve_pages(server, page_of)
    assert "9 matches" in (await bot.find(only_on(server))).text
    assert caplog.text.count("read in this one") == 1


async def test_only_on_skips_the_search_and_other_sites(bot, server, new_server):
    other = await new_server()
    server.reply("/", listing(map(plot, range(3)), more=f'<a href="{other.url}/">More land plots for sale</a>'))
    assert "3 matches" in (await bot.find(only_on(server))).text
    assert not bot.web.requests and not other.requests


async def test_a_later_task_starts_from_known_sources_of_its_subject_and_shares_their_cards(bot):
    await bot.find()
    first = await bot.rows(1)

    await bot.say("find nurse jobs in Berlin")
    assert "not checked" not in await bot.say("status 2")
    await bot.say("/cancel 2 yes")
    await bot.say("find land plots for sale in Madrid under 10,000 m²")
    assert "0 checked, 3 not checked" in await bot.say("status 3")
    await bot.work()

    notebook = await bot.rows("all")
    assert sorted(row["key"] for row in notebook) == sorted(row["key"] for row in first)
    assert "task 1: doesn't match; task 3: matches" in {row["tasks"] for row in notebook}
    assert await bot.rows(1) == first


async def test_an_off_topic_site_is_dropped_after_a_few_pages(bot, server):
    serve_pages(server, lambda page: prose("Recipes", [(f"Soup {n}", f"/?page={page * 20 + n}") for n in range(20)]))
    bot.web.sites[0].url = server.url  # so that the search finds it
    await bot.find()
    assert "Nothing on this subject" in (await bot.sources())[site_of(server)]["reason"]
    assert len(server.requests) <= 7


async def test_a_big_portal_is_read_where_it_fits_the_brief(bot, server):
    sections = {
        "Cars": "/cars",
        "Flats for rent": "/flats",
        "Land plots for sale in Sevilla": "/plots/sevilla",
        "Land plots for sale in Madrid": "/plots/madrid",
    }
    server.reply("/", prose("Classifieds", sections.items()))
    server.reply("/plots/madrid", listing(map(plot, range(4))))

    def sevilla(page):
        items = [plot(100 * page + n, location="Utrera, Sevilla") for n in range(4)]
        return listing(items, f"/plots/sevilla?page={page + 1}", "Land plots for sale in Sevilla")

    serve_pages(server, sevilla, "/plots/sevilla")
    assert "4 matches" in (await bot.find(only_on(server))).text
    assert server.paths[2] == "/plots/madrid" and len(server.paths) < 12


async def test_an_endless_site_is_capped_and_that_is_said(new_bot, server):
    serve_pages(server, lambda page: listing([plot(3 * page + n) for n in range(3)], f"/?page={page + 1}"))
    bot = await new_bot(max_site_pages=5)
    assert "read in part. Capped at 5 pages" in (await bot.find(only_on(server))).text
    assert (await bot.sources())[site_of(server)]["reason"].startswith("Capped")


async def test_a_pager_that_repeats_its_last_page_is_left(bot, server):
    serve_pages(server, lambda page: listing(map(plot, range(3)), f"/?page={page + 1}"))
    await bot.find(only_on(server))
    assert len(server.paths) <= 4


async def test_a_refusal_or_a_captcha_is_unreadable_or_after_some_pages_read_in_part(bot, new_server):
    refusing, captcha, partly = [await new_server() for _ in range(3)]
    refusing.reply("/", status=403)
    captcha.reply("/", "<title>Just a moment</title><h1>Are you a robot?</h1><p>Please complete the CAPTCHA.</p>")
    partly.reply("/", listing(map(plot, range(3)), "/two"))
    partly.reply("/two", status=403)

    summary = await bot.find(only_on(refusing, captcha, partly))

    assert (
        "0 checked" in summary.text
        and "1 read in part" in summary.text
        and "2 unreadable" in summary.text
        and "3 matches" in summary.text
    )
    assert "CAPTCHA" in (await bot.sources())[site_of(captcha)]["reason"]


async def test_a_private_address_in_a_request_is_refused_unless_allowed(new_bot, server):
    bot = await new_bot(allow_networks="")
    assert "SPADEWORK_ALLOW_NETWORKS" in (await bot.find(only_on(server))).text
    assert not server.requests


async def test_a_new_column_has_the_sites_read_again(bot, server):
    items = [plot(n).replace("</ul>", f"<li>Soil: clay {n}</li></ul>") for n in range(3)]
    server.reply("/", listing(items))
    await bot.find(only_on(server))
    await bot.say("also give me the soil")
    await bot.work()
    assert sorted(row["soil"] for row in await bot.rows()) == ["clay 0", "clay 1", "clay 2"]
