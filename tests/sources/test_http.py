import gzip
import logging
import random
import ssl
import subprocess
import time
import traceback
import zlib
from contextlib import closing
from email.utils import formatdate

import pytest

from splitter.dev import postgres, programs
from splitter.dev.ports import free_port
from splitter.jobs.errors import UnavailableError
from splitter.sources import transport
from tests.support.web import HANG_UP, Reply, Web

BODY = random.Random(1).randbytes(600_000)
GZIP = {"Content-Encoding": "gzip"}
NO_LENGTH = {"Content-Length": None}
CHUNKED = NO_LENGTH | {"Transfer-Encoding": "chunked"}
ENCODINGS = [("gzip", gzip.compress), ("GZip", gzip.compress), ("deflate", zlib.compress)]


@pytest.fixture
def allowed(web):
    return [f"{web.url}/files/"]


def test_a_download_brings_its_bytes_name_and_type_and_reports_progress(fetch, web):
    shares = []
    url = web.serve("/files/合同 1.csv", BODY, {"Content-Type": "text/csv; charset=gbk"})
    assert fetch(url, progress=shares.append) == (BODY, "合同 1.csv", "text/csv; charset=gbk")
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1


def test_a_signed_query_is_sent_as_it_was_given(fetch, web):
    web.serve("/files/a+b/c")
    fetch(f"{web.url}/files/a%2bb/c?sig=a%2fb%3D&x=1+2")
    assert web.requests[0].target == "/files/a%2bb/c?sig=a%2fb%3D&x=1+2"


def test_interim_replies_are_passed_over(fetch, web):
    rest = b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\ntext"
    assert fetch(web.script("/files/a", Reply(103, NO_LENGTH | {"Link": "</a.css>"}, rest))).data == b"text"


def test_the_jobs_headers_are_sent_unless_they_could_break_the_request(fetch, web):
    fetch(web.serve("/files/a"), headers={"traceparent": "00-1", "tracestate": "a\r\nX-More: 1", "baggage": "合同"})
    sent = web.requests[0].headers
    assert [sent[name] for name in ("traceparent", "tracestate", "X-More", "baggage")] == ["00-1", None, None, None]


@pytest.mark.parametrize(
    ("path", "disposition", "name"),
    [
        ("/files/get.php", 'attachment; filename="../b.csv"', "b.csv"),
        ("/files/7", "attachment; filename*=UTF-8''%E5%90%88%E5%90%8C.md", "合同.md"),
        ("/files/7", "attachment; filename=__.bin; filename*=UTF-8''%E5%90%88%E5%90%8C.md", "合同.md"),
        ("/files/7", "attachment; FILENAME*=gbk''%BA%CF%CD%AC.md; filename=__.bin", "合同.md"),
        ("/files/a.md", "inline", "a.md"),
        ("/files/a.md", 'attachment; filename="download"', "a.md"),
        ("/files/export.php", None, None),
    ],
)
def test_the_name_is_the_first_that_can_tell_the_format(fetch, web, path, disposition, name):
    assert fetch(web.serve(path, headers={"Content-Disposition": disposition})).filename == name


@pytest.mark.parametrize("status", [202, 206, 304, 400, 401, 403, 404, 410])
def test_a_refusal_fails_at_once_with_its_status(failure, web, status):
    error = failure(web.script("/files/a", status))
    assert (error.code, isinstance(error, UnavailableError)) == ("source_not_found", False)
    assert str(status) in error.message


@pytest.mark.parametrize(
    "reply",
    [
        *[408, 429, 500, 503, HANG_UP],
        Reply(200, {"Content-Length": 100}, b"half"),
        Reply(200, CHUNKED, b"4\r\nhalf\r\n"),
        Reply(200, GZIP | NO_LENGTH, gzip.compress(BODY)[:300_000]),
        Reply(200, GZIP, b"not gzip"),
        Reply(200, {"Content-Encoding": "deflate"}, zlib.compress(BODY)[:300_000]),
        Reply(200, {"Content-Encoding": "deflate"}, zlib.compress(BODY, wbits=-15)[:300_000]),
        Reply(200, {"Content-Encoding": "deflate"}, b"not deflate"),
        Reply(200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(gzip.compress(BODY))[:300_000]),
    ],
)
def test_a_fault_that_may_pass_is_unavailable_after_one_request(failure, web, reply):
    web.serve("/files/a")
    error = failure(web.script("/files/a", reply))
    assert (error.code, error.retry_after, len(web.requests)) == ("source_unavailable", None, 1)


def test_a_closed_port_is_unavailable(failure):
    origin = f"http://127.0.0.1:{free_port()}"
    error = failure(f"{origin}/a", allowed=[origin])
    assert error.code == "source_unavailable"
    assert "refused" in error.message


def test_a_server_that_goes_silent_is_unavailable(failure, web, monkeypatch):
    monkeypatch.setattr(transport, "SILENCE_S", 0.001)
    error = failure(web.serve("/files/a", hold=True))
    assert error.code == "source_unavailable"
    assert "in time" in error.message


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        ("0", 0),
        ("-3", None),
        ("nan", None),
        ("soon", None),
        ("9" * 400, 86_400),
        (formatdate(0, usegmt=True), 0),
    ],
)
def test_retry_after_is_passed_on(failure, web, value, seconds):
    assert failure(web.script("/files/a", Reply(503, {"Retry-After": value}))).retry_after == seconds


