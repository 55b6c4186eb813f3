import pytest

import splitter
from splitter.document.model import Document
from splitter.splitting import engine
from splitter.splitting.rules.rulebook import RuleBook
from tests.splitting.support import chunks_of


def paths(text, **options):
    return [chunk.headings for chunk in chunks_of(text, "legal", **options)]


@pytest.mark.parametrize("newline", ["\n", "\n\n", "\r\n", "\n\u3000\u3000"])
def test_a_statute(newline):
    lines = ["某某法", "第一编 总则", "第一章\u3000通则", "第一节 范围", "第一条 甲。", "第一条之一 乙：", "（一）丙。"]
    lines += ["第二章", "罚则", "第一千零一条【罚款】丁。", "第二条所列的除外。", "附 则", "第1002条 （删去）"]
    assert paths(newline.join(lines)) == [
        [],
        ["第一编 总则", "第一章\u3000通则", "第一节 范围", "第一条"],
        ["第一编 总则", "第一章\u3000通则", "第一节 范围", "第一条之一"],
        ["第一编 总则", "第二章 罚则", "第一千零一条"],
        ["第一编 总则", "附 则", "第1002条"],
    ]


def test_a_statute_with_no_space_after_its_labels():
    text = "第一章总则\n第一条为了节水，制定本办法。\n第二条住户应当缴费。\n第一条规定的除外。\n第三条逾期的，催告。"
    assert paths(text) == [["第一章总则", label] for label in ("第一条", "第二条", "第三条")]


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("Article 7. Rent is due.", "Article 7"),
        ("ARTICLE IV\nRent is due.", "ARTICLE IV"),
        ("Article 7 - Rent\nIt is due.", "Article 7"),
        ("Article 7 (Rent)\nIt is due.", "Article 7"),
        ("Article 7: Rent is due.", "Article 7"),
        ("Section 2.01 Rent. It is due.", "Section 2.01"),
        ("Section 12. (a) Rent is due.", "Section 12"),
        ("§ 12a Rent is due.", "§ 12a"),
        ("§12. Rent is due.", "§12"),
        ("**Section 3.** Rent is due.", "Section 3"),
        ("1.2. Rent is due.", "1.2"),
        ('1.2\t"Rent" means money.', "1.2"),
        ("1.2.3 Rent is due.", "1.2.3"),
        ("1.2 'Rent' means money.", "1.2"),
        ("1.2 $500 is due.", "1.2"),
        ("1.2 30 days is the limit.", "1.2"),
        ("1.2 eBay fees are excluded.", "1.2"),
        ("1.2 2024年起付款。", "1.2"),
        ("1．2 甲方付款。", "1．2"),
        ("1.2甲方应当付款。", "1.2"),
        ("1.2 年度租金为十万元。", "1.2"),
        ("第十条：甲方付款。", "第十条"),
        ("第十条（付款）甲方付款。", "第十条"),
        ("第十條 甲方付款。", "第十條"),
    ],
)
def test_labels(line, label):
    assert paths(f"Preamble.\n{line}") == [[], [label]]


@pytest.mark.parametrize(
    "rest",
    [
        "Rent is due.\nSection 4 of this lease applies.",
        "Rent is due.\nArticle 5, paragraph 2 applies.",
        "Rent is due.\nSection 3(a) applies.",
        "Rent is due.\nArticle 5.2 applies.",
        "Rent is due.\nSection 4 (Late Payment) applies.",
        "Rent is due.\nArticle 4 (Fees), as amended, applies.",
        "Terms\n1. For the purposes of\nArticle 9, rent is money.",
        "Terms\n1. Rent has the meaning given in\nSection 9. It is money.",
        "包括：\n一、租金\n二、押金。",
        "甲方付款。\n附件一所列的除外。",
        "本合同有两个附件：\n附件一：清单\n附件二：图纸\n双方已收到。",
        "Rent is due as set out in\nSection 5. The tenant pays.",
        "Rent is due, and a tenant who fails to pay it on the first day breaches\nSection 5. The lease ends.",
        "Rent is due under Clause\n4.2 Payment Terms.",
        "Rent rises by\n2.5 Percent a year.",
        "The rate is:\n2.5 per cent.",
        "The rates follow.\n2.5 3.0 3.5",
        "Rent is due.\nArticle 12 Paragraph 2 applies.",
        "Storage:\n1.5 GB a month.",
        "Bring these:\n1. Passport\n2. Photograph\nand pay.",
        "Rules:\n1. Noise\nKeep it down.\n2. Pets\nKeep none.",
        "甲方付款。\n第三条不适用于乙方。",
        "甲方付款。\n第三条 规定的除外。",
        "甲方付款。\n第三章规定的除外",
        "甲方应当依照本法\n第三条 付款。",
        "违约金为租金的\n1.5 倍。",
    ],
)
def test_references_wrapped_numbers_and_lists_start_nothing(rest):
    label = "Article 1" if rest.isascii() else "第一条"
    assert paths(f"{label} {rest}") == [[label]]


