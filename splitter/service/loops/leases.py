"""Renewing the leases of this instance's runs."""

import asyncio

from splitter.service.admission import AdmissionQueue
from splitter.store import leases
from splitter.store.database import Database

# A refused renewal is also how a cancel from another instance, or from an operator, reaches the work.
MAX_RENEWAL_GAP_S = 0.5


async def keep_leases(database: Database, admission: AdmissionQueue, lease_s: float) -> None:
    """`database` is for this alone, so that nothing large can delay a renewal."""
    while True:
        await asyncio.sleep(min(MAX_RENEWAL_GAP_S, lease_s / 4))
        if runs := set(admission.running):
            admission.stop_runs(runs - await leases.renew(database, runs, lease_s))
