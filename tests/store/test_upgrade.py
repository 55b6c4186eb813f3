"""What each release stored opens in this one, and its jobs are finished."""

from pathlib import Path

import asyncpg
import pytest

DUMPS = sorted(Path(__file__).with_name("releases").glob("*.sql"))


def test_there_is_a_dump_to_upgrade():
    assert "1.0.0.sql" in [dump.name for dump in DUMPS]


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_the_jobs_of_an_earlier_release_are_finished(site, dump):
    site.script(dump.read_text())
    # Whenever this runs, the lease and the retry are due, and the callback is not yet overdue.
    site.sql("update jobs set due_at = now() + interval '1 h' * (status = 'suspended')::int where due_at is not null")
    [(token,)] = site.sql("select replace(secret::text, '-', '') || to_hex(id) from jobs where status = 'suspended'")
    site.configure(capacity={"split": 1, "quick": 1}, converter_url=site.web.converter_url)
    site.start(lease_s=2, retention_days=36500)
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


async def test_before_the_migration_jobs_are_listed_and_other_commands_say_what_to_do(database_url, command):
    connection = await asyncpg.connect(database_url)
    await connection.execute(DUMPS[0].read_text())
    await connection.close()
    assert [job["job_id"] for job in (await command("jobs", "list", "--json", "--status", "failed")).json] == ["failed"]
    assert "`splitter serve` makes or migrates" in (await command("jobs", "show", "crm", "failed")).refusal
