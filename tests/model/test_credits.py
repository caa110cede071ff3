import pytest
from aiohttp import web

from tests.harness import sheet_rows
from tests.model.foreign_sites import LAYOUTS, ForeignSite, bind_figures, figures
from tests.pages import listing, only_on, plot, serve_pages


@pytest.fixture
async def sites(new_server, model):
    sites = [ForeignSite(await new_server(), LAYOUTS[0]) for _ in range(3)]
    model.script["binding"] = bind_figures
    return sites


def request_for(sites):
    return only_on(*(site.server for site in sites), request="Find plots in Madrid, with price, area and link")


@pytest.mark.parametrize("cap", ["task", "month"])
async def test_three_branches_at_once_stop_at_the_cap_and_go_on_when_it_is_raised(new_bot, model, sites, cap):
    model.tokens, model.seconds = (30_000, 0), 0.05  # far more than the prompts foretell
    bot = await new_bot(**model.settings, model_input_price=1, model_output_price=0, **{f"{cap}_cap": 0.10})
    await bot.say("/credits allow")
    notice = await bot.find(request_for(sites))
    assert len(model.calls) == 3 and "Task stopped" in notice.text and "cap of $0.10" in notice.text
    assert "Cost: $0.09" in notice.text and f"/credits {cap}" in notice.text and sheet_rows(notice.file, "Sources")
    assert "Task stopped" in (await bot.find("continue")).text and len(model.calls) == 3
    assert "$0.50" in await bot.say(f"/credits {cap} $0.50")
    assert "Cost: $0.12, for 4 model calls" in (await bot.find("continue")).text
    assert figures(await bot.rows()) == {link: plot for site in sites for link, plot in site.plots.items()}


async def test_calls_under_way_do_not_bring_on_the_cap_early(new_bot, model, sites):
    model.seconds = 0.05
    bot = await new_bot(**model.settings, model_input_price=0, model_output_price=10, task_cap=0.07)
    await bot.say("/credits allow")  # each call is reserved at up to $0.06, and costs $0.0002
    assert "is finished" in (await bot.find(request_for(sites))).text and len(model.calls) == 4


async def test_an_unpriced_model_is_capped_in_tokens_and_a_new_month_starts_afresh(new_bot, model, sites):
    model.tokens = (10_000, 0)
    bot = await new_bot(**model.settings, month_token_cap=25_000)
    notice = await bot.find(request_for(sites))
    assert len(model.calls) == 2 and "25,000 tokens" in notice.text and "no known price" in notice.text
    bot.advance(32 * 86_400)
    assert "is finished" in (await bot.find("continue")).text


async def test_nothing_is_spent_until_an_admin_consents_once(new_bot, model, sites):
    bot = await new_bot(**model.settings, model_input_price=1, model_output_price=1)
    assert "until an admin allows spending" in await bot.say(request_for(sites), "ana")
    assert "Only an admin" in await bot.press("Allow spending", "ana")
    await bot.say("blorp the frobnitz", "ana")
    await bot.work()
    assert not model.calls
    await bot.press("Allow spending")
    assert "allows spending" not in await bot.say(request_for(sites), "ana")
    await bot.work()
    assert "Task 2 (plots in Madrid) has cost $0.0005, for 4 model calls" in await bot.say("What has this cost?", "ana")
    await bot.say("/agent new other")
    await bot.say("/agent use other", chat="elsewhere")
    assert "may not spend" in await bot.say("/credits", chat="elsewhere")


async def test_consent_has_an_unfinished_task_read_again_with_the_model(new_bot, model, sites):
    bot = await new_bot(**model.settings, model_input_price=1, model_output_price=1)
    await bot.find(request_for(sites[:1]))
    await bot.say("continue")
    await bot.find("allow spending")
    assert figures(await bot.rows()) == sites[0].plots


@pytest.mark.parametrize("change", ["task", "task -1", "task 5 €", "week 3", "task lots", "task 1e99 2"])
async def test_a_cap_that_makes_no_sense_changes_nothing(bot, change):
    assert "can't tell what to change" in await bot.say(f"/credits {change}")
    assert "$1.00 a task" in await bot.say("/credits")


async def test_paid_search_needs_consent_and_is_metered_and_capped(new_bot, new_server, server):
    serve_pages(server, lambda page: listing(map(plot, range(4))))
    brave = await new_server()

    async def search(request):
        hits = [{"url": f"{server.url}/", "title": "Plots", "description": ""}]
        return web.json_response(
            {"type": "search", "query": {"more_results_available": False}, "web": {"results": hits}}
        )

    brave.handlers["/res/v1/web/search"] = search
    paid = {"search_services": "brave", "brave_key": "key", "brave_url": brave.url, "brave_price": 0.01}
    bot = await new_bot(**paid, dry_queries=3, task_cap=0.02)
    assert "/credits allow" in (await bot.find("find plots in Madrid")).text and not brave.requests
    await bot.say("/credits allow")
    assert "Cost: $0.02, for 2 Brave" in (await bot.find("continue")).text and len(brave.requests) == 2
    await bot.say("set the task cap to 1")
    assert "4 matches" in (await bot.find("continue")).text
