"""ZIP archives, and what holds for the members of any archive or mail."""

import struct
import zipfile
import zlib
from io import BytesIO

import pytest

from splitter import split_file
from splitter.document import limits
from splitter.readers.members import MAX_WARNINGS
from tests.readers.pdf import making
from tests.readers.samples import blocks, compound_file, document, docx, outline, paragraph, refusal, zipped

LOCKED = compound_file("EncryptedPackage")
SCAN = making.pdf(making.picture())


def with_raw_name(name, extra=b""):
    """`zipfile` writes only ASCII or marked UTF-8."""
    entry = zipfile.ZipInfo(stand_in := "~" * len(name))
    entry.extra = extra
    with zipfile.ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr(entry, "Hens")
    return buffer.getvalue().replace(stand_in.encode(), name)


def test_each_member_stands_under_its_path_and_hidden_ones_do_not():
    hidden = dict.fromkeys([".git/config", "__MACOSX/._a", "farm/~$a.docx", "Thumbs.db"], "Junk")
    found = document(zipped({"farm/": "", "farm\\a.md": "# Hens\n\nLay.", "./b.txt": "Cows.\n", **hidden}))
    assert found.text == "farm/a.md\n\n# Hens\n\nLay.\n\nb.txt\n\nCows."
    assert outline(found) == [(1, "farm/a.md"), (2, "Hens"), (1, "b.txt")]
    assert (found.format, found.page_starts, found.warnings) == ("zip", None, [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("镕铸说明.txt", "gbk"),
        ("目录.txt", "gbk"),
        ("系统.txt", "gbk"),
        ("损害赔偿.txt", "gbk"),
        ("계약서.txt", "cp949"),
        ("採購合約.txt", "big5"),
        ("見積書.txt", "cp932"),
        ("Müller.txt", "cp850"),
        ("Müller.txt", "utf-8"),
        ("合同.txt", "utf-8"),
    ],
)
def test_a_name_is_read_in_its_code_page(name, encoding):
    assert blocks(with_raw_name(name.encode(encoding))) == [name, "Hens"]


def test_a_second_name_in_unicode_is_believed():
    raw, field = b"\xb0\xa1.txt", "가.txt".encode()
    extra = struct.pack("<2sHBI", b"up", len(field) + 5, 1, zlib.crc32(raw)) + field
    assert blocks(with_raw_name(raw, extra))[0] == "가.txt"


def test_locations_and_annotations_are_the_members_own(tmp_path):
    inserted = paragraph('<w:ins w:author="Ann"><w:r><w:t>Cows</w:t></w:r></w:ins>')
    inner = zipped({"a.pdf": making.pdf("", making.text("Hens")), "b.docx": docx(inserted), "c.json": '{"n": 1}'})
    (path := tmp_path / "a.zip").write_bytes(zipped({"in.zip": inner}))
    result = split_file(path, locations=True, annotations=True)
    places = {result.text[one["start"] : one["end"]]: one for one in result.chunks[0].locations if one["file"]}
    assert [one["file"] for one in places.values()] == ["in.zip/a.pdf", "in.zip/b.docx", "in.zip/c.json"]
    assert (places["Hens"]["page"], places["Cows"]["paragraph"], result.chunks[0].pages) == (2, 1, None)
    assert [result.text[one["start"] : one["end"]] for one in result.annotations] == ["Cows"]


def test_under_legal_each_member_has_numbers_of_its_own(tmp_path):
    members = {
        "a.txt": "第一章 总则\n\n第一条 甲。\n\n第二条 乙。",
        "in.zip": zipped({"b.txt": "第一条 丙。\n\n第二条 丁。"}),
    }
    (path := tmp_path / "a.zip").write_bytes(zipped({**members, "1. Note.txt": "Hens lay."}))
    result = split_file(path, "legal", outline=True)
    assert [chunk.headings for chunk in result.chunks] == [
        *(["a.txt", "第一章 总则", article] for article in ("第一条", "第二条")),
        *(["in.zip", "b.txt", article] for article in ("第一条", "第二条")),
        ["1. Note.txt"],
    ]
    assert [node["parent"] for node in result.outline] == [None, 0, 1, 1, None, 4, 5, 5, None]
    assert all(result.text.startswith(node["number"], node["start"]) for node in result.outline)
    assert result.warnings == []
    path.write_bytes(zipped({"a.txt": "Hens lay.", "b.txt": "Cows low."}))
    assert [warning["code"] for warning in split_file(path, "legal").warnings] == ["no_units"]


def test_a_member_that_cannot_be_read_is_named_with_its_cause():
    partly = making.pdf(making.text("Hens lay an egg a day."), making.picture())
    found = document(zipped({"in.zip": zipped({"locked.docx": LOCKED, "a.pdf": partly}), "b.pdf": "Denied"}))
    assert found.text == "in.zip\n\na.pdf\n\nHens lay an egg a day."
    locked, scanned, wrong = found.warnings
    assert locked["message"].startswith("in.zip: locked.docx: ") and "password" in locked["message"]
    assert scanned["message"].startswith("in.zip: a.pdf: ") and scanned["message"].endswith(": 2")
    assert [one["code"] for one in (locked, scanned, wrong)] == ["content_left_out", "needs_ocr", "content_left_out"]


@pytest.mark.parametrize(("first", "code"), [(LOCKED, "encrypted"), (SCAN, "needs_ocr"), (" ", "empty")])
def test_if_nothing_can_be_read_the_error_is_the_first_members(first, code):
    error = refusal(zipped({"first": first, "b.pdf": "Denied"}))
    assert (error.code, error.message[:7]) == (code, "first: ")


def test_an_encrypted_or_damaged_archive_has_the_usual_code():
    data = zipped({"a.txt": "Hens lay."})
    flags = data.index(b"PK\1\2") + 8
    assert refusal(data[:flags] + b"\1" + data[flags + 1 :]).code == "encrypted"
    assert refusal(data[:-30]).code == refusal(data[:36] + b"\0" + data[37:]).code == "unreadable"


def test_warnings_are_few_however_many_members_fail():
    found = document(zipped({"a.txt": "Hens", **{f"{n}.pdf": "Denied" for n in range(MAX_WARNINGS + 7)}}))
    assert len(found.warnings) == MAX_WARNINGS + 1 and "7 more" in found.warnings[-1]["message"]


def test_five_levels_are_read_and_six_are_too_many():
    data = b"Hens"
    for _ in range(5):
        data = zipped({"a": data, "b.txt": "Cows"})
    assert "Hens" in blocks(data)
    assert refusal(zipped({"b.txt": "Cows", "a": data})).code == "too_large"


@pytest.mark.parametrize(
    "member", [zipped({"a.txt": "a" * 15_000}), docx(paragraph("a" * 12_000))], ids=["zip", "docx"]
)
def test_all_levels_share_the_limit_on_bytes(member):
    assert document(zipped(dict.fromkeys("ab", member)), max_bytes=10_000).warnings == []
    assert refusal(zipped(dict.fromkeys("abcd", member)), max_bytes=10_000).code == "too_large"


def test_a_member_that_is_past_the_limit_by_itself_refuses_the_whole():
    assert refusal(zipped({"a": "Hens", "b": docx(paragraph("a" * 50_000))}), max_bytes=10_000).code == "too_large"


def test_all_levels_share_the_limit_on_members(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 5)
    inner = zipped({"a": "Hens", "b": "Cows"})
    assert refusal(zipped({"a": inner, "b": inner})).code == "too_large"
