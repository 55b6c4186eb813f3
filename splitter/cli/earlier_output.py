"""Reads chunk ids back from a file, as 100,000 of them fit on no command line."""

import json
import re
from pathlib import Path
from typing import Any

from splitter.document.errors import SplitError
from splitter.readers.decoding import decode
from splitter.readers.file import File

_ID = re.compile(r"[0-9a-f]{32}")


def ids_in(path: Path) -> list[str]:
    """The file holds what `split` printed, a JSON list, or bare ids."""
    try:
        text = decode(File(path.read_bytes()))[0].strip()
        ids = _ids(_json_values(text)) if text.startswith(("{", "[")) else re.findall(r"""[^\s,;"']+""", text)
        if all(map(_ID.fullmatch, ids)):
            return ids
    except OSError as error:
        raise SplitError("invalid_request", f"--previous: cannot read {path}: {error.strerror}") from None
    except (SplitError, ValueError, KeyError, TypeError, RecursionError):
        pass
    raise SplitError("invalid_request", f"--previous: {path} holds neither chunks nor their ids")


def _json_values(text: str) -> list[Any]:
    try:
        return [json.loads(text)]
    except ValueError:
        return [json.loads(line) for line in text.split("\n") if line.strip()]


def _ids(value: Any) -> list[str]:
    if isinstance(value, list):
        return [id for item in value for id in _ids(item)]
    if isinstance(value, str):
        return [value]
    return _ids(value["chunks"] + value.get("parents", [])) if "chunks" in value else [value["id"]]