def test_a_contract():
    text = (
        "1. Fees\n1.1 The buyer shall:\n1.2 pay on time; and\n1.3 keep receipts.\n\n"
        "2. Governing Law\n\nEnglish law applies.\n\n3. Term\n3.1 One year.\n3.1.1 It renews.\n\n"
        "4. Notices. Write to us."
    )
    assert paths(text) == [
        ["1. Fees", "1.1"],
        ["1. Fees", "1.2"],
        ["1. Fees", "1.3"],
        ["2. Governing Law"],
        ["3. Term", "3.1"],
        ["3. Term", "3.1", "3.1.1"],
        ["4. Notices"],
    ]


def test_an_article_that_only_names_its_clauses_joins_the_first():
    text = "ARTICLE I\nDEFINITIONS\n\nSection 1.01 Terms. None.\n\nArticle 2 Fees\n2.1 Pay.\n2.2 On time."
    assert paths(text) == [
        ["ARTICLE I DEFINITIONS", "Section 1.01"],
        ["Article 2 Fees", "2.1"],
        ["Article 2 Fees", "2.2"],
    ]


def test_patterns_and_the_documents_own_headings_form_one_outline():
    text = "# 某法\n\n## 第一章 总则\n\n## 第一条 目的\n\n甲。\n\n第二条 乙。\n\n"
    text += "```\n第九条 例\n```\n\n第二章 罚则\n\n第三条 丙。"
    assert paths(text, format="markdown") == [
        ["某法", "第一章 总则", "第一条 目的"],
        ["某法", "第一章 总则", "第二条"],
        ["某法", "第二章 罚则", "第三条"],
    ]


def test_the_parts_of_a_large_article_share_its_path():
    assert paths("第一条 " + "甲方付款。" * 8, max_size=25) == [["第一条"]] * 2


def test_a_table_of_contents_does_not_push_the_first_article_over_the_limit():
    article = "第一章 总则\n第一条 " + "甲方付款。" * 10
    contents = "".join(f"第{number}章 标题\n" for number in range(1, 11))
    assert [chunk.text for chunk in chunks_of(contents + article, "legal", max_size=100)] == [contents.strip(), article]


def test_the_end_of_a_preamble_or_title_does_not_hide_what_follows():
    assert paths("They agree as follows:\n\n1. Services\n\nWe host.") == [[], ["1. Services"]]
    assert paths("第三条 合同依据\n3.1 甲方付款。") == [["第三条 合同依据", "3.1"]]


def test_long_runs_of_blank_lines_do_not_exhaust_the_patterns_time():
    blank = "\t \n" * 20_000
    assert paths(f"Preamble{blank}1.1 Pay{blank}2. Term{blank}第一条甲。")[1] == ["1.1"]


def test_a_chinese_contract_with_no_articles():
    text = "租赁合同\n一、标的\n房屋一间。\n二、租金：每月三千元。\n三、违约\n3.1 赔偿损失。\n附件一：清单\n桌子一张。"
    assert paths(text) == [[], ["一、标的"], ["二、"], ["三、违约", "3.1"], ["附件一：清单"]]


def test_chinese_list_numbers_yield_to_articles_whichever_is_a_marked_heading():
    assert paths("# 第一条 费用\n\n一、租金。\n\n二、押金。", format="markdown") == [["第一条 费用"]]
    assert paths("# 一、总则\n\n第一条 甲。", format="markdown") == [["一、总则", "第一条"]]


