"""An operator at a terminal, and jobs in every status to look at."""

import asyncio
import json
from typing import NamedTuple

import pytest

from splitter import cli
from splitter.jobs import states
from splitter.jobs.failure import Failure
from splitter.store import cancels, transitions
from tests.support.store import new_job, success


class Output(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line of a command that failed."""
        assert self.status == 1
        [line] = self.err.splitlines()
        return line


@pytest.fixture
def command(database_url, monkeypatch, capsys):
    """Runs `splitter` on the test's database. In this process, as a new one would spend a second on imports."""
    monkeypatch.setenv("SPLITTER_DATABASE_URL", database_url)

    def call(main, arguments):
        try:
            return main(arguments)
        except SystemExit as refusal:  # argparse's
            return refusal.code

    async def run(*arguments, main=cli.main):
        status = await asyncio.to_thread(call, main, list(map(str, arguments)))
        return Output(status, *capsys.readouterr())

    return run


async def add_one_of_each(store):
    """Jobs of `crm` that are named for their status, and `expired` and `placeholder`. No deadline but one is near."""
    unavailable = Failure("source_unavailable", "the server answered 503", retry=True, retry_after_s=3600)
    await transitions.apply(store, [success(await store.running("succeeded"))])
    await transitions.apply(store, [states.fail(await store.running("failed", max_retries=0), unavailable)])
    await transitions.apply(store, [states.cancel(await store.running("cancelled"))])
    await transitions.apply(store, [states.fail(await store.running("retry_wait"), unavailable)])
    await transitions.apply(store, [states.suspend(await store.running("suspended"), 3600)])
    for job_id, lease_s in ("running", 3600), ("expired", -5):
        await store.add(new_job(job_id))
        await store.claim(lease_s=lease_s)
    await store.add(new_job("wait"))
    await cancels.cancel_now_or_on_arrival(store, [("crm", "placeholder")])
