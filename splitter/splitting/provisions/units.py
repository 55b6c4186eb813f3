"""Says which branches start a chunk, and what each is called in a chunk's `headings`.

All start one but the items, which stay inside their article or clause. A unit is called by:

    第一章 总则                      a division's whole line
    2. Term                         an item's line, if it is a title over something
    2. Term. The lease runs…        an item and its run-in title
    第一条, Article 2, 2.1           an article's label alone,
    Article 2 Fees                  or with its title if only clauses follow

With `heading_context` these go into chunk ids, so they must not change.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from splitter.document.model import Document, Heading
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.provisions import captions
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE
from splitter.splitting.provisions.provision import Provision
from splitter.splitting.provisions.tree import Branch

_BOLD = re.compile(r"(?<![\[*])\*\*(?![\]*])")  # [***] is a redaction
_CHINESE_NAME = re.compile(r"[^，：:]{1,30}").fullmatch


def headings(branches: Sequence[Branch], document: Document) -> Iterator[Heading]:
    provisions = [branch.provision for branch in branches if branch.provision]
    items = {provision for provision in provisions if provision.reading.style.is_item}
    items -= {*_items_that_are_units(provisions, guesses_headings=document.format == "pdf")}
    depths: dict[Branch | None, int] = {None: 0}
    for branch, following in zip(branches, [*branches[1:], None], strict=False):
        depths[branch] = depths[branch.parent] + (branch.provision not in items)
        if branch.provision not in items:
            heads_next = following is not None and following.parent is branch and following.provision not in items
            start, end, title = _heading(branch, following, document.text, heads_next=heads_next)
            end = min(end, trim_end(document.text, following.lead, start + 1)) if following else end
            yield Heading(start, end, depths[branch], title)


def _items_that_are_units(provisions: Sequence[Provision], *, guesses_headings: bool) -> Iterator[Provision]:
    """Those of a list that has clauses under it or serves as the text's articles, and those marked as headings."""
    over_clauses = {above.label for provision in provisions if _is_clause(provision) for above in provision.ancestors}
    levels = {provision.reading.style.level for provision in _before_annexes(provisions) if _is_clause(provision)}
    for items in _lists(provisions):
        is_outermost = all(above.reading.style.level < ARTICLE for above in items[0].ancestors)
        if any(item.label in over_clauses for item in items) or (is_outermost and _serve_as_articles(items, levels)):
            yield from items
        elif is_outermost or not guesses_headings:
            yield from (item for item in items if _is_heading(item.label))


def _is_clause(provision: Provision) -> bool:
    return provision.reading.style.level >= ARTICLE and not provision.reading.style.is_item


def _before_annexes(provisions: Sequence[Provision]) -> Iterator[Provision]:
    for index, provision in enumerate(provisions):
        if index and provision.reading.style.level == ANNEX:
            break
        yield provision


def _lists(provisions: Sequence[Provision]) -> Iterator[list[Provision]]:
    """The items, by the count that they belong to."""
    lists: dict[object, list[Provision]] = defaultdict(list)
    for item in provisions:
        if item.reading.style.is_item:
            place = (item.parent and item.parent.label, item.reading.style)
            if item.reading.number == (1,) and place in lists:
                yield lists.pop(place)
            lists[place].append(item)
    yield from lists.values()


def _serve_as_articles(items: Sequence[Provision], levels: set[int]) -> bool:
    """`levels` are those of the text's articles and clauses. Beside them, recitals and notes are no units."""
    style = items[0].reading.style.name
    if not levels or style in ("一.", "壹."):
        return ARTICLE not in levels
    is_titled = 2 * sum(bool(item.label.title) for item in items) >= len(items)
    has_bodies = len(items) == 1 or not all(item.label.follows_title for item in items[1:])
    return style in ("1.", "1", "I.") and is_titled and has_bodies


def _is_heading(label: Label) -> bool:
    """Whether the reader marked its line, and that is a name. A bookmark or a style may take in a whole clause."""
    if not label.heading:
        return False
    title = label.heading.title
    is_sentence = title.endswith((*".。;；,，:：", " and", " or")) or len(title) > captions.LONGEST
    return bool(label.title_end or not label.rest or not is_sentence)


def _heading(branch: Branch, following: Branch | None, text: str, *, heads_next: bool) -> tuple[int, int, str]:
    """The start, end and title. `heads_next` says that the following branch is a unit under this one."""
    label = branch.provision.label if branch.provision else None
    if branch.heading and (not label or _is_heading(label)):
        start, end, _, title = branch.heading
        if label and label.title_heading:
            end, title = label.title_heading.end, f"{title} {label.title_heading.title}"
        return start, _with_twin(branch, end), title
    assert label
    if label.form == "added":
        return label.start, label.end, label.title
    next_start = following.lead if following else len(text)
    if _is_whole_line(branch, label, following, text) and (heads_next or _is_plain_name(label)):
        end, title = _with_twin(branch, label.title_end), _words(text[label.start : label.title_end])
    else:
        end, name = _name(branch, label, next_start, text, heads_next=heads_next)
        number = text[label.start : label.end].replace("\\", "")
        number = " ".join(number.split()) if "\n" in number else number
        gap = text[label.end : label.rest_start]
        gap = gap if label.style.is_item and label.rest and gap.isspace() else " "
        title = f"{number if label.style.is_item else number.rstrip('.、．')}{gap}{name}".rstrip()
    return skip_blank(text, label.lead), end, title


def _is_whole_line(branch: Branch, label: Label, following: Branch | None, text: str) -> bool:
    if not (label.title_end and label.rest and (label.style.is_item or label.level < ARTICLE)):
        return False
    has_body = skip_blank(text, _with_twin(branch, label.title_end)) < (following.lead if following else len(text))
    return label.level < ARTICLE or has_body or (following is not None and following.parent is branch)


def _is_plain_name(label: Label) -> bool:
    return not (label.style.is_item and label.is_chinese) or bool(_CHINESE_NAME(label.rest))


def _name(branch: Branch, label: Label, next_start: int, text: str, *, heads_next: bool) -> tuple[int, str]:
    """The name that goes with the label, which may be empty, after its end."""
    if label.title_heading:
        return label.title_heading.end, label.title_heading.title
    stop = branch.twin.lead if branch.twin else next_start
    is_title = label.title_end and skip_blank(text, label.title_end) >= stop
    if heads_next and (is_title or captions.SHORT_LINE(text, label.rest_start, stop)):
        return _with_twin(branch, trim_end(text, stop)), _words(text[label.rest_start : stop])
    if label.style.is_item and label.title and not (label.title_end or label.is_chinese):
        return label.rest_start + label.rest.find(label.title) + len(label.title) + 1, label.title
    return trim_end(text, label.rest_start), ""


def _with_twin(branch: Branch, end: int) -> int:
    twin = branch.twin
    return max(end, twin.title_end or twin.end) if twin and twin.follows_title else end


def _words(line: str) -> str:
    """Of a row, the first cell, and the second if the first has only a number."""
    cells = [cell for cell in map(str.strip, _BOLD.sub("", line).split("|")) if cell]
    has_only_number = cells and len(cells[0]) < 5 and not (cells[0].isalpha() or captions.HAN(cells[0]))
    return " ".join(cells[: 2 if has_only_number else 1]).strip("*# ").removesuffix(".")
