"""Aging and retention, in batches small enough to hold up nothing else."""

from datetime import UTC, datetime

from sqlalchemy import text

from splitter.store.database import Database
from splitter.store.erasure import DELETE_THE_REST

BATCH = 500

_AGE = text(f"""
    update jobs set
        priority = least(9, priority + floor(date_part('epoch', now() - aged_at) / :aging_s)),
        aged_at = aged_at + make_interval(secs => floor(date_part('epoch', now() - aged_at) / :aging_s) * :aging_s)
    where id = any(array(
        select id from jobs
        where status = 'wait' and priority < 9 and aged_at <= now() - make_interval(secs => :aging_s)
        order by aged_at limit {BATCH} for update skip locked
    ))
    returning id
""")

# The run number spares a job that was revived, or whose result was asked for again, since this statement began.
# A batch keeps its jobs unless it has succeeded, since a retry must know which of them have.
_REMOVE = text(f"""
    with seen as (
        select id, run, batch, finished_at from jobs
        where finished_at < now() - make_interval(secs => :keep_s)
            and finished_at >= :after and (finished_at, id) > (:after, :after_id)
        order by finished_at, id limit {BATCH}
    ), sent as (
        select id, run from seen where not exists (
            select from parts cross join lateral (
                select from outbox where result = parts.result and number = parts.number limit 1
            ) as unsent
            where job = seen.id offset 0
        )
            and coalesce((select status = 'succeeded' from jobs where id = seen.batch), true)
            and (select look_at from batches where job = seen.id) is null
    ), removed as (
        delete from jobs where id = any(array(select id from sent)) and (id, run) in (select * from sent) returning id
    ), {DELETE_THE_REST},
    batches as (delete from batches where job = any(array(select id from removed)))
    select finished_at, id, count(*) over () as seen from seen order by finished_at desc, id desc limit 1
""")


async def age(database: Database, aging_s: float) -> None:
    """Gives each waiting job the levels that it has earned. Doing this ahead keeps the claim a plain index scan."""
    while len(await database.run(_AGE, aging_s=aging_s)) == BATCH:
        pass


async def remove_expired(database: Database, keep_s: float) -> None:
    """Removes the jobs that ended longer ago than `keep_s`, except those with a part still to send."""
    after, after_id, seen = datetime.fromtimestamp(0, UTC), 0, BATCH
    while seen == BATCH and (rows := await database.run(_REMOVE, keep_s=keep_s, after=after, after_id=after_id)):
        after, after_id, seen = rows[0]
