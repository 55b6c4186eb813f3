"""The exchanges and queues of a namespace."""

from dataclasses import dataclass

from aio_pika import ExchangeType
from aio_pika.abc import AbstractChannel

SUBMIT, CANCEL, CALLBACK = "submit", "cancel", "callback"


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

    async def declare(self, channel: AbstractChannel) -> None:
        """A queue's arguments are fixed for good: RabbitMQ refuses to declare it again with others."""
        await channel.declare_exchange(self.events, ExchangeType.TOPIC, durable=True)
        exchange = await channel.declare_exchange(self.jobs, ExchangeType.DIRECT, durable=True)
        # Classic, because a quorum queue would drop a dead letter once operators had listed it twenty times.
        await channel.declare_queue(self.dead, durable=True, arguments={"x-queue-type": "classic"})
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
        for key in SUBMIT, CANCEL, CALLBACK:
            await queue.bind(exchange, key)
