"""Turn the code points that fonts report into those that a person would type."""

import re
import unicodedata

HYPHEN = "\x02"  # PDFium's mark for a hyphen that ends a line. It puts no line break after it.
WIDE = "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\U00020000-\U0003ffff"  # written with no spaces

# Ligatures, and the radicals that browsers and macOS write in place of the Chinese characters with the same glyph.
_COMPATIBLE = [*range(0xFB00, 0xFB07), *range(0x2F00, 0x2FD6)]
_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in _COMPATIBLE}
_PLAIN |= dict(
    zip(
        map(ord, "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳⼾"),
        "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟户",
        strict=True,
    )
)
_PLAIN |= dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFEFF, 0xFFFF], "")
_PLAIN |= dict.fromkeys([ord(HYPHEN), 0xFFFE], "-")
_PLAIN |= {0xF0A8: "☐", 0xF0FC: "✓", 0xF0FD: "☒", 0xF0FE: "☑"}  # Wingdings, in the private use area
_SYMBOL = re.compile(r"^[\x00-\x08\x0e-\x1f\uf000-\uf0a7\uf0a9-\uf0fb](?= )", re.MULTILINE)

# TeX draws an accent as a character of its own, before its letter.
_ACCENTS = dict(zip("´¨ˆ˜˘ˇ˚¸", "\u0301\u0308\u0302\u0303\u0306\u030c\u030a\u0327", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
_WIDE = re.compile(f"[{WIDE}]")
_NOT_LETTERS = re.compile(r"[\W_]+")


def plain(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # PDFium gives a character beyond U+FFFF as two surrogates.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _ACCENTED.sub(_compose, text.translate(_PLAIN))


def with_bullets(text: str) -> str:
    """A symbol with no meaning in Unicode is a bullet if it opens a line. Offsets stay."""
    return _SYMBOL.sub("•", text)


def is_wide(character: str) -> bool:
    return bool(_WIDE.match(character))


def letters(text: str) -> str:
    """Only letters and digits, for comparing two spellings of one text."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).casefold()


def _compose(match: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    return letter if len(letter) == 1 else match[0]
