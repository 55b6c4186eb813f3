"""Have LibreOffice convert one file, in a folder of its own."""

import fcntl
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from splitter.document.errors import SplitError
from splitter.readers.archive import damaged
from splitter.readers.libreoffice import confined

_PACKAGES = "libreoffice-writer-nogui, libreoffice-calc-nogui and libreoffice-impress-nogui"
_COMPONENTS = {"docx": "libswlo.so", "pptx": "libsdlo.so", "xlsx": "libsclo.so"}  # each may be installed alone
_RUN_AGAIN = 81  # its exit status when it has set up a profile
_FOLDER_PREFIX = "splitter-libreoffice-"
_UNLOCKED_S = 60  # a folder that is younger may not be locked yet
_SETTINGS = {
    "Setup/Office": {"ooSetupInstCompleted": "true"},  # these two spare it the work of a first start
    "Setup/Product": {"ooSetupLastVersion": "999.0"},
    "Office.Common/Security/Scripting": {"DisableMacrosExecution": "true", "BlockUntrustedRefererLinks": "true"},
    "Office.Calc/Content/Update": {"Link": "1"},  # never
    "Office.Writer/Content/Update": {"Link": "2"},  # never
}


def convert(data: bytes, format: str, target: str) -> bytes:
    program = _find(format, target)
    with _folder() as folder:
        (source := folder / f"source.{format}").write_bytes(data)
        _write_profile(folder / "profile")
        arguments = [f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--convert-to", target]
        run = _run(program, [*arguments, source.name], folder)
        if run.returncode == _RUN_AGAIN:
            run = _run(program, [*arguments, source.name], folder)
        saved = source.with_suffix(f".{target}")
        if run.returncode or not saved.exists():
            raise _failure(run)
        return saved.read_bytes()


def _find(format: str, target: str) -> Path:
    """`soffice` only starts the real program, which would outlive it."""
    if (starter := shutil.which("soffice") or shutil.which("libreoffice")) and sys.platform == "linux":
        folder = Path(starter).resolve().parent
        if (folder / _COMPONENTS[target]).exists():
            return folder / "soffice.bin"
    message = f"reading {format.upper()} needs LibreOffice: install it (on Debian, {_PACKAGES})"
    raise SplitError("unsupported_format", f"{message}, or save the file as {target.upper()}")


@contextmanager
def _folder() -> Iterator[Path]:
    """It is locked while in use. A worker that is killed cannot remove its own, so the next conversion does."""
    for other in Path(tempfile.gettempdir()).glob(f"{_FOLDER_PREFIX}*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _UNLOCKED_S:
                with _locked(other):
                    shutil.rmtree(other)
    with tempfile.TemporaryDirectory(prefix=_FOLDER_PREFIX) as name, _locked(Path(name)):
        yield Path(name)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def _write_profile(profile: Path) -> None:
    """Conversions that share a profile fail at random."""
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, settings in _SETTINGS.items()
        for name, value in settings.items()
    )
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )


def _run(program: Path, arguments: list[str], folder: Path) -> "subprocess.CompletedProcess[bytes]":
    """The child stays in this process's group, and so ends with a worker."""
    return subprocess.run(
        [sys.executable, "-I", "-S", confined.__file__, str(os.getpid()), program, *arguments],
        cwd=folder,
        env={"HOME": str(folder), "TMPDIR": str(folder), "PATH": os.defpath, "LANG": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )


def _failure(run: "subprocess.CompletedProcess[bytes]") -> SplitError:
    if run.returncode == confined.REFUSED:
        return SplitError("unsupported_format", f"LibreOffice cannot be run safely here: {run.stderr.decode().strip()}")
    if b"bad_alloc" in run.stderr or (run.returncode < 0 and _was_near_memory_cap()):
        return SplitError("too_large", "LibreOffice ran out of memory: divide the file into smaller ones")
    if run.returncode == -signal.SIGKILL:
        return SplitError("worker_crashed", "LibreOffice was killed, perhaps for lack of memory", retry=True)
    return damaged("LibreOffice cannot open it")


def _was_near_memory_cap() -> bool:
    """It inherits a worker's cap, and at the cap it mostly just crashes."""
    cap, _ = resource.getrlimit(resource.RLIMIT_DATA)
    return 0 < cap < 2 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
