"""Instances that die, stall or stop, and servers that go away."""

import json
import signal

import psutil
import pytest

from tests.support.waiting import until


def hold(site, crm, name, **fields):
    crm.submit(name, site.web.serve(f"/{name}", hold=True), **fields)
    until(lambda: f"/{name}" in site.web.downloading, what=f"{name} to start")


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def until_database_time(site, seconds):
    """Leases run on the database's clock, so that is the one to watch."""
    [(moment,)] = site.sql("select now() + make_interval(secs => $1)", seconds)
    until(lambda: site.sql("select where now() > $1", moment))


def test_crash_between_ack_and_commit(site):
    first, crm = site.start(), site.business()
    site.sql("create function stall() returns trigger language plpgsql as 'begin perform pg_sleep(600); end'")
    site.sql("create trigger stall before insert on requests execute function stall()")
    crm.submit("a")
    stalled = "select pid from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()"
    [(backend,)] = until(lambda: site.sql(stalled))
    first.kill()
    site.sql("select pg_terminate_backend($1)", backend)
    site.sql("drop trigger stall on requests")
    assert site.statuses() == {}
    site.start()
    assert crm.outcome("a") == "succeeded"


def test_crash_mid_run(site):
    first, crm = site.start(lease_s=2), site.business()
    hold(site, crm, "again")
    hold(site, crm, "spent", max_retries=0)
    workers = first.workers()
    first.process.kill()
    until(lambda: all(map(gone, workers)), what="the workers to die with their instance")
    site.web.release()
    site.start()
    assert (crm.outcome("again"), crm.result("again")["attempts"], crm.outcome("spent")) == (
        "succeeded",
        2,
        "worker_crashed",
    )


def test_boot_steals_a_peers_jobs(site):
    site.start(lease_s=3)
    crm = site.business()
    hold(site, crm, "a", max_retries=0)
    site.start()
    until_database_time(site, 4)
    site.web.release()
    assert crm.outcome("a") == "succeeded" and len(site.web.requests) == 1


def test_a_stalled_instance_finishes_late(site):
    first, crm = site.start(lease_s=2), site.business()
    hold(site, crm, "a")
    first.process.send_signal(signal.SIGSTOP)  # its worker goes on
    site.web.release()
    until(lambda: not site.web.downloading)
    site.web.serve("/a", "The second run.", hold=True)
    site.start()
    until(lambda: site.web.downloading, what="the peer to take over")
    first.process.send_signal(signal.SIGCONT)
    assert first.stop() == 0 and site.statuses() == {"a": "running"}
    site.web.release()
    assert [text.strip() for text in crm.texts("a")] == ["The second run."]


def test_a_deploy_burns_retries(site):
    first, crm = site.start(capacity={"split": 2}, drain_s=600), site.business()
    hold(site, crm, "finishes")
    hold(site, crm, "handed-back", max_retries=0)
    crm.submit("not started")
    site.until_stored(3)
    first.signal(signal.SIGTERM)
    until(lambda: not first.ready())
    site.web.release("/finishes")
    assert crm.outcome("finishes") == "succeeded"
    assert first.stop() == 0  # a second signal
    assert site.statuses() == {"finishes": "succeeded", "handed-back": "wait", "not started": "wait"}
    assert not site.sql("select from outbox union all select from instances")
    site.web.release()
    site.start()
    assert (crm.outcome("handed-back"), crm.result("handed-back")["attempts"]) == ("succeeded", 1)


def test_a_background_loop_dies(site):
    service, crm = site.start(), site.business()
    site.sql("alter table requests rename to hidden")
    crm.submit("a")
    until(lambda: not service.request("/healthz").json()["loops"]["intake"], what="health to show the dead loop")
    site.sql("alter table hidden rename to requests")
    assert crm.outcome("a") == "succeeded"
    assert service.metric("splitter_loop_restarts_total", loop="intake") > 0
    until(lambda: service.request("/healthz").status == 200)


