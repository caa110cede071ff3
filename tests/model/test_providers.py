"""Each provider's own protocol, on a loopback server."""

import json

import pytest
from aiohttp import web
from pydantic import BaseModel

from bot.agents.billing import Bill
from bot.model.client import open_line
from bot.model.effort import Effort
from bot.model.faults import TooLong, Unavailable
from bot.model.pricing import costs_money, for_reading
from bot.settings import Settings

NO_CREDIT = {"type": "error", "error": {"type": "invalid_request_error", "message": "Your credit balance is too low"}}
BAD_KEY = {
    "error": {
        "code": 400,
        "message": "API key not valid.",
        "status": "INVALID_ARGUMENT",
        "details": [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}],
    }
}
GEMINI = "/v1beta/models/gemini-2.5-flash:generateContent"


class Pong(BaseModel):
    ok: bool


def line_to(url, name):
    return open_line(Settings(model=name, model_url=url, model_key="key"))


async def ask(line, bill=None, **effort):
    async with line.model:
        return await line.ask("Say ok.", "Ok?", Pong, Effort(**effort), bill or Bill())


def refusing(server, path, body):
    requests = []

    async def refuse(request):
        requests.append(await request.json())
        return web.json_response(body, status=400)

    server.handlers[path] = refuse
    return requests


@pytest.mark.parametrize(
    ("name", "path", "body", "words"),
    [
        ("anthropic:claude-haiku-4-5", "/v1/messages", NO_CREDIT, "out of credit"),
        ("google:gemini-2.5-flash", GEMINI, BAD_KEY, "refused the key"),
    ],
)
async def test_a_400_is_named_for_its_cause_and_not_repeated(server, name, path, body, words):
    requests, bill = refusing(server, path, body), Bill()
    with pytest.raises(Unavailable, match=words):
        await ask(line_to(server.url, name), bill)
    assert len(requests) == 1 and bill.is_void


async def test_thought_has_a_level_and_room_beside_the_answer(server):
    requests = refusing(server, "/v1/messages", NO_CREDIT)
    for thinks in (True, False):
        with pytest.raises(Unavailable):
            await ask(line_to(server.url, "anthropic:claude-haiku-4-5"), answer_tokens=500, thinks=thinks)
    thinking, plain = requests
    assert thinking["max_tokens"] - thinking["thinking"]["budget_tokens"] >= 500
    assert plain.get("thinking", {"type": "disabled"}) == {"type": "disabled"}


async def test_a_model_that_always_thinks_is_asked_for_the_least(model):
    await ask(line_to(f"{model.url}/v1", "openai:gpt-5"))
    assert json.loads(model.calls[0].body)["reasoning_effort"] == "minimal"


@pytest.mark.parametrize("takes_schemas", [True, False])
@pytest.mark.parametrize("text", ['{"ok": tr', ""])
async def test_an_answer_that_is_cut_off_is_called_so_and_paid_for(model, text, takes_schemas):
    model.script["test"], model.finish_reason, model.takes_schemas, bill = text, "length", takes_schemas, Bill()
    with pytest.raises(TooLong, match="cut off at 2,100 tokens"):
        await ask(line_to(f"{model.url}/v1", "openai:scripted"), bill, answer_tokens=100)
    assert bill.cost.tokens == sum(model.tokens)


async def test_an_endpoint_that_rejects_schemas_is_asked_in_plain_words_from_then_on(model):
    model.takes_schemas, model.script["test"] = False, 'Here you are:\n```json\n{"ok": true}\n```'
    line, bill = line_to(f"{model.url}/v1", "openai:scripted"), Bill()
    async with line.model:
        answers = [await line.ask("Say ok.", "Ok?", Pong, Effort(), bill) for _ in range(2)]
    assert answers == [Pong(ok=True)] * 2 and model.rejected == 1
    assert bill.cost.tokens == sum(model.tokens) and not bill.is_void
    assert json.loads(model.calls[0].body)["max_tokens"] == Effort().output_tokens


def test_the_key_goes_to_a_reading_model_only_of_the_same_provider():
    main = {"model": "ollama:qwen3", "model_url": "http://127.0.0.1:1", "model_key": "key"}
    own, other = (Settings(**main, reading_model=name) for name in ("ollama:qwen3:4b", "openai:gpt-4o-mini"))
    assert for_reading(own).model_key and not costs_money(own)
    assert not (for_reading(other).model_key or for_reading(other).model_url) and costs_money(other)
