"""A table while its cells are still phrases of the page's lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from splitter.readers.pdf.model import Edges
from splitter.readers.pdf.tables.phrases import Phrase, Row, flat


@dataclass(slots=True)
class Draft:
    rows: list[Row]
    edges: Edges
    margins: list[float]
    header_rows: int = 1
    typed_rules: Sequence[Phrase] = ()  # rows of dashes, which the table stands in for too

    @property
    def phrases(self) -> list[Phrase]:
        return [*self.typed_rules, *flat(cell for row in self.rows for cell in row)]
