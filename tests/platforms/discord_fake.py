"""Discord's REST API and gateway on loopback."""

import asyncio
import itertools
import json
import re
import time
from dataclasses import dataclass

from aiohttp import web

from tests.platforms import discord_markdown
from tests.platforms.discord_gateway import (
    BOT,
    CHANNEL,
    DIRECT_CHANNELS,
    GUILD,
    GUILDS,
    MEMBER,
    MESSAGE_CONTENT,
    OTHER_CHANNEL,
    OTHER_THREAD,
    PARENTS,
    THREAD,
    TOKEN,
    Gateway,
    channel_payload,
    message_payload,
    user_payload,
)
from tests.platforms.fake import Post, pictures_among
from tests.platforms.served_fake import ANSWER_SECONDS, FIRST_STRANGER, Refusal, RefusingFake, until

API = "/api/v10"
COMMAND, BUTTON, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5  # kinds of interaction
MESSAGE, NO_CHANGE, CHOICES, MODAL = 4, 6, 8, 9  # kinds of answer; 5, "thinking…", is never expected
ANSWERS = {
    COMMAND: {MESSAGE, MODAL},
    BUTTON: {MESSAGE, NO_CHANGE, MODAL},
    AUTOCOMPLETE: {CHOICES},
    MODAL_SUBMIT: {MESSAGE, NO_CHANGE},
}
REPLY = 19  # a kind of message
SUPPRESS_EMBEDS, EPHEMERAL = 4, 64
EPOCH_MS = 1_420_070_400_000
INVITED_PERMISSIONS = 274878024704


@dataclass
class Interaction:
    kind: int
    channel: int
    deadline: asyncio.TimerHandle
    answer: dict | None = None


