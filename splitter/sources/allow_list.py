"""Which URLs jobs may read."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

from splitter.document.errors import SplitError
from splitter.sources.address import Address, parse

SETTING = "SPLITTER_ALLOWED_SOURCES"
BUSINESS = "{business}"

# A `..` that is none by the standard, but is to a server that decodes twice or takes `%2F`, `\` or `;` as a separator.
_DISGUISED_PARENT = re.compile(r"[/\\]\.\.(?:[/\\;]|$)")


class AllowList:
    """The URL prefixes that one business may read, compared by scheme, host, port and whole path segments."""

    def __init__(self, prefixes: Iterable[str], business: str) -> None:
        self._prefixes = [
            replace(prefix, path=prefix.path.replace(quote(BUSINESS), business))
            for prefix in parse_prefixes(tuple(prefixes))
        ]

    def check(self, url: str, field: str = "url") -> Address:
        """Raises `invalid_request` or `source_not_allowed`. It does no I/O, so it sees no redirect or link."""
        try:
            address = parse(url)
        except ValueError as error:
            raise SplitError("invalid_request", f"source.{field} {error}") from None
        if not self.covers(address):
            raise SplitError("source_not_allowed", f"{address} is outside {SETTING}")
        return address

    def check_folder(self, url: str) -> Address:
        if url.strip().lower().startswith("http"):
            raise SplitError("invalid_request", "source.folder must be a file:// or s3:// URL: list others in `items`")
        return self.check(url, "folder")

    def covers(self, address: Address) -> bool:
        if _DISGUISED_PARENT.search(unquote(unquote(address.path))):
            return False
        return any(_is_under(address, prefix) for prefix in self._prefixes)

    def covers_real_path(self, path: Path) -> bool:
        """For a path whose links are resolved. An allowed folder may itself be a link."""
        folders = [Path("/", *prefix.segments) for prefix in self._prefixes if prefix.scheme == "file"]
        return any(path.is_relative_to(os.path.realpath(folder)) for folder in folders)


@lru_cache(maxsize=1)
def parse_prefixes(prefixes: tuple[str, ...]) -> list[Address]:
    """Raises ValueError."""
    return [_parse_prefix(prefix, number) for number, prefix in enumerate(prefixes, 1)]


def _parse_prefix(prefix: str, number: int) -> Address:
    """An error gives the prefix's number, as its text may hold a password."""
    try:
        address = parse(prefix)
    except ValueError as error:
        raise ValueError(f"prefix {number} {error}") from None
    if address.credentials or address.query:
        raise ValueError(f"prefix {number} must have no user name, password or query")
    if "*" in address.path:
        raise ValueError(f"prefix {number} must have no `*`: a prefix covers everything under it")
    if any(BUSINESS in segment and segment != BUSINESS for segment in address.segments):
        raise ValueError(f"prefix {number} must have {BUSINESS} as a whole segment of its path")
    return address


def _is_under(address: Address, prefix: Address) -> bool:
    required = prefix.segments[:-1] if prefix.path.endswith("/") else prefix.segments
    return address.origin == prefix.origin and address.segments[: len(required)] == required
