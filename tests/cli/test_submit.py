import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from splitter import cli
from splitter.cli import sending
from splitter.client.messages import MAX_FILE_BYTES
from tests.client.wire import Wire
from tests.support.waiting import until


@pytest.fixture
def command(amqp_url, namespace, monkeypatch, capsys):
    monkeypatch.setenv("SPLITTER_AMQP_URL", amqp_url)
    monkeypatch.setenv("SPLITTER_NAMESPACE", namespace)
    return lambda *arguments: (cli.main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_it_prints_what_split_prints_and_goes_on_past_files_that_fail(site, command, write, tmp_path):
    site.start()
    small = write("合同 1.md", "# 合同\n\nIt rained. We stayed in.")
    for form in "text", "jsonl", "json":
        arguments = small, "--max-size", "15", "--to", form
        assert command("submit", *arguments) == command("split", *arguments)
    sent, local = (command(name, small, "--max-size", "15", "--to", "html")[1] for name in ("submit", "split"))
    assert sent == local.replace("overlap 0 · in characters", "otherwise as the rule says")  # the rule is the service's

    large = write("large.txt", "Some words of a long document. " * 40_000)  # several parts
    assert command("submit", large, "--to", "json") == command("split", large, "--to", "json")

    # The first is too large as a file, and the second only with the rest of its message.
    huge, edge = write("huge.txt", "x" * (MAX_FILE_BYTES + 1)), write("edge.txt", "x" * MAX_FILE_BYTES)
    status, out, err = command("submit", huge, edge, tmp_path / "gone.txt", write("blank.txt", " "), small)
    assert status == 1 and [json.loads(line)["file"] for line in out.splitlines()] == [str(small)]
    causes = ["huge.txt: too large for one", "edge.txt: too large for one", "gone.txt: source_not_found", ": empty: "]
    assert [cause in line for cause, line in zip(causes, err.splitlines(), strict=True)] == [True] * 4

    status, _, err = command("submit", small, "--rule", "nope")
    assert status == 1 and "unknown_rule" in err


def test_a_folder_is_sent_and_the_next_run_skips_what_succeeded(site, command, write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(sending, "AHEAD", 2)
    site.start()
    (inbox := tmp_path / "inbox").joinpath("合同").mkdir(parents=True)
    for name, text in {
        "a.txt": "One.",
        "blank.txt": " ",
        "c.txt": "Three.",
        "合同/d.md": "Four.",
        ".env": "No.",
    }.items():
        write(f"inbox/{name}", text)
    os.mkfifo(inbox / "pipe")

    def run(*more):
        status, out, err = command("submit", inbox, *more)
        return status, [json.loads(line)["text"] for line in out.splitlines()], err.splitlines()

    status, texts, (blank, pipe, summary) = run()
    assert (status, texts, summary) == (1, ["One.", "Three.", "Four."], "splitter: 3 succeeded, 2 failed")
    assert "blank.txt: empty" in blank and "pipe: source_not_found" in pipe

    (inbox / "pipe").unlink()
    write("inbox/blank.txt", "Two.")
    write("inbox/c.txt", "Three, edited.")
    status, texts, [summary] = run()
    assert (status, texts, len(site.statuses())) == (0, ["Two.", "Three, edited."], 6)
    assert "2 succeeded, 0 failed, 2 skipped" in summary

    write("inbox/c.txt", "Three.")
    assert run()[1] == ["Three."]
    assert len(run("--again")[1]) == len(run("--max-size", "50")[1]) == 4


def test_it_takes_nothing_from_the_business_that_it_plays(site, command, write):
    site.start()
    path = write("a.txt", "Mine.")
    crm = site.business(listen=False)
    crm.submit("held")
    site.until_status("held", "succeeded")
    assert command("submit", path, "--business", "crm")[0] == 0  # while crm has no queue
    crm.listen()
    assert crm.outcome("held") == "succeeded"

    crm.submit("live")
    assert command("submit", path, "--business", "crm")[0] == 0  # while crm consumes
    assert crm.outcome("live") == "succeeded"


def test_a_terminal_shows_progress_and_ctrl_c_cancels(amqp_url, namespace, command, write):
    wire = Wire(amqp_url, namespace)
    wire.declare_queue()
    ours, theirs = pty.openpty()
    arguments = [sys.executable, "-m", "splitter", "submit", write("[red]a.txt", "Hi."), "--business", "crm"]
    with subprocess.Popen(arguments, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        try:
            job_id = wire.next_job()[2]["job_id"]
            wire.note(job_id, 40)
            screen = bytearray()
            until(lambda: screen.extend(os.read(ours, 4096)) or (b"40%" in screen and b"reading: [red]a" in screen))
        finally:
            process.send_signal(signal.SIGINT)
    os.close(ours)
    os.close(theirs)
    key, _, body = wire.next_job()
    assert (process.returncode, key, body["job_id"]) == (130, "cancel", job_id)
    wire.channel.queue_delete(wire.queue)
    wire.disconnect()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "the service has never run"), (["--business", "a b"], "--business"), (["b", "--to", "html"], "one file")],
)
def test_a_mistake_gets_one_line(command, arguments, cause):
    status, out, err = command("submit", "a", *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err
