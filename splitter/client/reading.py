"""Reads a message from the service."""

import json
import logging
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from splitter.jobs.events import Progress, ResultPart
from splitter.jobs.messages import explain

_EVENT: TypeAdapter[ResultPart | Progress] = TypeAdapter(Annotated[ResultPart | Progress, Field(discriminator="type")])

logger = logging.getLogger(__name__)


def read_event(body: bytes) -> ResultPart | Progress | None:
    try:
        # The faster parsers refuse a lone surrogate, which metadata may echo.
        return _EVENT.validate_python(json.loads(body))
    except (ValueError, RecursionError) as error:
        reason = explain(error) if isinstance(error, ValidationError) else "not JSON"
        logger.warning("left alone a message that is neither a result nor a progress note: %s", reason)
        return None
