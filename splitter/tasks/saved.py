"""A document as it is stored while its job is suspended. A new field of `Document` needs a default."""

import json
from dataclasses import fields

from splitter.jobs.encoding import compact
from splitter.splitting.document import Document, Heading, Span, Table

_SPANS = {"headings": Heading, "tables": Table, "code_blocks": Span}


def dump(document: Document) -> bytes:
    return compact({field.name: getattr(document, field.name) for field in fields(document)})


def load(stored: bytes) -> Document:
    values = json.loads(stored)
    return Document(**values | {name: [kind(*span) for span in values[name]] for name, kind in _SPANS.items()})
