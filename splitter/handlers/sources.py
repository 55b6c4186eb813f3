"""A job's `source` as a file."""

import base64
import hashlib
from collections.abc import Callable
from typing import Any

from splitter import sources
from splitter.document import limits
from splitter.document.errors import SplitError
from splitter.handlers.assignment import Assignment, Setup
from splitter.readers.file import File
from splitter.sources.allow_list import AllowList


def fetch(
    source: dict[str, str], job: Assignment, setup: Setup, on_download: Callable[[float], None], **options: Any
) -> File:
    """`on_download` is told the share fetched so far. `options` are further fields of the `File`."""
    filename, content_type, encoding = None, None, source.get("encoding")
    if "text" in source:
        data, encoding = _encode(source["text"]), "utf-8"
    elif "base64" in source:
        data = _decode(source["base64"])
    else:
        data, filename, content_type = sources.fetch(
            source["url"],
            AllowList(setup.allowed_sources, job.envelope.business),
            max_bytes=setup.max_source_bytes,
            headers=job.headers,
            instance_credentials=setup.s3_instance_credentials,
            progress=on_download,
        )
    _check_hash(source, data)
    limits.check_source(len(data), setup.max_source_bytes)
    filename = source.get("filename") or filename
    return File(data, filename, source.get("format"), content_type, encoding, setup.max_source_bytes, **options)


def check_text(source: dict[str, str]) -> None:
    """For a caller that takes `text` as it is, and so needs no file."""
    if "sha256" in source:
        _check_hash(source, _encode(source["text"]))


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _decode(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)  # MIME encoders break lines
    except ValueError as error:
        raise SplitError("invalid_request", f"source.base64 is not valid base64: {error}") from None


def _check_hash(source: dict[str, str], data: bytes) -> None:
    if (expected := source.get("sha256")) and (actual := hashlib.sha256(data).hexdigest()) != expected.lower():
        raise SplitError("checksum_mismatch", f"the source's SHA-256 is {actual}, and not {expected}")
