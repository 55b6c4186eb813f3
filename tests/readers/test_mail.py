"""EML, MBOX and MSG."""

import struct
from base64 import b64encode
from binascii import b2a_uu
from email.message import EmailMessage

import pytest

from splitter import split_text
from tests.readers.ole import ole
from tests.readers.samples import blocks, document, docx, outline, paragraph, png, refusal

HEAD = b"From: ann@example.com\nMIME-Version: 1.0\n"
SEPARATOR = b"From ann@example.com Mon Mar  2 09:00:00 2026\n"


def mail(subject="Farm", body="Hens lay.", **attachments):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "ann@example.com"
    message.set_content(body)
    for name, data in attachments.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def word(data, charset="gb2312"):
    return b"=?%b?B?%b?=" % (charset.encode(), b64encode(data))


def multipart(kind, *parts):
    inside = b"".join(b"--b\nContent-Type: %b\n" % part for part in parts)
    return HEAD + b"Content-Type: multipart/%b; boundary=b\n\n%b--b--" % (kind, inside)


def test_a_mail_is_its_subject_headers_body_and_attachments():
    message = mail()
    message["To"], message["Date"] = "王芳 <wang@example.com>", "Mon, 02 Mar 2026 09:00:00 +0800"
    message.add_alternative("<h1>News</h1><p>Hens lay.</p>", subtype="html")
    message.add_attachment(docx(paragraph("Terms")), "application", "octet-stream", filename="合同.docx")
    message.add_attachment(mail("Earlier", "Cows low.", note=b"Sheep"))
    found = document(bytes(message))
    assert found.text.split("\n\n")[1:6] == [
        "From: ann@example.com\nTo: 王芳 <wang@example.com>\nDate: Mon, 02 Mar 2026 09:00:00 +0800",
        *["News", "Hens lay.", "合同.docx", "Terms"],
    ]
    assert outline(found) == [
        (1, "Farm"),
        (2, "News"),
        (2, "合同.docx"),
        (2, "attachment 2"),
        (3, "Earlier"),
        (4, "note"),
    ]
    assert (found.format, found.warnings) == ("eml", [])


@pytest.mark.parametrize(
    "header",
    [
        word("镕铸合同".encode("gbk")),
        word("镕铸合同".encode("gbk")[:3]) + b"\n " + word("镕铸合同".encode("gbk")[3:]),
        "镕铸".encode("gbk") + word("合同".encode(), "UTF-8"),
        "镕铸合同".encode(),
    ],
)
def test_gb2312_means_gb18030_in_headers_names_and_bodies(header):
    parts = (
        b'--b\nContent-Type: text/plain; charset=GB2312\n\n%b\n--b\nContent-Type: text/plain; name="%b"\n\nHens\n--b--'
    )
    data = HEAD + b"Subject: %b\nContent-Type: multipart/mixed; boundary=b\n\n" % header
    found = blocks(data + parts % ("堃㐀".encode("gb18030"), header))
    assert found == ["镕铸合同", "From: ann@example.com", "堃㐀", "镕铸合同", "Hens"]


def test_a_wrong_label_gives_the_text_and_a_warning():
    found = document(HEAD + b"Content-Type: text/plain; charset=utf-8\n\n" + "请于周五前回复意见。".encode("gbk"))
    assert found.text.endswith("请于周五前回复意见。") and found.warnings[0]["code"] == "garbled_text"


@pytest.mark.parametrize("name", ["a.eml", "a.mbox"])
def test_a_mail_reads_the_same_however_an_editor_saved_it(name):
    text = (SEPARATOR + bytes(mail(note=b"Cows"))).decode()
    copies = [text.encode("utf-16"), text.encode("utf-8-sig"), text.replace("\n", "\r"), f"\n{text}"]
    assert {document(copy, name).text for copy in copies} == {document(text, name).text}


def test_a_header_that_wraps_without_an_indent_does_not_end_the_headers():
    data = HEAD + b"Subject: Hens\nand cows\nContent-Transfer-Encoding: base64\n\nU2hlZXA="
    assert blocks(data) == ["Hens and cows", "From: ann@example.com", "Sheep"]


