"""Jobs of several steps, and handlers that suspend, snooze and fail."""

import json
import signal

import psutil
import pytest
import urllib3

from splitter.dev.ports import free_port
from tests.support.business import inline
from tests.support.handlers import install
from tests.support.samples import IMAGE
from tests.support.waiting import has_ended, until

TEXT = "Cats nap.\n\nDogs bark."


def step(task_type, *runs):
    return {"task_type": task_type, "input": list(runs)}


def post(url, answer):
    return urllib3.request("POST", url, body=json.dumps(answer)).status


def test_a_large_split_comes_through_later_steps_whole(site, puppets):
    service, crm = site.start(), site.business()
    text = "# Title\n\n" + "".join(f"Sentence {n} of a long document. " for n in range(30_000))
    source, options = {"text": text, "format": "markdown"}, {"parent_size": 3000, "outline": True, "previous": []}
    later = [step("one", {"extra": {"a": 1}, "return": 2**70}), step("two", {"extra": {"b": "二"}, "return": [1]})]
    crm.submit("plain", source, options=options, include_text=True)
    crm.submit("steps", source, options=options, include_text=True, then=later)
    plain, result = crm.result("plain"), crm.result("steps")
    assert [chunk.pop("extra") for chunk in result["chunks"]] == [{"a": 1, "b": "二"}] * plain["chunk_count"]
    assert result == plain | {"job_id": "steps", "output": [1], "parts": result["parts"]} and result["parts"] > 2
    assert [message.body["part"] for message in crm.parts["steps"] if "output" in message.body] == [1]
    assert puppets.runs("steps", "two")[0]["output"] == 2**70
    assert not site.sql("select from pages union all select from jobs where checkpoint is not null")
    assert service.metric("splitter_steps_finished_total") == 2
    assert 'step=3 task_type="two"' in site.log.read_text()


def test_a_handler_may_come_before_a_scans_split(site, puppets):
    site.start(converter_url=site.web.converter_url)
    crm = site.business()
    first = step("one", {"suspend": []}, {"return": "checked"})
    crm.submit("a", inline(IMAGE), **first, then=[{"task_type": "split"}])
    assert post(puppets.runs("a")[0]["callback_url"], {"pages": 1}) == 200
    [conversion] = until(lambda: site.web.conversions)
    assert [post(conversion.callback_url, answer) for answer in ({"pages": 1}, {"text": "Paid."})] == [400, 200]
    assert (crm.texts("a"), crm.result("a")["output"]) == (["Paid."], "checked")


def test_steps_are_checked_at_intake_or_else_when_they_run(site, puppets):
    site.start(capacity={"split": 1, "bulk": 1, "one": 1, "elsewhere": 0})
    crm = site.business()
    crm.submit("twice", then=[{"task_type": "bulk"}])
    crm.submit("no source", None, task_type="one", then=[{"task_type": "split"}])
    crm.submit("large", task_type="one", input="x" * 2**20)
    crm.submit("unknown", then=[{"task_type": "nowhere"}])
    refused = [crm.result(job) for job in ("twice", "no source", "large", "unknown")]
    assert [result["error"]["code"] for result in refused] == ["invalid_request"] * 3 + ["unknown_task_type"]
    assert {result["status"] for result in refused} == {"rejected"}
    assert crm.outcome(crm.submit("no file", None, **step("one", {"read": True}))) == "invalid_request"

    # This instance cannot know whether those with slots for the type have a handler for it.
    crm.submit("twice later", then=[{"task_type": "elsewhere"}])
    crm.submit("no source later", None, task_type="elsewhere")
    site.start(capacity={"elsewhere": 1})
    for job in "twice later", "no source later":
        assert (crm.outcome(job), crm.result(job)["error"]["task_type"]) == ("invalid_request", "elsewhere")


def test_inputs_and_steps_tell_a_repeat_from_a_conflict(site, puppets):
    site.start()
    crm = site.business()
    url = site.web.serve("/a", "From afar.")
    assert crm.result(crm.submit("a", url, **step("one", {"read": True, "b": 1})))["output"] == "From afar."
    crm.submit("a", url, **step("one", {"b": 1, "read": True}))
    crm.submit("a", url, **step("one", {"read": True}))
    crm.submit("a", url, **step("one", {"read": True, "b": 1}), then=[step("two")])
    crm.until(lambda: len(crm.parts["a"]) == 4)
    assert sorted(message.body["status"] for message in crm.parts["a"]) == ["rejected"] * 2 + ["succeeded"] * 2
    assert len(puppets.runs("a")) == 1


def test_crash_between_two_steps(site, puppets):
    first, crm = site.start(capacity={"split": 1, "one": 1, "two": 0}), site.business()
    crm.submit("a", site.web.serve("/a", TEXT), priority=7, then=[step("one", {"return": 1}), step("two")])
    [waiting] = until(lambda: site.sql("select status, priority from jobs where task_type = 'two'"))
    first.kill()
    site.start(capacity={"two": 1})
    assert (tuple(waiting), crm.texts("a"), crm.result("a")["attempts"]) == (("wait", 7), [TEXT], 1)
    assert len(site.web.requests) == len(puppets.runs("a")) == puppets.runs("a", "two")[0]["output"] == 1


