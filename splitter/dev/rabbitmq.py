"""A private RabbitMQ."""

import os
import subprocess
from functools import cached_property
from pathlib import Path

from splitter.dev import folders, programs
from splitter.dev.ports import HOST, free_port, is_listening
from splitter.dev.process import DevError, Process
from splitter.dev.server import USER, Server, environment_without

SPECS = ["rabbitmq-server 4.2.*"]

# Erlang's own port stays on loopback, and its idle schedulers sleep instead of spinning.
ERLANG_FLAGS = "-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none"


class RabbitMQ(Server):
    _port_mapper: Process | None = None

    @property
    def url(self) -> str:
        return f"amqp://{USER}:{self.password}@{HOST}:{self.port}/%2F"

    def ctl(self, *arguments: str) -> str:
        """Runs `rabbitmqctl` against this server and returns what it printed."""
        command = [str(self._prefix / "bin/rabbitmqctl"), "--quiet", *arguments]
        done = subprocess.run(command, env=self._environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode:
            raise DevError(f"rabbitmqctl {arguments[0]} failed: {done.stderr.strip()}")
        return done.stdout

    def kill(self) -> None:
        super().kill()
        if self._port_mapper:
            self._port_mapper.kill()
            self._port_mapper = None

    @cached_property
    def _prefix(self) -> Path:
        return programs.install(SPECS)

    @cached_property
    def _environment(self) -> dict[str, str]:
        return environment_without("RABBITMQ_", "ERL_") | {
            "PATH": os.pathsep.join([str(self._prefix / "bin"), *os.get_exec_path()]),
            "HOME": str(self.folder),  # where Erlang keeps the secret that `ctl` signs in with
            "ERL_EPMD_ADDRESS": HOST,
            "ERL_EPMD_PORT": str(free_port()),
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_NODENAME": f"{USER}@localhost",
            "RABBITMQ_CONFIG_FILE": str(self.folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(self.folder / "data"),
            "RABBITMQ_LOG_BASE": str(self.folder),
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": ERLANG_FLAGS,
            "RABBITMQ_CTL_ERL_ARGS": ERLANG_FLAGS,
            "RUNNING_UNDER_SYSTEMD": "true",  # the start script becomes the server, so `pid` is the server's
        }

    def _launch(self) -> Process:
        self.folder.chmod(0o700)
        ours = {"listeners.tcp.1": f"{HOST}:{self.port}", "default_user": USER, "default_pass": self.password}
        lines = [f"{name} = {value}\n" for name, value in (ours | self.settings).items()]
        folders.write_private(self.folder / "rabbitmq.conf", "".join(lines))
        self._start_port_mapper()
        return Process([self._prefix / "bin/rabbitmq-server"], self.log, env=self._environment, cwd=self.folder)

    def _start_port_mapper(self) -> None:
        """Erlang would otherwise start one as a daemon, which nothing would ever stop."""
        program = self._prefix / "lib/erlang/bin/epmd"
        self._port_mapper = Process([program], self.folder / "epmd.log", env=self._environment)
        self._port_mapper.wait_until(lambda: is_listening(int(self._environment["ERL_EPMD_PORT"])), "epmd")

    def _is_ready(self) -> bool:
        return is_listening(self.port)  # it opens its listeners last
