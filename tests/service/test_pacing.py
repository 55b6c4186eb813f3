from itertools import pairwise

from splitter.service.pacing import MAX_PAUSE_S, UNBOUND_PAUSE_S, Pacing


def probes(pacing, seconds, is_full):
    """When each business is asked, while none takes anything."""
    times, now = {}, 100
    while (now := max(pacing.next_at, now)) < 100 + seconds:
        for name, quota in pacing.take_turns(256, now).items():
            assert quota == 1
            times.setdefault(name, []).append(now)
            pacing.refused(name, now, is_full=is_full)
    return times


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def test_many_businesses_with_no_queue_are_probed_as_seldom_as_the_promise_allows():
    for count, pause_s in (1, UNBOUND_PAUSE_S), (2000, MAX_PAUSE_S):
        pacing = Pacing()
        for name in range(count):
            pacing.refused(str(name), 100, is_full=False)
        times = probes(pacing, 40, is_full=False)
        assert len(times) == count and {gap for each in times.values() for gap in gaps(each[1:])} == {pause_s}


def test_a_full_queue_is_asked_soon_and_then_less_often():
    pacing = Pacing()
    pacing.refused("crm", 100, is_full=True)
    waits = gaps(probes(pacing, 60, is_full=True)["crm"])
    assert waits[0] == 0.5 and MAX_PAUSE_S - 1.2 < waits[-1] <= max(waits) <= MAX_PAUSE_S


def test_a_queue_that_was_full_gets_more_each_round_and_one_that_was_missing_all_at_once():
    pacing, quotas = Pacing(), []
    for name in "full", "missing":
        pacing.refused(name, 0, is_full=name == "full")
        pacing.took(name, 1)
    assert pacing.take_turns(256, 1) == {"full": 1, "missing": 256}
    pacing.add(["full"], 1)
    while pacing.is_full("full"):
        quotas.append(pacing.take_turns(256, 1)["full"])
        for _ in range(quotas[-1]):
            pacing.took("full", 1)
    assert quotas == sorted(quotas) and quotas[:5] == [1, 1, 1, 2, 2] and len(quotas) < 30


def test_probes_do_not_crowd_out_a_business_that_takes_its_results():
    pacing = Pacing()
    for name in range(1000):
        pacing.refused(str(name), 0, is_full=False)
    pacing.add(["crm"], 10)
    assert next(iter(pacing.take_turns(256, 10))) == "crm"
