"""Warns where a document's numbers do not add up."""

from collections.abc import Iterator, Sequence

from splitter.document.model import Notice
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import ANNEX, ARTICLE
from splitter.splitting.provisions.provision import Provision
from splitter.splitting.provisions.worth import PLAIN

MOST_NAMED = 5


def warnings(labels: Sequence[Label], found: Sequence[Provision], text: str) -> list[Notice]:
    """`found` has the provisions that were made of `labels`, quoted ones too."""
    faults = [fault for _, fault in sorted([*_out_of_order(found, text), *_left_out(labels, found, text)])]
    if not faults:
        return []
    more = f"; and {len(faults) - MOST_NAMED:,} more" if len(faults) > MOST_NAMED else ""
    return [Notice(code="numbering", message=f"the numbers do not add up: {'; '.join(faults[:MOST_NAMED])}{more}")]


def _out_of_order(found: Sequence[Provision], text: str) -> Iterator[tuple[int, str]]:
    latest: dict[str, Provision] = {}
    for provision in found:
        if provision.is_quoted or provision.twin:
            continue
        style, label = provision.reading.style, provision.label
        before, latest[style.name] = latest.get(style.name), provision
        is_sibling = before and (before.parent is provision.parent or style.level == ARTICLE)
        if style.level == ANNEX or not label.number:  # annexes are often left out of a copy
            continue
        if provision.is_in_order and not (before and _is_out_of_step(provision, before)):
            continue
        fault = f"follows {_number(before.label, text)}" if before and is_sibling else "starts its level"
        yield label.start, f"{_number(label, text)} at offset {label.start} {fault}"


def _is_out_of_step(provision: Provision, before: Provision) -> bool:
    """A repeated 1, or 5. after the orphans 4.1 and 4.2, is cheap for the search but still a fault."""
    if before.parent is not provision.parent or len(provision.reading.number) > 1:
        return False
    return before.reading == provision.reading or provision.reading.number[0] - before.reading.number[0] == 2


def _left_out(labels: Sequence[Label], found: Sequence[Provision], text: str) -> Iterator[tuple[int, str]]:
    taken = {provision.twin or provision.label for provision in found}
    styles = {provision.reading.style for provision in found}
    for label in labels:
        is_in_use = any(reading.style in styles and reading.style.level >= ARTICLE for reading in label.readings)
        if label.worth >= PLAIN and label not in taken and is_in_use:
            yield label.start, f"{_number(label, text)} at offset {label.start} fits no sequence"


def _number(label: Label, text: str) -> str:
    return " ".join(text[label.start : label.end].split())
