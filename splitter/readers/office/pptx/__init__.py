"""PowerPoint decks: a page a slide, with its title as a heading and its speaker notes last."""

from splitter.document.builder import Builder
from splitter.document.model import Document
from splitter.readers.archive import Archive, naming_damage
from splitter.readers.file import File
from splitter.readers.office.names import P, R
from splitter.readers.office.package import main_part
from splitter.readers.office.pptx.placeholders import Layouts
from splitter.readers.office.pptx.slides import slide_blocks


def read(file: File) -> Document:
    builder = Builder("pptx")
    layouts = Layouts()
    with naming_damage():
        deck = main_part(Archive(file))
        for entry in deck.parse().iterfind(f"{P}sldIdLst/{P}sldId"):
            builder.page()
            builder.extend(slide_blocks(deck.required(entry.get(f"{R}id")), layouts))
    return builder.build()
