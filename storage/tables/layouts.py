"""What a task knows of each list's columns."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from storage.tables import Json, Table


class StoredLayout(Table):
    __tablename__ = "layouts"
    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), primary_key=True)
    source_id: Mapped[int] = mapped_column(primary_key=True)  # 0 for the rows that a user added
    name: Mapped[str] = mapped_column(primary_key=True)  # tells apart the lists of one site
    edition: Mapped[int]  # of the task's brief, whose words its columns were searched for
    version: Mapped[int]  # rises when its binding changes
    columns: Mapped[Json]
    binding: Mapped[Json]
