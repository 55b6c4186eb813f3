import pytest

import splitter
from splitter.document.builder import Builder
from splitter.document.model import Document, Heading, ListItem, Note
from splitter.splitting import engine
from splitter.splitting.rules.rulebook import RuleBook

RULES = RuleBook.load()
HIRE = """# Hire

## 1. Boats

1.1 Oars. Each boat has:

(a) two oars; and

(b) a bailer.

1.2 The hirer rows with care.

## Notes

Dogs ride free.
"""


def split(document, rule="legal", **options):
    return engine.split(document, RULES.resolve(rule, {"outline": True, **options}))


def numbers(result):
    return [(node["level"], node["number"]) for node in result.outline if node["number"]]


def test_nodes_have_their_number_title_and_stretch():
    result = splitter.split_text(HIRE, "legal", format="markdown", outline=True, parent_size=5000)
    assert [(node["number"], node["title"], node["level"], node["parent"]) for node in result.outline] == [
        ("", "Hire", 1, None),
        ("1.", "Boats", 2, 0),
        ("1.1", "Oars", 3, 1),
        ("(a)", "", 4, 2),
        ("(b)", "", 4, 2),
        ("1.2", "", 3, 1),
        ("", "Notes", 2, 0),
    ]
    boats = result.outline[1]
    assert result.text[boats["start"] : boats["end"]] == HIRE[HIRE.index("1. Boats") : HIRE.index("\n\n## Notes")]
    assert [chunk.section for chunk in result.chunks + result.parents] == [2, 5, 6, 0]


def test_a_section_is_the_innermost_node_that_holds_the_chunk():
    text = "Terms\n\n1.1 Each boat has these:\n\n(a) two good oars; and\n\n(b) a bailer of tin.\n\n1.2 Row."
    assert [chunk.section for chunk in split(Document(text, "text"), max_size=26).chunks] == [None, 0, 1, 2, 3]
    assert [chunk.section for chunk in split(Document(text[7:], "text"), pack=True).chunks] == [None]


@pytest.mark.parametrize("rule", ["recursive", "heading"])
def test_other_rules_give_the_headings(rule):
    result = splitter.split_text(HIRE + "\n### 第三條 罰則\n\n無。", rule, format="markdown", outline=True)
    found = [(node["number"], node["title"], node["parent"]) for node in result.outline]
    assert found == [("", "Hire", None), ("1.", "Boats", 0), ("", "Notes", 0), ("第三條", "罰則", 2)]
    assert all(result.text.startswith(node["number"], node["start"]) for node in result.outline)
    assert splitter.split_text("Plain.", rule, outline=True).outline == []


@pytest.mark.parametrize(
    ("heading", "number", "title"),
    [
        ("ARTICLES OF ASSOCIATION", "", "ARTICLES OF ASSOCIATION"),
        ("PARTY DETAILS", "", "PARTY DETAILS"),
        ("ARTICLE ONE", "ARTICLE ONE", ""),
        ("Article Twenty-One: Fees", "Article Twenty-One", "Fees"),
        ("Exhibit A-1 Prices", "Exhibit A-1", "Prices"),
    ],
)
def test_a_headings_number_is_whole_and_no_part_of_a_word(heading, number, title):
    (node,) = splitter.split_text(f"# {heading}\n\nWe row.", format="markdown", outline=True).outline
    assert (node["number"], node["title"]) == (number, title)


def test_bookmarks_do_not_override_printed_numbers():
    page = Builder("pdf")
    page.heading("1. Boats", 2)
    page.heading("1.1 The hirer shall do all of the following:", 1)
    page.heading("(a) row with care;", 1)
    page.heading("Hire Terms", 1)
    page.paragraph("(b) bail.")
    page.paragraph("1.2 Dogs ride free.")
    result = split(page.build())
    assert [node["number"] for node in result.outline] == ["1.", "1.1", "(a)", "", "(b)", "1.2"]
    assert [chunk.headings for chunk in result.chunks] == [
        ["1. Boats", "1.1"],
        ["1. Boats", "1.1", "Hire Terms"],
        ["1. Boats", "1.2"],
    ]


def test_the_heading_of_the_contents_stands_over_no_provision():
    text = "# Contents\n\nArticle 1 Boats ...... 1\n\nArticle 1 Boats\n\nThey float."
    assert splitter.split_text(text, "legal", format="markdown").chunks[-1].headings == ["Article 1"]


def test_a_title_that_is_marked_on_the_next_line_belongs_to_its_label():
    text = "# PART 1\n\n# Boats\n\n1. They float.\n\n2. They leak."
    chunks = splitter.split_text(text, "legal", format="markdown").chunks
    assert [chunk.headings for chunk in chunks] == [["PART 1 Boats", "1."], ["PART 1 Boats", "2."]]


def test_list_levels_settle_what_the_numbers_leave_open():
    text = "1. We row.\n\n2. We bail.\n\n1. With tins.\n\n2. With hats.\n\n3. We land."
    starts = [0, *(index + 2 for index in range(len(text)) if text.startswith("\n\n", index))]
    levels = [1, 1, 2, 2, 1]
    items = [ListItem(start, start + 10, level, "7") for start, level in zip(starts, levels, strict=True)]
    assert [level for level, _ in numbers(split(Document(text, "docx", list_items=items)))] == levels
    assert [level for level, _ in numbers(split(Document(text, "docx")))] == [1] * 5


