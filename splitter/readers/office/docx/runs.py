"""The text that a paragraph shows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf
from xml.etree.ElementTree import Element

from splitter.document import limits
from splitter.document.blocks import Text, plain
from splitter.document.model import Annotation, Origin, Place
from splitter.readers.office.docx import fields
from splitter.readers.office.docx.changes import WRAPPERS, Change
from splitter.readers.office.docx.looks import Look
from splitter.readers.office.docx.markup import COMMENT_EDGES, alternative, child
from splitter.readers.office.docx.notes import REFERENCES, anchor, has_typed_mark
from splitter.readers.office.docx.source import Source
from splitter.readers.office.docx.styles import Style
from splitter.readers.office.equations import equation
from splitter.readers.office.line import Line
from splitter.readers.office.names import W16, M, W

_RUN, _RUN_SETTINGS, _FIELD_MARK = f"{W}r", f"{W}rPr", f"{W}fldChar"
_TEXTS = {f"{W}t", f"{W}delText"}
_INSTRUCTIONS = {f"{W}instrText", f"{W}delInstrText"}
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_DRAWINGS = {f"{W}drawing", f"{W}pict", f"{W}object", f"{W}subDoc"}
_UNSEEN = {f"{W}{name}" for name in ("pPr", "rPr", "rt", "sdtPr", "sdtEndPr")}


@dataclass(slots=True)
class _Field:
    instruction: list[str] = field(default_factory=list)
    result_start: int | None = None  # a position in the line; None while the instruction is being read


@dataclass(slots=True)
class _Changed:
    """Neighbouring runs under one tracked change."""

    change: Change
    start: int
    end: int
    gone: Line = field(default_factory=Line)


class Runs:
    """Reads one paragraph, or several that a tracked change joins."""

    def __init__(self, source: Source) -> None:
        self.drawings: list[Element] = []  # those that are anchored in it
        self.place: Place | None = None  # of its first text
        self.size = inf  # of its smallest letters
        self.is_bold = True  # throughout
        self._source = source
        self._line = Line()
        self._fields: list[_Field] = []  # the open ones, which end with the paragraph so as not to hide the rest
        self._changed: list[_Changed] = []
        self._places: list[tuple[int, Place]] = []  # each from a position in the line on

    def read(self, paragraph: Iterable[Element], style: Style) -> None:
        self._style = style
        look = self._source.styles.look(style, None)
        for element in paragraph:
            self._element(element, look)

    def text(self) -> Text:
        line = self._line
        for one in self._changed:
            line.mark(Annotation(one.start, one.end, one.change.kind, plain(one.gone.text()), one.change.author))
        end = line.position
        for start, place in reversed(self._places):
            line.mark(Origin(start, end, place))
            end = start
        return line.text()

    def _element(self, element: Element, look: Look) -> None:
        tag = element.tag
        if tag == _RUN:
            self._run(element)
        elif tag in _TEXTS:
            self._add(look.shown(element.text or ""), look, element)
        elif tag not in _UNSEEN and not self._special(element, look):
            for inner in alternative(element):  # of a link, a content control or a tracked change
                self._element(inner, look)

    def _run(self, run: Element) -> None:
        look = self._source.styles.look(self._style, run.find(_RUN_SETTINGS))
        start = self._line.position
        for element in run:
            if element.tag != _RUN_SETTINGS:
                self._element(element, look)
        if self._source.wants_annotations:
            for reference in filter(has_typed_mark, run):
                self._line.mark(anchor(reference, start, self._line.position))

    def _special(self, element: Element, look: Look) -> bool:
        """Read an element other than text. False if it only holds others."""
        tag = element.tag
        if (character := _character(element)) is not None:
            self._add(character, look, element)
        elif tag in (_FIELD_MARK, f"{W}fldSimple") or tag in _INSTRUCTIONS:
            self._field(element, look)
        elif tag in _DRAWINGS:
            self.drawings += [] if look.hidden else [element]
        elif tag in REFERENCES or tag in COMMENT_EDGES:
            self._note(element, look)
        elif tag == f"{M}oMath":
            self._equation(element, look)
        elif tag == f"{M}oMathPara":
            for index, one in enumerate(element.iter(f"{M}oMath")):
                self._add("\n" if index else "", look, one)
                self._equation(one, look)
        else:
            return False
        return True

    def _add(self, text: str, look: Look, element: Element, is_formula: bool = False) -> None:
        if not text or look.hidden:
            return
        if self._fields and (unfinished := [one for one in self._fields if one.result_start is None]):
            unfinished[-1].instruction += [] if self._source.changes.is_gone(element) else [text]
            return
        line, start = self._line, self._line.position
        change = self._source.changes.of(element)
        if change and change.gone:
            self._track(change, start).add(text, look.struck, look.script)
            return
        if is_formula:
            line.add_formula(text, look.struck)
        else:
            line.add(text, look.struck, look.script)
        if change:
            self._track(change, start)
        if not text.isspace():
            self._measure(look, element, start)

    def _measure(self, look: Look, element: Element, start: int) -> None:
        if not look.script:
            self.size = min(self.size, look.size)
            self.is_bold &= look.bold
        if self._source.wants_locations and (place := self._source.places.of(element)):
            self.place = self.place or place
            if not self._places or self._places[-1][1] != place:
                self._places.append((start, place))

    def _track(self, change: Change, start: int) -> Line:
        """Note that the line from `start` on is under this change. Gives the line for any of its text that is gone."""
        if not self._source.wants_annotations:
            return Line()
        if not (self._changed and (self._changed[-1].change, self._changed[-1].end) == (change, start)):
            self._changed.append(_Changed(change, start, start))
        self._changed[-1].end = self._line.position
        return self._changed[-1].gone

    def _field(self, element: Element, look: Look) -> None:
        if element.tag == f"{W}fldSimple":
            simple = _Field([element.get(f"{W}instr", "")], self._line.position)
            for inner in element:
                self._element(inner, look)
            self._end_field(
                simple, self._source.styles.look(self._style, element.find(f"{_RUN}/{_RUN_SETTINGS}")), element
            )
            return
        if self._source.changes.is_gone(element):
            return
        kind = element.get(f"{W}fldCharType")
        if kind == "begin":
            self._add(fields.form_control(child(element, "ffData")), look, element)
            self._fields.append(_Field())
            limits.check_depth(len(self._fields))
        elif not self._fields:
            return
        elif element.tag in _INSTRUCTIONS:
            self._fields[-1].instruction.append(look.shown(element.text or ""))
        elif kind == "separate":
            self._fields[-1].result_start = self._line.position
        else:
            self._end_field(self._fields.pop(), look, element)

    def _end_field(self, ended: _Field, look: Look, element: Element) -> None:
        if ended.result_start in (None, self._line.position) and not look.hidden:
            text, is_formula = fields.drawn("".join(ended.instruction), self._source.omissions)
            self._add(text, look, element, is_formula)

    def _note(self, element: Element, look: Look) -> None:
        source, start = self._source, self._line.position
        if element.tag in REFERENCES:
            # Older versions of Word hide the mark of every comment.
            if source.changes.is_gone(element) or (look.hidden and REFERENCES[element.tag] != "comment"):
                return
            self._add(source.notes.refer(element, source.places.of(element)), look._replace(script="mark"), element)
        if source.wants_annotations and not has_typed_mark(element):
            self._line.mark(anchor(element, start, self._line.position))

    def _equation(self, element: Element, look: Look) -> None:
        changes, start = self._source.changes, self._line.position
        if changes.is_gone(element):
            self._add(equation(element), look, element)
            return
        self._add(equation(element, changes.is_gone), look, element, is_formula=True)
        for inner in element.iter() if self._source.wants_annotations and not changes.of(element) else ():
            if inner.tag in WRAPPERS and (change := changes.of(inner)) and (text := equation(inner)):
                end = start if change.gone else self._line.position
                self._line.mark(Annotation(start, end, change.kind, text, change.author))


def _character(element: Element) -> str | None:
    if element.tag == f"{W}sym":
        return fields.symbol(int(element.get(f"{W}char", "0"), 16), element.get(f"{W}font", ""))
    if element.tag == f"{W16}symEx":  # an emoji
        return chr(int(element.get(f"{W16}char", "20"), 16))
    return _CHARACTERS.get(element.tag)
