"""A quick look for articles that no reader marked. It only ranks cuts; the `legal` rule is the thorough one."""

import re

from splitter.document.labels import ARTICLE, ARTICLE_WORDS, BOOK, CHAPTER, SUBCHAPTER
from splitter.splitting.boundaries.scanning import trim_end

_CHAPTER = rf"(?:{BOOK}|{CHAPTER}|{SUBCHAPTER})[^\S\n][^\n。，；]{{0,40}}+"
_ENGLISH = rf"(?:{ARTICLE_WORDS})[ ]?\d[\d.]*+|\d\d?(?:\.\d\d?)++\.?"
_LABEL = rf"""\n(?=[ \t\u3000]*+[第AS§0-9])(?=
    [^\S\n]*+(?:{ARTICLE}\s|{_CHAPTER}\n)
  | (?:(?<=[.。\n]\n)|(?<=[.。\n]\r\n))[^\S\n]*+(?:{_ENGLISH})\s++[^a-z\d]
)"""
_LAST_LABEL = re.compile(rf"(?s:.*){_LABEL}", re.VERBOSE).match
_ANY_LABEL = re.compile(_LABEL, re.VERBOSE).search
_ENDS_IN_CHAPTER = re.compile(rf"(?m)^[^\S\n]*+{_CHAPTER}\Z").search
_LONGEST_LINE = 64  # of a label, or of a chapter's title


def has_articles(text: str) -> bool:
    return _ANY_LABEL(text) is not None


def last_article_start(text: str, low: int, high: int) -> int:
    """The last cut in (low, high] that leads up to an article, or to the chapter titles over one. Else 0."""
    limit = high + _LONGEST_LINE
    while found := _LAST_LABEL(text, low, limit):
        limit = found.end()
        cut = trim_end(text, limit, low)
        if low < cut <= high and (text[cut - 1] in ".。" or not _ENDS_IN_CHAPTER(text, cut - _LONGEST_LINE, cut)):
            return cut
    return 0
