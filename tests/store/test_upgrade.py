"""What each release stored opens in this one, and its jobs are finished."""

import re
from pathlib import Path

import asyncpg
import pytest

DUMPS = sorted(Path(__file__).with_name("releases").glob("*.sql"))


def test_there_are_dumps_to_upgrade():
    assert {"1.0.0", "1.1.0"} <= {dump.stem for dump in DUMPS}


def restore(site, dump):
    """Whenever this runs, leases and retries are due, and callbacks are not yet overdue."""
    site.script(dump.read_text())
    site.sql("update jobs set due_at = now() + interval '1 h' * (status = 'suspended')::int where isfinite(due_at)")
    capacity = dict.fromkeys(["split", "quick", "one", "two"], 1)
    site.start(capacity=capacity, converter_url=site.web.converter_url, lease_s=2, retention_days=36500)


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_the_jobs_of_an_earlier_release_are_finished(site, puppets, dump):
    restore(site, dump)
    [(token,)] = site.sql("select replace(secret::text, '-', '') || to_hex(id) from jobs where job_id = 'suspended'")
    crm, deaf = site.business(), site.business("deaf")

    crm.publish("callback", {"token": token, "pages": ["Scanned."]})
    [conversion] = crm.until(lambda: site.web.conversions)
    crm.publish("callback", {"token": conversion.token, "text": "Asked again."})
    crm.submit("succeeded", "Done.", task_type="quick")
    crm.submit("failed", "Mended.")
    crm.submit("cancelled")
    crm.submit("placeholder")

    assert (deaf.texts("unsent"), deaf.outcome("unsent rejection")) == (["Never taken."], "invalid_request")
    assert (crm.outcome("cancelled"), crm.outcome("placeholder")) == ("cancelled", "cancelled")
    expected = {
        "wait": ["第一条 甲方供货。", "第二条 乙方付款。"],
        "wait for a table": ["| a | b |\n| 1 | 2 |"],
        "running": ["Was running."],
        "suspended": ["Scanned."],
        "retry_wait": ["Asked again."],
        "succeeded": ["Done."],
        "failed": ["Mended."],
    }
    assert {job: crm.texts(job) for job in expected} == expected
    assert (crm.result("wait")["metadata"], crm.parts["wait"][0].properties.correlation_id) == ({"n": "二"}, "7")
    assert [crm.result(job)["revision"] for job in ("succeeded", "failed")] == [1, 2]


@pytest.mark.parametrize("dump", DUMPS[1:], ids=lambda dump: dump.stem)
def test_its_steps_and_batches_go_on_where_they_were(site, puppets, dump):
    restore(site, dump)
    crm = site.business()
    crm.publish("callback", {"token": re.match(r"-- Token: (\S+)", dump.read_text())[1], "verdict": "yes"})
    [resumed] = puppets.runs("asking")
    assert (resumed["state"], resumed["answer"]) == ("kept", {"verdict": "yes"})

    result = crm.result("step 3")
    assert puppets.runs("step 3", "two")[0]["output"] == "first"
    assert [(chunk["extra"], chunk["locations"][0]["lines"]) for chunk in result["chunks"]] == [
        ({"marked": True}, [line, line]) for line in (1, 2)
    ]
    assert ([node["number"] for node in result["outline"]], result["removed"]) == (["第一条", "第二条"], ["0" * 32])

    assert [failure["job_id"] for failure in crm.result("batch")["output"]["failures"]] == ["batch/b"]
    assert (crm.texts("batch/a"), crm.texts("later")) == (["First."], ["In time."])


async def test_before_the_migration_jobs_are_listed_and_other_commands_say_what_to_do(database_url, command):
    connection = await asyncpg.connect(database_url)
    await connection.execute(DUMPS[0].read_text())
    await connection.close()
    assert [job["job_id"] for job in (await command("jobs", "list", "--json", "--status", "failed")).json] == ["failed"]
    assert "`splitter serve` makes or migrates" in (await command("jobs", "show", "crm", "failed")).refusal
