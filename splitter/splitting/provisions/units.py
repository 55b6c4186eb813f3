"""Says which branches start a chunk: all but the items, which stay inside their article or clause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from splitter.document.model import Document, Heading
from splitter.splitting.boundaries.scanning import trim_end
from splitter.splitting.provisions import names
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE
from splitter.splitting.provisions.provision import Provision
from splitter.splitting.provisions.tree import Branch


def headings(branches: Sequence[Branch], document: Document) -> Iterator[Heading]:
    provisions = [branch.provision for branch in branches if branch.provision]
    items = {provision for provision in provisions if provision.reading.style.is_item}
    items -= {*_items_that_are_units(provisions, guesses_headings=document.format == "pdf")}
    depths: dict[Branch | None, int] = {None: 0}
    for branch, following in zip(branches, [*branches[1:], None], strict=False):
        depths[branch] = depths[branch.parent] + (branch.provision not in items)
        if branch.provision not in items:
            heads_next = following is not None and following.parent is branch and following.provision not in items
            start, end, title = names.heading(branch, following, document.text, heads_next=heads_next)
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
            yield from (item for item in items if names.is_heading(item.label))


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
