"""The Telegram Bot API on loopback."""

import asyncio
import itertools
import json
import math
import re

from aiohttp import web

from tests.platforms.fake import Post, pictures_among
from tests.platforms.served_fake import FIRST_STRANGER, Refusal, RefusingFake

TOKEN = "5000:made-up-telegram-token"
BOT = {"id": 5000, "is_bot": True, "first_name": "Spadework", "username": "SpadeBot"}
GROUP, UPGRADED_GROUP, OTHER_GROUP, TOPIC = -1001, -1002, -1009, 345
ADMIN_RIGHTS = """can_be_edited is_anonymous can_manage_chat can_delete_messages can_manage_video_chats
    can_restrict_members can_promote_members can_change_info can_invite_users can_post_stories can_edit_stories
    can_delete_stories"""
DATE = 1_800_000_000
JSON_FIELDS = {"entities", "reply_markup", "link_preview_options", "reply_parameters", "commands", "allowed_updates"}
MENTION = re.compile(r"(?<![\w@])@\w{3,32}", re.ASCII)


def person(user):
    return {"id": user, "is_bot": False, "first_name": f"User {user}"}


def chat(chat_id):
    return {"id": int(chat_id), "type": "private" if int(chat_id) > 0 else "supergroup"}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def entity(kind, text, match):
    return {"type": kind, "offset": units(text[: match.start()]), "length": units(match[0])}


def _to_bot(text, where):
    if where == "direct":
        return text
    return re.sub(r"^/\w+", r"\g<0>@SpadeBot", text) if text.startswith("/") else f"@SpadeBot {text}"


