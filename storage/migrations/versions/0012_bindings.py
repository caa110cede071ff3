"""Layouts and their bindings. What a brief could not test becomes a criterion in the user's words."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "layouts",
        sa.Column("task_id", sa.Integer(), sa.ForeignKey("tasks.id"), primary_key=True),
        sa.Column("source_id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("edition", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("columns", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("binding", sa.JSON(none_as_null=True), nullable=False),
    )
    op.add_column("tasks", sa.Column("edition", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("tasks", sa.Column("matches_before", sa.Integer()))
    for name in ("layout", "sort_key"):
        op.add_column("judgements", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    for name in ("basis", "failed", "untested"):
        op.add_column("judgements", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    op.add_column("judgements", sa.Column("bound", sa.JSON(none_as_null=True)))

    tasks, connection = sa.table("tasks", sa.column("id"), sa.column("brief", sa.JSON)), op.get_bind()
    for task_id, brief in connection.execute(sa.select(tasks)).all():
        asides = (brief.get("advice") or {}).get("asides", [])
        if wishes := brief.pop("untested", None):
            texts = [{"type": "text", "text": wish} for wish in wishes if wish not in asides]
            brief["criteria"] = [*brief.get("criteria", []), *texts]
            connection.execute(sa.update(tasks).where(tasks.c.id == task_id).values(brief=brief))
