"""Writes small OLE compound files."""

import struct

SECTOR, MINI_SECTOR, MINI_LIMIT = 512, 64, 4096
NONE, END, FAT = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
FOLDER, STREAM, ROOT = 1, 2, 5


class Sectors:
    def __init__(self, size):
        self.size, self.data, self.next = size, b"", []

    def add(self, data):
        first, count = len(self.next), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.next += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def table(self):
        return struct.pack(f"<{len(self.next)}I", *self.next)


def ole(tree):
    """A value is a stream's bytes, or a dict for a folder."""
    large, small, entries = Sectors(SECTOR), Sectors(MINI_SECTOR), [b""]

    def entry(name, kind, sibling, child, start, size):
        wide = name.encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", wide, len(wide) + 2, kind, 1, NONE, sibling, child, start, size)

    def add(folder):
        sibling = NONE
        for name, value in folder.items():
            if isinstance(value, dict):
                made = entry(name, FOLDER, sibling, add(value), 0, 0)
            else:
                start = (small if len(value) < MINI_LIMIT else large).add(value)
                made = entry(name, STREAM, sibling, NONE, start, len(value))
            sibling = len(entries)
            entries.append(made)
        return sibling

    entries[0] = entry("Root Entry", ROOT, NONE, add(tree), large.add(small.data), len(small.data))
    mini_table, directory = large.add(small.table()), large.add(b"".join(entries))
    tables = range(len(large.next), len(large.next) + len(large.next) // 127 + 1)
    large.next += [FAT] * len(tables)
    counts = len(tables), directory, 0, MINI_LIMIT, mini_table, -(-len(small.table()) // SECTOR), END, 0
    header = struct.pack("<8s16x5H10x8I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, *counts)
    header += struct.pack(f"<{len(tables)}I", *tables)
    return header.ljust(SECTOR, b"\xff") + large.data + large.table().ljust(len(tables) * SECTOR, b"\xff")
