"""Rule files: reading them, following `extends`, and laying a job's options over a rule."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, cast

from splitter.document.errors import SplitError
from splitter.resources import RULES
from splitter.splitting.rules import patterns
from splitter.splitting.rules.checks import (
    check_complete,
    check_fits_method,
    check_options,
    check_rule_keys,
    check_sizes,
    check_takes_headings,
)
from splitter.splitting.rules.labels import inherit
from splitter.splitting.rules.options import DEFAULTS, without_unused
from splitter.splitting.rules.plan import Plan, patterns_in
from splitter.splitting.rules.values import unknown

DEFAULT_BASE = "recursive"
OTHER_FORMATS = "other"  # the key of [formats] that stands for every format not listed


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    path: Path
    description: str
    settings: Mapping[str, Any]  # the file's keys, over those of the rule that it extends


class RuleBook:
    """The rules that can be named. Every one of them has been checked."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self._rules = rules

    @classmethod
    def load(cls, *extra_folders: Path) -> Self:
        """The built-in rules, and those of each folder in turn. A rule replaces an earlier one of its name."""
        book = cls({})
        for folder in (RULES, *extra_folders):
            book = book.with_folder(folder)
        return book

    def with_folder(self, folder: Path) -> Self:
        if not folder.is_dir():
            raise SplitError("invalid_request", f"the rules folder {folder} does not exist")
        files = [path for path in sorted(folder.iterdir()) if path.suffix.lower() == ".toml"]
        return self.with_files(*(path for path in files if not path.name.startswith(".")))

    def with_files(self, *paths: Path) -> Self:
        """A book that also has these rules, each named after its file."""
        rules = dict(self._rules)
        waiting = {path.stem: path for path in paths}
        while waiting:
            _add(next(iter(waiting)), waiting, rules, ())
        book = type(self)(rules)
        for path in paths:
            with _blaming(path):
                book._check_formats(rules[path.stem])
        return book

    def __iter__(self) -> Iterator[Rule]:
        return (self._rules[name] for name in sorted(self._rules))

    def resolve(self, name: str, options: Mapping[str, object]) -> Plan:
        """Settle a rule and a job's options. Cheap: it compiles no pattern and loads no tokenizer."""
        if name not in self._rules:
            raise SplitError("unknown_rule", unknown("rule", name, self._rules))
        given = {key: value for key, value in options.items() if value is not None}
        check_options(given)
        choices = self._rules[name].settings.get("formats")
        if choices is None:
            check_takes_headings(given, [self._rules[name].settings])
            return cast(Plan, self._settle(name, given))

        own = {key: value for key, value in self._rules[name].settings.items() if key not in ("formats", "method")}
        other = choices.get(OTHER_FORMATS, DEFAULT_BASE)
        plans = {choice: self._settle(choice, own | given) for choice in dict.fromkeys([other, *choices.values()])}
        check_takes_headings(given, plans.values())
        usual = plans[other]
        changes = {choice: _changes(usual, plan) for choice, plan in plans.items() if plan is not usual}
        formats = {format: changes[choice] for format, choice in choices.items() if changes.get(choice)}
        return cast(Plan, usual | {"formats": formats})

    def _settle(self, name: str, options: Mapping[str, object]) -> dict[str, Any]:
        settings = {"rule": name, **DEFAULTS, **self._rules[name].settings, **options}
        check_sizes(settings)
        check_complete(settings)
        return without_unused(settings)

    def _check_formats(self, rule: Rule) -> None:
        for choice in rule.settings.get("formats", {}).values():
            if choice not in self._rules:
                raise ValueError(f"key `formats`: {unknown('rule', choice, self._rules)}")
            if "formats" in self._rules[choice].settings:
                raise ValueError(f"key `formats`: the rule `{choice}` itself chooses by format")


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """What turns one plan into another. Null removes a key."""
    changed = {key: value for key, value in new.items() if old.get(key) != value}
    return changed | {key: None for key in old if key not in new}


def _add(name: str, waiting: dict[str, Path], rules: dict[str, Rule], heirs: tuple[str, ...]) -> None:
    """Move a rule from `waiting` to `rules`, after the rule that it extends."""
    path = waiting.pop(name)
    with _blaming(path):
        keys = _read(path)
    base = keys.pop("extends", DEFAULT_BASE)
    if base in waiting:
        _add(base, waiting, rules, (*heirs, name))
    with _blaming(path):
        if base in heirs:
            raise ValueError(f"key `extends`: `{name}` and `{base}` extend each other")
        if base not in rules and name != DEFAULT_BASE:
            raise ValueError(f"key `extends`: {unknown('rule', base, [*rules, *waiting])}")
        description = keys.pop("description", f"based on `{base}`")
        settings = inherit(rules[base].settings if base in rules else {}, keys)
        check_sizes({**DEFAULTS, **settings})
        check_fits_method(keys, settings.get("method", DEFAULT_BASE))
    rules[name] = Rule(name, path, description, settings)


def _read(path: Path) -> dict[str, Any]:
    keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    check_rule_keys(keys)
    if path.parent != RULES:  # the tests compile the built-in patterns, which spares every start the time
        for key, pattern in patterns_in(keys):
            patterns.compile(pattern, key)
    return keys


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (SplitError, ValueError, OSError) as error:
        raise SplitError("invalid_request", f"rule file {path}: {error}") from error
