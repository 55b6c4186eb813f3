"""A document and a plan in, a result out."""

from collections.abc import Callable, Collection
from operator import itemgetter
from typing import Any

from splitter.document.errors import SplitError
from splitter.document.model import Document
from splitter.splitting import result_size
from splitter.splitting.boundaries.scanning import skip_blank
from splitter.splitting.chunks import ChunkMaker
from splitter.splitting.methods import METHODS
from splitter.splitting.methods.layout import Layout
from splitter.splitting.outline import Outline, Tree, heading_nodes
from splitter.splitting.packing import grouping, tokenizers
from splitter.splitting.packing.contexts import Contexts
from splitter.splitting.packing.packer import Packer
from splitter.splitting.packing.pieces import Piece
from splitter.splitting.packing.sizes import Characters, Sizer, Tokens
from splitter.splitting.previous.keeping import Keeper
from splitter.splitting.processors import registry as processors
from splitter.splitting.result import Chunk, Result
from splitter.splitting.rules import patterns
from splitter.splitting.rules.plan import Plan, for_format
from splitter.version import __version__


def split(
    document: Document,
    plan: Plan,
    *,
    max_bytes: int = result_size.MAX_RESULT_BYTES,
    progress: Callable[[float], None] = lambda _: None,
) -> Result:
    """Cut the document, which is left as it was. `progress` is told the share done so far, from 0 to 1."""
    plan = for_format(plan, document.format)
    _refuse_blank(document, "the document has no text")
    document = processors.rewrite(document, plan["processors"])
    _refuse_blank(document, "the processors left no text")
    if "tokenizer" not in plan:
        result_size.check_text_length(document.text, plan["max_size"])

    layout = METHODS[plan["method"]].lay_out(document, plan)
    headings = [result_size.with_short_title(heading) for heading in layout.document.headings]
    outline = Outline(document.text, headings) if headings else None
    pieces = _cut(layout, _packer(layout, outline, plan), plan, max_bytes, progress)
    maker = ChunkMaker(document, outline, max_bytes, located=plan["locations"])
    chunks = maker.make(pieces)
    parents = maker.make(_parents(chunks, pieces, layout, plan)) if "parent_size" in plan else []
    chunks, parents = processors.select(chunks, parents, plan["processors"])
    warnings = list(layout.document.warnings)
    result = Result(document.text, chunks, parents, warnings, _describe(document, plan), structure=document)
    if plan["outline"]:
        _add_outline(result, layout, outline)
    if plan["annotations"]:
        result.annotations = [annotation._asdict() for annotation in sorted(document.annotations, key=itemgetter(0))]
    if "previous" in plan:
        _compare(result, plan["previous"])
    return result


def prepare(plan: Plan) -> None:
    """Compile the pattern and load the tokenizer, so that a fault in either shows before a large file is read."""
    if "pattern" in plan:
        patterns.compile(plan["pattern"], "pattern")
    added = [heading["pattern"] for heading in plan.get("add_headings", ())]
    patterns.check_steps(added, "add_headings")
    for pattern in added:
        patterns.compile(pattern, "add_headings")
    if "tokenizer" in plan and not isinstance(size := tokenizers.counter(plan["tokenizer"])("a"), int):
        raise SplitError("invalid_request", f"option `tokenizer` must return an int, not {type(size).__name__}")


def _refuse_blank(document: Document, message: str) -> None:
    if skip_blank(document.text, 0) == len(document.text):
        raise SplitError("empty", message)


def _sizer(text: str, plan: Plan, limit: int) -> Sizer:
    return Tokens(limit, text, tokenizers.counter(plan["tokenizer"])) if "tokenizer" in plan else Characters(limit)


def _packer(layout: Layout, outline: Outline | None, plan: Plan) -> Packer:
    text = layout.document.text
    sizer = _sizer(text, plan, plan["max_size"])
    path = outline if plan["heading_context"] else None
    contexts = Contexts(layout.document, sizer, path, header_required=layout.header_required)
    return Packer(text, sizer, contexts, layout.tiers, plan["overlap"], layout.divide)


def _cut(layout: Layout, packer: Packer, plan: Plan, max_bytes: int, progress: Callable[[float], None]) -> list[Piece]:
    """The pieces of a fresh split, or with `previous` as many of the old ones as can be kept."""
    units = grouping.packed(packer.text, layout.units, packer.sizer, packer.contexts) if plan["pack"] else layout.units
    pieces = result_size.collect(packer.cut(units), len(packer.text), max_bytes, progress)
    fresh = grouping.without_small(pieces, plan["min_size"], packer.sizer) if plan["min_size"] else pieces
    if not plan.get("previous") or (keeper := Keeper(packer, plan)).has_all(fresh):
        return fresh
    if around_old := keeper.cut(layout.units):
        pieces = result_size.collect(around_old, len(packer.text), max_bytes, lambda _: None)
    if plan["min_size"]:
        return grouping.without_small(keeper.rejoined(pieces), plan["min_size"], packer.sizer)
    return pieces


def _parents(chunks: list[Chunk], pieces: list[Piece], layout: Layout, plan: Plan) -> list[Piece]:
    """Group the chunks into parents, and tell each chunk which is its own."""
    text = layout.document.text
    sections = sorted([unit.start for unit in layout.units] + [heading.start for heading in layout.document.headings])
    parents, owners = grouping.parents_of(text, pieces, sections, _sizer(text, plan, plan["parent_size"]))
    for chunk, owner in zip(chunks, owners, strict=True):
        chunk.parent = owner
    return parents


def _add_outline(result: Result, layout: Layout, outline: Outline | None) -> None:
    tree = Tree(result.text, layout.nodes or heading_nodes(result.text, layout.document.headings))
    result.outline = tree.entries()
    for chunk in result.chunks + result.parents:
        chunk.section = tree.innermost(
            outline.body_start(chunk.start, chunk.end) if outline else chunk.start, chunk.end
        )


def _compare(result: Result, previous: Collection[str]) -> None:
    held = set(previous)
    for chunk in result.chunks + result.parents:
        chunk.new = chunk.id not in held
    result.removed = sorted(held - {chunk.id for chunk in result.chunks + result.parents})


def _describe(document: Document, plan: Plan) -> dict[str, Any]:
    return {
        "format": document.format,
        "characters": len(document.text),
        "sha256": document.sha256,
        "encoding": document.encoding,
        "pages": None if document.page_starts is None else len(document.page_starts),
        "page_starts": document.page_starts,
        "pictures": len(document.pictures),
        "rule": plan["rule"],
        "splitter_version": __version__,
    }
