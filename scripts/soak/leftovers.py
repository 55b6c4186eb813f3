"""What the servers and the logs hold."""

from collections import Counter
from pathlib import Path

import asyncpg

from .businesses import Businesses
from .deployment import TOPOLOGY
from .record import Record, Stored


async def read_servers(record: Record, database_url: str, businesses: Businesses) -> None:
    """Follows the way of a job, so that one on the move is met at some stage."""
    record.unread_messages = await businesses.depth(TOPOLOGY.jobs)
    record.dead_letters = await businesses.depth(TOPOLOGY.dead)
    connection = await asyncpg.connect(database_url)
    try:
        jobs = await connection.fetch("select job_id, status, revision from jobs")
        record.unsent_parts = await connection.fetchval("select count(*) from outbox")
        record.failed_attempts = Counter(row["code"] for row in await connection.fetch("select code from failures"))
    finally:
        await connection.close()
    record.stored = {row["job_id"]: Stored(row["status"], row["revision"]) for row in jobs}


def read_logs(record: Record, folder: Path) -> None:
    """Every fault is one that the service expects, so none excuses an error such as a loop that died."""
    for log in sorted(folder.glob("*.log")):
        lines = log.read_text().splitlines()
        record.mishaps += [f"{log.name}: {line}" for line in lines if " ERROR " in line or line.startswith("Traceback")]
