"""A document as Markdown: its text, with its headings, tables and code marked."""

import re
from collections.abc import Iterator
from operator import itemgetter

from splitter.document.model import Document, Heading, Span, Table

_DEEPEST_HEADING = 6
_BAR = re.compile(r"(?<!\\)\|")
_RULING = re.compile(r"[-:| ]*-[-:| ]*")
_FENCE = re.compile(r"[> ]*(?:```|~~~)")
# In a paragraph, these would make a heading or swallow what follows as code.
_FALSE_MARK = re.compile(r"(?m)^ {0,3}(?=#{1,6}(?:\s|$)|```|~~~|(?:=+|-+) *$)")


def markdown(document: Document) -> str:
    if document.format in ("text", "markdown"):
        return document.text
    if document.format == "code":
        return _fenced(document.text.rstrip("\n"), document.language or "")
    return "".join(_pieces(document))


def _pieces(document: Document) -> Iterator[str]:
    """A converter's pages and attached Markdown files have their marks already, and keep them."""
    blocks: list[Heading | Table | Span] = [*document.headings, *document.tables, *document.code_blocks]
    done = 0
    for block in sorted(blocks, key=itemgetter(0)):
        if block.start < done:  # an attached file's own heading may lie inside its code
            continue
        yield _escaped(document.text[done : block.start])
        text, done = document.text[block.start : block.end], block.end
        if isinstance(block, Heading):
            yield f"{'#' * min(block.level, _DEEPEST_HEADING)} {_title(text, block)}"
        elif isinstance(block, Table):
            yield _table(text.split("\n"), document.text[block.start : block.body])
        else:
            yield text if _FENCE.match(text) else _fenced(text)
    yield _escaped(document.text[done:])


def _escaped(paragraphs: str) -> str:
    return _FALSE_MARK.sub(r"\g<0>\\", paragraphs)


def _title(text: str, heading: Heading) -> str:
    """The span's own text, since a title may have been shortened. Only Markdown's marks go."""
    has_marks = "\n" in text or (text.lstrip("> ").startswith("#") and not heading.title.startswith("#"))
    return heading.title if has_marks else text


def _table(rows: list[str], header: str) -> str:
    """Markdown has exactly one header row, and drops the cells that lie beyond it."""
    is_marked = len(rows) > 1 and header.count("\n") != 1 and _RULING.fullmatch(rows[1].lstrip("> "))
    if is_marked or rows[0].lower().startswith("<table"):
        return "\n".join(rows)
    width = max(map(_cell_count, rows))
    first, *rest = rows if header or len(rows) == 1 else ["|", *rows]
    return "\n".join([first + "  |" * (width - _cell_count(first)), "|" + "---|" * width, *rest])


def _cell_count(row: str) -> int:
    return len(_BAR.findall(row)) - 1


def _fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