@pytest.mark.parametrize("label", [b" Base64 ", b"\n base64", b" base64;", b' "base64"'])
def test_a_transfer_encoding_is_known_however_it_is_written(label):
    assert blocks(HEAD + b"Content-Transfer-Encoding:%b\n\nU2hlZXA=" % label)[-1] == "Sheep"


def test_the_body_stands_once_however_many_forms_it_has():
    forms = [b"text/%b\n\nHens lay." % kind for kind in (b"plain", b"enriched", b"x-amp-html", b"watch-html")]
    data = multipart(b"alternative", *forms, b"text/calendar\n\nDTSTART:20260302")
    assert blocks(data)[2:] == ["Hens lay.", "attachment 1", "DTSTART:20260302"]


@pytest.mark.parametrize("name", ["Re: plan.pdf", "Re: notes.md"])
def test_an_attached_mail_is_a_mail_whatever_its_name(name):
    inner = b'message/rfc822; name="%b"\n\nContent-Transfer-Encoding: base64\n\nU2hlZXA=' % name.encode()
    assert blocks(multipart(b"mixed", inner))[2:] == [name, "Sheep"]


def test_a_returned_mail_keeps_its_report():
    report = b"message/delivery-status\n\nAction: failed"
    headers = b"text/rfc822-headers\n\n" + HEAD + b"Content-Type: multipart/mixed; boundary=c"
    found = document(multipart(b"report", report, headers))
    assert "Action: failed" in found.text and "boundary=c" in found.text and not found.warnings


def test_a_uuencoded_file_is_an_attachment():
    data = HEAD + b"\nHens lay.\n\nbegin 644 note.txt\n" + b2a_uu(b"Cows low.") + b"`\nend\n"
    assert blocks(data)[2:] == ["Hens lay.", "note.txt", "Cows low."]


def test_flowed_lines_are_joined():
    data = HEAD + b"Content-Type: text/plain; format=flowed\n\nHens \nlay.\n-- \nAnn"
    assert blocks(data)[-1] == "Hens lay.\n-- \nAnn"


def test_a_picture_in_the_body_gives_a_warning_unless_it_is_an_icon():
    for side, codes in (16, []), (400, ["content_left_out"]):
        message = mail()
        message.add_related(png(side, side), "image", "png", cid="<a>")
        found = document(bytes(message))
        assert (found.format, [warning["code"] for warning in found.warnings]) == ("eml", codes)


def test_a_cut_off_mail_gets_a_warning():
    assert "cut off" in document(bytes(mail(note=b"Cows low. " * 30))[:-120]).warnings[0]["message"]


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG",
        b"Content-Type: application/x-pkcs7-mime\nContent-Transfer-Encoding: base64\n\nMIAGCSqGSIb3DQEHA6CA",
        b"\n-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----",
    ],
)
def test_an_encrypted_mail_is_refused(rest):
    assert refusal(HEAD + rest).code == "encrypted"


@pytest.mark.parametrize(
    ("data", "labels", "format"),
    [
        (b"Received: by a\n" * 200 + HEAD + b"\nHens", {"filename": "a.txt"}, "eml"),
        (HEAD + b"\nHens", {"format": "text"}, "text"),
        (b"From: ann@example.com\nTo: Bob\nSubject: Typed\n\nHens", {}, "text"),
        (b"From 1a2b Mon Sep 17 00:00:00 2001\n" + HEAD + b"\nA patch", {}, "text"),
        (SEPARATOR + HEAD + b"\nHens", {"filename": "Inbox"}, "mbox"),
    ],
)
def test_a_mail_is_known_by_headers_that_nobody_types(data, labels, format):
    assert document(data, **labels).format == format


def test_a_mail_with_no_sender_starts_anew_in_a_mailbox():
    data = SEPARATOR + b"Subject: Hens\n\nlay\n" + SEPARATOR.replace(b"ann@example.com", b"") + b"Subject: Cows\n\nlow"
    assert outline(document(data, "a.mbox")) == [(1, "Hens"), (1, "Cows")]


