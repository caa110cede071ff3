"""What is news to a watch, and what is only a page's restlessness."""

from itertools import count

import pytest

from tests.flows.test_watches import UNDER_450, next_run, watch
from tests.pages import listing, only_on, plot, serve_pages
from tests.tasks.test_freshness import own_page


async def statuses(bot):
    return {row["title"]: row["status"] for row in await bot.rows()}


def table(rows, **more):
    body = "".join(f"<tr><td>{name}<td>80,000 €<td>25,000 m²<td>Getafe<td>{age}" for name, age in rows.items())
    return listing([f"<table><tr><th>Title<th>Price<th>Area<th>Location<th>Posted{body}</table>"], **more)


async def test_a_token_that_changes_at_each_load_is_no_news_and_hides_no_price_cut(bot, server):
    loads, prices = count(1), dict.fromkeys(range(6), "120,000 €")

    def page(number):
        token = f"{next(loads) * 7919:x}"
        items = [plot(n, prices[n]).replace(f'/{n}"', f'/{n}?seen={token}"') for n in range(6)]
        return listing(items[3 * number - 3 : 3 * number], f"/?page=2&seen={token}" if number == 1 else None)

    serve_pages(server, page)
    await watch(bot, only_on(server))
    keys = {row["key"] for row in await bot.rows()}
    assert await next_run(bot) == []
    prices[4] = "99,000 €"
    (alert,) = await next_run(bot)
    assert ": 1 changed." in alert.text and "Land plot 4: price 120,000 EUR → 99,000 EUR" in alert.text
    await bot.find(only_on(server), "ben")
    assert {row["key"] for row in await bot.rows("all")} == keys and len(keys) == 6


async def test_a_withdrawn_price_is_a_change_and_so_is_its_return(bot, server):
    server.reply("/", listing(map(plot, range(3))))
    await watch(bot, only_on(server, request=UNDER_450))
    for price, told in ((None, "120,000 EUR → not stated. It is now unsure"), ("90,000 €", "→ 90,000 EUR. It now")):
        server.reply("/", listing([plot(0), plot(1, price), plot(2)]))
        (alert,) = await next_run(bot)
        assert ": 1 changed." in alert.text and told in alert.text


async def test_a_row_that_left_the_list_is_gone_only_once_its_own_page_agrees(bot, server):
    server.reply("/", listing(map(plot, range(9))))
    await watch(bot, only_on(server))
    server.reply("/", listing(map(plot, range(3))))
    server.reply("/item/3", own_page(3, "120,000 €"))
    server.reply("/item/5", status=410)
    server.reply("/item/6", "<title>Sorry</title><h1>Sorry</h1><p>We could not find what you are looking for.</p>")
    server.redirect("/item/7", "/")
    server.reply("/item/8", own_page(8, "120,000 €").replace("</h1>", "</h1><p>No longer available</p>"))
    server.reply("/item/4", own_page(4, "110,000 €"))
    (alert,) = await next_run(bot)
    assert ": 4 gone." in alert.text
    assert [name[-1] for name, status in sorted((await statuses(bot)).items()) if status == "gone"] == list("5678")

    server.reply("/item/3", status=503)
    assert await next_run(bot) == []
    server.reply("/item/3", status=404)
    (alert,) = await next_run(bot)
    assert ": 1 gone." in alert.text and "Land plot 3" in alert.text


async def test_a_featured_slot_that_rotates_is_news_only_for_an_item_never_seen(bot, server):
    def featuring(number):
        server.reply("/", listing([plot(number).replace("<ul>", "<b>Featured</b><ul>"), *map(plot, range(4))]))

    for number in (8, 9):
        server.reply(f"/item/{number}", own_page(number, "120,000 €"))
    featuring(8)
    await watch(bot, only_on(server))
    told = []
    for number in (9, 2, 8):
        featuring(number)
        told.append(len(await next_run(bot)))
    assert told == [1, 0, 0] and set((await statuses(bot)).values()) == {"matches"}


@pytest.mark.parametrize(("heading", "news"), [("Land plots", "1 new, 1 gone."), ("The latest land plots", "1 new.")])
async def test_rows_without_links_age_in_silence_and_leave_a_window_unremarked(bot, server, heading, news):
    def show(**rows):
        server.reply("/", table({f"{name} plot": age for name, age in rows.items()}, heading=f"{heading} in Madrid"))

    show(North="today", South="2 days ago", West="6 days ago")
    await watch(bot, only_on(server, request="Find land plots in Madrid. Columns: title, price, posted"))
    show(North="yesterday", South="3 days ago", West="a week ago")
    assert await next_run(bot) == []
    show(East="today", North="2 days ago", South="4 days ago")
    (alert,) = await next_run(bot)
    assert f": {news}" in alert.text and len(await bot.rows()) == 4


async def test_a_column_is_watched_under_the_pages_own_label(bot, server):
    def show(depth):
        items = (plot(n).replace("</ul>", f"<li>Depth of the well: {depth + n} m</li></ul>") for n in range(3))
        server.reply("/", listing([plot(9).replace("</ul>", "<li>Depth of the well: 5 m</li></ul>"), *items]))

    show(20)
    await watch(bot, only_on(server, request="Find land plots in Madrid. Columns: title, well depth"))
    assert await next_run(bot) == []
    show(30)
    (alert,) = await next_run(bot)
    assert ": 3 changed." in alert.text and "well depth 21 m → 31 m" in alert.text


async def test_a_new_sold_badge_is_a_change(bot, server):
    server.reply("/", listing(map(plot, range(4))))
    await watch(bot, only_on(server))
    server.reply("/", listing([plot(0).replace("<ul>", '<span class="badge">Sold</span><ul>'), *map(plot, (1, 2, 3))]))
    (alert,) = await next_run(bot)
    assert ": 1 changed." in alert.text and "→ sold. It no longer matches." in alert.text
