"""Bullets read alike, unless they say something."""

from splitter.document.blocks import BULLET

_MEANINGFUL = ("☐", "☑", "☒", "✗", "✘")  # a bare tick is one of the stock bullets


def bullet(shown: str) -> str:
    shown = shown.strip()
    is_word = sum(map(str.isalnum, shown)) > 1 and "%" not in shown
    return shown if is_word or shown in _MEANINGFUL or shown.isdigit() else BULLET
