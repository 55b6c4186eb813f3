"""A callback, whose answer resumes its job."""

import json

from aiohttp import web

from splitter.handlers.registry import issuer_of
from splitter.jobs.tokens import parse_token
from splitter.store import answers
from splitter.web.context import CONTEXT
from splitter.web.errors import refuse

routes = web.RouteTableDef()


@routes.post("/callbacks/{token}")
async def callback(request: web.Request) -> web.Response:
    context, token = request.app[CONTEXT], parse_token(request.match_info["token"])
    # The token comes first, so that a stranger cannot make us hold a large body.
    if not token or not await answers.knows(context.database, token):
        return refuse(404, "no job has this token")
    handler, limit = issuer_of(token), context.settings.max_answer_bytes
    try:
        answer = handler.encode_answer(json.loads(await request.clone(client_max_size=limit).read()))
    except web.HTTPRequestEntityTooLarge:
        return refuse(413, f"the answer is over {limit:,} bytes")
    except (json.JSONDecodeError, UnicodeError, RecursionError):
        return refuse(400, "the body is not JSON in UTF-8")
    except ValueError as error:
        return refuse(400, str(error))
    await answers.take(context.database, token, answer, resume_early=handler.resumes_on_early_answer)
    context.look_for_work()
    return web.json_response({"accepted": True})
