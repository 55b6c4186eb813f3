"""One HTTP request, with no retry or redirect, and failures in words that hold no secret."""

import logging
import ssl
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from gzip import BadGzipFile
from http.client import HTTPException, HTTPResponse, responses
from urllib.parse import unquote

import urllib3
from urllib3 import BaseHTTPResponse, exceptions
from urllib3.connection import HTTPConnection, HTTPSConnection

from splitter.sources.address import Address
from splitter.version import __version__

CONNECT_S = 10
SILENCE_S = 120  # the job's own timeout bounds the whole
MAX_RETRY_AFTER_S = 24 * 3600

# The first that matches names the cause. The exceptions' own texts may quote the URL or the server.
CAUSES: dict[tuple[type[Exception], ...], str] = {
    (exceptions.NameResolutionError,): "the host name was not found",
    (exceptions.NewConnectionError,): "the connection was refused, or the host cannot be reached",
    (exceptions.TimeoutError, TimeoutError): "the server did not answer in time",
    (exceptions.SSLError, ssl.SSLError): "TLS failed; the certificate may be expired, untrusted or for another host",
    (exceptions.DecodeError, zlib.error, BadGzipFile): "the compressed body is damaged",
    (EOFError,): "the compressed body was cut off",
    (exceptions.HTTPError, HTTPException, OSError): "the connection broke before the reply was whole",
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
        with closing(_connection_to(address)) as connection:
            connection.connect()
            connection.timeout = SILENCE_S
            with suppress(ConnectionError):  # a server may answer, and hang up, before it has read the body
                connection.request(
                    method,
                    address.target,
                    body,
                    _all_headers(address, headers),
                    preload_content=False,
                    decode_content=False,
                )
            with closing(connection.getresponse()) as response:
                yield response
    except tuple(kind for kinds in CAUSES for kind in kinds) as error:
        raise NetworkError(next(cause for kinds, cause in CAUSES.items() if isinstance(error, kinds))) from None


def describe(status: int) -> str:
    return f"HTTP {status} {responses.get(status, '')}".rstrip()


def may_pass(status: int) -> bool:
    return status in (408, 429) or status >= 500


def retry_after(response: BaseHTTPResponse) -> float | None:
    """The wait that the server asked for, as seconds or as a date."""
    try:
        return urllib3.Retry(retry_after_max=MAX_RETRY_AFTER_S).get_retry_after(response)
    except (exceptions.InvalidHeader, ValueError):
        return None


class _FinalResponse(HTTPResponse):
    """Passes over interim replies, such as 103 Early Hints. The standard library knows only 100."""

    def begin(self) -> None:
        super().begin()
        while self.status < 200:
            self.headers = None  # type: ignore[assignment]
            super().begin()


def _connection_to(address: Address) -> HTTPConnection:
    """No pool: it would rewrite a signed URL's escapes, and keep a connection whose death costs a later job a retry."""
    if address.scheme == "https":
        connection: HTTPConnection = HTTPSConnection(
            address.host, address.port, timeout=CONNECT_S, ssl_context=_tls_context()
        )
    else:
        connection = HTTPConnection(address.host, address.port, timeout=CONNECT_S)
    connection.response_class = _FinalResponse
    return connection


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
        headers |= urllib3.make_headers(basic_auth=unquote(f"{user}:{password}", "latin-1"))  # byte for byte
    return headers
