"""Callbacks: whether a token is one of ours, and what its answer does to the job."""

from collections.abc import Collection

from sqlalchemy import text

from splitter.jobs.job import Status
from splitter.jobs.tokens import Token
from splitter.store import transitions
from splitter.store.database import Database, Row

_FIND = text("""
    select id, run, status, secret,
        case when finished_at is null and early_answer is null then suspension + cast(answered as int) end as awaited
    from jobs where id = any(cast(:ids as bigint[]))
""")


async def knows(database: Database, token: Token) -> bool:
    return token in await _find(database, [token])


async def find_awaited(database: Database, tokens: Collection[Token]) -> dict[Token, bool]:
    """Those that are ours, each with whether its answer would count."""
    return {token: job.awaited == token.suspension for token, job in (await _find(database, tokens)).items()}


async def take(database: Database, token: Token, answer: bytes, *, resume_early: bool) -> None:
    """The first answer to a live job's next or present suspension counts. Any other changes nothing.

    One that comes before the suspension is held for it, unless `resume_early`.
    """
    # Again if the job moves before our write.
    while (job := (await _find(database, [token])).get(token)) and job.awaited == token.suspension:
        write = transitions.resume if resume_early or job.status == Status.SUSPENDED else transitions.hold_answer
        if await write(database, (job.id, job.run), job.status, token, answer):
            return


async def _find(database: Database, tokens: Collection[Token]) -> dict[Token, Row]:
    jobs = {job.id: job for job in await database.run(_FIND, ids=[token.id for token in tokens])}
    return {token: job for token in tokens if (job := jobs.get(token.id)) and token.is_proved_by(job.secret)}
