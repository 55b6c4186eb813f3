"""A document as JSON, which is how it waits while its job is suspended. A new field of `Document` needs a default."""

import json
from dataclasses import fields

from splitter.document.model import KINDS, Document

_FIELDS = [field.name for field in fields(Document) if field.name != "images"]
_ALWAYS_STORED = _FIELDS[: _FIELDS.index("warnings") + 1]  # the first release needs these, and can load no others


def dump(document: Document) -> bytes:
    values = {name: value for name in _FIELDS if (value := getattr(document, name)) or name in _ALWAYS_STORED}
    return json.dumps(values, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def load(stored: bytes) -> Document:
    """Fields that a later release has added are ignored."""
    values = json.loads(stored)
    for kind, name in KINDS.items():
        values[name] = [kind(*span) for span in values.get(name, ())]
    return Document(**{name: values[name] for name in _FIELDS if name in values})
