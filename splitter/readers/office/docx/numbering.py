"""Word's automatic numbers. The file holds only the recipe, so they are counted here as Word counts them."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from splitter.readers.numerals import numeral
from splitter.readers.office.bullets import bullet
from splitter.readers.office.docx.looks import Look, look_of, run_settings
from splitter.readers.office.docx.markup import VAL, child, flag, number, value
from splitter.readers.office.docx.styles import Style, Styles
from splitter.readers.office.names import W

_PLACEHOLDER = re.compile("%([1-9])")
_PADDED = re.compile("0{1,9}1").match  # a custom format is given by examples: "001, 002, 003, ..."
_LONGEST_PATTERN = 255


class Label(NamedTuple):
    """What stands before the text of a paragraph in a list."""

    text: str  # with the space after it
    depth: int  # from 0
    series: str  # the same for the lists that continue each other
    is_number: bool


class _Level(NamedTuple):
    start: int = 1
    format: str = "decimal"
    pattern: str = ""  # such as "第%1条" or "%1.%2"
    spaced: bool = True
    legal: bool = False  # shows the numbers of outer levels as digits
    restart_below: int | None = None  # only the levels below this one restart it
    style: str | None = None
    digits: int = 0  # the width that zeros fill
    look: Look = look_of({})


@dataclass
class _List:
    series: str
    levels: dict[int, _Level]
    counts: dict[int, int]  # by level; shared by the lists of one definition, which continue each other
    restarts: set[int] = field(default_factory=set)  # the levels that start anew when this list first uses them


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {one.get(f"{W}abstractNumId"): one for one in root.findall(f"{W}abstractNum")}
        self._instances = {int(one.get(f"{W}numId", 0)): one for one in root.findall(f"{W}num")}
        self._counts: dict[Element | None, dict[int, int]] = {}
        self._lists: dict[int, _List] = {}

    def next_label(self, style: Style) -> Label | None:
        """Count a paragraph, and give its label, if it shows one."""
        if not style.list_id or style.list_id not in self._instances:
            return None
        if style.list_id not in self._lists:
            self._lists[style.list_id] = self._load(self._instances[style.list_id])
        items = self._lists[style.list_id]
        depth = style.list_level
        if depth is None:
            named = (depth for depth, level in items.levels.items() if level.style and level.style == style.list_style)
            depth = next(named, 0)
        if depth not in items.levels:
            return None
        _count(items, depth)
        level = items.levels[depth]
        text = "" if level.look.hidden else _label(items, level)
        return (
            Label(text, depth, items.series, level.format != "bullet" and any(map(str.isalnum, text))) if text else None
        )

    def _load(self, instance: Element) -> _List:
        definition = self._definitions.get(value(instance, "abstractNumId"))
        if link := value(definition, "numStyleLink"):  # a list style holds the levels
            linked = self._instances.get(self._styles.get(link).list_id)
            owners = (one for one in self._definitions.values() if value(one, "styleLink") == link)
            definition = next(owners, self._definitions.get(value(linked, "abstractNumId")))
        own = [] if definition is None else definition.findall(f"{W}lvl")
        series = "" if definition is None else definition.get(f"{W}abstractNumId", "")
        items = _List(series, {_depth(level): _level(level) for level in own}, self._counts.setdefault(definition, {}))
        for override in instance.findall(f"{W}lvlOverride"):
            depth = _depth(override)
            if (level := child(override, "lvl")) is not None:
                items.levels[depth] = _level(level)
            if (start := number(override, "startOverride")) is not None and depth in items.levels:
                items.levels[depth] = items.levels[depth]._replace(start=start)
                items.restarts.add(depth)
        return items


def _depth(level: Element) -> int:
    return int(level.get(f"{W}ilvl", 0))


def _level(level: Element) -> _Level:
    # A custom format comes with a plain one to fall back on, which is the last.
    formats = [format.get(VAL, "decimal") for format in level.iter(f"{W}numFmt")]
    padded = (_PADDED(format.get(f"{W}format", "")) for format in level.iter(f"{W}numFmt"))
    return _Level(
        start=number(level, "start") or 0,
        format=formats[-1] if formats else "decimal",
        pattern=(value(level, "lvlText") or "")[:_LONGEST_PATTERN],
        spaced=value(level, "suff") != "nothing",
        legal=bool(flag(level, "isLgl")),
        restart_below=number(level, "lvlRestart"),
        style=value(level, "pStyle"),
        digits=max((len(example[0]) for example in padded if example), default=0),
        look=look_of(run_settings(child(level, "rPr"))),
    )


def _count(items: _List, depth: int) -> None:
    counts = items.counts
    if depth in items.restarts:
        items.restarts.remove(depth)
        counts.pop(depth, None)
    for other, level in items.levels.items():
        if other < depth:
            counts.setdefault(other, level.start)  # a level that was skipped counts as begun
        elif other == depth:
            counts[depth] = counts.get(depth, level.start - 1) + 1
        elif level.restart_below is None or depth < level.restart_below:
            counts.pop(other, None)


def _label(items: _List, level: _Level) -> str:
    def shown(placeholder: re.Match[str]) -> str:
        depth = int(placeholder[1]) - 1
        source = items.levels.get(depth, _Level())
        format = "decimal" if level.legal and source.format != "decimalZero" else source.format
        return numeral(items.counts.get(depth, source.start), format).zfill(source.digits)

    if level.format == "bullet":
        return f"{bullet(level.look.shown(level.pattern))} " if level.pattern.strip() else ""
    label = level.look.shown(_PLACEHOLDER.sub(shown, level.pattern)).strip()
    # A label such as 第一条 must not run into its text, whatever the list asks for.
    spaced = level.spaced or label[-1:].isalnum() or level.pattern[-1:].isspace()
    return f"{label} " if label and spaced else label
