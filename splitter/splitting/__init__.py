"""The engine: a document and a rule in, chunks out."""
