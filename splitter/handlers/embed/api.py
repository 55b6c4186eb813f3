"""One request for vectors, and what its reply means."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import orjson
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from splitter.document.errors import SplitError
from splitter.handlers.embed import Embedder
from splitter.jobs.errors import BusyError, UnavailableError
from splitter.sources import transport
from splitter.sources.address import Address, parse

Vector = list[float]

_MAX_QUOTED = 300  # characters of the server's own words


class RefusedError(SplitError):
    """A refusal that one bad text may have caused. With `retry` it was a 500, as llama.cpp gives for a long text."""


class _Entry(BaseModel):
    index: int | None = None  # some servers leave it out, and keep the order
    embedding: list[FiniteFloat] = Field(min_length=1, fail_fast=True)


class _Reply(BaseModel):
    data: list[_Entry]


def request_vectors(embedder: Embedder, texts: Sequence[str], headers: Mapping[str, str]) -> list[Vector]:
    """In the order of the texts. Raises SplitError."""
    body = orjson.dumps({"input": texts} | ({"model": embedder.model} if embedder.model else {}))
    headers = {**headers, "Content-Type": "application/json"}
    if embedder.key:
        headers["Authorization"] = f"Bearer {embedder.key}"
    try:
        with transport.request("POST", _endpoint(embedder.url), headers, body) as response:
            status, wait_s, reply = response.status, transport.retry_after(response), response.read()
    except transport.NetworkError as error:
        raise UnavailableError("embedder_unavailable", f"could not reach the embedder: {error}") from None
    if not 200 <= status < 300:
        raise _error(status, wait_s, f"the embedder answered {_describe(status, reply, embedder.key)}")
    return _read_vectors(reply, len(texts))


def _endpoint(url: str) -> Address:
    """The base URL may have a query, or be the endpoint's own."""
    base = parse(url)
    return replace(base, path=base.path.rstrip("/").removesuffix("/embeddings") + "/embeddings")


def _error(status: int, wait_s: float | None, message: str) -> SplitError:
    if status == 429:
        return BusyError("embedder_unavailable", message, wait_s)
    if status == 500:
        return RefusedError("embedder_unavailable", message, retry=True)
    if transport.may_pass(status):
        return UnavailableError("embedder_unavailable", message, wait_s)
    return (RefusedError if status in (400, 413, 422) else SplitError)("embedder_failed", message)


def _describe(status: int, reply: bytes, key: str | None) -> str:
    """With the server's own words, unless they are about the key: OpenAI's then show its first and last letters."""
    if status in (401, 403):
        return f"{transport.describe(status)}: check SPLITTER_EMBEDDER_KEY"
    try:
        said = str(orjson.loads(reply)["error"]["message"])
    except (ValueError, LookupError, TypeError):
        said = reply.decode(errors="replace")
    said = " ".join((said.replace(key, "***") if key else said).split())[:_MAX_QUOTED]
    return transport.describe(status) + (f": {said}" if said else "")


def _read_vectors(reply: bytes, count: int) -> list[Vector]:
    try:
        entries = _Reply.model_validate_json(reply, strict=True).data
    except ValidationError:
        message = "the embedder's reply has no vectors in OpenAI's form: check SPLITTER_EMBEDDER_URL"
        raise SplitError("embedder_failed", message) from None
    vectors = {place if entry.index is None else entry.index: entry.embedding for place, entry in enumerate(entries)}
    if len(entries) != count or vectors.keys() != set(range(count)):
        raise SplitError("embedder_failed", f"the embedder's reply does not have one vector for each of {count} texts")
    return [vectors[index] for index in range(count)]
