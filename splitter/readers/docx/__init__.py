"""Word documents, as Word shows them with every tracked change accepted."""

from splitter.readers.archive import Archive, naming_damage
from splitter.readers.blocks import lay_out
from splitter.readers.builder import Builder
from splitter.readers.docx.body import Body
from splitter.readers.file import File
from splitter.readers.office.package import main_part
from splitter.splitting.document import Document


def read(file: File) -> Document:
    builder = Builder("docx")
    with naming_damage():
        body = Body(main_part(Archive(file)))
        lay_out(builder, body.blocks())
    document = builder.build()
    document.warnings += body.warnings
    return document
