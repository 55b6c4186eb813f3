"""From the `tokenizer` option to a function that counts tokens."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from splitter.document.errors import SplitError, missing_extra
from splitter.splitting.rules.options import Tokenizer
from splitter.splitting.rules.values import unknown

OPENAI_ENCODINGS = ("cl100k_base", "o200k_base")
_REFUSALS = set(range(400, 500)) - {408, 429}  # HTTP statuses that asking again will not change


def counter(tokenizer: Tokenizer) -> Callable[[str], int]:
    return tokenizer if callable(tokenizer) else _load(os.fspath(tokenizer))


@lru_cache(maxsize=8)  # each holds tens of megabytes
def _load(name: str) -> Callable[[str], int]:
    return _openai(name) if name in OPENAI_ENCODINGS else _hugging_face(name)


def _openai(name: str) -> Callable[[str], int]:
    import tiktoken

    try:
        encode = tiktoken.get_encoding(name).encode_ordinary
    except (OSError, ValueError) as error:
        advice = "with no network, put its vocabulary in the folder that TIKTOKEN_CACHE_DIR names"
        raise SplitError("internal", f"could not download the tokenizer `{name}`: {advice}") from error
    return lambda text: len(encode(text))


def _hugging_face(name: str) -> Callable[[str], int]:
    try:
        import tokenizers
    except ImportError as error:
        raise missing_extra("invalid_request", f"the tokenizer `{name}`", "huggingface") from error

    is_file = name.lower().endswith(".json") or Path(name).is_absolute()
    try:
        tokenizer = tokenizers.Tokenizer.from_file(name) if is_file else tokenizers.Tokenizer.from_pretrained(name)
        return _count_with(tokenizer)
    except Exception as error:  # the hub's errors share no base class
        cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
        if not is_file and _may_pass(error):
            advice = "with no network, fill the Hugging Face cache beforehand"
            raise SplitError("internal", f"could not download the tokenizer `{name}` ({cause}): {advice}") from error
        hint = "" if is_file or "/" in name else f"; {unknown('encoding', name, OPENAI_ENCODINGS)}"
        raise SplitError("invalid_request", f"option `tokenizer`: could not load `{name}` ({cause}){hint}") from error


def _count_with(tokenizer: Any) -> Callable[[str], int]:
    """A model's file may ask for truncation or padding, and either would falsify the count."""
    if hasattr(tokenizer, "compile"):
        encode = tokenizer.compile().encode
        return lambda text: len(encode(text, add_special_tokens=False, padding=None, truncation=None))
    # Before 1.0, which is what transformers requires.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


def _may_pass(error: Exception) -> bool:
    """True unless the hub refused the name, or the name or the vocabulary is malformed."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return status not in _REFUSALS
    return not (isinstance(error, ValueError) or type(error) is Exception)  # the second is how 0.2x refuses a file