def test_a_mail_may_be_a_string():
    text = "Subject: 通知\nContent-Type: text/plain; charset=gb2312\n\n周六检修。"
    assert split_text(text, format="eml").text == "通知\n\n周六检修。"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_is_its_mails_in_a_row(line_end):
    first = HEAD + b"Subject: Hens\n\n>From here.\n\nFrom there.\n"
    locked = HEAD + b"Content-Type: multipart/encrypted; boundary=b\n\n"
    data = b"\n".join(SEPARATOR + each for each in (first, locked, bytes(mail("Cows", note=b"Low."))))
    found = document(data.replace(b"\n", line_end), locations=True)
    assert outline(found) == [(1, "Hens"), (1, "Cows"), (2, "note")]
    assert "\nFrom here.\n\nFrom there.\n" in found.text
    assert found.origins[-1].place == {"lines": [1, 1], "file": "note", "mail": 3}
    assert [warning["message"][:7] for warning in found.warnings] == ["mail 2:"]


def item(header, properties, **folders):
    """A str is a Unicode property, bytes an 8-bit string, a bytearray binary data, and a dict an attached mail."""
    kinds = {str: 0x1F, bytes: 0x1E, bytearray: 0x102, dict: 0x0D}
    numbers = [struct.pack("<HHIQ", 3, id, 0, value) for id, value in properties.items() if isinstance(value, int)]
    streams = {
        f"__substg1.0_{id:04X}{kinds[type(value)]:04X}": value.encode("utf-16-le") if isinstance(value, str) else value
        for id, value in properties.items()
        if not isinstance(value, int)
    }
    children = {f"__{kind}_version1.0_#{n:08X}": each for kind, all in folders.items() for n, each in enumerate(all)}
    return {"__properties_version1.0": bytes(header) + b"".join(numbers), **streams, **children}


def test_an_outlook_message_has_its_people_files_and_attached_mails():
    people = [item(8, {0x3001: "Bob", 0x3003: "/O=FARM", 0x39FE: "bob@example.com"}), item(8, {0x3001: "Cy", 0xC15: 2})]
    earlier = item(24, {0x37: "Earlier", 0x1000: "Cows low."})
    files = [item(8, {0x3707: "a.txt", 0x3701: bytearray(b"Sheep")}), item(8, {0x3001: "Fwd", 0x3701: earlier})]
    own = {0x37: "Farm", 0xC1A: "Ann", 0x1000: "Hens lay.", 0x1013: bytearray(b"<p>Hens lay.</p>")}
    found = document(ole(item(32, own, recip=people, attach=files)))
    assert found.text.split("\n\n") == [
        *["Farm", "From: Ann\nTo: Bob <bob@example.com>\nCc: Cy", "Hens lay."],
        *["a.txt", "Sheep", "Fwd", "Earlier", "Cows low."],
    ]
    assert (found.format, found.warnings) == ("msg", [])


def test_a_file_that_an_outlook_message_shows_is_read_unless_it_is_a_picture():
    shown = [item(8, {0x3707: "a", 0x3714: 4, 0x3701: bytearray(data)}) for data in (b"Sheep", png(16, 16))]
    assert blocks(ole(item(32, {0x37: "Farm"}, attach=shown))) == ["Farm", "a", "Sheep"]


@pytest.mark.parametrize(
    ("hint", "encoding"), [({0x3FFD: 936}, "gbk"), ({0x3FF1: 0x404}, "big5"), ({0x3FDE: 950}, "big5")]
)
def test_an_outlook_message_is_read_in_its_code_page_or_its_locales(hint, encoding):
    data = ole(item(32, {0x37: "報價".encode(encoding), 0x1000: "單".encode(encoding) + b"\0", **hint}))
    assert blocks(data) == ["報價", "單"]
    assert refusal(data[:-600]).code == "unreadable"
