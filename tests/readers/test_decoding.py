import pytest

from tests.readers.samples import document, refusal

CHINESE = "本合同自双方签字之日起生效，有效期为三年。\n任何一方不得擅自变更。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030")),
        ("Terms of sale\nNo refunds.", "utf-16-le"),
        ("本契約自雙方簽字之日起生效，有效期間為三年。\n任何一方不得擅自變更。", "big5"),
        ("この契約は署名の日から三年間有効とする。\n変更には双方の同意が必要です。", "shift_jis"),
        ("The café’s “final” price is 15 €.\nAsk José for a résumé.", "cp1252"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(text, encoding, line_end):
    data = text.replace("\n", line_end).encode(encoding)
    found = document(data, "a.txt")
    assert found.text == text
    assert data.decode(found.encoding).replace(line_end, "\n") == text


def test_the_whole_file_decides_its_encoding():
    text = "plain words " * 30_000 + CHINESE
    assert document(text.encode()).text == text


def test_a_given_encoding_overrides_detection():
    assert document("é".encode(), encoding="Latin-1").text == "Ã©"
    assert document("\ufeffé".encode(), encoding="utf-8").text == "é"


def test_a_wrong_encoding_is_named():
    assert refusal(CHINESE.encode("gbk"), encoding="utf-8").code == "unreadable"
    assert refusal("a", encoding="klingon").code == refusal("a", encoding="base64").code == "invalid_request"


def test_nul_and_lone_surrogates_become_spaces():
    assert document(b"Read on\0Monday").text == "Read on Monday"
    assert document("a\ud800b".encode("utf-16", "surrogatepass"), encoding="utf-16").text == "a b"


@pytest.mark.parametrize("text", ["BMW 合同", "OTTO,Hamburg", "\x1b[32mPASSED\x1b[0m", "Saved by DOS.\x1a"])
def test_text_that_opens_like_a_binary_format_or_has_control_characters_is_read(text):
    assert document(text.encode(), "a.txt").text == text


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("100 元", "gbk", "GBK"),
        ("朱镕基 €", "gb18030", '"gb2312"'),
        ("สวัสดี…", "cp874", "windows-874"),
        ("สวัสดี…", "cp874", "TIS-620"),
        ("שלום עולם", "iso8859-8", "ISO-8859-8-I"),
        ("会議①", "cp932", "x-sjis"),
        ("会議①", "cp932", "Windows-31J"),
        ("Şirket’in", "cp1254", "iso-8859-9"),
        ("合同生效。", "utf-8-sig", "gbk"),
        ("合同生效。", "utf-8", "binary"),
        ("Straße 5, Zürich", "latin-1", "iso-8859-1"),
        ("à bientôt", "latin-1", "latin1"),
        ("“final” 15 €", "cp1252", "ISO-8859-1"),
        ("é", "utf-8", "ISO-8859-1"),
        ("合同生效。", "utf-8", "us-ascii"),
        ("合同生效。", "gbk", "ISO-8859-1"),
        ("Договор вступает в силу", "cp1251", "ISO-8859-1"),
    ],
)
def test_a_servers_charset_is_believed_and_its_default_is_a_hint(text, encoding, label):
    assert document(text.encode(encoding), content_type=f"text/plain; charset={label}").text == text


def test_a_wrong_charset_is_named_and_a_given_encoding_overrides_it():
    labels = {"content_type": "text/plain; charset=utf-8"}
    assert "as it is labelled" in refusal(CHINESE.encode("gbk"), **labels).message
    assert document(CHINESE.encode("gbk"), encoding="gbk", **labels).text == CHINESE
