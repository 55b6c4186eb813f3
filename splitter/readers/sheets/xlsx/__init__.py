"""Excel workbooks: each sheet under its name, followed by its text boxes and notes."""

from collections.abc import Iterator

from splitter.document import limits
from splitter.document.blocks import flatten, plain
from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Archive, naming_damage
from splitter.readers.file import File
from splitter.readers.office.charts import chart_titles
from splitter.readers.office.drawings import graphic_blocks, paragraphs
from splitter.readers.office.names import DGM, MC, XDR, C, R, S
from splitter.readers.office.package import Part, main_part
from splitter.readers.sheets.addresses import position
from splitter.readers.sheets.sheet import Remark, Sheet, left_out
from splitter.readers.sheets.xlsx.cells import Cells, rich_text

_ROW, _MERGE = f"{S}row", f"{S}mergeCell"
_OBJECTS = (f"{S}oleObject", f"{S}control")
_SHORTEST_CELL = len("<c><v>1</v></c>")


def read(file: File) -> Document:
    builder = Builder("xlsx")
    count = limits.CellCount()
    with_objects: list[str] = []
    with naming_damage():
        workbook = main_part(Archive(file))
        root = workbook.parse()
        sheets = [(entry.get("name", ""), entry.get(f"{R}id")) for entry in root.iterfind(f"{S}sheets/{S}sheet")]
        # Old macro modules are listed as sheets, with no part.
        parts = [(name, workbook.required(id)) for name, id in sheets if id]
        _refuse_early([part for _, part in parts])
        cells = Cells(workbook, root)
        for name, part in parts:
            sheet, has_objects = _sheet(part, cells, count)
            sheet.write(builder, name, file.locations, [*map(Remark, _drawn(part)), *_notes(part)])
            with_objects += [name] * has_objects
    document = builder.build()
    document.warnings += left_out("embedded objects or form controls", with_objects)
    return document


def _refuse_early(parts: list[Part]) -> None:
    """Counting the end tags of cells is far quicker than reading them."""
    if sum(part.archive.size(part.name) for part in parts) > limits.MAX_CELLS * _SHORTEST_CELL:
        count = limits.CellCount()
        for part in {part.name: part for part in parts}.values():
            for block in part.archive.blocks(part.name):
                count.add(block.count(b"</c>"))


def _sheet(part: Part, cells: Cells, count: limits.CellCount) -> tuple[Sheet, bool]:
    """Also says whether it has objects that are not read."""
    sheet = Sheet(count)
    number, has_objects = 0, False
    for _, element in part.archive.stream(part.name, (_ROW, _MERGE, *_OBJECTS)):
        if element.tag == _ROW:
            number = max(int(element.get("r") or 0), number + 1)
            if sheet.add(number, cells.row(element)):
                sheet.emphasize(number, cells.emphases(element))
        elif element.tag in _OBJECTS:
            has_objects = True
        elif ":" in (area := element.get("ref", "")):
            (top, left), (bottom, right) = map(position, area.split(":"))
            sheet.merge(range(top, bottom + 1), range(left, right + 1))
    return sheet, has_objects


def _drawn(sheet: Part) -> Iterator[str]:
    """Text boxes, SmartArt, and the titles of charts, whose values are in cells already."""
    if drawing := sheet.related("drawing"):
        root = drawing.parse()
        for copy in root.findall(f".//{MC}Fallback"):
            copy.clear()
        for element in root.iter():
            if element.tag == f"{XDR}txBody":
                yield from paragraphs(element)
            elif element.tag == f"{DGM}relIds":
                yield from (plain(flatten([block])) for block in graphic_blocks(element, drawing))
            elif element.tag == f"{C}chart" and (chart := drawing.linked(element.get(f"{R}id"))):
                yield from chart_titles(chart.parse())


def _notes(sheet: Part) -> Iterator[Remark]:
    threads = sheet.parse_related("threadedComment")
    for comment in threads:
        yield Remark(f"[{comment.get('ref')}] {comment.findtext('{*}text', '')}", comment.get("ref"))
    # A thread is also stored as a note, with a notice for older versions of Excel.
    threaded = {comment.get("ref") for comment in threads}
    for note in sheet.parse_related("comments").iter(f"{S}comment"):
        if note.get("ref") not in threaded:
            yield Remark(f"[{note.get('ref')}] {''.join(map(rich_text, note.findall(f'{S}text')))}", note.get("ref"))
