import doctest
import hashlib
import subprocess
import sys
from copy import copy

import orjson
import pytest

import splitter
from splitter import cli, library
from splitter.document.model import Document


def code_of(call, *arguments, **options):
    with pytest.raises(splitter.SplitError) as error:
        call(*arguments, **options)
    return error.value.code


def test_a_result():
    result = orjson.loads(orjson.dumps(splitter.split_text("# A\r\n\r\nb\0c\ud800", format="markdown")))
    assert len(result["chunks"][0].pop("id")) == 32
    assert len(result["document"].pop("sha256")) == 64
    chunk = {"index": 0, "text": "# A\r\n\r\nb c", "start": 0, "end": 10, "context": "", "size": 10, "headings": ["A"]}
    assert result == {
        "text": "# A\r\n\r\nb c ",
        "chunks": [
            chunk | {"pages": None, "parent": None, "section": None, "locations": None, "new": None, "extra": {}}
        ],
        "parents": [],
        "warnings": [],
        "outline": None,
        "annotations": None,
        "removed": None,
        "document": {
            "format": "markdown",
            "characters": 11,
            "encoding": None,
            "pages": None,
            "page_starts": None,
            "pictures": 0,
            "rule": "recursive",
            "splitter_version": splitter.__version__,
        },
    }


def test_a_file_with_its_format_and_encoding(tmp_path):
    (tmp_path / "upload").write_bytes(data := "名,价\n茶,3\n".encode("gbk"))
    result = splitter.split_file(str(tmp_path / "upload"), format="csv", encoding="gbk")
    assert (result.text.strip(), result.document["rule"]) == ("| 名 | 价 |\n| 茶 | 3 |", "table")
    assert result.document["sha256"] == hashlib.sha256(data).hexdigest()


def test_locations_are_given_for_chunks_and_parents(tmp_path):
    (path := tmp_path / "a.txt").write_text(text := "One.\nTwo.\n\nThree.")
    options = {"max_size": 6, "parent_size": 12, "locations": True}
    for result in splitter.split_file(path, **options), splitter.split_text(text, **options):
        assert [chunk.locations[0]["lines"] for chunk in result.chunks] == [[1, 1], [2, 2], [4, 4]]
        assert result.parents[0].locations == [{"start": 0, "end": 9, "lines": [1, 2]}]


def test_readers_are_given_their_options(monkeypatch):
    files = []
    monkeypatch.setattr(library.readers, "read", lambda file: files.append(file) or Document("Hi.", "text"))
    splitter.split_file(__file__, annotations=True, tracked_changes="reject", ocr="off")
    assert [(f.locations, f.annotations, f.tracked_changes, f.ocr) for f in files] == [(False, True, "reject", "off")]


def test_markdown_is_what_the_processors_left():
    html = "<h2>Farm</h2><p>Ask a@b.org</p>"
    result = splitter.split_text(html, "fixed", format="html", processors=["remove_emails"])
    assert result.markdown().strip() == copy(result).markdown().strip() == "## Farm\n\nAsk"


def test_bad_input(tmp_path, monkeypatch):
    assert code_of(splitter.split_text, " \n\0") == "empty"
    assert code_of(splitter.split_text, b"bytes") == "invalid_request"
    assert code_of(splitter.split_text, "Hi.", tokenizer=str.split) == "invalid_request"
    assert code_of(splitter.split_text, "Hi.", 5) == "invalid_request"
    assert code_of(splitter.split_text, "Hi.", tmp_path / "gone.toml") == "unknown_rule"
    assert code_of(splitter.split_file, tmp_path / "gone.txt") == "source_not_found"
    assert code_of(splitter.split_file, tmp_path) == "source_not_found"
    monkeypatch.setattr(library, "MAX_SOURCE_BYTES", 10)
    assert code_of(splitter.split_file, __file__) == "too_large"


def test_options_are_checked_before_the_file_is_read(tmp_path):
    assert code_of(splitter.split_file, tmp_path / "gone.txt", max_size=0) == "invalid_request"
    assert code_of(splitter.split_file, tmp_path / "gone.txt", "regex", pattern="(") == "invalid_request"


def test_ones_own_rule_by_path_and_by_name(tmp_path, monkeypatch, capsys):
    path = tmp_path / "list.toml"
    path.write_text('extends = "delimiter"\ndelimiter = ";"\ndescription = "one item"')
    assert len(splitter.split_text("a;b", path).chunks) == len(splitter.split_text("a;b", str(path)).chunks) == 2
    assert code_of(splitter.split_text, "a;b", "list") == "unknown_rule"

    monkeypatch.setenv("SPLITTER_RULES_DIR", str(tmp_path))
    assert splitter.split_text("a;b", "list").document["rule"] == "list"
    assert cli.main(["rules"]) == 0
    lines = dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    assert (len(lines), lines["page"], lines["list"]) == (15, "one page or slide", f"one item ({path})")


def test_the_docstrings_examples():
    assert doctest.testmod(library) == (0, 1)


def test_importing_loads_no_heavy_library():
    script = "import sys; old = set(sys.modules); import splitter; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    packages = {name.partition(".")[0] for name in loaded if not name.startswith("_")}
    assert packages - sys.stdlib_module_names == {"splitter", "xxhash"}
