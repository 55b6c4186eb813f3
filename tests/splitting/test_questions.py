import pytest

from tests.splitting.support import chunks_of, markdown_texts, texts_of


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Q: ", "A: "),
        ("q1. ", "a1. "),
        ("Question 2: ", "Answer: "),
        ("**Q:** ", "**A:** "),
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


@pytest.mark.parametrize("header", ["", "Question,Answer\n", "问题,答案\n"])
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
