"""Say where among a page's blocks its raster pictures stand."""

from collections.abc import Iterable, Sequence

from splitter.document.model import Box, Picture
from splitter.readers.pdf.frames import Frames
from splitter.readers.pdf.model import Block, Figure, Paragraph


def figures(images: Iterable[tuple[Sequence[int], Box]], frames: Frames) -> list[Figure]:
    """Those of the images that are not cropped away. Each comes with its left, bottom, right and top in the file.

    The name `3/7/0` is that of page 3, its object 7, which is a form, and that form's object 0.
    """
    found = []
    for indexes, bounds in images:
        box = frames.shown.around(*bounds)
        left, top, right, bottom = shares = [min(max(edge, 0.0), 1.0) for edge in frames.shares(frames.shown, *box)]
        if left < right and top < bottom:
            name = "/".join(map(str, [frames.place["page"], *indexes]))
            found.append(Figure(Picture(0, 0, name, {**frames.place, "box": [round(edge, 4) for edge in shares]}), box))
    return found


def between(blocks: list[Block], figures: list[Figure]) -> list[list[Picture]]:
    """The pictures before each block, and then those after the last."""
    found: list[list[Picture]] = [[] for _ in range(len(blocks) + 1)]
    if figures:
        starts = [block.first if isinstance(block, Paragraph) else block for block in blocks]
        boxes = [(start.left, start.top, start.right, start.bottom) for start in starts]
        for figure in sorted(figures, key=lambda figure: (figure.box[1], figure.box[0])):
            found[_index(figure.box, boxes)].append(figure.picture)
    return found


def _index(picture: Box, blocks: list[Box]) -> int:
    """After the last block that starts above the picture in its column, or else before the first one there."""
    left, top, right, _ = picture
    column = [index for index, box in enumerate(blocks) if box[0] < right and left < box[2]] or range(len(blocks))
    return max((index + 1 for index in column if blocks[index][1] < top), default=min(column, default=0))
