import asyncio
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from splitter.client import AsyncClient, ClientError, asynchronous, inbox, submits
from splitter.client.consumer import WINDOW
from tests.client.wire import ids_until, result, waited
from tests.support.waiting import until

KINDS = pytest.mark.parametrize("kind", ["classic", "quorum"])


@KINDS
def test_parts_are_joined_whatever_their_order_number_and_repeats(wire, connect, kind):
    wire.declare_queue(kind)
    count = 3 * WINDOW
    messages = result("a", parts=count) + result("b", parts=count)
    messages += messages[::7]
    random.Random(1).shuffle(messages)
    wire.send(messages + result("end"))
    with connect() as client:
        for job_id in "ab":
            whole = waited(client, job_id)
            assert [chunk.index for chunk in whole.chunks] == list(range(count))
            assert whole.text == "".join(f"<{n}>" for n in range(count))
        assert ids_until(client, "end") == []
    wire.settle(1)


def test_a_quorum_queue_gets_every_ack_of_a_client_that_closes_at_once(wire, connect):
    wire.declare_queue("quorum")
    wire.send(result("a", parts=8 * WINDOW) + result("end"))
    with connect() as client:
        waited(client, "a")
    wire.settle(1)


def test_a_backlog_stays_in_the_broker(wire, connect):
    client = connect()
    wire.send([message for n in range(3 * WINDOW) for message in result(str(n))])
    results = client.results()
    assert next(results).job_id == "0"
    wire.settle(2 * WINDOW, consumers=1)


def test_a_result_is_acked_only_once_it_is_handled(wire, connect):
    with connect() as client:
        wire.send(result("a") + result("b", parts=2) + result("c"))
        with pytest.raises(ZeroDivisionError):
            for answer in client.results():
                assert answer.job_id == "a" or 1 / 0
        with pytest.raises(KeyError), client.wait("c"):
            raise KeyError
    wire.settle(3)
    assert ids_until(connect(), "c") == ["b"]


def test_a_result_that_raised_is_offered_again_by_the_same_client(wire, connect):
    client = connect()
    wire.send(result("a") + result("end"))
    with pytest.raises(KeyError), client.wait("a"):
        raise KeyError
    assert ids_until(client, "end") == ["a"]


