"""The option `previous`: find an earlier version's chunks by their ids, and cut only the text between them."""
