"""From a database URL, as libpq's users write it, to a connection to the right one of its hosts."""

import random
import ssl
from contextlib import suppress
from functools import cache
from itertools import cycle
from typing import TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg

from splitter.settings import PREFIX, SettingError

CONNECT_TIMEOUT_S = 10  # for each host, unless the URL has `connect_timeout`

# Hosting services put these in their URLs. asyncpg would send them to the server as settings, and be refused.
_IGNORED = (
    *("keepalives", "tcp_user_timeout", "channel_binding", "gssencmode", "gssdelegation"),
    *("sslcompression", "sslsni", "fallback_application_name"),
)
# A refused login or a missing database may pass too: someone may be setting the server up.
CONNECTION_ERRORS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"


class Hosts:
    """asyncpg can take several hosts, but gives them one timeout, which a silent first host uses up."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        options = {name: value for name, value in parse_qsl(parts.query) if not name.startswith(_IGNORED)}
        seconds = options.pop("connect_timeout", "")
        self._timeout_s = (int(seconds) if seconds.isdecimal() else 0) or CONNECT_TIMEOUT_S
        self._tls = _trusting_the_system(options) if options.get("sslrootcert") == "system" else None
        shuffled = options.pop("load_balance_hosts", "") == "random"
        login, at, hosts = parts.netloc.rpartition("@")
        self._urls = {
            host or ":".join(place.values()): f"postgresql://{login}{at}{host}{parts.path}?{urlencode(options | place)}"
            for host, place in _places(hosts, options)
        }
        self._order = random.sample(list(self._urls), len(self._urls)) if shuffled else list(self._urls)

    async def connect(self, statement_timeout_s: float, or_read_only: bool) -> Connection:
        """To a writable host if there is one. Raises ConnectionError, which gives each host's cause."""
        causes, read_only = [], None
        for host in list(self._order):
            try:
                connection = await self._open(host, statement_timeout_s, "read-write")
            except asyncpg.TargetServerAttributeNotMatched:
                cause, read_only = "it is read-only", host
            except CONNECTION_ERRORS as error:
                cause = str(error) or f"no answer in {self._timeout_s} s"
            else:
                self._order.sort(key=lambda each: each != host)  # the next connection need not wait for the others
                return connection
            causes.append(f"{host}: {cause}" if len(self._urls) > 1 else cause)
        if or_read_only and read_only is not None:
            with suppress(*CONNECTION_ERRORS):
                return await self._open(read_only, statement_timeout_s, "any")
        raise ConnectionError("; ".join(causes))

    async def _open(self, host: str, statement_timeout_s: float, kind: str) -> Connection:
        try:
            connection: Connection = await asyncpg.connect(  # type: ignore[call-overload]
                self._urls[host],
                ssl=self._tls,
                timeout=self._timeout_s,
                command_timeout=statement_timeout_s,
                statement_cache_size=0,  # SQLAlchemy has its own
                target_session_attrs=kind,
                server_settings={"application_name": "splitter"},
            )
        except asyncpg.UndefinedObjectError as error:
            raise SettingError(f"{PREFIX}DATABASE_URL: has an option that Splitter cannot honour: {error}") from None
        return connection


@cache
def hosts_of(url: str) -> Hosts:
    """Shared, so that what one pool has learnt of the hosts serves all."""
    return Hosts(url)


def _places(hosts: str, options: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    """Each host: as it stands before the path, or else as options, which is how `?host=a,b&port=1,2` gives it."""
    if hosts or "host" not in options:
        return [(host, {}) for host in hosts.split(",")]
    ports = cycle(options.pop("port", "").split(","))
    return [
        ("", {"host": host} | ({"port": port} if port else {}))
        for host, port in zip(options["host"].split(","), ports, strict=False)
    ]


def _trusting_the_system(options: dict[str, str]) -> ssl.SSLContext:
    """As in libpq, `sslrootcert=system` also means that the host's name is checked."""
    context = ssl.create_default_context()
    if "sslcert" in options:
        context.load_cert_chain(options["sslcert"], options.get("sslkey"), options.get("sslpassword", ""))
    return context
