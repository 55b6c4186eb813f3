"""Walk a page's elements, and gather their text into blocks."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial

from selectolax.lexbor import LexborNode

from splitter.document import limits
from splitter.document.blocks import BULLET, Block, Code, Text, Title, flatten, marked, plain
from splitter.document.model import Caption
from splitter.readers.looks import PLAIN, Look
from splitter.readers.numerals import numeral
from splitter.readers.web.html import elements, formulas
from splitter.readers.web.html.anchors import Anchors
from splitter.readers.web.html.elements import Attributes, children, whole_number
from splitter.readers.web.html.paragraphs import BREAK, Paragraph
from splitter.readers.web.html.parsing import too_many_open
from splitter.readers.web.html.styles import Styles
from splitter.readers.web.html.tables import Cell, table_blocks

_Visit = Iterator[LexborNode]

_LONGEST_HEADING = 500
# A cell or heading goes over all the paragraphs in it again. Beyond the usual nesting, that work is bounded.
_USUAL_NESTING = 10
_MOST_REPEATS = 1_000_000


@dataclass
class _List:
    style: str | None  # None for bullets
    number: int = 1
    step: int = 1


class Flow:
    """Each element's visit is a generator that yields the nodes to read inside it, so depth costs no recursion."""

    def __init__(self, styles: Styles, anchors: Anchors) -> None:
        self.lost_formulas = self.lost_pages = 0
        self._styles = styles
        self._anchors = anchors
        self._blocks: list[Block] = []
        self._paragraph = Paragraph()
        self._label = ""  # of a list item, until its first text
        self._list = _List(None)
        self._look = PLAIN
        self._visible = True
        self._preformatted = False
        self._in_heading = False
        self._nesting = self._repeats = 0
        self._cells = limits.CellCount()

    def read(self, root: LexborNode) -> list[Block]:
        visits = [self._entered(root, self._block(root), "body", root.attributes)]
        while visits:
            node = next(visits[-1], None)
            if node is None:
                visits.pop()
            elif node.is_text_node:
                self._write(node.text_content or "")
            elif node.is_element_node and (visit := self._visit(node)):
                visits.append(visit)
                limits.check_depth(len(visits), limits.MAX_HTML_DEPTH)
        return self._blocks

    def _visit(self, node: LexborNode) -> _Visit | None:
        tag, attributes = node.tag or "", node.attributes
        is_formula = formulas.is_formula(tag, attributes)
        if elements.is_unseen(None if is_formula else tag, attributes):
            if elements.is_page_number(attributes):
                self._anchors.meet(attributes.get("id"))
            self.lost_pages += elements.holds_a_page(node)
            return None
        if is_formula:
            visit = self._formula(node)
        elif self._preformatted:
            visit = self._in_code(node)
        else:
            visit = _VISITS.get(tag, Flow._inline)(self, node)
        return self._entered(node, visit, tag, attributes)

    def _entered(self, node: LexborNode, visit: _Visit, tag: str, attributes: Attributes) -> _Visit:
        """The visit, under the element's anchor and style."""
        if "id" in attributes:
            self._anchors.meet(attributes["id"])
        if not self._styles.apply_to(tag, attributes):
            return visit
        look = self._styles.look(node, tag, attributes, self._look)
        return self._styled(visit, look, self._styles.is_visible(node, attributes, self._visible))

    def _styled(self, visit: _Visit, look: Look, visible: bool) -> _Visit:
        outer = self._look, self._visible
        self._look, self._visible = look, visible
        yield from visit
        self._look, self._visible = outer

    def _write(self, text: str) -> None:
        if self._visible:
            place = self._anchors.take() if self._anchors.waiting and text.strip() else None
            self._paragraph.add(text, self._look, place)

    def _inline(self, node: LexborNode) -> _Visit:
        return node.iter(include_text=True)

    def _box(self, node: LexborNode) -> _Visit:
        yield from node.iter(include_text=True)
        self._write(" ")

    def _link(self, node: LexborNode) -> _Visit:
        return iter(()) if elements.is_permalink(node, self._in_heading) else node.iter(include_text=True)

    def _break(self, node: LexborNode) -> _Visit:
        if self._paragraph.ends_in_break():
            self._end_paragraph()
        else:
            self._write(BREAK)
        return iter(())

    def _control(self, node: LexborNode) -> _Visit:
        self._write(f" {elements.control_text(node)} ")
        yield from ()

    def _formula(self, node: LexborNode) -> _Visit:
        if self._visible:
            text = formulas.formula_text(node)
            self.lost_formulas += text is None
            if text := (text or "").strip():
                self._paragraph.add_formula(text, self._look, self._anchors.take(), formulas.is_displayed(node))
        yield from ()

    def _block(self, node: LexborNode) -> _Visit:
        self._end_paragraph()
        yield from node.iter(include_text=True)
        self._end_paragraph()

    def _contents(self, visit: _Visit) -> Generator[LexborNode, None, list[Block]]:
        self._end_paragraph()
        self._label = self._label.removeprefix(f"{BULLET} ")  # a number belongs in a heading, but no bullet does
        outer, self._blocks = self._blocks, []
        self._nesting += 1
        yield from visit
        self._end_paragraph()
        self._nesting -= 1
        inner, self._blocks = self._blocks, outer
        return inner

    def _heading(self, node: LexborNode, level: int) -> _Visit:
        outer, self._in_heading = self._in_heading, True
        blocks = yield from self._contents(node.iter(include_text=True))
        self._in_heading = outer
        if len(plain(title := flatten(blocks))) <= _LONGEST_HEADING:
            self._blocks += [Title(title, level)] if plain(title) else []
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
        self._blocks.append(Code(self._paragraph.take(preformatted=True)))

    def _in_code(self, node: LexborNode) -> _Visit:
        yield from node.iter(include_text=True)
        is_line = node.tag in ("div", "p", "li", "tr") and self._paragraph.last_character() != "\n"
        if node.tag == "br" or is_line:
            self._write("\n")

    def _table(self, node: LexborNode) -> _Visit:
        self._end_paragraph()
        yield from children(node, "caption")
        rows: list[list[Cell]] = []
        for tag in ("thead", "tbody", "tfoot"):  # in this order, wherever they are written
            for group in children(node, tag):
                yield from self._entered(group, self._rows(group, rows), tag, group.attributes)
        self._blocks += table_blocks(rows, node.attributes.get("role") in ("presentation", "none"), self._cells)

    def _caption(self, node: LexborNode) -> _Visit:
        for block in (yield from self._contents(node.iter(include_text=True))):
            self._blocks.append(marked(block, Caption(0, len(plain(block)))) if isinstance(block, Text) else block)

    def _rows(self, group: LexborNode, rows: list[list[Cell]]) -> _Visit:
        for row in children(group, "tr"):
            rows.append([])
            yield from self._entered(row, self._row(row, rows[-1], group.tag == "thead"), "tr", row.attributes)

    def _row(self, row: LexborNode, cells: list[Cell], in_head: bool) -> _Visit:
        for cell in children(row, "td", "th"):
            attributes = cell.attributes
            visit = self._entered(cell, cell.iter(include_text=True), "td", attributes)
            blocks = yield from self._contents(visit)
            is_merged = "colspan" in attributes or "rowspan" in attributes
            spans = (whole_number(cell, "colspan", 1), whole_number(cell, "rowspan", 1)) if is_merged else (1, 1)
            cells.append(Cell(blocks, in_head or cell.tag == "th", *spans))

    def _end_paragraph(self) -> None:
        if self._paragraph and (text := self._paragraph.take(self._label)):
            self._blocks.append(text)
            self._label = ""
            if self._nesting > _USUAL_NESTING:
                self._repeats += self._nesting
                if self._repeats > _MOST_REPEATS:
                    raise too_many_open()


_VISITS: dict[str, Callable[[Flow, LexborNode], _Visit]] = {
    **dict.fromkeys(elements.BLOCKS, Flow._block),
    **dict.fromkeys(elements.BOXES, Flow._box),
    **dict.fromkeys(elements.LISTS, Flow._items),
    **{tag: partial(Flow._heading, level=level) for tag, level in elements.HEADINGS.items()},
    "a": Flow._link,
    "br": Flow._break,
    "caption": Flow._caption,
    "li": Flow._item,
    "pre": Flow._code,
    "table": Flow._table,
    "input": Flow._control,
    "select": Flow._control,
}
