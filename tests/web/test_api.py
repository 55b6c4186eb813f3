import aiohttp
import pytest

from splitter.store import instances, transitions
from splitter.store.database import Database
from splitter.store.operators import listing
from splitter.web import api as api_module
from splitter.web.overview import Surveyor
from tests.support.store import new_job, success
from tests.support.terminal import add_one_of_each
from tests.support.waiting import until

ENDPOINTS = [(route.method, f"/api{route.path}") for route in api_module.routes]


@pytest.fixture
async def http(url):
    async with aiohttp.ClientSession(url) as session:
        yield session


@pytest.fixture
def api(http, token):
    async def call(path, method="GET", expect=200, **query):
        reply = await http.request(method, f"/api/{path}", params=query, headers={"Authorization": f"bearer {token}"})
        assert reply.status == expect, await reply.text()
        assert reply.headers["Cache-Control"] == "no-store"
        return await reply.json()

    return call


async def test_every_endpoint_needs_the_token_in_its_header(store, http, token):
    await store.add(new_job("a"))
    query = {"business": "crm", "job_id": "a", "token": token, "access_token": token}
    for method, path in [*ENDPOINTS, ("GET", "/api/unknown"), ("OPTIONS", "/api/job/cancel")]:
        for value in (
            None,
            "Bearer",
            "Bearer wrong",
            f"Bearer {token[:-1]}",
            f"Bearer {token}x",
            f"Basic {token}",
            token,
        ):
            headers = {"Origin": "http://other.test"} | ({"Authorization": value} if value else {})
            reply = await http.request(method, path, params=query, headers=headers)
            assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
            assert "Access-Control-Allow-Origin" not in reply.headers
    assert await store.statuses() == {"a": "wait"}


@pytest.mark.parametrize("token", [None])
async def test_with_no_token_set_there_is_no_page_and_no_api(http):
    for method, path in [*ENDPOINTS, ("GET", "/"), ("GET", "/static/main.js")]:
        assert (await http.request(method, path, headers={"Authorization": "Bearer "})).status == 404


async def test_the_page_may_load_nothing_from_elsewhere(http):
    policy = (await http.get("/")).headers["Content-Security-Policy"]
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert sources == {"'none'", "'self'", "'script'"}
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy


async def test_paging_gives_each_job_once_while_more_arrive(store, api):
    await store.add(*(new_job(f"j{n}") for n in range(6)))
    pages, cursor = [], ""
    while cursor is not None:
        page = await api("jobs", limit=2, before=cursor)
        await store.add(new_job(f"new{cursor}"))
        pages.append([job["job_id"] for job in page["jobs"]])
        cursor = page["next"]
    assert pages == [["j5", "j4"], ["j3", "j2"], ["j1", "j0"]]


async def test_filters(store, api):
    await add_one_of_each(store)
    await store.add(new_job("r%", business="erp", task_type="ocr"))
    for query, expected in (
        ({"status": "Retry_Wait", "business": ""}, ["retry_wait"]),
        ({"business": "erp"}, ["r%"]),
        ({"task_type": "ocr"}, ["r%"]),
        ({"error_code": "source_unavailable"}, ["retry_wait", "failed"]),
        ({"job_id": "r", "business": "crm"}, ["running", "retry_wait"]),
        ({"job_id": "r"}, ["r%", "running", "retry_wait"]),
        ({"job_id": "r%"}, ["r%"]),
        ({"job_id": "' or '1"}, []),
    ):
        assert [job["job_id"] for job in (await api("jobs", **query))["jobs"]] == expected


async def test_a_prefix_that_very_many_ids_share_still_gives_the_newest(store, api):
    await store.add(*(new_job(f"j{n:04}") for n in range(listing.FEW + 5)), new_job("k"))
    assert (await api("jobs", job_id="j", limit=1))["jobs"][0]["job_id"] == f"j{listing.FEW + 4}"


async def test_a_bad_query_is_named(api):
    for name, value in ("status", "done"), ("limit", 1001), ("before", 2**63), ("job_id", "\0"), ("staus", "wait"):
        assert (await api("jobs", expect=400, **{name: value}))["error"].startswith(f"{name}: ")
    assert (await api("job", expect=400, business="crm"))["error"].startswith("job_id: ")


@pytest.mark.parametrize("job_id", ["..", "a/../b?c=d&e#f +合同%2F"])
async def test_any_job_id_can_be_named(store, api, job_id):
    await store.add(new_job(job_id))
    job = {"business": "crm", "job_id": job_id}
    assert await api("job/cancel", "POST", **job) == job | {"status": "cancelled"}
    assert (await api("job/result", **job)).items() >= (job | {"status": "cancelled"}).items()
    assert await api("job/retry", "POST", **job) == job | {"status": "wait"}
    assert (await api("job", **job)).items() >= {"status": "wait", "revision": 2}.items()
    await api("job/result", expect=404, **job)