def test_a_killed_caller_loses_nothing(wire, connect, namespace):
    wire.declare_queue()
    wire.send(result("a", parts=3))
    program = (
        "import os, sys; from splitter.client import Client\n"
        "with Client(sys.argv[1], 'crm', namespace=sys.argv[2]).wait('a'): os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program, wire.url, namespace]).returncode == 9
    assert len(waited(connect(), "a").chunks) == 3


@KINDS
def test_waiting_for_one_job_leaves_the_others(wire, connect, kind):
    wire.declare_queue(kind)
    others = [str(n) for n in range(2 * WINDOW)]
    wire.send([message for job_id in [*others, "mine"] for message in result(job_id)])
    with connect() as client:
        assert waited(client, "mine").job_id == "mine"
    wire.settle(len(others))


def test_a_quorum_queue_does_not_wear_out_a_result_that_many_clients_pass_over(wire, connect):
    wire.declare_queue("quorum")
    wire.send(result("other"), "its-own")
    for n in range(25):  # the broker's limit is 20
        wire.send(result(str(n)))
        with connect() as client:
            waited(client, str(n))
    client = connect()
    assert waited(client, "other").status == "succeeded"


def test_repeats_are_dropped_but_not_the_answer_to_a_resubmit(wire, connect):
    client, messages = connect(), result("a", parts=2)
    wire.send(messages, "first")
    waited(client, "a")
    wire.send(messages + messages[:1], "first")
    wire.send(messages, "second")
    wire.send(result("end"))
    assert ids_until(client, "end") == ["a"]
    client.close()
    wire.settle(1)


def test_a_resend_long_afterwards_is_no_repeat(wire, connect, monkeypatch):
    monkeypatch.setattr(inbox, "REPEAT_S", 0)
    client, messages = connect(), result("a")
    for _ in range(2):
        wire.send(messages)
        assert waited(client, "a").job_id == "a"


@pytest.mark.parametrize("status", ["failed", "rejected"])
@pytest.mark.parametrize("restart", [False, True])
def test_after_a_resubmit_the_old_failure_is_passed_over(wire, connect, status, restart):
    client = connect()
    client.submit("a", {"text": " "})
    wire.send(result("a", status), wire.next_correlation_id())
    with pytest.raises(RuntimeError), client.wait("a") as answer:
        raise RuntimeError(answer.error)
    if restart:
        client.close()
        client = connect()
    client.submit("a", {"text": "Mended."})
    wire.send(result("marker"))
    waited(client, "marker")  # so the failure has come again, too
    with pytest.raises(TimeoutError, match="'a'"), client.wait("a", timeout=0):
        pass
    wire.send(result("a", revision=2), wire.next_correlation_id())
    assert waited(client, "a").status == "succeeded"
    client.close()
    wire.settle(0)


@pytest.mark.parametrize("status", ["succeeded", "failed"])
def test_a_resubmit_of_a_live_job_gets_the_first_submits_result(wire, connect, status):
    client = connect()
    client.submit("a", {"text": "Hi."})
    wire.send(result("a", status), "an-earlier-process")
    assert waited(client, "a").status == status


def redeliver(wire):
    method, *_ = until(lambda: (got := wire.channel.basic_get(wire.queue))[0] and got)
    wire.channel.basic_nack(method.delivery_tag)


def test_a_redelivered_failure_that_may_be_the_only_answer_is_settled_by_another_submit(wire, connect, monkeypatch):
    monkeypatch.setattr(asynchronous, "DOUBT_S", 0.05)
    client = connect()
    client.submit("a", {"text": "Hi."})
    mine = wire.next_correlation_id()
    wire.send(result("a", "failed"), "an earlier submit's")
    redeliver(wire)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(waited, client, "a")
        assert wire.next_correlation_id() == mine
        wire.send(result("a", revision=2), mine)
        assert waiting.result().status == "succeeded"


def test_such_a_failure_is_the_answer_once_the_submit_is_no_longer_held(wire, connect, monkeypatch):
    monkeypatch.setattr(asynchronous, "DOUBT_S", 0.05)
    monkeypatch.setattr(submits, "MAX_BYTES", 10)
    client = connect()
    client.submit("a", {"text": "Hi."})
    wire.send(result("a", "failed"), "an earlier submit's")
    redeliver(wire)
    assert waited(client, "a").status == "failed"


def test_a_rejection_is_not_hidden_by_the_stored_jobs_result(wire, connect):
    client = connect()
    client.submit("a", {"text": "Changed."})
    wire.send(result("a"), "an-earlier-process")
    wire.send(result("a", "rejected"), wire.next_correlation_id())
    wire.send(result("marker"))
    waited(client, "marker")
    assert [waited(client, "a").status for _ in range(2)] == ["rejected", "succeeded"]


def test_the_highest_revision_wins(wire, connect):
    client = connect()
    wire.send(result("a", revision=2) + result("a", "failed") + result("marker"))
    waited(client, "marker")
    assert waited(client, "a").revision == 2


def test_unknown_fields_are_ignored_and_unknown_messages_kept(wire, connect):
    with connect() as client:
        wire.send([(b"\xff", "1"), (b'{"type": "news"}', "2")] * WINDOW)
        wire.send(result("a", novelty=1, metadata={"\ud83d": "\ud83d\0"}))
        assert waited(client, "a").metadata == {"\ud83d": "\ud83d\0"}
    wire.settle(2 * WINDOW)


@KINDS
def test_a_second_joiner_stands_by_until_the_first_has_gone(wire, connect, kind, caplog):
    wire.declare_queue(kind)
    first, second = connect(), connect()
    assert list(first.results(idle_timeout=0)) == []
    wire.settle(0, consumers=1)
    with ThreadPoolExecutor() as pool:
        standing_by = pool.submit(waited, second, "b")
        until(lambda: "stands by" in caplog.text)
        wire.send(result("a", parts=6) + result("b", parts=6))
        assert len(waited(first, "a").chunks) == 6
        first.close()
        assert len(standing_by.result().chunks) == 6


def test_competing_consumers_share_the_parts(wire, connect):
    clients = connect(), connect()
    assert [list(client.parts(idle_timeout=0)) for client in clients] == [[], []]
    wire.settle(0, consumers=2)
    wire.send(result("a", parts=6))
    shares = [[part.part for part in islice(client.parts(idle_timeout=20), 3)] for client in clients]
    assert sorted(shares) == [[1, 3, 5], [2, 4, 6]]
    with pytest.raises(ClientError, match="either"):
        next(clients[0].results())


def test_closing_releases_a_thread_that_waits(wire, connect):
    client = connect()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(waited, client, "never")
        wire.settle(0, consumers=1)
        client.close()
        with pytest.raises(ClientError, match="closed"):
            waiting.result()


async def test_tasks_wait_side_by_side_and_a_cancelled_one_loses_nothing(wire, namespace):
    async with AsyncClient(wire.url, "crm", namespace=namespace) as client:
        handling = asyncio.Event()

        async def fetch(job_id):
            async with client.wait(job_id, timeout=20) as answer:
                if job_id == "stuck":
                    handling.set()
                    await asyncio.Future()
                return answer.job_id

        ids = [str(n) for n in range(50)]
        wire.send([message for job_id in ["stuck", *reversed(ids)] for message in result(job_id, parts=2)])
        stuck = asyncio.create_task(fetch("stuck"))
        assert await asyncio.gather(*map(fetch, ids)) == ids
        await handling.wait()
        stuck.cancel()
        assert (await anext(client.results())).job_id == "stuck"
    wire.settle(2)


def test_progress_comes_on_a_private_queue_and_a_faulty_callback_harms_nothing(wire, connect):
    percents = []
    connect(on_progress=lambda note: percents.append(100 // note.percent))
    for percent in 0, 50, 100:
        wire.note("a", percent)
    until(lambda: percents == [2, 1])
    assert wire.counts() == (0, 0)


def test_a_program_may_fork_and_exit_with_a_client_open(wire, namespace):
    wire.declare_queue()
    program = """if True:
        import os, sys
        from splitter.client import Client
        client = Client(sys.argv[1], "crm", namespace=sys.argv[2])
        results = client.results()
        print(next(results).job_id, flush=True)
        if os.fork():
            os.wait()
    """
    wire.send(result("a"))
    done = subprocess.run([sys.executable, "-c", program, wire.url, namespace], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, b"a\n")