class FakeTelegram(RefusingFake):
    platform = "telegram"

    def __init__(self, pace=1.0):
        super().__init__(pace)
        self.me = {**BOT, "can_join_groups": True, "can_read_all_group_messages": True}
        self.status = "member"  # the bot's, in every group
        self.webhook = ""
        self.group = GROUP
        self.unconfirmed = []  # updates that a restarted bot would get again
        self.unanswered = set()  # presses whose spinner still turns
        self._ids = itertools.count(1)
        self._said = {}
        self._poll = None

    @property
    def settings(self):
        return {"telegram_token": TOKEN, "telegram_api_url": self.origin}

    def user_id(self, user):
        return f"telegram:{user}"

    def place(self, user, where):
        if where == "direct":
            return str(user), ""
        return str(self.group if user < FIRST_STRANGER else OTHER_GROUP), str(TOPIC) if where == "thread" else ""

    async def say(self, user, text, where="direct", *, repeat=False):
        if self._lets_through(text, where):
            self.deliver(message=self._picking_mentions(user, _to_bot(text, where), where), repeat=repeat)

    async def write_unheard(self, user, text, where="direct"):
        await self.say(user, text, where)  # Telegram keeps it for a day

    async def chatter(self, user, text, where="group"):
        if self._sees_all:
            self.deliver(message=self._picking_mentions(user, text, where))

    async def reply(self, user, post, text):
        where = "thread" if post.thread else "group" if post.chat.startswith("-") else "direct"
        self.deliver(message=self._picking_mentions(user, text, where) | {"reply_to_message": self.as_message(post)})

    async def upload(self, user, name, content, text="", where="direct"):
        message = self._picking_mentions(user, _to_bot(text, where).strip(), where)
        if "text" in message:
            message["caption"], message["caption_entities"] = message.pop("text"), message.pop("entities")
        if self._lets_through(text, where):
            self.deliver(message=message | {"document": self.file(name, content)})

    def set_sees_all(self, sees_all):
        self.me["can_read_all_group_messages"] = sees_all

    def set_status(self, status):
        """Make the bot an "administrator" of the group, or a plain "member"."""
        old, self.status = self._membership(), status
        change = {"old_chat_member": old, "new_chat_member": self._membership()}
        self.deliver(my_chat_member={"chat": chat(self.group), "from": person(1), "date": DATE, **change})

    def file(self, name, content):
        file_id = self._host(name, content)
        return {"file_id": file_id, "file_unique_id": file_id, "file_name": name, "file_size": len(content)}

    async def press(self, user, post, label, *, forged_action=None):
        query = {
            "id": str(next(self._ids)),
            "from": person(user),
            "chat_instance": post.chat,
            "message": self.as_message(post),
            "data": forged_action or post.buttons[label],
        }
        self.unanswered.add(query["id"])
        self.deliver(callback_query=query)

    async def fill_form(self, user, text):
        await self.say(user, text)

    def upgrade_group(self, *, announced=True):
        """Give the group a new id. Unannounced, as after a day offline, the bot learns of it only by posting."""
        farewell = self.message(1, "", "group", migrate_to_chat_id=UPGRADED_GROUP)
        self.group = UPGRADED_GROUP
        if announced:
            self.deliver(message=farewell)
            self.deliver(message=self.message(1, "", "group", migrate_from_chat_id=GROUP))

    def message(self, user, text, where="direct", **fields):
        """A person's message exactly as typed, with the entities that Telegram would find in it."""
        message = self._envelope(next(self._ids), *self.place(user, where), person(user))
        self._said[message["message_id"]] = text
        entities = [entity("bot_command", text, found) for found in re.finditer(r"^/\w+(@\w+)?", text)]
        entities += [entity("mention", text, found) for found in MENTION.finditer(text)]
        return message | ({"text": text, "entities": entities} if text else {}) | fields

    def as_message(self, post):
        return self._envelope(post.id, post.chat, post.thread, BOT) | {"text": post.text}

    def deliver(self, *, repeat=False, **content):
        self.unconfirmed += [{"update_id": next(self._ids), **content}] * (2 if repeat else 1)
        self._wake_poll(superseded=False)

    @property
    def _sees_all(self):
        return self.me["can_read_all_group_messages"] or self.status == "administrator"

    def _lets_through(self, text, where):
        return where == "direct" or text.startswith("/") or self._sees_all

    def _membership(self):
        rights = dict.fromkeys(ADMIN_RIGHTS.split(), False) if self.status == "administrator" else {}
        return {"status": self.status, "user": BOT, **rights}

    def _picking_mentions(self, user, text, where):
        shown, picked = "", []
        for place, piece in enumerate(re.split(r"\btelegram:(\d+)", text)):
            name = f"User {piece}"
            if place % 2:
                span = {"offset": units(shown), "length": units(name)}
                picked.append({"type": "text_mention", "user": person(int(piece)), **span})
            shown += name if place % 2 else piece
        message = self.message(user, shown, where)
        return message | {"entities": message["entities"] + picked} if picked else message

    def _envelope(self, message_id, chat_id, thread, sender):
        topic = {"message_thread_id": int(thread), "is_topic_message": True} if thread else {}
        return {"message_id": int(message_id), "date": DATE, "chat": chat(chat_id), "from": sender, **topic}

    def _is_listening(self):
        return self._poll

    async def _serve(self, request):
        if request.path.startswith(f"/file/bot{TOKEN}/documents/"):
            return self._serve_file(request.path.rpartition("/")[2])
        token, _, method = request.path.removeprefix("/bot").partition("/")
        fields = {}
        for name, value in (await request.post()).items():
            if isinstance(value, web.FileField):
                with value.file:
                    fields[name] = {value.filename: value.file.read()}
            else:
                fields[name] = json.loads(value) if name in JSON_FIELDS else value
        try:
            if token != TOKEN:
                raise Refusal(401, "Unauthorized")
            self.requests.append((method, fields))
            result = await self._get_updates(fields) if method == "getUpdates" else self._call(method, fields)
        except Refusal as refusal:
            description = f"Bad Request: {refusal.message}" if refusal.status == 400 else refusal.message
            body = {"ok": False, "error_code": refusal.status, "description": description}
            return web.json_response(body | {"parameters": refusal.details}, status=refusal.status)
        return web.json_response({"ok": True, "result": result})

    def _call(self, method, fields):
        match method:
            case "getMe":
                return self.me
            case "getWebhookInfo":
                return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0}
            case "getChatMember":
                return self._membership()
            case "getFile":
                file_id = fields["file_id"]
                if len(self.hosted[file_id][1]) > 20 * 2**20:
                    raise Refusal(400, "file is too big")
                return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"documents/{file_id}"}
            case "sendMessage" | "sendDocument" | "sendPhoto":
                return self._send(fields)
            case "editMessageText":
                return self._edit(fields)
            case "deleteWebhook":
                self.webhook = ""
            case "setMyCommands":
                for command in fields["commands"]:
                    valid = re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]) and len(command["description"]) <= 256
                    self._require(valid, "BOT_COMMAND_INVALID")
            case "answerCallbackQuery":
                self.unanswered.discard(fields["callback_query_id"])
            case "deleteMessage":
                self._fail_if_scripted("delete")
                if int(fields["message_id"]) not in self._said:
                    raise Refusal(400, "message to delete not found")
                self.erased.append(self._said.pop(int(fields["message_id"])))
            case _:
                self._require(False, f"unknown method {method}")
        return True

    async def _get_updates(self, fields):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        self._wake_poll(superseded=True)
        self.unconfirmed = [
            update for update in self.unconfirmed if update["update_id"] >= int(fields.get("offset", 0))
        ]
        if not self.unconfirmed:
            poll = self._poll = asyncio.get_running_loop().create_future()
            try:
                await asyncio.wait([poll], timeout=int(fields.get("timeout", 0)))
            finally:
                if self._poll is poll:
                    self._poll = None
            if poll.done() and poll.result():
                raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return [update for update in self.unconfirmed if update.keys() & set(fields["allowed_updates"])][:100]

    def _wake_poll(self, *, superseded):
        if self._poll and not self._poll.done():
            self._poll.set_result(superseded)

    def _too_many(self, seconds):
        whole_seconds = max(1, math.ceil(seconds))
        return Refusal(429, f"Too Many Requests: retry after {whole_seconds}", retry_after=whole_seconds)

    def _admit(self, what, chat_id):
        self._fail_if_scripted(what)
        if chat_id == str(GROUP) != str(self.group):
            raise Refusal(400, "group chat was upgraded to a supergroup chat", migrate_to_chat_id=self.group)
        if chat_id == str(self.group) and self.group_refuses:
            raise Refusal(403, "Forbidden: bot was kicked from the supergroup chat")
        self._limit_rate("all chats", 30, 1)
        self._limit_rate(f"chat {chat_id}", 3, 2)  # one a second, but a short burst passes
        if chat_id.startswith("-"):
            self._limit_rate(f"group {chat_id}", 20, 60)

    def _send(self, fields):
        self._admit("post" if "text" in fields else "upload", fields["chat_id"])
        post = Post(str(next(self._ids)), fields["chat_id"], fields.get("message_thread_id", ""))
        if post.thread not in ("", str(TOPIC)):
            raise Refusal(400, "message thread not found")
        if "photo" in fields:
            post.files, post.pictures = fields["photo"], pictures_among(fields["photo"])
            self._require(all(len(data) <= 10 * 2**20 for data in post.files.values()), "photo is too big")
            if not post.pictures:
                raise Refusal(400, "IMAGE_PROCESS_FAILED")
        elif "document" in fields:
            post.files = fields["document"]
            self._require(all(0 < len(data) <= 50 * 2**20 for data in post.files.values()), "file is empty or too big")
        else:
            post.text, post.bold, post.pings = self._read_text(fields)
        post.buttons = self._read_buttons(fields)
        self.posts.append(post)
        return self.as_message(post)

    def _edit(self, fields):
        self._admit("edit", fields["chat_id"])
        post = self._find_post(fields["message_id"])
        if post is None or post.chat != fields["chat_id"]:
            raise Refusal(400, "message to edit not found")
        shown = (*self._read_text(fields), self._read_buttons(fields))
        if shown == (post.text, post.bold, post.pings, post.buttons):
            raise Refusal(400, "message is not modified")
        post.text, post.bold, post.pings, post.buttons = shown
        post.edits += 1
        return self.as_message(post)

    def _read_text(self, fields):
        """The text, its bold parts, and whom it pings."""
        text, entities = fields.get("text", ""), fields.get("entities", [])
        self._require("parse_mode" not in fields, "this fake reads entities, not markup")
        self._require(text.strip(), "message text is empty")
        self._require(units(text) <= 4096, "message is too long")
        self._require(len(entities) <= 100, "too many entities")
        if not fields.get("link_preview_options", {}).get("is_disabled") and "://" in text:
            self.violations.append("a link would be previewed")
        boundaries = set(itertools.accumulate(map(units, text), initial=0))
        spans = [(each["type"], each["offset"], each["offset"] + each["length"]) for each in entities]
        self._require(
            all(start < end and {start, end} <= boundaries for _, start, end in spans), "can't parse entities"
        )
        encoded = text.encode("utf-16-le")
        bold = [encoded[2 * start : 2 * end].decode("utf-16-le") for kind, start, end in spans if kind == "bold"]
        in_code = {unit for kind, start, end in spans if kind == "code" for unit in range(start, end)}
        pings = [found[0] for found in MENTION.finditer(text) if units(text[: found.start()]) not in in_code]
        pings += [self.user_id(each["user"]["id"]) for each in entities if each["type"] == "text_mention"]
        return text, bold, list(dict.fromkeys(pings))

    def _read_buttons(self, fields):
        rows = fields.get("reply_markup", {}).get("inline_keyboard", [])
        keys = [key for row in rows for key in row]
        self._require(len(keys) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
        self._require(all(0 < len(key["callback_data"].encode()) <= 64 for key in keys), "BUTTON_DATA_INVALID")
        return {key["text"]: key["callback_data"] for key in keys}
