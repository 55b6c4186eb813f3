"""Read the form that a service sends with a file."""

import re
from collections.abc import AsyncIterator
from typing import IO, NamedTuple

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

MAX_FIELD_BYTES = 2**16  # holds a list of 10,000 pages
MAX_PARTS = 16
CHUNK_BYTES = 2**16

_FIELDS = ("file", "pages", "token", "callback_url")
_PAGES = re.compile(r"[1-9][0-9]{0,4}(?:,[1-9][0-9]{0,4})*")


class Upload(NamedTuple):
    pages: list[int]
    token: str
    callback_url: str


async def receive(request: web.Request, file: IO[bytes], max_bytes: int) -> Upload:
    """Writes the form's file to `file` as it arrives. Raises an HTTP error that names what is wrong."""
    if request.content_type != "multipart/form-data":
        raise web.HTTPBadRequest(text="the body must be multipart/form-data")
    try:
        fields = await _fields(request, file, max_bytes)
    except (ValueError, HttpProcessingError):
        raise web.HTTPBadRequest(text="the form is malformed or cut off") from None
    if missing := [name for name in _FIELDS if name not in fields]:
        raise web.HTTPBadRequest(text=f"the form lacks: {', '.join(missing)}")
    pages = fields["pages"].replace(" ", "")
    if not _PAGES.fullmatch(pages):
        raise web.HTTPBadRequest(text="pages must be numbers from 1, such as 1,4,5")
    return Upload(sorted(set(map(int, pages.split(",")))), fields["token"], fields["callback_url"])


async def _fields(request: web.Request, file: IO[bytes], max_bytes: int) -> dict[str, str]:
    fields: dict[str, str] = {}
    async for part in await request.multipart():
        if not isinstance(part, BodyPartReader) or not part.name or part.name in fields or len(fields) == MAX_PARTS:
            raise ValueError
        if part.name == "file":
            async for chunk in _chunks(part, max_bytes):
                file.write(chunk)
            fields["file"] = ""
        else:
            fields[part.name] = b"".join([chunk async for chunk in _chunks(part, MAX_FIELD_BYTES)]).decode()
    return fields


async def _chunks(part: BodyPartReader, limit: int) -> AsyncIterator[bytes]:
    size = 0
    while not part.at_eof():
        chunk = await part.read_chunk(CHUNK_BYTES)
        size += len(chunk)
        if size > limit:
            raise web.HTTPRequestEntityTooLarge(limit, size, text=f"a part of the form is over {limit:,} bytes")
        yield chunk
