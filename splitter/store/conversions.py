"""What a suspended job needs to resume: the document as read, and the converter's answer."""

import hmac
from typing import NamedTuple

from sqlalchemy import text

from splitter.jobs.job import Job, parse_token
from splitter.store.database import Database


class Conversion(NamedTuple):
    document: bytes | None
    answer: bytes | None


_KEEP = text("""
    insert into conversions (job, revision, document)
    select id, revision, :document from jobs where id = :id and run = :run and status = 'running'
    on conflict (job, revision) do update set document = excluded.document
""")

_SECRET = text("select secret from jobs where id = :id")

# From any live status. An answer may beat the converter's own reply, while the job is still `running`: that run has
# kept the document and has nothing left to do, and its suspension is fenced out.
_ANSWER = text("""
    with resumed as (
        update jobs set status = 'wait', due_at = null, aged_at = now(), answered = true,
            priority = least(priority + 1, 9)
        where id = :id and secret = :secret and finished_at is null and not answered
        returning id, revision
    )
    insert into conversions (job, revision, answer) select id, revision, :answer from resumed
    on conflict (job, revision) do update set answer = excluded.answer
""")

_LOAD = text("select document, answer from conversions where job = :id and revision = :revision")


async def keep_document(database: Database, job: Job, document: bytes) -> None:
    await database.run(_KEEP, id=job.id, run=job.run, document=document)


async def knows(database: Database, token: str) -> bool:
    if not (parsed := parse_token(token)):
        return False
    rows = await database.run(_SECRET, id=parsed[0])
    return bool(rows) and hmac.compare_digest(rows[0].secret.bytes, parsed[1].bytes)


async def resume(database: Database, token: str, answer: bytes) -> None:
    """Takes the first answer to a live job. Any other changes nothing."""
    if parsed := parse_token(token):
        await database.run(_ANSWER, id=parsed[0], secret=parsed[1], answer=answer)


async def load(database: Database, job: Job) -> Conversion:
    rows = await database.run(_LOAD, id=job.id, revision=job.revision)
    return Conversion(*rows[0]) if rows else Conversion(None, None)
