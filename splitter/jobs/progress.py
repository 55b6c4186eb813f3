"""Progress notes."""

from enum import StrEnum

import orjson


class Stage(StrEnum):
    QUEUED = "queued"
    FETCHING = "fetching"
    READING = "reading"
    SUSPENDED = "suspended"
    SPLITTING = "splitting"


_PERCENTS = {
    Stage.QUEUED: (0, 0),
    Stage.FETCHING: (0, 20),
    Stage.READING: (20, 50),
    Stage.SUSPENDED: (50, 50),
    Stage.SPLITTING: (50, 100),
}


def percent_of(stage: Stage, share: float = 0) -> int:
    """How far a split is, when `share` of this stage is done."""
    low, high = _PERCENTS[stage]
    return low + int((high - low) * min(max(share, 0), 1))


def encode_note(business: str, job_id: str, attempt: int, stage: str, percent: int) -> bytes:
    note = {"business": business, "job_id": job_id, "attempt": attempt, "stage": stage, "percent": percent}
    return orjson.dumps({"type": "progress"} | note)
