"""Programs that use the HTTP API, and erasures that are not yet complete."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.tables import Table


class ApiToken(Table):
    __tablename__ = "tokens"
    name: Mapped[str] = mapped_column(primary_key=True)  # the program's
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"))
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[float]


class IdempotencyKey(Table):
    """Lets a program ask for a task again without getting a second one."""

    __tablename__ = "idempotency_keys"
    agent_id: Mapped[int] = mapped_column(ForeignKey("agents.id"), primary_key=True)
    author: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id", ondelete="CASCADE"))
    request: Mapped[str]
    at: Mapped[float]


class Erasure(Table):
    """A user whose data was deleted. Their last messages are still to go, and this row with them."""

    __tablename__ = "erasures"
    user: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[float]
