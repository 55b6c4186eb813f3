r"""EQ fields, in which Word stores fractions, phonetic guides and enclosed characters: `\f(1,3)` reads as 1/3.

A switch such as `\f` may have options such as `\up 9`, and then has its arguments in brackets.
"""

import re
import unicodedata
from collections.abc import Iterator

from splitter.document import limits
from splitter.readers.numerals import numeral, superscript
from splitter.readers.office.equations import Term, fraction, grouped, in_sequence, root

_FORMATTING = re.compile(r'\\\*\s*(?:"[^"]*"|[^\s\\]+)\s*')
_GUIDE_FORMATTING = re.compile(r"\\\*\s*(?:jc|hps)\d")
_OPTION = r"\\(?:[lrbfv]c\s*\\.|[a-z]{2}(?:\s*-?\d++)?)"
_TOKEN = re.compile(rf"\\(?P<switch>[a-z])\s*+(?P<options>(?:{_OPTION}\s*+)*+)\(|\\?(?P<character>.)", re.I | re.S)
_CHARACTER_OPTION = re.compile(r"\\([lrbfv]c)\s*\\(.)", re.IGNORECASE)
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_FRAMES = ("○", "◯", "□", "△", "◇")
_BOXES = {"√": "☑", "✓": "☑", "✔": "☑", "×": "☒", "✗": "☒"}


def equation_field(instruction: str) -> str:
    is_guide = bool(_GUIDE_FORMATTING.search(instruction))
    # Word parts arguments as the computer's region parts lists: with semicolons where a comma is the decimal mark.
    separator = ";" if re.search(r"(?<!\\);", instruction) else ","
    tokens = _TOKEN.finditer(_FORMATTING.sub("", instruction))
    return separator.join(_Parser(tokens, separator, is_guide).arguments(0)).strip()


class _Parser:
    def __init__(self, tokens: Iterator[re.Match[str]], separator: str, is_guide: bool) -> None:
        self._tokens = tokens
        self._separator = separator
        self._is_guide = is_guide

    def arguments(self, depth: int) -> list[str]:
        """Up to the bracket that closes them, or at depth 0 to the end."""
        limits.check_depth(depth)
        arguments: list[list[Term]] = [[]]
        for token in self._tokens:
            if switch := token["switch"]:
                inner = [argument.strip() for argument in self.arguments(depth + 1)]
                text = self._shown(switch.lower(), token["options"], inner, depth)
                arguments[-1].append(Term(text, starts_number=True, ends_number=True))
            elif token[0] == "(":
                arguments[-1].append(Term(f"({self._separator.join(self.arguments(depth + 1))})"))
            elif token[0] == ")" and depth:
                break
            elif token[0] == self._separator:
                arguments.append([])
            else:
                arguments[-1].append(Term(token["character"]))
        return list(map(in_sequence, arguments))

    def _shown(self, switch: str, options: str, arguments: list[str], depth: int) -> str:
        characters = {name.lower(): character for name, character in _CHARACTER_OPTION.findall(options)}
        options = options.lower()
        match switch, arguments:
            case "f", [above, below]:
                return fraction(above, below)
            case "r", [*degree, radicand]:
                return root("".join(degree), radicand)
            case "i", [lower, upper, term]:
                sign = "∑" if "\\su" in options else "∏" if "\\pr" in options else "∫"
                bounds = (mark + grouped(bound) for mark, bound in (("_", lower), ("^", upper)) if bound)
                return f"{characters.get('fc') or characters.get('vc') or sign}{' '.join(bounds)} {term}"
            case "b", _:
                left = characters.get("lc") or characters.get("bc") or ("" if characters else "(")
                right = characters.get("rc") or ("" if "lc" in characters else _CLOSING.get(left, left))
                return left + ", ".join(arguments) + right
            case "s", [text]:
                return self._shifted(text, options, depth)
            case "o", _:
                return _overlaid([argument for argument in arguments if argument])
        return ", ".join(filter(None, arguments))

    def _shifted(self, text: str, options: str, depth: int) -> str:
        if self._is_guide:  # left out, as other phonetic guides are
            return ""
        if not text or (depth and unicodedata.east_asian_width(text[0]) == "W"):  # two small lines in the room of one
            return text
        if "\\do" in options:
            return f"_{grouped(text)}"
        return superscript(text) if superscript(text) != text else f"^{grouped(text)}"


def _overlaid(layers: list[str]) -> str:
    """A character in a circle or a box, or else all that is printed in one place."""
    if len(layers) != 2 or not (frame := next((layer for layer in layers if layer in _FRAMES), None)):
        return in_sequence(Term(layer, starts_number=True) for layer in layers)
    inner = layers[1 - layers.index(frame)]
    if frame == "□" and inner in _BOXES:
        return _BOXES[inner]
    if frame in "○◯" and inner.isdecimal() and len(inner) <= 2:
        circled = numeral(int(inner), "decimalEnclosedCircle")
        return f"({inner})" if circled.isdecimal() else circled
    return f"({inner})"
