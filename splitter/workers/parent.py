"""A worker process, as its instance sees it."""

import asyncio
import os
import pickle
import signal
import socket
import subprocess
import sys
from typing import Any, Self

from splitter.workers.protocol import LENGTH, Grown, Setup, frame

START_TIMEOUT_S = 120
_SECRETS = {"SPLITTER_DATABASE_URL", "SPLITTER_AMQP_URL", "SPLITTER_ADMIN_TOKEN"}


class WorkerDiedError(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(f"the worker process ended with {f'signal {-status}' if status < 0 else f'status {status}'}")
        self.status = status


class Worker:
    def __init__(
        self, process: "subprocess.Popen[bytes]", reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._process = process
        self._reader = reader
        self._writer = writer
        self._grown = False

    @classmethod
    async def start(cls, setup: Setup) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            reader, writer = await asyncio.open_unix_connection(sock=ours, limit=2**20)
            worker = cls(_spawn(theirs.fileno()), reader, writer)
        try:
            worker.send(setup)
            await asyncio.wait_for(worker.receive(), START_TIMEOUT_S)
        except BaseException:
            worker.kill()
            raise
        return worker

    @property
    def usable(self) -> bool:
        return not self._grown and not self._reader.at_eof() and self._process.poll() is None

    def send(self, message: object) -> None:
        if not self._writer.is_closing():  # else `receive` tells why
            self._writer.write(frame(message))

    async def receive(self) -> Any:
        try:
            (length,) = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
            message = pickle.loads(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, ConnectionError):
            raise WorkerDiedError(await self.kill()) from None
        if isinstance(message, Grown):
            self._grown = True
            return await self.receive()
        return message

    def kill(self) -> "asyncio.Future[int]":
        """Takes effect at once. The future has the exit status."""
        self._process.kill()
        self._writer.transport.abort()
        return asyncio.get_running_loop().run_in_executor(None, self._process.wait)


def _spawn(descriptor: int) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if name not in _SECRETS}
    # A stop signal to the whole group is for the instance, which drains. The worker inherits this mask, and so is
    # deaf to it from its first instruction.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM, signal.SIGINT})
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "splitter.workers.child", str(descriptor), str(os.getpid())],
            env=environment | {"TOKENIZERS_PARALLELISM": "false"},
            pass_fds=[descriptor],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
