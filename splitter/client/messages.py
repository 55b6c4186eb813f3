"""Writes messages to the service and reads its answers. What it or the broker could not take is refused here."""

import base64
import json
import logging
import os
from collections.abc import Mapping, Set
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypedDict

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from splitter.jobs.encoding import compact
from splitter.jobs.events import Progress, ResultPart
from splitter.jobs.messages import Address, Submit, explain

MAX_MESSAGE_BYTES = 16 * 2**20  # RabbitMQ's default limit
MAX_FILE_BYTES = MAX_MESSAGE_BYTES // 4 * 3  # before base64
_TOO_LARGE = (
    "too large for one message, which holds 16 MiB of text or a file of just under 12 MiB: "
    "put the document where the service may read it, and submit its URL"
)

Source = Mapping[str, Any] | Path | None  # None for a job in which no step splits

_EVENT: TypeAdapter[ResultPart | Progress] = TypeAdapter(Annotated[ResultPart | Progress, Field(discriminator="type")])

logger = logging.getLogger(__name__)


class JobFields(TypedDict, total=False):
    """The optional fields of a job. None stands for the default."""

    rule: str | None
    options: dict[str, Any] | None
    task_type: str | None
    input: Any
    then: list[dict[str, Any]] | None
    priority: int | None
    run_at: datetime | str | None
    progress: bool | None
    include_text: bool | None
    timeout_s: float | None
    max_retries: int | None
    metadata: dict[str, Any] | None


def file_source(path: Path) -> dict[str, str | None]:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(_TOO_LARGE)
    return {"base64": base64.b64encode(data).decode(), "filename": os.fsencode(path.name).decode(errors="replace")}


def check_business(business: str) -> None:
    encode(Address, {"business": business, "job_id": "any"})


def encode_job(business: str, job_id: str, source: Mapping[str, Any] | None, fields: JobFields) -> bytes:
    if not isinstance(source, Mapping | None):
        raise ValueError('source: must be a Path, or a mapping such as {"text": ...} or {"url": ...}')
    sent = None if source is None else dict(source)
    if isinstance(run_at := fields.get("run_at"), datetime):
        fields = fields | {"run_at": run_at.isoformat()}
    options = fields.get("options")
    if isinstance(options, Mapping) and isinstance(previous := options.get("previous"), Set):
        fields = fields | {"options": {**options, "previous": sorted(previous)}}  # in order, so that a repeat is equal
    return encode(Submit, {"business": business, "job_id": job_id, "source": sent, **fields})


def encode(kind: type[BaseModel], message: dict[str, Any]) -> bytes:
    try:
        kind.model_validate(message)
        body = compact(message)
    except ValidationError as error:
        raise ValueError(explain(error)) from None
    except TypeError as error:
        raise ValueError(f"options, metadata and inputs must be JSON: {error}") from None
    if len(body) > MAX_MESSAGE_BYTES:
        raise ValueError(_TOO_LARGE)
    return body


def read_event(body: bytes) -> ResultPart | Progress | None:
    try:
        # The faster parsers refuse a lone surrogate, which metadata may echo.
        return _EVENT.validate_python(json.loads(body))
    except (ValueError, RecursionError) as error:
        reason = explain(error) if isinstance(error, ValidationError) else "not JSON"
        logger.warning("left alone a message that is neither a result nor a progress note: %s", reason)
        return None
