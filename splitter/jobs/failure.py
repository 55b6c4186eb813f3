"""Why an attempt failed, and whether and when another follows."""

import random
from dataclasses import dataclass

MAX_CODE_LENGTH = 64
MAX_MESSAGE_LENGTH = 2000
MAX_BACK_OFF_S = 300
MAX_RETRY_AFTER_S = 3600  # a server may ask for more patience than our own back-off has, but not for days

# How often a fault that may pass is retried, unless the job says. Fifteen retries outlast a 40-minute outage.
RETRIES = 3
OUTAGE_RETRIES = 15
OUTAGES = ("source_unavailable", "converter_unavailable", "embedder_unavailable")
PASSING_CODES = (*OUTAGES, "timeout", "worker_crashed", "callback_timeout", "internal")  # of those that we raise


@dataclass(slots=True)
class Failure:
    code: str
    message: str
    retry: bool = False  # the fault may pass
    retry_after_s: float | None = None  # the wait that the other side asked for

    def __post_init__(self) -> None:
        self.code = _storable(self.code, MAX_CODE_LENGTH)
        self.message = _storable(self.message, MAX_MESSAGE_LENGTH)


def _storable(said: object, length: int) -> str:
    """A handler may say anything, and PostgreSQL stores neither NUL nor a lone surrogate."""
    return str(said)[:length].replace("\0", " ").encode(errors="replace").decode()


def back_off(earlier_tries: int, retry_after_s: float | None = None) -> float:
    """About 1, 2, 4 ... seconds. The jitter keeps jobs that failed together from returning together."""
    own: float = min(2 ** min(earlier_tries, 16) * random.uniform(0.8, 1.2), MAX_BACK_OFF_S)
    return max(own, min(retry_after_s or 0, MAX_RETRY_AFTER_S))
