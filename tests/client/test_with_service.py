import asyncio

from splitter.client import AsyncClient


async def test_jobs_are_answered_once_each_though_the_connection_keeps_breaking(site, cable):
    await asyncio.to_thread(site.start)
    site.business(listen=False)  # which deletes the queue afterwards
    texts = {str(n): f"Document {n} goes on. " * (60_000 if n == 20 else 1) for n in range(40)}
    async with AsyncClient(cable.url, "crm", namespace=site.namespace) as client:
        for job_id, text in texts.items():
            await client.submit(job_id, {"text": text}, include_text=True)
            if int(job_id) % 15 == 0:
                cable.cut()
        received = []
        async for result in client.results(idle_timeout=30):
            received.append((result.job_id, result.text))
            if len(received) == len(texts):
                break
            if len(received) % 15 == 0:
                cable.cut()
        assert sorted(received) == sorted(texts.items())

        await client.submit("0", {"text": texts["0"]}, include_text=True)
        async with client.wait("0", timeout=30) as again:
            assert (again.status, again.revision) == ("succeeded", 1)

        await client.cancel("withdrawn")
        await client.submit("withdrawn", {"text": "Hi."})
        async with client.wait("withdrawn", timeout=30) as result:
            assert result.status == "cancelled"
