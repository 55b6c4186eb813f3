"""Splitting in the caller's own process, with no servers."""

import os
from functools import lru_cache
from inspect import cleandoc
from pathlib import Path
from typing import Any

from splitter import readers
from splitter.document.errors import SplitError
from splitter.readers.converted import without_scans
from splitter.readers.file import MAX_SOURCE_BYTES, File
from splitter.splitting import engine
from splitter.splitting.result import Result
from splitter.splitting.rules.options import OPTIONS
from splitter.splitting.rules.plan import Plan, reader_options
from splitter.splitting.rules.rulebook import RuleBook


def split_text(text: str, rule: str | os.PathLike[str] = "auto", *, format: str = "text", **options: Any) -> Result:
    """Cut a string into chunks.

    >>> [chunk.text for chunk in split_text("It rained. We stayed in.", max_size=15).chunks]
    ['It rained.', 'We stayed in.']

    Args:
        text: The document.
        rule: The name of a rule, built in or from the folder `SPLITTER_RULES_DIR`, or the path of a `.toml` rule file.
        format: How to read the string: "text", "markdown", "html", "csv" and so on.
        **options: See below. They override the rule's own, and None leaves one as it is.

    Raises:
        SplitError: Its `code` gives the kind of fault, and its message the cause.
    """
    plan = settle_plan(rule, options)
    _check_names(format=format)
    if not isinstance(text, str):
        raise SplitError("invalid_request", f"`text` must be a str, not {type(text).__name__}; split_file reads files")
    document = readers.read_string(text, format, **reader_options(plan))
    return engine.split(without_scans(document), plan)


split_text.__doc__ = (
    cleandoc(split_text.__doc__ or "")
    + "\n\nOptions:\n"
    + "\n".join(f"    {name}: {option.help}" for name, option in OPTIONS.items())
)


def split_file(
    path: str | os.PathLike[str],
    rule: str | os.PathLike[str] = "auto",
    *,
    format: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Result:
    """Read a file and cut it into chunks.

    Args:
        path: The file.
        rule: As for `split_text`.
        format: The file's format, if its content and its name do not show it.
        encoding: A text file's encoding, if it is not to be detected.
        **options: As for `split_text`.

    Raises:
        SplitError: Its `code` gives the kind of fault, and its message the cause.
    """
    plan = settle_plan(rule, options)
    _check_names(format=format, encoding=encoding)
    if not isinstance(path, str | os.PathLike):
        raise SplitError("invalid_request", f"`path` must be a str or a Path, not {type(path).__name__}")
    file = File(
        _read_bytes(Path(path)), filename=Path(path).name, format=format, encoding=encoding, **reader_options(plan)
    )
    return engine.split(without_scans(readers.read(file)), plan)


def rule_book() -> RuleBook:
    """The built-in rules and those in `SPLITTER_RULES_DIR`, which is read afresh each time."""
    folder = os.environ.get("SPLITTER_RULES_DIR")
    return _built_in_rules().with_folder(Path(folder)) if folder else _built_in_rules()


@lru_cache(maxsize=1)
def _built_in_rules() -> RuleBook:
    return RuleBook.load()


def settle_plan(rule: object, options: dict[str, Any]) -> Plan:
    if isinstance(rule, str) and not rule.lower().endswith(".toml"):
        plan = rule_book().resolve(rule, options)
    elif not isinstance(rule, str | os.PathLike):
        raise SplitError("invalid_request", f"`rule` must be a name or a path, not {type(rule).__name__}")
    elif (path := Path(rule)).is_file():
        plan = rule_book().with_files(path).resolve(path.stem, options)
    else:
        raise SplitError("unknown_rule", f"there is no rule file {path}")
    engine.prepare(plan)
    return plan


def _check_names(**names: object) -> None:
    for key, name in names.items():
        if not isinstance(name, str | None):
            raise SplitError("invalid_request", f"`{key}` must be a str, not {type(name).__name__}")


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe tells no size, so the read has its own bound.
            if path.stat().st_size <= MAX_SOURCE_BYTES >= len(data := file.read(MAX_SOURCE_BYTES + 1)):
                return data
    except OSError as error:
        raise SplitError("source_not_found", f"cannot read {path}: {error.strerror}") from error
    raise SplitError("too_large", f"{path} is over {MAX_SOURCE_BYTES:,} bytes")
