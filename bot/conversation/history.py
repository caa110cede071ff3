"""A chat's history, and the people in it."""

import re

from bot.agents.roles import Role
from bot.conversation.turn import Refusal, Turn
from bot.flows.graph import RunStatus
from bot.flows.step_kind import MESSAGE
from bot.language.credentials import without_credentials
from bot.language.phrases import plain_words
from bot.messages import Message
from bot.web.mail import looks_like_account
from storage.tables import Remark

_USER = re.compile(r"(?:slack|telegram|discord|console):[\w.-]{1,64}")
_DAY = 86_400
_OWN_MESSAGES, _RECENT_MESSAGES, _RECENT_CHARS = 100, 5, 600


def remember(turn: Turn, message: Message) -> None:
    """Keep a message for checks of history, and wake the steps that wait for one here."""
    store, origin = turn.store, turn.origin
    is_ours = turn.person.role >= Role.MEMBER or store.runs.any_in_chat(origin.address, RunStatus.ACTIVE)
    may_be_secret = message.text.lstrip().startswith("/") or turn.receipt.erase or looks_like_account(message.text)
    if may_be_secret or not (is_ours and message.text):
        return
    keep(turn, message)
    for row in store.runs.waiting_in_chat(origin.address, MESSAGE):
        store.wake(row, store.now)


def keep(turn: Turn, message: Message) -> None:
    origin = turn.origin
    said = {"delivery": origin.delivery, "user": origin.user, "name": origin.name, "at": turn.store.now}
    text = without_credentials(message.text[: turn.settings.max_message_chars])
    turn.store.history.note(vars(origin.address) | said | {"text": text})


def opens_its_thread(turn: Turn) -> bool:
    """On Slack a request in a channel gets a thread of its own, but its "here" is still the channel."""
    address = turn.origin.address
    is_thread = address.platform == "slack" and bool(address.thread)
    return is_thread and (turn.origin.opens_thread or not turn.store.history.speakers(address, 0))


def own_messages(turn: Turn) -> list[Remark]:
    """The speaker's latest in this chat, newest first."""
    return turn.store.history.latest_of(turn.origin.user, turn.origin.address, _OWN_MESSAGES)


def recent_messages(turn: Turn, message: str) -> list[str]:
    """What the speaker wrote in this thread shortly before a message that is handled late, oldest first."""
    thread, since = turn.origin.address.thread, turn.store.now - _DAY
    texts = [each.text for each in own_messages(turn) if each.thread == thread and each.at >= since]
    before = texts[texts.index(message) + 1 :] if message in texts else texts
    return [text[:_RECENT_CHARS] for text in reversed(before[:_RECENT_MESSAGES])]


def participant(turn: Turn, name: str) -> tuple[str, str]:
    """The id and name of someone who has written in this thread, or is mentioned in the request."""
    origin = turn.origin
    since = turn.store.now - turn.settings.history_days * _DAY
    speakers = turn.store.history.speakers(origin.address, since, with_channel=opens_its_thread(turn))
    speakers[origin.user] = origin.name
    if _USER.fullmatch(name) and name.startswith(f"{origin.address.platform}:") and not origin.direct:
        return name, speakers.get(name) or name
    wanted = set(plain_words(name))
    named = [(user, called) for user, called in speakers.items() if wanted and wanted <= set(plain_words(called))]
    exact = [each for each in named if set(plain_words(each[1])) == wanted]
    if len(exact or named) == 1:
        return (exact or named)[0]
    if named:
        raise Refusal(
            f"Which {name}: {' or '.join(called for _, called in named)}? Say it again with a mention of them."
        )
    others = ", ".join(called or user for user, called in speakers.items() if user != origin.user) or "nobody else"
    raise Refusal(
        f"I don't know “{name[:60]}” here, so I planned nothing. I have seen {others} in this thread. "
        "Mention the person, or say this where they have written."
    )
