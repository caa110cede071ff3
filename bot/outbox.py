"""Puts replies in the outbox, inside the transaction that gave reason for them."""

from pydantic import BaseModel

from bot.messages import Address, Button, Origin, Reply, Span
from storage.store import Store
from storage.tables import Addressed, Authored, Json, Outgoing


class TaskFileOrder(BaseModel):
    """Asks for the file of some tasks, which is made when the message is sent. It is stored, so this is a format."""

    agent: int
    tasks: list[int]
    format: str
    view: Json | None = None


def address_of(row: Addressed) -> Address:
    return Address(row.platform, row.chat, row.thread)


def origin_of(row: Authored) -> Origin:
    return Origin("", address_of(row), row.author, space=row.space, direct=row.direct)


def authored_by(origin: Origin) -> Json:
    """The columns of a row that is `Authored`."""
    return vars(origin.address) | {"author": origin.user, "space": origin.space, "direct": origin.direct}


def export_of(agent_id: int, task_ids: list[int], format: str = "xlsx") -> Json:
    return TaskFileOrder(agent=agent_id, tasks=task_ids, format=format).model_dump(exclude_none=True)


def post(
    store: Store,
    to: Address,
    reply: Reply,
    *,
    requester: str | None,
    agent_id: int | None = None,
    topic: str | None = None,
    export: Json | None = None,
    schedule_id: int | None = None,
) -> None:
    """Queue a reply. One with the `topic` of an earlier one edits it. If `to` is dead, it goes to the requester."""
    store.chats.post(
        Outgoing(
            **vars(to),
            requester=requester,
            agent_id=agent_id,
            topic=topic,
            content=content_of(reply),
            export=export,
            schedule_id=schedule_id,
            created_at=store.now,
        )
    )


def content_of(reply: Reply) -> Json:
    return {
        "spans": [[span.text, span.bold, span.user, span.verbatim] for span in reply.spans],
        "buttons": [[button.label, button.action] for button in reply.buttons],
    }


def reply_of(outgoing: Outgoing) -> Reply:
    content = outgoing.content
    return Reply(tuple(Span(*span) for span in content["spans"]), tuple(Button(*each) for each in content["buttons"]))
