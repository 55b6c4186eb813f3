"""Claiming waiting jobs for free slots, in the commit that finishes the jobs before them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import TextClause, text

from splitter.jobs.job import Job
from splitter.jobs.payload import Payload
from splitter.jobs.states import Move
from splitter.store.database import Database, Row
from splitter.store.outbox import HOLD_S
from splitter.store.payloads import SMALL_BYTES
from splitter.store.rows import JOB_COLUMNS, to_job
from splitter.store.transitions import moves


class FreeSlots(NamedTuple):
    task_type: str
    slots: int
    last_served: Sequence[str]  # by priority, from 0: turns go on with the business after this one
    allowances: Mapping[str, int]  # the most jobs that each business with a limit may start; `*` is any other


class Claim(NamedTuple):
    job: Job
    payload: Payload | None  # if small
    waited_s: float


class Turnover(NamedTuple):
    moved: list[Move]
    claims: list[Claim]  # most urgent first
    at: datetime


# A line is the waiting jobs of one business at one priority. Nothing here reads more of the index than the slots
# need: `lines` hops from each line to the next, and as PostgreSQL evaluates lateral joins on free, both limits stop
# the work behind them. Lines get equal shares; `rest` then takes what a short line left, before a lower priority can.
# What is left of an allowance is known only afterwards, so the claim stops above a limited business's second line.
_CLAIM = """
    lines as (
        select priority, line.business, limits.allowance, row_number() over () as turn
        from generate_series(9, 0, -1) as priority
        cross join lateral (select (cast(:last_served as text[]))[priority + 1]) as served (last)
        cross join lateral (values (served.last, '~'), ('', served.last)) as stretch (after, up_to)
        cross join lateral (
            with recursive hop (business) as (
                select stretch.after collate "C"
                union all
                select (
                    select jobs.business from jobs
                    where status = 'wait' and task_type = :task_type and jobs.priority = priority.priority
                        and jobs.business > hop.business and jobs.business <= stretch.up_to
                    order by jobs.business, queued_at, id limit 1
                ) from hop where business is not null
            )
            select business from hop where business is not null offset 1
        ) as line
        cross join lateral (
            select (cast(:allowances as int[]))[coalesce(
                array_position(cast(:limited as text[]), line.business), array_position(cast(:limited as text[]), '*')
            )]
        ) as limits (allowance)
        where limits.allowance is distinct from 0
        limit 2 * cast(:slots as int)  -- some to spare, for lines whose jobs another instance is claiming
    ), shares as (
        select priority, business, turn,
            coalesce(allowance, :slots) as most,
            allowance is not null and row_number() over (partition by business order by turn) > 1 as is_second,
            (:slots + count(*) over peers - row_number() over (peers order by turn)) / count(*) over peers as share
        from lines window peers as (partition by priority)
    ), takes as (
        select priority, business, skip, take
        from shares cross join lateral (
            values (false, 0, least(share, most)), (true, share, most - share)
        ) as pass (rest, skip, take)
        where take > 0 and priority > all(select priority from shares where is_second)
        order by priority desc, rest, turn
    ), chosen as (
        select job.id from takes cross join lateral (
            select id from jobs
            where status = 'wait' and task_type = :task_type
                and jobs.priority = takes.priority and jobs.business = takes.business
            order by queued_at, id offset takes.skip limit takes.take
            for update skip locked
        ) as job
        limit :slots
    ), claimed as (
        update jobs set status = 'running', run = run + 1, attempts = failures + 1, instance = :instance,
            started_at = now(), due_at = clock_timestamp() + make_interval(secs => :lease_s)  -- it may have waited
        where id = any(array(select id from chosen))
        returning *
    )
"""


def _statement(writes: str, moved: str) -> TextClause:
    """Always gives a row, so that `moved` is told even when nothing was claimed."""
    return text(f"""
        with {writes}
        select {JOB_COLUMNS}, small.source, small.inputs, small.checkpoint,
            date_part('epoch', now() - queued_at) as waited_s, outcome.moved, now() as at
        from (select {moved}) as outcome (moved)
        left join (
            claimed as jobs cross join lateral (select * from requests where job = jobs.id limit 1) as requests
            left join lateral (
                select source, inputs, checkpoint
                where not answered and {SMALL_BYTES} >=
                    octet_length(source) + coalesce(octet_length(inputs), 0) + coalesce(octet_length(checkpoint), 0)
            ) as small on true
        ) on true
    """)


_TURN_OVER = _statement(f"{moves.MOVE}, {_CLAIM}", "array(select position from moved)")
_ONLY_CLAIM = _statement(_CLAIM, "cast('{}' as bigint[])")  # half the set-up, for each poll and each job's first wait


async def turn_over(
    database: Database, ended: Sequence[Move], free: FreeSlots, instance: str, lease_s: float
) -> Turnover:
    """Writes the moves of the runs that ended, and claims up to `free.slots` jobs."""
    rows = await database.run(
        _TURN_OVER if ended else _ONLY_CLAIM,
        **moves.parameters(ended),
        if_overdue=False,
        hold_s=HOLD_S,
        task_type=free.task_type,
        slots=free.slots,
        last_served=free.last_served,
        limited=list(free.allowances),
        allowances=list(free.allowances.values()),
        instance=instance,
        lease_s=lease_s,
    )
    claims = [_to_claim(row) for row in rows if row[0] is not None]
    claims.sort(key=lambda claim: (-claim.job.priority, -claim.waited_s, claim.job.id))
    return Turnover([ended[position - 1] for position in rows[0].moved], claims, rows[0].at)


def _to_claim(row: Row) -> Claim:
    source, inputs, checkpoint, waited_s = row[-6:-2]
    return Claim(to_job(row), None if source is None else Payload(source, inputs, checkpoint), waited_s)