def test_retry_after_may_be_a_date(failure, web):
    reply = Reply(429, {"Retry-After": formatdate(time.time() + 3600, usegmt=True)})
    assert 3400 < failure(web.script("/files/a", reply)).retry_after <= 3600


@pytest.mark.parametrize("headers", [{}, NO_LENGTH])
def test_the_size_limit_is_exact(fetch, failure, web, headers):
    url = web.serve("/files/a", BODY, headers)
    assert fetch(url, max_bytes=len(BODY)).data == BODY
    assert failure(url, max_bytes=len(BODY) - 1).code == "too_large"


def test_a_declared_size_over_the_limit_is_refused_before_the_body_comes(failure, web):
    assert failure(web.serve("/files/a", headers={"Content-Length": 2**40}, hold=True)).code == "too_large"


@pytest.mark.parametrize(
    ("encoding", "compress"),
    [
        *ENCODINGS,
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("deflate, gzip", lambda data: gzip.compress(zlib.compress(data))),
        ("gzip,aws-chunked", gzip.compress),  # as some stores keep the header of an upload
    ],
)
def test_a_compressed_body_is_unpacked(fetch, web, encoding, compress):
    assert fetch(web.serve("/files/a", compress(BODY), {"Content-Encoding": encoding})).data == BODY


@pytest.mark.parametrize(("encoding", "compress"), ENCODINGS)
def test_unpacking_stops_at_the_limit(failure, web, encoding, compress):
    damaged_at_the_end = compress(bytes(5_000_000))[:-4] + b"oops"
    url = web.serve("/files/a", damaged_at_the_end, {"Content-Encoding": encoding})
    assert failure(url).code == "source_unavailable"
    assert failure(url, max_bytes=100_000).code == "too_large"


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_within_the_list_is_followed(fetch, web, status):
    web.serve("/files/blobs/7", "moved")
    assert fetch(web.redirect("/files/a.md", "blobs/7", status)) == (b"moved", "a.md", None)


def test_a_redirect_to_a_name_in_raw_utf8_is_followed(fetch, web):
    web.serve("/files/合同.md")
    assert fetch(web.redirect("/files/a.txt", "合同.md".encode().decode("latin-1"))).filename == "合同.md"


@pytest.mark.parametrize("location", ["/private/a", "../private/a", "%2e%2e/private/a", "http://[", "ftp://127.0.0.1/"])
def test_every_redirect_is_checked_before_it_is_followed(failure, web, location):
    web.redirect("/files/second", location)
    assert failure(web.redirect("/files/first", "second")).code == "source_not_allowed"
    assert [request.path for request in web.requests] == ["/files/first", "/files/second"]


def test_a_server_cannot_redirect_to_a_file_even_an_allowed_one(failure, web, tmp_path):
    (tmp_path / "a.txt").write_text("text")
    url = web.redirect("/files/a", f"{tmp_path.as_uri()}/a.txt")
    assert failure(url, allowed=[web.url, tmp_path.as_uri()]).code == "source_not_allowed"


def test_a_redirect_loop_fails_at_once(failure, web):
    error = failure(web.redirect("/files/a", "a"))
    assert (error.code, len(web.requests)) == ("source_not_found", 11)


def test_credentials_go_to_their_own_server_only(fetch, web):
    with closing(Web()) as other:
        web.redirect("/files/second", other.serve("/a"))
        url = web.redirect("/files/first", "second").replace("//", "//me:p%40ss@")
        fetch(url, allowed=[web.url, other.url])
    sent = [request.headers["Authorization"] for request in web.requests + other.requests]
    assert sent == ["Basic bWU6cEBzcw==", "Basic bWU6cEBzcw==", None]


@pytest.mark.parametrize(
    "reply",
    [403, 500, HANG_UP, Reply(302, {"Location": "/private?sig=SECRET"}), Reply(404, {"Not a header": "1"})],
)
def test_no_secret_reaches_an_error_or_a_log(failure, web, caplog, reply):
    caplog.set_level(logging.DEBUG)
    url = web.script("/files/a.pdf", reply).replace("//", "//me:SECRET@") + "?sig=SECRET"
    error = failure(url)
    assert f"{web.url}/files/a.pdf" in error.message
    assert "SECRET" not in "".join(traceback.format_exception(error)) + caplog.text


def test_https_needs_a_trusted_certificate(fetch, failure, tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    openssl = programs.install(postgres.SPECS) / "bin/openssl"
    options = ["-newkey", "ed25519", "-nodes", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([openssl, "req", "-x509", *options, "-out", certificate, "-keyout", key], check=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setattr(transport, "_tls_context", transport._tls_context.__wrapped__)  # not cached
    with closing(Web(tls)) as secure:
        url = secure.serve("/a", "text")
        assert "certificate" in failure(url, allowed=[secure.url]).message
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert fetch(url, allowed=[secure.url]).data == b"text"
