"""A private PostgreSQL."""

import os
import pwd
import shutil
import signal
import subprocess
from functools import cached_property
from pathlib import Path
from typing import Any

from splitter.dev import folders, programs
from splitter.dev.ports import HOST
from splitter.dev.process import DevError, Process
from splitter.dev.server import USER, Server, environment_without

SPECS = ["postgresql 17.*"]
UNPRIVILEGED = "nobody"  # PostgreSQL refuses to run as root


def hand_over(path: Path) -> None:
    """Makes a file or folder the server's own, as it demands of its data and of a TLS key."""
    if folders.AS_ROOT:
        shutil.chown(path, UNPRIVILEGED)


class Postgres(Server):
    specs = SPECS
    stop_signal = signal.SIGINT  # on SIGTERM it would wait for its clients to leave

    @property
    def url(self) -> str:
        return f"postgresql://{USER}:{self.password}@{HOST}:{self.port}/postgres"

    @cached_property
    def _programs(self) -> Path:
        return programs.install(self.specs) / "bin"

    def _launch(self) -> Process:
        data = self.folder / "data"
        if not data.exists():
            self._create_cluster(data)
        settings = {"listen_addresses": HOST, "port": self.port, "unix_socket_directories": ""} | self.settings
        flags = [f"--{name}={value}" for name, value in settings.items()]
        # SIGQUIT skips the checkpoint as SIGKILL would, but also ends the backends and frees their shared memory.
        return Process([self._programs / "postgres", "-D", data, *flags], self.log, signal.SIGQUIT, **_run_options())

    def _is_ready(self) -> bool:
        probe = [str(self._programs / "pg_isready"), "--quiet", "-h", HOST, "-p", str(self.port), "-U", USER]
        return subprocess.run(probe, env=environment_without("PG")).returncode == 0

    def _create_cluster(self, data: Path) -> None:
        """Builds it under another name, so that an interrupted run leaves no half-made `data`."""
        draft, password = self.folder / "data.new", self.folder / "password"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        hand_over(draft)
        hand_over(password)
        command = [str(self._programs / "initdb"), f"--pgdata={draft}", f"--username={USER}", f"--pwfile={password}"]
        command += ["--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"]
        done = subprocess.run(command, capture_output=True, text=True, **_run_options())
        if done.returncode:
            hint = f"\nIt runs as `{UNPRIVILEGED}`, who must be able to reach that folder." if folders.AS_ROOT else ""
            raise DevError(f"PostgreSQL could not set up {self.folder}: {done.stderr.strip()}{hint}")
        draft.rename(data)


def _run_options() -> dict[str, Any]:
    options: dict[str, Any] = {"cwd": os.sep, "env": environment_without("PG")}
    if folders.AS_ROOT:
        account = pwd.getpwnam(UNPRIVILEGED)
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return options
