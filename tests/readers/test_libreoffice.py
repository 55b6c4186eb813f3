import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import compressed_rtf
import psutil
import pytest

from splitter.readers.libreoffice import confined
from tests.readers.ole import ole
from tests.readers.samples import (
    OPEN_DOCUMENT,
    blocks,
    compound_file,
    document,
    png,
    refusal,
    zipped,
)
from tests.readers.test_mail import item
from tests.support.waiting import has_ended, until

needs_it = pytest.mark.skipif(not shutil.which("soffice") and not os.environ.get("CI"), reason="no `soffice` on PATH")
ODF = "urn:oasis:names:tc:opendocument:xmlns"
SIZE = 'svg:width="5cm" svg:height="2cm"'


def odf(kind, body, manifest="", **members):
    media = f"application/vnd.oasis.opendocument.{kind}"
    names = f'{OPEN_DOCUMENT} xmlns:draw="{ODF}:drawing:1.0" xmlns:svg="{ODF}:svg-compatible:1.0"'
    content = f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    listed = {"/": media, "content.xml": "text/xml"}
    entries = "".join(f'<m:file-entry m:full-path="{path}" m:media-type="{type}"/>' for path, type in listed.items())
    return zipped(
        {
            "mimetype": media,
            "META-INF/manifest.xml": f'<m:manifest xmlns:m="{ODF}:manifest:1.0">{entries}{manifest}</m:manifest>',
            "content.xml": f'<office:document-content {names} xmlns:x="http://www.w3.org/1999/xlink">{content}'
            "</office:document-content>",
            **members,
        }
    )


@needs_it
def test_files_are_converted_side_by_side_and_keep_their_format(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (left_by_a_killed_worker := tmp_path / "splitter-libreoffice-old").mkdir()
    os.utime(left_by_a_killed_worker, (0, 0))
    rtf = rb"{\rtf1\ansi\ansicpg936{\fonttbl{\f0\fcharset134 SimSun;}}\f0 \'e9\'46{\v hidden}\par}"
    files = [
        rtf,
        odf("text", "<text:p>Cows</text:p>"),
        ole(item(32, {0x1009: bytearray(compressed_rtf.compress(rb"{\rtf1 Sheep\par}"))})),
    ]
    with ThreadPoolExecutor() as threads:
        found = [(each.format, each.text) for each in threads.map(document, files)]
    assert found == [("rtf", "镕"), ("odt", "Cows"), ("msg", "Sheep")]
    assert not list(tmp_path.iterdir())


@needs_it
def test_no_link_is_followed_to_a_server_or_a_file(web, tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png(200, 200))
    links = [web.serve("/a.png", secret.read_bytes()), secret.as_uri(), f"{'../' * 9}{secret}"]
    text = f"<draw:frame {SIZE}><draw:text-box><text:p>Own</text:p></draw:text-box></draw:frame>"
    frames = "".join(f'<draw:frame {SIZE}><draw:image x:href="{link}"/></draw:frame>' for link in [*links, "P/a.png"])
    slides = document(odf("presentation", f"<draw:page>{text}{frames}</draw:page>", **{"P/a.png": png(9, 9)}))
    fields = "".join(r'{\field{\*\fldinst INCLUDEPICTURE "%s" \\d}{\fldrslt }}' % link for link in links)  # noqa: UP031
    letter = document(r"{\rtf1 Own" + fields + r"\par}")
    assert [(each.text, len(each.pictures)) for each in (slides, letter)] == [("Own", 1), ("Own", 0)]
    assert not web.requests_for("/a.png")


def test_a_confined_program_reaches_no_server_and_no_file_outside_its_folder(web, tmp_path):
    (folder := tmp_path / "own").mkdir()
    (folder / "a").write_text("Own\n")
    (tmp_path / "b").write_text("Secret\n")
    host, port = web.serve("/a").split("/")[2].split(":")

    def output(script):
        command = [sys.executable, "-I", confined.__file__, str(os.getpid()), "/usr/bin/bash", "-c", script]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout

    assert output(f": >/dev/tcp/{host}/{port} && echo Reached; cat a") == "Own\n"
    if not confined.has_landlock():
        pytest.skip("this kernel has no Landlock")
    assert output("cat a ../b") == "Own\n"


@needs_it
def test_it_dies_with_the_process_that_started_it(tmp_path):
    (path := tmp_path / "a.rtf").write_text(r"{\rtf1 " + r"\trowd\cellx900\intbl a\cell\row " * 100_000 + "}")
    command = [sys.executable, "-m", "splitter", "split", path]
    with psutil.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as parent:
        [child] = until(lambda: [each for each in parent.children() if each.name() == "soffice.bin"])
        parent.kill()
    until(lambda: has_ended(child), what="LibreOffice to end")


@needs_it
@pytest.mark.parametrize("start", [b"\xef\xbb\xbf{\\rtf1", b"\r\n{\\rtf1", b"{\\rtf"])
def test_rtf_is_known_however_it_starts(start):
    assert blocks(start + b" Hens}", "a.rtf") == ["Hens"]


def test_markup_that_is_named_doc_is_not_given_as_text():
    assert blocks(b"<p>Hens</p>", "a.doc") == ["Hens"]
    error = refusal(b'<?xml version="1.0"?><w:wordDocument xmlns:w="w"/>', "a.doc")
    assert error.code == "unsupported_format" and "DOCX" in error.message


def test_without_it_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    error = refusal(rb"{\rtf1 Hens}")
    assert error.code == "unsupported_format" and "libreoffice-writer-nogui" in error.message
    assert blocks(zipped({"a.rtf": rb"{\rtf1 Hens}", "b.txt": "Cows"})) == ["b.txt", "Cows"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (compound_file("WordDocument", bytes(11) + b"\1"), "encrypted"),
        (ole({"PowerPoint Document": b"", "Current User": bytes(12) + b"\xdf\xc4\xd1\xf3"}), "encrypted"),
        (odf("text", "", "<m:encryption-data/>"), "encrypted"),
        (odf("text", "<text:p>"), "unreadable"),
        pytest.param(rb"{\rtf1 {\b Hens} lay", "unreadable", marks=needs_it),
        pytest.param(compound_file("PowerPoint Document", b"\xff" * 99), "unreadable", marks=needs_it),
        (odf("text", " " * 50_000), "too_large"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.bin": bytes(50_000)}), "too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_has_the_usual_code(data, code):
    assert refusal(data, max_bytes=10_000).code == code
