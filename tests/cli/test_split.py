import argparse
import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict

import pytest

import splitter
from splitter import cli
from splitter.cli import rule_arguments
from splitter.splitting.rules.options import OPTIONS

TEXT = "# 合同\n\nIt rained. We stayed in.\n\n第一条 本合同自签字之日起生效。\n"
HOSTILE = (
    "# Title \x1b]0;owned\x07\n\n" + "Plain words. " * 20 + "\x1b[2J \x9b31m \u202eevil \u2028 [red]x[/red] :smile:\n"
)


def asked_for(fields):
    optional = ("section", "locations", "new", "extra", "outline", "annotations", "removed")
    return {name: value for name, value in fields.items() if name not in optional}


@pytest.fixture
def document(tmp_path):
    (path := tmp_path / "a.md").write_text(TEXT)
    return path


@pytest.fixture
def split(capsys):
    def run(*arguments):
        return cli.main(["split", *map(str, arguments)]), *capsys.readouterr()

    return run


def test_a_pipe_gets_a_chunk_a_line(split, document):
    status, out, err = split(document, "--max-size", "20", "--overlap", "5")
    chunks = splitter.split_file(document, max_size=20, overlap=5).chunks
    assert (status, err) == (0, "") and len(chunks) > 2
    assert list(map(json.loads, out.splitlines())) == [asked_for(asdict(chunk)) for chunk in chunks]


def test_json_is_the_whole_result(split, document):
    _, out, _ = split(document, "--to", "JSON", "--max-size", "20", "-o", "parent_size=40")
    whole = asked_for(asdict(splitter.split_file(document, max_size=20, parent_size=40)))
    assert json.loads(out) == whole | {name: list(map(asked_for, whole[name])) for name in ("chunks", "parents")}


@pytest.mark.parametrize(("form", "encoding"), [("jsonl", "utf-8"), ("json", "utf-16"), ("ids", "utf-8-sig")])
def test_previous_reads_an_earlier_output(split, document, tmp_path, form, encoding):
    held = [chunk.id for chunk in splitter.split_file(document, max_size=20).chunks]
    output = "\r\n".join(held) if form == "ids" else split(document, "--max-size", "20", "--to", form)[1]
    (earlier := tmp_path / "earlier").write_text(output, encoding)
    document.write_text(TEXT.replace("签字", "盖章"))
    result = json.loads(split(document, "--max-size", "20", "--previous", earlier, "--to", "json")[1])
    assert ([chunk["new"] for chunk in result["chunks"]], result["removed"]) == ([False, False, True], held[-1:])


@pytest.mark.parametrize(("name", "cause"), [("missing", "cannot read"), ("a.md", "holds neither chunks nor")])
def test_previous_names_what_is_wrong_with_its_file(split, document, name, cause):
    status, _, err = split(document, "--previous", document.with_name(name))
    assert status == 1 and cause in err


def test_json_has_what_options_ask_for(split, document):
    result = json.loads(split(document, "--to", "json", "-o", "locations", "-o", "annotations", "-o", "previous=x")[1])
    assert (result["annotations"], result["removed"], "outline" in result) == ([], ["x"], False)
    assert [(chunk["new"], chunk["locations"][0]["lines"][0]) for chunk in result["chunks"]] == [(True, 1)]


def test_the_document_as_markdown(split, tmp_path):
    (path := tmp_path / "a.html").write_text("<h1>Farm</h1><p>Hens lay.</p>")
    assert split(path, "--to", "markdown") == (0, "# Farm\n\nHens lay.\n", "")


