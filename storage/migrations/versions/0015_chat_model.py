"""What a message needs to be read later, and which briefs a model may be told of."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("riddles", sa.Column("details", sa.JSON(none_as_null=True)))
    op.add_column("tasks", sa.Column("has_own_words", sa.Boolean(), nullable=False, server_default=sa.false()))
