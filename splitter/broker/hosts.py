"""From a broker's URL, which may name several nodes of a cluster, to a connection to one of them."""

from functools import lru_cache
from urllib.parse import urlsplit

from aio_pika import Connection
from aiormq.exceptions import AuthenticationError, ProbableAuthenticationError
from yarl import URL

from splitter.broker.patches import Patch

CONNECT_TIMEOUT_S = 10  # for each host


def split_hosts(url: str) -> list[URL]:
    """`amqp://me@a,b:5673/x` gives `amqp://me@a/x` and `amqp://me@b:5673/x`."""
    parts = urlsplit(url)
    login, at, hosts = parts.netloc.rpartition("@")
    return [URL(parts._replace(netloc=f"{login}{at}{host}").geturl()) for host in hosts.split(",")]


async def connect(url: str, patch: Patch | None = None, **options: str | int) -> Connection:
    """Tries the hosts in turn, and raises the last one's error. `options` are defaults for those of the URL."""
    order = _in_order(url)
    *earlier, last = order
    for host in earlier:
        try:
            return await _open(host, patch, options)
        except (AuthenticationError, ProbableAuthenticationError):
            raise  # a cluster's nodes have the same users
        except Exception:
            order.remove(host)
            order.append(host)
    return await _open(last, patch, options)


@lru_cache(maxsize=64)
def _in_order(url: str) -> list[URL]:
    """Kept, and a host that fails goes last, so that a silent one delays one connection and not each."""
    return split_hosts(url)


async def _open(host: URL, patch: Patch | None, options: dict[str, str | int]) -> Connection:
    connection = Connection(
        host.extend_query({name: value for name, value in options.items() if name not in host.query})
    )
    if patch:
        patch(connection)
    await connection.connect(CONNECT_TIMEOUT_S)
    return connection
