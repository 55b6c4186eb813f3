"""Tells the short name of a provision from the start of its text."""

import re

LONGEST = 160  # columns, a Chinese character taking two
_FULL_LINE = 44
HAN = re.compile(r"[\u3400-\u9fff]").search
SHORT_LINE = re.compile(r"\s*+[^\n。；;:：]{1,80}(?<![.,，!?！？\s])\s*+").fullmatch  # one, and no sentence

_SMALL = r"(?:a|an|and|as|at|by|etc|for|from|in|not|of|on|or|the|to|upon|with|without|[&/–-])"
_WORD = r"[(\[]?[A-Z\d][\w'’/&-]*+[)\]]?"
_TITLE_CASE = rf"(?!\d){_WORD}(?:[,;]? ++(?:{_SMALL} ++)*+{_WORD}){{0,15}}+(?:,? etc)?"
_IN_TITLE_CASE = re.compile(rf"{_TITLE_CASE}\.?").fullmatch
_SENTENCE = re.compile(
    r"[。；;]|[,，:：、—–.]$|\w{3}[.:] +\w+ \w+ |^[a-z]|\b(?:shall|will|must|may|means|agrees?|and$|or$)\b|[_＿]{2}"
).search
_RUN_IN = re.compile(
    rf"""\*\*(?P<bold>[^*]{{2,80}}?)[.:：。]?\*\*
      | [【〔\[(（](?P<bracketed>[^\W\d_a-z][^】〕\])）。]{{1,60}})[】〕\])）]
      | (?P<capitals>{_TITLE_CASE.replace(" ", "[ ]")})(?:[.:]\**(?:\s|$)|\.?[ ]?[—–]|[ ]-[ ])
      | (?P<sentence>[A-Z][a-z-]++(?:[ ](?!(?:shall|will|must|may|is|are|has|have)\b)[a-z-]++){{1,3}})\.\s+[A-Z(]
      | (?P<chinese>[\u3400-\u9fff、]{{2,14}})(?:[。：:]|\s)\s*\S""",
    re.VERBOSE,
).match
_WRAPPED = re.compile(r"\r?\n[^\S\n]*+(?:([a-z])|[\u3400-\u9fff])").match


def _width(line: str) -> int:
    return len(line) if line.isascii() else (len(line) + len(line.encode())) // 2


def is_full(line: str) -> bool:
    """Whether it is so long that it may have ended only because the page did."""
    return _width(line) >= _FULL_LINE


def is_title(line: str) -> bool:
    """Whether a whole line is a name, and no sentence."""
    if not line or _width(line) > (LONGEST if not HAN(line) else LONGEST // 2):
        return False
    return not _SENTENCE(line) or bool(_IN_TITLE_CASE(line))


def runs_on(line: str, text: str, line_end: int) -> bool:
    """Whether the line goes on in the next one, as in text that is wrapped to a width."""
    following = _WRAPPED(text, line_end)
    return bool(following and (following[1] or is_full(line) or "，" in line))


def run_in(line: str) -> str:
    """The name that opens a line, as in "Deposit. The deposit covers", or ""."""
    found = _RUN_IN(line)
    return found[found.lastgroup] if found and found.lastgroup else ""


def bare(title: str) -> str:
    """Without the marks around it."""
    title = title.strip("*_#.:：\ufeff \t\u3000")
    return title[1:-1] if re.fullmatch(r"[【〔\[(（][^】〕\])）]+[】〕\])）]", title) else title
