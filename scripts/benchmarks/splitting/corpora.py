"""The texts, and the tables that report on them."""

from collections.abc import Iterable
from pathlib import Path

FOLDERS = {"English": "en", "Chinese": "zh", "Markdown": "markdown"}


def load(texts: Path) -> dict[str, list[str]]:
    return {
        name: [path.read_text(encoding="utf-8") for path in sorted((texts / folder).glob("*.md"))]
        for name, folder in FOLDERS.items()
    }


def table(title: str, header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return f"{title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)
