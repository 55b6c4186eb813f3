"""Which paragraphs read like headings. Contracts often set whole clauses and their items in a heading style."""

import re

from splitter.readers.office.docx.numbering import Label
from splitter.readers.office.docx.styles import BODY_TEXT, Style

_LONGEST_STYLED = 200
_LONGEST_UNSTYLED = 120  # a Chinese character counts as two
_FEWEST_WORDS_OF_A_SENTENCE = 6
_MOST_WORDS_BEFORE_A_STOP = 3  # in a line with no heading style, such as "Governing law."

_HAN = re.compile("[\u3400-\u9fff]")
_WORD = re.compile(r"[^\W\d_].*[^\W\d_]").search
_ITEM_END = re.compile(r"(?:[;,]\s*(?:and|or|and/or)|[,，])$").search
_ITEM_LABEL = re.compile(r"[(（]?(?:[A-Za-z]|[ivxl]+)[.)）]|[(（]?\d+[)）]").match
_LOWER_CASE_WORDS = re.compile(r"[a-z]+ [a-z]").match
_NO_HEADING = re.compile(
    r"""[，；,;:：!！]$ | 。 | ~~ | \n.*\n  # a sentence, a lead-in, or text that was struck out
    | (?:\t|\s\s|[.…·]{3}) \s* \d+ $  # a line of the contents
    | __ | ＿ | ^[☐☑☒□] | ^[(\[] [\sxX]* [)\]]  # a blank to fill in, or a box to tick
    | ^[\[（(] [^\]）)]+ [\]）)] $  # a remark in brackets
    | ^(?!附[件录表]|第) [\u3400-\u9fff（）]{1,12} [:：]  # a form's field, such as 甲方：某公司""",
    re.VERBOSE,
).search
_CAPTION = re.compile(
    r"(?:(?i:table|tab\.|figure|fig\.)|附?[表图圖]格?)\s?(?:\d|[A-Z][\d.-]|[一二三四五六七八九十]+\W)"
).match


def styled_level(text: str, style: Style, label: Label | None) -> int | None:
    """The level, from 1, of a heading that has a heading style. `text` is without the label."""
    if not 0 <= style.outline < BODY_TEXT or _is_sentence(text) or (label and _is_item(text, style, label)):
        return None
    if label and label.depth > style.outline:  # 4.2 in the style of 4
        return max(style.outline, label.text.strip(". ").count(".")) + 1
    return style.outline + 1


def may_head(text: str, style: Style, label: Label | None) -> bool:
    """Whether a paragraph with no heading style would be a heading if its type stood out."""
    if len(text) > _LONGEST_UNSTYLED or style.role or style.outline < BODY_TEXT or (label and not label.is_number):
        return False
    if text.endswith(".") and len(text.split()) > _MOST_WORDS_BEFORE_A_STOP:
        return False
    if _NO_HEADING(text) or _CAPTION(text) or not _WORD(text):
        return False
    return len(text) + len(_HAN.findall(text)) <= _LONGEST_UNSTYLED


def _is_sentence(text: str) -> bool:
    if len(text) > _LONGEST_STYLED or text.endswith(("。", "；", ";")):
        return True
    return text.endswith(".") and len(text.split()) >= _FEWEST_WORDS_OF_A_SENTENCE


def _is_item(text: str, style: Style, label: Label) -> bool:
    words = len(text.split()) + len(_HAN.findall(text)) // 2
    is_lead_in = text.endswith((":", "：")) and words >= _FEWEST_WORDS_OF_A_SENTENCE
    is_demoted = label.depth > style.outline and _ITEM_LABEL(label.text)
    return bool(not label.is_number or is_lead_in or is_demoted or _ITEM_END(text) or _LOWER_CASE_WORDS(text))
