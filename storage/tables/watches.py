"""What a watch keeps between its runs."""

from sqlalchemy import ForeignKey, LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from storage.tables import Json, Table


class Copy(Table):
    """What was read from a page whose site can say later that it has not changed."""

    __tablename__ = "copies"
    source_id: Mapped[int] = mapped_column(ForeignKey("sources.id", ondelete="CASCADE"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)  # the visit's
    conditions: Mapped[Json]  # the headers that ask whether it has changed
    page: Mapped[bytes] = mapped_column(LargeBinary)
    at: Mapped[float]
    reader: Mapped[str] = mapped_column(server_default="")  # a digest of all else that the reading depended on


class Baseline(Table):
    """A sighting as a watch last knew it."""

    __tablename__ = "baselines"
    schedule_id: Mapped[int] = mapped_column(ForeignKey("schedules.id", ondelete="CASCADE"), primary_key=True)
    sighting_key: Mapped[str] = mapped_column(primary_key=True)
    rank: Mapped[int]
    cells: Mapped[Json]
