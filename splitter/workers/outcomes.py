"""Calling a handler, and turning what it returns or raises into an outcome."""

import inspect
import traceback
from collections.abc import Callable

from splitter.document.errors import SplitError
from splitter.handlers import batch
from splitter.handlers.assignment import Assignment, Link, Setup
from splitter.handlers.running import RunningStep
from splitter.handlers.step import Snooze, Suspend
from splitter.jobs.encoding import compact
from splitter.jobs.errors import UnavailableError
from splitter.jobs.failure import Failure
from splitter.jobs.results import MAX_OUTPUT_BYTES, Content, check_size, encode_parts
from splitter.workers.protocol import Advanced, Failed, Listed, Snoozed, Suspended

Function = Callable[[RunningStep], object]
Outcome = list[bytes] | Listed | Advanced | Suspended | Snoozed | Failed  # the list is of a result's parts


def perform(function: Function, assignment: Assignment, setup: Setup, link: Link) -> Outcome:
    try:
        step = RunningStep(assignment, setup, link)
        if assignment.is_batch:
            return Listed(batch.list_files(step))
        try:
            return _conclude(step, _call(function, step))
        except SplitError as error:
            if not error.retry:
                raise
            step.earlier_split.keep_extras()
            return _explain(error, setup)._replace(checkpoint=step.checkpoint.encode())
    except BaseException as error:  # neither `sys.exit` nor a panic in a Rust library is an Exception
        return _explain(error, setup)


def _call(function: Function, step: RunningStep) -> object:
    returned = function(step)
    if inspect.iscoroutine(returned):
        import asyncio  # which no other worker needs

        return asyncio.run(returned)
    return returned


def _conclude(step: RunningStep, returned: object) -> Outcome:
    checkpoint = step.checkpoint
    if isinstance(returned, Suspend | Snooze):
        checkpoint.state = _encode("state", returned.state)
        step.earlier_split.keep_extras()
        if isinstance(returned, Snooze):
            return Snoozed(float(returned.seconds), checkpoint.encode())
        timeout_s = None if returned.timeout_s is None else float(returned.timeout_s)
        return Suspended(timeout_s, checkpoint.encode(), step.percent)
    checkpoint.state = None
    if isinstance(returned, Content):  # a split, which passes the earlier output on
        return _end_split(step, returned)
    checkpoint.output = _encode("output", returned)
    if step.assignment.is_last_step:
        content = step.earlier_split.finish() if step.earlier_split.exists() else Content()
        return _encode_result(step, content._replace(output=checkpoint.output))
    step.earlier_split.keep_extras()
    return Advanced(checkpoint.encode())


def _end_split(step: RunningStep, content: Content) -> Outcome:
    if step.assignment.is_last_step:
        return _encode_result(step, content._replace(output=step.checkpoint.output))
    step.earlier_split.store(_encode_result(step, content))
    return Advanced(step.checkpoint.encode())


def _encode_result(step: RunningStep, content: Content) -> list[bytes]:
    parts = encode_parts(step.assignment.envelope, content)
    check_size(sum(map(len, parts)), step.setup.max_result_bytes)
    return parts


def _encode(name: str, value: object) -> str:
    try:
        encoded = compact(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise SplitError("internal", f"the handler's {name} is not JSON: {error}") from None
    if len(encoded) > MAX_OUTPUT_BYTES:
        message = f"the handler's {name} is {len(encoded):,} bytes as JSON, over the limit of {MAX_OUTPUT_BYTES:,}"
        raise SplitError("too_large", message)
    return encoded.decode()


def _explain(error: BaseException, setup: Setup) -> Failed:
    if _ran_out_of_memory(error):
        message = f"the job needs more than a worker's {setup.memory_bytes:,} bytes of memory"
        return Failed(Failure("too_large", message))
    if isinstance(error, SplitError):
        retry_after_s = error.retry_after if isinstance(error, UnavailableError) else None
        return Failed(Failure(error.code, error.message, bool(error.retry), retry_after_s))
    trace = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__  # its text may quote the document
    return Failed(Failure("internal", f"{type(error).__name__}: {error}", retry=True), trace=trace)


def _ran_out_of_memory(error: BaseException | None) -> bool:
    """Also when a reader has put its own error in that one's place."""
    while error is not None and not isinstance(error, MemoryError):
        error = error.__context__
    return error is not None
