"""What the HTTP side may ask of its instance."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from aiohttp import web

from splitter.jobs.states import Move
from splitter.settings import Settings
from splitter.store.database import Database


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    database: Database
    loops: Mapping[str, bool]  # whether each background loop is running
    is_serving: Callable[[], bool]  # migrated, and not draining
    has_broker: Callable[[], bool]
    render_metrics: Callable[[], Awaitable[bytes]]
    look_for_work: Callable[[], None]
    report_moves: Callable[[Sequence[Move]], None]  # that a request has written


CONTEXT = web.AppKey("context", Context)
