"""Steps, checkpoints and history. It only adds, and rewrites no table, so instances of the first release go on."""

from alembic import op

revision = "0002"
down_revision = "0001"

SCHEMA = """
alter table jobs
    add step smallint not null default 0,
    add first_task_type text collate "C",
    add earlier_failures integer not null default 0,
    add suspension integer not null default 0,
    add checkpoint bytea,
    add answer bytea,
    add early_answer bytea;

alter table requests add inputs bytea;
alter table requests alter inputs set storage external;

alter table failures add step smallint not null default 0, add task_type text;

create table pages (
    job bigint references jobs on delete cascade,
    number bigint,
    body bytea not null,
    primary key (job, number)
) with (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0.02);
alter table pages alter body set storage external;

create table history (
    job bigint references jobs on delete cascade,
    revision integer,
    step smallint,
    attempt integer,
    suspension integer,
    event text,
    task_type text not null,
    instance text,
    queued_at timestamptz not null,
    started_at timestamptz,
    at timestamptz not null default now(),
    times integer not null default 1,
    last_at timestamptz not null default now(),
    primary key (job, revision, step, attempt, suspension, event)
)
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
