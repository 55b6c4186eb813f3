"""The web server that jobs download from. How it treats a request depends on the job's kind."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from aiohttp import web

from .workload import ENDLESS, SCANS, Job, Kind

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(20)
TRICKLE_S = 0.5


class Sources:
    def __init__(self, jobs: Mapping[str, Job]) -> None:
        self._jobs = jobs
        self.requests: Counter[str] = Counter()  # by job id
        self.gate = asyncio.Event()  # witnesses' downloads end only while it is set

    async def serve(self, request: web.Request) -> web.StreamResponse:
        job = self._jobs[request.match_info["job_id"]]
        self.requests[job.id] += 1
        is_first = self.requests[job.id] == 1
        if job.kind in ENDLESS:
            await asyncio.Future()
        if job.kind is Kind.MISSING:
            return web.Response(status=404)
        if job.kind in (Kind.UNAVAILABLE, Kind.HELD_UP) or (job.kind is Kind.FLAKY and is_first):
            return web.Response(status=503)
        if job.kind in SCANS:
            return web.Response(body=PNG + job.id.encode(), content_type="image/png")
        if job.kind is Kind.CUT_OFF and is_first:
            return await _break_off(request, job.text.encode())
        if job.kind is Kind.WITNESS:
            return await self._trickle(request, job.text.encode())
        return web.Response(text=job.text)

    async def _trickle(self, request: web.Request, data: bytes) -> web.StreamResponse:
        """A byte now and then, so that the worker's read does not time out however long a fault lasts."""
        response = await _begin(request, data)
        with suppress(ConnectionError):
            while not self.gate.is_set():
                await response.write(data[:1])
                data = data[1:]
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.gate.wait(), TRICKLE_S)
            await response.write(data)
        return response


async def _break_off(request: web.Request, data: bytes) -> web.StreamResponse:
    response = await _begin(request, data)
    await response.write(data[: len(data) // 2])
    response.force_close()
    return response


async def _begin(request: web.Request, data: bytes) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/plain; charset=utf-8"})
    response.content_length = len(data)
    await response.prepare(request)
    return response
