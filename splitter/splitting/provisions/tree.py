"""Fits the headings that have no number into the tree of provisions."""

from collections.abc import Sequence
from dataclasses import dataclass

from splitter.document.model import Heading
from splitter.splitting.provisions import contents
from splitter.splitting.provisions.labels import Label
from splitter.splitting.provisions.numbers import ARTICLE
from splitter.splitting.provisions.provision import Provision

_MARKED_UP = ("markdown", "html", "epub")  # their headings' levels were chosen, not guessed


@dataclass(slots=True, eq=False)
class Branch:
    """A provision, a heading, or one line that is both."""

    lead: int
    provision: Provision | None
    heading: Heading | None
    parent: "Branch | None" = None

    @property
    def twin(self) -> Label | None:
        return self.provision.twin if self.provision else None


def grow(found: Sequence[Provision], headings: Sequence[Heading], format: str) -> list[Branch]:
    """In order. Numbers decide what stands under what: no heading comes between a provision and its parent."""
    numbered = {
        provision.label: Branch(provision.label.lead, provision, provision.label.heading) for provision in found
    }
    labels = [*numbered, *(provision.twin for provision in found if provision.twin)]
    claimed = {label.heading for label in labels} | {label.title_heading for label in labels}
    waiting = [heading for heading in reversed(headings) if heading not in claimed]

    branches: list[Branch] = []
    path: list[Branch] = []  # the open branches, outermost first
    for label, branch in numbered.items():
        assert branch.provision
        ancestors = {numbered[above.label] for above in branch.provision.ancestors}
        trusts_levels = format in _MARKED_UP and label.level <= ARTICLE
        while waiting and waiting[-1].start < label.lead:
            _add_heading(waiting.pop(), path, branches, ancestors, trusts_levels=trusts_levels)
        _close_for_provision(path, branch, ancestors)
        _add(branch, path, branches)
    while waiting:
        _add_heading(waiting.pop(), path, branches, set(), trusts_levels=True)
    return branches


def _add(branch: Branch, path: list[Branch], branches: list[Branch]) -> None:
    branch.parent = path[-1] if path else None
    path.append(branch)
    branches.append(branch)


def _add_heading(
    heading: Heading, path: list[Branch], branches: list[Branch], needed: set[Branch], *, trusts_levels: bool
) -> None:
    """A heading closes all but the headings over it, and the provisions that go on after it."""
    while path:
        last = path[-1]
        is_over = last.heading and last.heading.level < heading.level
        if is_over or (last in needed and not (trusts_levels and last.heading)):
            break
        path.pop()
    _add(Branch(heading.start, None, heading), path, branches)


def _close_for_provision(path: list[Branch], branch: Branch, ancestors: set[Branch]) -> None:
    """A provision closes all that are not its ancestors, and the headings that are no more prominent than it."""
    kept = next((depth for depth, outer in enumerate(path) if _has_ended(outer, ancestors)), len(path))
    del path[kept:]
    while path and not path[-1].provision and _is_no_higher(path[-1].heading, branch.heading):
        path.pop()


def _has_ended(outer: Branch, ancestors: set[Branch]) -> bool:
    if outer.provision:
        return outer not in ancestors
    return bool(outer.heading and (name := contents.NAME(outer.heading.title)) and name[0] == outer.heading.title)


def _is_no_higher(one: Heading | None, other: Heading | None) -> bool:
    return bool(one and other and one.level >= other.level)
