"""What a provision is called in a chunk's `headings`, and where that name ends and its body begins.

    第一章 总则                      a division's whole line
    2. Term                         an item's line, if it is a title over something
    2. Term. The lease runs…        an item and its run-in title
    第一条, Article 2, 2.1           an article's label alone,
    Article 2 Fees                  or with its title if only clauses follow

With `heading_context` these go into chunk ids, so they must not change.
"""

import re

from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.provisions import captions
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import ARTICLE
from splitter.splitting.provisions.tree import Branch

_BOLD = re.compile(r"(?<![\[*])\*\*(?![\]*])")  # [***] is a redaction
_CHINESE_NAME = re.compile(r"[^，：:]{1,30}").fullmatch


def is_heading(label: Label) -> bool:
    """Whether the reader marked its line, and that is a name. A bookmark or a style may take in a whole clause."""
    if not label.heading:
        return False
    title = label.heading.title
    is_sentence = title.endswith((*".。;；,，:：", " and", " or")) or len(title) > captions.LONGEST
    return bool(label.title_end or not label.rest or not is_sentence)


def heading(branch: Branch, following: Branch | None, text: str, *, heads_next: bool) -> tuple[int, int, str]:
    """The start, end and title. `heads_next` says that the following branch is a unit under this one."""
    label = branch.provision.label if branch.provision else None
    if branch.heading and (not label or is_heading(label)):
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
        title = f"{number if label.style.is_item else number.rstrip('.、．')} {name}".rstrip()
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
    has_only_number = cells and len(cells[0]) < 5 and not captions.HAN(cells[0])
    return " ".join(cells[: 2 if has_only_number else 1]).strip("*# ").removesuffix(".")
