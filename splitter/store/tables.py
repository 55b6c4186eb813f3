"""The tables.

The rows that every job has are tied by no foreign keys, whose checks would cost it three more queries: one statement
writes them together, and one deletes them together.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = MetaData()

Time = DateTime(timezone=True)
Key = Text(collation="C")  # sorts as Python does, and quickly

# Narrow, since each transition writes the row anew.
jobs = Table(
    "jobs",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("business", Key, nullable=False),
    Column("job_id", Key, nullable=False),
    Column("task_type", Key),  # of the present step. Null in a placeholder: a cancel that came before its job
    Column("status", Key, nullable=False),
    Column("priority", SmallInteger, nullable=False),
    Column("revision", Integer, nullable=False, server_default="1"),
    Column("run", Integer, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("secret", Uuid, nullable=False, server_default=func.gen_random_uuid()),
    Column("answered", Boolean, nullable=False, server_default="false"),  # the latest suspension was
    Column("instance", Text),  # of the latest run
    Column("error_code", Text),  # of the latest failure
    Column("result", Uuid),
    Column("queued_at", Time, nullable=False, server_default=func.now()),  # when this revision was accepted
    Column("aged_at", Time, nullable=False, server_default=func.now()),  # since when it waits at this priority
    Column("started_at", Time),  # of the latest run. Null again while that waits for a worker process
    Column("due_at", Time),  # the end of the lease, the time of the retry, or the callback's deadline (or infinity)
    Column("finished_at", Time),
    Column("step", SmallInteger, nullable=False, server_default=text("0")),
    Column("first_task_type", Key),  # null during the first step
    Column("earlier_failures", Integer, nullable=False, server_default="0"),  # those of the steps before this one
    Column("suspension", Integer, nullable=False, server_default="0"),  # the number of the latest one
    # PostgreSQL keeps a large one of these apart, and a transition that leaves it alone does not write it again.
    Column("checkpoint", LargeBinary),
    Column("answer", LargeBinary),  # to the latest suspension
    Column("early_answer", LargeBinary),  # held for the next
    Column("batch", BigInteger),  # the `id` of the batch that started it
    UniqueConstraint("business", "job_id", name="jobs_address"),
    CheckConstraint("priority between 0 and 9", name="jobs_priority"),
    CheckConstraint(
        """case status
            when 'wait' then due_at is null and finished_at is null and result is null
            when 'running' then due_at is not null and finished_at is null and result is null and instance is not null
            when 'suspended' then due_at is not null and finished_at is null and result is null
            when 'retry_wait' then due_at is not null and finished_at is null and result is null
            when 'succeeded' then due_at is null and finished_at is not null and result is not null
            when 'failed' then due_at is null and finished_at is not null and result is not null
                and error_code is not null
            when 'cancelled' then due_at is null and finished_at is not null
            else false
        end""",
        name="jobs_status",
    ),
    Index(
        "jobs_waiting", "task_type", "priority", "business", "queued_at", "id", postgresql_where=text("status = 'wait'")
    ),
    Index("jobs_aging", "aged_at", postgresql_where=text("status = 'wait' and priority < 9")),
    Index("jobs_due", "status", "due_at", postgresql_where=text("due_at is not null")),
    Index("jobs_for_later", "business", postgresql_where=text("status = 'retry_wait' and attempts = 0")),
    Index("jobs_batch", "batch", "result", "status", postgresql_where=text("batch is not null")),
    Index("jobs_finished", "finished_at", postgresql_where=text("finished_at is not null")),
)

# What senders wrote is bytea, since text and jsonb refuse NUL and lone surrogates.
requests = Table(
    "requests",
    metadata,
    Column("job", BigInteger, primary_key=True, autoincrement=False),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("terms", LargeBinary, nullable=False),  # a `JobSpec`
    Column("source", LargeBinary, nullable=False),
    Column("inputs", LargeBinary),
)

failures = Table(
    "failures",
    metadata,
    Column("job", BigInteger, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("attempt", Integer, primary_key=True),
    Column("instance", Text),
    Column("code", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("started_at", Time),
    Column("failed_at", Time, nullable=False, server_default=func.now()),
    Column("step", SmallInteger, nullable=False, server_default=text("0")),
    Column("task_type", Text),
)

# A job that runs once and succeeds has no row here.
history = Table(
    "history",
    metadata,
    Column("job", BigInteger, ForeignKey("jobs.id", ondelete="cascade"), primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("step", SmallInteger, primary_key=True),
    Column("attempt", Integer, primary_key=True),
    Column("suspension", Integer, primary_key=True),
    Column("event", Text, primary_key=True),
    Column("task_type", Text, nullable=False),
    Column("instance", Text),
    Column("queued_at", Time, nullable=False),
    Column("started_at", Time),
    Column("at", Time, nullable=False, server_default=func.now()),
    Column("times", Integer, nullable=False, server_default="1"),
    Column("last_at", Time, nullable=False, server_default=func.now()),
)

# What is too large for a live job's checkpoint.
pages = Table(
    "pages",
    metadata,
    Column("job", BigInteger, ForeignKey("jobs.id", ondelete="cascade"), primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

# The batches that have been listed. The files that have no job yet stand in the batch's `pages`.
batches = Table(
    "batches",
    metadata,
    Column("job", BigInteger, primary_key=True, autoincrement=False),
    Column("business", Key, nullable=False),
    Column("revision", Integer, nullable=False),  # the latest to be listed
    Column("files", Integer, nullable=False),
    Column("unstarted", Integer, nullable=False),
    Column("percent", SmallInteger, nullable=False, server_default=text("0")),  # at the last look
    Column("clash_count", Integer, nullable=False, server_default="0"),  # of files whose id another job has
    Column("clashes", ARRAY(Text), nullable=False, server_default="{}"),  # the first of those ids
    Column("forgotten", Boolean, nullable=False, server_default="false"),  # the row stays until its jobs are erased
    Column("look_at", Time, server_default=func.now()),  # null once it is closed
    Index("batches_due", "look_at", postgresql_where=text("look_at is not null")),
    Index("batches_forgotten", "business", postgresql_where=text("forgotten")),
)

# Where the first release keeps a suspended job's document, and looks for the answer to a plain token.
conversions = Table(
    "conversions",
    metadata,
    Column("job", BigInteger, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("document", LargeBinary),
    Column("answer", LargeBinary),
)

parts = Table(
    "parts",
    metadata,
    Column("result", Uuid, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("job", BigInteger),  # null in a rejection
    Column("correlation_id", LargeBinary),
    Column("traceparent", Text),
    Column("body", LargeBinary, nullable=False),
    Index("parts_job", "job"),
)

# The parts that the broker has not yet confirmed.
outbox = Table(
    "outbox",
    metadata,
    Column("result", Uuid, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("business", Key, nullable=False),
    Column("queued_at", Time, nullable=False, server_default=func.now()),
    Column("due_at", Time, nullable=False, server_default=func.now()),  # until then, some instance is sending it
    Index("outbox_due", "business", "due_at"),
)

# Only for operators to look at: no job depends on it.
instances = Table(
    "instances",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("capacity", JSONB, nullable=False),
    Column("started_at", Time, nullable=False, server_default=func.now()),
    Column("seen_at", Time, nullable=False, server_default=func.now()),
    Column("business_slots", JSONB, nullable=False, server_default="{}"),
    Column("has_broker", Boolean),
)
