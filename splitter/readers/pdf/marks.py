"""How items open and sentences close, in English and Chinese."""

import re

_NUMERAL = r"[\d〇零一二三四五六七八九十百千两]+"
_CLOSERS = r"[\"'”’)）\]】」』]*"

BULLET = re.compile(r"[•●○◦▪■□☐☑☒◆◇►▶➢✓√]")
# A label has a space or its own punctuation after it, which a cross-reference such as 第五条规定 has not.
DIVISION = re.compile(
    rf"第 ?{_NUMERAL} ?(?:[编章节条]|部分)(?:之{_NUMERAL})?(?: |$)"
    r"|(?:(?i:article|section|clause|chapter|part|schedule|annex|appendix|exhibit) |§ ?)"
    r"(?:\d+(?:\.\d+)*|[IVXLC]+|[A-Z])[.:]?(?: (?![a-z])|$)"
)
LABEL = re.compile(
    rf"{BULLET.pattern} ?|[-–*·] |{DIVISION.pattern}"
    rf"|[(（](?:{_NUMERAL}|[a-zA-Z]|[ivx]+)[)）] ?|{_NUMERAL}[、．] ?|[问答QA][:：] ?"
    r"|(?:\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}[.)]|[a-zA-Z][.)]|[ivx]+[.)]|\[\d+\]) |\d{1,3}\.(?=[^\x00-\x7f])"
)
ENDS_SENTENCE = re.compile(rf"[.!?。！？]{_CLOSERS}$")
ENDS_CLAUSE = re.compile(rf"(?:[.!?:;。！？：；]{_CLOSERS}|; (?:and|or))$")
LEADER = re.compile(r"(?:[.·…] ?){6}|(?:[.·…] ?){4}\d+$")  # the dots before a page number in a table of contents
