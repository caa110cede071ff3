import pytest

from bot.language.lexicon import load_lexicon
from bot.model.attribution import TextParagraph, passages_of
from bot.model.values import ValueType, cell_of
from tests.pages import only_on
from tests.scripted_model import directions

REQUEST = "Find breweries. I need the name, the brewer and the output"
STORIES = {
    "Hopfen Hall": (
        "Mara Voss",
        "1,200 litres",
        "At Hopfen Hall, Mara Voss minds the kettles. They fill 1,200 litres.",
    ),
    "Kettlewick": ("Ian Roe", "800 litres", "Kettlewick makes 800 litres a week, all of it by Ian Roe."),
    "Old Weir": ("Sun Li", "3,000 litres", "Then there is Old Weir. Sun Li gets 3,000 litres out of it."),
}


def facts(call, brewer, output, quote):
    numbers = {each["about"]: number for number, each in call.material["facts"].items()}
    return [
        {"fact": numbers[about], "value": value, "quote": quote}
        for about, value in (("brewer", brewer), ("output", output))
    ]


def reader(stories):
    return lambda call: {
        "things": [{"name": name, "facts": facts(call, *told)} for name, told in stories.items()],
        "others": [],
    }


@pytest.fixture
async def bot(new_bot, model, server):
    first, *rest = (story for *_, story in STORIES.values())
    body = f"<h1>A walk up the valley</h1><p>{first}</p><p>{' '.join(rest)}</p><p hidden>Ghost Brew is by Al Nix.</p>"
    server.reply("/", f'<html lang="en"><title>A walk</title><main>{body}</main></html>')
    model.script["steering"] = lambda call: directions(call, lambda page: {"kind": "article"})
    return await new_bot(**model.settings)


async def found(bot):
    return {
        row["name"]: (row["brewer"], row[next(head for head in row if "output" in head)]) for row in await bot.rows()
    }


async def test_each_thing_of_an_article_is_a_row_with_its_own_values(bot, model, server):
    model.script["reading"] = reader(STORIES)
    await bot.find(only_on(server, request=REQUEST))
    rows = await found(bot)
    assert {name: brewer for name, (brewer, _) in rows.items()} == {name: told[0] for name, told in STORIES.items()}
    assert rows["Kettlewick"][1].startswith("800") and len(model.calls_for("reading")) == 1


async def test_nothing_invented_swapped_or_hidden_reaches_the_export(bot, model, server):
    both = f"{STORIES['Kettlewick'][2]} {STORIES['Old Weir'][2]}"
    lies = {
        "Hopfen Hall": ("Bo Fake", "9,999 litres", STORIES["Hopfen Hall"][2]),
        "Kettlewick": STORIES["Hopfen Hall"],
        "Old Weir": ("Ian Roe", "800 litres", both),
        "Ghost Brew": ("Al Nix", "", "Ghost Brew is by Al Nix."),
    }
    model.script["reading"] = reader(lies)
    await bot.find(only_on(server, request=REQUEST))
    assert await found(bot) == dict.fromkeys(STORIES, ("", "")) and "Ghost" not in str(model.calls)


async def test_an_article_that_the_model_failed_on_is_not_called_checked(bot, model, server):
    model.script["reading"] = 503
    assert "The model did not read all of /" in (await bot.find(only_on(server, request=REQUEST))).text


async def test_it_is_metered_and_stops_at_the_cap(bot, model, server):
    model.script["reading"], model.tokens = reader(STORIES), (10_000, 0)
    await bot.restart(task_token_cap=25_000)
    assert "2 model calls" in (await bot.find(only_on(server, request=REQUEST))).text and not model.calls_for("reading")
    await bot.say("/credits task 100,000 tokens")
    summary = await bot.find("continue")
    assert f"{len(model.calls)} model calls" in summary.text and len(await found(bot)) == 3


@pytest.mark.parametrize(
    ("lines", "own"),
    [
        (["# Acme", "Ann runs it.", "# Notes", "By Bob."], "Acme\nAnn runs it."),
        (["# Acme", "Zeta is a rival.", "Ann runs it."], "Acme\nAnn runs it."),
        (
            ["Begun in 2019, Acme grew.", "It has ten staff.", "Unlisted has two."],
            "Begun in 2019, Acme grew.\nIt has ten staff.",
        ),
        (["Zeta is in Bonn, and Acme Works in Kiel."], "Acme Works in Kiel."),
        (["Zeta is old. Bob runs it. Acme is new."], "Acme is new."),
    ],
)
def test_a_things_passage(lines, own):
    paragraphs = [TextParagraph(line.lstrip("# "), 2 * line.startswith("#")) for line in lines]
    text, (spans, _) = (
        "\n".join(each.text for each in paragraphs),
        passages_of(paragraphs, ["Acme Works", "Zeta"], frozenset({"it"})),
    )
    assert "\n".join(text[start:end] for start, end in spans) == own


@pytest.mark.parametrize(
    ("form", "value", "read"),
    [
        (ValueType.NUMBER, "2.5", (2_500_000, "EUR")),
        (ValueType.NUMBER, "5", None),
        (ValueType.ANY, "3 May 2027", ("2027-05-03", None)),
        (ValueType.YEAR, "May 2027", (2027, None)),
        (ValueType.DATE, "raised", None),
        (ValueType.ANY, "ann LEE", ("Ann Lee", None)),
    ],
)
def test_code_reads_the_value_from_the_pages_words(form, value, read):
    text = "Ann Lee raised €2.5 million on 3 May 2027."
    cell = cell_of(form, value, text, (0, len(text)), load_lexicon(), "en")
    assert (cell and (cell.value, cell.unit)) == read
