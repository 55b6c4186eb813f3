"""Two submits that must give the same result have the same fingerprint."""

import hashlib
import json

from splitter.jobs.encoding import compact
from splitter.jobs.messages import Submit


def asked_of(job: Submit) -> bytes:
    """All that counts besides the source. Without `input` and `then`, it is what the first release hashed."""
    asked = compact([job.rule, sorted(job.options.items()), job.include_text])
    if job.then or job.input is not None:
        steps = [job.input, *([step.task_type, step.input] for step in job.then)]
        asked += json.dumps(steps, sort_keys=True).encode()
    return asked


def fingerprint(source: bytes, asked: bytes) -> bytes:
    hashed = hashlib.sha256(source)
    hashed.update(asked)
    return hashed.digest()
