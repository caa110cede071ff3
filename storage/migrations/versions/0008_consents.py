"""Verified notice addresses, the steps that a restore holds, and the sites that one task leaves out."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("accounts", sa.Column("notice_verified", sa.Boolean(), nullable=False, server_default=sa.false()))
    for table in ("runs", "schedules"):
        op.add_column(table, sa.Column("held_steps", sa.JSON(), nullable=False, server_default="[]"))
    op.create_table(
        "exclusions",
        sa.Column("task_id", sa.Integer(), sa.ForeignKey("tasks.id"), primary_key=True),
        sa.Column("site", sa.Text(), primary_key=True),
    )
