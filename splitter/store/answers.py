"""What a suspended job needs to resume: the document as read, and the converter's answer."""

import hmac
from typing import NamedTuple

from sqlalchemy import text

from splitter.jobs.job import Job, parse_token
from splitter.store import transitions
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
        await transitions.resume(database, *parsed, answer)


async def load(database: Database, job: Job) -> Conversion:
    rows = await database.run(_LOAD, id=job.id, revision=job.revision)
    return Conversion(*rows[0]) if rows else Conversion(None, None)
