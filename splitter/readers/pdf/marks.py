"""How items open and sentences close, in English and Chinese."""

import re

from splitter.document.labels import ANNEX_WORDS, CHINESE_LABEL, NUMERAL, PROVISION_WORDS
from splitter.readers.numerals import RAISED_DIGITS

_CLOSERS = rf"[\"'”’)）\]】」』{RAISED_DIGITS}]*"

BULLET = re.compile(r"[•●○◦▪■□☐☑☒◆◇►▶➢✓√]")
# A label has a space or its own punctuation after it, which a cross-reference such as 第五条规定 has not.
DIVISION = re.compile(
    rf"(?:{CHINESE_LABEL})(?: |$)"
    rf"|(?:(?i:{PROVISION_WORDS}|{ANNEX_WORDS}) |§)"
    r"(?:\d+(?:\.\d+)*|[IVXLC]+|[A-Z])[.:]?(?: (?![a-z])|$)"
)
LABEL = re.compile(
    rf"{BULLET.pattern} ?|[-–*·] |{DIVISION.pattern}"
    rf"|[(（](?:{NUMERAL}|[a-zA-Z]|[ivx]+)[)）] ?|{NUMERAL}[、．] ?|[问答QA][:：] ?"
    r"|(?:\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}[.)]|[a-zA-Z][.)]|[ivx]+[.)]|\[\d+\]) |\d{1,3}\.(?=[^\x00-\x7f])"
)
FORM_ENTRY = re.compile(r"[\w、 ]{2,8}：(?![^：]*[，。；“])")  # as 地址：北京, and no sentence
ENDS_SENTENCE = re.compile(rf"[.!?。！？]{_CLOSERS}$")
# Browsers print a semicolon as the Greek question mark, which has the same glyph.
ENDS_CLAUSE = re.compile(rf"(?:[.!?:;。！？：；\u037e]{_CLOSERS}|[;\u037e] (?:and|or))$")
LEADER = re.compile(r"(?:[.·…] ?){6}|(?:[.·…] ?){4}\d+$")  # the dots before a page number in a table of contents