@pytest.mark.parametrize("options", [{}, {"add_headings": [{"level": 1, "pattern": "Article 2"}]}])
def test_a_note_is_no_provision(options):
    text = "Article 1 We row.\n\nArticle 2 Says otherwise.\n\nWe bail."
    result = split(Document(text, "docx", notes=[Note(19, 44)]), **options)
    assert numbers(result) == [(1, "Article 1")] and len(result.chunks) == 1


def test_rows_are_provisions_unless_they_are_data():
    page = Builder("docx")
    page.table(
        [
            ["第一条 船", "Article 1 Boats"],
            ["1.1 船有双桨。", "1.1 Boats have oars."],
            ["1.2 不漏。", "1.2 None leaks."],
        ]
    )
    page.table([["No.", "Boat", "Price"], ["1.", "Skiff", "9"], ["2.", "Punt", "7"]])
    result = split(page.build())
    assert numbers(result) == [(1, "第一条"), (2, "1.1"), (2, "1.2")]
    assert [(chunk.headings, chunk.context) for chunk in result.chunks] == [
        (["第一条 船", "1.1"], ""),
        (["第一条 船", "1.2"], ""),
    ]


def test_a_row_takes_its_title_from_its_own_cell():
    page = Builder("docx")
    page.table([["1.", "Oars", "1.", "船桨"], ["1.1", "每船两支。", "1.1", "Each boat has two."]])
    result = split(page.build())
    assert [node["title"] for node in result.outline] == ["Oars", ""]
    assert result.chunks[0].headings == ["1. Oars", "1.1"]


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("1. We row.\n(a) Slowly.\n2. We bail.", [["1."], ["2."]]),
        ("1、甲方提供场地\n2、乙方支付租金", [["1、"], ["2、"]]),
        ("(A) We met.\n(B) We agreed.\n1. Boats\n1.1 They float.", [[], ["1. Boats", "1.1"]]),
        ("1. Boats, Oars and Bailers\nThey float.\n2. Dogs\nThey ride.", [["1. Boats, Oars and Bailers"], ["2. Dogs"]]),
        ("1. We row.\n2. We bail.\nAnnex 1\n1.1 Skiffs float.", [["1."], ["2."], ["Annex 1", "1.1"]]),
        ("1.1 We row.\nAnnex 1\n1. Skiffs float.\n2. Punts sink.", [["1.1"], ["Annex 1"]]),
    ],
)
def test_the_outermost_items_are_units_only_where_there_are_no_clauses(text, headings):
    assert [chunk.headings for chunk in splitter.split_text(text, "legal").chunks] == headings


def test_added_headings_stand_at_their_level():
    text = "第一章 船\n第一条 甲。\n【注】\n乙。\n第二条 丙。\nRule of Oars\n第三条 丁。"
    added = [{"level": 7, "pattern": "【.+】$"}, {"level": 4, "pattern": r"Rule of \w+$"}]
    assert [chunk.headings[1:] for chunk in splitter.split_text(text, "legal", add_headings=added).chunks] == [
        ["第一条"],
        ["第一条", "【注】"],
        ["第二条"],
        ["Rule of Oars", "第三条"],
    ]


def test_an_added_pattern_gives_a_marked_heading_its_level():
    text = "# Hire\n\nArticle 1 Row.\n\n## Item 1: Oars\n\nTwo.\n\nItem 2: Bailer\n\nOne."
    added = [{"level": 7, "pattern": "Item .+$"}]
    result = splitter.split_text(text, "legal", format="markdown", outline=True, add_headings=added)
    assert [(node["title"], node["parent"]) for node in result.outline] == [
        ("Hire", None),
        ("Row", 0),
        ("Item 1: Oars", 1),
        ("Item 2: Bailer", 1),
    ]


def test_added_headings_come_before_a_rules_own(tmp_path):
    (rule := tmp_path / "days.toml").write_text("extends = 'heading'\nheadings = [{level = 2, pattern = 'Day .$'}]")
    added = [{"level": 1, "pattern": "Day 0$"}]
    chunks = splitter.split_text("Day 0\nRest.\nDay 1\nRow.", str(rule), add_headings=added).chunks
    assert [chunk.headings for chunk in chunks] == [["Day 0"], ["Day 0", "Day 1"]]


@pytest.mark.parametrize(
    ("rule", "pattern", "cause"), [("auto", "a", "works only with"), ("legal", "[", "not a valid")]
)
def test_added_headings_that_cannot_work_are_refused(rule, pattern, cause):
    with pytest.raises(splitter.SplitError, match=f"`add_headings`.*{cause}"):
        splitter.split_text("Row.", rule, add_headings=[{"level": 1, "pattern": pattern}])


def test_a_long_heading_gives_a_short_title():
    document = Document("Row " * 500, "html", headings=[Heading(0, 1999, 1, "Row " * 500)])
    assert len(split(document).outline[0]["title"]) < 200
