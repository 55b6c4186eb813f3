"""Records this release's dump for test_upgrade.py: `scripts/test tests/store/releases/record.py`.

Run it for a release that changes what is stored, and never again for that release.
"""

import subprocess
from pathlib import Path

from splitter import __version__
from splitter.dev import postgres, programs
from tests.support.business import inline
from tests.support.samples import IMAGE
from tests.support.servers import run
from tests.support.store import Store
from tests.support.waiting import until
from tests.support.web import CONVERTER, Reply

ARTICLES = "第一条 甲方供货。\n第二条 乙方付款。"


def test_record(site, puppets):
    service = site.start(capacity={"split": 0, "quick": 1, "one": 1, "two": 0}, converter_url=site.web.converter_url)
    crm, deaf = site.business(), site.business("deaf", listen=False)
    for name, text in {"succeeded": "Done.", "failed": " "}.items():
        crm.result(crm.submit(name, text, task_type="quick"))
    site.web.script(CONVERTER, Reply(429, {"Retry-After": "3600"}))
    for status in "retry_wait", "suspended":
        site.until_status(crm.submit(status, inline(IMAGE), task_type="quick"), status)
    crm.submit("running", "Was running.")
    crm.submit("wait", ARTICLES, {"correlation_id": "7"}, rule="legal", metadata={"n": "二"}, include_text=True)
    crm.submit("wait for a table", inline(b"a,b\n1,2\n", "a.csv"))
    token = submit_steps_and_a_batch(site, crm, puppets)
    crm.cancel(crm.submit("cancelled"))
    crm.cancel("placeholder")
    deaf.submit("unsent", "Never taken.", task_type="quick")
    deaf.submit("unsent rejection", priority=99)
    site.until_status("unsent", "succeeded")
    until(
        lambda: len(site.sql("select from outbox")) == len(site.sql("select from outbox where business = 'deaf'")) == 2
    )
    assert service.stop() == 0
    run(claim_one(site.database_url))
    assert len(set(site.statuses().values())) == 7
    site.sql("drop function note_move cascade")
    Path(__file__).with_name(f"{__version__}.sql").write_text(f"-- Token: {token}\n{dump(site.database_url)}")


def submit_steps_and_a_batch(site, crm, puppets):
    """Gives the token that a handler has handed out."""
    marks = {"task_type": "one", "input": [{"extra": {"marked": True}, "return": "first"}]}
    options = {"outline": True, "locations": True, "previous": ["0" * 32]}
    crm.submit("step 3", ARTICLES, task_type="quick", rule="legal", options=options, then=[marks, {"task_type": "two"}])
    site.until_status(crm.submit("asking", None, task_type="one", input=[{"suspend": ["kept"]}, {}]), "suspended")
    items = [{"name": "a", "text": "First."}, {"name": "b", "text": " "}]
    crm.submit("batch", {"items": items}, task_type="quick", then=[{"task_type": "two"}])
    site.until_status("batch/b", "failed")
    until(lambda: len(site.sql("select from jobs where task_type = 'two'")) == 2)
    site.until_status(crm.submit("later", "In time.", run_at="2100-01-01T00:00:00Z"), "retry_wait")
    return puppets.runs("asking")[0]["token"]


async def claim_one(database_url):
    async with Store(database_url) as store:
        await store.sql("update jobs set instance = 'earlier' where instance is not null")
        await store.sql("update failures set instance = 'earlier'")
        await store.sql("update history set instance = 'earlier' where instance is not null")
        await store.claim(instance="earlier")


def dump(database_url):
    """As plain statements that any supported server takes: without comments, and pg_dump's own session settings."""
    program = programs.install(postgres.SPECS) / "bin/pg_dump"
    flags = ["--column-inserts", "--no-owner", "--no-privileges", "--exclude-table=forbidden_moves"]
    lines = subprocess.run(
        [program, *flags, database_url], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\", "SET ")))
