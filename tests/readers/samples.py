"""Small files of each format, made from the markup that a test cares about."""

import io
import zipfile

import openpyxl
import pytest
import xlwt
from PIL import Image

from splitter.document.errors import SplitError
from splitter.readers import File, read
from tests.readers.ole import ole

BASE = "http://schemas.openxmlformats.org"
NAMESPACES = (
    f'xmlns:w="{BASE}/wordprocessingml/2006/main" xmlns:a="{BASE}/drawingml/2006/main" '
    f'xmlns:p="{BASE}/presentationml/2006/main" xmlns:r="{BASE}/officeDocument/2006/relationships" '
    f'xmlns:m="{BASE}/officeDocument/2006/math" xmlns:mc="{BASE}/markup-compatibility/2006" '
    f'xmlns:c="{BASE}/drawingml/2006/chart" xmlns:d="{BASE}/drawingml/2006/diagram" '
    f'xmlns:x="{BASE}/drawingml/2006/spreadsheetDrawing" xmlns="{BASE}/spreadsheetml/2006/main"'
)
OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def document(data, filename=None, **labels):
    return read(File(data.encode() if isinstance(data, str) else data, filename, **labels))


def blocks(data, filename=None, **labels):
    return document(data, filename, **labels).text.split("\n\n")


def refusal(data, filename=None, **labels):
    with pytest.raises(SplitError) as caught:
        document(data, filename, **labels)
    return caught.value


def headers(found):
    return [found.text[table.start : table.body].splitlines() for table in found.tables]


def outline(found):
    assert all(found.text[heading.start : heading.end].endswith(heading.title) for heading in found.headings)
    return [(heading.level, heading.title) for heading in found.headings]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xml(tag, content):
    return f"<{tag} {NAMESPACES}>{content}</{tag}>"


def links(**targets):
    """Each link's id is its kind, with any digits after it."""
    entries = (
        f'<Relationship Id="{id}" Type="{BASE}/officeDocument/2006/relationships/{id.rstrip("0123456789")}" '
        f'Target="{target}"/>'
        for id, target in targets.items()
    )
    return f'<Relationships xmlns="{BASE}/package/2006/relationships">{"".join(entries)}</Relationships>'


def package(main, members):
    return zipped({"[Content_Types].xml": "<Types/>", "_rels/.rels": links(officeDocument=main), **members})


def docx(body, **parts):
    members = {f"word/{kind}-part.xml": xml(f"w:{kind}", content) for kind, content in parts.items()}
    members["word/_rels/document.xml.rels"] = links(**{kind: f"{kind}-part.xml" for kind in parts})
    members["word/document.xml"] = xml("w:document", f"<w:body>{body}</w:body>")
    return package("word/document.xml", members)


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, settings="", style=None):
    content = content if content.startswith("<") else run(content)
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{settings}</w:pPr>{content}</w:p>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def row(*cells, settings=""):
    return f"<w:tr><w:trPr>{settings}</w:trPr>{''.join(cells)}</w:tr>"


def cell(content, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{content if content.startswith('<') else paragraph(content)}</w:tc>"


def field(kind, content=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{content}</w:fldChar></w:r>'


def style(id, name=None, content=""):
    return f'<w:style w:styleId="{id}"><w:name w:val="{name or id}"/>{content}</w:style>'


def pptx(*slides, members=None):
    """The slides' file names run backwards, as they may after a deck is reordered."""
    names = {f"slide{index}": f"slides/{len(slides) - index}.xml" for index in range(len(slides))}
    order = "".join(f'<p:sldId r:id="{id}"/>' for id in names)
    parts = {f"ppt/{name}": slide(shapes) for name, shapes in zip(names.values(), slides, strict=True)}
    parts["ppt/presentation.xml"] = xml("p:presentation", f"<p:sldIdLst>{order}</p:sldIdLst>")
    parts["ppt/_rels/presentation.xml.rels"] = links(**names)
    return package("ppt/presentation.xml", parts | (members or {}))


def slide(shapes):
    return xml("p:sld", f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>")


def raw_xlsx(rows, after="", members=None):
    parts = {
        "xl/workbook.xml": xml("workbook", '<sheets><sheet name="Data" r:id="worksheet"/></sheets>'),
        "xl/_rels/workbook.xml.rels": links(worksheet="/xl/sheet.xml"),
        "xl/sheet.xml": xml("worksheet", f"<sheetData>{rows}</sheetData>{after}"),
    }
    return package("xl/workbook.xml", parts | (members or {}))


def saved(workbook):
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def xlsx(**sheets):
    """A cell is a value, or a value and its display format."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row, column, value, format in _cells(rows):
            sheet.cell(row + 1, column + 1, value).number_format = format
    return saved(workbook)


def xls(**sheets):
    workbook = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.add_sheet(name)
        for row, column, value, format in _cells(rows):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=format))
    return saved(workbook)


def _cells(rows):
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            yield row, column, *(cell if isinstance(cell, tuple) else (cell, "General"))


def ods(members=None, **sheets):
    tables = "".join(f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in sheets.items())
    content = f"<office:document-content {OPEN_DOCUMENT}><office:body>{tables}</office:body></office:document-content>"
    media_type = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": media_type, "content.xml": content, **(members or {})})


def compound_file(stream_name, content=b""):
    return ole({stream_name: content})


def png(width, height, colour="grey"):
    Image.new("RGB", (width, height), colour).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()
