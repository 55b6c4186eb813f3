"""Result parts, from the commit that ends a job until the broker confirms them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from sqlalchemy import text

from splitter.jobs.job import Job, JobSpec
from splitter.jobs.results import Part
from splitter.store.database import Database
from splitter.store.rows import to_arrays, to_bytes

HOLD_S = 5  # how long other instances leave a part to the one that is sending it
BATCH = 256
BATCH_BYTES = 8 * 2**20


Sending = tuple[UUID, int, datetime]  # a part's result and number, and when it was queued


class Entry(NamedTuple):
    part: Part
    queued_at: datetime  # tells this sending from a later one that was asked for while it was under way

    @property
    def sending(self) -> Sending:
        return self.part.result, self.part.number, self.queued_at


# Parts of a large result are stored ahead, so that no process but the worker ever holds the whole of it. Nobody sees
# them unless the finishing commit names their result. The lock makes a `forget` wait for the part, and so find it.
_STORE_AHEAD = text("""
    insert into parts (result, number, job, correlation_id, traceparent, body)
    select :result, :number, id, :correlation_id, :traceparent, :body from jobs
    where id = :id and run = :run and status = 'running' for key share
    on conflict do nothing
""")

_REJECT = text("""
    with rejections as (
        select * from unnest(
            cast(:result as uuid[]), cast(:business as text[]), cast(:correlation_id as bytea[]),
            cast(:traceparent as text[]), cast(:body as bytea[])
        ) as rejections (result, business, correlation_id, traceparent, body)
    ), kept as (
        insert into parts (result, number, correlation_id, traceparent, body)
        select result, 1, correlation_id, traceparent, body from rejections on conflict do nothing
    )
    insert into outbox (result, number, business) select result, 1, business from rejections on conflict do nothing
""")

# Takes a query of (result, number, business).
QUEUE_AGAIN = """
    insert into outbox (result, number, business) {}
    on conflict (result, number) do update set queued_at = now(), due_at = now()
    returning result
"""

# The new run number tells retention, if it is looking at the job just now, to leave it.
_REPEAT = text(f"""
    with asked as (
        select * from unnest(
            cast(:id as bigint[]), cast(:result as uuid[]), cast(:correlation_id as bytea[]), cast(:trace as text[])
        ) as asked (id, result, correlation_id, traceparent)
    ), found as (
        update jobs set run = run + 1 from asked
        where jobs.id = any(cast(:id as bigint[])) and jobs.id = asked.id and jobs.result = asked.result
        returning asked.*, business
    ), addressed as (
        update parts set
            correlation_id = coalesce(found.correlation_id, parts.correlation_id),
            traceparent = coalesce(found.traceparent, parts.traceparent)
        from found where parts.result = any(cast(:result as uuid[])) and parts.result = found.result
        returning parts.result, number, business
    ), queued as ({QUEUE_AGAIN.format("select * from addressed")})
    select id from found
""")

# Hops from one business to the next, so that the parts held for each cost nothing.
_DUE_BUSINESSES = text("""
    with recursive hop as (
        (select business, due_at from outbox order by business, due_at limit 1)
        union all
        select next.* from hop cross join lateral (
            select business, due_at from outbox where business > hop.business order by business, due_at limit 1
        ) as next
    )
    select business from hop where due_at <= now()
""")

_TAKE = text(f"""
    with due as (
        select entry.* from unnest(cast(:business as text[]), cast(:most as int[])) as wanted (business, most)
        cross join lateral (
            select ctid, result, number, business, queued_at from outbox
            where business = wanted.business and due_at <= now()
            order by due_at limit most for update skip locked
        ) as entry
        limit {BATCH}
    ), sized as (
        select due.*, part.*, sum(octet_length(body)) over (rows unbounded preceding) - octet_length(body) as before
        from due cross join lateral (
            select body, correlation_id, traceparent from parts
            where result = due.result and number = due.number limit 1
        ) as part
    ), taken as (
        select * from sized where before < {BATCH_BYTES}
    ), held as (
        update outbox set due_at = now() + interval '{HOLD_S} seconds' where ctid = any(array(select ctid from taken))
    )
    select result, number, business, body, correlation_id, traceparent, queued_at from taken
""")

# Takes the name of a query of (result, number). A rejection has no job to be kept with.
FORGET_REJECTIONS = "delete from parts where result = any(array(select result from {})) and job is null"

_IS_NAMED = """result = any(cast(:result as uuid[])) and (result, number, queued_at) in (
    select * from unnest(cast(:result as uuid[]), cast(:number as int[]), cast(:queued_at as timestamptz[]))
)"""
_RELEASE = text(f"update outbox set due_at = now() where {_IS_NAMED}")
_MARK_SENT = text(
    f"with sent as (delete from outbox where {_IS_NAMED} returning result) {FORGET_REJECTIONS.format('sent')}"
)


async def store_ahead(database: Database, job: Job, result: UUID, number: int, body: bytes) -> None:
    await database.run(
        _STORE_AHEAD,
        id=job.id,
        run=job.run,
        result=result,
        number=number,
        body=body,
        correlation_id=to_bytes(job.spec.correlation_id),
        traceparent=job.spec.traceparent,
    )


async def add_rejections(database: Database, parts: Sequence[Part]) -> None:
    records = ((p.result, p.business, to_bytes(p.correlation_id), p.traceparent, p.body) for p in parts)
    await database.run(_REJECT, **to_arrays(("result", "business", "correlation_id", "traceparent", "body"), records))


async def repeat(database: Database, asked: Sequence[tuple[int, UUID, JobSpec]]) -> set[int]:
    """Queues ended jobs' results again, each addressed to whoever asks. Gives the jobs that still had that result."""
    records = ((id, result, to_bytes(spec.correlation_id), spec.traceparent) for id, result, spec in asked)
    rows = await database.run(_REPEAT, **to_arrays(("id", "result", "correlation_id", "trace"), records))
    return {row.id for row in rows}


async def find_due_businesses(database: Database) -> list[str]:
    return [row.business for row in await database.run(_DUE_BUSINESSES)]


async def take(database: Database, most: Mapping[str, int]) -> list[Entry]:
    """Up to so many due parts of each business, in the order given, until the batch is full."""
    rows = await database.run(_TAKE, business=list(most), most=list(most.values()))
    return [
        Entry(Part(result, number, business, body, None if reply is None else reply.decode(), traceparent), queued_at)
        for result, number, business, body, reply, traceparent, queued_at in rows
    ]


async def release(database: Database, held: Sequence[Sending]) -> None:
    """Makes these parts due again at once."""
    await database.run(_RELEASE, **to_arrays(("result", "number", "queued_at"), held))


async def mark_sent(database: Database, sent: Sequence[Sending]) -> None:
    await database.run(_MARK_SENT, **to_arrays(("result", "number", "queued_at"), sent))
