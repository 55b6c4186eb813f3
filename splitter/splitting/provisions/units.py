"""Says which branches start a chunk, and what they are called in its `headings`."""

import re
from collections import defaultdict
from collections.abc import Sequence

from splitter.document.model import Document, Heading
from splitter.splitting.boundaries.scanning import skip_blank, trim_end
from splitter.splitting.provisions import captions
from splitter.splitting.provisions.labels import Label, Place
from splitter.splitting.provisions.moves import Provision
from splitter.splitting.provisions.numbers import ARTICLE, Style
from splitter.splitting.provisions.tree import Branch

_NAME = re.compile(r"\s*+[^\n。；;:：]{1,80}(?<![.,，!?！？\s])\s*+").fullmatch  # one short line that is no sentence


def headings(branches: Sequence[Branch], document: Document) -> list[Heading]:
    """Every branch but the items, which stay inside their article or clause."""
    chosen = _items_that_are_units(branches, document)
    depths: dict[Branch | None, int] = {None: 0}
    found = []
    for branch, following in zip(branches, [*branches[1:], None], strict=False):
        depths[branch] = depths[branch.parent]
        if not _is_item(branch) or branch in chosen:
            depths[branch] += 1
            is_followed = following and following.parent is branch and (not _is_item(following) or following in chosen)
            start, end, title = _line(branch, following, document.text, heads_next=bool(is_followed))
            end = min(end, trim_end(document.text, following.lead)) if following else end
            found.append(Heading(start, end, depths[branch], title))
    return found


def _is_item(branch: Branch) -> bool:
    return bool(branch.provision and branch.provision.reading.style.is_item)


def _items_that_are_units(branches: Sequence[Branch], document: Document) -> set[Branch]:
    """An item is a unit if its list has clauses under it, or is outermost and serves as the text's articles."""
    lists: dict[tuple[Provision | None, Style, int], list[Branch]] = defaultdict(list)
    over_clauses: set[Label] = set()
    levels = set()
    starts = 0
    for branch in branches:
        if not (provision := branch.provision):
            continue
        style = provision.reading.style
        if style.is_item:
            starts += provision.reading.number == (1,) and _is_outermost(provision)
            lists[provision.parent, style, starts].append(branch)
        elif style.level >= ARTICLE:
            levels.add(style.level)
            over_clauses.update(above.label for above in provision.lineage()[1:])

    chosen = {b for b in branches if b.heading and document.format != "pdf" and _is_item(b) and _is_named(b)}
    for (_, style, _), members in lists.items():
        provisions = [member.provision for member in members if member.provision]
        is_titled = 2 * sum(bool(provision.label.title) for provision in provisions) >= len(provisions)
        serves_as_articles = (
            not levels
            or (style.name in ("1.", "1", "I.") and is_titled and any(map(_has_body, provisions, provisions[1:] * 2)))
            or (style.name in ("一.", "壹.") and ARTICLE not in levels)
        )
        if any(p.label in over_clauses for p in provisions) or (serves_as_articles and _is_outermost(provisions[0])):
            chosen.update(members)
        elif _is_outermost(provisions[0]):
            chosen.update(member for member in members if member.heading and _is_named(member))
    return chosen


def _has_body(provision: Provision, following: Provision) -> bool:
    return not following.label.follows_title


def _is_outermost(provision: Provision) -> bool:
    return all(above.reading.style.level < ARTICLE for above in provision.lineage()[1:])


def _is_named(branch: Branch) -> bool:
    """Whether the reader's heading is a name. A bookmark or a heading style may take in a whole clause."""
    assert branch.heading and branch.provision
    label = branch.provision.label
    is_sentence = branch.heading.title.endswith((".", "。", ";", "；", ",", "，", ":", "：", " and", " or"))
    return bool(label.title_end or not label.rest) or not (is_sentence or len(branch.heading.title) > captions.LONGEST)


def _line(branch: Branch, following: Branch | None, text: str, *, heads_next: bool) -> tuple[int, int, str]:
    """The start, end and title of a branch's heading. What follows the end is its body."""
    if branch.heading and (not branch.provision or _is_named(branch)):
        start, end, _, title = branch.heading
        if branch.provision and (name := branch.provision.label.title_heading):
            end, title = name.end, f"{title} {name.title}"
        return start, _with_twin(branch, end), title

    assert branch.provision
    label, style = branch.provision.label, branch.provision.reading.style
    start = skip_blank(text, label.lead)
    number = text[label.start : label.end]
    number = " ".join(number.split()) if "\n" in number else number if style.is_item else number.rstrip(".、．\\")
    has_body = not following or following.lead > skip_blank(text, max(label.title_end, _with_twin(branch, 0))) + 1
    has_children = following and following.parent is branch
    is_whole_line = style.level < ARTICLE or (style.is_item and (has_body or has_children))
    if label.title_end and label.rest and is_whole_line:
        return start, _with_twin(branch, label.title_end), _words(text[label.start : label.title_end])
    if following and (heads_next or label.title_heading) and (named := _named(label, branch, following, text)):
        return start, named[0], f"{number} {named[1]}"
    if style.is_item and label.title and not label.title_end and not label.is_chinese and label.place is Place.LINE:
        return start, label.rest_start + label.rest.find(label.title) + len(label.title) + 1, f"{number} {label.title}"
    return start, trim_end(text, label.rest_start), number


def _named(label: Label, branch: Branch, following: Branch, text: str) -> tuple[int, str] | None:
    """A short line between a label and its first subheading is the label's name, as in "Article 1 Definitions"."""
    if label.title_heading:
        return label.title_heading.end, label.title_heading.title
    stop = branch.twin.lead if branch.twin else following.lead
    if label.title_end and skip_blank(text, label.title_end) >= stop:
        first = label.rest_start if label.rest else skip_blank(text, label.rest_start)
        return _with_twin(branch, label.title_end), _words(text[first : label.title_end])
    if name := _NAME(text, label.rest_start, stop):
        return _with_twin(branch, trim_end(text, stop)), _words(name[0])
    return None


def _with_twin(branch: Branch, end: int) -> int:
    twin = branch.twin
    return max(end, twin.title_end or twin.end) if twin and twin.follows_title else end


def _words(line: str) -> str:
    """Of a row, those in its first cells."""
    cells = [cell for cell in map(str.strip, line.replace("**", "").split("|")) if cell]
    first = cells[:2] if cells and len(cells[0]) < 5 and not captions.HAN(cells[0]) else cells[:1]
    return " ".join(first).removesuffix(".")
