"""Tell tables from what lines up as they do: lists, contents pages, forms, columns of text and charts."""

import re
from itertools import pairwise
from statistics import median

from splitter.readers.pdf.characters import is_wide
from splitter.readers.pdf.marks import BULLET, LABEL
from splitter.readers.pdf.tables.draft import Draft
from splitter.readers.pdf.tables.phrases import Row, flat, is_figure
from splitter.readers.pdf.tables.rows import is_titles

SHORT = 30  # letters in a cell that is no sentence
PAGE_CELL = 1_000  # characters: a cell this long is a column of the page
BANDS = 3  # rows that rules may make of a header, a whole body and a total
RULED = 3  # rules, as above a header, under it and under the last row

_MARK = re.compile(r"\(?\d{1,3}(?:\.\d+)*[.)]?|[A-Za-z]\.?|[IVX]+\.?|\W{1,3}|[⁰¹²³⁴-⁹]+")
_PAGE = re.compile(r"(?:.*[. …])?(\d{1,4})|[ivxlc]+")
_ENTRY = re.compile(r"\. ?\. ?\.[| ]\d{1,3}(?:, \d+)*(?:$|\|[^\W\d])")
_FIELD = re.compile(r"[^:：]{1,25}[:：](?!\d)|.*___")
_SIGNATURE = re.compile(r"^(?i:by|signature|signed) ?:|/s/|[(（](?:盖章|签字|签章|公章)[)）]")
_TICK = re.compile(r"[$€£¥]?(-?\d[\d,]{0,12}(?:\.\d{1,6})?)%?")

Texts = list[list[str]]  # the rows of a table


def is_ruled_table(draft: Draft) -> bool:
    """Whether a grid is more than a frame that lays the page out, or the lines of a chart."""
    texts = _texts(draft)
    lengths = [[len(text) for text in row if text] for row in texts]
    headed = len(lengths[0]) > 1 and max(lengths[0]) <= SHORT
    columns = len(texts) <= BANDS and max(map(max, lengths)) > PAGE_CELL and not headed
    if columns or (all(len(row) == 1 for row in lengths) and not _is_headed_list(draft.rows)):
        return False
    return not _is_scale(" ".join(texts[-1]).split()) or not _is_ragged(draft.rows)


def is_aligned_table(draft: Draft, rules: int) -> bool:
    """The more `rules` run across it, and the more figures it has, the less else it has to show."""
    texts = _texts(draft)
    rows = [row for row in texts if sum(map(bool, row)) > 1]
    if not _is_enough(draft, rows, rules) or _is_ragged(draft.rows[draft.header_rows :]) or _is_chart(draft.rows):
        return False
    headed = rules >= RULED and not _is_mark(rows[0][0]) and not _PAGE.fullmatch(rows[0][-1])
    if not headed and (_is_list(rows) or _is_contents(rows) or _is_index(rows)):
        return False
    if any(_SIGNATURE.search(text) for row in texts for text in row):
        return False
    columns = [[text for text in column if text] for column in zip(*rows, strict=True)]
    body = rows[draft.header_rows :] or rows
    if any(2 * sum(map(_is_amount, filter(None, column))) > len(body) for column in list(zip(*body, strict=True))[1:]):
        return True
    return not _is_form(rows) and (rules >= RULED or not _is_prose(draft.rows, columns))


def _texts(draft: Draft) -> Texts:
    return [[" ".join(phrase.text for phrase in cell) for cell in row] for row in draft.rows]


def _is_headed_list(rows: list[Row]) -> bool:
    """Whether rows with one filled cell each are short entries under a title, or the labels of a blank table."""
    if len(rows) <= BANDS or any(len(cell) > 2 for row in rows[1:] for cell in row):
        return False
    bold = [all(phrase.line.style.bold for phrase in flat(row)) for row in rows]
    return not rows[0][0] or (bold[0] and not any(bold[1:]))


def _is_enough(draft: Draft, rows: Texts, rules: int) -> bool:
    """Whether it has enough rows with several cells, and enough of their cells filled."""
    width = len(draft.rows[0])
    if len(rows) < max(2, 0.4 * len(draft.rows)):
        return False
    if len(rows) == 2:
        figures = is_titles(draft.rows[0]) and sum(map(is_figure, rows[1])) >= 2
        return width > 2 and all(rows[0][1:]) and (rules >= RULED or figures)
    body = rows[draft.header_rows - 1 :] or rows
    return sum(bool(text) for row in body for text in row) >= (0.3 if rules > 1 else 0.5) * width * len(body)


def _length(text: str) -> int:
    return len(text) * (2 if is_wide(text[0]) else 1)


