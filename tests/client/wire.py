"""The service's side of a real broker, worked by hand: a test chooses the order, the repeats and the outages."""

import asyncio
import json
from typing import NamedTuple
from uuid import uuid4

import aio_pika
import pika

from splitter.broker.topology import Topology
from splitter.jobs.failure import Failure
from splitter.jobs.progress import Stage, encode_note
from splitter.jobs.results import Envelope, empty_result
from tests.support.waiting import until


class Sent(NamedTuple):
    body: bytes
    message_id: str


def chunk(index):
    place = {"index": index, "id": f"id{index}", "text": f"<{index}>", "start": index * 10, "end": index * 10 + 3}
    return place | {"context": "", "size": 3, "headings": [], "pages": None, "parent": None}


def result(job_id, status="succeeded", *, parts=1, revision=1, **fields):
    """The messages of a result, with one chunk in each."""
    revision = 0 if status == "rejected" else revision
    failure = Failure("empty", "no text") if status in ("failed", "rejected") else None
    shared = json.loads(empty_result(Envelope("crm", job_id, revision, 1, "{}"), status, failure).body) | fields
    shares = [{"part": n + 1, "parts": parts, "chunks": [chunk(n)], "text": f"<{n}>"} for n in range(parts)]
    return [Sent(json.dumps(shared | share).encode(), uuid4().hex) for share in shares]


def waited(client, job_id):
    with client.wait(job_id, timeout=20) as answer:
        return answer


def ids_until(client, last):
    """The jobs whose results come before the one named."""
    ids = []
    for answer in client.results(idle_timeout=20):
        if answer.job_id == last:
            return ids
        ids.append(answer.job_id)
    raise AssertionError(f"{last} never came")


class Wire:
    def __init__(self, url, namespace):
        self.url, self.topology = url, Topology(namespace)
        self.queue = self.topology.results("crm")
        self._channel = None
        self.declare()

    def declare(self):
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            runner.run(self._declare())

    async def _declare(self):
        async with await aio_pika.connect(self.url) as connection:
            await self.topology.declare(connection)

    @property
    def channel(self):
        if not self._channel:
            self._channel = pika.BlockingConnection(pika.URLParameters(self.url + "?heartbeat=0")).channel()
            self._channel.confirm_delivery()
        return self._channel

    def disconnect(self):
        if self._channel:
            self._channel.connection.close()
            self._channel = None

    def declare_queue(self, kind="classic", keys=("result.crm",)):
        self.channel.queue_declare(self.queue, durable=True, arguments={"x-queue-type": kind})
        for key in keys:
            self.channel.queue_bind(self.queue, self.topology.events, key)

    def send(self, messages, correlation_id=None):
        for body, message_id in messages:
            properties = pika.BasicProperties(message_id=message_id, correlation_id=correlation_id, delivery_mode=2)
            self.channel.basic_publish(self.topology.events, "result.crm", body, properties, mandatory=True)

    def note(self, job_id, percent):
        body = encode_note("crm", job_id, 1, Stage.READING, percent)
        self.channel.basic_publish(self.topology.events, "progress.crm", body)

    def next_job(self):
        """Its routing key, properties and body."""

        def get():
            method, properties, body = self.channel.basic_get(self.topology.jobs, auto_ack=True)
            return method and (method.routing_key, properties, json.loads(body))

        return until(get, what="a job")

    def next_correlation_id(self):
        return self.next_job()[1].correlation_id

    def counts(self):
        """The messages that are ready in the business's queue, and its consumers."""
        declared = self.channel.queue_declare(self.queue, passive=True).method
        return declared.message_count, declared.consumer_count

    def settle(self, ready, consumers=0):
        until(lambda: self.counts() == (ready, consumers), what=f"{ready} messages and {consumers} consumers")
