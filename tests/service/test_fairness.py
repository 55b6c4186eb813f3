import pytest

from splitter.service.fairness import BusinessLimits
from splitter.settings import BusinessLimit


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def start_all(limits):
    count = limits.allowances(100)["crm"]
    for _ in range(count):
        limits.started("crm")
    return count


def test_slots_come_back_as_jobs_end():
    limits = BusinessLimits({"crm": BusinessLimit(slots=2)})
    assert (start_all(limits), start_all(limits), limits.next_refill_s()) == (2, 0, None)
    limits.ended("crm")
    assert start_all(limits) == 1


def test_a_burst_is_at_most_a_seconds_worth():
    clock = Clock()
    limits = BusinessLimits({"crm": BusinessLimit(per_second=4)}, clock)
    clock.now = 3600
    assert (start_all(limits), limits.next_refill_s()) == (4, 0.25)
    clock.now += 0.5
    assert start_all(limits) == 2


def test_a_rate_below_one_a_second_still_lets_jobs_start():
    clock = Clock()
    limits = BusinessLimits({"crm": BusinessLimit(per_second=0.1)}, clock)
    assert (start_all(limits), limits.next_refill_s()) == (1, pytest.approx(10))
    clock.now = 10.01
    assert start_all(limits) == 1
