"""Sources in S3, or in any store that speaks its protocol.

obstore finds the endpoint and the credentials, and signs a URL. The download is then an ordinary HTTP one, because
obstore's own errors carry neither the status nor `Retry-After`.
"""

import os
import re
from collections.abc import Mapping
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, cast
from urllib.parse import urlsplit

from splitter.document.errors import SplitError, missing_extra
from splitter.jobs.errors import UnavailableError
from splitter.sources import http
from splitter.sources.address import UNPRINTABLE, Address, parse
from splitter.sources.download import Download, Meter

try:
    import obstore
    from obstore.store import S3Store
except ModuleNotFoundError:
    raise missing_extra("invalid_request", "An s3:// source", "s3") from None

if TYPE_CHECKING:
    from obstore.store import S3Config

SIGNATURE_LIFE = timedelta(minutes=15)  # the clock difference that S3 itself allows
KEY_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
ENDPOINT_VARIABLES = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
NO_PATH_STYLE = (".aliyuncs.com", ".myqcloud.com")  # Aliyun OSS and Tencent COS

_IP_ADDRESS = re.compile(r"[0-9.]+|.*:.*")


def fetch(source: Address, meter: Meter, headers: Mapping[str, str], instance_credentials: bool) -> Download:
    # With no keys obstore would ask the cloud's metadata address, and jobs would read with the machine's own rights.
    if not instance_credentials and not all(map(os.environ.get, KEY_VARIABLES)):
        advice = f"set {' and '.join(KEY_VARIABLES)}, or SPLITTER_S3_INSTANCE_CREDENTIALS=true"
        raise SplitError("source_not_allowed", f"the service has no credentials for {source}: {advice}")
    with http.get(_sign(source), headers, source) as response:
        return Download(http.read_body(response, meter, source), source.name, response.headers.get("Content-Type"))


def _sign(source: Address) -> Address:
    key = "/".join(source.segments)
    # obstore would drop an outer slash and sign another key; with no key, S3 would answer with a listing.
    if not all(key.split("/")) or UNPRINTABLE.search(key):
        raise SplitError("invalid_request", f"{source} must name an object, with no empty or unprintable part")
    try:
        return parse(obstore.sign(_store(source.host), "GET", key, SIGNATURE_LIFE))
    except (obstore.exceptions.BaseError, OSError, ValueError):
        message = f"could not sign a request for {source}: check the service's AWS_* variables and credentials"
        raise UnavailableError("source_unavailable", message) from None


@lru_cache(maxsize=32)
def _store(bucket: str) -> S3Store:
    """Kept, because it holds temporary credentials until they expire. It reads the AWS_* variables itself."""
    return S3Store(bucket, config=_addressing(bucket), retry_config={"max_retries": 0})


def _addressing(bucket: str) -> "S3Config":
    """Whether the bucket goes before the endpoint's host, or into the path. obstore would put it in neither."""
    variable = next(filter(os.environ.get, ENDPOINT_VARIABLES), None)
    if variable is None:
        return {}
    endpoint = urlsplit(os.environ[variable])
    host, style = endpoint.hostname or "", os.environ.get("AWS_VIRTUAL_HOSTED_STYLE_REQUEST", "").lower()
    in_host = style in ("1", "true", "on", "yes", "y") if style else host.endswith(NO_PATH_STYLE)
    if not in_host or _IP_ADDRESS.fullmatch(host):
        return {"virtual_hosted_style_request": False}
    if not host.startswith(f"{bucket}."):  # else it is that bucket's own endpoint
        endpoint = endpoint._replace(netloc=f"{bucket}.{endpoint.netloc}")
    return cast("S3Config", {"virtual_hosted_style_request": True, variable.lower(): endpoint.geturl()})
