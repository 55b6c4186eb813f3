import json

import pytest

from splitter import SplitError
from splitter.document.model import Document
from splitter.resources import RULES as BUILT_IN
from splitter.splitting import engine
from splitter.splitting.rules.rulebook import RuleBook
from tests.splitting.support import RULES


def book(folder, **files):
    for name, content in files.items():
        (folder / f"{name}.toml").write_text(content, encoding="utf-8")
    return RuleBook.load(folder)


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        ("auto", {"chunk_size": 5}, "'chunk_size': did you mean `max_size`"),
        ("auto", {"maxsize": 5}, "'maxsize': did you mean `max_size`"),
        ("auto", {"method": "fixed"}, "unknown option 'method'"),
        ("auto", {"max_size": 0}, "`max_size` must be a whole number from 1 to 100,000, not 0"),
        ("auto", {"max_size": 100_001}, "`max_size`"),
        ("auto", {"max_size": True}, "`max_size`"),
        ("auto", {"max_size": "500"}, "`max_size`"),
        ("auto", {"overlap": 1000}, r"`overlap` \(1000\) must be below"),
        ("auto", {"min_size": 1001}, "`min_size`"),
        ("auto", {"parent_size": 1000}, "`parent_size`"),
        ("auto", {"pack": "yes"}, "`pack` must be true or false"),
        ("auto", {"processors": "dedupe"}, "`processors` must be a list"),
        ("auto", {"processors": ["dedup"]}, "did you mean `dedupe`"),
        ("delimiter", {}, "needs `delimiter`"),
        ("delimiter", {"delimiter": ["a", ""]}, "`delimiter`"),
        ("delimiter", {"delimiter": []}, "`delimiter`"),
        ("regex", {"pattern": None}, "needs `pattern`"),
    ],
)
def test_a_bad_option_is_named(rule, options, message):
    with pytest.raises(SplitError, match=message) as error:
        RULES.resolve(rule, options)
    assert error.value.code == "invalid_request"


@pytest.mark.parametrize(("name", "advice"), [("Legl", "did you mean `legal`"), ("../x", "choose from auto, code")])
def test_an_unknown_rule(name, advice):
    with pytest.raises(SplitError, match=advice) as error:
        RULES.resolve(name, {})
    assert error.value.code == "unknown_rule"


def test_options_lie_over_the_rule_and_the_rule_over_its_base(tmp_path):
    rules = book(
        tmp_path,
        a='\ufeffextends = "b"\nmax_size = 300',
        b='extends = "page"\nmax_size = 200\noverlap = 20\npack = true',
    )
    plan = rules.resolve("a", {"overlap": 0, "max_size": None})
    assert (plan["rule"], plan["method"], plan["max_size"], plan["overlap"], plan["pack"]) == (
        "a",
        "page",
        300,
        0,
        True,
    )


def test_a_rule_can_replace_and_extend_a_built_in_one(tmp_path):
    plan = book(tmp_path, legal='extends = "legal"\nmax_size = 300').resolve("legal", {})
    assert plan == RULES.resolve("legal", {"max_size": 300})


@pytest.mark.parametrize(
    ("format", "rule"), [("csv", "table"), ("code", "code"), ("pptx", "page"), ("pdf", "recursive")]
)
def test_a_stored_plan_chooses_by_format(format, rule, tmp_path):
    plan = json.loads(json.dumps(book(tmp_path, small='extends = "auto"\nmax_size = 3').resolve("small", {})))
    result = engine.split(Document("abc def", format), plan)
    assert (result.document["rule"], len(result.chunks)) == (rule, 2)


def test_a_rule_file_can_define_headings(tmp_path):
    rule = r"""
        extends = "heading"
        headings = [{level = 1, pattern = '^Day \d+$'}, {level = 2, pattern = '(?i)(?P<label>item \d+):'}]
    """
    document = Document("Day 1\nItem 1: Roof.\n  ITEM 2: Door.\nDay 2\nNothing.", "text")
    chunks = engine.split(document, book(tmp_path, minutes=rule).resolve("minutes", {})).chunks
    assert [chunk.headings for chunk in chunks] == [["Day 1", "Item 1"], ["Day 1", "ITEM 2"], ["Day 2"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("max_size = ", "line 1|end of document"),
        ("max_sise = 5", "'max_sise': did you mean `max_size`"),
        ("overlap = 5000", "`overlap`"),
        ('method = "regexp"', "did you mean `regex`"),
        ('extends = "leagl"', "`extends`.*did you mean `legal`"),
        ('extends = "bad"', "`extends`"),
        ('extends = "heir"', "extend each other"),
        ('pattern = "("', "`pattern` is not a valid pattern"),
        ("[[headings]]\nlevel = 1", "needs `pattern`"),
        ('[[headings]]\nlevel = 1\npattern = "["', "`headings` is not a valid pattern"),
        ('[[headings]]\nlevel = 1\npattern = "a"', '`headings`.*extends = "heading"'),
        ('[formats]\npdf = "pgae"', "`formats`.*did you mean `page`"),
        ('[formats]\npdf = "auto"', "`formats`"),
        ('[formats]\npdf = "regex"\nother = 3', "`formats`"),
    ],
)
def test_a_bad_file_is_reported_by_file_and_key(content, message, tmp_path):
    with pytest.raises(SplitError, match=rf"(bad|heir)\.toml: .*({message})"):
        book(tmp_path, bad=content, heir='extends = "bad"')


def test_a_missing_folder_is_reported(tmp_path):
    with pytest.raises(SplitError, match="does not exist"):
        RuleBook.load(tmp_path / "gone")


def test_the_built_in_files_pass_the_checks_on_a_users_own(tmp_path):
    rules = book(tmp_path, **{f"my_{path.stem}": path.read_text(encoding="utf-8") for path in BUILT_IN.glob("*.toml")})
    assert len(list(rules)) == 2 * 14


def test_a_plan_holds_a_newer_option_only_if_it_is_used(tmp_path):
    first_release = {"rule", "method", "max_size", "overlap", "min_size", "pack", "heading_context", "processors"}
    rules = book(tmp_path, a="locations = true")
    assert rules.resolve("a", {"locations": False, "ocr": "auto", "add_headings": []}).keys() == first_release
    assert rules.resolve("a", {"previous": []}).keys() == first_release | {"locations", "previous"}
