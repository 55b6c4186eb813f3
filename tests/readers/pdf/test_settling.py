from splitter.readers.pdf.model import Line, Page, Style, Table
from splitter.readers.pdf.settling import settle

ROWS = [["Region", "Sold", "Kept"], ["North", "120", "21"], ["South", "210", "12"], ["East", "102", "201"]]


def settled(cells):
    """What is left of a page that prints ROWS, once a table with these cells was found over them."""
    lines = [Line(" ".join(row), 72, 100 + 20 * n, 400, 110 + 20 * n, Style(10, False)) for n, row in enumerate(ROWS)]
    page = Page(595, 842, lines, tables=[Table(cells, 70, 95, 410, 185)])
    settle(page)
    return [line.table.rows if line.table else line.text for line in page.lines]


def test_a_whole_table_replaces_its_lines():
    assert settled(ROWS) == [ROWS]


def test_a_row_that_the_table_missed_stays_as_text():
    assert settled(ROWS[:3]) == [ROWS[:3], "East 102 201"]


def test_a_table_that_missed_a_column_gives_way_so_that_no_figure_is_lost_or_repeated():
    assert settled([row[:2] for row in ROWS]) == [" ".join(row) for row in ROWS]


def test_a_missed_figure_is_not_made_up_from_the_digits_of_other_rows():
    cells = [ROWS[0], ["North", "120", ""], *ROWS[2:]]
    assert "North 120 21" in settled(cells)
