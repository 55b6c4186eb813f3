"""What every peer does with a job: the same split and the same result message as the service."""

import urllib.request

import splitter
from splitter.handlers import Step
from splitter.jobs.results import Content, Envelope, encode_parts
from splitter.splitting.result import plain_chunks

BUSINESS = "benchmark"
RESULT_KEY = f"result.{BUSINESS}"


def result_of(business: str, job_id: str, source: dict[str, str]) -> bytes:
    result = splitter.split_text(source.get("text") or _download(source["url"]), format=source["format"])
    content = Content(*plain_chunks(result), None, result.document, result.warnings)
    [body] = encode_parts(Envelope(business, job_id, revision=1, attempts=1, metadata="{}"), content)
    return body


def _download(url: str) -> str:
    with urllib.request.urlopen(url) as reply:
        return str(reply.read().decode())


def count(step: Step) -> int:
    """The service's trivial step."""
    return int(step.output or 0) + 1


def counted(job_id: str, output: int) -> bytes:
    [body] = encode_parts(
        Envelope(BUSINESS, job_id, revision=1, attempts=1, metadata="{}"), Content(output=str(output))
    )
    return body
