"""Asks tree-sitter where definitions and statements start."""

import importlib
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# By language, the module of its grammar and the function in it.
GRAMMARS = {
    "c": ("tree_sitter_c", "language"),
    "cpp": ("tree_sitter_cpp", "language"),
    "go": ("tree_sitter_go", "language"),
    "java": ("tree_sitter_java", "language"),
    "javascript": ("tree_sitter_javascript", "language"),
    "python": ("tree_sitter_python", "language"),
    "rust": ("tree_sitter_rust", "language"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
    "typescript": ("tree_sitter_typescript", "language_typescript"),
}

DEEPEST = 8  # levels of nesting; below them, any line will do

_DECORATORS = {"decorator", "attribute_item", "annotation", "marker_annotation", "modifiers", "template_parameter_list"}
_SEPARATORS = {",", ";", "\n"}


class Level(NamedTuple):
    """The lines that start something at one depth of nesting."""

    starts: list[int]
    attached: list[int]  # those that belong with the line above: a comment, a decorator or a signature


def why_unavailable(language: str | None) -> str | None:
    if language is None:
        return "the language is not known"
    if language not in GRAMMARS:
        return f"there is no grammar for {language}"
    return None if _grammar(language) else f"the grammar for {language} needs the `code` extra"


@cache
def _grammar(language: str) -> "Language | None":
    module, function = GRAMMARS[language]
    try:
        from tree_sitter import Language

        return Language(getattr(importlib.import_module(module), function)())
    except ImportError:
        return None


def levels(text: str, language: str, smallest: int) -> list[Level]:
    """The levels from the outermost in. Nodes of at most `smallest` bytes are not looked into."""
    from tree_sitter import Parser

    # The parser counts bytes, but its rows are our lines.
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    data = text.encode()
    found: list[Level] = []
    pending = [(Parser(_grammar(language)).parse(data).root_node, 0)]
    while pending:
        node, depth = pending.pop()
        if depth == len(found):
            found.append(Level([], []))
        children = node.children
        rows = list(_rows(data, children))
        for row, is_attached in rows:
            (found[depth].attached if is_attached else found[depth].starts).append(line_starts[row])
        depth += not all(is_attached for _, is_attached in rows)
        if depth < DEEPEST:
            pending += [(child, depth) for child in children if child.end_byte - child.start_byte > smallest]
    return found


def _rows(data: bytes, siblings: list["Node"]) -> Iterator[tuple[int, bool]]:
    """The row of each sibling that opens a line, and whether it is attached to the one before."""
    above_opens_line = True
    for above, node in pairwise(siblings):
        gap = data[above.start_byte + len(data[above.start_byte : above.end_byte].rstrip()) : node.start_byte]
        breaks = gap.count(b"\n") or above.type == "\n"
        if breaks and node.is_named:
            is_comment = "comment" in above.type and above_opens_line and breaks == 1
            is_opener = not above.is_named and above.type not in _SEPARATORS
            is_body = node.type.endswith(("block", "body", "compound_statement", "declaration_list"))
            yield node.start_point[0], is_comment or is_opener or is_body or above.type in _DECORATORS
        above_opens_line = bool(breaks)
