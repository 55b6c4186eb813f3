import pytest

from splitter.client import asynchronous
from tests.client.wire import ids_until, result

CLASH = {"job_id": "may/c", "code": "duplicate_job_id", "message": ""}


def ids(client):
    return [answer.job_id for answer in client.batch_results("may", idle_timeout=20)]


def test_the_summary_comes_last_though_it_overtook_a_result(wire, connect, monkeypatch):
    monkeypatch.setattr(asynchronous, "STRAGGLER_S", 3600)  # it must know that no more will come
    client = connect()
    wire.send(result("may/a", batch="may") + result("other") + result("may", output={"total": 3, "failures": [CLASH]}))
    answers = client.batch_results("may", idle_timeout=20)
    assert next(answers).batch == "may"
    wire.send(result("june/b", batch="june") + result("may/b", batch="may", parts=2) + result("last"))
    assert [answer.job_id for answer in answers] == ["may/b", "may"]
    assert ids_until(client, "last") == ["other", "june/b"]


@pytest.mark.parametrize("own", [result("may", "cancelled"), result("may", output={"total": 9, "failures": []})])
def test_it_ends_when_no_more_come(wire, connect, monkeypatch, own):
    monkeypatch.setattr(asynchronous, "STRAGGLER_S", 0.1)
    client = connect()
    wire.send(result("may/a", batch="may") + own)
    assert ids(client) == ["may/a", "may"]


def test_silence_is_a_timeout(wire, connect):
    with pytest.raises(TimeoutError):
        list(connect().batch_results("may", idle_timeout=0.1))
