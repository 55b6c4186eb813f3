"""S3 sources against a real SeaweedFS. The `web` server plays a store in trouble, and the source of credentials."""

import json
import os
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
import urllib3

from splitter import sources
from splitter.dev import programs
from splitter.dev.ports import HOST, free_port, is_listening
from splitter.dev.process import Process
from splitter.sources import s3
from splitter.sources.address import parse
from tests.support.web import HANG_UP, Reply

# One worker runs them all, so that SeaweedFS starts once.
pytestmark = pytest.mark.xdist_group("seaweedfs")

KEY, SECRET = "test-key", "test-secret"
NAMES = ["a.txt", "合同 一.txt", "no #4?.txt", "a+b=c&d.txt", "100%.txt", "[draft]~(1).txt"]


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    """A SeaweedFS with NAMES under s3://docs/inbox/. Each holds its own name."""
    folder = tmp_path_factory.mktemp("seaweedfs")
    identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    roles = ("master", "volume", "filer", "s3")
    ports = {f"{role}.{kind}": free_port() for role in roles for kind in ("port", "port.grpc")}
    options = ports | {"ip": HOST, "ip.bind": HOST, "dir": folder, "s3.config": "s3.json", "s3.port.iceberg": 0}
    options |= {"master.telemetry": "false", "filer.localSocket": "filer.sock", "s3.localSocket": "s3.sock"}
    options |= {"master.raftHashicorp": "true", "filer.saveToFilerLimit": 1024}
    weed = programs.install(["seaweedfs 4.*"]) / "bin/weed"
    command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    server = Process(command, folder / "log", cwd=folder, env={"HOME": str(folder)})
    try:
        server.wait_until(lambda: is_listening(ports["s3.port"]), "SeaweedFS")
        # The filer keeps small files by itself. Writes through S3 would wait about 15 s for the master.
        for name in NAMES:
            url = f"http://{HOST}:{ports['filer.port']}/buckets/docs/inbox/{quote(name)}"
            stored = urllib3.request("PUT", url, body=name.encode(), headers={"Content-Type": "text/markdown"})
            assert stored.status == 201
        yield f"http://{HOST}:{ports['s3.port']}"
    finally:
        server.kill()
        for role in roles:  # no option moves these sockets
            Path(f"/tmp/seaweedfs-{role}-grpc-{ports[f'{role}.port.grpc']}.sock").unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def environment(monkeypatch, web):
    """Whatever the machine's own AWS_* variables say, every address is one of the test's."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    monkeypatch.setenv("AWS_ENDPOINT_URL", web.url)
    monkeypatch.setenv("AWS_METADATA_ENDPOINT", web.url)
    s3._store.cache_clear()


@pytest.fixture
def seaweedfs(endpoint, environment, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)


@pytest.fixture
def keyless(web, environment, monkeypatch, tmp_path):
    """No keys, but a role that the platform offers, as to a container."""
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    role = {"AccessKeyId": "role-key", "SecretAccessKey": "s", "Token": "t", "Expiration": "2999-01-01T00:00:00Z"}
    (tmp_path / "token").write_text("token")
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", web.serve("/role", json.dumps(role)))
    monkeypatch.setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("AWS_ALLOW_HTTP", "true")


@pytest.fixture
def allowed():
    return ["s3://docs", "s3://no-such-bucket"]


@pytest.mark.parametrize("name", NAMES)
def test_an_object_is_read_by_its_key_as_typed(fetch, seaweedfs, name):
    assert fetch(f"s3://docs/inbox/{name}") == (name.encode(), name, "text/markdown")


def test_a_key_may_be_percent_encoded(fetch, seaweedfs):
    assert fetch("s3://docs/inbox/no%20%234%3F.txt").data == b"no #4?.txt"


@pytest.mark.parametrize(
    ("url", "code"), [("s3://docs/inbox/missing.txt", "NoSuchKey"), ("s3://no-such-bucket/a.txt", "NoSuchBucket")]
)
def test_a_missing_object_fails_at_once(failure, seaweedfs, url, code):
    error = failure(url)
    assert (error.code, error.message) == ("source_not_found", f"{url} answered HTTP 404 Not Found ({code})")


def test_a_wrong_key_fails_at_once(failure, seaweedfs, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    error = failure("s3://docs/inbox/a.txt")
    assert error.code == "source_not_found"
    assert error.message == "s3://docs/inbox/a.txt answered HTTP 403 Forbidden (SignatureDoesNotMatch)"


@pytest.mark.parametrize("variable", s3.ENDPOINT_VARIABLES)
@pytest.mark.parametrize(
    ("endpoint", "in_host", "signed"),
    [
        ("http://localhost:9", "true", "http://docs.localhost:9/a.txt"),
        ("http://docs.localhost:9", "True", "http://docs.localhost:9/a.txt"),
        ("http://other.localhost:9", "1", "http://docs.other.localhost:9/a.txt"),
        ("http://127.0.0.1:9", "true", "http://127.0.0.1:9/docs/a.txt"),
        ("http://localhost:9", None, "http://localhost:9/docs/a.txt"),
        ("http://cloud.localhost:9", None, "http://docs.cloud.localhost:9/a.txt"),
        ("http://cloud.localhost:9", "false", "http://cloud.localhost:9/docs/a.txt"),
    ],
)
def test_the_bucket_is_in_the_host_or_else_in_the_path(monkeypatch, variable, endpoint, in_host, signed):
    monkeypatch.setattr(s3, "NO_PATH_STYLE", ("cloud.localhost",))
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    monkeypatch.setenv(variable, endpoint)
    if in_host:
        monkeypatch.setenv("AWS_VIRTUAL_HOSTED_STYLE_REQUEST", in_host)
    assert repr(s3._sign(parse("s3://docs/a.txt"))) == signed


def test_the_size_limit_holds(failure, seaweedfs):
    assert failure("s3://docs/inbox/a.txt", max_bytes=4).code == "too_large"


def test_a_store_that_asks_for_a_pause_gets_one_request_with_the_jobs_headers(failure, web):
    web.script("/docs/a.txt", Reply(503, {"Retry-After": "9"}))
    error = failure("s3://docs/a.txt", headers={"traceparent": "00-1"})
    assert (error.code, error.retry_after) == ("source_unavailable", 9)
    assert [request.headers["traceparent"] for request in web.requests] == ["00-1"]


def test_a_stores_redirect_is_not_followed(failure, web):
    web.redirect("/docs/a.txt", web.serve("/private/a.txt"), 307)
    assert (failure("s3://docs/a.txt").code, len(web.requests)) == ("source_not_found", 1)


@pytest.mark.parametrize(
    "url", ["s3://docs", "s3://docs/inbox/", "s3://docs//a.txt", "s3://docs/a%0Ab", "s3://docs/%FF"]
)
def test_a_url_that_names_no_object_is_invalid(failure, web, url):
    assert (failure(url).code, web.requests) == ("invalid_request", [])


def test_the_machines_role_is_not_asked_for_by_default(failure, web, keyless):
    error = failure("s3://docs/a.txt")
    assert (error.code, web.requests) == ("source_not_allowed", [])
    assert "AWS_ACCESS_KEY_ID" in error.message


def test_the_machines_role_is_used_on_request_and_kept(fetch, web, keyless):
    web.serve("/docs/a.txt", "text")
    assert [fetch("s3://docs/a.txt", instance_credentials=True).data for _ in range(2)] == [b"text", b"text"]
    assert [request.path for request in web.requests] == ["/role", "/docs/a.txt", "/docs/a.txt"]
    assert "Credential=role-key" in web.requests[-1].target


def test_a_role_that_cannot_be_had_is_retried(failure, web, keyless):
    web.script("/role", 500)
    assert failure("s3://docs/a.txt", instance_credentials=True).code == "source_unavailable"


def test_without_the_extra_the_error_says_what_to_install(failure, monkeypatch):
    monkeypatch.setitem(sys.modules, "obstore", None)
    monkeypatch.delitem(sys.modules, s3.__name__)
    monkeypatch.delattr(sources, "s3")
    assert "pip install '.[s3]'" in failure("s3://docs/a.txt").message


def page_of(*objects, more=None):
    contents = "".join(
        f"<Contents><Key>{key}</Key><Size>{size}</Size><LastModified>2020-01-01T00:00:00Z</LastModified></Contents>"
        for key, size in objects
    )
    token = f"<NextContinuationToken>{more}</NextContinuationToken>" if more else ""
    return Reply(body=f"<ListBucketResult>{contents}{token}</ListBucketResult>".encode())


def test_every_listed_object_can_be_read(listing, fetch, seaweedfs):
    assert listing("s3://docs/inbox") == listing("s3://docs/inbox/") == sorted(NAMES)
    assert listing("s3://docs/in") == []
    read = [fetch(parse("s3://docs").url_of(path)).data.decode() for path in listing("s3://docs")]
    assert read == sorted(NAMES)


def test_a_listing_goes_through_its_pages_and_leaves_out_what_is_no_file(listing, web):
    first = page_of(("in/", 0), ("in/.git/config", 9), ("in/a/", 0), ("in/a/blank.txt", 0), more="next")
    web.script("/docs", first, page_of(("in/a/~$b.docx", 9), ("in/b.txt", 9), ("in/unused/", 0)))
    web.serve("/docs/in/a/blank.txt", "", {"Last-Modified": "Wed, 01 Jan 2020 00:00:00 GMT"})
    assert listing("s3://docs/in") == ["a/blank.txt", "b.txt"]
    assert "continuation-token=next" in web.requests_for("/docs")[1].target


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [
        (403, "source_not_found", "HTTP 403"),
        (Reply(403, body=b"<Error><Code>AccessDenied</Code></Error>"), "source_not_found", "(AccessDenied)"),
        (503, "source_unavailable", "HTTP 503"),
        (HANG_UP, "source_unavailable", "no usable answer"),
        (page_of(("in//a.txt", 9)), "invalid_request", "in//a.txt"),
    ],
)
def test_a_listing_that_fails_says_why(listing, web, reply, code, said):
    web.script("/docs", reply)
    error = listing("s3://docs/in")
    assert (error.code, said in error.message, len(web.requests)) == (code, True, 1)
