import json

import pytest

from adapters.cli.live_checks import chat_checks, page_checks
from adapters.cli.model_checks import model_checks
from adapters.platforms import configured
from bot.settings import Settings
from bot.web.browser.chromium import why_missing
from tests.platforms.discord_fake import FakeDiscord
from tests.platforms.recording_host import settings_for
from tests.platforms.slack_fake import FakeSlack
from tests.platforms.telegram_fake import FakeTelegram
from tests.scripted_model import PURPOSES, use


@pytest.fixture(params=[FakeSlack, FakeTelegram, FakeDiscord], ids=lambda fake: fake.platform)
async def fake(request):
    async with request.param(pace=0) as fake:
        yield fake


async def post_to_group(fake):
    return await chat_checks(configured(settings_for(fake)), f"{fake.platform}:{fake.place(1, 'group')[0]}")


async def test_a_chat_gets_a_message_an_edit_and_a_file(fake):
    assert [check.ready for check in await post_to_group(fake)] == [True, True, True]
    assert [(post.edits, list(post.files)) for post in fake.posts] == [(1, []), (0, ["spadework-test.csv"])]
    assert fake.violations == []


@pytest.mark.parametrize("fake", [FakeSlack, FakeTelegram], indirect=True)
async def test_a_chat_that_refuses_the_bot_says_how_to_mend_that(fake):
    fake.remove_bot_from_group()
    (check,) = await post_to_group(fake)
    assert not check.ready
    assert "Add the bot to that chat" in check.detail


@pytest.mark.parametrize("fake", [FakeSlack], indirect=True)
async def test_a_missing_scope_fails_only_its_own_check(fake):
    fake.api.scopes.remove("files:write")
    checks = await post_to_group(fake)
    assert [check.ready for check in checks] == [True, True, False]
    assert "Add files:write" in checks[-1].detail


@pytest.mark.parametrize(("chat", "advice"), [("general", "--chat"), ("discord:1", "Discord has no token")])
async def test_a_chat_that_cannot_be_tried_is_named(chat, advice):
    (check,) = await chat_checks([], chat)
    assert not check.ready
    assert advice in check.detail


async def test_a_page_that_cannot_be_read_says_why(server):
    (check,) = await page_checks(Settings(), server.url)
    assert not check.ready
    assert "SPADEWORK_ALLOW_NETWORKS" in check.detail


def answer_each_kind(model):
    model.turns = [use("tide")]
    model.script |= {
        "understanding": {"commands": []},
        "answering": {"reply": "It is 31 m tall [1].", "subject": "", "body": ""},
        "outlining": {"branches": [{"title": "Height", "queries": ["tower height"], "keywords": []}]},
        "selecting": {"picks": []},
        "writing": {"claims": [], "disagreements": [], "open_questions": []},
        "summarising": {"summaries": []},
        "building": {"yaml": ""},
    }


async def test_each_kind_of_call_goes_to_its_own_model_and_fails_alone(model):
    answer_each_kind(model)
    model.script |= {"binding": 503, "answering": {"reply": "It is 99 m tall [1].", "subject": "", "body": ""}}
    settings = Settings(**model.settings, reading_model="openai:cheap")
    checks = await model_checks(settings, may_pay=True, each_kind=True)
    assert [check.name for check in checks if not check.ready] == ["Model: binding", "Model: answering"]
    assert sorted(call.purpose for call in model.calls) == sorted([*PURPOSES.values(), "test"])
    cheap = {call.purpose for call in model.calls if '"model":"cheap"' in call.body}
    assert cheap == {"test", "screening", "steering", "reading", "judging", "selecting", "summarising"}
    assert model.offered == ["tide"]


async def test_a_model_that_fails_the_first_request_is_sent_no_more(model):
    model.script["test"] = 401
    (check,) = await model_checks(Settings(**model.settings), may_pay=True, each_kind=True)
    assert "SPADEWORK_MODEL_KEY" in check.detail and len(model.calls) == 1


async def test_the_whole_set_up_is_tried_on_request_only(new_commands, new_web, server, model, stack):
    web, slack = await new_web(), await stack.enter_async_context(FakeSlack(pace=0))
    answer_each_kind(model)
    server.reply("/")
    server.reply("/res/v1/web/search", status=422)
    brave = {"brave_key": "key", "brave_url": server.url}
    browser = not why_missing(Settings())
    commands = new_commands(web, **slack.settings, **model.settings, **brave, chat_pace=0, browser=browser)
    ended = await commands.run("doctor", "--live", "--page", server.url, "--chat", "slack:U1", "--json")

    checks = json.loads(ended.out)["checks"]
    (failed,) = [check for check in checks if not check["ready"]]
    assert ended.code == 1
    assert "SPADEWORK_BRAVE_KEY" in failed["detail"]
    assert {"Page", "Browser", "Model", "Model: judging", "Chat file"} <= {check["name"] for check in checks}
    assert not any("not tried" in check["detail"] for check in checks)
    assert [post.chat for post in slack.posts] == ["D1", "D1"]

    server.requests.clear()
    assert (await commands.run("doctor")).code == 0
    assert (server.requests, len(slack.posts)) == ([], 2)
