"""The service as a process: its signals and its HTTP port, around one instance."""

import asyncio
import gc
import logging
import signal

from splitter.handlers.registry import find_handlers
from splitter.service.instance import Instance
from splitter.settings import Settings
from splitter.web.server import listening

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    """Runs until SIGTERM or SIGINT, and drains. A second signal cuts the drain short."""
    signals: asyncio.Queue[int] = asyncio.Queue()
    for number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    instance = Instance(settings, find_handlers(settings))
    try:
        async with listening(instance.web_context()):
            booting, stop = asyncio.create_task(instance.boot()), asyncio.create_task(signals.get())
            await asyncio.wait([booting, stop], return_when=asyncio.FIRST_COMPLETED)
            if booting.cancel():
                return
            booting.result()
            gc.freeze()  # what was imported lives for good, and need not be scanned again and again
            await stop
            await instance.drain(hurry=signals.get())
    finally:
        await instance.close()
    log.info("stopped")
