"""Word documents, as Word shows them with every tracked change accepted, or with every one rejected."""

from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Archive, naming_damage
from splitter.readers.file import File
from splitter.readers.office.docx.body import Body
from splitter.readers.office.docx.source import Source
from splitter.readers.office.package import main_part
from splitter.readers.pictures import load_images


def read(file: File) -> Document:
    builder = Builder("docx")
    with naming_damage():
        source = Source(main_part(archive := Archive(file)), file)
        builder.extend(Body(source).blocks())
        document = builder.build()
        load_images(document, file, archive.read)
    document.annotations = source.notes.resolved(document.annotations, document.text)
    document.warnings += source.changes.warnings() + source.omissions.warnings(document.text)
    return document
