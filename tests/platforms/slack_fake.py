"""Slack on loopback, for the real SDK: what people do, delivered over Socket Mode."""

import asyncio
import html
import re
import time

from aiohttp import WSMsgType, web

from tests.platforms.served_fake import ANSWER_SECONDS, ServedFake, until
from tests.platforms.slack_fake_api import APP_TOKEN, BOT_TOKEN, BOT_USER, CHANNEL, TEAM, FakeWebApi, team_of

THREAD = "1600000000.000100"


def rewritten(text):
    """A typed text as Slack passes it on. "slack:U2" stands for a mention picked from the list."""
    text = re.sub(r"https?://\S*[\w/]", r"<\g<0>>", html.escape(text, quote=False))
    return re.sub(r"\bslack:(U\w+)", r"<@\1>", text)


class FakeSlack(ServedFake):
    """In the group, `say` uses the slash command, which is answered in the channel itself.

    Only events are ever repeated, so with `repeat` it is a mention. That is answered in a thread of its own,
    which `place` names until the user next speaks in the group.
    """

    platform = "slack"

    def __init__(self, pace=1.0):
        super().__init__(pace)
        self.api = FakeWebApi(self)
        self.sockets = []
        self.acknowledged = set()
        self._group_threads = {}

    @property
    def settings(self):
        return {"slack_bot_token": BOT_TOKEN, "slack_app_token": APP_TOKEN, "slack_api_url": f"{self.origin}/api/"}

    def user_id(self, user):
        return f"slack:U{user}"

    def place(self, user, where):
        places = {
            "direct": (f"D{user}", ""),
            "group": (CHANNEL, self._group_threads.get(user, "")),
            "thread": (CHANNEL, THREAD),
        }
        return places[where]

    async def say(self, user, text, where="direct", *, repeat=False):
        if where == "thread":  # slash commands don't work in threads
            await self.mention(user, text, thread=THREAD, repeat=repeat)
        elif where == "group" and repeat:
            await self.mention(user, text, repeat=True)
        elif where == "group":
            self._group_threads.pop(user, None)
            await self.command(user, text.removeprefix("/"), CHANNEL)
        elif text.startswith("/"):
            await self.command(user, text[1:], f"D{user}")
        else:
            await self.emit(self.message(user, rewritten(text), f"D{user}"), repeat=repeat)

    async def chatter(self, user, text, where="group"):
        if CHANNEL not in self.api.closed_chats:
            await self.emit(self.message(user, rewritten(text), thread=THREAD if where == "thread" else ""))

    async def reply(self, user, post, text):
        await self.emit(self.message(user, rewritten(text), post.chat, post.thread or post.id))

    async def upload(self, user, name, content, text="", where="direct"):
        if where == "direct":
            event = self.message(user, rewritten(text), f"D{user}")
        else:
            event = self.message(user, f"<@{BOT_USER}> {rewritten(text)}", thread=THREAD if where == "thread" else "")
        if where == "group":
            self._group_threads[user] = event["ts"]
        await self.emit(event | {"subtype": "file_share", "files": [self.file(name, content)]})

    def set_sees_all(self, sees_all):
        (self.api.closed_chats.discard if sees_all else self.api.closed_chats.add)(CHANNEL)

    def file(self, name, content):
        file_id = self._host(name, content)
        url = f"{self.origin}/files-pri/{file_id}"
        return {"id": f"F{file_id}", "name": name, "size": len(content), "url_private_download": url}

    async def press(self, user, post, label, *, forged_action=None):
        container = {"type": "message", "channel_id": post.chat, "message_ts": post.id}
        if post.thread:
            container["thread_ts"] = post.thread
        await self._press(user, container, forged_action or post.buttons[label])

    async def fill_form(self, user, text):
        view = await until(lambda: self.api.modals.pop(f"U{user}", None))
        [field] = view["blocks"]
        values = {field["block_id"]: {field["element"]["action_id"]: {"type": "plain_text_input", "value": text}}}
        submission = {"type": "view_submission", "view": view | {"state": {"values": values}}}
        await self.deliver("interactive", submission | self._interaction(user))

    def fail_next(self, what, status):
        self.api.fail({"post": "chat.postMessage", "upload": "upload"}[what], status)

    def remove_bot_from_group(self):
        self.api.closed_chats.add(CHANNEL)

    def message(self, user, text, chat=CHANNEL, thread=""):
        """A `message` event, to be changed at will and passed to `emit`."""
        event = {"type": "message", "user": f"U{user}", "text": text, "channel": chat, "ts": self.api.next_ts(self.age)}
        if thread:
            by_bot = any((post.chat, post.id) == (chat, thread) for post in self.posts)
            event |= {"thread_ts": thread, "parent_user_id": BOT_USER if by_bot else "U1"}
        event |= {"team": TEAM} if team_of(user) == TEAM else {"team": TEAM, "user_team": team_of(user)}
        self.api.history[chat].append({name: value for name, value in event.items() if name != "channel"})
        return event

    async def write_unheard(self, user, text, where="direct"):
        chat, thread = (f"D{user}", "") if where == "direct" else (CHANNEL, THREAD if where == "thread" else "")
        self.message(user, rewritten(text) if where == "direct" else f"<@{BOT_USER}> {rewritten(text)}", chat, thread)

    async def mention(self, user, text, *, thread="", repeat=False):
        event = self.message(user, f"<@{BOT_USER}> {rewritten(text)}", thread=thread)
        if not thread:
            self._group_threads[user] = event["ts"]
        copies = [event, event | {"type": "app_mention"}] if repeat else [event | {"type": "app_mention"}]
        await asyncio.gather(*(self.emit(copy, repeat=repeat) for copy in copies))

    async def command(self, user, text, chat):
        where = {"user_id": f"U{user}", "team_id": team_of(user), "channel_id": chat, "trigger_id": self._trigger(user)}
        await self.deliver("slash_commands", {"command": "/spadework", "text": rewritten(text), **where})

    async def open_home(self, user, tab="home"):
        await self.emit({"type": "app_home_opened", "user": f"U{user}", "channel": f"D{user}", "tab": tab})

    async def press_on_home(self, user, label):
        await self._press(user, {"type": "view", "view_id": "VHOME"}, self.api.homes[f"U{user}"].buttons[label])

    async def emit(self, event, *, repeat=False, **outer):
        payload = {"type": "event_callback", "team_id": TEAM, "event_id": f"Ev{self.api.next_ts()}", "event": event}
        await self.deliver("events_api", payload | outer)
        if repeat:
            await self.deliver("events_api", payload | outer, retry_attempt=1, retry_reason="timeout")

    async def deliver(self, kind, payload, **extra):
        """Send an envelope, and wait for its acknowledgement or for the bot to go away."""
        await self.connected()
        socket, envelope_id = self.sockets[-1], self.api.next_ts()
        await socket.send_json({"type": kind, "envelope_id": envelope_id, "payload": payload, **extra})
        try:
            await until(lambda: envelope_id in self.acknowledged or socket not in self.sockets)
        except TimeoutError:
            self.violations.append(f"{kind}: not acknowledged")

    async def _press(self, user, container, action):
        button = {
            "type": "button",
            "action_id": "button_0",
            "block_id": "b",
            "value": action,
            "action_ts": self.api.next_ts(),
        }
        press = {"type": "block_actions", "container": container, "actions": [button]}
        await self.deliver("interactive", press | self._interaction(user))

    def _interaction(self, user):
        return {
            "user": {"id": f"U{user}", "team_id": team_of(user)},
            "team": {"id": TEAM},
            "trigger_id": self._trigger(user),
        }

    def _trigger(self, user):
        trigger = f"trigger.{self.api.next_ts()}"
        self.api.triggers[trigger] = (f"U{user}", time.monotonic() + ANSWER_SECONDS)
        return trigger

    def _is_listening(self):
        return self.sockets

    async def _serve(self, request):
        match request.path.split("/")[1:]:
            case ["api", method]:
                return await self.api.handle_call(request, method)
            case ["upload", file_id]:
                return await self.api.handle_upload(request, file_id)
            case ["files-pri", file_id]:
                if request.headers.get("Authorization") == f"Bearer {BOT_TOKEN}" and "files:read" in self.api.scopes:
                    return self._serve_file(file_id)
                return web.Response(text="<h1>Sign in</h1>", content_type="text/html")
            case ["socket"]:
                return await self._serve_socket(request)
        raise web.HTTPNotFound

    async def _serve_socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.sockets.append(socket)
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self.acknowledged.add(frame.json()["envelope_id"])
        finally:
            self.sockets.remove(socket)
        return socket
