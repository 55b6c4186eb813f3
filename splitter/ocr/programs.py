"""Run a program on a stranger's file. In a process of its own, it can crash, hang or swell and harm nothing."""

import asyncio
import os
import resource
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

MEMORY_BYTES = 2 * 2**30  # Tesseract needs about a tenth of this for a page


class OcrError(Exception):
    """A file could not be read, or the converter cannot start. The message holds none of the file's text."""


async def run(command: Sequence[str], source: IO[bytes], seconds: float, failure: str) -> bytes:
    """The output of a command that reads `source` as its standard input."""
    source.flush()
    os.lseek(source.fileno(), 0, os.SEEK_SET)
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=source,
        stdout=PIPE,
        stderr=DEVNULL,  # it may quote the file
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # several files at once use the cores better than threads do
        start_new_session=True,  # a signal to stop the server must not look like a fault of the file
    )
    try:
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        output, _ = await asyncio.wait_for(process.communicate(), seconds)
    except TimeoutError:
        raise OcrError(f"{failure}: it took more than {seconds:g} seconds") from None
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode:
        raise OcrError(f"{failure}: it may be damaged, encrypted or too large")
    return output
