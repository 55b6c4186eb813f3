"""Callbacks: whether a token is one of ours, and what its answer does to the job."""

from sqlalchemy import text

from splitter.jobs.job import Status
from splitter.jobs.tokens import Token
from splitter.store import transitions
from splitter.store.database import Database, Row

_FIND = text("""
    select id, run, status, secret,
        finished_at is null and early_answer is null and suspension + cast(answered as int) = :suspension as is_awaited
    from jobs where id = :id
""")


async def knows(database: Database, token: Token) -> bool:
    return await _find(database, token) is not None


async def take(database: Database, token: Token, answer: bytes, *, resume_early: bool) -> None:
    """The first answer to a live job's next or present suspension counts. Any other changes nothing.

    One that comes before the suspension is held for it, unless `resume_early`.
    """
    while (job := await _find(database, token)) and job.is_awaited:  # again if the job moves before our write
        write = transitions.resume if resume_early or job.status == Status.SUSPENDED else transitions.hold_answer
        if await write(database, (job.id, job.run), job.status, token, answer):
            return


async def _find(database: Database, token: Token) -> Row | None:
    rows = await database.run(_FIND, id=token.id, suspension=token.suspension)
    return rows[0] if rows and token.is_proved_by(rows[0].secret) else None
