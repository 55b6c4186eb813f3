"""Fetching a job's source by its URL, and listing a batch's folder."""

from collections.abc import Callable, Iterator, Mapping

from splitter.sources.allow_list import AllowList
from splitter.sources.download import Download, Meter

__all__ = ["AllowList", "Download", "fetch", "list_folder"]


def fetch(
    url: str,
    allowed: AllowList,
    *,
    max_bytes: int,
    headers: Mapping[str, str],
    instance_credentials: bool,
    progress: Callable[[float], None],
) -> Download:
    """Asks the source once. Raises UnavailableError if a retry may help, and else SplitError.

    `headers` go with each request. `progress` is told the share fetched so far, where the size is known.
    """
    address = allowed.check(url)
    meter = Meter(max_bytes, progress)
    # Each kind is imported on first use: most workers never need its library.
    if address.scheme == "file":
        from splitter.sources import file

        return file.fetch(address, allowed, meter)
    if address.scheme == "s3":
        from splitter.sources import s3

        return s3.fetch(address, meter, headers, instance_credentials)
    from splitter.sources import http

    return http.fetch(address, allowed, meter, headers)


def list_folder(url: str, allowed: AllowList, *, instance_credentials: bool) -> Iterator[str]:
    """The relative path of each file under the folder, in no set order. Raises as `fetch` does."""
    address = allowed.check_folder(url)
    if address.scheme == "file":
        from splitter.sources import file

        return file.list_folder(address, allowed)
    from splitter.sources import s3

    return s3.list_folder(address, instance_credentials)
