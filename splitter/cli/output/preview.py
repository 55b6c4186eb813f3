"""One page that shows a document with its chunks. It runs no script and loads nothing."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib import resources
from typing import Any

from splitter.cli.output.escaping import harmless
from splitter.cli.output.split import Chunk, Split, counted, facts_of, tint_of

BARS = 20  # of the histogram


def render(split: Split) -> Iterator[str]:
    largest = max((chunk["size"] for chunk in split.chunks), default=0) or 1
    pages = _pages(split)
    warnings = "".join(f'<p class="warning">{_escape(warning["message"])}</p>' for warning in split.warnings)
    yield f"""<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_escape(split.name)}</title>
<style>{resources.files(__package__).joinpath("preview.css").read_text(encoding="utf-8")}</style>
<header>
<div>
<h1>{_escape(split.name)}</h1>
<p>{_escape(" · ".join(split.summary + _shown(split, len(pages))))}</p>
<p class="sizes">{_escape(_sizes(split.options))}</p>
<p class="legend"><span class="own">chunk</span> <span class="shared">shared with a neighbour</span>
<span class="context">context</span> <span class="dropped">in no chunk's text</span></p>
{warnings}
</div>
{_histogram(split, largest)}
</header>
<main>
"""
    rows = _rows(split, largest)
    yield from _beside(pages, rows) if pages else (row for _, row in rows)
    yield "</main>\n"


def _sizes(options: Mapping[str, Any]) -> str:
    sizes = [f"{name} {options[name]:,}" for name in ("max_size", "overlap") if name in options]
    sizes += [f"{name} {options[name]:,}" for name in ("min_size", "parent_size") if options.get(name)]
    if "tokenizer" in options:
        sizes.append(f"in tokens of {options['tokenizer']}")
    if "rule" not in options:  # they are a job's own, and its rule is on the service
        sizes.append("otherwise as the rule says" if sizes else "the rule's own sizes")
    elif "tokenizer" not in options:
        sizes.append("in characters")
    return " · ".join(sizes)


def _pages(split: Split) -> list[str]:
    if split.document["format"] != "pdf" or not any("locations" in chunk for chunk in split.chunks):
        return []
    from splitter.cli.output.pages import figures  # loads PDFium

    return figures(split)


def _shown(split: Split, count: int) -> list[str]:
    total = split.document["pages"]
    return [f"pages shown: {count:,} of {total:,}"] if split.document["format"] == "pdf" and total else []


def _beside(pages: list[str], rows: Iterable[tuple[int, str]]) -> Iterator[str]:
    """Each page with the chunks that start on it, and then the chunks of the pages that are not shown."""
    by_page = defaultdict(list)
    for page, row in rows:
        by_page[page].append(row)
    for number, figure in enumerate(pages, 1):
        yield f'<div class="spread">{figure}<div>{"".join(by_page.pop(number, ()))}</div></div>\n'
    for rest in by_page.values():
        yield from rest


def _histogram(split: Split, largest: int) -> str:
    counts = Counter(min(chunk["size"] * BARS // largest, BARS - 1) for chunk in split.chunks)
    tallest = max(counts.values(), default=1)
    bars = "".join(f'<i style="height:{counts[bar] / tallest:.1%}" title="{counts[bar]:,}"></i>' for bar in range(BARS))
    axis = f"<span>0</span><span>chunks by size</span><span>{largest:,}</span>"
    return f"<figure><div>{bars}</div><figcaption>{axis}</figcaption></figure>"


def _rows(split: Split, largest: int) -> Iterator[tuple[int, str]]:
    """Each chunk in full, and between them whatever none of them holds, with the page that it starts on."""
    text = split.text or ""
    covered = 0  # where the chunk above ends
    page = 1
    children = Counter(chunk["parent"] for chunk in split.chunks if chunk["parent"] is not None)
    next_starts = [chunk["start"] for chunk in split.chunks[1:]] + [len(text)]
    for chunk, next_start in zip(split.chunks, next_starts, strict=False):
        start, end = chunk["start"], chunk["end"]
        own_start = max(covered, start)
        own_end = max(own_start, min(next_start, end))
        spans = [
            _span("context", chunk["context"].rstrip()),
            _span("shared", text[start:own_start]),
            _span("own", text[own_start:own_end]),
            _span("shared", text[own_end:end]),
        ]
        page = chunk["pages"][0] if chunk["pages"] else page
        yield page, _dropped(text[covered:start])
        if count := children.pop(chunk["parent"], 0):
            yield page, _parent(split.parents[chunk["parent"]], count)
        kind = tint_of(chunk) + ("" if chunk["parent"] is None else " child")
        body = f'{_label(chunk, own_start - start, largest)}<div class="text">{"".join(spans)}</div>'
        yield page, f'<section id="chunk-{chunk["index"]}" class="{kind}">{body}</section>\n'
        covered = end
    yield page, _dropped(text[covered:])


def _label(chunk: Chunk, overlap: int, largest: int) -> str:
    facts = facts_of(chunk) + ([f"repeats {overlap:,} characters"] if overlap else [])
    return (
        f'<aside><a href="#chunk-{chunk["index"]}">{chunk["index"]}</a> {" · ".join(facts)}'
        f'<div class="size"><i style="width:{chunk["size"] / largest:.1%}"></i></div>'
        f"{_span('headings', ' › '.join(chunk['headings']))}</aside>"
    )


def _parent(parent: Chunk, children: int) -> str:
    """The heading of its chunks."""
    facts = " · ".join([counted(children, "chunk"), *facts_of(parent)])
    return f'<h2 id="parent-{parent["index"]}">Parent {parent["index"]} <small>{facts}</small></h2>\n'


def _dropped(gap: str) -> str:
    if not gap.strip():
        return ""
    return f'<section><aside></aside><div class="text">{_span("dropped", gap.strip())}</div></section>\n'


def _span(kind: str, text: str) -> str:
    return f'<span class="{kind}">{_escape(text)}</span>' if text else ""


def _escape(text: str) -> str:
    return html.escape(harmless(text))