@pytest.mark.parametrize("spaced", [{0}, {2}, {0, 1, 3}])
@pytest.mark.parametrize("numbers", [("一", "二", "三", "四"), ("1", "2", "3", "4")])
def test_labels_typed_with_and_without_a_space(numbers, spaced):
    labels = [f"第{number}条" for number in numbers]
    lines = [f"{label}{' ' * (index in spaced)}甲方付款。" for index, label in enumerate(labels)]
    assert paths("\n".join(lines)) == [[label] for label in labels]


def test_a_label_with_no_space_must_continue_the_count_and_be_new_to_it():
    text = "第一百零九条 甲。\n第一百一十条乙。\n第一百一十一条提到的除外。\n第九条费用另计。\n第一百一十一条 丙。"
    assert paths(text) == [["第一百零九条"], ["第一百一十条"], ["第一百一十一条"]]


def rule_file(tmp_path, keys):
    (path := tmp_path / "own.toml").write_text(f'extends = "legal"\n{keys}', encoding="utf-8")
    return str(path)


def test_a_rule_can_change_the_words_of_one_kind(tmp_path):
    rule = rule_file(tmp_path, '[labels]\narticle = ["Artikel"]')
    chunks = splitter.split_text("Chapter 1 Miete\nArtikel 1 Zins.\nARTIKEL 2 Frist.\nArticle 3 Rent.", rule).chunks
    assert [chunk.headings for chunk in chunks] == [["Chapter 1 Miete", "Artikel 1"], ["Chapter 1 Miete", "ARTIKEL 2"]]


def test_a_rules_own_headings_replace_the_labels(tmp_path):
    rule = rule_file(tmp_path, "[[headings]]\nlevel = 1\npattern = 'Day .$'")
    assert [chunk.headings for chunk in splitter.split_text("Day 1\nArticle 1 Row.", rule).chunks] == [["Day 1"]]


def test_a_rule_can_say_which_lines_are_unfinished(tmp_path):
    text = "Artikel gemäß\nArticle 1 Rent is due."
    assert paths(text) == [[], ["Article 1"]]
    assert len(splitter.split_text(text, rule_file(tmp_path, "unfinished_line = 'gemäß'")).chunks) == 1


@pytest.mark.parametrize(
    ("keys", "cause"),
    [("[labels]\nartikel = ['A']", "lists of words under annex"), ("labels = {}\nheadings = []", "exclude each other")],
)
def test_wrong_labels_are_refused(tmp_path, keys, cause):
    with pytest.raises(splitter.SplitError, match=cause):
        splitter.split_text("Rent.", rule_file(tmp_path, keys))


@pytest.mark.parametrize(
    "text",
    [
        "某法\n第一编 总则\n第一章 通则\n第一条 甲：\n（一）乙。\n第一条之一 丙。\n第一条规定的除外。\n第二条丁。",
        "Lease\n1. Fees\n1.1 Pay under\n2.1 Term.\n(a) now.\n1.1.1 Pay.\n2. Term\nOne year.\nSchedule A - Plan\nA map.",
        "ARTICLE I\nRENT\nSection 1.01 Sum. Ten.\nSection 4 of the act applies.\nSection 1.02 Day\nMonday.",
        "合同\n一、租金：十元。\n二、期限：一年。",
        "第一条 所有权归甲方。\n第二条 第三人不得占用。\n第三条 《规约》另定。",
    ],
)
def test_the_first_release_can_cut_by_a_stored_plan(text):
    """It passes over `labels`, and goes by `headings`."""
    plan = RuleBook.load().resolve("legal", {})
    older = {key: value for key, value in plan.items() if key != "labels"}
    assert plan["method"] == "heading"
    assert engine.split(Document(text, "text"), older).chunks == engine.split(Document(text, "text"), plan).chunks


@pytest.mark.parametrize("label", ["第三條", "第 3 条", "第叁条", "Article 3", "§ 3"])
def test_what_is_an_article_to_recursive_is_one_to_legal(label):
    text = f"One. Two.\n{label} Three. Four. Five."
    assert [chunk.text for chunk in chunks_of(text, "recursive", max_size=30)] == text.split("\n")
    assert paths(text) == [[], [label]]
