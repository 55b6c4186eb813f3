"""Put the values of a form's fields among the lines of their page."""

from splitter.readers.pdf.model import Line, Page, body_style


def place(page: Page) -> None:
    """Put each value into the line of its label, or else among the lines at its height."""
    style = body_style(page.lines)
    for value in sorted(page.fields, key=lambda value: value.left):
        value.style = style
        row = [line for line in page.lines if not line.table and line.shares_row(value)]
        if before := [line for line in row if line.left < value.left]:
            _insert(value, max(before, key=lambda line: line.left))
        elif row:
            label = min(row, key=lambda line: line.left)
            label.insert(0, value)
            label.gaps = ()
        else:
            below = (index for index, line in enumerate(page.lines) if line.top > value.top)
            page.lines.insert(next(below, len(page.lines)), value)


def _insert(value: Line, line: Line) -> None:
    """A row may hold several labels, each with a gap for its value."""
    gap = next((gap for gap in line.gaps if gap.right > value.left), None)
    words = line.text.count(" ", 0, gap.offset if gap else None) + 1
    line.insert(words, value)
    line.gaps = tuple(other for other in line.gaps if gap and other.offset > gap.offset)
