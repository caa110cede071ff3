"""Directories that the user names, read from end to end."""

from tests.criteria.rows import table
from tests.pages import only_on


def entries(heading, names, top="", foot=""):
    cards = "".join(
        f'<article><h2><a href="/read/{name}">{name}</a></h2><p>{day} May 2021</p></article>'
        for day, name in enumerate(names, 3)
    )
    return f'<html lang="en"><title>{heading}</title><main><h1>{heading}</h1>{top}<div>{cards}</div>{foot}</main>'


async def matches(bot, column="name"):
    return sorted(row[column] for row in await bot.rows() if row["status"] == "matches")


async def test_next_does_not_lead_from_one_tag_into_another(bot, server):
    onward = '<a rel="next" href="/tags/spades">Next</a>'
    server.reply("/tags/rakes", entries("Rakes", ["Alder", "Birch", "Cedar"], foot=onward))
    server.reply("/tags/spades", entries("Spades", ["Damson", "Elder", "Fir"]))
    await bot.find(f"Find rakes, only on {server.url}/tags/rakes. Columns: name")
    assert await matches(bot) == ["Alder", "Birch", "Cedar"]


async def test_what_a_site_says_it_is_holds_on_its_further_pages(bot, server):
    top, onward = "<p>This newsletter is for growers of any age.</p>", '<a rel="next" href="/page/2">Next</a>'
    server.reply("/", entries("Issues", ["Alder", "Birch", "Cedar"], top, onward))
    server.reply("/page/2", entries("Issues", ["Damson", "Elder", "Fir"]))
    await bot.find(only_on(server, request="Find newsletter issues. Columns: name"))
    assert len(await matches(bot)) == 6


async def test_a_postcode_is_taken_from_the_address(bot, server):
    baths = """
        Name | Address
        Alder Baths | 4 Mill Lane, Norby, YO7 1ZZ
        Birch Baths | 12345 Long Road, Salem, OR 97301
        Cedar Baths | 12345 Long Road, Salem
        Damson Baths | Am Teich 3, 24103 Kiel
    """
    server.reply("/", table(baths, heading="Baths"))
    await bot.find(only_on(server, request="Find baths. Columns: name, postcode"))
    assert [row["postcode"] or "" for row in await bot.rows()] == ["YO7 1ZZ", "97301", "", "24103"]
