"""Walk a page's elements, and gather their text into blocks."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from splitter.document import limits
from splitter.document.blocks import BULLET, Block, Code, Title, flatten, plain
from splitter.readers.numerals import numeral, superscript
from splitter.readers.web.html import elements
from splitter.readers.web.html.elements import children, whole_number
from splitter.readers.web.html.tables import Cell, table_blocks

_Visit = Iterator[LexborNode]

_BREAK = "\0"  # stands for <br> until white space is collapsed; the parser lets no NUL through
_SPACE = re.compile(r"[ \t\n\r\f\xa0]+")
_LINE_END = re.compile(" ?\0 ?")
_BLANK_LINES = re.compile("\n{2,}")
_LONGEST_HEADING = 500


@dataclass
class _List:
    style: str | None  # None for bullets
    number: int = 1
    step: int = 1


class Flow:
    """Each element's visit is a generator that yields the nodes to read inside it, so depth costs no recursion."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._pieces: list[str] = []  # of the paragraph that is open
        self._label = ""  # of a list item, until its first text
        self._list = _List(None)
        self._preformatted = False
        self._cells = limits.CellCount()

    def read(self, root: LexborNode) -> list[Block]:
        visits = [self._block(root)]
        while visits:
            node = next(visits[-1], None)
            if node is None:
                visits.pop()
            elif node.is_text_node:
                self._pieces.append(node.text_content or "")
            elif node.is_element_node and not elements.is_unseen(node):
                visits.append(self._visit(node))
                limits.check_depth(len(visits), limits.MAX_HTML_DEPTH)
        return self._blocks

    def _visit(self, node: LexborNode) -> _Visit:
        tag = node.tag
        if self._preformatted:
            return self._in_code(node)
        if tag in elements.BLOCKS:
            return self._block(node)
        if tag in elements.HEADINGS:
            return self._heading(node, elements.HEADINGS[tag])
        if tag in elements.LISTS:
            return self._items(node)
        return _VISITS.get(tag or "", Flow._inline)(self, node)

    def _inline(self, node: LexborNode) -> _Visit:
        edge = _BREAK if node.tag == "br" else " " if node.tag in elements.BOXES else ""
        yield from node.iter(include_text=True)
        self._pieces.append(edge)

    def _control(self, node: LexborNode) -> _Visit:
        self._pieces.append(f" {elements.control_text(node)} ")
        return iter(())

    def _raised(self, node: LexborNode) -> _Visit:
        start = len(self._pieces)
        yield from node.iter(include_text=True)
        self._pieces[start:] = [superscript("".join(self._pieces[start:]))]

    def _block(self, node: LexborNode) -> _Visit:
        self._end_paragraph()
        yield from node.iter(include_text=True)
        self._end_paragraph()

    def _contents(self, node: LexborNode) -> Generator[LexborNode, None, list[Block]]:
        self._end_paragraph()
        self._label = self._label.removeprefix(f"{BULLET} ")  # a number belongs in a heading, but no bullet does
        outer, self._blocks = self._blocks, []
        yield from self._block(node)
        inner, self._blocks = self._blocks, outer
        return inner

    def _heading(self, node: LexborNode, level: int) -> _Visit:
        blocks = yield from self._contents(node)
        if len(title := plain(flatten(blocks))) <= _LONGEST_HEADING:
            self._blocks += [Title(title, level)] if title else []
        else:  # its end tag is missing, and it has taken in the text after it
            self._blocks += blocks

    def _items(self, node: LexborNode) -> _Visit:
        outer, self._list = self._list, _List(None)
        if node.tag == "ol":
            backwards = "reversed" in node.attributes
            start = whole_number(node, "start", len(children(node, "li")) if backwards else 1)
            self._list = _List(elements.list_style(node), start, -1 if backwards else 1)
        yield from self._block(node)
        self._list = outer

    def _item(self, node: LexborNode) -> _Visit:
        self._end_paragraph()
        items = self._list
        number = whole_number(node, "value", items.number)
        items.number = number + items.step
        self._label = f"{BULLET} " if items.style is None else f"{numeral(number, items.style)}. ".lstrip(". ")
        yield from self._block(node)
        self._label = ""

    def _code(self, node: LexborNode) -> _Visit:
        self._end_paragraph()
        self._preformatted = True
        yield from node.iter(include_text=True)
        self._preformatted = False
        self._blocks.append(Code("".join(self._pieces)))
        self._pieces.clear()

    def _in_code(self, node: LexborNode) -> _Visit:
        yield from node.iter(include_text=True)
        is_line = node.tag in ("div", "p", "li", "tr") and not "".join(self._pieces[-1:]).endswith("\n")
        if node.tag == "br" or is_line:
            self._pieces.append("\n")

    def _table(self, node: LexborNode) -> _Visit:
        self._end_paragraph()
        yield from children(node, "caption")
        rows = []
        for row in elements.table_rows(node):
            in_head = row.parent is not None and row.parent.tag == "thead"
            cells = []
            for cell in children(row, "td", "th"):
                blocks = yield from self._contents(cell)
                spans = whole_number(cell, "colspan", 1), whole_number(cell, "rowspan", 1)
                cells.append(Cell(blocks, in_head or cell.tag == "th", *spans))
            rows.append(cells)
        self._blocks += table_blocks(rows, node.attributes.get("role") in ("presentation", "none"), self._cells)

    def _end_paragraph(self) -> None:
        text = "".join(self._pieces)
        self._pieces.clear()
        if text.strip() and (text := _LINE_END.sub("\n", _SPACE.sub(" ", text)).strip()):
            first, *rest = _BLANK_LINES.split(text)
            self._blocks += [self._label + first, *rest]
            self._label = ""


_VISITS = {
    "li": Flow._item,
    "pre": Flow._code,
    "sup": Flow._raised,
    "table": Flow._table,
    "input": Flow._control,
    "select": Flow._control,
}
