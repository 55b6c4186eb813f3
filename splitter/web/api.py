"""The operators' API. A job is named in the query, since browsers and proxies would rewrite an id like `a/../b`."""

import asyncio
from typing import Annotated, TypeVar

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from splitter.jobs.job import Status
from splitter.jobs.messages import JobId, Name, explain
from splitter.store.operators import diagnosis, history, interventions, listing
from splitter.store.operators.history import NoSuchJobError
from splitter.store.operators.interventions import WrongStatusError
from splitter.web.access import require_token
from splitter.web.context import CONTEXT, Context
from splitter.web.errors import refuse
from splitter.web.overview import Surveyor

MAX_PAGE = 1000
AT_ONCE = 2  # fewer than the connections of the HTTP side, so that /readyz and callbacks always find one

_SURVEYOR = web.AppKey("surveyor", Surveyor)
_TURNS = web.AppKey("turns", asyncio.Semaphore)

routes = web.RouteTableDef()


class _Query(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _ListQuery(_Query):
    status: Annotated[Status, BeforeValidator(str.lower)] | None = None
    business: Name | None = None
    task_type: Name | None = None
    error_code: Name | None = None
    job_id: JobId | None = None
    batch: JobId | None = None
    only_batches: bool = False
    before: int | None = Field(default=None, ge=0, lt=2**63)
    limit: int = Field(default=100, ge=1, le=MAX_PAGE)


class _JobQuery(_Query):
    business: Name
    job_id: JobId


class _PartQuery(_JobQuery):
    part: int = Field(default=1, ge=1, lt=2**31)


_Q = TypeVar("_Q", bound=_Query)


def build_api(context: Context) -> web.Application:
    api = web.Application(middlewares=[require_token, _take_turns, _explain_refusals])
    api[CONTEXT] = context
    api[_SURVEYOR] = Surveyor(context.database)
    api[_TURNS] = asyncio.Semaphore(AT_ONCE)
    api.add_routes(routes)
    return api


@routes.get("/token")
async def check_token(_: web.Request) -> web.Response:
    return _reply({"accepted": True})


@routes.get("/overview")
async def show_overview(request: web.Request) -> web.Response:
    return _reply(await request.app[_SURVEYOR].overview())


@routes.get("/jobs")
async def list_jobs(request: web.Request) -> web.Response:
    query = _parse(request, _ListQuery)
    wanted = listing.Filter(**query.model_dump(exclude={"limit"}))
    jobs = await listing.list_jobs(request.app[CONTEXT].database, wanted, query.limit + 1)
    page = jobs[: query.limit]
    return _reply({"jobs": page, "next": page[-1].id if len(jobs) > len(page) else None})


@routes.get("/job")
async def show_job(request: web.Request) -> web.Response:
    job = _parse(request, _JobQuery)
    return _reply(diagnosis.report(await history.load(request.app[CONTEXT].database, job.business, job.job_id)))


@routes.get("/job/result")
async def show_part(request: web.Request) -> web.Response:
    query = _parse(request, _PartQuery)
    if body := await history.load_part(request.app[CONTEXT].database, query.business, query.job_id, query.part):
        return web.Response(body=body, content_type="application/json")
    return refuse(404, f"there is no such job, or no part {query.part} of its result")


@routes.post("/job/retry")
async def retry_job(request: web.Request) -> web.Response:
    context, job = request.app[CONTEXT], _parse(request, _JobQuery)
    await interventions.retry(context.database, job.business, job.job_id)
    context.look_for_work()
    return _reply(job.model_dump() | {"status": Status.WAIT})


@routes.post("/job/cancel")
async def cancel_job(request: web.Request) -> web.Response:
    context, job = request.app[CONTEXT], _parse(request, _JobQuery)
    context.report_moves([await interventions.cancel(context.database, job.business, job.job_id)])
    return _reply(job.model_dump() | {"status": Status.CANCELLED})


@routes.post("/job/forget")
async def forget_job(request: web.Request) -> web.Response:
    job = _parse(request, _JobQuery)
    await interventions.forget(request.app[CONTEXT].database, job.business, job.job_id)
    return _reply(job.model_dump() | {"status": None})


@web.middleware
async def _take_turns(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.match_info.handler is check_token:  # an operator can sign in whatever the database does
        return await handler(request)
    if not request.app[CONTEXT].is_serving():  # the tables may not exist yet
        return refuse(503, "this instance is starting or stopping: try again", **{"Retry-After": "2"})
    async with request.app[_TURNS]:
        return await handler(request)


@web.middleware
async def _explain_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ValidationError as error:
        return refuse(400, _explain(error))
    except NoSuchJobError as error:
        return refuse(404, str(error))
    except WrongStatusError as error:
        return refuse(409, str(error))


def _parse(request: web.Request, kind: type[_Q]) -> _Q:
    """A blank value, as a form sends for an empty field, is absent."""
    return kind.model_validate({name: value for name, value in request.query.items() if value})


def _explain(error: ValidationError) -> str:
    """Says a pattern in words."""
    for fault in error.errors():
        if fault["type"] == "string_pattern_mismatch":
            [name] = fault["loc"]
            rule = "no control characters" if name in ("job_id", "batch") else "only up to 64 of A-Z, a-z, 0-9, - and _"
            return f"{name}: may have {rule}"
    return explain(error)


def _reply(value: object) -> web.Response:
    return web.Response(body=orjson.dumps(value), content_type="application/json")
