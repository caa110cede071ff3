import logging

import pytest

from tests.model.foreign_sites import LAYOUTS, ForeignSite, bind_figures, figures
from tests.pages import listing, only_on, plot, serve_pages

KEY = "sk-very-secret-key"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (500, "answered 500"),
        (429, "rate-limited"),
        (401, "refused the key"),
        ("Sure! Here you go.", "not in the form asked for"),
        ("slow", "no answer in 0.3 s"),
    ],
)
async def test_a_failing_model_leaves_the_built_in_reader_and_a_problem(new_bot, server, model, caplog, answer, cause):
    caplog.set_level(logging.WARNING)
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    model.script["advice"], model.seconds = answer, 60 * (answer == "slow")
    bot = await new_bot(**model.settings, model_key=KEY, model_timeout=0.3 if answer == "slow" else 60)
    assert "4 matches" in (await bot.find(only_on(server))).text
    assert cause in await bot.say("/problems")
    assert KEY not in caplog.text + "".join(shown.text for shown in bot.shown)


async def test_a_model_that_is_down_is_given_a_rest_and_its_problem_ends_with_the_outage(new_bot, new_server, model):
    sites = [ForeignSite(await new_server(), LAYOUTS[0]) for _ in range(5)]
    request = only_on(*(site.server for site in sites), request="Find plots in Madrid, with price, area and link")
    working, model.script = model.script, dict.fromkeys(model.script, 503)
    bot = await new_bot(**model.settings)
    assert "Cost: nothing" in (await bot.find(request)).text and len(model.calls) == 3
    model.script = working | {"binding": bind_figures}
    bot.advance(200)
    await bot.find(request)
    assert figures(await bot.rows("2")) == {link: plot for site in sites for link, plot in site.plots.items()}
    assert "No open problems" in await bot.say("/problems")


@pytest.mark.parametrize(("name", "advice"), [("nosuch:model", "provider is unknown"), ("openai:gpt-5", "needs a key")])
async def test_a_model_that_is_set_up_wrongly_is_named(new_bot, server, name, advice):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    bot = await new_bot(model=name, model_input_price=0)
    assert "4 matches" in (await bot.find(only_on(server))).text
    assert advice in await bot.say("/problems")


@pytest.mark.parametrize(("name", "path"), [("openai:gpt-4o-mini", "/v1"), ("anthropic:claude-haiku-4-5", "")])
async def test_the_http_path_of_a_provider_with_its_listed_price(new_bot, server, model, name, path):
    site = ForeignSite(server, LAYOUTS[0])
    model.script["binding"], model.tokens = bind_figures, (4000, 1000)
    bot = await new_bot(model=name, model_url=model.url + path, model_key=KEY)
    await bot.say("allow spending")
    summary = await bot.find(only_on(server, request="Find plots in Madrid, with price, area and link"))
    assert figures(await bot.rows()) == site.plots
    assert "Cost: $0.0" in summary.text and "2 model calls with 10,000 tokens" in summary.text
    assert all(KEY in str(call.headers) and KEY not in call.body for call in model.calls)


async def test_doctor_tries_the_model(new_commands, new_web, model):
    commands = new_commands(await new_web(), **model.settings)
    model.script["test"] = 404
    ended = await commands.run("doctor")
    assert ended.code == 1 and "has no such model" in ended.out
