import pytest

import splitter
from tests.splitting.support import chunks_of, markdown_texts, texts_of


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Q: ", "A: "),
        ("q1. ", "a1. "),
        ("Question 2: ", "Answer: "),
        ("**Q:** ", "**A:** "),
        ("• Q: ", "A: "),
        ("Ｑ：", "Ａ："),
        ("【问题1】", "【回答】"),
        ("问：", "答："),
        ("1、问题:", "答案:"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n", " "])
def test_marked_pairs(question, answer, gap):
    pairs = [f"{question}Open?{gap}{answer}Yes.\n\nDaily.", f"{question}Dogs?{gap}{answer}No."]
    assert texts_of("\n".join(["Welcome", *pairs]), "qa") == ["Welcome", *pairs]


def test_pairs_on_one_line():
    assert texts_of("问：开门吗？答：开。问：能带狗吗？答：不能。", "qa") == [
        "问：开门吗？答：开。",
        "问：能带狗吗？答：不能。",
    ]


def test_later_parts_carry_the_question():
    chunks = chunks_of(
        "Q: When are you open?\n\nA: From nine to five. Not on Sundays. Nor at Easter.", "qa", max_size=50
    )
    assert [(chunk.context, chunk.text) for chunk in chunks] == [
        ("", "Q: When are you open?\n\nA: From nine to five."),
        ("Q: When are you open?\n", "Not on Sundays."),
        ("Q: When are you open?\n", "Nor at Easter."),
    ]


def test_a_heading_ends_an_answer_and_a_table_does_not():
    first, second = "# Shop\n\nQ: Prices?\nA: See:\n\n| a | b |\n|-|-|\n| 1 | 2 |", "## Q: Dogs?\n\nA: No."
    assert markdown_texts(f"{first}\n\n{second}\n\n# Contact\n\nCall.", "qa") == [first, second, "# Contact\n\nCall."]


@pytest.mark.parametrize("header", ["", "Question,Answer\n", "问题,答案\n", "常见问题,解决方法\n"])
def test_two_columns_with_or_without_a_header(header):
    chunks = chunks_of(
        f"{header}Open?,Yes\nDogs?,Not in the shop at all. Tie them up outside.\n", "qa", format="csv", max_size=40
    )
    assert chunks[0].text.endswith("| Open? | Yes |")
    assert [(chunk.context, chunk.text) for chunk in chunks[1:]] == [
        ("", "| Dogs? | Not in the shop at all."),
        ("Dogs?\n", "Tie them up outside. |"),
    ]


def test_a_wider_table_needs_a_header_that_names_the_columns():
    rows = "1,Open?,Yes\n2,Dogs?,Not in the shop at all. Tie them up outside.\n"
    assert chunks_of(f"id,Q,A\n{rows}", "qa", format="csv", max_size=40)[-1].context == "Dogs?\n"
    assert len(chunks_of(f"id,x,y\n{rows}", "qa", format="csv")) == 1


def test_a_header_stays_with_a_first_answer_that_has_to_be_cut():
    chunks = chunks_of(
        "Question,Answer\nPay?,By card. Or in cash at the desk. Or by post.", "qa", format="csv", max_size=45
    )
    assert [(chunk.context, chunk.text) for chunk in chunks] == [
        ("", "| Question | Answer |\n| Pay? | By card."),
        ("Pay?\n", "Or in cash at the desk. Or by post. |"),
    ]


def test_a_first_pair_that_fits_only_without_the_header_is_whole():
    row = "| Pay? | By card. Or in cash. |"
    chunks = chunks_of("Question,Answer\nPay?,By card. Or in cash.", "qa", format="csv", max_size=len(row))
    assert [(chunk.context, chunk.text) for chunk in chunks] == [("", "| Question | Answer |"), ("", row)]


def test_a_heading_that_asks_is_a_question():
    page = "<h2>Open?</h2><p>Yes. Always open. Every day of the week.</p>"
    page += "<h2>Contact</h2><p>Call us today. Or write us a letter.</p>"
    chunks = chunks_of(page, "qa", format="html", max_size=35)
    assert [(chunk.context, chunk.text) for chunk in chunks] == [
        ("", "Open?\n\nYes. Always open."),
        ("Open?\n", "Every day of the week."),
        ("", "Contact\n\nCall us today."),
        ("", "Or write us a letter."),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "1. Open?",
        "12、开门吗？",
        "(3) Open? ",
        "（二）开门吗？",
        "四、开门吗?",
        "**4.1 Open?**",
        "5 Open?",
        "②开门吗？",
        "IV. Open?",
        "Q6 Open?",
        "第7问 开门吗？",
        "问题八 开门吗？",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
def test_a_numbered_line_that_asks_is_a_question(line, gap):
    pair = f"{line}{gap}Do this:{gap}1. Knock.{gap}2. Why not? Ring."
    assert texts_of(gap.join(["FAQ", pair, pair]), "qa") == ["FAQ", pair, pair]


def test_later_parts_carry_a_numbered_question():
    chunks = chunks_of("1. Open?\nFrom nine. Never on Sundays.", "qa", max_size=28)
    assert [(chunk.context, chunk.text) for chunk in chunks[1:]] == [("1. Open?\n", "Never on Sundays.")]


def test_a_checklist_stays_in_a_marked_answer_and_a_question_does_not():
    pairs = ["Q: Dead?\nA: Check:\n1. Is it on?\n2. Is it plugged in?\nIf so, call.", "2. Dogs?\nNo."]
    assert texts_of("\n\n".join(pairs), "qa") == pairs


def test_a_text_with_no_question_gets_a_warning():
    assert [warning["code"] for warning in splitter.split_text("1. Hens lay.", "qa").warnings] == ["no_units"]
    assert splitter.split_text("1. Do hens lay?\nYes.", "qa").warnings == []
