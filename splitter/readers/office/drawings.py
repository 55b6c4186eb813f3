"""DrawingML: the text of shapes, and the tables, charts and SmartArt in frames."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from splitter.document.blocks import BULLET, Block, Grid, flatten, plain
from splitter.readers.numerals import numeral, superscript
from splitter.readers.office.charts import chart_table, chart_titles
from splitter.readers.office.equations import equation
from splitter.readers.office.names import DGM, A, C, M, R
from splitter.readers.office.package import Part

_TRUE = ("1", "true")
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
    """The paragraphs of a text body, with their automatic numbers."""
    counts: dict[int, tuple[dict[str, str], int]] = {}  # by level: the list that is running, and its last number
    for paragraph in body.iter(f"{A}p"):
        if not (text := "".join(map(_run, paragraph)).strip()):
            continue
        settings = paragraph.find(f"{A}pPr")
        level = 0 if settings is None else int(settings.get("lvl", 0))
        numbering = paragraph.find(f"{A}pPr/{A}buAutoNum")
        running = counts.get(level)
        counts = {outer: count for outer, count in counts.items() if outer < level}
        if numbering is not None:
            number = running[1] + 1 if running and running[0] == numbering.attrib else int(numbering.get("startAt", 1))
            counts[level] = (numbering.attrib, number)
            text = f"{_label(number, numbering.get('type', ''))} {text}"
        elif paragraph.find(f"{A}pPr/{A}buChar") is not None:
            text = f"{BULLET} {text}"
        yield text


def graphic_blocks(graphic: Element, part: Part) -> Iterator[Block]:
    """What one child of a frame's `graphicData` shows."""
    if graphic.tag == f"{A}tbl":
        yield Grid([[_cell(cell) for cell in row.findall(f"{A}tc")] for row in graphic.findall(f"{A}tr")])
    elif graphic.tag == f"{C}chart" and (chart := part.linked(graphic.get(f"{R}id"))):
        root = chart.parse()
        yield from chart_titles(root)
        yield chart_table(root)
    elif graphic.tag == f"{DGM}relIds" and (diagram := part.linked(graphic.get(f"{R}dm"))):
        yield from _diagram(diagram.parse())


def _run(run: Element) -> str:
    if run.tag == f"{A}br":
        return "\n"
    if (text := run.findtext(f"{A}t")) is None:
        return "".join(map(equation, run.iter(f"{M}oMath")))
    settings = run.find(f"{A}rPr")
    raised = settings is not None and settings.get("baseline", "0")[:1] not in "0-"
    return superscript(text) if raised else text


def _label(number: int, scheme: str) -> str:
    """A scheme's name is a style and a mark, as in `alphaLcParenR`."""
    style = next((style for prefix, style in _NUMBER_STYLES.items() if scheme.startswith(prefix)), "decimal")
    mark = next((mark for suffix, mark in _NUMBER_MARKS.items() if scheme.endswith(suffix)), "{}")
    return mark.format(numeral(number, style))


def _cell(cell: Element) -> str:
    covered = cell.get("hMerge") in _TRUE or cell.get("vMerge") in _TRUE
    return "" if covered else plain(flatten(paragraphs(cell)))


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
