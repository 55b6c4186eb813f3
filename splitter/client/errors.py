"""Sorts what AMQP raises into refusals, which last, and outages, which pass."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from aiormq import exceptions as amqp

from splitter.broker.cancelling import cancellations, staying_cancelled

_REFUSALS = (
    amqp.AuthenticationError,
    amqp.ProbableAuthenticationError,
    amqp.ConnectionNotAllowed,
    amqp.ChannelAccessRefused,
    amqp.ChannelLockedResource,
    amqp.ChannelPreconditionFailed,
)


class ClientError(Exception):
    """The broker refused the client or could not be reached. A job that fails is a result, not an error."""


class OutageError(ClientError):
    """Worth another try."""


@contextmanager
def client_errors() -> Iterator[None]:
    """Lets only ClientError out, and the task's own cancellation."""
    try:
        with staying_cancelled():
            yield
    except ClientError:
        raise
    except _REFUSALS as error:
        raise ClientError(f"the broker refused: {error}") from error
    except (amqp.ChannelNotFoundEntity, amqp.PublishError) as error:
        raise _not_found(error) from error
    except amqp.InvalidFrameError as error:  # which is all that aiormq makes of the broker's reason
        raise OutageError("the URL's virtual host is missing, down, or closed to this user") from error
    except (Exception, asyncio.CancelledError) as error:
        # A dying connection ends its pending calls with whatever ended it, CancelledError included.
        if isinstance(error, asyncio.CancelledError) and cancellations():
            raise
        raise OutageError(f"cannot reach the broker: {str(error) or type(error).__name__}") from error


def _not_found(error: Exception) -> ClientError:
    if isinstance(error, amqp.PublishError):
        return ClientError("no queue takes jobs: start the service, which declares it")
    if "no exchange" in str(error):
        return OutageError(f"the service has never run with this broker and namespace: {error}")
    return OutageError(f"cannot reach the queue: {error}")  # it was just deleted, or its node is down
