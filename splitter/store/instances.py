"""The list of live instances."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import delete, func
from sqlalchemy.dialects.postgresql import insert

from splitter.store.database import Database
from splitter.store.tables import instances
from splitter.version import __version__

REPORT_EVERY_S = 10
GONE_AFTER = timedelta(seconds=3 * REPORT_EVERY_S)


async def report(database: Database, name: str, capacity: Mapping[str, int]) -> None:
    """Says that this instance lives, and forgets those that no longer say so."""
    row = insert(instances).values(name=name, version=__version__, capacity=capacity)
    await database.run(row.on_conflict_do_update(index_elements=["name"], set_={"seen_at": func.now()}))
    await database.run(delete(instances).where(instances.c.seen_at < func.now() - GONE_AFTER))


async def leave(database: Database, name: str) -> None:
    await database.run(delete(instances).where(instances.c.name == name))
