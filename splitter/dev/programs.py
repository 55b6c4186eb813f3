"""Programs from conda-forge, installed on first use."""

import asyncio
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from splitter.dev import folders
from splitter.dev.process import DevError


def install(specs: Sequence[str]) -> Path:
    """Returns a prefix whose `bin` has the programs of these conda specs, such as `["postgresql 17.*"]`."""
    if " " in str(folders.programs()):  # RabbitMQ's start script, for one, cannot cope
        raise DevError(f"cannot install into {folders.programs()}: set XDG_CACHE_HOME to a path with no spaces")
    name = hashlib.sha256("\n".join(sorted(specs)).encode()).hexdigest()[:12]
    prefix = folders.make(folders.programs()) / name
    complete = prefix / ".complete"
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted run left
            _install_in_child(prefix, specs, lock.fileno())
            complete.touch()
    return prefix


def _install_in_child(prefix: Path, specs: Sequence[str], lock: int) -> None:
    """A child has its own event loop, and a umask that lets `nobody` run the programs. It too holds the lock."""
    names = ", ".join(specs)
    print(f"Installing {names} from conda-forge (first use only)...", file=sys.stderr)
    command = [sys.executable, "-m", __name__, str(prefix), *specs]
    done = subprocess.run(command, umask=0o022, pass_fds=[lock], capture_output=True, text=True)
    if done.returncode:
        raise DevError(f"could not install {names} from conda-forge: {done.stderr.strip()}")


async def _download(prefix: Path, specs: Sequence[str]) -> None:
    import rattler

    cache = prefix.parent / "downloads"
    gateway = rattler.Gateway(cache_dir=cache / "index")
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=machine)
    await rattler.install(records, target_prefix=prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    sys.tracebacklimit = 0
    asyncio.run(_download(Path(sys.argv[1]), sys.argv[2:]))
    os._exit(0)  # one of rattler's threads may still be in Python, and would abort its shutdown
