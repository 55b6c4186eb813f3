"""Where sentences end."""

import re

from splitter.document.labels import PROVISION_WORDS
from splitter.splitting.boundaries.scanning import backwards

# These also stand in numbers, addresses and abbreviations, so what surrounds them decides.
_LATIN_STOPS = ".!?…"
# Chinese and Japanese, then Devanagari, Arabic, Urdu, Armenian, Ethiopic, Myanmar, Khmer, Mongolian, Tibetan, Greek.
_FULL_STOPS = "。！？｡．‼⁇⁈⁉।॥؟۔։።፧။។៕᠃།\u037e"
STOPS = _LATIN_STOPS + _FULL_STOPS
_CLOSERS = r"”’»›)\]}）］｝】》〉」』〕〗"
CJK = r"\u3040-\u30ff\u3400-\u9fff"

_STOP = re.compile(rf"[{STOPS}](?![{STOPS}])(?!(?<=[.!?])(?:[0-9A-Za-z]| [.,;]))")
_LATIN_END = re.compile(
    rf"""(?P<closers>(?:[{_CLOSERS}"'*_]|[“‘«](?=\s)|\[\^?\d{{1,3}}\]|[ \xa0\u202f]»){{0,8}}+)
        (?:\s++(?P<next>\w{{1,12}}|\S)|(?<![.…])(?=[“「『（《]?[{CJK}])|(?<=[{CJK}]\.)(?=[{CJK}]))""",
    re.VERBOSE,
).match
# After a quotation, a comma or a Japanese quoting particle carries the sentence on.
_FULL_END = re.compile(
    rf"""(?:[{_CLOSERS}]|["'*_]++(?=\s)){{0,8}}+(?![{STOPS}，、；,;])(?!(?<=[」』）])(?:と|って))"""
).match
_LAST_WORD = re.compile(r"(?s)(?:.*[^\w.])?([\w.]*)").match
_INITIALS = re.compile(r"[^\W\d_](?:[a-z]?\.[^\W\d_])*").fullmatch
_LABEL = re.compile(
    rf"(?i)[\s>#*-]*(?:(?:{PROVISION_WORDS}|step)\s*)?(?:\d{{1,3}}(?:\.\d{{1,3}})*|[ivx]{{1,5}}|[a-z])"
).fullmatch
_LETTERED = re.compile(  # a letter that names something is no initial
    r"(?i)\b(?:annex|appendix|class|exhibit|figure|group|item|option|part|party|plan|schedule|table|type|vitamin) \w\Z"
).search
_LONGEST_LABEL = 24
_LONGEST_QUOTATION = 1000


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Something always follows these.
_LEADING = _words("mr mrs dr prof messrs mme mlle e.g i.e cf vs viz approx incl excl esp z.b bzw")
# The same, but only with a capital: in lower case they are ordinary words or units.
_TITLES = _words("Ms St Mt Ft Gen Gov Sen Rep Rev Hon Capt Col Lt Sgt Maj Adm Pres Supt Fr")
_BEFORE_NUMBERS = _words(
    "no nos nr fig figs eq eqs art arts sec secs ch chap vol vols p pp para paras ref refs tab cl ca c est ext tel "
    "min max op pt jan feb mar apr jun jul aug sep sept oct nov dec"
)
# These, like initials, end a sentence only before a word that usually opens one.
_TRAILING = _words("etc inc ltd co corp bros jr sr esq al dept univ assn ave blvd rd govt misc resp spp pty")
_NUMERALS = _words("ii iii iv vi vii viii ix xi xii xiii xiv xv")
_DOUBTFUL = _LEADING | {title.lower() for title in _TITLES} | _BEFORE_NUMBERS | _TRAILING | _NUMERALS
_OPENERS = _words(
    "The This That These Those There Then It Its He She We They You His Her Our Their My An In On At As If But And So "
    "For When While What Why How Who However After Before Each All Any Some Please Thus Yet Now Later"
)


def last_sentence_end(text: str, low: int, high: int) -> int | None:
    """The last end of a sentence in (low, high], after its closing quotes and brackets."""
    for after in backwards(_STOP, text, low, high):
        end = _latin_end(text, after) if text[after - 1] in _LATIN_STOPS else _full_end(text, after)
        if end is not None and end <= high:
            return end
    return None


def _full_end(text: str, after: int) -> int | None:
    found = _FULL_END(text, after)
    if not found or (text[after - 1] == "．" and text[after - 2 : after - 1].isdigit()):
        return None
    end = found.end()
    if text.startswith('"', end):  # a straight quote closes if one is open
        earliest = max(0, end - _LONGEST_QUOTATION)
        end += text.count('"', max(earliest, text.rfind("\n", earliest, end)), end) % 2
    return end


def _latin_end(text: str, after: int) -> int | None:
    found = _LATIN_END(text, after)
    if not found:
        return None
    end, following = found.end("closers"), found["next"] or ""
    if following in (".", ",", ";"):
        return None
    if text[after - 1] == "." and text[after - 2 : after] != "..":
        return None if _is_abbreviation(text, after - 1, following) else end
    trails_off = end > after or text[after - 1] in ".…"  # as in: "Stop!" she said. Well... no.
    return None if trails_off and following[:1].islower() else end


def _is_abbreviation(text: str, dot: int, following: str) -> bool:
    """Whether the dot belongs to an abbreviation, or to the number of a list item or clause."""
    earliest = max(0, dot - _LONGEST_LABEL)
    token = text[earliest:dot].rpartition(" ")[2]
    if len(token) > 1 and token.isalpha() and token.lower() not in _DOUBTFUL:  # most dots are settled here
        return False
    found = _LAST_WORD(text, earliest, dot)
    word = found[1] if found else ""
    lower = word.lower()
    if lower in _LEADING or word in _TITLES or (lower in _BEFORE_NUMBERS and following[:1].isdigit()):
        return True
    line = text.rfind("\n", earliest, dot) + 1
    if (line or not earliest) and _LABEL(text, line, dot):
        return True
    if len(word) == 1 and (_LETTERED(text, earliest, dot) or (word.islower() and following[:1].isupper())):
        return word == "v"  # as in Roe v. Wade
    if lower in _TRAILING or (word.isascii() and _INITIALS(word)):
        return following not in _OPENERS
    return False
