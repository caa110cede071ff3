"""The Web API half of the fake Slack: methods, tokens, scopes and rate limits."""

import itertools
import json
import time
from collections import Counter, defaultdict, deque

from aiohttp import web

from tests.platforms.fake import Post, pictures_among
from tests.platforms.served_fake import FIRST_STRANGER
from tests.platforms.slack_fake_blocks import Refusal, read_blocks, read_message, read_view, require

BOT_TOKEN, APP_TOKEN = "xoxb-fake-bot-token", "xapp-fake-app-token"
BOT_USER, TEAM, OTHER_TEAM, CHANNEL = "UBOT", "T1", "T9", "C1"
PAGE_SIZE = 15  # Slack may give fewer messages than were asked for

# Method: its scope, the seconds between calls, and the burst that is let through.
METHODS = {
    "apps.connections.open": (None, 0, 1),  # Slack's limit, one a minute, would stop tests from restarting a bot
    "auth.test": (None, 0, 1),
    "chat.postEphemeral": ("chat:write", 0.6, 10),
    "chat.postMessage": ("chat:write", 1, 4),
    "chat.update": ("chat:write", 1.2, 5),
    "conversations.history": ("im:history", 1.2, 10),
    "conversations.open": ("im:write", 1.2, 10),
    "conversations.replies": ("channels:history", 1.2, 10),
    "files.completeUploadExternal": ("files:write", 0.6, 10),
    "files.getUploadURLExternal": ("files:write", 0.6, 10),
    "users.info": ("users:read", 0.6, 50),
    "views.open": (None, 0.6, 10),
    "views.publish": (None, 0.6, 5),
}
OTHER_SCOPES = {"app_mentions:read", "commands", "files:read", "groups:history"}


def team_of(user):
    return OTHER_TEAM if int(user) >= FIRST_STRANGER else TEAM


