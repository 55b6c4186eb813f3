"""Going through folders without being led astray by a link."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

_TO_PASS_THROUGH = getattr(os, "O_PATH", os.O_RDONLY)  # `splitter submit` also runs on macOS, which lacks it


def is_passed_over(name: str) -> bool:
    """Hidden files and folders, and the lock that Office keeps beside an open document."""
    return name.startswith((".", "~$"))


def walk(root: Path) -> Iterator[str]:
    """The relative path of each file under `root`, whose own links must be resolved. Links to folders are left out.

    A folder that cannot be opened is given as if it were a file, so that reading it fails and somebody hears of it.
    """
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            descriptor = open_without_links(root / folder, os.O_RDONLY | os.O_DIRECTORY)
        except (PermissionError, FileNotFoundError, NotADirectoryError):
            if not folder:
                raise
            yield folder.removesuffix("/")
            continue
        with ExitStack() as opened:
            opened.callback(os.close, descriptor)
            for entry in opened.enter_context(os.scandir(descriptor)):
                if is_passed_over(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{entry.name}/")
                elif not _leads_to_a_folder(entry):
                    yield folder + entry.name


def _leads_to_a_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):  # a loop of links, say
        return entry.is_dir()
    return False


def open_without_links(path: str | Path, flags: int) -> int:
    """Walks the path a step at a time: whoever writes to the folder could swap a link in after a check."""
    *folders, name = Path(path).parts
    with ExitStack() as opened:
        parent = None
        for folder in folders:
            parent = os.open(folder, _TO_PASS_THROUGH | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
            opened.callback(os.close, parent)
        return os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
