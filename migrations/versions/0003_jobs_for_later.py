"""An index of the jobs whose `run_at` has not come, which count towards a business's backlog."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("create index jobs_for_later on jobs (business) where status = 'retry_wait' and attempts = 0")
