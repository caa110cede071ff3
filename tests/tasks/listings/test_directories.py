"""Directories that the user names, read from end to end."""

from tests.criteria.rows import table
from tests.pages import only_on
from tests.tasks.sites import page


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


async def test_a_postcode_and_a_town_are_taken_from_the_address(bot, server):
    baths = """
        Name | Address
        Alder Baths | 4 Mill Lane, Norby, YO7 1ZZ
        Birch Baths | 12345 Long Road, Salem, OR 97301
        Cedar Baths | 12345 Long Road, Salem
        Damson Baths | Am Teich 3, 24103 Kiel
    """
    server.reply("/", table(baths, heading="Baths"))
    await bot.find(only_on(server, request="Find baths. Columns: name, postcode, town"))
    assert [row["town"] for row in await bot.rows()] == ["Norby", "Salem", "Salem", "Kiel"]
    assert [row["postcode"] or "" for row in await bot.rows()] == ["YO7 1ZZ", "97301", "", "24103"]


TREES = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gean", "Hazel", "Ivy"]


def tree_page(name, more=""):
    return page(name, f"<ul><li>Soil: clay</li><li>Girth: {len(name)} m</li><li>Planted: 1950</li></ul>{more}")


async def test_a_last_page_with_one_card_is_read_as_the_others_were(bot, server):
    card = '<div class="member"><h3>{}</h3><p>Soil: clay</p><p>01632 960001</p></div>'
    cards = "".join(map(card.format, TREES[:-1]))
    server.reply("/trees", page("Trees", f'<div>{cards}</div><a rel="next" href="/trees-b">Next</a>'))
    server.reply("/trees-b", page("Trees", f"<div>{card.format(TREES[-1])}</div>"))
    await bot.find(f"Find trees, only on {server.url}/trees. Columns: name, soil")
    assert await matches(bot) == TREES


async def test_a_list_of_bare_posts_is_known_by_what_one_of_them_states(bot, server):
    server.reply("/", page("Evenings out", menu={"Posts": "/posts"}))
    server.reply("/posts", entries("Posts", TREES))
    for name in TREES:
        server.reply(f"/read/{name}", tree_page(name))
    await bot.find(only_on(server, request="Find specimens with a girth over 5 m. Columns: name, soil"))
    assert await matches(bot) == ["Damson"]


async def test_a_site_that_lists_only_its_latest_items_is_read_along_their_chain(bot, server):
    server.reply("/", entries("Latest", TREES[:3]))
    for name, older in zip(TREES, [*TREES[1:], ""], strict=True):
        onward = f'<p>← Previous<br><a href="/read/{older}">{older}</a></p>' if older else ""
        server.reply(f"/read/{name}", tree_page(name, onward))
    await bot.find(only_on(server, request="Find trees. Columns: name, soil"))
    assert await matches(bot) == TREES


async def test_a_long_list_on_the_home_page_is_not_read_again_by_tag(bot, server):
    names = [f"{name}{number}" for name in TREES for number in range(3)]
    server.reply("/", entries("Trees", names, foot='<a href="/tags/wet">wet</a> <a href="/tags/dry">dry</a>'))
    server.reply("/tags/wet", entries("Wet", ["Osier", "Sallow", "Willow"]))
    await bot.find(only_on(server, request="Find trees. Columns: name"))
    assert await matches(bot) == names


async def test_a_speaker_a_summary_and_a_category_need_no_label(bot, server):
    def talks(names):
        card = "<div><h3>On {0}</h3><p>Anna {0}son</p><p>How to raise it from a seed.</p><p>10:30</p></div>"
        return "".join(map(card.format, names))

    server.reply(
        "/", page("Talks", f"<h2>Wet</h2><div>{talks(TREES[:4])}</div><h2>Dry</h2><div>{talks(TREES[4:])}</div>")
    )
    await bot.find(only_on(server, request="Find talks. Columns: name, speaker, summary, category"))
    row = (await bot.rows())[0]
    assert [row[key] for key in ("speaker", "summary", "category")] == [
        "Anna Alderson",
        "How to raise it from a seed.",
        "Wet",
    ]


