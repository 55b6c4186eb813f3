"""What load balancers and Prometheus ask."""

import asyncio

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from splitter.store.database import Database, DatabaseUnavailableError
from splitter.web.context import CONTEXT

PING_TIMEOUT_S = 2

routes = web.RouteTableDef()


@routes.get("/healthz")
async def health(request: web.Request) -> web.Response:
    """Says nothing of the servers: a restart would not bring them back."""
    loops = request.app[CONTEXT].loops
    return web.json_response({"loops": loops}, status=200 if all(loops.values()) else 503)


@routes.get("/readyz")
async def readiness(request: web.Request) -> web.Response:
    context = request.app[CONTEXT]
    checks = {
        "database": await is_writable(context.database),
        "broker": context.has_broker(),
        "serving": context.is_serving(),
    }
    return web.json_response(checks, status=200 if all(checks.values()) else 503)


@routes.get("/metrics")
async def metrics(request: web.Request) -> web.Response:
    return web.Response(body=await request.app[CONTEXT].render_metrics(), headers={"Content-Type": CONTENT_TYPE_LATEST})


async def is_writable(database: Database) -> bool:
    try:
        await asyncio.wait_for(database.ping(), PING_TIMEOUT_S)
    except (DatabaseUnavailableError, TimeoutError):
        return False
    return True
