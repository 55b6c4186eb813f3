import os
import socket
import subprocess
import sys

import pytest
import urllib3

from splitter.cli import main
from splitter.dev.ports import free_port
from tests.ocr.scans import CROP, scan
from tests.readers.pdf.making import pdf, text
from tests.support.business import inline
from tests.support.waiting import until


def healthy(url):
    try:
        return urllib3.request("GET", f"{url}/healthz", retries=False).status == 200
    except urllib3.exceptions.HTTPError:
        return False


def test_a_scanned_page_goes_through_the_service_and_the_converter_to_chunks(site, tesseract_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    service = site.start(converter_url=f"{url}/convert")
    environment = os.environ | {"PATH": tesseract_path, "SPLITTER_PUBLIC_URL": service.url}
    command = [sys.executable, "-m", "splitter", "ocr", "--port", str(port)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as converter:
        try:
            until(lambda: healthy(url), 60, "the converter")
            typed, scanned = "This page has text of its own.", "The buyer pays within thirty days."
            crm = site.business()
            crm.submit("contract", inline(pdf(text(typed), scan(text(scanned)), page_keys=CROP)), rule="page")
            result = crm.result("contract", seconds=90)
        finally:
            converter.terminate()
        log = converter.stderr.read()
    assert [(chunk["text"], chunk["pages"]) for chunk in result["chunks"]] == [(typed, [1, 1]), (scanned, [2, 2])]
    assert result["warnings"] == [] and converter.returncode == 0
    assert "replied 200" in log and "callbacks" not in log and "buyer" not in log


def test_a_missing_tesseract_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["ocr"]) == 1 and "tesseract is not on PATH" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--languages", "eng,elvish"], "no data for elvish:"), (["--service", "127.0.0.1:8080"], "must be a URL")],
)
def test_a_bad_flag_is_named(tesseract, arguments, cause, capsys):
    assert main(["ocr", *arguments]) == 1 and cause in capsys.readouterr().err


def test_a_port_in_use_is_named(tesseract):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "splitter", "ocr", "--port", str(taken.getsockname()[1])]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "cannot listen on" in done.stderr and "Traceback" not in done.stderr
