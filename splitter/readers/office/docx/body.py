"""A Word document's paragraphs, tables, text boxes and notes, as blocks in reading order."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.document.blocks import Block, Code, Passage, Text, Title, flatten, joined, marked, placed, plain, stripped
from splitter.document.model import Caption, ListItem, Note, Picture, Place
from splitter.readers.office.docx import headings
from splitter.readers.office.docx.embedded import embedded_blocks
from splitter.readers.office.docx.markup import BLOCKS, PARAGRAPH, TABLE, TEXT_BOX, child, outermost
from splitter.readers.office.docx.numbering import Label, Numbering
from splitter.readers.office.docx.prominence import Paragraph, Type, with_headings
from splitter.readers.office.docx.runs import Runs
from splitter.readers.office.docx.source import Source
from splitter.readers.office.docx.styles import Style
from splitter.readers.office.docx.tables import frame, table_grid
from splitter.readers.office.drawings import all_placed, graphic_blocks
from splitter.readers.office.names import DGM, A, C, R, V, W
from splitter.readers.office.omissions import UNREAD
from splitter.readers.office.package import Part

_PICTURE_LINKS = {f"{A}blip": f"{R}embed", f"{V}imagedata": f"{R}id"}
_FLOATING = {TEXT_BOX, f"{C}chart", f"{DGM}relIds", f"{V}textpath", *UNREAD}


class _Story(NamedTuple):
    """The text that some blocks are part of."""

    part: Part  # which its drawings link from
    numbering: Numbering
    is_flat: bool = False  # it is made one line, as a cell or a note is, so its notes must wait
    is_body: bool = True


class Body:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._note_numbering = source.numbering()

    def blocks(self) -> Iterator[Block]:
        source = self._source
        blocks = with_headings(list(self._blocks(source.elements(), _Story(source.main, source.numbering()))))
        for is_code, run in groupby(blocks, lambda block: isinstance(block, Code)):
            if is_code:  # Word makes a paragraph of each line
                yield Code(joined((block.text for block in run if isinstance(block, Code)), "\n"))
            else:
                yield from run

    def _blocks(self, elements: Iterable[Element], story: _Story) -> Iterator[Block | Paragraph]:
        source = self._source
        runs = None  # outlasts a paragraph whose end is gone
        for element in elements:
            if element.tag == PARAGRAPH:
                settings = child(element, "pPr")
                style = source.styles.of_paragraph(settings)
                runs = runs or Runs(source)
                runs.read(element, style)
                source.notes.section += child(settings, "sectPr") is not None
                if not source.changes.is_gone(element):
                    yield from self._paragraph(runs, style, element, story)
                    runs = None
            elif element.tag in (TABLE, f"{W}altChunk"):
                yield from self._paragraph(runs, style, None, story) if runs else ()
                runs = None
                yield from self._table(element, story) if element.tag == TABLE else self._embedded(element, story)
            elif runs:
                runs.read([element], style)
            else:  # an equation or the edge of a comment, which may stand between paragraphs
                loose = Runs(source)
                loose.read([element], Style())
                yield loose.text()
        yield from self._paragraph(runs, style, None, story) if runs else ()

    def _paragraph(self, runs: Runs, style: Style, end: Element | None, story: _Story) -> Iterator[Block | Paragraph]:
        """With its notes and what floats beside it. `end` is its last element, or None if its end is gone."""
        text = runs.text()
        pictures = list(self._pictures(runs.drawings, story.part))
        if style.role == "code" and (end is not None or plain(text)):
            yield Code(joined([text, *pictures]))
        else:
            yield self._labelled(stripped(text), pictures, runs, style, end, story)
        yield from self._notes(story)
        for floating in outermost(runs.drawings, _FLOATING):
            yield from self._floating(floating, story)

    def _labelled(
        self, text: Text, pictures: list[Text], runs: Runs, style: Style, end: Element | None, story: _Story
    ) -> Block | Paragraph:
        words = plain(text)
        label = story.numbering.next_label(style) if words else self._lone_label(style, end, story)
        if label:
            text = stripped(joined([placed(label.text, runs.place or self._place(end)), text]))
        if label and label.is_number:
            text = marked(text, ListItem(0, len(plain(text)), label.depth + 1, label.series))
        if style.role == "caption":
            text = marked(text, Caption(0, len(plain(text))))
        if pictures:
            text = joined([text, *pictures])
        if not words or story.is_flat:
            return text
        level = headings.styled_level(words, style, label)
        if story.is_body:
            return Paragraph(text, Type(runs.size, runs.is_bold), level, headings.may_head(words, style, label))
        return Title(text, level) if level else text

    def _lone_label(self, style: Style, end: Element | None, story: _Story) -> Label | None:
        """A number can stand alone, in a table's first column or over its article. A section's break takes none."""
        settings = child(end, "pPr")
        if end is None or child(settings, "sectPr") is not None:
            return None
        label = story.numbering.next_label(style)
        is_shown = label and label.is_number and not self._source.styles.look(style, child(settings, "rPr")).hidden
        return label if is_shown else None

    def _table(self, table: Element, story: _Story) -> Iterator[Block | Paragraph]:
        if (cells := frame(table, self._source)) is not None:
            for cell in cells:
                yield from self._blocks(outermost(cell, BLOCKS), story)
        else:
            yield table_grid(table, self._source, lambda cell: self._flat(cell, story))
            yield from self._notes(story)

    def _flat(self, parent: Element, story: _Story) -> Text:
        blocks = self._blocks(outermost(parent, BLOCKS), story._replace(is_flat=True))
        return flatten(block for block in blocks if not isinstance(block, Paragraph))

    def _notes(self, story: _Story) -> Iterator[Block]:
        source = self._source
        for note in () if story.is_flat else source.notes.waiting():
            source.changes.trace(note.element)
            source.places.pin(note.element, note.place)
            text = self._flat(note.element, _Story(note.part, self._note_numbering))
            source.notes.remember(note, plain(text))
            if isinstance(text, Passage):
                text = Passage(text.text, [span for span in text.spans if not isinstance(span, ListItem)])
            text = joined([placed(note.label, self._place(note.element)), text], " ")
            yield marked(text, Note(0, len(plain(text))))

    def _floating(self, element: Element, story: _Story) -> Iterator[Block | Paragraph]:
        if element.tag == TEXT_BOX:
            yield from self._blocks(outermost(element, BLOCKS), story._replace(is_body=False))
        elif not self._source.changes.is_gone(element):
            self._source.omissions.check(element, story.part)
            word_art = element.get("string")
            yield from all_placed([word_art] if word_art else graphic_blocks(element, story.part), self._place(element))

    def _embedded(self, element: Element, story: _Story) -> Iterator[Block]:
        if not self._source.changes.is_gone(element):
            yield from embedded_blocks(story.part.required(element.get(f"{R}id")), self._source.omissions)

    def _pictures(self, drawings: list[Element], part: Part) -> Iterator[Text]:
        """A text box's own pictures are found with its paragraphs. An embedded object's is only its preview."""
        for element in outermost(drawings, {*_PICTURE_LINKS, TEXT_BOX, f"{W}object"}):
            stored = part.linked(element.get(_PICTURE_LINKS.get(element.tag, "")))
            if stored and not self._source.changes.is_gone(element):
                yield Passage("", [Picture(0, 0, stored.name, self._place(element))])

    def _place(self, element: Element | None) -> Place | None:
        return self._source.places.of(element) if element is not None and self._source.wants_locations else None
