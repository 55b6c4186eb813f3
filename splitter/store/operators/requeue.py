"""Putting many jobs back in `wait`, in batches small enough to hold up no instance."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import text

from splitter.jobs.job import Status
from splitter.store import transitions
from splitter.store.database import Database
from splitter.store.operators.listing import has_status

BATCH = 2000

# `wait` comes first, so that it does not count the jobs that the others add to it.
BY_DEFAULT = (Status.WAIT, Status.RETRY_WAIT, Status.RUNNING)
POSSIBLE = (*BY_DEFAULT, Status.SUSPENDED, Status.FAILED)


@dataclass(frozen=True, slots=True)
class Selection:
    statuses: Collection[Status] = BY_DEFAULT
    business: str | None = None
    error_code: str | None = None  # of the latest failure
    older_than_s: float | None = None  # since the current revision was accepted


_CONDITIONS = {
    "business": "business = :business",
    "error_code": "error_code = :error_code",
    "older_than_s": "date_part('epoch', now() - queued_at) > :older_than_s",
}
# A job with a live lease, one whose `run_at` has not come, and a batch, which waits only for its jobs.
_SPARING = {
    Status.RUNNING: ["due_at < now()"],
    Status.RETRY_WAIT: ["queued_at <= now()"],
    Status.SUSPENDED: ["not exists (select from batches where job = jobs.id and revision = jobs.revision)"],
}


async def count(database: Database, selection: Selection) -> dict[Status, int]:
    """How many jobs `requeue` would take, by status."""
    return {status: await _count(database, selection, status) for status in POSSIBLE if status in selection.statuses}


async def requeue(database: Database, selection: Selection, priority: int | None = None) -> dict[Status, int]:
    """Gives how many jobs it took, by the status that they had. Instances find them at their next poll."""
    taken: dict[Status, int] = {}
    for status in POSSIBLE:
        if status not in selection.statuses:
            continue
        if status is Status.WAIT and priority is None:  # there is nothing to write
            taken[status] = await _count(database, selection, status)
        else:
            taken[status] = await _take(database, selection, status, priority)
    return taken


async def _count(database: Database, selection: Selection, status: Status) -> int:
    condition, values = _where(selection, status)
    [(jobs,)] = await database.run(text(f"select count(*) from jobs where {condition}"), **values)
    return int(jobs)


async def _take(database: Database, selection: Selection, status: Status, priority: int | None) -> int:
    condition, values = _where(selection, status)
    statement = text(f"select id from jobs where {condition} and id > :after order by id limit {BATCH}")
    put_in_wait = transitions.revive if status is Status.FAILED else transitions.hasten
    taken, after = 0, 0
    # By rising id, so that a job that fails again at once is not taken twice.
    while ids := [row.id for row in await database.run(statement, **values, after=after)]:
        taken += await put_in_wait(database, ids, status, priority)
        after = ids[-1]
    return taken


def _where(selection: Selection, status: Status) -> tuple[str, dict[str, object]]:
    values = {name: value for name, value in asdict(selection).items() if name in _CONDITIONS and value is not None}
    return " and ".join(
        [has_status(status), *_SPARING.get(status, []), *(_CONDITIONS[name] for name in values)]
    ), values
