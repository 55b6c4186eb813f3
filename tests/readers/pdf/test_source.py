import hashlib
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from splitter import SplitError
from splitter.readers import File, read
from splitter.readers.pdf.source import MAX_PAGES
from tests.readers.pdf.making import document, lines, page_texts, pdf, picture, text

WORDS = "The text of an ordinary page."
GLYPHS = "".join(chr(ord(letter) - 64) if letter != " " else "\x03" for letter in "PRESENT OPEN POSTS" * 3)
# The standard security handler pads every password with these bytes.
PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")


def code(data):
    with pytest.raises(SplitError) as error:
        read(File(data))
    return error.value.code


def rc4(key, data):
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    output, j = bytearray(), 0
    for count, byte in enumerate(data, 1):
        i = count % 256
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        output.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(output)


def locked(password):
    """40-bit RC4, with copying and printing forbidden. The page's content is object 6."""
    owner, permissions, name = b"o" * 32, -64, b"file"
    key = hashlib.md5(
        (password + PADDING)[:32] + owner + permissions.to_bytes(4, "little", signed=True) + name
    ).digest()[:5]
    content = text(WORDS).encode()
    sealed = rc4(hashlib.md5(key + b"\x06\0\0\0\0").digest()[:10], content)
    keys = f"/Filter/Standard/V 1/R 2/P {permissions}/O<{owner.hex()}>/U<{rc4(key, PADDING).hex()}>"
    return pdf(content.decode(), trailer=f"/Encrypt<<{keys}>>/ID[(file)(file)]").replace(content, sealed)


def test_a_password_is_named_but_a_ban_on_copying_is_no_obstacle():
    assert code(locked(b"secret")) == "encrypted"
    assert read(File(locked(b""))).text == WORDS


@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_a_file_that_is_cut_off_is_unreadable(share):
    whole = pdf(*[text(WORDS)] * 20)
    assert code(whole[: int(len(whole) * share)]) == "unreadable"


def test_a_wrong_index_or_bytes_before_the_header_are_no_obstacle():
    whole = pdf(text(WORDS))
    assert read(File(whole.replace(b"1 0 obj", b"\n\n\n1 0 obj", 1))).text == WORDS
    assert read(File(b"Content-Type: application/pdf\r\n\r\n" + whole)).text == WORDS


def test_random_damage_gives_a_document_or_a_named_error():
    whole, chance = pdf(lines(WORDS, WORDS), text("合同的订立") + picture()), random.Random(1)
    outcomes = set()
    for _ in range(150):
        damaged = bytearray(whole)
        for _ in range(12):
            damaged[chance.randrange(9, len(whole))] = chance.choice(b"0123456789-/<>[] ")
        try:
            outcomes.add(read(File(bytes(damaged))).format)
        except SplitError as error:
            outcomes.add(error.code)
    assert outcomes == {"pdf", "unreadable"}


def test_every_page_of_two_thousand_is_read_and_reported():
    shares = []
    pages = [f"Entry {number} of the register." for number in range(2000)]
    found = read(File(pdf(*(text(page, y=300) for page in pages)), progress=shares.append))
    assert page_texts(found) == pages
    assert shares == sorted(shares) and shares[0] < 0.01 and shares[-1] == pytest.approx(1)


def test_too_many_pages_are_refused():
    assert code(pdf(*[""] * (MAX_PAGES + 1))) == "too_large"


def test_threads_may_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: document(text(WORDS)).text, range(40))) == {WORDS}


def test_blank_pages_keep_their_numbers_and_are_not_scans():
    found = document("", text(WORDS), "", text("The last page."), "")
    assert page_texts(found) == ["", WORDS, "", "The last page.", ""] and found.scanned_pages == []


@pytest.mark.parametrize(
    ("page", "scanned"),
    [
        (picture(), True),
        (picture() + text("Scanned with an app on a phone", y=825), True),
        ("".join(f"{x} 500 m {x} 510 {x + 4} 510 {x + 4} 500 c f\n" for x in range(70, 500, 5)), True),
        (text(GLYPHS, size=6, font="Unmapped"), True),
        (picture() + text(WORDS), False),
        (picture(72, 200, 100, 100) + text(WORDS, y=60), False),
    ],
    ids=["image", "stamped image", "outlines", "unmapped font", "text on a background", "logo"],
)
def test_pages_that_only_ocr_can_read_are_listed(page, scanned):
    assert document(text("The first page.", y=300), page).scanned_pages == ([2] if scanned else [])


def test_some_text_in_an_unmapped_font_gets_a_warning():
    page = lines(*[WORDS] * 20) + lines(*["\x04\x05\x06\x07 \x0e\x0f\x10"] * 6, y=500, font="Unmapped")
    found = document(text(WORDS), page)
    assert [(warning["code"], warning["message"][-1]) for warning in found.warnings] == [("garbled_text", "2")]
    assert found.text.count(WORDS) == 21
