"""The page on handlers, followed as a reader would."""

import json
import runpy
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import urllib3

import splitter
from splitter.handlers import Snooze, Step
from tests.support.handlers import install

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = DOCS / "examples/review.py"
TEXT = "Rent is due monthly.\n\nA penalty follows."


class Desk(BaseHTTPRequestHandler):
    """Approves if there is one passage."""

    def do_POST(self):
        question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        urllib3.request("POST", question["reply_to"], json={"approved": len(question["passages"]) == 1})
        self.send_response(202)
        self.end_headers()


@pytest.fixture
def desk():
    with HTTPServer(("127.0.0.1", 0), Desk) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_example_runs_as_a_step_of_a_submit(site, desk, tmp_path):
    assert EXAMPLE.read_text() in (DOCS / "handlers.md").read_text()
    shutil.copy(EXAMPLE, tmp_path)
    install(site, tmp_path, review="review:review")
    site.environment["DESK_URL"] = desk
    site.start(capacity={"split": 1, "review": 1})
    (lease := tmp_path / "lease.txt").write_text(TEXT)
    done = site.command("submit", lease, "--rule", "paragraph", "--then", 'review={"word": "penalty"}', "--to", "json")
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert [chunk.get("extra") for chunk in result["chunks"]] == [None, {"marked": True}]
    assert result["output"] == {"approved": True, "marked": 1}


def test_the_example_can_be_tried_with_no_service(web, monkeypatch):
    monkeypatch.setenv("DESK_URL", web.script("/desk", 429, 500))
    review = runpy.run_path(EXAMPLE)["review"]
    step = Step(input={"word": "penalty"}, chunks=splitter.split_text(TEXT).chunks)
    assert review(step) == Snooze(30)
    with pytest.raises(splitter.SplitError, match="500"):
        review(step)
