"""A worker process, as its instance sees it."""

import asyncio
import pickle
import signal
import socket
from typing import Any, Self

from splitter.handlers.assignment import Setup
from splitter.workers.process_group import Exit, ProcessGroup
from splitter.workers.protocol import LENGTH, Grown, frame

START_TIMEOUT_S = 120


class WorkerDiedError(Exception):
    def __init__(self, exit: Exit, memory_bytes: int) -> None:
        status = exit.status
        super().__init__(f"the worker process ended with {f'signal {-status}' if status < 0 else f'status {status}'}")
        # Native code aborts when it is refused memory, which a growing buffer is long before it fills the cap.
        self.was_out_of_memory = status == -signal.SIGABRT and exit.peak_bytes >= memory_bytes / 2


class HandlerImportError(Exception):
    def __init__(self, setup: Setup, cause: str) -> None:
        super().__init__(f"the handler of {setup.task_type}, {setup.function}, cannot be imported: {cause}")


class Worker:
    def __init__(
        self, setup: Setup, group: ProcessGroup, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._setup = setup
        self._group = group
        self._reader = reader
        self._writer = writer
        self._grown = False
        self._exit: asyncio.Future[Exit] | None = None

    @classmethod
    async def start(cls, setup: Setup) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            reader, writer = await asyncio.open_unix_connection(sock=ours, limit=2**20)
            worker = cls(setup, ProcessGroup(theirs.fileno()), reader, writer)
        try:
            worker.send(setup)
            if fault := (await asyncio.wait_for(worker.receive(), START_TIMEOUT_S)).fault:
                raise HandlerImportError(setup, fault)
        except BaseException:
            worker.kill()
            raise
        return worker

    @property
    def usable(self) -> bool:
        return not (self._grown or self._exit or self._reader.at_eof()) and self._group.is_alive()

    def send(self, message: object) -> None:
        if not self._writer.is_closing():  # else `receive` tells why
            self._writer.write(frame(message))

    async def receive(self) -> Any:
        try:
            (length,) = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
            message = pickle.loads(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, ConnectionError):
            raise WorkerDiedError(await asyncio.shield(self.kill()), self._setup.memory_bytes) from None
        if isinstance(message, Grown):
            self._grown = True
            return await self.receive()
        return message

    def kill(self) -> "asyncio.Future[Exit]":
        """Takes effect at once, on the processes that it has started too."""
        if self._exit is None:
            self._group.kill()
            self._writer.transport.abort()
            self._exit = asyncio.get_running_loop().run_in_executor(None, self._group.wait)
        return self._exit
