from contextlib import ExitStack

import pytest

from scripts.soak.cable import Cable
from splitter.client import Client
from tests.client.wire import Wire


@pytest.fixture
def wire(amqp_url, namespace):
    wire = Wire(amqp_url, namespace)
    yield wire
    wire.channel.queue_delete(wire.queue)
    wire.disconnect()


@pytest.fixture
def connect(wire, namespace):
    """Opens clients of the business `crm`."""
    with ExitStack() as stack:
        yield lambda url=wire.url, **more: stack.enter_context(Client(url, "crm", namespace=namespace, **more))


@pytest.fixture
def cable(amqp_url):
    with Cable(amqp_url) as cable:
        yield cable
