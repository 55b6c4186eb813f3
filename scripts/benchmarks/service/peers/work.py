"""What every peer does with a job: the same split and the same result message as the service."""

import splitter
from splitter.jobs.results import Content, Envelope, encode_parts

BUSINESS = "benchmark"
RESULT_KEY = f"result.{BUSINESS}"


def result_of(business: str, job_id: str, source: dict[str, str]) -> bytes:
    result = splitter.split_text(source["text"], format=source["format"])
    content = Content(result.chunks, result.parents, None, result.document, result.warnings)
    [body] = encode_parts(Envelope(business, job_id, revision=1, attempts=1, metadata="{}"), content)
    return body
