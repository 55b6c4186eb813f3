"""`splitter dev` and the demo, run as a person runs them."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import urllib3

from splitter.dev import folders, running
from splitter.dev.ports import free_port, is_free
from tests.support.waiting import has_ended, until

SPLITTER = [sys.executable, "-m", "splitter"]
DEMO = [sys.executable, Path(__file__).parents[2] / "scripts/support/demo.py"]


@pytest.fixture(autouse=True)
def dev_folder(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SPLITTER_")]:
        monkeypatch.delenv(name)
    with folders.temporary() as folder:
        monkeypatch.setenv("SPLITTER_DEV_DIR", str(folder))
        monkeypatch.setenv("SPLITTER_HTTP_PORT", str(free_port()))
        yield folder


@contextmanager
def started(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def ready(dev):
    until(lambda: running.find() or dev.poll() is not None, 150, "`splitter dev` to start")
    assert dev.poll() is None
    return running.find()


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.timeout(400)  # it starts everything twice, and may be the test that installs the servers
def test_dev_serves_until_stopped_and_keeps_its_jobs_for_the_next_run(tmp_path):
    (tmp_path / "note.txt").write_text("One short note.")
    with started([*SPLITTER, "dev"]) as dev:
        urls = ready(dev)
        assert "One short note." in run(*DEMO, tmp_path / "note.txt").stdout
        second = run(*SPLITTER, "dev")
        assert (second.returncode, "another `splitter dev` is running" in second.stderr) == (1, True)
        children = family(dev)
        dev.send_signal(signal.SIGINT)
        printed, _ = dev.communicate()
    assert dev.returncode == 0
    assert all(value in printed for value in urls)
    until(lambda: all(map(has_ended, children)), what="the servers to end")
    assert running.find() is None

    with started([*SPLITTER, "dev"]) as dev:
        assert ready(dev) == urls
        [job] = json.loads(run(*SPLITTER, "jobs", "list", "--json").stdout)
        assert job["status"] == "succeeded"
        signed_in = {"Authorization": f"Bearer {urls.admin_token}"}
        assert urllib3.request("GET", f"{urls.http_url}/api/jobs", headers=signed_in).status == 200
        children = family(dev)
        dev.kill()
    until(lambda: all(map(has_ended, children)), what="the orphans to end")
    assert running.find() is None


def test_the_port_is_held_during_the_start_and_sigterm_then_leaves_nothing_running(dev_folder):
    with started([*SPLITTER, "dev"]) as dev:
        until((dev_folder / "rabbitmq/server.log").exists, 150, "RabbitMQ to begin its start")
        assert not is_free(int(os.environ["SPLITTER_HTTP_PORT"]))
        children = family(dev)
        dev.terminate()
        assert dev.wait() == 0
    until(lambda: all(map(has_ended, children)), what="the servers to end")


def test_a_taken_port_is_named_with_no_traceback(web, monkeypatch):
    port = web.url.rpartition(":")[2]
    monkeypatch.setenv("SPLITTER_HTTP_PORT", port)
    done = run(*SPLITTER, "dev")
    assert done.returncode == 1
    assert done.stderr.endswith(f"splitter: SPLITTER_HTTP_PORT: {port} is not a free port\n")


def test_the_demo_alone_prints_the_samples_chunks_and_leaves_nothing_running():
    with started(DEMO) as demo:
        printed = demo.stdout.readline()  # the servers are still up, or only beginning to stop
        children = family(demo)
        printed += demo.stdout.read()
        assert demo.wait() == 0
    assert "Article 2. Fees." in printed and "第三条" in printed
    assert "addendum.docx" in printed and "Article 2. Insurance." in printed
    assert children
    until(lambda: all(map(has_ended, children)), what="the servers to end")
