"""PowerPoint decks: a page a slide, with its title as a heading and its speaker notes last."""

from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Archive, naming_damage
from splitter.readers.file import File
from splitter.readers.office.names import P, R
from splitter.readers.office.omissions import Omissions
from splitter.readers.office.package import main_part
from splitter.readers.office.pptx.geometry import slide_view
from splitter.readers.office.pptx.placeholders import Layouts
from splitter.readers.office.pptx.slides import Slide
from splitter.readers.pictures import load_images


def read(file: File) -> Document:
    builder = Builder("pptx")
    layouts = Layouts()
    omissions = Omissions()
    with naming_damage():
        deck = main_part(archive := Archive(file))
        root = deck.parse()
        view = slide_view(root)
        for page, entry in enumerate(root.iterfind(f"{P}sldIdLst/{P}sldId"), 1):
            part = deck.required(entry.get(f"{R}id"))
            builder.page()
            builder.extend(Slide(part, page, layouts.of(part), omissions, file.locations).blocks(view))
        document = builder.build()
        load_images(document, file, archive.read)
    document.warnings += omissions.warnings(document.text)
    return document
