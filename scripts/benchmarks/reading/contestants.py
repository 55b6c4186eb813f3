"""`python contestants.py NAME OUTPUT FILE...` reads the files with one reader, and writes what it got as JSON.

It runs in that reader's own environment.
"""

import importlib
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

Reader = Callable[[Path], tuple[str, list[str]]]  # gives the text and the headings


def splitter() -> Reader:
    from splitter.readers import File, read
    from splitter.readers.converted import without_scans

    def run(path: Path) -> tuple[str, list[str]]:
        document = without_scans(read(File(path.read_bytes(), path.name)))
        return document.text, [heading.title for heading in document.headings]

    return run


def markitdown() -> Reader:
    converter = importlib.import_module("markitdown").MarkItDown()

    def run(path: Path) -> tuple[str, list[str]]:
        text = converter.convert_local(path).markdown
        return text, re.findall(r"(?m)^#+ (.+)", text)

    return run


def measure(reader: Reader, path: Path) -> dict[str, object]:
    started = time.process_time()
    try:
        text, headings = reader(path)
    except Exception:  # a refusal is scored by its having no text
        text, headings = "", []
    return {"seconds": time.process_time() - started, "text": text, "headings": headings}


def main(name: str, output: str, *files: str) -> None:
    reader = {"splitter": splitter, "markitdown": markitdown}[name]()
    paths = [Path(file) for file in files]
    # Splitter imports a format's libraries at its first file, and markitdown at its start. Neither is timed.
    for smallest in {path.suffix: path for path in sorted(paths, key=lambda path: -path.stat().st_size)}.values():
        measure(reader, smallest)
    Path(output).write_text(json.dumps([measure(reader, path) for path in paths]))


if __name__ == "__main__":
    main(*sys.argv[1:])
