"""A rule with its options settled. Jobs store it as JSON, so a key may be added but never renamed."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, cast

from splitter.splitting.rules.options import DEFAULTS, OPTIONS, HeadingPattern, Options
from splitter.splitting.rules.values import HEADINGS, LABELS, PATTERN, RULE_BY_FORMAT, STRING, Kind

_FOR_READERS = {"locations", "annotations", "tracked_changes", "ocr"}


class RuleKeys(Options, total=False):
    """Besides the options, what only a rule file may set."""

    method: Annotated[str, STRING]
    headings: Annotated[list[HeadingPattern], HEADINGS]
    labels: Annotated[dict[str, list[str]], LABELS]
    unfinished_line: Annotated[str, PATTERN]
    question: Annotated[str, PATTERN]
    numbered_question: Annotated[str, PATTERN]
    answer: Annotated[str, PATTERN]
    question_column: Annotated[str, PATTERN]
    answer_column: Annotated[str, PATTERN]
    # A file names a rule for each format. A plan has instead the keys in which that rule differs.
    formats: Annotated[dict[str, dict[str, Any]], RULE_BY_FORMAT]


class Plan(RuleKeys):
    rule: str


KINDS: dict[str, Kind] = {
    name: OPTIONS[name].kind if name in OPTIONS else hint.__metadata__[0]
    for name, hint in RuleKeys.__annotations__.items()
}


def for_format(plan: Plan, format: str) -> Plan:
    """The plan that a document of this format is cut by, with every default filled in."""
    changed = {**plan, **plan.get("formats", {}).get(format, {})}
    return cast(Plan, DEFAULTS | {key: value for key, value in changed.items() if value is not None})


def reader_options(plan: Plan) -> dict[str, Any]:
    """The options that a `File` takes. Its format is not known yet, so what any format's rule asks for counts."""
    plans: list[Mapping[str, Any]] = [plan, *plan.get("formats", {}).values()]
    return {name: keys[name] for keys in plans for name in keys if name in _FOR_READERS and keys[name]}


def patterns_in(keys: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each pattern, after the key that holds it."""
    for key, value in keys.items():
        if KINDS.get(key) is PATTERN:
            yield key, value
        elif KINDS.get(key) is HEADINGS:
            yield from ((key, heading["pattern"]) for heading in value)
