import random

import pytest

from splitter.dev.ports import free_port
from splitter.document.errors import SplitError
from splitter.handlers.split.converter import request_conversion
from splitter.jobs.errors import BusyError, UnavailableError
from splitter.readers.file import File
from tests.support.web import CONVERTER, HANG_UP, Reply

SCAN = b"\r\n--\r\n" + random.Random(1).randbytes(50_000) + b"\r\n"
CALLBACK = "http://127.0.0.1/callbacks/TOKEN"


def ask(url, filename="扫描.pdf"):
    request_conversion(url, File(SCAN, filename), [1, 4, 5], "TOKEN", CALLBACK, {"traceparent": "00-1"})


def failure(url):
    with pytest.raises(SplitError) as caught:
        ask(url)
    return caught.value


def test_the_converter_gets_the_file_and_the_means_to_answer(web):
    ask(web.converter_url)
    [got] = web.conversions
    assert (got.file, got.filename, got.pages) == (SCAN, "扫描.pdf", "1,4,5")
    assert (got.token, got.callback_url, got.headers["traceparent"]) == ("TOKEN", CALLBACK, "00-1")


@pytest.mark.parametrize(
    ("filename", "sent"), [(None, "document"), ('a"; name="token\r\n\r\nb', "a%22; name=%22token%0D%0A%0D%0Ab")]
)
def test_any_file_name_stays_a_file_name(web, filename, sent):
    ask(web.converter_url, filename)
    [got] = web.conversions
    assert (got.file, got.filename, got.token) == (SCAN, sent, "TOKEN")


def test_the_converters_url_may_carry_credentials_and_a_query(web):
    ask(web.converter_url.replace("//", "//me:pw@") + "?lang=zh")
    [request] = web.requests
    assert (request.target, request.headers["Authorization"]) == ("/convert?lang=zh", "Basic bWU6cHc=")


@pytest.mark.parametrize(
    ("reply", "kind", "code", "wait"),
    [
        (Reply(429, {"Retry-After": "3"}), BusyError, "converter_unavailable", 3),
        (429, BusyError, "converter_unavailable", None),
        (Reply(503, {"Retry-After": "8"}), UnavailableError, "converter_unavailable", 8),
        (500, UnavailableError, "converter_unavailable", None),
        (408, UnavailableError, "converter_unavailable", None),
        (HANG_UP, UnavailableError, "converter_unavailable", None),
        (Reply(400, body=b"bad token TOKEN"), SplitError, "converter_failed", None),
        (413, SplitError, "converter_failed", None),
        (Reply(307, {"Location": "/elsewhere"}), SplitError, "converter_failed", None),
    ],
)
def test_each_refusal_has_its_outcome_after_one_request(web, reply, kind, code, wait):
    error = failure(web.script(CONVERTER, reply) + "?key=TOKEN")
    assert (type(error), error.code, getattr(error, "retry_after", None)) == (kind, code, wait)
    assert len(web.requests) == 1
    assert "TOKEN" not in error.message


def test_a_converter_that_is_down_is_unavailable():
    error = failure(f"http://127.0.0.1:{free_port()}/convert")
    assert (type(error), error.code) == (UnavailableError, "converter_unavailable")
