"""Sources on web servers."""

import gzip
import io
import re
import string
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from email.message import Message
from email.utils import collapse_rfc2231_value
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote, urljoin

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError

from splitter.document.errors import SplitError
from splitter.jobs.errors import UnavailableError
from splitter.sources import transport
from splitter.sources.address import WEB_PORTS, Address, parse
from splitter.sources.allow_list import SETTING, AllowList
from splitter.sources.download import Download, Meter

MAX_REDIRECTS = 10
WHOLE_FILE = {200, 203, 204}  # 202 and 206 succeed too, but bring a notice or a part

# Such an ending names the program that served the file, and says nothing of its format.
PROGRAM_SUFFIXES = {".php", ".asp", ".aspx", ".ashx", ".jsp", ".do", ".action", ".cgi"}

ERROR_BYTES = 1024
_STORE_ERROR = re.compile(r"<Code>([A-Za-z0-9.]{1,64})</Code>")  # the rest of that reply may quote the signature


def fetch(source: Address, allowed: AllowList, meter: Meter, headers: Mapping[str, str]) -> Download:
    address = source
    for _ in range(MAX_REDIRECTS + 1):
        with get(address, headers, source) as response:
            location = response.get_redirect_location()
            if not location:
                data = read_body(response, meter, source)
                return Download(data, _filename(response, address, source), response.headers.get("Content-Type"))
        address = _follow(address, location, source)
        if not allowed.covers(address):
            raise SplitError("source_not_allowed", f"{source} redirects to {address}, which is outside {SETTING}")
    raise SplitError("source_not_found", f"{source} redirects more than {MAX_REDIRECTS} times")


@contextmanager
def get(address: Address, headers: Mapping[str, str], source: Address) -> Iterator[BaseHTTPResponse]:
    """Requests `address`. Errors name `source`, which is the URL that the job gave."""
    try:
        with transport.request("GET", address, headers) as response:
            yield response
    except transport.NetworkError as error:
        raise UnavailableError("source_unavailable", f"could not fetch {source}: {error}") from None


def read_body(response: BaseHTTPResponse, meter: Meter, source: Address) -> bytes:
    """The file's bytes, decompressed, or the error that the status stands for."""
    if response.status not in WHOLE_FILE:
        message = f"{source} answered {transport.describe(response.status)}{store_error_code(_read_error(response))}"
        if transport.may_pass(response.status):
            raise UnavailableError("source_unavailable", message, transport.retry_after(response))
        raise SplitError("source_not_found", message)
    encodings = re.findall(r"[^\s,]+", response.headers.get("Content-Encoding", "").lower())
    # urllib3's own decoders for these take a stream that stops short for a whole one.
    if packings := [name for name in encodings if name in ("gzip", "x-gzip", "deflate")]:
        data = meter.read_all(response.read, response.length_remaining)
        for name in reversed(packings):
            data = _inflate(data, meter) if name == "deflate" else _gunzip(data, meter)
        return data
    return meter.read_all(partial(response.read, decode_content=True), None if encodings else response.length_remaining)


def store_error_code(reply: str) -> str:
    """To follow the status. An object store's 403 may mean a wrong key, a wrong clock or the wrong style of URL."""
    return f" ({code[1]})" if (code := _STORE_ERROR.search(reply)) else ""


def _read_error(response: BaseHTTPResponse) -> str:
    if "xml" in response.headers.get("Content-Type", ""):
        with suppress(HTTPError, OSError):  # the status is verdict enough
            return response.read(ERROR_BYTES).decode(errors="replace")
    return ""


def _gunzip(packed: bytes, meter: Meter) -> bytes:
    return meter.read_all(gzip.GzipFile(fileobj=io.BytesIO(packed)).read, None)


def _inflate(packed: bytes, meter: Meter) -> bytes:
    """Servers differ on whether `deflate` has zlib's header, which is a multiple of 31."""
    has_header = len(packed) > 1 and packed[0] & 15 == zlib.DEFLATED and int.from_bytes(packed[:2]) % 31 == 0
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    data = stream.decompress(packed, meter.max_bytes + 1)
    meter.check(len(data))
    if packed and not stream.eof:
        raise EOFError
    return data


def _follow(address: Address, location: str, source: Address) -> Address:
    # Headers arrive decoded as Latin-1. This puts back the bytes that the server sent.
    location = quote(location, safe=string.punctuation, encoding="latin-1")
    try:
        moved = parse(urljoin(address.origin + address.target, location))
    except ValueError:
        raise SplitError("source_not_allowed", f"{source} redirects to an invalid URL") from None
    if moved.scheme not in WEB_PORTS:  # a server must not turn a job into a read of our disk or buckets
        raise SplitError("source_not_allowed", f"{source} redirects to {moved}, which is not an HTTP URL")
    if moved.origin == address.origin and not moved.credentials:
        return replace(moved, credentials=address.credentials)
    return moved


def _filename(response: BaseHTTPResponse, *addresses: Address) -> str | None:
    """The first name that may tell the format: the server's own, or else one from a URL."""
    disposition = Message()
    disposition["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    names = [value for key, value in disposition.get_params([], "Content-Disposition") if key == "filename"]
    for name in sorted(names, key=lambda name: isinstance(name, str)):  # `filename*`, a tuple, before `filename`
        if (given := PurePosixPath(collapse_rfc2231_value(name).strip())).suffix:
            return given.name
    for address in addresses:
        suffix = PurePosixPath(address.name).suffix.lower()
        if suffix and suffix not in PROGRAM_SUFFIXES:
            return address.name
    return None
