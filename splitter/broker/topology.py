"""The exchanges and queues of a namespace."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from aio_pika import ExchangeType
from aio_pika.abc import AbstractChannel, AbstractConnection
from aiormq.exceptions import ChannelNotFoundEntity

ROUTING_KEYS = SUBMIT, CANCEL, FORGET, CALLBACK = "submit", "cancel", "forget", "callback"

NODE_DOWN_S = 3  # asked about a classic queue whose node is down, RabbitMQ takes a minute to say "not found"


@dataclass(frozen=True, slots=True)
class Topology:
    namespace: str

    @property
    def jobs(self) -> str:
        """Both the exchange that businesses publish to, and the service's queue behind it."""
        return f"{self.namespace}.jobs"

    @property
    def events(self) -> str:
        return f"{self.namespace}.events"

    @property
    def dead(self) -> str:
        return f"{self.namespace}.dead"

    def results(self, business: str) -> str:
        """The usual name of the queue that a business declares for itself."""
        return f"{self.namespace}.results.{business}"

    async def declare(self, connection: AbstractConnection) -> None:
        """A queue's arguments are fixed for good: RabbitMQ refuses to declare it again with others."""
        # Classic, because a quorum queue would drop a dead letter once operators had listed it twenty times. So it
        # lives on one node. While that is down, dead letters wait in the queue of jobs.
        with suppress(ChannelNotFoundEntity, TimeoutError):
            async with connection.channel() as channel, asyncio.timeout(NODE_DOWN_S):
                await channel.declare_queue(self.dead, durable=True, arguments={"x-queue-type": "classic"})
        async with connection.channel() as channel:
            await self._declare_the_rest(channel)

    async def _declare_the_rest(self, channel: AbstractChannel) -> None:
        await channel.declare_exchange(self.events, ExchangeType.TOPIC, durable=True)
        exchange = await channel.declare_exchange(self.jobs, ExchangeType.DIRECT, durable=True)
        queue = await channel.declare_queue(
            self.jobs,
            durable=True,
            arguments={
                "x-queue-type": "quorum",
                # What the broker gives up on, after too many deliveries, must not vanish.
                "x-dead-letter-exchange": "",
                "x-dead-letter-routing-key": self.dead,
                "x-dead-letter-strategy": "at-least-once",
                "x-overflow": "reject-publish",  # which that strategy requires
            },
        )
        for key in ROUTING_KEYS:
            await queue.bind(exchange, key)
