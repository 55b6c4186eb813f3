"""What the operators' commands share: their arguments, and their way to the database."""

import argparse
import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError
from sqlalchemy.exc import DBAPIError

from splitter.cli.errors import CommandError
from splitter.cli.servers import find_database
from splitter.jobs.messages import JobId, Name
from splitter.store.database import Database, DatabaseUnavailableError

_UNDEFINED = "42P01", "42703"  # the SQLSTATEs for a table and a column

T = TypeVar("T")


def checked(kind: Any) -> Callable[[str], Any]:
    """An argparse `type` that takes what pydantic takes as `kind`."""

    def convert(value: str) -> Any:
        try:
            return TypeAdapter(kind).validate_python(value)
        except ValidationError as error:
            raise argparse.ArgumentTypeError(error.errors()[0]["msg"]) from None

    return convert


a_name = checked(Name)
a_job_id = checked(JobId)
a_limit = checked(Annotated[int, Field(ge=1, lt=2**63)])


def add_action(
    actions: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, summary: str
) -> argparse.ArgumentParser:
    action = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    action.add_argument("--json", action="store_true", help="print JSON")
    return action


def with_database(work: Callable[[Database], Awaitable[T]]) -> T:
    try:
        return asyncio.run(_connected(find_database(), work))
    except DatabaseUnavailableError as error:
        raise CommandError(f"the database is unavailable: {error}") from None
    except DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) in _UNDEFINED:
            raise CommandError(
                "the database has no tables of this release's: `splitter serve` makes or migrates them"
            ) from None
        raise CommandError(f"the database refused: {error.orig}".partition("\n")[0]) from None


async def _connected(url: str, work: Callable[[Database], Awaitable[T]]) -> T:
    async with Database(url, or_read_only=True) as database:
        try:
            await database.ping()
        except (ValueError, OverflowError):  # whose text may quote the password
            raise CommandError("SPLITTER_DATABASE_URL: its port is wrong, or its password is not %-encoded") from None
        return await work(database)
