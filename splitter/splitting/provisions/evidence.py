"""Gathers what the text and its reader say of each label: its title, its worth, and hints at its place in the tree."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

from splitter.document.model import Document, Heading
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.provisions import captions, worth
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ARTICLE

_LOOK_BACK = 200  # characters of the line before a label
_AMENDMENT = re.compile(
    r"(?:修改|修正|改[为為]|增加|增[订訂]|\b(?:amend|insert|substitut|replac|restat|add(?:ed|ing)\b|to read)).*[:：—–]$"
).search
_QUOTATION = re.compile(
    r"""[:：—]\s{0,9}+(?:“(?:[^“”]|“[^“”\n]{0,80}+”){1,4000}+”|"(?:[^"]|"\w[^"\n]{0,60}+"){1,4000}+"(?=[.;]?\r?\n))"""
)
_PASSAGE = re.compile(
    r"\n[^\S\n]{0,40}+[*（(]{0,2}"
    r"(?:(?i:now,? therefore|it is (?:hereby )?agreed|(?:in|as) witness\b)|以下无正文|本页无正文)"
)
_NEXT_LINE = re.compile(r"[\s*#]{1,40}+([^\n]{1,200}+)").match
_FENCE = re.compile(r"[\s>]*(?:```|~~~)").match


def weigh(labels: Sequence[Label], document: Document, wrapped: Collection[int]) -> list[Label]:
    """Those that may be labels, with their evidence. `wrapped` has the starts of lines that go on with a sentence."""
    text = document.text
    closed = Zones([*document.notes, *(block for block in document.code_blocks if _FENCE(text, block.start))])
    labels = [label for label in labels if not closed.around(label.start + 1)] if closed else labels
    starts = {label.start for label in labels if label.place is Place.LINE and label.form != "bare"}
    for label in labels:
        _read_title(label, text, starts)
        label.worth = worth.of_wording(label, text)
    _ask_reader(labels, document)

    quoted = Zones(match.span() for match in _QUOTATION.finditer(text))
    code = Zones(document.code_blocks)
    kept: list[Label] = []
    for label in labels:
        previous = kept[-1] if kept else None
        if label.worth == worth.NOTHING or (label.place is Place.CHAINED and previous is not label.chained_to):
            continue
        most = _look_back(label, text, previous)
        first = skip_blank(text, label.lead)
        if first in wrapped or (quoted and quoted.around(label.start)):
            most = worth.UNLIKELY
        elif code and code.around(label.start + 1):
            most = min(most, worth.LIKELY)
        label.worth = max(label.worth, worth.PLAIN) if label.depth or label.heading else min(label.worth, most)
        if text[first] == "|":
            label.worth = min(label.worth, worth.of_row(label))
        kept.append(label)

    breaks = sorted([*(match.start() for match in _PASSAGE.finditer(text)), *_breaking(document.headings, kept)])
    for label in kept if breaks else ():
        label.passage = bisect_right(breaks, label.lead - 1)
    return kept


def _ask_reader(labels: Sequence[Label], document: Document) -> None:
    """Note which labels the file has as headings or automatic numbers."""
    text = document.text
    headings = {skip_blank(text, heading.start): heading for heading in document.headings}
    items = {item.start: item for item in document.list_items}
    for label in labels if headings or items else ():
        if label.place is Place.LINE:
            label.heading = headings.get(skip_blank(text, label.lead))
        if label.title_end and not label.rest:
            label.title_heading = headings.get(skip_blank(text, label.rest_start))
        if item := items.get(label.start):
            label.depth, label.worth = (item.series, item.level), max(label.worth, worth.PLAIN)
        elif label.heading and document.format != "pdf":  # bookmarks and type sizes often have the levels wrong
            label.depth = ("", label.heading.level)


def _read_title(label: Label, text: str, label_starts: Collection[int]) -> None:
    line, end = label.rest, label.rest_start + len(label.rest)
    following = None if line else _NEXT_LINE(text, end)
    if following and following.start(1) not in label_starts:
        line = following[1].rstrip()
        end = following.start(1) + len(line)
    cell = line.partition("|")[0].rstrip("* \t") if "|" in line or "*" in line else line
    label.is_chinese = label.form == "counted" or bool(captions.HAN(cell[:40]))
    is_division = label.level < ARTICLE and label.rest
    if captions.is_title(cell) and (is_division or not label.rest or not captions.runs_on(cell, text, end)):
        if "|" not in line or all(captions.is_title(other) for other in map(str.strip, line.split("|")) if other):
            label.title_end = end
        label.title = captions.bare(cell)
    elif label.rest:
        label.title = captions.run_in(text[label.rest_start - 2 : end] if _is_bold(label, text) else line)


def _is_bold(label: Label, text: str) -> bool:
    return text.startswith(" **", label.rest_start - 3)


def _look_back(label: Label, text: str, previous: Label | None) -> float:
    """The most that the label is worth after what stands before it."""
    end = trim_end(text, label.lead)
    line = text[max(end - _LOOK_BACK, 0) : end].rpartition("\n")[2].lstrip()
    label.follows_title = bool(previous and end <= max(previous.title_end, previous.rest_start))
    label.follows_amendment = line.endswith((":", "：", "—", "–")) and bool(_AMENDMENT(line))
    return worth.of_place(label, line, text.count("\n", end, label.lead) > 1)


def _breaking(headings: Sequence[Heading], labels: Sequence[Label]) -> Iterator[int]:
    """The starts of the headings without a number that are as prominent as any with one, and name no label."""
    numbered = {label.heading for label in labels if label.heading}
    top = min((heading.level for heading in numbered), default=None)
    titles = {label.title_heading for label in labels}
    for heading in headings:
        if heading not in numbered and heading not in titles and (top is None or heading.level <= top):
            yield heading.start
