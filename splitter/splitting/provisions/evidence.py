"""Gathers what the text and its reader say of each label: its title, its worth, and hints at its place in the tree."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

from splitter.document.model import Document, Heading
from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.provisions import captions, worth
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.numbers import ARTICLE
from splitter.splitting.provisions.worth import DOUBTFUL, LIKELY, NOTHING, PLAIN, UNLIKELY

# What an amendment quotes after a colon, with any short quotations inside it. It may be a whole new part, but straight
# quotes are easily paired wrongly, so they reach less far.
_QUOTATION = re.compile(
    r"""[:：—] \s{0,9}+
    (?: “ (?: [^“”] | “[^“”\n]{0,80}+” ){1,60000}+ ”
      | ‘ (?: [^‘’] | ‘[^‘’\n]{0,80}+’ | ’(?=[\w ]) ){1,60000}+ ’ (?=[.;,]|\r?\n)
      | " (?: [^"] | "\w[^"\n]{0,60}+" ){1,4000}+ " (?=[.;]?\r?\n) )""",
    re.VERBOSE,
)
# A line that ends the recitals or starts the signatures. A list after it seldom belongs to a provision before it.
_PASSAGE = re.compile(
    r"""\n [^\S\n]{0,40}+ [*（(]{0,2}
    (?: (?i:now,?[ ]therefore | it[ ]is[ ](?:hereby[ ])?agreed | (?:in|as)[ ]witness\b)
      | (?:EXECUTED|Executed)[ ](?i:as|by)\b | SIGNED\b | Signed[ ](?:by|for|on) | By: | /s/
      | (?i:very[ ]truly | yours[ ](?:sincerely|faithfully|truly) | sincerely,)
      | (?:以下|本页)无正文 | [^\n]{0,12}? (?:[（(][盖蓋签簽公][章字][）)] | 签章[：:])
      | [\d〇○一二三四五六七八九十＿_]{0,12}+ [ ]?年 [^\n月]{0,9}+ 月 [^\n日]{0,9}+ 日 \r?\n )""",
    re.VERBOSE,
)
# These also end the recitals, but mean nothing elsewhere.
_AGREEMENT = re.compile(r"(?m)agreed? as follows|[达達]成|[订訂]立本|^\W{0,40}(?:AGREEMENTS?|TERMS)\W{0,4}$").search
_RECITALS = re.compile(r"(?m)^[\W\d]{0,12}(?:(?i:recitals|background|whereas)\W{0,4}$|[鉴鑒]\s?[于於])").search

_MAY_BE_TITLES = ("bare", "closing")  # forms that may name the number on the line above, as 附则 does 第八章
_PAGE = 5000  # characters, at the most
_FOOTNOTE_MARKS = re.compile(r"[⁰¹²³⁴-⁹]++|(?:(?<=[a-z]{2}|[A-Z]{2})|(?<=[^\d\s][.,:)”。，]))\d++(?!\)|[.,]\d)")
_NEXT_LINE = re.compile(r"[\s*#]{1,40}+([^\n]{1,200}+)").match
_ENGLISH = re.compile(r"[A-Za-z]{4}").search
_FENCE = re.compile(r"[\s>]*(?:```|~~~)").match


def weigh(labels: Sequence[Label], document: Document, wrapped: Collection[int]) -> list[Label]:
    """Those that may be labels, with their evidence. `wrapped` has the starts of lines that go on with a sentence."""
    text = document.text
    closed = Zones([*document.notes, *(block for block in document.code_blocks if _FENCE(text, block.start))])
    labels = [label for label in labels if not closed.around(label.start + 1)] if closed else labels
    starts = {label.start for label in labels if label.place is Place.LINE and label.form not in _MAY_BE_TITLES}
    for label in labels:
        _read_title(label, text, starts)
        label.worth = worth.by_wording(label, text)
    _ask_reader(labels, document)

    kept = _in_context(labels, document, wrapped)
    breaks = sorted([*_passages(text), *_breaking(document.headings, kept, text)])
    for label in kept if breaks else ():
        label.passage = bisect_right(breaks, label.lead - 1)
    return kept


def _in_context(labels: Sequence[Label], document: Document, wrapped: Collection[int]) -> list[Label]:
    """Lower each label's worth to what its surroundings allow, unless the file itself marks it."""
    text = document.text
    quoted = Zones(match.span() for match in _QUOTATION.finditer(text))
    code = Zones(document.code_blocks)
    footnotes = _footnotes(labels, text)
    kept: list[Label] = []
    for label in labels:
        previous = kept[-1] if kept else None
        if label.worth == NOTHING or _is_ruled_out(label, previous):
            continue
        most = worth.look_back(label, previous, text)
        if most == NOTHING:
            continue
        first = skip_blank(text, label.lead)
        if label.place is Place.LINE:
            label.indent = len(text[label.lead : first].expandtabs(4))
        if label in footnotes or (quoted and quoted.around(label.start)):
            most = UNLIKELY
        elif first in wrapped:
            most = worth.in_mid_sentence(label, most, text)
        elif code and code.around(label.start + 1):
            most = min(most, LIKELY)
        is_marked = (label.depth or label.heading) and label.form != "letter"  # "A Short History" is a heading too
        label.worth = max(label.worth, PLAIN) if is_marked else min(label.worth, most)
        if text[first] == "|":
            label.worth = min(label.worth, worth.in_row(label))
        elif text[first] == "~":  # struck out, so another may have its number now
            label.worth = min(label.worth, DOUBTFUL)
        kept.append(label)
    return kept


def _is_ruled_out(label: Label, previous: Label | None) -> bool:
    """It is the title of the label before it, or is chained to one that was dropped."""
    if label.form == "closing" and previous and label.start < previous.title_end:
        return True
    return label.place is Place.CHAINED and previous is not label.chained_to


def _footnotes(labels: Sequence[Label], text: str) -> set[Label]:
    """The bare numbers before sentences that have stood on their page as marks, as in "the Act2 says"."""
    found = set()
    marks: dict[str, int] = {}  # the latest position of each
    searched = 0
    for label in labels:
        if label.form == "bare" and label.worth > 0 and not label.title_end:
            for mark in _FOOTNOTE_MARKS.finditer(text, max(searched, label.lead - _PAGE), label.lead):
                marks[unicodedata.normalize("NFKC", mark[0])] = mark.start()
            searched = label.lead
            if label.lead - marks.get(text[label.start : label.end], -_PAGE) < _PAGE:
                found.add(label)
    return found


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
            label.depth, label.worth = (item.series, item.level), max(label.worth, PLAIN)
        elif label.heading and document.format != "pdf":  # bookmarks and type sizes often have the levels wrong
            label.depth = ("", label.heading.level)


def _read_title(label: Label, text: str, label_starts: Collection[int]) -> None:
    line, end = label.rest, label.rest_end
    following = None if line else _NEXT_LINE(text, end)
    if following and following.start(1) not in label_starts:
        line = following[1].rstrip()
        end = following.start(1) + len(line)
    cell = line.partition("|")[0].rstrip("* \t") if "|" in line or "*" in line else line
    label.is_chinese = label.form == "counted" or bool(captions.HAN(cell[:40]))
    label.is_english = not label.is_chinese and bool(_ENGLISH(text, label.start, end) and not captions.HAN(cell))
    is_division = label.level < ARTICLE and label.rest
    if captions.is_title(cell) and (is_division or not label.rest or not captions.runs_on(cell, text, end)):
        if "|" not in line or all(captions.is_title(other) for other in map(str.strip, line.split("|")) if other):
            label.title_end = end
        label.title = captions.bare(cell)
    elif label.rest:
        stars = "**" if text.endswith(" **", 0, label.rest_start) else ""
        label.title = captions.run_in(stars + line.partition("|")[0])


def _passages(text: str) -> Iterator[int]:
    yield from (match.start() for match in _PASSAGE.finditer(text))
    if (recitals := _RECITALS(text, 0, 2 * _PAGE)) and (end := _AGREEMENT(text, recitals.end(), 3 * _PAGE)):
        yield end.start()


def _breaking(headings: Sequence[Heading], labels: Sequence[Label], text: str) -> Iterator[int]:
    """The starts of the headings without a number that are as prominent as any with one, and name no label."""
    numbered = {label.heading for label in labels if label.heading}
    top = min((heading.level for heading in numbered), default=None)
    titles = {skip_blank(text, label.rest_end) for label in labels if label.title_end}
    for heading in headings:
        is_prominent = top is None or heading.level <= top
        if is_prominent and heading not in numbered and skip_blank(text, heading.start) not in titles:
            yield heading.start
