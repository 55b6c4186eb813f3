"""Sharing an instance among businesses: whose turn it is, and how many jobs each may start."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from splitter.jobs.job import Job
from splitter.jobs.messages import MAX_PRIORITY
from splitter.settings import ANY_OTHER, BusinessLimit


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
        any_applies = any(limit.slots is not None or limit.per_second for limit in limits.values())
        self._limits = limits if any_applies else {}
        self._clock = clock
        self._running: Counter[str] = Counter()  # of the businesses that have any
        self._buckets: dict[str, _Bucket] = {}  # those that are not full

    def allowances(self, at_most: int) -> dict[str, int]:
        """How many jobs each business with a limit may start now. `*` is any other, which has used none of its own."""
        self._buckets = {name: bucket for name, bucket in self._buckets.items() if not bucket.is_full()}
        return {name: self._allowance(name, at_most) for name in (*self._limits, *self._running, *self._buckets)}

    def started(self, business: str) -> None:
        if limit := self._limit(business):
            self._running[business] += 1
            if limit.per_second:
                self._buckets.setdefault(business, _Bucket(limit.per_second, self._clock)).take()

    def ended(self, business: str) -> bool:
        """Whether the business has a limit, which may now let another job start."""
        if was_counted := business in self._running:
            self._running -= Counter([business])
        return was_counted

    def next_refill_s(self) -> float | None:
        """How soon a business that has used up its rate may start another job."""
        waits = [(1 - tokens) / bucket.rate for bucket in self._buckets.values() if (tokens := bucket.tokens()) < 1]
        return min(waits, default=None)

    def _limit(self, business: str) -> BusinessLimit | None:
        return self._limits.get(business, self._limits.get(ANY_OTHER))

    def _allowance(self, business: str, most: int) -> int:
        limit = self._limit(business) or BusinessLimit()
        if limit.slots is not None:
            most = min(most, limit.slots - self._running[business])
        if limit.per_second:
            bucket = self._buckets.get(business) or _Bucket(limit.per_second, self._clock)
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

    def is_full(self) -> bool:
        return self.tokens() == self._size

    def take(self) -> None:
        self._tokens, self._counted_at = self.tokens() - 1, self._clock()
