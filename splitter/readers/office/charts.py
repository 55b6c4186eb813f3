"""A chart's titles, and the values that it was last drawn from as a table."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.document.blocks import Grid
from splitter.readers.office.names import A, C
from splitter.readers.sheets.numbers import number_writer


def chart_titles(chart: Element) -> Iterator[str]:
    """Its own and those of its axes. A title is either typed or taken from a cell."""
    for title in chart.iter(f"{C}title"):
        lines = ("".join(run.text or "" for run in line.iter(f"{A}t")) for line in title.iter(f"{A}p"))
        yield " ".join(lines).strip() or title.findtext(f".//{C}v", "")


def chart_table(chart: Element) -> Grid:
    """A column a series and a row a category. The series of a scatter chart have categories of their own."""
    series = list(chart.iter(f"{C}ser"))
    rows: dict[tuple[int, str], dict[int, str]] = {}
    for column, one in enumerate(series):
        labels = _points(one, "cat") or _points(one, "xVal")
        for index, value in (_points(one, "val") or _points(one, "yVal")).items():
            rows.setdefault((index, labels.get(index, "")), {})[column] = value
    limits.check_cells(len(rows) * len(series))
    names = [one.findtext(f"{C}tx//{C}v", "") for one in series]
    body = [[key[1], *(rows[key].get(column, "") for column in range(len(series)))] for key in sorted(rows)]
    return Grid([["", *names], *body], header_rows=int(any(names)))


def _points(series: Element, name: str) -> dict[int, str]:
    source = series.find(f"{C}{name}")
    if source is None:
        return {}
    code = source.findtext(f".//{C}formatCode")
    points: dict[int, str] = {}
    for point in source.iter(f"{C}pt"):
        text = point.findtext(f"{C}v", "")
        points.setdefault(int(point.get("idx", 0)), number_writer(code)(text) if code else text)
    return points
