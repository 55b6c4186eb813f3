"""One question with its answer a unit, whether marked in the text or a row of a table."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from splitter.document.model import AnySpan, Document, Notice, Span, Table
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.boundaries.tiers import prose_tiers
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.methods.layout import Layout, not_after_heading, units_from
from splitter.splitting.methods.tables import with_typed_tables
from splitter.splitting.packing.pieces import Unit
from splitter.splitting.rules.patterns import Match, Searcher
from splitter.splitting.rules.plan import Plan

_CELL = re.compile(r"(?:\\\||[^|\n])++|(?<=\|)(?=\|)")
_LINE = re.compile(r"[^\n]+")
_FIRST_LINE = re.compile(r"\s*+[^\n]*")
_NUMBERED_ITEM = re.compile(r"[\W_]*+[\d一二三四五六七八九十]++[.．、)）]").match
_NO_UNITS = Notice(
    code="no_units", message="the rule found no question, so the text was cut by headings and size alone"
)


class _Pair(NamedTuple):
    start: int
    question: Span


def lay_out(document: Document, plan: Plan) -> Layout:
    document = with_typed_tables(document)
    text = document.text
    searcher = Searcher(text)
    headings = [heading.start for heading in document.headings]
    marked = list(_marked_pairs(document, searcher, plan))
    marked = sorted([*marked, *_asking_headings(document, marked)])
    marked = sorted([*marked, *_numbered_pairs(document, searcher, plan, marked)])
    answers = Zones(_extents(marked, headings, len(text)))

    pairs, starts, tables = list(marked), list(headings), []
    leads = [pair.question for pair in marked]
    for table in document.tables:
        if not answers.around(table.start) and (rows := _table_pairs(text, table, searcher, plan)):
            pairs += rows
            starts.append(table.end)
            if (header_end := text.rfind("\n", table.start, rows[0].question.start)) > 0:
                leads.append(Span(table.start, header_end))
            table = table._replace(body=table.start)  # the question is its rows' context, and the first may be a pair
        tables.append(table)
    document = replace(document, tables=tables, warnings=document.warnings + ([] if pairs else [_NO_UNITS.copy()]))
    pairs.sort()

    units = units_from(text, _starts(document, starts, pairs))
    return Layout(document, list(_with_questions(text, units, pairs)), partial(prose_tiers, document, leads=leads))


def _marked_pairs(document: Document, searcher: Searcher, plan: Plan) -> Iterator[_Pair]:
    """A question runs to its answer's mark or, with none, to the end of its line."""
    text = document.text
    closed = Zones([*document.code_blocks, *((table.start, table.end) for table in document.tables)])
    marks = [mark for mark in searcher.find(plan["question"], "question") if not closed.around(mark.start + 1)]
    answers = [mark.start for mark in searcher.find(plan["answer"], "answer")] if marks else []
    for mark, following in pairwise([*marks, Match(len(text), len(text), None)]):
        index = bisect_right(answers, mark.end - 1)
        if index < len(answers) and answers[index] < following.start:
            end = answers[index]
        else:
            end = line.end() if (line := _FIRST_LINE.match(text, mark.end, following.start)) else mark.end
        yield _Pair(mark.start, Span(skip_blank(text, mark.start), trim_end(text, end, mark.end)))


def _asking_headings(document: Document, marked: list[_Pair]) -> Iterator[_Pair]:
    """A heading that ends in a question mark is a question, unless a marked one already stands for it."""
    taken = Zones(pair.question for pair in marked)
    for start, end, _, title in document.headings:
        if title.endswith(("?", "？")) and not taken.around(end - 1):
            yield _Pair(start, Span(start, end))


def _numbered_pairs(document: Document, searcher: Searcher, plan: Plan, marked: list[_Pair]) -> Iterator[_Pair]:
    """Numbered lines that ask. In a marked question's answer they may be a checklist, and then stay where they are."""
    if "numbered_question" not in plan:  # stored by an older release
        return
    text = document.text
    blocks: list[AnySpan] = [*document.code_blocks, *document.tables, *document.headings, *document.notes]
    closed = Zones((span.start, span.end) for span in blocks + [pair.question for pair in marked])
    answers = Zones(_extents(marked, [heading.start for heading in document.headings], len(text)))
    questions = {skip_blank(text, pair.start) for pair in marked}
    for start, end, _ in searcher.find(plan["numbered_question"], "numbered_question"):
        line = Span(skip_blank(text, start), trim_end(text, end, start))
        answer = answers.around(line.start)
        if not closed.around(line.end - 1) and (not answer or _has_own_answer(text, line, answer, questions)):
            yield _Pair(start, line)


def _has_own_answer(text: str, line: Span, within: Span, questions: set[int]) -> bool:
    """Whether text follows the line, and it is not one of a run of numbered items."""
    following = skip_blank(text, line.end)
    above = text.rfind("\n", 0, trim_end(text, line.start)) + 1
    in_a_list = _NUMBERED_ITEM(text, following) or (above not in questions and _NUMBERED_ITEM(text, above))
    return following < within.end and following not in questions and not in_a_list


def _extents(pairs: list[_Pair], headings: list[int], length: int) -> Iterator[tuple[int, int]]:
    """Each pair up to the next heading. A table in there is part of an answer."""
    for pair in pairs:
        index = bisect_right(headings, pair.question.end)
        yield pair.start, headings[index] if index < len(headings) else length


def _table_pairs(text: str, table: Table, searcher: Searcher, plan: Plan) -> list[_Pair]:
    """A pair for each row, or none if the table is of another kind. A header goes with the first row."""
    rows = [Span(*line.span()) for line in _LINE.finditer(text, table.start, table.end)]
    names = [text[start:end].strip() for start, end in _cells(text, rows[0])]
    questions = [
        i for i, name in enumerate(names) if searcher.find_in(name, plan["question_column"], "question_column")
    ]
    has_header = questions and any(searcher.find_in(name, plan["answer_column"], "answer_column") for name in names)
    if not has_header and len(names) != 2:
        return []

    body = [row for row in rows[1:] if row.start >= table.body]
    column = questions[0] if has_header else 0
    pairs: list[_Pair] = []
    for row in body if has_header else [rows[0], *body]:
        cells = _cells(text, row)
        pairs.append(_Pair(row.start if pairs else table.start, cells[min(column, len(cells) - 1)] if cells else row))
    return pairs


def _cells(text: str, row: Span) -> list[Span]:
    start = skip_blank(text, row.start)
    return [Span(*cell.span()) for cell in _CELL.finditer(text, start, trim_end(text, row.end, start))]


def _starts(document: Document, others: list[int], pairs: list[_Pair]) -> list[int]:
    """Units start at pairs and at the other positions, but not inside a heading or right after one."""
    headings = Zones((heading.start, heading.end) for heading in document.headings)
    return not_after_heading(document, others + [pair.start for pair in pairs if not headings.around(pair.start)])


def _with_questions(text: str, units: list[Unit], pairs: list[_Pair]) -> Iterator[Unit]:
    starts = [pair.question.start for pair in pairs]
    for unit in units:
        index = bisect_right(starts, unit.end - 1) - 1
        if index >= 0 and starts[index] >= unit.start:
            start, end = pairs[index].question
            yield unit._replace(question=text[start:end].strip(), question_start=start)
        else:
            yield unit
