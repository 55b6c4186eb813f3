"""A callback, whose answer resumes its job."""

import asyncio

from aiohttp import web

from splitter.handlers.registry import issuer_of
from splitter.jobs.encoding import TooComplexError, parse
from splitter.jobs.tokens import Token, parse_token
from splitter.store import answers
from splitter.web.context import CONTEXT
from splitter.web.errors import refuse

SMALL_BYTES = 2**20
TURN_TIMEOUT_S = 20
UPLOAD_TIMEOUT_S = 300

# Held while a large answer is read and stored, which takes up to eight times its size. Others wait in their sockets.
LARGE_ANSWER = web.AppKey("large_answer", asyncio.Lock)

routes = web.RouteTableDef()


@routes.post("/callbacks/{token}")
async def callback(request: web.Request) -> web.Response:
    context, token = request.app[CONTEXT], parse_token(request.match_info["token"])
    # The token comes first, so that a stranger cannot make us hold a large body.
    if not token or not await answers.knows(context.database, token):
        return refuse(404, "no job has this token")
    body, limit = bytearray(), context.settings.max_answer_bytes
    if await _read_up_to(min(SMALL_BYTES, limit), request, body):
        return await _take(request, token, body)
    try:
        async with asyncio.timeout(TURN_TIMEOUT_S):
            await request.app[LARGE_ANSWER].acquire()
    except TimeoutError:
        return _try_again(429, "other large answers are being taken")
    try:
        if await asyncio.wait_for(_read_up_to(limit, request, body), UPLOAD_TIMEOUT_S):
            return await _take(request, token, body)
        return refuse(413, f"the answer is over {limit:,} bytes")
    except TimeoutError:
        return _try_again(503, f"the answer took over {UPLOAD_TIMEOUT_S} s to arrive")
    finally:
        request.app[LARGE_ANSWER].release()


async def _read_up_to(limit: int, request: web.Request, body: bytearray) -> bool:
    """Adds to `body`, and says whether all of it was within the limit."""
    while len(body) <= limit and (block := await request.content.readany()):
        body += block
    return len(body) <= limit


async def _take(request: web.Request, token: Token, body: bytearray) -> web.Response:
    context, handler = request.app[CONTEXT], issuer_of(token)
    try:
        fields = parse(body)
    except ValueError as error:
        return refuse(400, str(error) if isinstance(error, TooComplexError) else "the body is not JSON in UTF-8")
    try:
        answer = handler.encode_answer(fields)
    except (ValueError, RecursionError) as error:
        return refuse(400, str(error))
    del fields  # several times the size of what is stored
    await answers.take(context.database, token, answer, resume_early=handler.resumes_on_early_answer)
    context.look_for_work()
    return web.json_response({"accepted": True})


def _try_again(status: int, reason: str) -> web.Response:
    response = refuse(status, f"{reason}: send it again")
    response.headers["Retry-After"] = "5"
    return response
