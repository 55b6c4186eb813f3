"""Word documents, as Word shows them with every tracked change accepted."""

from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Archive, naming_damage
from splitter.readers.file import File
from splitter.readers.office.docx.body import Body
from splitter.readers.office.package import main_part


def read(file: File) -> Document:
    builder = Builder("docx")
    with naming_damage():
        body = Body(main_part(Archive(file)))
        builder.extend(body.blocks())
    document = builder.build()
    document.warnings += body.warnings
    return document
