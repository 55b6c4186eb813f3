"""Sending a business's results again, or giving up on those that it does not take."""

from typing import NamedTuple

from sqlalchemy import text

from splitter.store.database import Database
from splitter.store.outbox import FORGET_REJECTIONS, QUEUE_AGAIN

BATCH = 1000


class Resent(NamedTuple):
    results: int
    parts: int


# The new run number tells retention, if it is looking at a job just now, to leave it.
_RESEND = text(f"""
    with seen as (
        select id, job_id from jobs where business = :business and job_id > :after order by job_id limit {BATCH}
    ), ended as (
        update jobs set run = run + 1 where id = any(array(select id from seen)) and result is not null returning result
    ), queued as (
        {QUEUE_AGAIN.format("select result, number, :business from parts where result = any(array(table ended))")}
    )
    select (select count(*) from seen), (select max(job_id) from seen), count(distinct result), count(*) from queued
""")

_DROP = text(f"""
    with dropped as (
        delete from outbox where (result, number) in (
            select result, number from outbox where business = :business order by due_at limit {BATCH} for update
        )
        returning result
    ), forgotten as (
        {FORGET_REJECTIONS.format("dropped")}
    )
    select count(*) from dropped
""")


async def resend(database: Database, business: str) -> Resent:
    """Queues the current result of each of the business's ended jobs."""
    resent, after, seen = Resent(0, 0), "", BATCH
    while seen == BATCH:
        [(seen, after, results, parts)] = await database.run(_RESEND, business=business, after=after)
        resent = Resent(resent.results + results, resent.parts + parts)
    return resent


async def drop(database: Database, business: str) -> int:
    """Takes the business's parts out of the outbox, and counts them. A job's result stays, and can be resent."""
    total, dropped = 0, BATCH
    while dropped == BATCH:
        [(dropped,)] = await database.run(_DROP, business=business)
        total += dropped
    return total
