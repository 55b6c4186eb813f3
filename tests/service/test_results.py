from splitter.jobs.results import MAX_PART_BYTES
from tests.support.waiting import until


def test_a_large_result_comes_in_parts_after_its_progress(site):
    site.start()
    crm, text = site.business(), "".join(f"第{n}句话写在这里。\n" for n in range(100_000))
    result = crm.result(crm.submit("big", text, include_text=True, progress=True))
    assert result["text"] == text and len(result["chunks"]) == result["chunk_count"]
    assert all(chunk["text"] == text[chunk["start"] : chunk["end"]] for chunk in result["chunks"])
    assert max(part.size for part in crm.parts["big"]) <= MAX_PART_BYTES
    assert len({part.properties.message_id for part in crm.parts["big"]}) == result["parts"] > 4
    notes = [(note["percent"], note["stage"]) for note in crm.notes["big"]]
    assert notes[0] == (0, "queued") and len(set(notes)) == len(notes)
    assert [percent for percent, _ in notes] == sorted(percent for percent, _ in notes)
    assert sum(stage == "splitting" for _, stage in notes) > 3


def test_finished_but_never_published(site, own_rabbitmq):
    first, crm = site.start(), site.business()
    crm.submit("a", site.web.serve("/a", hold=True))
    until(lambda: site.web.downloading)
    own_rabbitmq.stop()
    site.web.release()
    site.until_status("a", "succeeded")
    assert not first.ready() and first.request("/healthz").status == 200
    first.kill()
    second = site.start(wait=False)
    own_rabbitmq.start()
    crm.connect()
    crm.listen()
    assert crm.outcome("a") == "succeeded" and len(site.web.requests) == 1
    until(lambda: second.ready() and second.metric("splitter_outbox_messages") == 0)


def test_one_unroutable_result_blocks_the_rest(site):
    service, deaf, crm = site.start(), site.business("deaf", listen=False), site.business()
    jobs = [deaf.submit(str(n)) for n in range(300)] + [deaf.submit("rejected", priority=-1)]
    until(lambda: service.metric("splitter_outbox_messages") == len(jobs))
    site.sql("update outbox set due_at = now() - interval '1 h'")
    # A result of several parts is found by a sweep, as the held ones are.
    assert crm.result(crm.submit("big", "Some words. " * 100_000))["parts"] > 1
    until(lambda: site.sql("select from outbox where business = 'deaf' and due_at > now()"), what="a probe")
    assert len(site.sql("select from outbox where business = 'deaf' and due_at > now() - interval '1 min'")) < 20
    deaf.listen()
    assert {deaf.outcome(job) for job in jobs} == {"succeeded", "invalid_request"}
    until(lambda: service.metric("splitter_outbox_messages") == 0)
