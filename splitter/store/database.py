"""Connections, and what to do when they break."""

import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Self, TypeVar
from uuid import uuid4

import sqlalchemy
from sqlalchemy import Executable, event, exc, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.ext.asyncio import create_async_engine
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_random_exponential

from splitter.store.hosts import CONNECTION_ERRORS, Connection, hosts_of

log = logging.getLogger(__name__)

STATEMENT_TIMEOUT_S = 60  # notices a connection that went silent
QUIET_S = 60  # between two warnings of an outage

# SQLSTATEs. Lost connection, rolled back, out of resources, shutting down or starting, statement or lock timeout.
_PASSING = ("08", "40", "53", "57P", "57014", "55P03")
_READ_ONLY = "25006"
_STATEMENT_LOST = "26000"  # a pooler ran it on another connection than the one that had prepared it

# The service's statements each have one good plan, by index. Planning one costs more than running it, and a plan kept
# from when a table was empty must still hold when it has filled.
_FIXED_PLANS = "set plan_cache_mode = force_generic_plan; set enable_seqscan = off; set enable_bitmapscan = off;"

_IS_READ_ONLY = text("select current_setting('transaction_read_only') = 'on'")

T = TypeVar("T")
Row = sqlalchemy.Row[*tuple[Any, ...]]


class DatabaseUnavailableError(Exception):
    """The database cannot be used now. The message names the cause, and no password."""


class Database:
    """For commands and web requests, which have someone waiting: raises DatabaseUnavailableError at once.

    A read-only database counts as unavailable, unless `or_read_only` is set.
    """

    _setup = "set jit = off;"
    _keeps_statements = False  # prepared, from one use to the next

    def __init__(
        self, url: str, connections: int = 1, timeout_s: float = STATEMENT_TIMEOUT_S, *, or_read_only: bool = False
    ) -> None:
        self._url = url
        self._timeout_s = timeout_s
        self._or_read_only = or_read_only
        self.interruptions = 0  # after one, a statement may have committed without our hearing of it
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            pool_size=connections,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        event.listen(self.engine.sync_engine, "do_connect", self._choose_how_to_connect)
        event.listen(self.engine.sync_engine, "handle_error", self._drop_useless_connections)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.engine.dispose()

    async def run(self, statement: Executable, /, **parameters: object) -> Sequence[Row]:
        """Runs and commits one statement, and gives the rows that it returns."""
        return await self.call(lambda: self._execute(statement, parameters))

    async def call(self, work: Callable[[], Awaitable[T]]) -> T:
        """For work that needs `engine` itself."""
        try:
            return await work()
        except Exception as error:
            if not _may_pass(error):
                raise
            self.interruptions += 1
            raise DatabaseUnavailableError(_describe(error)) from None

    async def ping(self) -> None:
        """Raises DatabaseUnavailableError unless the database can be used."""
        [(read_only,)] = await self.run(_IS_READ_ONLY)
        if read_only and not self._or_read_only:
            await self.engine.dispose()  # another host may be writable
            raise DatabaseUnavailableError("it is read-only")

    async def _execute(self, statement: Executable, parameters: dict[str, object]) -> Sequence[Row]:
        async with self.engine.connect() as connection:
            result = await connection.execute(statement, parameters)
            return result.all() if result.returns_rows else ()

    def _choose_how_to_connect(self, _dialect: object, _record: object, _args: object, options: dict[str, Any]) -> None:
        options["async_creator_fn"] = self._connect
        if self._keeps_statements:
            # Behind a pooler, names that only count upwards could be those of another instance's statements.
            options["prepared_statement_name_func"] = lambda: f"splitter_{uuid4().hex}"
        else:
            options["prepared_statement_cache_size"] = 0

    async def _connect(self) -> Connection:
        connection = await hosts_of(self._url).connect(self._timeout_s, self._or_read_only)
        try:
            await connection.execute(self._setup)
        except CONNECTION_ERRORS as error:
            connection.terminate()
            raise ConnectionError(str(error)) from None
        return connection

    def _drop_useless_connections(self, context: ExceptionContext) -> None:
        """When one connection is silent or read-only, so are the pool's others, and each would have to find out."""
        error = context.original_exception
        if _state(error) == _STATEMENT_LOST and self._keeps_statements:
            self._keeps_statements = False
            log.warning("the database is behind a pooler in transaction mode, so each statement is planned afresh")
        if _state(error) in (_READ_ONLY, _STATEMENT_LOST) or isinstance(error, TimeoutError):
            context.is_disconnect = context.invalidate_pool_on_disconnect = True


class PatientDatabase(Database):
    """For the service's loops: waits out an outage of any length."""

    _setup = Database._setup + _FIXED_PLANS
    _keeps_statements = True
    _quiet_until = 0.0
    waiting = 0  # calls that are waiting out an outage now

    async def call(self, work: Callable[[], Awaitable[T]]) -> T:
        once = super().call
        with suppress(DatabaseUnavailableError):
            return await once(work)  # outside tenacity, whose set-up costs a tenth of a statement
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(DatabaseUnavailableError),
            wait=wait_random_exponential(0.05, max=0.5, min=0.05),  # well within the shortest lease
            before_sleep=self._log_wait,
        )
        self.waiting += 1
        try:
            return await retrying(once, work)
        finally:
            self.waiting -= 1

    def _log_wait(self, state: RetryCallState) -> None:
        if state.outcome and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + QUIET_S
            log.warning("waiting for the database: %s", state.outcome.exception())


def _may_pass(error: Exception) -> bool:
    if isinstance(error, exc.DBAPIError):
        return error.connection_invalidated or _state(error.orig).startswith(_PASSING)
    return isinstance(error, OSError | exc.TimeoutError)


def _state(error: BaseException | None) -> str:
    return getattr(error, "sqlstate", None) or ""


def _describe(error: Exception) -> str:
    cause = error.orig if isinstance(error, exc.DBAPIError) else error
    return str(cause).partition("\n")[0] or type(cause).__name__
