"""Telegram's updates, as the engine's events."""

import re

import telegram
from telegram import Chat, ChatMember, MessageEntity, Update, User

from adapters.telegram.files import attachments
from bot.conversation.catalogue import BY_NAME
from bot.messages import Address, Event, Left, Message, Moved, Origin, Press

PLATFORM = "telegram"
UPDATE_KINDS = (Update.MESSAGE, Update.CALLBACK_QUERY, Update.CHAT_MEMBER, Update.MY_CHAT_MEMBER)

_COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?(?P<rest>\s.*)?", re.ASCII | re.DOTALL)


def event_of(update: Update, me: User) -> Event | None:
    if query := update.callback_query:
        if query.message is None or query.data is None:
            return None
        return Press(_origin(query.id, query.message, query.from_user), query.data)
    if change := update.chat_member:
        member = change.new_chat_member
        # A restricted user keeps that status after leaving.
        gone = member.status in (ChatMember.LEFT, ChatMember.BANNED) or not getattr(member, "is_member", True)
        return _left(member.user, change.chat) if gone else None
    return _message_event(update.message, me) if update.message else None


def is_anonymous_request(message: telegram.Message, me: User) -> bool:
    """Whether someone addressed the bot in the name of a group or channel, which hides who they are."""
    if message.sender_chat is None or message.is_automatic_forward:
        return False
    words = _words(message, me)
    return words is not None and words[1]


def _address(message: telegram.MaybeInaccessibleMessage) -> Address:
    # Outside topics, `message_thread_id` names a chain of replies, which can't be posted to.
    topic = message.message_thread_id if isinstance(message, telegram.Message) and message.is_topic_message else None
    return Address(PLATFORM, str(message.chat.id), str(topic or ""))


def _message_event(message: telegram.Message, me: User) -> Event | None:
    if message.migrate_to_chat_id:
        return Moved(PLATFORM, str(message.chat.id), str(message.migrate_to_chat_id))
    if message.left_chat_member:
        return _left(message.left_chat_member, message.chat)
    sender = message.from_user
    # With `sender_chat`, the sender is a stand-in that all anonymous admins share.
    if sender is None or sender.is_bot or message.sender_chat or not (words := _words(message, me)):
        return None
    # Update ids start afresh after an idle week. Message ids don't, but each bot counts its own.
    origin = _origin(f"{me.id}:{message.chat.id}:{message.id}", message, sender)
    return Message(origin, *words, reply_to=_reply_to(message, me), files=attachments(message))


def _words(message: telegram.Message, me: User) -> tuple[str, bool] | None:
    """The plain text and whether it is addressed to the bot; None for a notice, or another bot's command."""
    text, mentioned = _resolve_entities(message, me)
    if not text and not message.effective_attachment:
        return ("/help", True) if mentioned else None
    addressed = mentioned or message.chat.type == Chat.PRIVATE or bool(_reply_to(message, me))
    if message.sticker:
        return message.sticker.emoji or "", addressed
    if not (command := _COMMAND.fullmatch(text)):
        return text, addressed
    if command["bot"] and not _is_username(command["bot"], me):
        return None
    name, rest = command["name"].lower(), command["rest"] or ""
    if name == "start":
        return "/help", True
    if name in BY_NAME or command["bot"]:
        return f"/{name}{rest}", True
    return text, addressed


def _resolve_entities(message: telegram.Message, me: User) -> tuple[str, bool]:
    """The text without the bot's name, and with the ids and addresses behind its words; whether it named the bot."""
    units = (message.text or message.caption or "").encode("utf-16-le")
    mentioned = False
    for entity in sorted(message.entities or message.caption_entities, key=lambda entity: -entity.offset):
        start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
        if entity.type == MessageEntity.MENTION and _is_username(units[start + 2 : end].decode("utf-16-le"), me):
            mentioned = True
            units = units[:start] + units[end:].decode("utf-16-le").lstrip(",: ").encode("utf-16-le")
        elif entity.type == MessageEntity.TEXT_MENTION and entity.user:
            units = units[:start] + _qualified(entity.user.id).encode("utf-16-le") + units[end:]
        elif entity.type == MessageEntity.TEXT_LINK and entity.url:
            words = units[start:end].decode("utf-16-le")
            typed = entity.url if "." in words and words in entity.url else f"{words} {entity.url}"
            units = units[:start] + typed.encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le").strip(), mentioned


def _is_username(name: str, me: User) -> bool:
    return name.lower() == (me.username or "").lower()


def _reply_to(message: telegram.Message, me: User) -> str:
    earlier = message.reply_to_message
    # Every message in a topic counts as a reply to the one that opened the topic.
    return str(earlier.id) if earlier and earlier.from_user == me and not earlier.forum_topic_created else ""


def _origin(delivery: str, message: telegram.MaybeInaccessibleMessage, user: User) -> Origin:
    direct = message.chat.type == Chat.PRIVATE
    space = "" if direct else _qualified(message.chat.id)
    return Origin(_qualified(delivery), _address(message), _qualified(user.id), user.full_name, space, direct)


def _left(user: User, chat: Chat) -> Left | None:
    return None if user.is_bot else Left(_qualified(user.id), _qualified(chat.id))


def _qualified(identifier: int | str) -> str:
    return f"{PLATFORM}:{identifier}"
