"""A batch's one run in a worker, whatever its task type: it lists its files, in pages that become their jobs."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from splitter import sources
from splitter.document.errors import SplitError
from splitter.handlers.running import RunningStep
from splitter.jobs.batch import MAX_FILES, Entry, encode_pages, job_id_of
from splitter.jobs.encoding import compact
from splitter.jobs.fingerprints import fingerprint
from splitter.jobs.messages import Source
from splitter.sources import AllowList

MAX_COPIED_BYTES = 2**30  # each job has a copy of the batch's inputs, so one message could fill the database
_SOURCE_KEYS = list(Source.model_fields)  # in the order that intake stores them


def list_files(step: RunningStep) -> int:
    """Gives how many there are, once their pages are stored."""
    batch = json.loads(step.assignment.payload.source)
    count, files = _in_folder(step, batch["folder"]) if "folder" in batch else (len(batch["items"]), batch["items"])
    shared_bytes = len(step.assignment.payload.inputs or b"")
    if count > MAX_FILES:
        raise SplitError("too_large", f"the batch has over {MAX_FILES:,} files: send it as several")
    if count * shared_bytes > MAX_COPIED_BYTES:
        message = f"the inputs of the batch's {count:,} jobs would be over {MAX_COPIED_BYTES:,} bytes together"
        raise SplitError("too_large", message)
    defaults = {key: batch[key] for key in ("format", "encoding") if key in batch}
    asked = batch["asked"].encode()
    entries = (_to_entry(step.job_id, defaults | file, asked) for file in files)
    step.checkpoint.write("files", encode_pages(entries, shared_bytes))
    step.checkpoint.save()
    return count


def _in_folder(step: RunningStep, url: str) -> tuple[int, Iterator[dict[str, str]]]:
    """How many files, and each as an item. Only their names are held, and only to one past the limit."""
    allowed = AllowList(step.setup.allowed_sources, step.business)
    listing = sources.list_folder(url, allowed, instance_credentials=step.setup.s3_instance_credentials)
    names, folder = sorted(islice(listing, MAX_FILES + 1)), allowed.check_folder(url)
    return len(names), ({"name": name, "url": folder.url_of(name)} for name in names)


def _to_entry(batch_id: str, item: dict[str, Any], asked: bytes) -> Entry:
    """Its fingerprint is that of the same job sent singly, so that such a submit is a repeat."""
    source = {key: item[key] for key in _SOURCE_KEYS if key in item}
    stored = as_sent = compact(source)
    if "url" not in source and "filename" not in source:  # the name may tell the format
        stored = compact(source | {"filename": item["name"]})
    return Entry(job_id_of(batch_id, item["name"]), fingerprint(as_sent, asked), stored)
