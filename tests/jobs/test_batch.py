import json

import pytest

from splitter.jobs.batch import PAGE_BYTES, Entry, FailedFile, Tally, decode_page, encode_pages, job_id_of
from splitter.jobs.messages import Address
from splitter.jobs.results import MAX_OUTPUT_BYTES


@pytest.mark.parametrize("batch_id", ["may", "月" * 200])
def test_any_name_gets_an_id_of_its_own(batch_id):
    names = ["a" * 300, "a" * 301, "a\nb", "a\tb", "a_b", "a\x85b", "\udcba\udccf.txt", "\udcba\udcce.txt"]
    ids = {Address(business="crm", job_id=job_id_of(batch_id, name)).job_id for name in names}
    assert len(ids) == len(names) and all(job_id.startswith(batch_id[:100]) for job_id in ids)


def test_a_name_that_just_fits_is_kept():
    assert job_id_of("may", "合" * 196) == "may/" + "合" * 196


def test_pages_hold_fewer_files_the_more_each_copies():
    entries = [Entry(f"b/{n}", b"\t\n", b'{"text":"a\\n"}') for n in range(10)]
    pages = [decode_page(page) for page in encode_pages(entries, PAGE_BYTES // 4)]
    assert pages == [entries[:4], entries[4:8], entries[8:]]


def test_a_summary_lists_the_failures_that_fit():
    failures = [FailedFile(f"b/{n}", "unreadable", "坏" * 2000) for n in range(1000)]
    encoded = Tally(1000, 0, 1000, 0, failures).encode().encode()
    assert MAX_OUTPUT_BYTES - 6100 < len(encoded) <= MAX_OUTPUT_BYTES
    assert (json.loads(encoded)["failed"], json.loads(encoded)["failures"][0]) == (1000, failures[0]._asdict())