async def test_refusals(store, api, http, token):
    await add_one_of_each(store)
    assert "is running" in (await api("job/retry", "POST", 409, business="crm", job_id="running"))["error"]
    await api("job/cancel", "POST", 409, business="crm", job_id="placeholder")
    await api("job/result", expect=404, business="crm", job_id="failed", part=2)
    for path, method in ("job", "GET"), ("job/retry", "POST"), ("job/cancel", "POST"), ("job/forget", "POST"):
        await api(path, method, 404, business="crm", job_id="unknown")
    looked = await http.get("/api/job/cancel?business=crm&job_id=wait", headers={"Authorization": f"Bearer {token}"})
    assert looked.status == 405


async def test_the_overview(store, api):
    await add_one_of_each(store)
    await store.add(new_job("a", business="erp"), new_job("b", business="erp", task_type="retired"))
    await store.sql("update jobs set queued_at = now() - interval '1 hour' where job_id = 'a'")
    for name in "gone", "two", "one":
        await instances.report(store, name, {"split": 3, "ocr": 0})
    await store.sql("update instances set seen_at = now() - interval '1 minute' where name = 'gone'")
    await store.sql("update outbox set queued_at = now() + interval '1 minute'")
    await store.sql(
        "update outbox set queued_at = now() - interval '1 minute' from jobs "
        "where jobs.result = outbox.result and job_id in ('failed', 'cancelled')"
    )
    overview = await api("overview")

    def rows(table, *fields):
        return [tuple(row[field] for field in fields) for row in overview[table]]

    assert rows("task_types", "task_type", "slots", "wait", "running", "suspended", "retry_wait") == [
        ("ocr", 0, 0, 0, 0, 0),
        ("retired", 0, 1, 0, 0, 0),
        ("split", 6, 2, 2, 1, 1),
    ]
    assert overview["task_types"][2]["oldest_wait_s"] >= 3600
    assert rows("businesses", "business", "task_type", "wait", "running") == [
        ("crm", "split", 1, 2),
        ("erp", "retired", 1, 0),
        ("erp", "split", 1, 0),
    ]
    assert rows("instances", "name", "running") == [("one", {"split": 2}), ("two", {})]
    assert rows("held", "business", "parts") == [("crm", 2)]
    minutes = rows("throughput", "succeeded", "failed", "cancelled")
    assert len(minutes) == 60 and list(map(sum, zip(*minutes, strict=True))) == [1, 1, 1]  # no placeholder


async def test_throughput_is_the_last_hour_as_the_database_has_it_now(store, database_url):
    async def end(job_id, minutes_ago):
        await transitions.apply(store, [success(await store.running(job_id))])
        await store.sql(f"update jobs set finished_at = now() - interval '{minutes_ago} min' where job_id = '{job_id}'")

    async with Database(database_url) as database:
        surveyor = Surveyor(database)
        for minutes_ago in 90, 30, 0:
            await end(f"j{minutes_ago}", minutes_ago)
        await surveyor.overview()
        await store.sql("delete from jobs where job_id = 'j30'")
        await end("new", 0)
        minutes = (await surveyor.measure()).throughput
    assert sum(minute.succeeded for minute in minutes) == 2
    assert [(minute.start - minutes[0].start).total_seconds() for minute in minutes] == list(range(0, 3600, 60))


def test_a_running_service_acts_on_the_api(site):
    service, crm = site.start(admin_token="secret", lease_s=2), site.business()
    crm.submit("a", site.web.serve("/a.txt", hold=True), metadata={"odd": "\ud800"})
    until(lambda: site.web.downloading)

    def call(path, method="GET"):
        reply = service.request(
            f"/api/{path}?business=crm&job_id=a", method, headers={"Authorization": "Bearer secret"}
        )
        assert reply.status == 200
        return reply.json()

    assert call("job")["request"]["metadata"] == {"odd": "\ud800"}
    call("job/cancel", "POST")
    assert crm.outcome("a") == "cancelled"
    until(lambda: not site.web.downloading, what="the download to stop")
    assert service.metric("splitter_jobs_finished_total", status="cancelled") == 1  # with no token
    site.web.release()
    call("job/retry", "POST")
    assert crm.result("a", revision=2)["chunks"] == call("job/result")["chunks"] != []