class FakeWebApi:
    def __init__(self, record):
        self.record = record  # the FakePlatform whose posts, requests and violations these are
        self.tokens = {"bot": BOT_TOKEN, "app": APP_TOKEN}
        self.scopes = {scope for scope, _, _ in METHODS.values() if scope} | OTHER_SCOPES
        self.closed_chats = set()
        self.zones = {}  # user number -> the time zone in their profile
        self.history = defaultdict(list)  # chat -> messages as the API lists them, oldest first
        self.homes = {}  # user id -> what their Home tab shows
        self.modals = {}  # user id -> the open view
        self.ephemerals = []
        self.called_with_json = set()
        self.triggers = {}  # trigger id -> user id and when it expires
        self.scripted = defaultdict(deque)  # method -> responses to give in place of the real ones
        self.lose_answer = set()  # methods whose next call takes effect, but whose connection then drops
        self._uploads = {}
        self._busy_until = defaultdict(float)
        self._serial = itertools.count(1)

    def next_ts(self, age=0):
        return f"{int(time.time() - age)}.{next(self._serial):06}"

    def fail(self, method, status):
        headers = {"Retry-After": f"{self.record.pace:g}"} if status == 429 else {}
        body = {"ok": False, "error": "ratelimited" if status == 429 else "service_unavailable"}
        self.scripted[method].append(web.json_response(body, status=status, headers=headers))

    def refuse(self, method, code):
        self.scripted[method].append(web.json_response({"ok": False, "error": code}))

    async def handle_call(self, request, method):
        if request.content_type == "application/json":
            self.called_with_json.add(method)
            body = await request.json()
        else:
            body = await request.post()
        arguments = {**request.query, **body}
        self.record.requests.append((method, arguments))
        if self.scripted[method]:
            return self.scripted[method].popleft()
        try:
            self._authorise(method, request.headers.get("Authorization"))
            if wait := self._wait_for_rate(method, arguments):
                self.record.violations.append(f"{method}: over the rate limit")
                limited = {"ok": False, "error": "ratelimited"}
                return web.json_response(limited, status=429, headers={"Retry-After": f"{wait:.3f}"})
            answer = {"ok": True, **getattr(self, "_" + method.replace(".", "_").lower())(arguments)}
        except Refusal as refusal:
            if refusal.violation:
                self.record.violations.append(f"{method}: {refusal.violation}")
            answer = {"ok": False, "error": refusal.code, **refusal.extra}
        if method in self.lose_answer:
            self.lose_answer.remove(method)
            request.transport.abort()
        return web.json_response(answer, headers={"x-oauth-scopes": ",".join(sorted(self.scopes))})

    async def handle_upload(self, request, file_id):
        content = await request.read()
        if self.scripted["upload"]:
            return self.scripted["upload"].popleft()
        self._uploads[file_id]["content"] = content
        return web.Response(text=f"OK - {len(content)}")

    def _authorise(self, method, header):
        require(method in METHODS, "no such method", "unknown_method")
        if header not in [f"Bearer {token}" for token in self.tokens.values()]:
            raise Refusal("invalid_auth")
        if header != "Bearer " + self.tokens["app" if method == "apps.connections.open" else "bot"]:
            raise Refusal("not_allowed_token_type")
        if (scope := METHODS[method][0]) and scope not in self.scopes:
            raise Refusal("missing_scope", needed=scope)

    def _wait_for_rate(self, method, arguments):
        _, seconds, burst = METHODS[method]
        bucket = (method, arguments.get("channel") if method == "chat.postMessage" else None)
        gap, now = seconds * self.record.pace, time.monotonic()
        backlog = max(self._busy_until[bucket] - now, 0)
        wait = max(backlog - gap * (burst - 1), 0)
        if not wait:
            self._busy_until[bucket] = now + backlog + gap
        return wait

    def _enter(self, chat):
        if chat in self.closed_chats:
            raise Refusal("not_in_channel")
        if chat != CHANNEL and not (chat.startswith("D") and chat[1:].isdigit()):
            raise Refusal("channel_not_found")

    def _add_post(self, chat, arguments, blocks, **content):
        self._enter(chat)
        post = Post(self.next_ts(), chat, arguments.get("thread_ts", ""), **content)
        self.record.posts.append(post)
        listed = {"user": BOT_USER, "bot_id": "B1", "ts": post.id, "blocks": blocks}
        listed |= {"thread_ts": post.thread} if post.thread else {}
        self.history[chat].append(listed | {"metadata": arguments.get("metadata")})
        return post

    def _list(self, arguments, messages):
        start, oldest = int(arguments.get("cursor", 0)), float(arguments.get("oldest", 0))
        messages = [each for each in messages if float(each["ts"]) > oldest or each["ts"] == arguments.get("ts")]
        page = messages[start : start + PAGE_SIZE]
        if arguments.get("include_all_metadata") not in ("1", "true"):
            page = [message | {"metadata": None} for message in page]
        cursor = str(start + PAGE_SIZE) if messages[start + PAGE_SIZE :] else ""
        return {"messages": page, "has_more": bool(cursor), "response_metadata": {"next_cursor": cursor}}

    def _apps_connections_open(self, arguments):
        return {"url": self.record.origin.replace("http", "ws", 1) + "/socket"}

    def _auth_test(self, arguments):
        return {"user_id": BOT_USER, "bot_id": "B1", "user": "spadework", "team_id": TEAM, "team": "Workspace"}

    def _chat_postephemeral(self, arguments):
        self._enter(arguments["channel"])
        self.ephemerals.append(arguments)
        return {"message_ts": self.next_ts()}

    def _chat_postmessage(self, arguments):
        post = self._add_post(
            arguments["channel"], arguments, arguments.get("blocks", []), **vars(read_message(arguments))
        )
        return {"channel": post.chat, "ts": post.id}

    def _chat_update(self, arguments):
        self._enter(arguments["channel"])
        for post in self.record.posts:
            if (post.chat, post.id) == (arguments["channel"], arguments["ts"]):
                vars(post).update(vars(read_message(arguments)), edits=post.edits + 1)
                return {"channel": post.chat, "ts": post.id}
        raise Refusal("message_not_found")

    def _conversations_history(self, arguments):
        self._enter(arguments["channel"])
        history = self.history[arguments["channel"]]
        replies = Counter(each.get("thread_ts") for each in history)
        roots = [
            each | {"thread_ts": each["ts"], "reply_count": replies[each["ts"]]} if replies[each["ts"]] else each
            for each in reversed(history)
            if "thread_ts" not in each
        ]
        return self._list(arguments, roots)

    def _conversations_replies(self, arguments):
        self._enter(arguments["channel"])
        thread = [m for m in self.history[arguments["channel"]] if arguments["ts"] in (m["ts"], m.get("thread_ts"))]
        return self._list(arguments, thread)

    def _conversations_open(self, arguments):
        if not arguments["users"].removeprefix("U").isdigit():
            raise Refusal("user_not_found")
        return {"channel": {"id": "D" + arguments["users"][1:]}}

    def _files_getuploadurlexternal(self, arguments):
        require(0 < int(arguments["length"]) <= 2**30, f"a file of {arguments['length']} bytes", "invalid_arguments")
        file_id = f"F{next(self._serial)}"
        self._uploads[file_id] = {"name": arguments["filename"], "length": int(arguments["length"]), "content": b""}
        return {"file_id": file_id, "upload_url": f"{self.record.origin}/upload/{file_id}"}

    def _files_completeuploadexternal(self, arguments):
        listed, files = json.loads(arguments["files"]), {}
        for file in listed:
            upload = self._uploads.pop(file["id"], None)
            require(upload and len(upload["content"]) == upload["length"], "an unfinished upload", "file_not_found")
            files[upload["name"]] = upload["content"]
        blocks = json.loads(arguments.get("blocks", "[]"))
        seen = vars(read_blocks(blocks, limit=50))
        self._add_post(arguments["channel_id"], arguments, blocks, files=files, pictures=pictures_among(files), **seen)
        return {"files": listed}

    def _users_info(self, arguments):
        number = arguments["user"][1:]
        if not number.isdigit():
            raise Refusal("user_not_found")
        user = {"id": arguments["user"], "team_id": team_of(number), "real_name": f"User {number}"}
        return {"user": user | {"tz": self.zones.get(int(number))}}

    def _views_open(self, arguments):
        user, expires = self.triggers.pop(arguments["trigger_id"], (None, 0))
        require(time.monotonic() < expires, "a trigger that is used, unknown or old", "expired_trigger_id")
        read_view(arguments["view"])
        self.modals[user] = arguments["view"] | {"id": f"V{next(self._serial)}"}
        return {"view": self.modals[user]}

    def _views_publish(self, arguments):
        self.homes[arguments["user_id"]] = read_view(arguments["view"])
        return {"view": arguments["view"]}
