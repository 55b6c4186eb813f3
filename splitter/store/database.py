"""Connections, and what to do when they break."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Self, TypeVar

import asyncpg
import sqlalchemy
from sqlalchemy import Executable, exc, text
from sqlalchemy.ext.asyncio import create_async_engine
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential_jitter

log = logging.getLogger(__name__)

CONNECT_TIMEOUT_S = 10
STATEMENT_TIMEOUT_S = 60  # notices a connection that went silent

# Lost connection, rolled back, out of resources, shutting down or starting, and a primary that became a standby.
_PASSING_STATES = ("08", "40", "53", "57P", "25006")

# The service's statements each have one good plan, by index. Planning one costs more than running it, and a plan kept
# from when a table was empty must still hold when it has filled.
_FIXED_PLANS = "set plan_cache_mode = force_generic_plan; set enable_seqscan = off; set enable_bitmapscan = off;"

# Hosting services put these in their URLs. asyncpg would send them to the server as settings, and be refused.
_LIBPQ_OPTIONS = ("connect_timeout", "keepalives", "tcp_user_timeout", "channel_binding", "gssencmode")

T = TypeVar("T")
Row = sqlalchemy.Row[*tuple[Any, ...]]


class DatabaseUnavailableError(Exception):
    """The database cannot be used now. The message names the cause, and no password."""


class Database:
    """For commands and web requests, which have someone waiting: raises DatabaseUnavailableError at once."""

    _setup = "set jit = off;"

    def __init__(self, url: str, connections: int = 1, timeout_s: float = STATEMENT_TIMEOUT_S) -> None:
        self._url = _without_libpq_options(url)
        self._timeout_s = timeout_s
        self.interruptions = 0  # after one, a statement may have committed without our hearing of it
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._connect,  # asyncpg understands ordinary URLs, with `sslmode` and several hosts
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            pool_size=connections,
            max_overflow=0,
            pool_use_lifo=True,
            hide_parameters=True,
        )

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
        await self.run(text("select 1"))

    async def _execute(self, statement: Executable, parameters: dict[str, object]) -> Sequence[Row]:
        async with self.engine.connect() as connection:
            result = await connection.execute(statement, parameters)
            return result.all() if result.returns_rows else ()

    async def _connect(self) -> "asyncpg.Connection[asyncpg.Record]":
        try:
            connection = await asyncpg.connect(
                self._url,
                timeout=CONNECT_TIMEOUT_S,
                command_timeout=self._timeout_s,
                server_settings={"application_name": "splitter"},
            )
            await connection.execute(self._setup)
        except (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
            # A refused login or a missing database may pass too: someone may be setting the server up.
            raise ConnectionError(str(error)) from None
        return connection


class PatientDatabase(Database):
    """For the service's loops: waits out an outage of any length."""

    _setup = Database._setup + _FIXED_PLANS

    async def call(self, work: Callable[[], Awaitable[T]]) -> T:
        once = super().call
        try:
            return await once(work)  # outside tenacity, whose set-up costs a tenth of a statement
        except DatabaseUnavailableError:
            retrying = AsyncRetrying(
                retry=retry_if_exception_type(DatabaseUnavailableError),
                wait=wait_exponential_jitter(0.05, max=0.5, jitter=0.05),  # well within the shortest lease
                before_sleep=_log_wait,
            )
            return await retrying(once, work)


def _without_libpq_options(url: str) -> str:
    base, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not pair.startswith(_LIBPQ_OPTIONS)]
    return f"{base}?{'&'.join(kept)}" if kept else base


def _may_pass(error: Exception) -> bool:
    if isinstance(error, exc.DBAPIError):
        state = getattr(error.orig, "sqlstate", None) or ""
        return error.connection_invalidated or state.startswith(_PASSING_STATES)
    return isinstance(error, OSError | exc.TimeoutError)


def _describe(error: Exception) -> str:
    cause = error.orig if isinstance(error, exc.DBAPIError) else error
    return str(cause).partition("\n")[0] or type(cause).__name__


def _log_wait(state: RetryCallState) -> None:
    if state.outcome and state.attempt_number % 120 == 1:  # about once a minute
        log.warning("waiting for the database: %s", state.outcome.exception())
