"""A PDF's pages as the preview shows them: a picture of each, with its chunks' boxes on top."""

import base64
import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from splitter.cli.output.split import Split, tint_of

MAX_PAGES = 40  # each takes about 30 ms to draw, and 150 kB of the page
LONGEST_SIDE = 1400  # pixels, at which small print can be read


def figures(split: Split) -> list[str]:
    """One for each of the first pages. None if the file cannot be read again, as a pipe cannot, or has changed."""
    data = split.path.read_bytes() if split.path.is_file() else b""
    if hashlib.sha256(data).hexdigest() != split.document["sha256"]:
        return []
    boxes = _boxes(split)
    return [
        f'<figure class="page" id="page-{number}"><div><img alt="Page {number}" src="{picture}">'
        f"{''.join(boxes[number])}</div><figcaption>page {number}</figcaption></figure>\n"
        for number, picture in enumerate(_pictures(data), 1)
    ]


def _pictures(data: bytes) -> Iterator[str]:
    with closing(pdfium.PdfDocument(data)) as pdf:
        pdf.init_forms()
        for index in range(min(len(pdf), MAX_PAGES)):
            with closing(pdf[index]) as page:
                picture = page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()
            picture.save(jpeg := io.BytesIO(), "JPEG")
            yield f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"


def _boxes(split: Split) -> defaultdict[int, list[str]]:
    """By page. Each is a link to its chunk."""
    boxes = defaultdict(list)
    for chunk in split.chunks:
        for location in chunk["locations"]:
            if location.get("box") and location["page"] <= MAX_PAGES:
                left, top, right, bottom = location["box"]
                boxes[location["page"]].append(
                    f'<a class="{tint_of(chunk)}" href="#chunk-{chunk["index"]}" title="chunk {chunk["index"]}" '
                    f'tabindex="-1" style="inset:{top:.2%} {1 - right:.2%} {1 - bottom:.2%} {left:.2%}"></a>'
                )
    return boxes
