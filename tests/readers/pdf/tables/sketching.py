"""Draws pages from sketches, in which `-` and `|` are rules, `+` is both, and two spaces part phrases."""

import re
from textwrap import dedent

from tests.readers.pdf.making import LEFT, TOP, rule, text

STEP = 5.56  # the width of a digit, so that figures line up on the page as they do in the sketch
PITCH = 12


def sketch(drawing, x=LEFT, y=TOP, bold=()):
    """A line of nothing but rules takes half the height of others. `bold` has the numbers of lines, from 0."""
    drawn = ""
    for number, line in enumerate(dedent(drawing).strip("\n").split("\n")):
        height = PITCH / 2 if re.fullmatch(r"[-+| ]*--[-+| ]*", line) else PITCH
        for dashes in re.finditer(r"[-+]{3,}", line):
            drawn += rule(x + STEP * dashes.start(), y + height / 2, x + STEP * (dashes.end() - 1), y + height / 2)
        for bar in re.finditer(r"\|", line):
            drawn += rule(x + STEP * bar.start(), y - PITCH / 4, x + STEP * bar.start(), y + height + PITCH / 4)
        for phrase in re.finditer(r"\S+(?: \S+)*", re.sub(r"[-+]{3,}|\|", lambda ruled: " " * len(ruled[0]), line)):
            drawn += text(phrase[0], x + STEP * phrase.start(), y + 9, size=10, bold=number in bold)
        y += height
    return drawn


def printed(*rows):
    """Each row is a list of cells, or a string of them with `;` between."""
    cells = (row.split(";") if isinstance(row, str) else row for row in rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells)


def header(document):
    (table,) = document.tables
    return document.text[table.start : table.body].strip()
