from xml.etree.ElementTree import XMLParser

import pytest

from splitter.readers import File, archive
from splitter.readers.archive import Archive
from tests.readers.samples import zipped


def test_a_name_in_utf_8_needs_no_flag():
    data = zipped({"xxxxxx.xml": "one", "é.xml": "two"}).replace(b"xxxxxx", "合同".encode())
    assert [Archive(File(data)).read(name) for name in ("合同.xml", "é.xml")] == [b"one", b"two"]


def test_a_word_is_found_across_blocks():
    opened = Archive(File(zipped({"a": " " * (2**13 - 3) + "needle"})))
    assert opened.mentions("a", b"pin", b"needle")
    assert not opened.mentions("a", b"pin")


@pytest.mark.parametrize("huge", ['<b c="{}"/>', "<!--{}-->"])
def test_a_huge_token_is_fed_to_the_parser_in_few_pieces(huge, monkeypatch):
    sizes = []

    class Counting(XMLParser):
        def feed(self, data):
            sizes.append(len(data))
            super().feed(data)

    monkeypatch.setattr(archive, "XMLParser", Counting)
    opened = Archive(File(zipped({"a": f"<a><p>1</p>{huge.format('x>' * 2_000_000)}<p>2</p></a>"})))
    assert [element.text for _, element in opened.stream("a", {"p"})] == ["1", "2"]
    assert [element.text for element in opened.parse("a").iter("p")] == ["1", "2"]
    assert len(sizes) < 40
