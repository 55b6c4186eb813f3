"""Erasing jobs, in whatever status they are, with all that is stored of them."""

from collections.abc import Collection

from sqlalchemy import text

from splitter.jobs.batch import PAGE_FILES
from splitter.jobs.job import JobAddress
from splitter.store import batches
from splitter.store.database import Database
from splitter.store.rows import ADDRESSED, address_arrays

# Takes `removed`, a query of deleted jobs' ids, and defines `results`. The other tables follow by their foreign keys.
DELETE_THE_REST = """
    requests as (delete from requests where job = any(array(select id from removed))),
    failures as (delete from failures where job = any(array(select id from removed))),
    conversions as (delete from conversions where job = any(array(select id from removed))),
    results as (delete from parts where job = any(array(select id from removed)) returning result)
"""

_FIND = text(f"select id from {ADDRESSED}")
_BATCHES_AMONG = text("select job from batches where job = any(cast(:ids as bigint[]))")
_DROP_BATCH = text("delete from batches where job = :batch")

# The live ones first, so that their work stops.
_JOBS_OF = text(f"select id from jobs where batch = :batch order by batch desc, result desc limit {PAGE_FILES}")

# A statement deletes only rows that were there when it began. So this one first waits for a part that is being stored,
# and the new run number keeps out any more. It also has the lease's renewal refused, which stops the work.
_FENCE = text("""
    update jobs set run = run + 1
    where id = any(array(select id from jobs where id = any(cast(:ids as bigint[])) for update))
    returning id
""")

# `xmin` tells that a job has not been written since this began, by a commit that may have added rows for it.
_ERASE = text(f"""
    with seen as (
        select id, cast(xmin as text) from jobs where id = any(cast(:ids as bigint[]))
    ), removed as (
        delete from jobs where id = any(cast(:ids as bigint[])) and (id, cast(xmin as text)) in (table seen)
        returning id
    ), {DELETE_THE_REST},
    unsent as (delete from outbox where result = any(array(table results))),
    marked as (update batches set forgotten = true, look_at = now() where job = any(array(table removed)))
    select id from seen except table removed
""")


async def forget(database: Database, addresses: Collection[JobAddress], *, in_full: bool = False) -> int:
    """Gives how many jobs there were. Unless `in_full`, a batch's jobs past the first page are left to its looks."""
    ids = [row.id for row in await database.run(_FIND, **address_arrays(addresses))]
    await erase(database, ids)
    for (batch,) in await database.run(_BATCHES_AMONG, ids=ids):
        while await forget_more_of(database, batch) and in_full:
            pass
    return len(ids)


async def forget_more_of(database: Database, batch: int) -> bool:
    """Erases a page of a forgotten batch's jobs. Gives whether there may be more."""
    ids = [row.id for row in await database.run(_JOBS_OF, batch=batch)]
    await erase(database, ids)
    is_full = len(ids) == PAGE_FILES
    await (batches.look_again(database, batch) if is_full else database.run(_DROP_BATCH, batch=batch))
    return is_full


async def erase(database: Database, ids: Collection[int]) -> None:
    left = await database.run(_FENCE, ids=ids)
    while left:
        left = await database.run(_ERASE, ids=[row.id for row in left])
