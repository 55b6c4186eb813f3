"""One HTTP request, with no retry or redirect, and failures in words that hold no secret."""

import base64
import logging
import ssl
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from http.client import responses
from urllib.parse import unquote_to_bytes

import urllib3
from urllib3 import BaseHTTPResponse, exceptions

from splitter.sources.address import Address
from splitter.version import __version__

TIMEOUT = urllib3.Timeout(connect=10, read=120)  # of silence; the job's own timeout bounds the whole
MAX_RETRY_AFTER_S = 24 * 3600

# The first that matches names the cause. The exceptions' own texts may quote the URL or the server.
CAUSES: dict[type[Exception], str] = {
    exceptions.NameResolutionError: "the host name was not found",
    exceptions.NewConnectionError: "the connection was refused, or the host cannot be reached",
    exceptions.TimeoutError: "the server did not answer in time",
    exceptions.SSLError: "TLS failed; the certificate may be expired, untrusted or for another host",
    exceptions.DecodeError: "the compressed body is damaged",
    zlib.error: "the compressed body is damaged",
    EOFError: "the compressed body was cut off",
    exceptions.HTTPError: "the connection broke before the reply was whole",
    OSError: "the reply was cut off or damaged",
}

logging.getLogger("urllib3").setLevel(logging.ERROR)  # below this it logs URLs with their queries


class NetworkError(Exception):
    """The request or its reply did not get through. The message names the cause."""


@contextmanager
def request(
    method: str, address: Address, headers: Mapping[str, str], body: bytes | None = None
) -> Iterator[BaseHTTPResponse]:
    """Gives the reply with its body unread. Raises NetworkError, also for a failure while the block reads it."""
    try:
        with _connect(address) as pool:
            response = pool.urlopen(
                method,
                address.target,
                body,
                _all_headers(address, headers),
                retries=False,
                redirect=False,
                preload_content=False,
                decode_content=False,
            )
            with closing(response):
                yield response
    except tuple(CAUSES) as error:
        raise NetworkError(next(cause for kind, cause in CAUSES.items() if isinstance(error, kind))) from None


def describe(status: int) -> str:
    return f"HTTP {status} {responses.get(status, '')}".rstrip()


def may_pass(status: int) -> bool:
    return status in (408, 429) or status >= 500


def retry_after(response: BaseHTTPResponse) -> float | None:
    """The wait that the server asked for, as seconds or as a date."""
    value = response.headers.get("Retry-After", "").strip()
    try:
        seconds = mktime_tz(date) - time.time() if (date := parsedate_tz(value)) else float(value)
    except (ValueError, OverflowError):
        return None
    return min(max(0.0, seconds), MAX_RETRY_AFTER_S)


def _connect(address: Address) -> urllib3.HTTPConnectionPool:
    """Always a new connection: one kept from an earlier job may have died, and would cost this job a retry."""
    if address.scheme == "https":
        return urllib3.HTTPSConnectionPool(address.host, address.port, timeout=TIMEOUT, ssl_context=_tls_context())
    return urllib3.HTTPConnectionPool(address.host, address.port, timeout=TIMEOUT)


@cache
def _tls_context() -> ssl.SSLContext:
    """Made once, as loading the system's certificates costs more than a small job."""
    return ssl.create_default_context()


def _all_headers(address: Address, extra: Mapping[str, str]) -> dict[str, str]:
    """Extra values come from jobs' senders. One that cannot stand in a header is left out."""
    headers = {"User-Agent": f"splitter/{__version__}"}
    headers |= {name: value for name, value in extra.items() if value.isascii() and value.isprintable()}
    if address.credentials:
        user, _, password = address.credentials.partition(":")
        headers["Authorization"] = "Basic " + base64.b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
    return headers
