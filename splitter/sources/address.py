"""A URL, parsed once. What is checked and what is fetched both come from these parts, so they cannot disagree."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

WEB_PORTS = {"http": 80, "https": 443}
SCHEMES = (*WEB_PORTS, "s3", "file")
MAX_LENGTH = 16_384  # web servers commonly stop at half of this
MAX_SHOWN = 300

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")


@dataclass(frozen=True, slots=True, repr=False)
class Address:
    scheme: str
    host: str  # the bucket for s3, and empty for file
    port: int | None
    path: str  # percent-encoded, with `.` and `..` resolved
    query: str
    credentials: str  # `user:password`, percent-encoded, or empty

    @property
    def segments(self) -> list[str]:
        """The path's parts, decoded. Bytes that are not UTF-8 survive, as file names need."""
        return [unquote(part, errors="surrogateescape") for part in self.path.split("/")[1:]]

    @property
    def name(self) -> str:
        return unquote(self.path).rpartition("/")[2]

    @property
    def origin(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == WEB_PORTS.get(self.scheme) else f":{self.port}"
        return f"{self.scheme}://{host}{port}"

    @property
    def target(self) -> str:
        """What an HTTP request asks for."""
        return f"{self.path}?{self.query}" if self.query else self.path

    def url_of(self, relative_path: str) -> str:
        """Of a file under this folder."""
        return f"{self.origin}{self.path.rstrip('/')}/{quote(relative_path, errors='surrogateescape')}"

    def __repr__(self) -> str:
        """Safe for messages: no credentials, query or session parameter."""
        path = re.split("[?;]", unquote(self.path))[0]
        return UNPRINTABLE.sub(" ", self.origin + path)[:MAX_SHOWN]


def parse(url: str) -> Address:
    """Raises ValueError, whose message completes "the URL ..." and never quotes it."""
    url = url.strip()
    if len(url) > MAX_LENGTH:
        raise ValueError(f"is longer than {MAX_LENGTH:,} characters")
    if UNPRINTABLE.search(url):
        raise ValueError("has a control character")
    scheme = url.partition(":")[0].lower()
    if scheme not in SCHEMES:
        raise ValueError("must start with http://, https://, s3:// or file://")
    return _parse_web(url) if scheme in WEB_PORTS else _parse_stored(scheme, url)


def _parse_web(url: str) -> Address:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = WEB_PORTS[parts.scheme] if parts.port is None else parts.port
    except ValueError:
        raise ValueError("has an invalid host or port") from None
    if not _HOST.fullmatch(host):
        raise ValueError("has no valid host")
    credentials = parts.netloc.rpartition("@")[0]
    return Address(parts.scheme, host, port, _resolve_dots(_encode(parts.path)), _encode(parts.query), credentials)


def _parse_stored(scheme: str, url: str) -> Address:
    """Files and objects have no query or fragment, so `?` and `#` are part of the name."""
    match = re.fullmatch(r"\w+:(?://([^/]*))?(/.*)?", url)
    host, path = (match[1] or "", _encode(match[2] or "")) if match else ("", "")
    if "%00" in path:
        raise ValueError("has a control character")
    if scheme == "s3":
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", host):
            raise ValueError("must name a bucket, as in s3://bucket/key")
    elif host.lower() in ("", "localhost") and path:
        host, path = "", re.sub("/+", "/", path)
    else:
        raise ValueError("must have an absolute path and no host, as in file:///folder/name")
    return Address(scheme, host, None, _resolve_dots(path), "", "")


def _encode(text: str) -> str:
    """Encodes what a person typed plainly and keeps the rest as it is, which a signed URL depends on."""
    return quote(_LONE_PERCENT.sub("%25", text), safe="%/?:@!$&'()*+,;=")


def _resolve_dots(path: str) -> str:
    kept: list[str] = []
    for part in path.split("/")[1:]:
        if unquote(part) == "..":
            del kept[-1:]
        elif unquote(part) != ".":
            kept.append(part)
    return "/" + "/".join(kept)
