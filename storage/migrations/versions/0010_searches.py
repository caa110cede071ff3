"""The cache of web searches."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "searches",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("results", sa.JSON(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False, index=True),
    )
