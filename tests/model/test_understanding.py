import pytest

from tests.pages import listing, only_on, plot, serve_pages

PLOTS = [
    ("100,000 €", "20,000 m²", "Getafe, Madrid", "2027-01-10"),
    ("90,000 €", "3 ha", "Getafe, Madrid", "20 November 2026"),
    ("50,000 €", "10,000 m²", "Pinto, Madrid", "03/04/2026"),
    ("$1,000", "50,000 m²", "Pinto, Madrid", "01/12/2027"),
]


@pytest.fixture
async def bot(new_bot, model, server):
    items = [
        plot(number, price, area, location=town).replace("</ul>", f"<li>Deadline: {day}</li></ul>")
        for number, (price, area, town, day) in enumerate(PLOTS)
    ]
    serve_pages(server, lambda page: listing(items))
    return await new_bot(**model.settings)


async def ask(bot, model, text, user="console:me", **meaning):
    """The answers to a message that the model takes for `meaning`. No other job runs."""
    model.script["understanding"] = meaning.get("fault") or meaning
    before, other_jobs, bot.jobs = len(bot.shown), bot.jobs, []
    await bot.say(text, user)
    assert [job.kind for _, job in bot.jobs] == ["riddles"]
    await bot.work(most=1)
    bot.jobs += other_jobs
    return "\n".join(shown.text for shown in bot.shown[before:])


async def test_a_request_in_any_language_starts_a_task(bot, model, server):
    polish = f"Znajdź działki na sprzedaż w Madrycie od 15000 m2, tylko na {server.url}/"
    english = f"Find land plots for sale in Madrid, from 15000 m2. Only on {server.url}/"
    assert "area at least 15,000 m²" in await ask(bot, model, polish, action="find", english=english)
    await bot.work()
    assert "3 matches" in bot.shown[-1].text


async def test_a_site_that_the_user_did_not_name_is_not_read(bot, model):
    said = await ask(bot, model, "zrób coś", action="find", english="Find plots in Madrid, only on elsewhere.example")
    assert "didn't understand" in said and not bot.jobs


async def test_what_the_rules_understand_costs_no_call(bot, model, server):
    for text in (
        only_on(server),
        "how is it going?",
        "pause",
        "from 5,000 m², not 10,000",
        "send me the CSV",
        "thanks",
    ):
        await bot.say(text)
    assert {job.kind for _, job in bot.jobs} == {"pass"}


@pytest.mark.parametrize(("action", "after"), [("pause", "paused"), ("cancel", "cancelled")])
async def test_a_model_stops_nothing_without_a_yes(bot, model, server, action, after):
    await bot.say(only_on(server))
    assert "Say yes or no" in await ask(bot, model, "zatrzymaj to", action=action, task=1, english="yes")
    await bot.say("no")
    assert ": running" in await bot.say("/status 1")
    await ask(bot, model, "zatrzymaj to", action=action, task=1)
    assert f"is {after}" in await bot.say("yes")


async def test_a_model_has_only_the_speakers_rights(bot, model, server):
    await bot.say(only_on(server))
    await bot.say("/visitors on")
    assert "no task 1 that you may change" in await ask(bot, model, "zatrzymaj to", "ana", action="pause", task=1)
    said = await ask(bot, model, "ile ich jest", "telegram:7", action="question", task=1, view={"show": "count"})
    assert "no task" in said and model.calls[-1].material["tasks"] == []


@pytest.mark.parametrize(
    ("question", "view", "expected"),
    [
        (
            "która jest najtańsza za metr?",
            {"field": "price", "per": "area", "limit": 1},
            ["plot 1", "3 EUR/m²", "out 1"],
        ),
        (
            "ile działek jest w Getafe?",
            {"show": "count", "filters": [{"field": "location", "test": "contains", "value": "getafe"}]},
            [": 2 cards."],
        ),
        (
            "what is overdue?",
            {"filters": [{"field": "deadline", "test": "before", "value": "2026-12-25"}]},
            [": 2 cards.", "plot 1", "plot 2"],
        ),
        (
            "what closed before spring?",
            {"filters": [{"field": "deadline", "test": "before", "value": "2026-03-21"}]},
            [": 0 cards. I left out 1"],
        ),
        (
            "¿precio medio por pueblo?",
            {"show": "average", "field": "Price", "group_by": "location"},
            ["Getafe, Madrid, average price: 95,000 EUR (2 cards)", "Pinto, Madrid, average price: 50,000 EUR"],
        ),
        (
            "lequel est le plus grand ?",
            {"field": "area", "highest_first": True, "filters": [{"field": "area", "test": "under", "value": "4 ha"}]},
            ["highest area first: 3 cards.\n\n1. Land plot 1"],
        ),
        ("która ma studnię?", {"field": "wells"}, ["no field “wells”", "price"]),
    ],
)
async def test_a_question_is_answered_from_storage(bot, model, server, question, view, expected):
    await bot.find(only_on(server))
    said = await ask(bot, model, question, action="question", view=view, english="It costs 1 €")
    assert all(part in said for part in expected) and "costs 1" not in said
    assert "Land plot" not in model.calls[-1].body


async def test_when_the_model_fails_the_rules_answer(bot, model, server):
    await bot.find(only_on(server))
    said = await ask(bot, model, "how many plots look promising?", fault=503)
    assert "without the model. It answered 503" in said and "4 matches" in said


async def test_a_message_whose_job_was_cut_short_is_answered_once(bot, model):
    model.script["understanding"] = {"action": "help"}
    await bot.say("pomóż mi")
    await bot.restart()

    async def all_lost(jobs):
        return list(jobs)

    await bot.parts.repair(all_lost)
    assert len(bot.jobs) == 2
    await bot.work()
    assert len(bot.shown) == 1 and "/export" in bot.shown[0].text
