"""What was seen of each source, and how each page was reached."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("sources", sa.Column("coverage", sa.JSON(none_as_null=True)))
    op.add_column("visits", sa.Column("trail", sa.Text(), nullable=False, server_default=""))
    op.execute(
        "UPDATE sources SET status = 'read in part' "
        "WHERE status = 'checked' AND (reason LIKE 'Capped at %' OR reason LIKE 'Only % items that it states %')"
    )
    op.execute("UPDATE sources SET reason = 'Banned or excluded, so not read' WHERE reason = 'Banned, so not read'")
