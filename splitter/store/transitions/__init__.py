"""Every change of a stored job's status. Nothing outside this folder writes one."""

from splitter.store.transitions.batch_files import start_files
from splitter.store.transitions.claims import Claim, FreeSlots, Turnover, turn_over
from splitter.store.transitions.moves import apply
from splitter.store.transitions.returns import (
    hasten,
    hold_answer,
    release_unknown,
    replace,
    resume,
    revive,
    wake_retries,
)
from splitter.store.transitions.withdrawal import withdraw

__all__ = [
    "Claim",
    "FreeSlots",
    "Turnover",
    "apply",  # from a live status, to where `jobs/states.py` has decided
    "hasten",  # from a live status to `wait`, for an operator
    "hold_answer",  # readies the way from `running` through `suspended` to `wait`, for a callback that came early
    "release_unknown",  # from `running` to `wait`, after a claim whose answer was lost
    "replace",  # from `failed` to `wait` or `retry_wait`, or from a placeholder to `cancelled`, for a submit
    "resume",  # from a live status to `wait`, for a callback
    "revive",  # from `failed` or `cancelled` to `wait`, for an operator
    "start_files",  # into `wait`, for a batch: new jobs, and those of its own that had failed or were cancelled
    "turn_over",  # `apply`, and from `wait` to `running`, in one commit
    "wake_retries",  # from `retry_wait` to `wait`, when it is due
    "withdraw",  # from `succeeded` to `failed`, when the broker cannot take the result
]
