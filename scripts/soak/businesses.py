"""The business systems: they send with confirms, send again what was not confirmed, and ack what they have noted."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import orjson
from aio_pika.abc import AbstractConnection
from aiormq import Channel
from aiormq.abc import DeliveredMessage
from pamqp.commands import Basic

from splitter.broker.connection import BrokerUnavailableError, broker_errors, stay_connected

from .deployment import TOPOLOGY
from .record import Delivery, Record
from .waiting import until
from .workload import BUSINESSES, Job, Kind

CONFIRM_S = 10  # a publish to a broker that has just died may never return
PREFETCH = 200
CANCEL_BEHIND_S = 0.1  # time for the job to start, now and then


class Businesses:
    def __init__(self, amqp_url: str, outside_url: str, inbox: Path, record: Record) -> None:
        self._amqp_url = amqp_url
        self._outside_url = outside_url
        self._inbox = inbox
        self._record = record
        self._channel: Channel | None = None

    async def run(self) -> None:
        await stay_connected(self._amqp_url, TOPOLOGY, "businesses", self._consume)

    async def bind(self, business: str) -> None:
        """Once only: the binding must outlive the broker's crashes."""
        await (await self._connected()).queue_bind(TOPOLOGY.results(business), TOPOLOGY.events, f"*.{business}")

    async def depth(self, queue: str) -> int:
        return (await (await self._connected()).queue_declare(queue, passive=True)).message_count or 0

    async def send(self, job: Job) -> None:
        """The job and the messages that go with it."""
        submit, address = job.submit(self._outside_url, self._inbox), {"business": job.business, "job_id": job.id}
        if job.kind is Kind.FOLDER:
            (self._inbox / job.id).mkdir(parents=True)
            for file in job.files:
                (self._inbox / file.id).write_text(file.text)
        if job.kind is Kind.CANCELLED_AHEAD:
            await self.publish("cancel", address)
        await self.publish("submit", submit)
        self._record.confirmed |= {each.id: each for each in (job, *job.files)}
        if job.kind is Kind.CANCELLED_BEHIND:
            await asyncio.sleep(CANCEL_BEHIND_S)
        if job.kind in (Kind.CANCELLED_BEHIND, Kind.CANCELLED_IN_A_RACE):
            await self.publish("cancel", address)
        if job.kind is Kind.SENT_TWICE:
            await self.publish("submit", submit)

    async def follow_up(self, job: Job) -> None:
        """For a job of a kind in `FOLLOWED_UP`, once it or its first file has a result."""
        if job.kind is Kind.CANCELLED_ITEMS:
            await self.publish("cancel", {"business": job.business, "job_id": job.id})
            return
        other = {"source": {"text": "Another document."}} if job.kind is Kind.ID_REUSED else {}
        await self.publish("submit", job.submit(self._outside_url, self._inbox) | other)

    async def publish(self, key: str, message: Mapping[str, object]) -> None:
        """Returns once the broker has confirmed it."""

        async def confirmed() -> bool:
            channel, persistent = await self._connected(), Basic.Properties(delivery_mode=2)
            with suppress(BrokerUnavailableError), broker_errors():
                async with asyncio.timeout(CONFIRM_S):
                    await channel.basic_publish(
                        orjson.dumps(message),
                        exchange=TOPOLOGY.jobs,
                        routing_key=key,
                        properties=persistent,
                        mandatory=True,
                    )
                return True
            return False

        await until(confirmed, "the broker to confirm a message", seconds=120)

    async def _connected(self) -> Channel:
        await until(lambda: self._channel, "a connection to the broker", seconds=120)
        assert self._channel
        return self._channel

    async def _consume(self, _: AbstractConnection, channel: Channel) -> None:
        await channel.basic_qos(prefetch_count=PREFETCH)
        for business in BUSINESSES:
            await channel.queue_declare(TOPOLOGY.results(business), durable=True)
            await channel.basic_consume(TOPOLOGY.results(business), self._receive, consumer_tag=business)
        self._channel = channel
        try:
            await asyncio.Future()
        finally:
            self._channel = None

    async def _receive(self, message: DeliveredMessage) -> None:
        body = orjson.loads(message.body)
        if body["type"] == "result":
            delivery = Delivery(message.consumer_tag or "", message.header.properties.message_id, body)
            self._record.deliveries[body["job_id"]].append(delivery)
        with suppress(BrokerUnavailableError), broker_errors():
            await message.channel.basic_ack(message.delivery_tag or 0, wait=False)
