"""A model behind the real HTTP protocols of OpenAI and Anthropic, which answers as a test tells it to."""

import asyncio
import json
from dataclasses import dataclass

from aiohttp import web

PURPOSES = {
    "queries": "advice",
    "yaml": "building",
    "bindings": "binding",
    "unrelated": "screening",
    "pages": "steering",
    "things": "reading",
    "verdicts": "judging",
    "commands": "understanding",
    "reply": "answering",
    "branches": "outlining",
    "claims": "writing",
    "summaries": "summarising",
    "picks": "selecting",
    "ok": "test",
}


@dataclass
class Call:
    purpose: str
    prompt: str
    body: str
    headers: dict

    @property
    def material(self):
        return json.loads(self.prompt)


@dataclass
class Use:
    """In a flow step's turn, a call of a tool."""

    tool: str
    arguments: object


def use(tool, **arguments):
    return Use(tool, arguments)


def advice(queries=("more listings",), words=None, labels=None, next_page=()):
    def translations(table):
        return [{"original": original, "local": local} for original, local in (table or {}).items()]

    return {
        "queries": list(queries),
        "subject_words": translations(words),
        "labels": translations(labels),
        "next_page": list(next_page),
    }


def meaning(kind, column="", values=(), quote="", unclear=()):
    said = {"meaning": kind, "column": column, "values": list(values), "unclear": list(unclear), "quote": quote}
    return {"part": ""} | said


def bindings(call, meanings):
    """Each key that is among a phrase's words gives them its meaning."""
    phrases = call.material["phrases"].items()
    found = ((number, key) for number, each in phrases for key in reversed(meanings) if key in each["words"])
    return {"bindings": [meanings[key] | {"phrase": number, "part": key} for number, key in found]}


def rows_in(call):
    """The items of a judging call, but for the control."""
    return {number: item for number, item in call.material["items"].items() if item.get("name") != "Entry 17"}


def questions_in(call):
    """Those of a judging call, but for the control."""
    return {int(n): each["about"] for n, each in call.material["questions"].items() if "Varnholt" not in each["about"]}


def verdicts(call, answer, links=lambda item: []):
    """`answer` is given an item's name, its text and a question's words. It returns an answer and a quote, or None."""
    found, items, questions = [], rows_in(call).items(), questions_in(call)
    for number, item in items:
        for question in filter(questions.get, item["asks"]):
            if said := answer(item.get("name"), "\n".join(item.get("text", ())), questions[question]):
                found.append({"item": number, "question": question, "answer": said[0], "quote": said[1]})
    return {"verdicts": found, "open": [{"item": number, "links": links(item)} for number, item in items]}


def directions(call, direct):
    """`direct` is given what is shown of a page, and returns the parts of the answer that are not empty."""
    empty = {"kind": "other", "name": "", "quote": "", "links": [], "form": []}
    return {"pages": [empty | {"page": number} | direct(page) for number, page in call.material["pages"].items()]}


class ScriptedModel:
    """`script` holds, by purpose, an answer or a function of the call. A number is an HTTP status; text goes as is."""

    def __init__(self, server):
        self.url = server.url
        self.script = {
            "advice": advice(),
            "binding": {"bindings": []},
            "screening": {"unrelated": []},
            "steering": {"pages": []},
            "reading": {"things": [], "others": []},
            "judging": {"verdicts": [], "open": []},
            "test": {"ok": True},
        }
        self.calls = []
        self.turns = []  # for flow steps, the answers in order: text, a status, a `use` or a list of them
        self.step_requests = []
        self.finish_reason = "stop"
        self.takes_schemas, self.rejected = True, 0
        self.seconds = 0
        self.tokens = (100, 20)
        server.handlers["/v1/chat/completions"] = self._openai
        server.handlers["/v1/messages"] = self._anthropic

    @property
    def settings(self):
        """For tasks alone: the rules read the chat."""
        return self.chat_settings | {"model_chat_timeout": "0"}

    @property
    def chat_settings(self):
        """As a model of the operator's own, which needs no consent."""
        return {"model": "openai:scripted", "model_url": f"{self.url}/v1", "model_chat_timeout": "30"}

    def calls_for(self, purpose):
        return [call for call in self.calls if call.purpose == purpose]

    @property
    def offered(self):
        return [tool["function"]["name"] for tool in self.step_requests[-1].get("tools", [])]

    @property
    def tool_results(self):
        return [message["content"] for message in self.step_requests[-1]["messages"] if message["role"] == "tool"]

    async def _openai(self, request):
        body = await request.json()
        _, is_plain, schema = str(body["messages"][0]["content"]).partition("Its schema: ")
        if "response_format" in body and not self.takes_schemas:
            self.rejected += 1
            raise _refusal(request, 400)
        if is_plain:
            text, uses = await self._answer(request, json.loads(schema), body["messages"][-1]["content"]), {}
        elif "response_format" in body:
            schema = body["response_format"]["json_schema"]["schema"]
            text, uses = await self._answer(request, schema, body["messages"][-1]["content"]), {}
        else:
            text, uses = await self._turn(request, body)
        calls = [
            {"id": key, "type": "function", "function": {"name": each.tool, "arguments": json.dumps(each.arguments)}}
            for key, each in uses.items()
        ]
        message = {"role": "assistant", "content": text} | ({"tool_calls": calls} if calls else {})
        choice = {"index": 0, "finish_reason": self.finish_reason, "message": message}
        usage = {"prompt_tokens": self.tokens[0], "completion_tokens": self.tokens[1], "total_tokens": sum(self.tokens)}
        head = {"id": "c1", "object": "chat.completion", "created": 1, "model": body["model"]}
        return web.json_response(head | {"choices": [choice], "usage": usage})

    async def _anthropic(self, request):
        body = await request.json()
        if "output_config" in body:
            schema = body["output_config"]["format"]["schema"]
            text, uses = await self._answer(request, schema, body["messages"][-1]["content"][0]["text"]), {}
        else:
            text, uses = await self._turn(request, body)
        calls = [
            {"type": "tool_use", "id": key, "name": each.tool, "input": each.arguments} for key, each in uses.items()
        ]
        head = {"id": "m1", "type": "message", "role": "assistant", "model": body["model"], "stop_reason": "end_turn"}
        usage = {"input_tokens": self.tokens[0], "output_tokens": self.tokens[1]}
        return web.json_response(head | {"content": calls or [{"type": "text", "text": text}], "usage": usage})

    async def _turn(self, request, body):
        self.step_requests.append(body)
        await asyncio.sleep(self.seconds)
        turn = self.turns.pop(0)
        if isinstance(turn, int):
            raise _refusal(request, turn)
        if isinstance(turn, str):
            return turn, {}
        uses = turn if isinstance(turn, list) else [turn]
        return None, {f"call_{len(self.step_requests)}_{place}": each for place, each in enumerate(uses)}

    async def _answer(self, request, schema, prompt):
        purpose = next(PURPOSES[name] for name in schema["properties"] if name in PURPOSES)
        call = Call(purpose, prompt, await request.text(), request.headers)
        self.calls.append(call)
        await asyncio.sleep(self.seconds)
        answer = self.script[purpose]
        answer = answer(call) if callable(answer) else answer
        if isinstance(answer, int):
            raise _refusal(request, answer)
        return answer if isinstance(answer, str) else json.dumps(answer)


def _refusal(request, status):
    refusal = web.HTTPBadRequest(text=json.dumps({"error": {"message": str(request.headers)}}))
    refusal.set_status(status)
    refusal.headers["x-should-retry"] = "false"
    return refusal
