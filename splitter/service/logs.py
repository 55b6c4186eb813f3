"""Logs, readable or JSON, on standard error. They never hold a password, token, URL query or document text."""

import logging
import sys
import time
import traceback

import orjson

from splitter.jobs.job import Job, NewJob

Context = dict[str, dict[str, object]]


def context(business: str, job_id: str, attempt: int, traceparent: str | None) -> Context:
    """For a log call's `extra`."""
    fields: dict[str, object] = {"business": business, "job_id": job_id, "attempt": attempt}
    if traceparent:
        fields["trace_id"] = traceparent.split("-")[1]
    return {"job": fields}


def about(job: Job | NewJob) -> Context:
    found = context(job.business, job.job_id, job.attempts if isinstance(job, Job) else 0, job.spec.traceparent)
    if job.spec.then and isinstance(job, Job):
        found["job"] |= {"step": job.step + 1, "task_type": job.task_type}
    return found


def configure(format: str, level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Json() if format == "json" else _Readable())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("splitter").setLevel(level.upper())
    # These quote frames, requests and rows. Whatever of theirs matters reaches us as an exception.
    for name in "aiormq", "aio_pika", "aiohttp", "sqlalchemy":
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # A line for each job is a tenth of its cost; the logging manual names these as ways to save on it.
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False


class _Readable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        job = getattr(record, "job", {})
        fields = "".join(f" {name}={orjson.dumps(value).decode()}" for name, value in job.items())
        line = f"{_time(record)} {record.levelname:<7} {record.getMessage()}{fields}"
        return f"{line}\n{trace}" if (trace := _trace(record)) else line


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {"time": _time(record), "level": record.levelname.lower(), "message": record.getMessage()}
        if trace := _trace(record):
            entry["exception"] = trace
        return orjson.dumps(entry | getattr(record, "job", {})).decode()


def _time(record: logging.LogRecord) -> str:
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(record.created))}.{int(record.msecs):03}Z"


def _trace(record: logging.LogRecord) -> str | None:
    """Where it happened and what kind it was. An exception's text may quote anything, so it is left out."""
    if not record.exc_info or (error := record.exc_info[1]) is None:
        return None
    state = getattr(getattr(error, "orig", None), "sqlstate", None)
    frames = "".join(traceback.format_tb(error.__traceback__))
    return frames + type(error).__name__ + (f" (SQLSTATE {state})" if state else "")
