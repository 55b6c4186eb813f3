"""Which businesses the relay sends to next, and how many parts at a time."""

import heapq
import math
import random
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice

FULL_PAUSE_S = 0.25  # the first; each refusal in a row doubles it
UNBOUND_PAUSE_S = 3  # or longer, if that keeps all businesses together to PROBES_A_SECOND
PROBES_A_SECOND = 100
MAX_PAUSE_S = 9  # a result must follow within 10 s of its queue being bound
RECOVERED_AFTER = 1000  # parts that a queue which was full has taken in a row
FORGET_S = 30


@dataclass(slots=True)
class _Pace:
    is_full: bool = False  # else it has no queue
    next_at: float = 0
    pause_s: float = 0
    taken: int = 0  # since the latest refusal


class Pacing:
    """A business that leaves a part untaken is paused, and then probed with one part.

    AMQP has no way to ask whether a binding exists, short of publishing. Once a full queue takes parts again, each
    round sends a quarter more than the last: a part that one queue refuses is copied again to any other that is bound.
    """

    def __init__(self) -> None:
        self._paces: dict[str, _Pace] = {}
        self._pause_ends: list[tuple[float, str]] = []  # a heap
        self._ready: set[str] = set()  # may have parts, and are not paused

    @property
    def next_at(self) -> float:
        """When a business may next be sent to."""
        if self._ready:
            return 0
        return self._pause_ends[0][0] if self._pause_ends else math.inf

    @property
    def paced(self) -> Collection[str]:
        return self._paces.keys()

    def is_full(self, business: str) -> bool:
        return business in self._paces and self._paces[business].is_full

    def add(self, businesses: Iterable[str], now: float) -> None:
        """These may have parts. One that is paused comes up anyway when its pause ends."""
        self._ready.update(name for name in businesses if name not in self._paces or self._paces[name].next_at <= now)

    def take_turns(self, most: int, now: float) -> dict[str, int]:
        """How many parts each of up to `most` businesses may be sent. They must be added again to get more."""
        while self._pause_ends and self._pause_ends[0][0] <= now:
            self.add([heapq.heappop(self._pause_ends)[1]], now)
        unpaced = list(self._ready.difference(self._paces))
        quotas = dict.fromkeys(random.sample(unpaced, min(most, len(unpaced))), most)  # so that none is always first
        for name in islice((name for name in self._ready if name in self._paces), most - len(quotas)):
            quotas[name] = min(1 + self._paces[name].taken // 4, most)
        self._ready.difference_update(quotas)
        return quotas

    def took(self, business: str, now: float) -> None:
        if pace := self._paces.get(business):
            pace.next_at, pace.pause_s, pace.taken = now, 0, pace.taken + 1
            self._ready.add(business)
            if not pace.is_full or pace.taken == RECOVERED_AFTER:
                del self._paces[business]

    def refused(self, business: str, now: float, *, is_full: bool) -> None:
        pace = self._paces.setdefault(business, _Pace())
        if is_full:
            pause_s = max(FULL_PAUSE_S, 2 * pace.pause_s)
        else:
            pause_s = max(UNBOUND_PAUSE_S, len(self._paces) // PROBES_A_SECOND)
        pace.is_full, pace.pause_s, pace.taken = is_full, min(pause_s, MAX_PAUSE_S), 0
        step = pace.pause_s / 8  # rounding down lets many businesses share a round
        pace.next_at = (now + pace.pause_s) // step * step
        heapq.heappush(self._pause_ends, (pace.next_at, business))
        self._ready.discard(business)

    def forget_idle(self, now: float) -> None:
        self._paces = {name: pace for name, pace in self._paces.items() if now < pace.next_at + FORGET_S}
