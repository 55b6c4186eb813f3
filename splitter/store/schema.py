"""Bringing a database up to this release's tables."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import DBAPIError

from splitter.resources import MIGRATIONS
from splitter.store.database import Database

_LOCK = int.from_bytes(b"splitter")  # instances that boot together take turns


class MigrationError(Exception):
    """Waiting would not help."""


async def migrate(database: Database) -> None:
    async def in_one_transaction() -> None:
        async with database.engine.connect() as connection:
            await connection.execution_options(isolation_level="READ COMMITTED")
            await connection.run_sync(_upgrade)
            await connection.commit()

    try:
        await database.call(in_one_transaction)
    except CommandError as error:
        raise MigrationError(f"the database is from a later release, or another program's: {error}") from None
    except DBAPIError as error:
        raise MigrationError(f"the database could not be migrated: {error.orig}") from None


def _upgrade(connection: Connection) -> None:
    if (encoding := connection.scalar(select(func.current_setting("server_encoding")))) not in ("UTF8", "SQL_ASCII"):
        raise MigrationError(f"the database is in {encoding}, which cannot hold every job id: create it in UTF8")
    connection.execute(text("set local statement_timeout = 0"))  # an index that took longer would never be built
    connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
