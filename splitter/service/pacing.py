"""How often, and how many parts at a time, the relay sends to a business that has not been taking them."""

import math
from dataclasses import dataclass

FIRST_PAUSE_S = 0.25
MAX_PAUSE_S = 7.5  # a result must follow within 10 s of its queue being bound
FORGET_S = 30


@dataclass(slots=True)
class Pace:
    """Pauses double while a business takes nothing. Once it does, each round sends a quarter more than the last.

    Going carefully matters, since a part that one queue refuses is copied again to any other that is bound.
    """

    is_full: bool = False  # else it has no queue
    next_at: float = 0
    _pause_s: float = FIRST_PAUSE_S
    _taken: int = 0  # since the latest refusal

    @property
    def window(self) -> int:
        return 1 + self._taken // 4

    def took(self, now: float) -> None:
        self._taken += 1
        self.next_at = min(self.next_at, now)
        self._pause_s = FIRST_PAUSE_S

    def refused(self, now: float, *, is_full: bool) -> None:
        step = self._pause_s / 8  # rounding lets many businesses share a round
        self.is_full, self.next_at = is_full, math.ceil((now + self._pause_s) / step) * step
        self._taken, self._pause_s = 0, min(2 * self._pause_s, MAX_PAUSE_S)

    def has_lapsed(self, now: float) -> bool:
        return now > self.next_at + FORGET_S
