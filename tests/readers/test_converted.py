from itertools import pairwise

import pytest

from splitter.document.errors import SplitError
from splitter.readers import Builder
from splitter.readers.converted import with_pages, with_text, without_scans
from tests.readers.samples import document, headers, outline


def pdf(*titles, scanned):
    builder = Builder("pdf")
    for title in titles:
        builder.page()
        builder.heading(title, 1)
    found = builder.build()
    found.scanned_pages, found.sha256 = scanned, "abc"
    return found


def pages(found):
    return [found.text[start:end] for start, end in pairwise([*found.page_starts, len(found.text)])]


def test_without_a_converter_scans_are_listed():
    [warning] = without_scans(pdf("", "Own", "", scanned=[1, 3])).warnings
    assert warning["code"] == "needs_ocr"
    assert warning["message"].endswith("1, 3")
    assert without_scans(pdf("Own", scanned=[])).warnings == []


def test_a_stamp_on_a_scan_is_not_its_text():
    with pytest.raises(SplitError) as caught:
        without_scans(pdf("p. 1", scanned=[1]))
    assert caught.value.code == "needs_ocr"


def test_text_stands_for_the_whole_file():
    found = with_text(pdf("Own", "", scanned=[2]), "# All\r\n\r\nof\0it")
    assert (found.text, found.format, found.sha256, found.page_starts) == ("# All\n\nof it", "pdf", "abc", None)
    assert (outline(found), found.scanned_pages) == ([(1, "All")], [])


def test_pages_fill_only_those_without_text():
    table = "| a |\n|---|\n| 1 |"
    found = with_pages(pdf("p. 1", "Own", "", "", scanned=[1, 4]), ["## First\n", "Misread", "", table, "Extra"])
    assert pages(found) == ["## First\n\n", "Own\n\n", "", table]
    assert outline(found) == [(2, "First"), (1, "Own")]
    assert headers(found)[0][0] == "| a |"
    assert (found.warnings, found.scanned_pages, found.sha256) == ([], [], "abc")


def test_a_scan_with_no_entry_gets_a_warning():
    found = with_pages(pdf("", "", scanned=[1, 2]), ["One"])
    assert pages(found) == ["One", ""]
    assert found.warnings[0]["message"].endswith(": 2")


def test_an_image_has_as_many_pages_as_its_answer():
    assert pages(with_pages(document(b"II*\0"), ["One", "Two"])) == ["One\n\n", "Two"]
