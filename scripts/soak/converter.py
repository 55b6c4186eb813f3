"""A stand-in converter, whose scans hold their job's id and read as that job's text. It is the reviewer too."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from typing import Any

import aiohttp
from aiohttp import web

from .businesses import Businesses
from .sources import PNG
from .waiting import until
from .workload import Job, Kind

WORK_S = 0.2

Spawn = Callable[[Coroutine[Any, Any, None]], "asyncio.Task[None]"]


class Converter:
    def __init__(self, jobs: Mapping[str, Job], businesses: Businesses, spawn: Spawn) -> None:
        self._jobs = jobs
        self._businesses = businesses
        self._spawn = spawn
        self._requests: Counter[str] = Counter()

    async def serve(self, request: web.Request) -> web.Response:
        form = await request.post()
        file, token, url = form["file"], str(form["token"]), str(form["callback_url"])
        assert isinstance(file, web.FileField)
        with file.file:
            job = self._jobs[file.file.read().removeprefix(PNG).decode()]
        self._requests[job.id] += 1
        is_first = self._requests[job.id] == 1
        if job.kind is Kind.SCAN_POSTPONED and is_first:
            return web.Response(status=429, headers={"Retry-After": "1"})
        if job.kind is Kind.SCAN_ANSWERED_EARLY:
            await asyncio.shield(self._spawn(_post(url, {"text": job.text})))
        elif not (job.kind is Kind.SCAN_FORGOTTEN and is_first):
            self._spawn(self._answer(job, token, url))
        return web.Response(status=202)

    async def review(self, request: web.Request) -> web.Response:
        """Its answer races the handler's suspension."""
        question = await request.json()
        self._spawn(_post(question["callback_url"], {"verdict": f"{question['about']} is approved"}))
        return web.Response(status=202)

    async def _answer(self, job: Job, token: str, url: str) -> None:
        await asyncio.sleep(WORK_S)
        if job.kind is Kind.SCAN_BY_MESSAGE:
            await self._businesses.publish("callback", {"token": token, "pages": [job.text]})
        elif job.kind is Kind.SCAN_ILLEGIBLE:
            await _post(url, {"error": "illegible"})
        else:
            await _post(url, {"text": job.text})
            await _post(url, {"text": "A second answer, which must change nothing."})


async def _post(url: str, answer: dict[str, str]) -> None:
    """Tries until an instance has decided. A 404 is for a failed job that has since been submitted afresh."""

    async def decided() -> bool:
        with suppress(aiohttp.ClientError):
            async with aiohttp.request("POST", url, json=answer) as response:
                return response.status in (200, 404)
        return False

    await until(decided, "an instance to take a callback", seconds=120)
