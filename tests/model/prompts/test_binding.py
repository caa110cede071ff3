import pytest

from tests.model.foreign_sites import LAYOUTS, ForeignSite, bind_figures, figures
from tests.pages import listing, only_on, plot, serve_pages
from tests.scripted_model import advice, bindings, meaning, rows_in

HEADS = ("Product", "Field", "Units sold", "Recalls", "Rating")
ROWS = [
    ("Balmora", "Dermatology", 5200, 0, 3),
    ("Cutisol", "Dermatology", 800, 2, 4),
    ("Cardiex", "Cardiology", 9100, 0, 5),
    ("Pulsana", "Cardiology", 300, 1, 2),
    ("Neurel", "Neurology", 7000, 0, 4),
    ("Omnia", "Various", 6000, 0, 1),
]
SKIN = meaning("values", "Field", ["Dermatology"], unclear=["Various"])
BUYERS = meaning("column", "Units sold")


@pytest.fixture
async def bot(new_bot, model, server):
    rows = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in ROWS)
    table = f"<table><tr>{''.join(f'<th>{head}</th>' for head in HEADS)}</tr>{rows}</table>"
    server.reply("/", listing([table], heading="Generic medicines of 2024"))
    return await new_bot(**model.settings)


async def statuses(bot, which=""):
    named = {}
    for row in await bot.rows(which):
        named.setdefault(row["status"], set()).add(next(name for name, *_ in ROWS if name in row.values()))
    return named


@pytest.mark.parametrize(
    ("wish", "meanings", "matches", "unsure"),
    [
        ("medicines for the skin", {"skin": SKIN}, {"Balmora", "Cutisol"}, {"Omnia"}),
        ("medicines with over 6,500 buyers", {"buyers": BUYERS}, {"Cardiex", "Neurel"}, None),
        ("medicines that were ever withdrawn", {"withdrawn": meaning("flag", "Recalls")}, {"Cutisol", "Pulsana"}, None),
        (
            "trouble-proof medicines with a rating over 3",
            {"trouble": meaning("inverted_flag", "Recalls")},
            {"Cardiex", "Neurel"},
            None,
        ),
        (
            "unbranded medicines with a rating over 4",
            {"unbranded": meaning("whole_list", quote="generic medicines")},
            {"Cardiex"},
            None,
        ),
    ],
)
async def test_one_call_binds_a_paraphrase(bot, model, server, wish, meanings, matches, unsure):
    model.script["binding"] = lambda call: bindings(call, meanings)
    await bot.find(only_on(server, request=f"Find {wish}"))
    named = await statuses(bot)
    assert (named["matches"], named.get("unsure")) == (matches, unsure) and len(model.calls_for("binding")) == 1


@pytest.mark.parametrize(
    "lie",
    [
        meaning("values", "Organ", ["Skin"]),
        meaning("values", "Field", ["Skin care"]),
        meaning("whole_list", quote="everything for the skin"),
        meaning("other_list", quote="Generic medicines"),
    ],
)
async def test_what_the_list_does_not_have_binds_nothing(bot, model, server, lie):
    model.script["binding"] = lambda call: bindings(call, {"skin": lie})
    await bot.find(only_on(server, request="Find medicines for the skin"))
    assert list(await statuses(bot)) == ["unsure"] and len(model.calls_for("binding")) == 1


async def test_a_subject_is_asked_about_whole_and_the_model_says_where_it_parts(bot, model, server):
    meanings = {"skin care": SKIN, "withdrawn": meaning("flag", "Recalls")}
    model.script["binding"] = lambda call: bindings(call, meanings)
    await bot.find(only_on(server, request="Find withdrawn skin care medicines. I need the product"))
    (call,) = model.calls_for("binding")
    assert [each["words"] for each in call.material["phrases"].values()][:1] == ["withdrawn skin care medicines"]
    assert "a condition" not in call.prompt and (await statuses(bot))["matches"] == {"Cutisol"}


