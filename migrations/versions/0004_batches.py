"""Batches. It only adds, and rewrites no table, so instances of the first release go on."""

from alembic import op

revision = "0004"
down_revision = "0003"

SCHEMA = """
alter table jobs add batch bigint;
create index jobs_batch on jobs (batch, result, status) where batch is not null;

create table batches (
    job bigint primary key,
    business text collate "C" not null,
    revision integer not null,
    files integer not null,
    unstarted integer not null,
    percent smallint not null default 0,
    clash_count integer not null default 0,
    clashes text[] not null default '{}',
    forgotten boolean not null default false,
    look_at timestamptz default now()
) with (autovacuum_vacuum_scale_factor = 0.02);
create index batches_due on batches (look_at) where look_at is not null;
create index batches_forgotten on batches (business) where forgotten
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
