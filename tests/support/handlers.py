"""Handlers for a site's instances."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.waiting import until


def install(site, folder, **handlers):
    """Each handler is `module:name`, of a module in the folder."""
    (about := folder / "handlers-1.dist-info").mkdir(exist_ok=True)
    (about / "METADATA").write_text("Name: handlers\nVersion: 1\n")
    lines = [f"{task_type} = {function}" for task_type, function in handlers.items()]
    (about / "entry_points.txt").write_text("\n".join(["[splitter.handlers]", *lines]))
    site.environment["PYTHONPATH"] = str(folder)


class Puppets:
    """The task types `one` and `two` run puppet.py."""

    def __init__(self, folder):
        self._folder = folder

    def runs(self, job_id, task_type="one", at_least=1):
        """What each run saw."""
        path = self._folder / f"{job_id}.{task_type}"
        until(lambda: path.exists() and path.read_text().count("\n") >= at_least, 30, f"run {at_least} of {job_id}")
        return [json.loads(line) for line in path.read_text().splitlines()]

    def release(self, name):
        (self._folder / name).touch()


@pytest.fixture
def puppets(site, tmp_path):
    shutil.copy(Path(__file__).with_name("puppet.py"), tmp_path)
    install(site, tmp_path, one="puppet:puppet", two="puppet:puppet")
    site.environment["PUPPET_FOLDER"] = str(tmp_path)
    site.configure(capacity={"split": 1, "one": 1, "two": 1})
    return Puppets(tmp_path)
