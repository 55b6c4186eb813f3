"""Write the pages' blocks as one document, in which a paragraph or a table may run over a page break."""

from collections.abc import Iterable

from splitter.document.blocks import Passage, joined, plain
from splitter.document.builder import Builder
from splitter.document.model import Document, Picture
from splitter.readers.pdf import pictures
from splitter.readers.pdf.model import Block, Figure, Paragraph, Table
from splitter.readers.pdf.paragraphs import continues
from splitter.readers.pdf.tables import joining
from splitter.readers.pdf.wraps import Joiner


def assemble(pages: Iterable[tuple[list[Block], list[Figure]]], joiner: Joiner, format: str) -> Document:
    writer = _Writer(joiner, format)
    for blocks, figures in pages:
        writer.page(blocks, pictures.between(blocks, figures))
    return writer.finish()


class _Writer:
    """Holds each block back until it is known not to go on."""

    def __init__(self, joiner: Joiner, format: str) -> None:
        self._joiner = joiner
        self._builder = Builder(format)
        self._parts: list[Block] = []  # of the held block, one for each page that it is on
        self._offsets: list[int] = []  # of each page's start, from the start of the block that it falls in
        self._pictures: list[Picture] = []  # that stand after the held block

    def page(self, blocks: list[Block], between: list[list[Picture]]) -> None:
        """`between` has the pictures before each block, and those after the last. None of them parts a block."""
        goes_on = bool(blocks and self._parts) and _goes_on(self._parts, blocks[0])
        if not goes_on:
            self._write()
            self._start_page(0)
        for index, block in enumerate(blocks):
            self._pictures += between[index]
            if index or not goes_on:
                self._write()
            self._parts.append(block)
        self._pictures += between[-1]

    def finish(self) -> Document:
        self._write()
        document = self._builder.build()
        starts = zip(document.page_starts or [], self._offsets, strict=True)
        document.page_starts = [start + offset for start, offset in starts]
        return document

    def _start_page(self, offset: int) -> None:
        self._builder.page()
        self._offsets.append(offset)

    def _write(self) -> None:
        parts, self._parts = self._parts, []
        if tables := [part for part in parts if isinstance(part, Table)]:
            self._write_table(tables)
        elif paragraphs := [part for part in parts if isinstance(part, Paragraph)]:
            self._write_paragraph(paragraphs)
        if self._pictures:
            self._builder.paragraph(Passage("", self._pictures))
            self._pictures = []

    def _write_table(self, parts: list[Table]) -> None:
        grid, offsets = joining.whole(parts, self._joiner)
        for offset in offsets:
            self._start_page(offset)
        self._builder.table(*grid)

    def _write_paragraph(self, parts: list[Paragraph]) -> None:
        texts = [joined(map(self._joiner.join, part.passages), "\n") for part in parts]
        length = 0
        for index, following in enumerate(texts[1:]):
            texts[index] = self._joiner.ended(texts[index], plain(following))
            length += len(plain(texts[index]))
            self._start_page(length)
        if parts[0].level:
            self._builder.heading(texts[0], parts[0].level)
        else:
            self._builder.paragraph(joined(texts))


def _goes_on(parts: list[Block], after: Block) -> bool:
    before = parts[-1]
    if isinstance(parts[0], Table) and isinstance(before, Table) and isinstance(after, Table):
        return joining.goes_on(parts[0], before, after)
    return isinstance(before, Paragraph) and isinstance(after, Paragraph) and continues(before, after)
