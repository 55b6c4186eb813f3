"""Prints a split document, for `split` and `submit` alike."""

import argparse
import sys
from pathlib import Path

from splitter.cli.output.escaping import harmless, harmless_json
from splitter.cli.output.split import Split

__all__ = ["Split", "add_form_argument", "complain", "show"]


def add_form_argument(parser: argparse.ArgumentParser, *, markdown: bool = False) -> None:
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=["text", "jsonl", "json", "html", "outline", *(["markdown"] if markdown else [])],
        help="text to read (the default on a terminal), a chunk a line (the default elsewhere), one JSON object, "
        "the tree of headings and provisions, "
        f"{'the whole document as Markdown, ' if markdown else ''}or a page that shows where the cuts fall",
    )


def show(split: Split, form: str | None, *, label: bool = False) -> None:
    """With `label`, JSON says which file it is from."""
    form = form or ("text" if sys.stdout.isatty() else "jsonl")
    labels = {"file": split.name} if label else {}
    # Each form's module is imported only if chosen, so that a pipeline does not wait for the terminal library.
    if form == "text":
        from splitter.cli.output.terminal import print_chunks

        print_chunks(split)
    elif form == "html":
        from splitter.cli.output.preview import render

        sys.stdout.buffer.writelines(piece.encode() for piece in render(split))
    elif form == "outline":
        from splitter.cli.output.outline import lines

        sys.stdout.buffer.write((f"{harmless(split.name)}:\n" if label else "").encode())
        sys.stdout.buffer.writelines(line.encode() for line in lines(split.lists["outline"], split.text or ""))
    elif form == "markdown":
        text = (split.text or "").rstrip("\n") + "\n"
        sys.stdout.buffer.write((harmless(text) if sys.stdout.isatty() else text).encode())
    elif form == "json":
        whole = {field: getattr(split, field) for field in ("text", "chunks", "parents", "warnings", "document")}
        output = {} if split.output is None else {"output": split.output}
        sys.stdout.buffer.write(harmless_json(labels | whole | dict(split.lists) | output))
    else:
        sys.stdout.buffer.writelines(harmless_json(labels | chunk) for chunk in split.chunks)
    sys.stdout.flush()
    if split.output is not None and form != "json":
        complain(split.path, f"output: {harmless_json(split.output).decode().rstrip()}")
    for warning in split.warnings:
        complain(split.path, f"warning: {warning['code']}: {warning['message']}")


def complain(path: Path, problem: str) -> None:
    print(harmless(f"splitter: {path}: {problem}"), file=sys.stderr)
