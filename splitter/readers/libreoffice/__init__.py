"""DOC, RTF, ODT, PPT, ODP and XLSB. LibreOffice saves them as DOCX, PPTX or XLSX, which the usual readers take.

The libraries that read these formats directly give wrong article numbers, or keep deleted text.
"""

from dataclasses import replace

from splitter.document.model import Document
from splitter.readers import formats, signatures
from splitter.readers.file import File
from splitter.readers.libreoffice import inputs, program

_TARGETS = {"doc": "docx", "rtf": "docx", "odt": "docx", "ppt": "pptx", "odp": "pptx", "xlsb": "xlsx"}


def read(file: File) -> Document:
    format = signatures.identify(file.data) or ""
    saved = program.convert(inputs.prepared(file, format), format, _TARGETS[format])
    document = formats.reader(_TARGETS[format])(replace(file, data=saved))
    document.format = format
    return document
