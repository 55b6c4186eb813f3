import subprocess
import sys

import pytest

from splitter.document.errors import SplitError
from splitter.sources import AllowList

ALLOWED = AllowList(
    [
        "https://files.example/docs/",
        "http://files.example:8000/合同",
        "https://文件.example",
        "http://[::1]:81/a",
        "s3://docs/inbox",
        "s3://whole",
        "file:///srv/in box/",
        "s3://shared/{business}/in",
    ],
    "crm",
)


def refusal(url, allowed=ALLOWED):
    with pytest.raises(SplitError) as caught:
        allowed.check(url)
    return caught.value


@pytest.mark.parametrize(
    ("url", "read"),
    [
        ("https://files.example/docs/a.pdf", "https://files.example/docs/a.pdf"),
        (" HTTPS://Files.Example:443/docs/a.pdf#page=2\n", "https://files.example/docs/a.pdf"),
        ("https://me:pw@files.example/docs/a?sig=a%2Fb/../c", "https://files.example/docs/a?sig=a%2Fb/../c"),
        ("https://files.example/other/../docs/./a..b.pdf", "https://files.example/docs/a..b.pdf"),
        ("https://files.example/%64ocs/a%2Fb", "https://files.example/%64ocs/a%2Fb"),
        ("https://files.example/docs/a%20b 100%.txt", "https://files.example/docs/a%20b%20100%25.txt"),
        ("http://files.example:8000/%E5%90%88%E5%90%8C/a", "http://files.example:8000/%E5%90%88%E5%90%8C/a"),
        ("https://xn--5nqy36c.example/a", "https://xn--5nqy36c.example/a"),
        ("http://[::1]:81/a", "http://[::1]:81/a"),
        ("s3://docs/inbox/no #4.pdf", "s3://docs/inbox/no%20%234.pdf"),
        ("s3://whole/any/key", "s3://whole/any/key"),
        ("file://localhost/srv//in%20box/a.txt", "file:///srv/in%20box/a.txt"),
        ("file:/srv/in box/a.txt", "file:///srv/in%20box/a.txt"),
    ],
)
def test_a_url_under_a_prefix_is_allowed_however_it_is_spelled(url, read):
    address = ALLOWED.check(url)
    assert address.origin + address.target == read


@pytest.mark.parametrize(
    "url",
    [
        "http://files.example/docs/a",
        "https://files.example:8443/docs/a",
        "https://files.example.other.example/docs/a",
        "https://files.example@other.example/docs/a",
        "https://files.example\\@other.example/docs/a",
        "https://other.example/?https://files.example/docs/",
        "https://files.example/docs-private/a",
        "https://files.example/Docs/a",
        "https://files.example/docs%2Fa",
        "https://files.example/docs/../private/a",
        "https://files.example/docs/%2e%2E/private/a",
        "https://files.example/docs/%252e%252e/private/a",
        "https://files.example/docs/..%2Fprivate/a",
        "https://files.example/docs/..\\private\\a",
        "https://files.example/docs/..;/private/a",
        "s3://docs/inbox-2/a",
        "s3://docs/inbox/../a",
        "s3://whole-2/a",
        "file:///srv/in box 2/a",
        "file:///srv/in box//../a",
        "file:///srv/in box/x%2F..%2F..%2Fa",
    ],
)
def test_a_url_that_only_looks_allowed_is_refused(url):
    assert refusal(url).code == "source_not_allowed"


def test_an_empty_list_allows_nothing():
    assert refusal("file:///a", AllowList([], "crm")).code == "source_not_allowed"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("/srv/in box/a.txt", "must start with"),
        ("ftp://files.example/docs/a", "must start with"),
        ("https:///docs/a", "no valid host"),
        ("https://files.example:port/docs/a", "invalid host or port"),
        ("https://[::1/docs/a", "invalid host or port"),
        ("https://files.example/docs/a\r\nHost: b", "control character"),
        ("https://files.example/docs/\ud800", "control character"),
        ("file:///srv/in box/a%00.txt", "control character"),
        ("file://srv/in box/a.txt", "absolute path and no host"),
        ("file:a.txt", "absolute path and no host"),
        ("s3:///a", "must name a bucket"),
        ("s3://key:secret@docs/inbox/a", "must name a bucket"),
        pytest.param("https://files.example/docs/" + "a" * 20_000, "longer than", id="long"),
    ],
)
def test_a_malformed_url_is_an_invalid_request_that_names_the_cause(url, cause):
    error = refusal(url)
    assert error.code == "invalid_request"
    assert cause in error.message


@pytest.mark.parametrize(
    "url",
    [
        "https://me:SECRET@other.example/a;session=SECRET?sig=SECRET#SECRET",
        "https://me:SECRET/x@other.example/a",
        "s3://other/a?X-Amz-Signature=SECRET",
        "s3://me:SECRET@other/a",
        "gopher://me:SECRET@other.example",
    ],
)
def test_a_refusal_repeats_no_secret(url):
    assert "secret" not in refusal(url).message.lower()


@pytest.mark.parametrize(
    "prefix",
    [
        "",
        "/srv",
        "https://",
        "s3://",
        "https://*.example",
        "s3://docs/*",
        "https://a.example/?q",
        "http://u:p@a.example",
    ],
)
def test_a_bad_prefix_is_named_by_its_place(prefix):
    with pytest.raises(ValueError, match=r"^prefix 2 "):
        AllowList(["s3://docs", prefix], "crm")


def test_no_network_library_is_loaded_until_a_job_needs_it():
    script = "import sys, splitter.sources, splitter.handlers.split.converter; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"urllib3", "obstore"}.isdisjoint(loaded)


def test_a_segment_may_stand_for_the_jobs_business():
    assert ALLOWED.check("s3://shared/crm/in/a.txt").name == "a.txt"
    for folder in "hr", "crm-eu", "CRM", "{business}", "crm/../hr":
        assert refusal(f"s3://shared/{folder}/in/a.txt").code == "source_not_allowed"


@pytest.mark.parametrize("prefix", ["s3://docs/of-{business}/", "s3://{business}/", "https://{business}.example/"])
def test_only_a_whole_segment_may_stand_for_the_business(prefix):
    with pytest.raises(ValueError, match="prefix 1"):
        AllowList([prefix], "crm")
