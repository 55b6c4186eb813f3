"""Sharing an instance among businesses: whose turn it is, and how many jobs each may start."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from splitter.jobs.job import Job
from splitter.jobs.messages import MAX_PRIORITY
from splitter.settings import BusinessLimit


class Turns:
    """Businesses are served in the order of their names, round and round, at each priority on its own."""

    def __init__(self) -> None:
        self.last_served = [""] * (MAX_PRIORITY + 1)

    def record(self, claimed: Iterable[Job]) -> None:
        """One claim may go round several times. It stopped at the last of the businesses that got the most."""
        counts = Counter((job.priority, job.business) for job in claimed)
        began_after = self.last_served.copy()
        for priority, business in sorted(
            counts, key=lambda line: (counts[line], line[1] <= began_after[line[0]], line)
        ):
            self.last_served[priority] = business


class BusinessLimits:
    """On slots and on starts a second, for this instance and across its task types."""

    def __init__(self, limits: Mapping[str, BusinessLimit], clock: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._running: Counter[str] = Counter()
        self._buckets = {name: _Bucket(limit.per_second, clock) for name, limit in limits.items() if limit.per_second}

    def allowances(self, at_most: int) -> dict[str, int]:
        """How many jobs each business with a limit may start now."""
        return {business: self._allowance(business, at_most) for business in self._limits}

    def started(self, business: str) -> None:
        if business in self._limits:
            self._running[business] += 1
        if bucket := self._buckets.get(business):
            bucket.take()

    def ended(self, business: str) -> bool:
        """Whether the business has a limit, which may now let another job start."""
        if business in self._limits:
            self._running[business] -= 1
        return business in self._limits

    def next_refill_s(self) -> float | None:
        """How soon a business that has used up its rate may start another job."""
        waits = [(1 - tokens) / bucket.rate for bucket in self._buckets.values() if (tokens := bucket.tokens()) < 1]
        return min(waits, default=None)

    def _allowance(self, business: str, most: int) -> int:
        if (slots := self._limits[business].slots) is not None:
            most = min(most, slots - self._running[business])
        if bucket := self._buckets.get(business):
            most = min(most, math.floor(bucket.tokens()))
        return max(most, 0)


class _Bucket:
    """Holds a second's worth of starts, or one if the rate is lower."""

    def __init__(self, rate: float, clock: Callable[[], float]) -> None:
        self.rate = rate
        self._clock = clock
        self._size = max(rate, 1)
        self._tokens, self._counted_at = self._size, clock()

    def tokens(self) -> float:
        return min(self._size, self._tokens + (self._clock() - self._counted_at) * self.rate)

    def take(self) -> None:
        self._tokens, self._counted_at = self.tokens() - 1, self._clock()
