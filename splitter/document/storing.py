"""A document as it is stored while its job is suspended. A new field of `Document` needs a default."""

from dataclasses import fields

import orjson

from splitter.document.model import Document, Heading, Span, Table

_SPANS = {"headings": Heading, "tables": Table, "code_blocks": Span}


def dump(document: Document) -> bytes:
    return orjson.dumps({field.name: getattr(document, field.name) for field in fields(document)}, default=list)


def load(stored: bytes) -> Document:
    values = orjson.loads(stored)
    return Document(**values | {name: [kind(*span) for span in values[name]] for name, kind in _SPANS.items()})
