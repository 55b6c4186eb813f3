import gzip
import hashlib
import io
import random
import subprocess
import sys
import tarfile

import pytest

from splitter.document.errors import SplitError
from splitter.readers import read_string
from tests.readers.samples import compound_file, document, docx, ods, paragraph, pptx, refusal, xls, xlsx, zipped

SIGNED = {
    "docx": lambda: docx(paragraph("Hello")),
    "pptx": lambda: pptx(""),
    "xlsx": lambda: xlsx(Data=[["a"]]),
    "xls": lambda: xls(Data=[["a"]]),
    "ods": lambda: ods(Data=""),
}
PAGE = "<!-- saved -->\n<!DOCTYPE html><p>Hello</p>"


def tar():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("notes.txt"))
    return buffer.getvalue()


@pytest.mark.parametrize("format", SIGNED)
def test_a_signature_outranks_every_label(format):
    data = SIGNED[format]()
    found = document(data, "WRONG.TXT", format="csv", content_type="text/html")
    assert (found.format, found.sha256, found.encoding) == (format, hashlib.sha256(data).hexdigest(), None)


@pytest.mark.parametrize("format", SIGNED)
def test_a_file_that_was_cut_short_is_damaged(format):
    data = SIGNED[format]()
    for length in (8, 300, len(data) // 2):
        assert refusal(data[:length], f"a.{format}").code == "unreadable"


@pytest.mark.parametrize(
    ("labels", "format"),
    [
        ({"format": "CSV", "filename": "a.json", "content_type": "text/html"}, "csv"),
        ({"format": ".Md"}, "markdown"),
        ({"filename": "Report.V2.JSON", "content_type": "text/html"}, "json"),
        ({"filename": "report.v2", "content_type": "Text/HTML; charset=utf-8"}, "html"),
        ({"filename": "csv", "content_type": "application/octet-stream"}, "text"),
        ({}, "text"),
    ],
)
def test_without_a_signature_the_labels_decide_in_order(labels, format):
    assert document("12", **labels).format == format


@pytest.mark.parametrize(
    ("labels", "language"),
    [
        ({"filename": "a.PY"}, "python"),
        ({"format": "code", "filename": "a.tsx"}, "tsx"),
        ({"format": "C++", "filename": "a.h"}, "cpp"),
        ({"content_type": "text/javascript"}, "javascript"),
        ({"format": "code"}, None),
    ],
)
def test_code_has_its_language(labels, language):
    found = document("x = 1\r\n", **labels)
    assert (found.format, found.language, found.text) == ("code", language, "x = 1\n")


def test_a_web_page_is_known_by_its_start_unless_its_tags_are_wanted():
    for name in (None, "a.txt", "a.doc", "a.xls"):
        assert document(PAGE, name).text == "Hello"
    assert document(PAGE.encode("utf-16")).text == "Hello"
    assert document(PAGE, format="text").text == document(PAGE, "a.php").text == PAGE


@pytest.mark.parametrize("data", ["a\tb\n1\t2", "<table><tr><td>a<td>b<tr><td>1<td>2</table>"])
def test_an_export_that_only_claims_to_be_xls_is_read(data):
    assert document(data, "export.xls").text == "| a | b |\n| 1 | 2 |"


@pytest.mark.parametrize("text", ["BMI,height", "MZ was here", "ID3 tags", "PK Ltd", "A PDF starts with %PDF-1.7."])
def test_text_that_resembles_a_signature_is_text(text):
    assert document(text).text == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0", b"II*\0", b"RIFF\0\0\0\0WEBP"])
def test_an_image_is_a_scanned_page(data):
    found = document(data, "a.txt")
    assert (found.format, found.text, found.scanned_pages) == ("image", "", [1])


@pytest.mark.parametrize(
    ("make", "code", "advice"),
    [
        (lambda: compound_file("EncryptedPackage"), "encrypted", "password"),
        (lambda: zipped({"[Content_Types].xml": "", "visio/a.xml": ""}), "unsupported_format", "save it as PDF"),
        (lambda: gzip.compress(b"Hello"), "unsupported_format", "unpack it"),
        (tar, "unsupported_format", "unpack it"),
        (lambda: random.Random(1).randbytes(4000), "unsupported_format", "binary data"),
        (lambda: bytes(range(256)) * 50, "unsupported_format", "binary data"),
        (lambda: b"", "empty", "no bytes"),
    ],
)
def test_what_cannot_be_read_is_named(make, code, advice):
    error = refusal(make(), "upload.txt")
    assert error.code == code
    assert advice in error.message


@pytest.mark.parametrize("name", ["a.doc", "a.rtf", "a.msg"])
def test_text_under_an_old_formats_name_is_text_and_other_bytes_are_damage(name):
    assert document("Hello", name).format == "text"
    assert refusal(random.Random(1).randbytes(4000), name).code == "unreadable"


def test_wrong_labels_are_named():
    assert refusal("Access denied", "a.pdf").code == "unreadable"
    error = refusal("Hello", format="wordperfect")
    assert error.code == "unsupported_format"
    assert "wordperfect" in error.message


@pytest.mark.parametrize("labels", [{}, {"format": "markdown"}, {"filename": "a.py"}, {"filename": "a.pdf"}])
def test_a_string_keeps_its_offsets(labels):
    found = read_string("\ufeffa\r\nb\0c\ud800", **labels)
    assert (found.text, found.encoding) == ("\ufeffa\r\nb c ", None)


def test_a_string_in_another_format_is_read():
    found = read_string("<p>合同</p>", "html")
    assert (found.text, found.encoding) == ("合同", None)
    assert found.sha256 == hashlib.sha256("<p>合同</p>".encode()).hexdigest()
    with pytest.raises(SplitError, match="send the file's bytes"):
        read_string("Hello", "docx")


def test_a_string_loads_no_reader_library_and_looks_for_no_plug_in():
    program = (
        "import sys; from splitter.readers import plugins, read_string; read_string('a', filename='a.txt');"
        "print({'chardet', 'selectolax', 'xlrd', 'pypdfium2'} & set(sys.modules),"
        "plugins.installed.cache_info().misses)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set() 0"
