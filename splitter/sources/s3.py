"""Sources in S3, or in any store that speaks its protocol.

obstore finds the endpoint and the credentials, and signs a URL. The download is then an ordinary HTTP one, because
obstore's own errors carry neither the status nor `Retry-After`.
"""

import os
import re
from collections.abc import Iterator, Mapping
from datetime import timedelta
from functools import lru_cache
from itertools import chain, pairwise
from typing import TYPE_CHECKING, cast
from urllib.parse import urlsplit

from splitter.document.errors import SplitError, missing_extra
from splitter.jobs.errors import UnavailableError
from splitter.sources import http, transport
from splitter.sources.address import UNPRINTABLE, Address, parse
from splitter.sources.download import Download, Meter
from splitter.sources.walking import is_passed_over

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
_STATUS = re.compile(r"status code: (\d{3})")  # in the text of a listing's error
_LISTING_PAGE = 1000


def fetch(source: Address, meter: Meter, headers: Mapping[str, str], instance_credentials: bool) -> Download:
    _require_credentials(source, instance_credentials)
    with http.get(_sign(source), headers, source) as response:
        return Download(http.read_body(response, meter, source), source.name, response.headers.get("Content-Type"))


def list_folder(folder: Address, instance_credentials: bool) -> Iterator[str]:
    _require_credentials(folder, instance_credentials)
    prefix = "/".join(folder.segments).removesuffix("/")
    try:
        for key in _keys(_store(folder.host), prefix):
            path = key[len(prefix) :].removeprefix("/")
            if path and not any(map(is_passed_over, path.split("/"))):
                yield path
    except (obstore.exceptions.InvalidPathError, ValueError) as error:
        cause = str(error).partition("\n\nDebug")[0]
        raise SplitError("invalid_request", f"{folder} cannot be listed: {cause}") from None
    except (obstore.exceptions.BaseError, OSError) as error:
        status = int(found[1]) if (found := _STATUS.search(str(error))) else None
        if status is None:
            raise UnavailableError("source_unavailable", f"could not list {folder}: no usable answer came") from None
        message = f"{folder} answered {transport.describe(status)}{http.store_error_code(str(error))}"
        if transport.may_pass(status):
            raise UnavailableError("source_unavailable", message) from None
        raise SplitError("source_not_found", message) from None


def _keys(store: S3Store, prefix: str) -> Iterator[str]:
    """Leaves out the empty `name/` that consoles make for a folder. obstore gives it as `name`, like an empty file."""
    pages = obstore.list(store, prefix, chunk_size=_LISTING_PAGE)
    objects = ((listed["path"], listed["size"]) for page in pages for listed in page)
    for (key, size), (next_key, _) in pairwise(chain(objects, [("", 0)])):
        if size or (not next_key.startswith(f"{key}/") and _exists(store, key)):
            yield key


def _exists(store: S3Store, key: str) -> bool:
    try:
        obstore.head(store, key)
    except FileNotFoundError:
        return False
    return True


def _require_credentials(source: Address, instance_credentials: bool) -> None:
    # With no keys obstore would ask the cloud's metadata address, and jobs would read with the machine's own rights.
    if not instance_credentials and not all(map(os.environ.get, KEY_VARIABLES)):
        advice = f"set {' and '.join(KEY_VARIABLES)}, or SPLITTER_S3_INSTANCE_CREDENTIALS=true"
        raise SplitError("source_not_allowed", f"the service has no credentials for {source}: {advice}")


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
    return S3Store(
        bucket, config=_addressing(bucket), client_options={"allow_http": True}, retry_config={"max_retries": 0}
    )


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
