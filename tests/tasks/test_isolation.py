"""What one site, or one person's task, can do to another's cards."""

from aiohttp import web

from tests.pages import listing, only_on, plot, site_of
from tests.tasks.listings.test_page_loader import sign_in


async def test_a_site_that_links_to_anothers_items_shares_their_cards_but_changes_no_value(bot, server, new_server):
    portal = await new_server()
    server.reply("/", listing(plot(n, area="2 ha", location=None) for n in range(3)))
    linked = [plot(0, area="2 ha", location=None), plot(1, area="2 ha", location=None), plot(2, price="1,000 €")]
    portal.reply("/", listing(item.replace('href="/', f'href="{server.url}/') for item in linked))
    await bot.find(only_on(server))
    await bot.find(only_on(portal))

    assert [row["price (EUR)"] for row in await bot.rows(1)] == ["120000"] * 3
    assert sorted(row["price (EUR)"] for row in await bot.rows("all")) == ["1000", *["120000"] * 3]


async def test_a_visitor_gets_neither_what_a_sign_in_showed_nor_others_addresses(bot, server):
    async def page(request):
        price = "777,000 €" if "Cookie" in request.headers else None
        return web.Response(text=listing(plot(n, price=price) for n in range(3)), content_type="text/html")

    server.handlers["/"] = page
    await sign_in(bot, server, "session=s3cr3t-value")
    await bot.say("/visitors on")
    await bot.find(only_on(server))
    await bot.find("Find land plots in Madrid", "telegram:7")
    assert site_of(server) not in await bot.sources(2)

    await bot.find(only_on(server), "telegram:7")
    assert "777000" in str(await bot.rows(1))
    theirs = await bot.rows(3, "telegram:7")
    assert len(theirs) == 3 and "777000" not in str(theirs)
