"""A web server on loopback for the jobs whose source is a URL. Its CPU is never counted."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from splitter.dev.ports import HOST, free_port

from .jobs import Job


class FileStore:
    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        self._texts: dict[str, str] = {}

    def hold(self, job: Job) -> Job:
        """The same job, with its text behind a URL."""
        self._texts[f"/{job.id}"] = job.source["text"]
        return job._replace(source={"url": f"{self.url}/{job.id}", "format": job.source["format"]})

    async def answer(self, request: web.BaseRequest) -> web.Response:
        return web.Response(text=self._texts[request.path])


@asynccontextmanager
async def open_file_store() -> AsyncIterator[FileStore]:
    store = FileStore()
    runner = web.ServerRunner(web.Server(store.answer))
    await runner.setup()
    try:
        await web.TCPSite(runner, HOST, store.port).start()
        yield store
    finally:
        await runner.cleanup()