async def test_an_order_that_nobody_asked_for_follows_its_criterion_unasked(bot, model, server):
    model.script["binding"] = lambda call: bindings(call, {"buyers": BUYERS})
    await bot.find(only_on(server, request="Find medicines with over 5,000 buyers. I need the product"))
    assert "first" not in model.calls_for("binding")[0].prompt
    assert [row["product"] for row in await bot.rows()][:4] == ["Cardiex", "Neurel", "Omnia", "Balmora"]


async def test_a_row_that_may_be_an_exception_to_its_list_is_left_to_the_judge(bot, model, server):
    generic = meaning("whole_list", quote="Generic medicines", unclear=["Omnia", "Not on the list"])
    model.script["binding"] = lambda call: bindings(call, {"unbranded": generic})
    await bot.find(only_on(server, request="Find unbranded medicines"))
    (call,) = model.calls_for("judging")
    assert (await statuses(bot))["unsure"] == {"Omnia"} == {item["name"] for item in rows_in(call).values()}


async def test_rows_that_a_model_leaves_out_by_name_are_judged_and_not_rejected(bot, model, server):
    named = meaning("values", "title", [name for name, *_ in ROWS if name != "Omnia"])
    model.script["binding"] = lambda call: bindings(call, {"generic": named, "buyers": BUYERS})
    await bot.find(only_on(server, request="Find generic medicines with over 5,500 buyers"))
    found = await statuses(bot)
    assert (found["matches"], found["unsure"]) == ({"Cardiex", "Neurel"}, {"Omnia"})
    assert [item["name"] for item in rows_in(model.calls_for("judging")[0]).values()] == ["Omnia"]


@pytest.mark.parametrize(
    ("column", "guesses"),
    [
        ("product rating", ["Recalls"]),  # another column has the user's own word
        ("stars", ["Recalls"]),  # or a word that is known to mean the same
        ("marks", ["Sold"]),  # it only resembles a label
        ("marks", ["Units sold", "Recalls"]),
    ],
)
async def test_a_label_guessed_before_any_page_was_seen_is_no_correction(bot, model, server, column, guesses):
    model.script["advice"] = lambda call: advice(labels={call.material["fields"][-1]: guesses})
    model.script["binding"] = lambda call: bindings(call, {column: meaning("column", "Rating")})
    await bot.find(only_on(server, request=f"Find medicines. Columns: product, {column}"))
    assert {row["product"]: float(row[column]) for row in await bot.rows()} == {row[0]: row[-1] for row in ROWS}


async def test_it_outlasts_a_restart_and_a_change_and_never_beats_an_exact_label(bot, model, server):
    def overreaching(call):
        answer = bindings(call, {"skin": SKIN})["bindings"]
        return {"bindings": [*({"phrase": n} | meaning("column", "Recalls") for n in range(1, 9)), *answer]}

    model.script["binding"] = overreaching
    await bot.find(only_on(server, request="Find medicines for the skin with a rating over 2"))
    await bot.restart()
    await bot.find("/criteria 1 rating over 3")
    assert (await statuses(bot))["matches"] == {"Cutisol"} and len(model.calls_for("binding")) == 1


async def test_unknown_labels_cost_one_call_a_site(new_bot, new_server, model):
    sites = [ForeignSite(await new_server(), layout, pages=5, per_page=12) for layout in LAYOUTS]
    model.script["binding"] = bind_figures
    bot = await new_bot(**model.settings)
    request = "Find land plots for sale in Madrid. I need the price, the area and a link"
    await bot.find(only_on(*(site.server for site in sites), request=request))
    assert figures(await bot.rows()) == {link: plot for site in sites for link, plot in site.plots.items()}
    assert [call.purpose for call in model.calls] == ["advice", *["binding"] * len(sites)]


async def test_a_site_that_the_reader_can_read_costs_no_call(new_bot, server, model):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    bot = await new_bot(**model.settings)
    assert "4 matches" in (await bot.find(only_on(server))).text
    assert [call.purpose for call in model.calls] == ["advice"]
