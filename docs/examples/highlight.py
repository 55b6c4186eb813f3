"""`python highlight.py FILE.pdf PHRASE` draws the first chunk that has the phrase on its pages."""

import sys

import pypdfium2
from PIL import ImageDraw

import splitter

path, phrase = sys.argv[1:]
chunks = splitter.split_file(path, "paragraph", locations=True).chunks
hit = next((chunk for chunk in chunks if phrase in chunk.text), None) or sys.exit(f"no chunk has {phrase!r}")

pdf = pypdfium2.PdfDocument(path)
for page in {location["page"] for location in hit.locations}:
    picture = pdf[page - 1].render(scale=2).to_pil()
    pen, (width, height) = ImageDraw.Draw(picture, "RGBA"), picture.size
    for left, top, right, bottom in (location["box"] for location in hit.locations if location["page"] == page):
        pen.rectangle((left * width, top * height, right * width, bottom * height), fill=(255, 200, 0, 90))
    picture.save(f"hit-page-{page}.png")