def _is_amount(text: str) -> bool:
    """A figure, perhaps with a unit."""
    return is_figure(text) or (len(text) <= 20 and sum(map(str.isdigit, text)) * 4 >= len(text))


def _is_mark(text: str) -> bool:
    return bool(_MARK.fullmatch(text) or LABEL.fullmatch(f"{text} "))


def _is_list(rows: Texts) -> bool:
    """Whether most rows are a number or a bullet with its text, or with a title and a sentence."""
    items = 0
    for row in rows:
        first, *rest = filter(None, row)
        words = [text for text in rest if not _is_mark(text) or is_figure(text)]
        text = len(words) == 1 or sum(map(_length, words)) > 2 * SHORT or all(len(word) == 1 for word in words)
        text = text or sum(bool(BULLET.match(word)) for word in words) >= len(words) / 3  # lists side by side
        items += _is_mark(first) and text and not any(map(_is_amount, words))
    return 2 * items >= len(rows)


def _is_contents(rows: Texts) -> bool:
    """Whether the rows are titles with page numbers that rise. A table of rising counts has a header over them."""
    filled = [list(filter(None, row)) for row in rows]
    titled = [row for row in filled if sum(not _is_mark(text) for text in row[:-1]) <= 1 and not is_figure(row[-2])]
    pages = [int(page[1] or 0) for row in titled if (page := _PAGE.fullmatch(row[-1]))]
    if len(pages) < 0.75 * len(rows) or sum(a <= b for a, b in pairwise(pages)) < 0.9 * (len(pages) - 1):
        return False
    return bool(_PAGE.fullmatch(filled[0][-1]) or re.search("(?i)page|页|contents", " ".join(filled[0])))


def _is_index(rows: Texts) -> bool:
    """Whether dots lead from most entries to one page number, in a list with no header."""
    entries = sum(len(_ENTRY.findall("|".join(filter(None, row)))) for row in rows)
    return 2 * entries >= len(rows) and (len(rows[0]) > 2 or _ENTRY.search("|".join(rows[0])) is not None)


def _is_form(rows: Texts) -> bool:
    return 2 * sum(bool(_FIELD.match(next(filter(None, row)))) for row in rows) >= len(rows)


def _is_prose(rows: list[Row], columns: Texts) -> bool:
    """Whether cells with no figures are columns of text, the boxes of a slide, or the words of justified lines."""
    short = sum(median(map(_length, column)) <= SHORT for column in columns if column)
    sizes = [phrase.em for row in rows for phrase in flat(row)]
    if not short or max(sizes) > 1.25 * min(sizes):
        return True
    bold = [all(phrase.line.style.bold for phrase in flat(row)) for row in rows]
    if bold[0] and all(rows[0]) and not any(bold[1:-1]):
        return False
    gaps = [(b[0].left - a[0].right) / a[0].em for row in rows for a, b in pairwise(filter(None, row))]
    cells = [text for column in columns for text in column]
    if (median(gaps) < 2 or sum(map(len, cells)) > SHORT * len(cells)) and 3 * sum(
        text[0].islower() for text in cells
    ) > len(cells):
        return True
    return len(columns) == 2 and (len(columns[0]) < 4 or short < 2)


def _is_ragged(rows: list[Row]) -> bool:
    """The cells of a column line up, unless they are indented labels. Those of a chart only happen to overlap."""
    straight = total = 0
    for number, column in enumerate(zip(*rows, strict=True)):
        for a, b in pairwise(cell[0] for cell in column if cell):
            straight += a.lines_up(b, 1.1 if a.is_figure and b.is_figure else 0.2 if number else 2)
            total += 1
    return straight < 0.7 * total


def _is_chart(rows: list[Row]) -> bool:
    """Whether a scale runs along its foot or up a side. One under a title must be long, as a table may count down."""
    for column in (0, -1):
        side = [phrase.text for row in reversed(rows) for phrase in reversed(row[column])]
        if side and _is_scale(side, 3 if is_figure(side[-1]) else 7):
            return True
    return any(_is_scale([word for phrase in flat(row) for word in phrase.text.split()]) for row in rows[-2:])


def _is_scale(texts: list[str], least: int = 5) -> bool:
    """Whether most are figures that rise in even steps, through 0 or from a step above it."""
    ticks = [float(tick[1].replace(",", "")) for text in texts if (tick := _TICK.fullmatch(text))]
    steps = {round(b - a, 6) for a, b in pairwise(ticks)}
    if len(ticks) < max(least, len(texts) / 2) or len(steps) > 1 or (step := min(steps)) <= 0:
        return False
    return 0 in ticks or (ticks[0] == step > 1 and len(ticks) >= 5)
