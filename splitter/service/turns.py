"""Whose turn it is among businesses of equal priority."""

from collections import Counter
from collections.abc import Iterable

from splitter.jobs.job import Job
from splitter.jobs.messages import MAX_PRIORITY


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
