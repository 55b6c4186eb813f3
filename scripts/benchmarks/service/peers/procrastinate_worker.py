"""A Procrastinate worker, and in the same process a bridge that turns messages into its jobs a batch at a time."""

# The peers are not installed where the types are checked.
# mypy: disable-error-code="import-not-found, untyped-decorator"

import asyncio
import os
import sys

import aiormq
import orjson
import uvloop
from aiormq.abc import AbstractChannel, DeliveredMessage
from procrastinate import App, JobContext, PsycopgConnector
from psycopg import AsyncConnection
from psycopg_pool import AsyncConnectionPool

from splitter.broker.consumer import PREFETCH
from splitter.broker.properties import for_event
from splitter.broker.topology import Topology

from .work import RESULT_KEY, result_of

TOPOLOGY = Topology(os.environ["SPLITTER_NAMESPACE"])

app = App(connector=PsycopgConnector(json_dumps=orjson.dumps, json_loads=orjson.loads))


@app.task(name="split", pass_context=True, retry=3)
async def split(context: JobContext, business: str, job_id: str, source: dict[str, str]) -> None:
    """Splits on the event loop, which for a small job costs less than a thread."""
    await context.additional_context["channel"].basic_publish(
        result_of(business, job_id, source),
        exchange=TOPOLOGY.events,
        routing_key=RESULT_KEY,
        properties=for_event(job_id, None, None),
        mandatory=True,
        wait=False,  # for the socket; it still waits for the confirm
    )


@app.periodic(cron="*/10 * * * *")
@app.task(name="rescue")
async def rescue(timestamp: int) -> None:
    """Nothing else would take up the jobs of a worker that has died."""
    for job in await app.job_manager.get_stalled_jobs():
        await app.job_manager.retry_job(job)


async def bridge(channel: AbstractChannel) -> None:
    """As the service's intake: one statement for all that has piled up, then one ack."""
    arrived: asyncio.Queue[DeliveredMessage] = asyncio.Queue()
    await channel.basic_qos(prefetch_count=PREFETCH)
    await channel.basic_consume(TOPOLOGY.jobs, arrived.put)
    while True:
        batch = [await arrived.get(), *(arrived.get_nowait() for _ in range(arrived.qsize()))]
        await split.batch_defer_async(*(orjson.loads(message.body) for message in batch))
        await channel.basic_ack(batch[-1].delivery_tag or 0, multiple=True, wait=False)


async def autocommit(connection: AsyncConnection) -> None:
    await connection.set_autocommit(True)


async def main(concurrency: int) -> None:
    consuming, publishing = [await aiormq.connect(os.environ["SPLITTER_AMQP_URL"]) for _ in range(2)]
    context = {"channel": await publishing.channel(on_return_raises=True)}
    # Its own pool would add three round trips to each statement: a check, BEGIN and COMMIT.
    pool = AsyncConnectionPool(os.environ["SPLITTER_DATABASE_URL"], configure=autocommit, open=False)
    async with pool, app.open_async(pool):
        await app.schema_manager.apply_schema_async()
        bridging = asyncio.create_task(bridge(await consuming.channel()))
        working = asyncio.create_task(app.run_worker_async(concurrency=concurrency, additional_context=context))
        [ended, *_], _ = await asyncio.wait([bridging, working], return_when=asyncio.FIRST_COMPLETED)
        ended.result()  # neither should end, so show why it did


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1])))