def test_database_down_at_intake(site, own_postgres):
    service, crm = site.start(), site.business()
    hold(site, crm, "large", max_retries=0)
    site.web.serve("/large", "Some words. " * 200_000, hold=True)
    own_postgres.kill()
    site.web.release()
    jobs = [crm.submit(str(n)) for n in range(20)]
    until(lambda: not service.ready() and not crm.depth("jobs"))
    assert service.request("/healthz").status == service.request("/metrics").status == 200
    own_postgres.start()
    assert {crm.outcome(job) for job in [*jobs, "large"]} == {"succeeded"} and crm.depth("dead") == 0
    assert "submitted again" not in site.log.read_text()


def test_a_database_outage_outlasts_every_lease(site, own_postgres):
    slow, crm = site.start(lease_s=4), site.business()
    hold(site, crm, "a", max_retries=0)
    peer = site.start()
    until_database_time(site, 4)  # the grace that the peer got at boot is over
    slow.process.send_signal(signal.SIGSTOP)  # so that the peer is back first
    own_postgres.kill()
    until(lambda: not peer.ready())
    own_postgres.start()
    site.sql("update jobs set due_at = now() - interval '1 h'")
    until(peer.ready)
    until_database_time(site, 1)
    slow.process.send_signal(signal.SIGCONT)
    site.web.release()
    assert crm.outcome("a") == "succeeded"


def test_instances_boot_together_before_their_database_and_can_be_stopped_meanwhile(site, own_postgres):
    own_postgres.kill()
    stopped, *services = [site.start(wait=False) for _ in range(3)]
    until(lambda: site.log.read_text().count("waiting for the database") == 3, 60)
    assert stopped.stop() == 0
    own_postgres.start()
    until(lambda: all(service.ready() for service in services))
    assert "Error" not in site.log.read_text()


def test_an_instance_outlives_the_broker(site, own_rabbitmq):
    service, crm = site.start(), site.business()
    hold(site, crm, "during", max_retries=0)
    own_rabbitmq.kill()
    site.web.release()
    until(lambda: not service.ready())
    own_rabbitmq.start()
    until(service.ready)
    crm.connect()
    crm.listen()
    assert (crm.outcome("during"), crm.outcome(crm.submit("after"))) == ("succeeded", "succeeded")


@pytest.mark.parametrize(("name", "value"), [("capacity", "five"), ("rules_dir", "bad"), ("http_port", "taken")])
def test_a_bad_setting_stops_the_boot_with_no_traceback(site, tmp_path, name, value):
    (tmp_path / "ours.toml").write_text("max_sise = 5")
    site.configure(**{name: {"bad": str(tmp_path), "taken": site.web.url.rpartition(":")[2]}.get(value, value)})
    done = site.command("serve")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert ("ours.toml" if name == "rules_dir" else f"SPLITTER_{name.upper()}") in done.stderr


def test_the_finishing_commit_outlasts_the_lease(site):
    site.start(lease_s=3)
    site.start(capacity={"split": 0, "other": 1})  # which would reap it
    crm = site.business()
    hold(site, crm, "a", max_retries=0)
    # Only the move is held up, and no statement of the peer's.
    site.sql("create function refuse() returns trigger language plpgsql as 'begin raise lock_not_available; end'")
    only_success = "for each row when (new.status = 'succeeded')"
    site.sql(f"create trigger refuse before update on jobs {only_success} execute function refuse()")
    site.web.release()
    until_database_time(site, 7)
    site.sql("drop trigger refuse on jobs")
    assert crm.outcome("a") == "succeeded" and len(site.web.requests) == 1


def test_a_stored_job_cannot_be_decoded(site):
    first, crm = site.start(capacity={"split": 0, "other": 1}), site.business()
    names = [crm.submit(name) for name in ("before", "garbage", "no plan", "later", "after")]
    site.until_stored(5)
    first.kill()
    stored = json.loads(site.sql("select terms from requests")[0][0]) | {"max_retries": 0}
    change = "update requests set terms = $1 from jobs where id = job and job_id = $2"
    for name, terms in {"garbage": [], "no plan": stored | {"plan": 7}, "later": stored | {"new": 1}}.items():
        site.sql(change, json.dumps(terms).encode(), name)
    site.start(capacity={"split": 5})
    assert [crm.outcome(name) for name in names] == ["succeeded", "internal", "internal", "succeeded", "succeeded"]