class FakeDiscord(RefusingFake):
    platform = "discord"

    def __init__(self, pace=1.0):
        super().__init__(pace)
        self.gateway = Gateway()
        self.commands = {}
        self.read_all = False
        self.whispers = []  # ephemeral messages, which only their user sees
        self.permissions = INVITED_PERMISSIONS
        self.servers = [GUILD]
        self.application = {"id": str(BOT), "name": "Spadework", "description": "", "icon": None, "verify_key": "0"}
        self.application |= {"bot_public": False, "bot_require_code_grant": False, "owner": user_payload(1)}
        self._ids = itertools.count(1_000_000)
        self._interactions = {}
        self._last_press = {}
        self._nonces = {}
        self._said = {}
        self._history = []  # people's messages

    @property
    def settings(self):
        gateway = self.origin.replace("http", "ws") + "/gateway"
        settings = {"discord_token": TOKEN, "discord_api_url": self.origin + API, "discord_gateway_url": gateway}
        return settings | ({"discord_read_all": "true"} if self.read_all else {})

    def user_id(self, user):
        return f"discord:{user}"

    def place(self, user, where):
        return _place(self._channel(user, where))

    async def say(self, user, text, where="direct", *, repeat=False):
        await self.connected()  # and so has declared its commands
        text = _picked(text)
        name, _, rest = text.partition(" ")
        if name.startswith("/") and (data := self._as_command(name[1:], rest)):
            return await self.interact(COMMAND, user, self._channel(user, where), data, repeat=repeat)
        return await self.write(user, text if where == "direct" else f"<@{BOT}> {text}", where, repeat=repeat)

    async def chatter(self, user, text, where="group"):
        await self.write(user, _picked(text), where)

    async def reply(self, user, post, text):
        channel = int(post.thread or post.chat)
        where = "thread" if post.thread else "group" if channel in GUILDS else "direct"
        earlier = {
            "message_reference": {"channel_id": str(channel), "message_id": post.id},
            "referenced_message": message_payload(post.id, channel, BOT, post.text),
        }
        await self.write(user, _picked(text), where, type=REPLY, mentions=[user_payload(BOT)], **earlier)

    async def upload(self, user, name, content, text="", where="direct"):
        caption = _picked(text if where == "direct" else f"<@{BOT}> {text}")
        await self.write(user, caption, where, attachments=[self.file(name, content)])

    def set_sees_all(self, sees_all):
        self.read_all = self.gateway.content_approved = sees_all

    def file(self, name, content):
        file_id = self._host(name, content)
        url = f"{self.origin}/attachments/{file_id}?hm=signature"
        return {"id": file_id, "filename": name, "size": len(content), "url": url, "proxy_url": url}

    async def press(self, user, post, label, *, forged_action=None):
        data = {"component_type": 2, "custom_id": forged_action or post.buttons[label]}
        self._last_press[user] = await self.interact(BUTTON, user, int(post.thread or post.chat), data)
        return self._last_press[user]

    async def fill_form(self, user, text):
        press = self._last_press[user]
        answer = await until(lambda: press.answer)
        assert answer["type"] == MODAL, f"the press opened no form: {answer}"
        (label,) = answer["data"]["components"]
        field = {"type": 4, "custom_id": label["component"]["custom_id"], "value": text}
        data = {"custom_id": answer["data"]["custom_id"], "components": [{"type": 18, "component": field}]}
        return await self.interact(MODAL_SUBMIT, user, press.channel, data)

    async def write(self, user, content, where="direct", *, repeat=False, **fields):
        """A message exactly as typed. Without the privileged intent, most arrive with no text."""
        message = self._add_message(user, content, where, **fields)
        self._said[message["id"]] = content
        readable = where == "direct" or f"<@{BOT}>" in content or user_payload(BOT) in message["mentions"]
        if not readable and not self.gateway.intents & MESSAGE_CONTENT:
            message |= {"content": "", "attachments": []}
        for _ in range(2 if repeat else 1):
            await self.gateway.dispatch("MESSAGE_CREATE", message)

    async def write_unheard(self, user, text, where="direct"):
        self._add_message(user, text if where == "direct" else f"<@{BOT}> {text}", where)

    def _add_message(self, user, content, where, **fields):
        snowflake = (int((time.time() - self.age) * 1000) - EPOCH_MS << 22) + next(self._ids)
        message = message_payload(snowflake, self._channel(user, where), user, content) | fields
        self._history.append(message)
        return message

    def _list_messages(self, channel, query):
        """Newest first, and without the fields that only the gateway adds."""
        if GUILDS.get(int(channel)) == GUILD and self.group_refuses:
            raise Refusal(403, "Missing Access", code=50001)
        before = int(query.get("before", 1 << 63))
        listed = [
            each for each in reversed(self._history) if each["channel_id"] == channel and int(each["id"]) < before
        ]
        page = listed[: int(query["limit"])]
        return [{name: value for name, value in each.items() if name not in ("guild_id", "member")} for each in page]

    async def interact(self, kind, user, channel, data, *, repeat=False):
        number = str(next(self._ids))
        payload = {"id": number, "application_id": str(BOT), "type": kind, "token": f"reply-{number}", "version": 1}
        payload |= {"channel": channel_payload(channel), "data": data, "attachment_size_limit": 10 * 2**20}
        if channel in GUILDS:
            payload |= {"guild_id": str(GUILDS[channel]), "member": MEMBER | {"user": user_payload(user)}}
            payload["app_permissions"] = str(self.permissions)
        else:
            payload["user"] = user_payload(user)
        return await self.dispatch_interaction(payload, repeat=repeat)

    async def dispatch_interaction(self, payload, *, repeat=False):
        await self.connected()
        fault = f"no answer to {payload['data']}"
        late = asyncio.get_running_loop().call_later(ANSWER_SECONDS, self.violations.append, fault)
        interaction = Interaction(payload["type"], int(payload["channel"]["id"]), late)
        self._interactions[payload["id"]] = interaction
        for _ in range(2 if repeat else 1):
            await self.gateway.dispatch("INTERACTION_CREATE", payload)
        return interaction

    def _channel(self, user, where):
        group, thread = (CHANNEL, THREAD) if user < FIRST_STRANGER else (OTHER_CHANNEL, OTHER_THREAD)
        return {"direct": DIRECT_CHANNELS + user, "group": group, "thread": thread}[where]

    def _as_command(self, name, rest):
        """The options that a person would fill in; None if the declared command has no place for the words."""
        options = []
        for option in self.commands.get(name, {}).get("options", []):
            first, _, others = rest.partition(" ")
            if option["type"] == 4 and first.isdecimal():
                options.append({"name": option["name"], "type": 4, "value": int(first)})
                rest = others
            elif option["type"] == 3 and rest:
                options.append({"name": option["name"], "type": 3, "value": rest})
                rest = ""
        return {"id": "1", "name": name, "type": 1, "options": options} if name in self.commands and not rest else None

    def _is_listening(self):
        return self.gateway.socket is not None

    async def _serve(self, request):
        if request.path == "/gateway":
            return await self.gateway.serve(request)
        if request.path.startswith("/attachments/"):
            if "Authorization" in request.headers:
                self.violations.append("the token was sent to the file host")
            return self._serve_file(request.path.rpartition("/")[2])
        path = request.path.removeprefix(API)
        body, files = await _read_body(request)
        try:
            by_token = path.startswith(("/interactions", "/webhooks"))
            if not by_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise Refusal(401, "401: Unauthorized")
            self.requests.append((f"{request.method} {path}", body))
            status, answer = 200, self._call(request.method, path.strip("/").split("/"), body or request.query, files)
        except Refusal as refusal:
            status, answer = refusal.status, {"message": refusal.message, "code": 0, **refusal.details}
        # The SDK wants this exact content type, and takes a 429 without `Via` for a ban.
        headers = {"Content-Type": "application/json", "Via": "1.1 fake"}
        return web.Response(status=status, body=json.dumps(answer).encode(), headers=headers)

    def _call(self, method, path, body, files):
        match method, *path:
            case "GET", "users", "@me":
                return user_payload(BOT)
            case "GET", "oauth2", "applications", "@me":
                return self.application
            case "GET", "users", "@me", "guilds":
                return [{"id": str(n), "name": "Surveyors", "permissions": str(self.permissions)} for n in self.servers]
            case "POST", "users", "@me", "channels":
                return channel_payload(DIRECT_CHANNELS + int(body["recipient_id"]))
            case "PUT", "applications", _, "commands":
                return self._declare(body)
            case "GET", "channels", channel:
                return channel_payload(int(channel))
            case "GET", "channels", channel, "messages":
                return self._list_messages(channel, body)
            case "POST", "channels", channel, "messages":
                return self._send(int(channel), body, files)
            case "PATCH", "channels", channel, "messages", message_id:
                return self._edit(int(channel), message_id, body)
            case "DELETE", "channels", channel, "messages", message_id:
                if int(channel) not in GUILDS:
                    raise Refusal(403, "Cannot execute action on a DM channel", code=50003)
                return self.erased.append(self._said.pop(message_id))
            case "POST", "interactions", number, _, "callback":
                return self._answer(number, body)
            case "POST", "webhooks", _, _:
                return self._whisper(body)
        return self._require(False, f"unknown route {method} {path}")

    def _too_many(self, seconds):
        return Refusal(429, "You are being rate limited.", retry_after=seconds)

    def _declare(self, commands):
        for named in (*commands, *(option for command in commands for option in command["options"])):
            valid = re.fullmatch(r"[-_a-z0-9]{1,32}", named["name"]) and 0 < len(named["description"]) <= 100
            self._require(valid, f"invalid command or option: {named['name']}", code=50035)
        self.commands = {command["name"]: command | {"id": str(next(self._ids))} for command in commands}
        return list(self.commands.values())

    def _admit(self, what, channel):
        self._fail_if_scripted(what)
        if GUILDS.get(channel) == GUILD and self.group_refuses:
            raise Refusal(403, "Missing Access", code=50001)
        self._limit_rate("all channels", 50, 1)
        self._limit_rate(f"channel {channel}", 5, 5)

    def _send(self, channel, body, files):
        self._admit("upload" if files else "post", channel)
        nonce = body.get("nonce", "")
        self._require(len(nonce) <= 25, "the nonce is too long", code=50035)
        post = self._nonces.get(nonce) if body.get("enforce_nonce") else None
        if post is None:
            sizes = [len(data) for data in files.values()]
            small = len(sizes) <= 10 and max(sizes, default=0) <= 10 * 2**20 and sum(sizes) <= 25 * 2**20
            self._require(small, "Request entity too large", code=40005)
            if not body.get("flags", 0) & SUPPRESS_EMBEDS:
                self.violations.append("links would be previewed, now or after an edit")
            post = Post(str(next(self._ids)), *_place(channel), files=files, pictures=pictures_among(files))
            self._show(post, body)
            self.posts.append(post)
            self._nonces[nonce] = post
        return message_payload(post.id, channel, BOT, body.get("content") or "")

    def _edit(self, channel, message_id, body):
        self._admit("edit", channel)
        post = self._find_post(message_id)
        if post is None or (post.chat, post.thread) != _place(channel):
            raise Refusal(404, "Unknown Message", code=10008)
        self._show(post, body)
        post.edits += 1
        return message_payload(post.id, channel, BOT, body["content"])

    def _show(self, post, body):
        content = body.get("content") or ""
        rows = [row["components"] for row in body.get("components", [])]
        keys = [key for row in rows for key in row]
        self._require(content.strip() or keys or post.files, "Cannot send an empty message", code=50006)
        self._require(len(content) <= 2000, "the content is too long", code=50035)
        self._require(len(rows) <= 5 and all(0 < len(row) <= 5 for row in rows), "too many buttons", code=50035)
        short = all(len(key["label"]) <= 80 and len(key["custom_id"]) <= 100 for key in keys)
        self._require(short and len({key["custom_id"] for key in keys}) == len(keys), "invalid buttons", code=50035)
        post.text, post.bold, stray = discord_markdown.read(content)
        self.violations += [f"stray markup: {mark!r}" for mark in stray]
        post.pings = _pings(content, body.get("allowed_mentions"))
        if "components" in body:
            post.buttons = {key["label"]: key["custom_id"] for key in keys}

    def _answer(self, number, body):
        interaction = self._interactions.get(number)
        if interaction is None or interaction.deadline.when() < asyncio.get_running_loop().time():
            raise Refusal(404, "Unknown interaction", code=10062)
        if interaction.answer:
            raise Refusal(400, "Interaction has already been acknowledged.", code=40060)
        self._require(body["type"] in ANSWERS[interaction.kind], f"unfit answer: {body}", code=50035)
        data = body.get("data")
        if body["type"] == MESSAGE:
            self._whisper(data)
        elif body["type"] == MODAL:
            short = len(data["title"]) <= 45 and all(len(label["label"]) <= 45 for label in data["components"])
            self._require(short and len(data["custom_id"]) <= 100, "invalid modal", code=50035)
        elif body["type"] == CHOICES:
            short = all(len(choice["name"]) <= 100 for choice in data["choices"])
            self._require(short and len(data["choices"]) <= 25, "invalid choices", code=50035)
        interaction.deadline.cancel()
        interaction.answer = body
        return {"interaction": {"id": number}}

    def _whisper(self, message):
        self._require(message.get("flags", 0) & EPHEMERAL, "a public answer would show what was typed")
        self.whispers.append(message["content"])
        return message_payload(next(self._ids), CHANNEL, BOT, message["content"])


def _picked(text):
    return re.sub(r"\bdiscord:(\d+)", r"<@\1>", text)


def _pings(content, allowed):
    kinds = ("users", "roles", "everyone") if allowed is None else allowed.get("parse", [])
    listed = set(map(str, (allowed or {}).get("users", [])))
    pings = [f"discord:{user}" for user in re.findall(r"<@!?(\d+)>", content) if "users" in kinds or user in listed]
    pings += re.findall(r"<@&\d+>", content) if "roles" in kinds else []
    pings += re.findall("@everyone|@here", content) if "everyone" in kinds else []
    return list(dict.fromkeys(pings))


def _place(channel):
    return (str(PARENTS[channel]), str(channel)) if channel in PARENTS else (str(channel), "")


async def _read_body(request):
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else {}), {}
    body, files = {}, {}
    async for part in await request.multipart():
        if part.filename:
            files[part.filename] = bytes(await part.read())
        else:
            body = await part.json()
    return body, files
