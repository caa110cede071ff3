"""What can be undone, and typed pending questions."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "undo_steps",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("chat", sa.Text(), nullable=False),
        sa.Column("thread", sa.Text(), nullable=False),
        sa.Column("user", sa.Text(), nullable=False, index=True),
        sa.Column("change", sa.Text(), nullable=False),
        sa.Column("inverse", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("is_overtaken", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sqlite_autoincrement=True,
    )
    # Other questions lapse within an hour, but an awaited secret must never be read as a request.
    questions = sa.table("questions", sa.column("id"), sa.column("kind"), sa.column("about"))
    connection = op.get_bind()
    connection.execute(questions.delete().where(questions.c.kind != "secret"))
    for number, name in connection.execute(sa.select(questions.c.id, questions.c.about)).all():
        typed = {"kind": "SecretValue", "about": json.dumps({"name": name})}
        connection.execute(questions.update().where(questions.c.id == number).values(typed))
