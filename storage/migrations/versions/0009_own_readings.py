"""Each task keeps what it read itself."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ITS_SIGHTING = """
    FROM sightings JOIN tasks ON tasks.agent_id = sightings.agent_id
    WHERE tasks.id = judgements.task_id AND sightings.key = judgements.sighting_key
"""


def upgrade() -> None:
    op.add_column("sightings", sa.Column("task_id", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_sightings_site", "sightings", ["agent_id", "site"])
    op.add_column("judgements", sa.Column("text", sa.Text()))
    for name in ("cells", "origin", "opinions"):
        op.add_column("judgements", sa.Column(name, sa.JSON(none_as_null=True)))
    op.add_column("copies", sa.Column("reader", sa.Text(), nullable=False, server_default=""))
    # Tasks shared each sighting. It goes to the latest of them, and the others get a copy.
    op.execute("""
        UPDATE sightings SET task_id = latest.task_id
        FROM (
            SELECT agent_id, sighting_key, max(task_id) AS task_id
            FROM judgements JOIN tasks ON tasks.id = task_id GROUP BY agent_id, sighting_key
        ) AS latest
        WHERE latest.agent_id = sightings.agent_id AND latest.sighting_key = sightings.key
    """)
    op.execute(f"""
        UPDATE judgements SET (cells, text, origin, opinions) = (
            SELECT sightings.cells, sightings.text, sightings.origin, sightings.opinions {_ITS_SIGHTING}
        )
        WHERE task_id != (SELECT sightings.task_id {_ITS_SIGHTING})
    """)
