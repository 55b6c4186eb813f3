from collections import Counter

from tests.support.waiting import until


def held(site, name):
    return site.web.serve(f"/{name}", hold=True)


def order(site):
    return [request.path[1:] for request in site.web.requests]


def test_jobs_are_acked_at_once_and_admitted_by_priority_as_slots_free(site):
    service, crm = site.start(capacity={"split": 1, "bulk": 2}), site.business()
    for name in "gate", "bulk 1", "bulk 2", "bulk 3":
        crm.submit(name, held(site, name), task_type="split" if name == "gate" else "bulk")
    until(lambda: len(site.web.downloading) == 3)
    for name, priority in {"d": 0, "b": 5, "a": 9, "c": 5}.items():
        crm.submit(name, site.web.serve(f"/{name}"), priority=priority)
    site.until_stored(8)
    assert Counter(site.statuses().values()) == {"running": 3, "wait": 5}
    assert service.metric("splitter_slots_in_use", task_type="bulk") == 2
    assert service.metric("splitter_jobs", task_type="split", status="wait") == 4
    site.web.release("/gate")
    crm.result("d")
    assert order(site)[3:] == ["a", "b", "c", "d"]
    assert service.metric("splitter_jobs_finished_total", task_type="split", status="succeeded") == 5
    service.kill()
    crm.until(lambda: not crm.channel.queue_declare(f"{site.namespace}.jobs", passive=True).method.consumer_count)
    assert crm.depth("jobs") == 0


def test_boot_recovery_fills_every_slot_with_no_new_message(site, tmp_path):
    first, crm = site.start(capacity={"split": 0, "other": 1}), site.business()
    jobs = [crm.submit(name, held(site, name)) for name in "abcde"]
    site.until_stored(5)
    first.kill()
    # The poll would find these jobs too, and hide a boot that does not.
    (tmp_path / "sitecustomize.py").write_text("from splitter.service import admission; admission.POLL_S = 3600")
    site.environment["PYTHONPATH"] = str(tmp_path)
    site.start(capacity={"split": 3})
    until(lambda: len(site.web.downloading) == 3)
    site.web.release()
    assert {crm.outcome(job) for job in jobs} == {"succeeded"}


def test_claimed_jobs_wait_for_a_process_off_the_clock(site):
    service, crm = site.start(capacity={"split": 3}, processes=1), site.business()
    crm.submit("slow", held(site, "slow"), timeout_s=2, max_retries=0)
    until(lambda: site.web.downloading)
    crm.submit("quick", timeout_s=1.5, max_retries=0)
    site.until_status("quick", "running")
    assert [" ".join(worker.cmdline()).strip() for worker in service.workers()] == ["splitter worker split"]
    assert (crm.outcome("slow"), crm.outcome("quick")) == ("timeout", "succeeded")


def test_a_flood_takes_turns_with_a_small_business(site):
    site.start(capacity={"split": 1})
    flood, small = site.business("flood"), site.business("small")
    flood.submit("gate", held(site, "gate"))
    until(lambda: site.web.downloading)
    for business, names in (flood, "12345"), (small, "ab"):
        for name in names:
            business.submit(name, site.web.serve(f"/{name}"))
    site.until_stored(8)
    site.web.release()
    flood.result("5")
    assert "".join(order(site)[1:]) == "a1b2345"


def test_a_business_is_held_to_its_slots_across_task_types(site):
    site.start(capacity={"split": 2, "bulk": 2}, business_limits={"flood": {"slots": 1, "per_second": 5}})
    flood, small = site.business("flood"), site.business("small")
    jobs = [flood.submit(str(n), held(site, n), task_type=["split", "bulk"][n % 2], priority=9) for n in range(8)]
    assert small.outcome(small.submit("small", priority=0)) == "succeeded"
    assert Counter(site.statuses().values()) == {"running": 1, "wait": 7, "succeeded": 1}
    site.web.release()
    assert {flood.outcome(job) for job in jobs} == {"succeeded"}


def test_aging_and_retention_run_by_themselves(site):
    site.start(capacity={"split": 1, "parked": 0}, aging_s=0.2, retention_days=0)
    crm, deaf = site.business(), site.business("deaf", listen=False)
    deaf.submit("unsent")
    crm.submit("old", task_type="parked", priority=0)
    crm.result(crm.submit("sent"))
    until(lambda: site.statuses() == {"unsent": "succeeded", "old": "wait"})
    until(lambda: site.sql("select from jobs where priority = 9"))
