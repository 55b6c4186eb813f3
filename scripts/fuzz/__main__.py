"""Fuzz a reader: `python -m scripts.fuzz docx -max_total_time=60`. Nothing but `SplitError` may escape.

Needs `pip install atheris`; other arguments go to libFuzzer. An input is the XML parts of a sample, with a NUL between
them. They are packed afresh for each run, since a changed byte in a ZIP file only fails its checksum.
"""

import contextlib
import random
import sys
import tempfile
from copy import deepcopy
from pathlib import Path
from xml.etree import ElementTree

import atheris

with atheris.instrument_imports(include=["splitter"]):
    from splitter import SplitError
    from splitter.document.model import spans_of
    from splitter.readers import File, formats, read

    FORMAT = sys.argv[1]
    formats.reader(FORMAT)

from scripts.fuzz.seeds import SEEDS
from tests.readers.samples import zipped

PARTS = SEEDS[FORMAT]
ODD_NUMBERS = ["0", "1", "2", "-1", "1.5", "70000", "9" * 30, "1e999", "nan", "²", "D800"]
ODD_VALUES = [*ODD_NUMBERS, "", " ", "x", "%9", "\\f(", "|"]
ElementTree.register_namespace("", "http://www.w3.org/1999/xhtml")  # HTML has no prefixes


def run(data: bytes) -> None:
    parts = dict(zip(PARTS, data.split(b"\0"), strict=False))
    source = data if FORMAT == "html" else zipped(parts)
    for changes in ("accept", "reject") if FORMAT == "docx" else ("accept",):
        with contextlib.suppress(SplitError):
            document = read(File(source, format=FORMAT, locations=True, annotations=True, tracked_changes=changes))
            assert all(0 <= span.start <= span.end <= len(document.text) for span in spans_of(document))
            assert document.text == read(File(source, format=FORMAT, tracked_changes=changes)).text


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Mostly the tree of one part, since few changes of its bytes leave it well formed."""
    rng = random.Random(seed)
    parts = data.split(b"\0")
    (index,) = rng.choices(range(len(parts)), [len(part) + 1 for part in parts])
    try:
        root = ElementTree.fromstring(parts[index]) if rng.random() < 0.9 else None
    except (ElementTree.ParseError, LookupError, ValueError):
        root = None
    if root is None:
        parts[index] = atheris.Mutate(parts[index], len(parts[index]) + 100)
    else:
        for _ in range(rng.randint(1, 6)):
            change(list(root.iter()), rng)
        parts[index] = ElementTree.tostring(root, encoding="utf-8")
    return b"\0".join(parts)[:max_size]


def change(elements: list[ElementTree.Element], rng: random.Random) -> None:
    element, other = rng.choices(elements, k=2)
    value = rng.choice(rng.choice([ODD_VALUES, [*other.attrib.values(), other.text or ""]]))
    match rng.randrange(7):
        case 0 if len(element):
            del element[rng.randrange(len(element))]
        case 1:
            element.insert(rng.randint(0, len(element)), deepcopy(other))
        case 2:
            element.tag = other.tag
        case 3 if element.attrib:
            del element.attrib[rng.choice(element.keys())]
        case 4:
            cut = rng.randint(0, len(text := element.text or ""))
            element.text = text[:cut] + value + text[cut + rng.randrange(3) :]
        case _ if names := element.keys() or other.keys():
            element.set(rng.choice(names), value)


with tempfile.TemporaryDirectory() as corpus:
    Path(corpus, "seed").write_bytes(b"\0".join(PARTS.values()))
    atheris.Setup([sys.argv[0], corpus, "-max_len=100000", "-timeout=10", *sys.argv[2:]], run, custom_mutator=mutate)
    atheris.Fuzz()
