"""The origins of text that stays as it was written: its lines."""

import re

from splitter.document.model import Origin

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")


def line_origins(text: str) -> list[Origin]:
    lines = enumerate(_LINE.finditer(text), 1)
    return [Origin(*line.span(1), {"lines": [number, number]}) for number, line in lines if line[1].strip()]