def members(heading, names, menu=None):
    cards = (f'<div class="m"><h3><a href="/see/{name}">{name}</a></h3><p>Soil: clay</p></div>' for name in names)
    return page(heading, f"<div>{''.join(cards)}</div>", menu)


async def test_a_list_under_another_name_is_not_taken_beside_the_one_that_was_asked_for(bot, server):
    menu = {"Pears": "/stock/pears", "Plums": "/stock/plums"}
    server.reply("/", page("Nursery", menu=menu))
    server.reply("/stock/pears", members("Pears", TREES[:4], menu))
    server.reply("/stock/plums", members("Plums", TREES[4:], menu))
    await bot.find(only_on(server, request="Find pears. Columns: name, soil"))
    assert await matches(bot) == TREES[:4]


async def test_lists_beside_the_first_are_found_through_their_index(bot, server):
    server.reply("/", page("Woods", menu={"Trees in Norby": "/town/norby", "Where": "/where"}))
    server.reply("/where", page("Where", '<p>Also in <a href="/town/wend">Wend</a>.</p>'))
    server.reply("/town/norby", members("Trees in Norby", TREES[:4]))
    server.reply("/town/wend", members("Trees in Wend", TREES[4:]))
    await bot.find(only_on(server, request="Find trees. Columns: name, soil"))
    assert await matches(bot) == TREES


async def test_a_card_without_the_badge_that_others_bear_is_not_so(bot, server):
    card = '<div class="c"><h3>{0} walk {1}</h3><p>Fee: £5</p></div>'
    badges = ['<span class="badge">Fully booked</span>'] * 2 + [""] * 4
    server.reply("/", page("Walks", "".join(map(card.format, TREES, badges))))
    await bot.find(only_on(server, request="Find walks that aren't fully booked. Columns: name, fee"))
    assert await matches(bot) == [f"{name} walk" for name in TREES[2:6]]


async def test_cards_that_count_what_is_sought_lead_to_its_lists(bot, server):
    years = {2021: ["Alder", "Birch", "Cedar"], 2022: ["Damson", "Elder", "Fir"], 2023: ["Gum", "Hazel", "Ivy"]}
    cards = "".join(
        f'<li><h2>{year}</h2><p>3 bursaries, £9,000</p><a href="/given/{year}/">View</a></li>' for year in years
    )
    server.reply("/given/", f'<html lang="en"><title>Giving</title><main><h1>Giving</h1><ul>{cards}</ul></main>')
    for year, names in years.items():
        rows = "".join(f"\n{name} | Leeds | £{number},000" for number, name in enumerate(names, 2))
        server.reply(f"/given/{year}/", table(f"Name | Town | Amount{rows}", heading=f"Bursaries {year}"))
    await bot.find(f"Find bursaries of £4,000 or more, only on {server.url}/given/. Columns: name")
    assert await matches(bot) == ["Cedar", "Fir", "Ivy"]


async def test_ranges_of_letters_are_followed_where_the_address_joins_them(bot, server):
    parts = {"A - F": ["Alder", "Birch", "Cedar"], "G - M": ["Gum", "Hazel", "Ivy"], "N - Z": ["Oak", "Pine", "Yew"]}
    paths = {label: f"/trees_{label.replace(' - ', '').lower()}.htm" for label in parts}
    index = " ".join(f'<a href="{path}">{label}</a>' for label, path in paths.items())
    for label, names in parts.items():
        server.reply(paths[label], entries("Trees", names, top=f"<p>{index}</p>"))
    await bot.find(f"Find trees, only on {server.url}/trees_af.htm. Columns: name")
    assert len(await matches(bot)) == 9
