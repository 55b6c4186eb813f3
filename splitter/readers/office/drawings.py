"""DrawingML: the text of shapes, and the tables, charts and SmartArt in frames."""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

from splitter.document.blocks import Block, Code, Grid, Text, Title, flatten, joined, marked, placed, plain, stripped
from splitter.document.model import ListItem, Place
from splitter.readers.numerals import numeral
from splitter.readers.office.bullets import bullet
from splitter.readers.office.charts import chart_table, chart_titles
from splitter.readers.office.equations import equation
from splitter.readers.office.line import Line, Script
from splitter.readers.office.names import DGM, A, C, M, R
from splitter.readers.office.package import Part
from splitter.readers.office.tables import Cell, grid
from splitter.readers.symbols import private_symbols, symbol_text

_UNFILLED = re.compile("<[^<>]+>")  # LibreOffice saves a field's name, such as <number>, for its value
_TRUE = ("1", "true")
_SCRIPTS: dict[str, Script] = {"": "", "0": "", "-": "sub"}  # by the first character of a run's `baseline`
_LABELS = (f"{A}buAutoNum", f"{A}buChar", f"{A}buBlip", f"{A}buNone")
_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_NUMBER_MARKS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def paragraphs(body: Element) -> Iterator[str]:
    return map(plain, passages(body))


def passages(body: Element, inherited: Sequence[Element] = ()) -> Iterator[Text]:
    """The paragraphs of a text body, with their automatic numbers. `inherited` are list styles, the nearest first."""
    styles = [*body.iter(f"{A}lstStyle"), *inherited]
    counts: dict[int, tuple[tuple[str, int], int]] = {}  # by level: the list that is running, and its last number
    for paragraph in body.iter(f"{A}p"):
        if not plain(text := _text(paragraph)):
            continue
        settings = paragraph.find(f"{A}pPr")
        level = 0 if settings is None else int(settings.get("lvl", 0))
        numbering = _numbering([settings, *(style.find(f"{A}lvl{level + 1}pPr") for style in styles)])
        running = counts.get(level)
        counts = {outer: count for outer, count in counts.items() if outer < level}
        if numbering:
            scheme, start = numbering
            number = running[1] + 1 if running and running[0] == numbering else start
            counts[level] = (numbering, number)
            text = joined([_label(number, scheme), text], " ")
            text = marked(text, ListItem(0, len(plain(text)), level + 1, "slide"))
        elif (sign := paragraph.find(f"{A}pPr/{A}buChar")) is not None:
            text = joined([bullet(symbol_text(sign.get("char", ""), _font(settings, "buFont"))), text], " ")
        yield text


def graphic_blocks(graphic: Element, part: Part) -> Iterator[Block]:
    """What one child of a frame's `graphicData` shows."""
    if graphic.tag == f"{A}tbl":
        yield grid([_row(row) for row in graphic.findall(f"{A}tr")])
    elif graphic.tag == f"{C}chart" and (chart := part.linked(graphic.get(f"{R}id"))):
        root = chart.parse()
        yield from chart_titles(root)
        yield chart_table(root)
    elif graphic.tag == f"{DGM}relIds" and (diagram := part.linked(graphic.get(f"{R}dm"))):
        yield from _diagram(diagram.parse())


def all_placed(blocks: Iterable[Block], place: Place | None) -> Iterator[Block]:
    """The blocks of one shape, which all have its place."""
    for block in blocks:
        if isinstance(block, Grid):
            yield block._replace(origins=[place] * len(block.rows)) if place else block
        elif isinstance(block, Title | Code):
            yield block._replace(text=placed(block.text, place))
        else:
            yield placed(block, place)


def _text(paragraph: Element) -> Text:
    line = Line()
    for run in paragraph:
        if run.tag == f"{A}br":
            line.add("\n")
        elif run.tag == f"{A}fld" and _UNFILLED.fullmatch(run.findtext(f"{A}t", "")):
            continue
        elif (text := run.findtext(f"{A}t")) is not None:
            _add_run(line, text, run.find(f"{A}rPr"))
        else:
            for index, formula in enumerate(run.iter(f"{M}oMath")):
                line.add("\n" if index else "")
                line.add_formula(equation(formula))
    return stripped(line.text())


def _add_run(line: Line, text: str, settings: Element | None) -> None:
    if settings is None:
        line.add(text)
        return
    # Ordinary text often names a font for symbols too, which then holds only for the private use area.
    text = symbol_text(private_symbols(text, _font(settings, "sym")), _font(settings, "latin"))
    script = _SCRIPTS.get(settings.get("baseline", "0")[:1], "super")
    line.add(text, settings.get("strike", "noStrike") != "noStrike", script)


def _font(settings: Element | None, name: str) -> str:
    font = None if settings is None else settings.find(A + name)
    return "" if font is None else font.get("typeface", "")


def _numbering(levels: list[Element | None]) -> tuple[str, int] | None:
    """The scheme and start of a paragraph's numbers. The nearest settings that say anything of its label decide."""
    marks = (mark for level in levels if level is not None for mark in level if mark.tag in _LABELS)
    mark = next(marks, None)
    return (mark.get("type", ""), int(mark.get("startAt", 1))) if mark is not None and mark.tag == _LABELS[0] else None


def _label(number: int, scheme: str) -> str:
    """A scheme's name is a style and a mark, as in `alphaLcParenR`."""
    style = next((style for prefix, style in _NUMBER_STYLES.items() if scheme.startswith(prefix)), "decimal")
    mark = next((mark for suffix, mark in _NUMBER_MARKS.items() if scheme.endswith(suffix)), "{}")
    return mark.format(numeral(number, style))


def _row(row: Element) -> list[Cell]:
    """The file has a cell for each column, also where a merged one covers it."""
    cells: list[Cell] = []
    for cell in row.findall(f"{A}tc"):
        if cells and cell.get("hMerge") in _TRUE:
            cells[-1] = cells[-1]._replace(width=cells[-1].width + 1)
        else:
            cells.append(Cell(continues=True) if cell.get("vMerge") in _TRUE else Cell(flatten(passages(cell))))
    return cells


def _diagram(model: Element) -> Iterator[str]:
    """SmartArt in the order of its outline. Its points are stored in the order in which they were made."""
    points = {point.get("modelId"): point for point in model.iter(f"{DGM}pt")}
    children: dict[str | None, list[str | None]] = {}
    for link in sorted(model.iter(f"{DGM}cxn"), key=lambda link: int(link.get("srcOrd", 0))):
        if link.get("type", "parOf") == "parOf":
            children.setdefault(link.get("srcId"), []).append(link.get("destId"))
    pending = list(reversed(points))
    while pending:
        if (id := pending.pop()) in points:
            yield from paragraphs(points.pop(id))
            pending += reversed(children.get(id, []))
