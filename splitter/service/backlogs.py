"""The bound on how many jobs a business may have waiting, in all instances together."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from splitter.settings import ANY_OTHER, BusinessLimit
from splitter.store import submissions
from splitter.store.database import Database

RECOUNT_S = 1


class Backlogs:
    """A count serves for a second, with the jobs stored since. Those may have started, so a refusal counts afresh."""

    def __init__(self, database: Database, limits: Mapping[str, BusinessLimit], task_types: Collection[str]) -> None:
        self._database = database
        self._limits = limits
        self._task_types = task_types
        self._room: dict[str, int] = {}  # when it was counted
        self._stored: Counter[str] = Counter()  # since then
        self._stale_at = 0.0

    async def room_for(self, businesses: Iterable[str]) -> dict[str, int]:
        """Takes the business of each job of a batch. Gives how many more jobs each that has a limit may add."""
        if time.monotonic() >= self._stale_at:
            self._room, self._stored, self._stale_at = {}, Counter(), time.monotonic() + RECOUNT_S
        wanted = Counter(businesses)
        limits = {name: limit for name in wanted if (limit := self._limit(name)) is not None}
        if doubtful := {name: limit for name, limit in limits.items() if self._needs_count(name, wanted[name])}:
            for name, count in (
                await submissions.count_not_started(self._database, doubtful, self._task_types)
            ).items():
                self._room[name], self._stored[name] = limits[name] - count, 0
        return {name: self._room[name] - self._stored[name] for name in limits}

    def stored(self, business: str) -> None:
        if business in self._room:
            self._stored[business] += 1

    def _limit(self, business: str) -> int | None:
        limit = self._limits.get(business, self._limits.get(ANY_OTHER))
        return limit.waiting if limit else None

    def _needs_count(self, business: str, wanted: int) -> bool:
        if business not in self._room:
            return True
        return self._stored[business] > 0 and self._room[business] - self._stored[business] < wanted
