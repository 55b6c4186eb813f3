"""What operators need to know of an instance to see why jobs wait. One of the first release leaves both as they are."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("alter table instances add business_slots jsonb not null default '{}', add has_broker boolean")
