"""What a worker makes of a handler's return or exception, and what it keeps for the next run."""

import json
import math
import pickle
import sys

import pytest

import splitter
from splitter import SplitError
from splitter.handlers import Snooze, Step, Suspend, stored_split
from splitter.jobs.results import MAX_OUTPUT_BYTES
from tests.support.steps import Job


@pytest.fixture
def job():
    """It has been split into three groups of chunks."""
    return Job(splitter.split_text("Word.\n\n" * 3 * stored_split.GROUP, "paragraph"))


def put(index, value):
    def handler(step):
        step.chunks[index].extra["value"] = value
        return Snooze(0)

    return handler


async def later(step):
    return "awaited"


@pytest.mark.parametrize(
    ("function", "code", "retry", "said"),
    [
        (lambda _: {1, 2}, "internal", False, "output is not JSON"),
        (lambda _: math.nan, "internal", False, "output is not JSON"),
        (lambda _: Suspend(object()), "internal", False, "state is not JSON"),
        (put(0, b"bytes"), "internal", False, "chunk.extra is not JSON"),
        (lambda _: "x" * MAX_OUTPUT_BYTES, "too_large", False, "output is 524,290 bytes"),
        (lambda _: Snooze(1, "x" * MAX_OUTPUT_BYTES), "too_large", False, "state is"),
        (put(0, "x" * 2**20), "too_large", False, "the result is"),
        (lambda _: Snooze(math.nan), "internal", True, "finite"),
        (lambda _: sys.exit(3), "internal", True, "SystemExit"),
        (lambda step: step.file(), "invalid_request", False, "source"),
    ],
)
def test_a_handlers_fault_is_named(job, function, code, retry, said):
    failure = job.run(function).failure
    assert (failure.code, failure.retry) == (code, retry) and said in failure.message


def test_only_the_groups_that_changed_are_written_and_old_pages_do_not_pile_up(job):
    for value in range(10):
        job.run(put(-1, value))
    job.run(put(-1, 9))
    assert (job.written, len(job.pages)) == (1 + 10, 3)
    [part] = job.run(later, is_last=True)
    result = json.loads(part)
    assert [chunk["extra"] for chunk in result["chunks"] if "extra" in chunk] == [{"value": 9}]
    assert result["output"] == "awaited"


def test_a_handler_may_reorder_its_list_and_empty_an_extra_but_change_no_text(job):
    def meddle(step):
        step.chunks.reverse()
        first = step.chunks.pop()
        first.text, first.extra = "Changed.", {"first": True}
        step.chunks[0].extra.clear()

    job.run(put(-1, 1))
    job.run(meddle)
    chunks = json.loads(job.run(lambda _: None, is_last=True)[0])["chunks"]
    assert [(chunk["index"], chunk["text"]) for chunk in chunks if "extra" in chunk] == [(0, "Word.")]


def test_a_checkpoint_of_another_revision_is_ignored(job):
    assert json.loads(job.run(lambda step: step.chunks, is_last=True, revision=2)[0])["output"] is None


def test_a_step_can_be_made_by_hand():
    step = Step(input=1)
    step.progress(40.5)
    step.save()
    assert (step.input, step.percent, step.chunks, step.answer) == (1, 40, None, None)
    with pytest.raises(SplitError, match="source"):
        step.file()


def test_an_error_keeps_its_retry_through_pickling():
    error = pickle.loads(pickle.dumps(SplitError("busy", "Not now.", retry=True)))
    assert (error.code, str(error), error.retry) == ("busy", "Not now.", True)
