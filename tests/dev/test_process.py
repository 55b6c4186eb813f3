import signal
import subprocess
import sys

import psutil
import pytest

from splitter.dev import process
from splitter.dev.process import DevError, Process
from tests.support.waiting import has_ended, until

PARENT = """
from splitter.dev.process import Process
child = Process(["sh", "-c", "sleep 600 & echo started; wait"])
child.wait()
"""


def test_nothing_outlives_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        until(lambda: len(psutil.Process(parent.pid).children()) == 2, what="the child and its watchdog")
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(family) == 3
    until(lambda: all(map(has_ended, family)), what="the orphans to end")


def test_a_program_that_ignores_the_request_to_stop_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "STOP_S", 0.05)
    log = tmp_path / "log"
    child = Process(["sh", "-c", "trap '' TERM; echo started; sleep 600"], log)
    child.wait_until(log.read_text, "the child")
    child.stop()
    assert child.wait() == -signal.SIGKILL


def test_a_program_that_is_never_ready_is_killed(monkeypatch):
    monkeypatch.setattr(process, "START_S", 0)
    child = Process(["sleep", "600"])
    with pytest.raises(DevError, match="the child was not ready"):
        child.wait_until(lambda: False, "the child")
    assert not child.running


def test_a_program_that_exits_early_is_reported_with_its_log(tmp_path):
    child = Process(["sh", "-c", "echo disk full >&2; exit 3"], tmp_path / "log")
    with pytest.raises(DevError, match=r"(?s)the child exited with status 3.*disk full"):
        child.wait_until(lambda: False, "the child")
