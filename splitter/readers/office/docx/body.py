"""A Word document's paragraphs, tables, text boxes and notes, as blocks in reading order."""

from collections.abc import Generator, Iterable, Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.document.blocks import Block, Code, Title, flatten, plain
from splitter.document.model import Notice
from splitter.readers.office.docx.embedded import embedded_blocks
from splitter.readers.office.docx.markup import ALTERNATIVES, REMOVED, child, flag, outermost, value
from splitter.readers.office.docx.notes import Notes
from splitter.readers.office.docx.numbering import Numbering
from splitter.readers.office.docx.runs import Runs
from splitter.readers.office.docx.styles import BODY_TEXT, Styles
from splitter.readers.office.docx.tables import table_blocks
from splitter.readers.office.drawings import graphic_blocks
from splitter.readers.office.names import DGM, C, R, W
from splitter.readers.office.package import Part

_BLOCKS = {f"{W}p", f"{W}tbl", f"{W}altChunk"}
_FLOATING = {f"{W}txbxContent", f"{C}chart", f"{DGM}relIds", "{urn:schemas-microsoft-com:vml}textpath"}

# Contracts often set whole clauses in a heading style, for its numbers. These tell a clause from a heading.
_LONGEST_HEADING = 200
_FEWEST_WORDS_OF_A_SENTENCE = 6


class Body:
    def __init__(self, main: Part) -> None:
        self.warnings: list[Notice] = []
        self._part = main  # the one being read, which drawings link from
        self._styles = Styles(main.parse_related("styles"))
        self._numbering = Numbering(main.parse_related("numbering"), self._styles)
        self._notes = Notes(main)
        self._runs = Runs(self._styles, self._notes)
        self._cells = limits.CellCount()

    def blocks(self) -> Iterator[Block]:
        for is_code, run in groupby(self._blocks(self._top_level()), lambda block: isinstance(block, Code)):
            if is_code:  # Word makes a paragraph of each line
                yield Code("\n".join(plain(block.text) for block in run if isinstance(block, Code)))
            else:
                yield from run
        for mark, note, part in self._notes.referred():
            self._part = part
            yield f"{mark} {plain(flatten(self._inside(note)))}"

    def _top_level(self) -> Iterator[Element]:
        for _, element in self._part.archive.stream(self._part.name, {*_BLOCKS, *REMOVED, ALTERNATIVES}):
            limits.check_nesting(element)
            yield from outermost([element], _BLOCKS)

    def _inside(self, parent: Element) -> Iterator[Block]:
        return self._blocks(outermost(parent, _BLOCKS))

    def _blocks(self, elements: Iterable[Element]) -> Iterator[Block]:
        carried = ""
        for element in elements:
            if element.tag == f"{W}p":
                carried = yield from self._paragraph(element, carried)
                continue
            yield carried
            carried = ""
            if element.tag == f"{W}tbl":
                yield from table_blocks(element, self._inside, self._cells)
            else:
                yield from embedded_blocks(self._part.required(element.get(f"{R}id")), self.warnings)
        yield carried

    def _paragraph(self, paragraph: Element, carried: str) -> Generator[Block, None, str]:
        """Returns its text instead if its end was deleted, since that joins it to the next paragraph."""
        settings = child(paragraph, "pPr")
        style = self._styles.get(value(settings, "pStyle")).with_settings(settings)
        own, drawings = self._runs.read(paragraph, style.hidden)
        text, carried = carried + own, ""
        end = child(settings, "rPr")
        if end is not None and any(setting.tag in REMOVED for setting in end):
            carried = text
        elif style.code:
            yield Code(text)
        else:
            label = self._numbering.next_label(style)
            if text := text.strip():
                is_heading = style.outline < BODY_TEXT and not _is_clause(text)
                yield Title(label + text, style.outline + 1) if is_heading else label + text
            elif any(map(str.isalnum, label)) and not style.hidden and not flag(end, "vanish"):
                yield label  # a number can stand alone, in a table's first column or over its article
        for floating in outermost(drawings, _FLOATING):
            yield from self._floating(floating)
        return carried

    def _floating(self, element: Element) -> Iterator[Block]:
        if element.tag == f"{W}txbxContent":
            yield from self._inside(element)
        elif word_art := element.get("string"):
            yield word_art
        else:
            yield from graphic_blocks(element, self._part)


def _is_clause(text: str) -> bool:
    if len(text) > _LONGEST_HEADING or text.endswith(("。", "；", ";")):
        return True
    return text.endswith(".") and len(text.split()) >= _FEWEST_WORDS_OF_A_SENTENCE
