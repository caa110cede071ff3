"""The cache of web searches."""

from sqlalchemy.orm import Mapped, mapped_column

from storage.tables import Json, Table


class CachedSearch(Table):
    __tablename__ = "searches"
    __table_args__ = ({"info": {"transient": True}},)  # a backup leaves the rows out
    key: Mapped[str] = mapped_column(primary_key=True)
    results: Mapped[Json]
    at: Mapped[float] = mapped_column(index=True)
