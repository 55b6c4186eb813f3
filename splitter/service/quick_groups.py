"""Quick jobs travel together, since waking a process, or a commit, costs more than any of them.

Those of one claim go to one worker as a group, and the next commit waits a moment for them. If a group crashes or is
slow, nobody knows whose fault that is: its jobs are handed back at no cost, and then run alone.
"""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from splitter.handlers.base import Handler
from splitter.jobs.job import UNREADABLE_SPEC
from splitter.store.transitions import Claim

GROUP_TIMEOUT_S = 2
COMMIT_DELAY_S = 0.02


class QuickGroups:
    def __init__(self, handlers: Mapping[str, Handler]) -> None:
        self._handlers = handlers
        self._under_way: set[asyncio.Task[None]] = set()

    def divide(self, claims: Iterable[Claim]) -> Iterator[tuple[list[Claim], bool]]:
        """Each group, and whether it is quick. A job that is not quick is a group of one."""
        for are_quick, neighbours in groupby(claims, self._is_quick):
            if are_quick:
                yield list(neighbours), True
            else:
                yield from (([claim], False) for claim in neighbours)

    def watch(self, group: asyncio.Task[None]) -> None:
        self._under_way.add(group)
        group.add_done_callback(self._under_way.discard)

    async def let_finish(self) -> None:
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=COMMIT_DELAY_S)

    def _is_quick(self, claim: Claim) -> bool:
        job, payload = claim.job, claim.payload
        if job.run > 1 or payload is None or job.spec is UNREADABLE_SPEC:
            return False
        try:
            return self._handlers[job.task_type].is_quick(job.spec, payload.source)
        except Exception:  # whatever is wrong with the stored job, it must fail alone
            return False


def timeout_of(group: Sequence[Claim]) -> float:
    shortest_s = min(claim.job.spec.timeout_s for claim in group)
    return shortest_s if len(group) == 1 else min(shortest_s, GROUP_TIMEOUT_S)
