"""Error replies, all of one shape."""

import logging

from aiohttp import web
from aiohttp.typedefs import Handler

from splitter.store.database import DatabaseUnavailableError

log = logging.getLogger(__name__)


def refuse(status: int, message: str, **headers: str) -> web.Response:
    return web.json_response({"error": message}, status=status, headers=headers)


@web.middleware
async def reply_to_faults(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except DatabaseUnavailableError:
        return refuse(503, "the database is unavailable: try again", **{"Retry-After": "2"})
    except (web.HTTPException, ConnectionError):
        raise
    except Exception:
        log.exception("an HTTP request broke down")  # its path may hold a token
        return refuse(500, "the service met a fault, which is in its log")
