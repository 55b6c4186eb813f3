"""Whole definitions: by syntax where there is a grammar, and else by blank lines and indentation."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from splitter.document.model import Document, Notice
from splitter.splitting.boundaries.finders import Boundaries
from splitter.splitting.boundaries.tiers import Tier, inner_tiers
from splitter.splitting.boundaries.zones import Zones
from splitter.splitting.methods import syntax
from splitter.splitting.methods.layout import Layout, units_from
from splitter.splitting.methods.syntax import Level
from splitter.splitting.rules.plan import Plan

_LINE = re.compile(r"(?m)^(?P<indent>[^\S\n]*+)(?P<code>[^\n]*+)")
_ANNOTATION = re.compile(r"#|//|/\*|\*|--|@|;|%|\[\w").match  # a comment or a decorator
_CONTINUATION = re.compile(r"[)\]{}.]|(?:end|else|elif|elsif|except|finally|catch|rescue|fi|done|esac)\b").match


def lay_out(document: Document, plan: Plan) -> Layout:
    if reason := syntax.why_unavailable(document.language):
        warning = Notice(code="no_grammar", message=f"{reason}, so the code was cut by blank lines and indentation")
        document = replace(document, warnings=[*document.warnings, warning])
    return Layout(document, units_from(document.text), partial(_tiers, document, plan["max_size"]))


def _tiers(document: Document, max_size: int, boundaries: Boundaries) -> list[Tier]:
    if document.language and not syntax.why_unavailable(document.language):
        # A context may take half a chunk. A node with fewer bytes than the other half fits in any unit of size.
        levels = syntax.levels(document.text, document.language, smallest=max_size // 2)
    else:
        levels = _indentation_levels(document.text)
    tiers: list[Tier] = []
    for level in levels:
        tiers.append(Tier([[boundaries.at(level.starts)]], greedy=not tiers))
        if level.attached:
            tiers.append(Tier([[boundaries.at(level.attached)]], only_to_keep_whole=True))
    return [*tiers, Tier([[boundaries.paragraph], [boundaries.line]]), *inner_tiers(boundaries, Zones(()))]


def _indentation_levels(text: str) -> list[Level]:
    """For each indentation, the lines after a blank line, and then the other lines that start something."""
    starts: defaultdict[tuple[int, bool], list[int]] = defaultdict(list)
    after_blank = annotated = False
    previous = 0
    for line in _LINE.finditer(text):
        code, indent = line["code"], len(line["indent"].expandtabs(4))
        if not code:
            after_blank, annotated = True, False
            continue
        if not annotated and indent <= previous and not _CONTINUATION(code):
            starts[indent, not after_blank].append(line.start())
        after_blank, annotated, previous = False, bool(_ANNOTATION(code)) and indent <= previous, indent
    return [Level(starts[key], []) for key in sorted(starts)[: syntax.DEEPEST]]