def test_a_step_dies_with_its_chunks_half_changed(site, puppets):
    site.start()
    crm = site.business()
    runs = [
        {"extra": {"snoozed": 1}, "snooze": [0, "state"]},
        {"extra": {"retried": 1}, "raise": ["busy", "Not now.", True]},
        {"save": {"saved": 1}, "extra": {"lost": 1}, "abort": 0},
        {"progress": [30, 30.5, 10, 250]},
    ]
    result = crm.result(crm.submit("a", TEXT, then=[step("one", *runs)], progress=True))
    assert (result["chunks"][0]["extra"], result["attempts"]) == ({"snoozed": 1, "retried": 1, "saved": 1}, 3)
    assert [(run["attempt"], run["state"]) for run in puppets.runs("a")] == [(1, None)] + [
        (attempt, "state") for attempt in (1, 2, 3)
    ]
    assert [note["percent"] for note in crm.notes["a"] if note["stage"] == "one"] == [30, 100]


def test_a_suspension_keeps_its_token_until_it_is_answered(site, puppets):
    site.start(lease_s=2)
    crm = site.business()
    runs = [{"suspend": ["first", 0.1]}, {"suspend": ["second"]}, {"snooze": [0.1, "third"]}, {"suspend": []}, {}]
    crm.submit("a", None, **step("one", *runs))
    first, retry = puppets.runs("a", at_least=2)
    assert (retry["state"], retry["answer"], retry["token"]) == ("first", None, first["token"])
    assert [post(first["callback_url"], body) for body in ([1], {"error": None}, {"late": 1})] == [400, 200, 200]
    resumed, woken = puppets.runs("a", at_least=4)[2:]
    assert [(run["state"], run["answer"]) for run in (resumed, woken)] == [
        (state, {"error": None}) for state in ("second", "third")
    ]
    assert resumed["token"] == woken["token"] != first["token"]
    crm.publish("callback", {"token": woken["token"], "text": "\ud800"})
    assert (crm.result("a")["attempts"], puppets.runs("a")[-1]["answer"]) == (2, {"text": "\ud800"})
    assert first["token"] not in site.log.read_text()


def test_an_answer_comes_while_its_handler_still_runs(site, puppets):
    site.start()
    crm = site.business()
    first = step("one", {"until": "1", "suspend": ["kept"]}, {"until": "2"})
    crm.submit("a", None, **first, then=[step("two", {"suspend": []})])
    for number in 1, 2:
        assert post(puppets.runs("a", at_least=number)[-1]["callback_url"], {"n": number}) == 200
        puppets.release(str(number))
    [next_step] = puppets.runs("a", "two")
    site.until_status("a", "suspended")
    _, resumed = puppets.runs("a")
    assert (resumed["state"], resumed["answer"], next_step["answer"]) == ("kept", {"n": 1}, None)
    assert post(resumed["callback_url"], {"n": 3}) == 200
    assert tuple(site.sql("select status, priority from jobs")[0]) == ("suspended", 6)


@pytest.mark.parametrize("end", ["timeout", "cancel", "crash", "instance killed"])
def test_a_handlers_children_outlive_it(site, puppets, end):
    service, crm = site.start(capacity={"one": 1}), site.business()
    runs = step("one", {"spawn": True, "until": "go", "abort": 0})
    crm.submit("a", None, **runs, max_retries=0, timeout_s=3 if end == "timeout" else 300)
    children = [psutil.Process(pid) for pid in puppets.runs("a")[0]["children"]]
    if end == "instance killed":
        service.process.kill()
    elif end == "cancel":
        crm.cancel("a")
    elif end == "crash":
        puppets.release("go")
        assert crm.outcome("a") == "worker_crashed"
    until(lambda: all(map(has_ended, children)), what="the children to die")


def test_a_stop_signal_spares_a_worker_and_not_its_children(site, puppets):
    service, crm = site.start(capacity={"one": 1}), site.business()
    crm.submit("a", None, **step("one", {"spawn": True, "until": "go"}), max_retries=0)
    children = [psutil.Process(pid) for pid in puppets.runs("a")[0]["children"]]
    for process in *service.workers(), *children:
        process.send_signal(signal.SIGTERM)
    until(lambda: all(map(has_ended, children)), what="the children to stop")
    puppets.release("go")
    assert crm.outcome("a") == "succeeded"


def test_an_abort_is_a_crash_unless_it_was_near_the_cap(site, puppets):
    site.start(capacity={"one": 1}, worker_memory_bytes=400 * 2**20)
    crm = site.business()
    for name, size in {"small": 0, "large": 250 * 2**20}.items():
        crm.submit(name, None, **step("one", {"abort": size}), max_retries=0)
    assert (crm.outcome("small"), crm.outcome("large")) == ("worker_crashed", "too_large")


@pytest.mark.parametrize(
    ("module", "cause"), [("import no_such_model", "no_such_model"), ("import os; os.abort()", "signal 6")]
)
def test_a_handler_cannot_be_imported(site, tmp_path, module, cause):
    (tmp_path / "broken.py").write_text(module)
    install(site, tmp_path, review="broken:review")
    site.configure(capacity={"review": 1}, http_port=str(free_port()))
    done = site.command("serve")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "review, broken:review" in done.stderr and cause in done.stderr
    del site.environment["SPLITTER_HTTP_PORT"]
    site.start(capacity={"review": 0, "split": 1})  # an instance itself imports no handler
