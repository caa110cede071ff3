"""Slack's payloads as the engine's events."""

import asyncio
import json
from dataclasses import dataclass

from adapters.common import check_size
from adapters.slack.api import Api, Json
from adapters.slack.blocks import FIELD_ID
from adapters.slack.channels import Channels, is_direct
from adapters.slack.markup import slash_text, unwrap, without_mention
from adapters.slack.people import SlackUsers
from bot.messages import Address, Attachment, Event, Left, Message, Origin, Press, Submission

# Every other subtype is an edit, a deletion, a bot's post or a notice such as "joined the channel".
WRITTEN_SUBTYPES = {None, "file_share", "thread_broadcast", "me_message"}


@dataclass(frozen=True)
class Incoming:
    event: Event | None = None
    trigger: str = ""  # Slack's leave to open a form, good for three seconds
    viewer: Origin | None = None  # who is looking at the Home tab
    stays_in_chat: bool = False  # unlike a slash command or a form, which leave no trace
    written_in_thread: str = ""  # "" for a top-level mention, though that is answered in a thread


def sender(payload: Json) -> str:
    """The id of the user behind any kind of payload, or ""."""
    user = payload.get("event", payload).get("user") or payload.get("user_id", "")
    return str(user.get("id", "") if isinstance(user, dict) else user)


class Translator:
    """Whatever is not for the bot comes back empty."""

    def __init__(self, api: Api, bot_user: str, people: SlackUsers) -> None:
        self._api = api
        self._channels = Channels(api)
        self._bot_user = bot_user
        self._people = people

    async def home_opened(self, payload: Json) -> Incoming:
        if payload["event"].get("tab") != "home":
            return Incoming()
        user = payload["event"]["user"]
        chat = await self._people.direct_chat(user)
        return Incoming(viewer=await self._origin(f"home:{user}", user, payload.get("team_id"), chat))

    async def user_change(self, payload: Json) -> Incoming:
        user = payload["event"]["user"]
        self._people.forget(user["id"])
        return Incoming(Left(f"slack:{user['id']}", f"slack:{user['team_id']}") if user.get("deleted") else None)

    def is_addressed(self, event: Json) -> bool:
        _, mentioned = without_mention(event.get("text") or "", self._bot_user)
        return mentioned or is_direct(event["channel"]) or bool(self._reply_to(event))

    async def message(self, payload: Json) -> Incoming:
        event = payload["event"]
        if not self._written_by_a_person(event):
            return Incoming()
        chat, written_in = event["channel"], event.get("thread_ts", "")
        text, mentioned = without_mention(event.get("text") or "", self._bot_user)
        files = tuple(_attachment(self._api, file) for file in event.get("files") or ())
        text = unwrap(text) or ("/help" if mentioned and not files else "")
        if not text and not files:
            return Incoming()
        if event["type"] == "message":
            self._channels.note_heard(chat)
        thread = written_in or (event["ts"] if mentioned and not is_direct(chat) else "")
        # Not the event's id: one mention arrives as two events, `message` and `app_mention`.
        delivery = f"message:{chat}:{event['ts']}"
        origin = await self._origin(delivery, event["user"], _authors_team(payload), chat, thread)
        message = Message(origin, text, self.is_addressed(event), self._reply_to(event), files)
        return Incoming(message, stays_in_chat=True, written_in_thread=written_in)

    def _reply_to(self, event: Json) -> str:
        # A reply that is also sent to the channel carries its root in place of the root's author.
        root_author = event.get("parent_user_id") or event.get("root", {}).get("user")
        return str(event.get("thread_ts", "")) if root_author == self._bot_user else ""

    def _written_by_a_person(self, event: Json) -> bool:
        return (
            event.get("subtype") in WRITTEN_SUBTYPES
            and event.get("user") not in (None, self._bot_user, "USLACKBOT")
            and not event.get("bot_id")
            and not event.get("edited")
        )

    async def command(self, payload: Json) -> Incoming:
        user, chat, trigger = payload["user_id"], payload["channel_id"], payload["trigger_id"]
        if is_direct(chat):  # perhaps with a colleague, where the bot can't post
            chat = await self._people.direct_chat(user)
        origin = await self._origin(f"command:{trigger}", user, payload.get("team_id"), chat)
        return Incoming(Message(origin, slash_text(unwrap(payload.get("text", "")))), trigger)

    async def press(self, payload: Json) -> Incoming:
        button = payload["actions"][0]
        if button.get("type") != "button" or "value" not in button:
            return Incoming()
        user, container, trigger = payload["user"], payload.get("container", {}), payload["trigger_id"]
        on_home = container.get("type") == "view"
        if on_home:
            chat, thread = await self._people.direct_chat(user["id"]), ""
        else:
            chat = container.get("channel_id") or payload["channel"]["id"]
            thread = container.get("thread_ts") or payload.get("message", {}).get("thread_ts", "")
        origin = await self._origin(f"press:{trigger}", user["id"], user.get("team_id"), chat, thread)
        return Incoming(Press(origin, button["value"], can_show_form=True), trigger, origin if on_home else None)

    async def submission(self, payload: Json) -> Incoming:
        user, view = payload["user"], payload["view"]
        form = json.loads(view["private_metadata"])
        origin = await self._origin(f"form:{view['id']}", user["id"], user.get("team_id"), form["chat"], form["thread"])
        return Incoming(Submission(origin, form["action"], view["state"]["values"][FIELD_ID][FIELD_ID]["value"] or ""))

    async def _origin(self, delivery: str, user: str, likely_team: str | None, chat: str, thread: str = "") -> Origin:
        # The profile comes first because payloads differ in which team they name, and some name none.
        person, sees_all = await asyncio.gather(self._people.find(user), self._channels.hears(chat))
        team = (person and person.team) or likely_team
        return Origin(
            delivery=f"slack:{delivery}",
            address=Address("slack", chat, thread),
            user=f"slack:{user}",
            name=person.name if person else "",
            space=f"slack:{team}" if team else "",
            direct=is_direct(chat),
            zone=person.zone if person else "",
            sees_all=sees_all,
        )


def _attachment(api: Api, file: Json) -> Attachment:
    size = file.get("size") or 0

    async def download(max_bytes: int) -> bytes:
        check_size(size, max_bytes)
        url = file.get("url_private_download") or file.get("url_private") or ""
        return await api.download(url, max_bytes, is_html="html" in f"{file.get('mimetype')} {file.get('filetype')}")

    return Attachment(file.get("name") or "file", size, download)


def _authors_team(payload: Json) -> str | None:
    event = payload["event"]
    # In a channel shared with another organisation, the other fields may name ours whoever wrote.
    workspace = None if payload.get("is_ext_shared_channel") else event.get("team") or payload.get("team_id")
    return event.get("user_team") or workspace
