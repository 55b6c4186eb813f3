"""Chunks for a person to read."""

import sys

from rich.console import Console
from rich.text import Text

from splitter.cli.output.escaping import harmless
from splitter.cli.output.split import Split, facts_of


def print_chunks(split: Split) -> None:
    console = Console(soft_wrap=True)
    dash, dot, arrow = ("--", " | ", " > ") if console.options.ascii_only else ("──", " · ", " › ")

    def say(*pieces: tuple[str, str]) -> None:
        # As Text, so that square brackets are never taken for markup.
        console.print(Text.assemble(*((_printable(text), style) for text, style in pieces)))

    for chunk in split.chunks:
        facts = [*facts_of(chunk), *filter(None, [arrow.join(chunk["headings"])])]
        say((f"{dash} {chunk['index']}", "bold cyan"), (dot + dot.join(facts), "cyan"))
        say((chunk["context"], "dim"), (chunk["text"] + "\n", ""))
    say((split.name, "bold"), (": " + dot.join(split.summary), ""))


def _printable(text: str) -> str:
    return harmless(text).encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
