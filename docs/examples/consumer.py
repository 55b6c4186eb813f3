"""A consumer that runs until it is stopped, and prints progress. It needs SPLITTER_AMQP_URL."""

import asyncio
import os

from splitter.client import AsyncClient


async def main():
    namespace = os.environ.get("SPLITTER_NAMESPACE", "splitter")
    async with AsyncClient(os.environ["SPLITTER_AMQP_URL"], "crm", namespace=namespace, on_progress=print) as client:
        await client.submit("note-2", {"text": "合同自签字之日起生效。"}, progress=True)
        async for result in client.results():
            print("stored", result.job_id, result.chunk_count, flush=True)


asyncio.run(main())
