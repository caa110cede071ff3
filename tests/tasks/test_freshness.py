"""A task shows what it read itself, as the site then was."""

from email.utils import formatdate

from bot.extraction.page import Cell, Record
from bot.language.lexicon import load_lexicon
from bot.notebook.groups import Grouper
from bot.notebook.sightings import Notes, SightingOrigin
from storage.queries.notebook.results import Judged
from tests.flows.test_watches import UNDER_450, Shop
from tests.pages import listing, only_on, plot


def prices(rows):
    return {row["link"][-1]: (row["price (EUR)"], row["status"]) for row in rows}


def own_page(number, price):
    title = f"Land plot {number}"
    facts = f"<dl><dt>Price<dd>{price}<dt>Location<dd>Getafe, Madrid</dl>"
    return f"<title>{title}</title><main><h1>{title}</h1>{facts}<p>Flat land with a well.</p></main>"


async def test_a_new_task_reads_item_pages_again_and_the_old_one_keeps_its_own_values(bot, server):
    server.reply("/", listing(plot(n, price=None) for n in range(3)))
    for price in ("50,000 €", "900,000 €"):
        for number in range(3):
            server.reply(f"/item/{number}", own_page(number, price))
        await bot.find(only_on(server, request=UNDER_450), price[0])
    assert set(prices(await bot.rows(2)).values()) == {("900000", "doesn't match")}
    assert set(prices(await bot.rows(1)).values()) == {("50000", "matches")}
    assert "Land plot 1" in await bot.say("matches under 60,000 €", "5")
    assert len(await bot.rows("all")) == 3


async def test_a_withdrawn_price_is_not_in_a_new_task_and_stays_in_the_old_one(bot, server):
    server.reply("/", listing(plot(n) for n in range(3)))
    await bot.find(only_on(server, request=UNDER_450))
    before = await bot.rows(1)
    server.reply("/", listing([plot(0), plot(1, price=None), plot(2)]))
    await bot.find(only_on(server, request=UNDER_450), "ben")
    assert prices(await bot.rows(2))["1"] == ("", "unsure")
    assert await bot.rows(1) == before


async def read(bot, task_id, round_number, *pages):
    """Each page is an address and its cells for one item. Returns that item's cells in the task."""

    def write(store):
        task = store.tasks.existing(task_id)
        task.round = round_number
        notes = Notes(store, task, ["key"])
        for url, values in pages:
            cells = {name: Cell(value, str(value)) for name, value in {"title": "Oak", **values}.items() if value}
            notes.add(SightingOrigin("site", url, "en", own_page=url == "/own"), "key", Record(cells))
        notes.judgements["key"] = Judged(task_id, "key", None, round_number, 0, "", "")
        notes.write(Grouper(load_lexicon(), ""))
        return store.results.sightings_of_task(task, ["key"])["key"].cells

    return await bot.parts.database.write(write)


def values(cells):
    return {name: cell["value"] for name, cell in cells.items() if name != "title"}


async def test_the_pages_of_a_round_add_up_and_the_next_round_starts_over(bot):
    await bot.say("find boats in Berlin")
    full, sparse = ("/a", {"price": 5.0, "section": "sail"}), ("/b", {"section": "used"})
    assert values(await read(bot, 1, 0, full, sparse, full)) == {"price": 5, "section": "sail, used"}
    assert values(await read(bot, 1, 1, sparse)) == {"section": "used"}
    cells = await read(bot, 1, 1, ("/a", {"price": 4.0, "section": "sail"}))
    assert cells["section"]["items"] == ["used", "sail"]
    assert [each["value"] for each in cells["price"]["was"]] == [5]


async def test_an_items_own_page_withdraws_only_what_it_gave_and_an_error_page_nothing(bot):
    await bot.say("find boats in Berlin")
    await read(bot, 1, 0, ("/a", {"price": 5.0}), ("/own", {"price": 6.0, "length": 9.0}))
    assert values(await read(bot, 1, 1, ("/a", {"price": 5.0}))) == {"price": 5, "length": 9}
    assert values(await read(bot, 1, 1, ("/own", {"title": "Back soon"}))) == {"price": 5, "length": 9}
    assert values(await read(bot, 1, 1, ("/own", {}))) == {"price": 5}


async def test_tasks_that_take_turns_each_keep_their_own_cells(bot):
    for user in ("ana", "ben"):
        await bot.say("find boats in Berlin", user)
    await read(bot, 1, 0, ("/a", {"price": 5.0}))
    assert values(await read(bot, 2, 0, ("/a", {"length": 9.0}))) == {"length": 9}
    assert values(await read(bot, 1, 0, ("/b", {"width": 2.0}))) == {"price": 5, "width": 2}
    assert values(await read(bot, 2, 0)) == {"length": 9}


async def test_a_new_task_asks_whether_a_page_has_changed_where_the_site_can_say(bot, server):
    shop = Shop(server, 6)
    await bot.find(only_on(server))
    shop.statuses.clear()
    shop.prices[6] = "99,000 €"
    await bot.find(only_on(server), "ben")
    assert shop.statuses == [304, 200]
    assert sorted(row["price (EUR)"] for row in await bot.rows(2)) == [*["120000"] * 5, "99000"]


async def test_a_date_of_change_that_is_only_seconds_old_is_not_relied_on(bot, server):
    server.reply("/", listing(map(plot, range(3))), headers={"Last-Modified": formatdate(usegmt=True)})
    for user, asks in (("ana", False), ("ben", False), ("cem", True)):
        await bot.find(only_on(server), user)
        assert ("If-Modified-Since" in [each for each in server.requests if each.path == "/"][-1].headers) == asks
        bot.advance(3600)