def test_a_rule_file_a_format_and_an_encoding_are_used(split, tmp_path):
    (rule := tmp_path / "mine.toml").write_text('extends = "paragraph"')
    (path := tmp_path / "a.txt").write_bytes("Café.\n\nTea.".encode("cp437"))
    result = json.loads(split(path, "--rule", rule, "--format", "markdown", "--encoding", "cp437", "--to", "json")[1])
    assert [chunk["text"] for chunk in result["chunks"]] == ["Café.", "Tea."]
    assert result["document"]["format"] == "markdown"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["max_size=500", "Max-Size = 1,200"], {"max_size": 1200}),
        (["min_size=５０", "parent_size=10_000", "overlap=0"], {"min_size": 50, "parent_size": 10000, "overlap": 0}),
        (["pack", "heading_context=No"], {"pack": True, "heading_context": False}),
        (["tokenizer=None", "parent_size="], {}),
        (["tokenizer=cl100k_base"], {"tokenizer": "cl100k_base"}),
        (["processors=remove_urls, dedupe"], {"processors": ["remove_urls", "dedupe"]}),
        (["processors=['remove_urls']", 'processors=["dedupe"]'], {"processors": ["remove_urls", "dedupe"]}),
        (["processors=[]"], {"processors": []}),
        (["pattern=[1]"], {"pattern": "[1]"}),
        (["pattern=(?=a=b) "], {"pattern": "(?=a=b) "}),
        ([f"delimiter={each}" for each in ("1", "true", ",", " ", "[]")], {"delimiter": ["1", "true", ",", " ", "[]"]}),
        (['delimiter=["。", "\\n"]'], {"delimiter": ["。", "\n"]}),
    ],
)
def test_options_are_read_as_people_type_them(typed, meant):
    arguments = cli.build_parser("split").parse_args(["split", "a", *(f"--option={pair}" for pair in typed)])
    assert rule_arguments.options_of(arguments) == meant


def test_the_help_describes_every_option():
    parser = argparse.ArgumentParser()
    rule_arguments.add_rule_arguments(parser, "")
    shown = "".join(parser.format_help().split())
    assert [name for name, option in OPTIONS.items() if "".join(option.help.split()) not in shown] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--max-size", "1.000"], "invalid_request: option `max_size` must be a whole number"),
        (["-o", "pack=maybe"], "invalid_request: option `pack` must be true or false"),
        (["-o", "max_size"], "invalid_request: -o takes KEY=VALUE"),
        (["-o", "path=x"], "invalid_request: unknown option 'path'"),
        (["-o", "rule=legal"], "use --rule"),
        (["--rule", "nope"], "unknown_rule"),
    ],
)
def test_a_mistake_is_named(split, document, arguments, cause):
    status, out, err = split(document, *arguments)
    assert (status, out) == (1, "") and cause in err


@pytest.mark.parametrize("form", ["text", "jsonl", "json", "html"])
def test_no_form_lets_a_control_character_through(split, tmp_path, form):
    (path := tmp_path / "\x1b[2J.md").write_text(HOSTILE)
    status, out, _ = split(path, "--to", form, "--encoding", "utf-8", "-o", "heading_context")
    assert status == 0 and "[red]x[/red] :smile:" in out
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]", out)
    if form == "jsonl":
        assert [json.loads(line)["text"] for line in out.splitlines()] == [HOSTILE.strip()]


@pytest.mark.parametrize(
    ("encoding", "shown"), [("utf-8", "── 1 · size 24 · 合同"), ("ascii", r"-- 1 | size 24 | \u5408")]
)
def test_a_terminal_gets_text_to_read(document, encoding, shown):
    document.write_text("# 合同\n\nA first paragraph.\n\nIt rained. We stayed in.")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "splitter", "split", document, "--max-size", "30"]
    subprocess.run(command, stdout=theirs, env=os.environ | {"PYTHONIOENCODING": encoding}, check=True)
    os.close(theirs)
    screen = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):  # which is how a terminal ends
        while data := terminal.read(4096):
            screen += data
    lines = re.sub(r"\x1b\[[\d;]*m", "", screen.decode()).splitlines()
    assert lines[lines.index("It rained. We stayed in.") - 1].startswith(shown) and "2 chunks" in lines[-1]


def test_the_outline_is_printed_as_a_tree(split, tmp_path):
    (path := tmp_path / "a.txt").write_text(
        "1. Rent\n1.1 Deposit. It covers:\n(a) \x1b[2J" + "repairs " * 20 + "\n2. Term\nA year."
    )
    status, out, err = split(path, "--rule", "legal", "--to", "outline")
    assert (status, err) == (0, "")
    assert out.splitlines() == ["1. Rent", "  1.1 Deposit", f"    (a) \\x1b[2J{'repairs ' * 6}repairs…", "2. Term"]
