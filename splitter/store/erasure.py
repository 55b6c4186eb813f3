"""Erasing jobs, in whatever status they are, with all that is stored of them."""

from collections.abc import Collection

from sqlalchemy import text

from splitter.jobs.job import JobAddress
from splitter.store.database import Database
from splitter.store.rows import ADDRESSED, address_arrays

# Takes `removed`, a query of deleted jobs' ids, and defines `results`. The other tables follow by their foreign keys.
DELETE_THE_REST = """
    requests as (delete from requests where job = any(array(select id from removed))),
    failures as (delete from failures where job = any(array(select id from removed))),
    conversions as (delete from conversions where job = any(array(select id from removed))),
    results as (delete from parts where job = any(array(select id from removed)) returning result)
"""

# A statement deletes only rows that were there when it began. So this one first waits for a part that is being stored,
# and the new run number keeps out any more. It also has the lease's renewal refused, which stops the work.
_FENCE = text(f"""
    update jobs set run = run + 1
    where id = any(array(select id from jobs where id = any(array(select id from {ADDRESSED})) for update))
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
    unsent as (delete from outbox where result = any(array(table results)))
    select id from seen except table removed
""")


async def forget(database: Database, addresses: Collection[JobAddress]) -> int:
    """Gives how many jobs there were."""
    left = found = await database.run(_FENCE, **address_arrays(addresses))
    while left:
        left = await database.run(_ERASE, ids=[row.id for row in left])
    return len(found)
