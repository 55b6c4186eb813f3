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


async def report(
    database: Database,
    name: str,
    capacity: Mapping[str, int],
    business_slots: Mapping[str, int | None] | None = None,
    has_broker: bool = True,
) -> None:
    """Says that this instance lives, and forgets those that no longer say so."""
    fixed = {"name": name, "version": __version__, "capacity": capacity, "business_slots": business_slots or {}}
    news = {"seen_at": func.now(), "has_broker": has_broker}
    await database.run(insert(instances).values(fixed | news).on_conflict_do_update(index_elements=["name"], set_=news))
    await database.run(delete(instances).where(instances.c.seen_at < func.now() - GONE_AFTER))


async def leave(database: Database, name: str) -> None:
    await database.run(delete(instances).where(instances.c.name == name))
