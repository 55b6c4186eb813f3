"""A message's AMQP properties, which any client may have written in any way."""

import copy
import re
from contextlib import suppress

from pamqp import commands
from pamqp.common import FieldTable

Properties = commands.Basic.Properties

# The headers of a dead letter.
REASON, ROUTING_KEY, USER_ID = "x-reason", "x-routing-key", "x-user-id"

_DROPPED = ("CC", "BCC", USER_ID)  # the first two would route copies to any queue that the sender names
_MAX_PROPERTY_BYTES = 2**16  # they must fit one frame, or the broker closes the connection
_TRACEPARENT = re.compile(r"[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}")


def traceparent_of(properties: Properties) -> str | None:
    value = (properties.headers or {}).get("traceparent")
    if isinstance(value, bytes | bytearray):
        value = value.decode(errors="replace")
    return value if isinstance(value, str) and _TRACEPARENT.fullmatch(value) else None


def for_event(message_id: str | None, correlation_id: str | None, traceparent: str | None) -> Properties:
    return Properties(
        content_type="application/json",
        delivery_mode=2,
        message_id=message_id,
        correlation_id=correlation_id,
        headers={"traceparent": traceparent} if traceparent else None,
    )


def for_dead_letter(original: Properties, routing_key: str, reason: str) -> Properties:
    """The sender's own, less those that the broker would act on. If they cannot be sent again, ours alone."""
    ours: FieldTable = {REASON: reason, ROUTING_KEY: routing_key}
    if original.user_id:
        ours[USER_ID] = original.user_id
    properties = copy.copy(original)
    properties.delivery_mode = 2
    properties.expiration = None
    properties.user_id = None  # the broker takes none but ours
    properties.headers = {
        name: value for name, value in (original.headers or {}).items() if name not in _DROPPED
    } | ours
    with suppress(Exception):
        if len(properties.marshal()) <= _MAX_PROPERTY_BYTES:
            return properties
    return Properties(delivery_mode=2, headers=ours)
