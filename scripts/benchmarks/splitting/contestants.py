"""Each splitter's usual recursive mode, with no overlap, behind one interface."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

import tiktoken

import splitter

ENCODING = "cl100k_base"
OURS = "Splitter"

Placed = tuple[int, str]  # where the splitter says that a chunk starts, and its text


class Contestant(NamedTuple):
    split: Callable[[str], Any]  # the call that is timed
    placed: Callable[[str], list[Placed]]


def count_tokens(text: str) -> int:
    return len(tiktoken.get_encoding(ENCODING).encode_ordinary(text))


def _splitter(size: int, tokens: bool) -> Contestant:
    def split(text: str) -> splitter.Result:
        return splitter.split_text(text, max_size=size, tokenizer=ENCODING if tokens else None)

    return Contestant(split, lambda text: [(chunk.start, chunk.text) for chunk in split(text).chunks])


def _langchain(size: int, tokens: bool) -> Contestant:
    kind = import_module("langchain_text_splitters").RecursiveCharacterTextSplitter
    options = {"chunk_size": size, "chunk_overlap": 0, "add_start_index": True}
    peer = kind.from_tiktoken_encoder(ENCODING, disallowed_special=(), **options) if tokens else kind(**options)
    return Contestant(
        peer.split_text,  # its quickest call, which gives no offsets
        lambda text: [(part.metadata["start_index"], part.page_content) for part in peer.create_documents([text])],
    )


def _semchunk(size: int, tokens: bool) -> Contestant:
    # It remembers counts for each function. A new function keeps one round from profiting by the last.
    peer = import_module("semchunk").chunkerify(
        (lambda text: count_tokens(text)) if tokens else len, size, memoize=tokens
    )

    def placed(text: str) -> list[Placed]:
        chunks, offsets = peer(text, offsets=True)
        return [(start, chunk) for chunk, (start, _) in zip(chunks, offsets, strict=True)]

    return Contestant(peer, placed)


def _chonkie(size: int, tokens: bool) -> Contestant:
    tokenizer = tiktoken.get_encoding(ENCODING) if tokens else "character"
    peer = import_module("chonkie").RecursiveChunker(tokenizer=tokenizer, chunk_size=size)
    return Contestant(peer.chunk, lambda text: [(chunk.start_index, chunk.text) for chunk in peer.chunk(text)])


def _text_splitter(size: int, tokens: bool) -> Contestant:
    kind = import_module("semantic_text_splitter").TextSplitter
    peer = kind.from_tiktoken_model("gpt-4", size) if tokens else kind(size)
    return Contestant(peer.chunks, peer.chunk_indices)


CONTESTANTS = {
    OURS: _splitter,
    "LangChain": _langchain,
    "semchunk": _semchunk,
    "Chonkie": _chonkie,
    "semantic-text-splitter": _text_splitter,
}
