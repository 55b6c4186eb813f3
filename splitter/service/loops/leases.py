"""Renewing the leases of this instance's runs."""

import asyncio

from splitter.service.runs import Runs
from splitter.store import leases
from splitter.store.database import Database

# A refused renewal is also how a cancel from another instance, or from an operator, reaches the work.
MAX_RENEWAL_GAP_S = 0.5


async def keep_leases(database: Database, runs: Runs, lease_s: float) -> None:
    """`database` is for this alone, so that nothing large can delay a renewal."""
    while True:
        await asyncio.sleep(min(MAX_RENEWAL_GAP_S, lease_s / 4))
        if leased := runs.leased():
            runs.stop(leased - await leases.renew(database, leased, lease_s, runs.awaiting_process()))
