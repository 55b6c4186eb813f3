"""A converter's answer, which resumes its job."""

import json

from aiohttp import web
from pydantic import ValidationError

from splitter.jobs.messages import Answer, explain
from splitter.store import answers
from splitter.web.context import CONTEXT
from splitter.web.errors import refuse

routes = web.RouteTableDef()


@routes.post("/callbacks/{token}")
async def callback(request: web.Request) -> web.Response:
    context, token = request.app[CONTEXT], request.match_info["token"]
    # The token comes first, so that a stranger cannot make us hold a large body.
    if not await answers.knows(context.database, token):
        return refuse(404, "no job has this token")
    limit = context.settings.max_answer_bytes
    try:
        answer = Answer.model_validate(json.loads(await request.clone(client_max_size=limit).read()))
    except web.HTTPRequestEntityTooLarge:
        return refuse(413, f"the answer is over {limit:,} bytes")
    except ValidationError as error:
        return refuse(400, explain(error))
    except (ValueError, RecursionError):
        return refuse(400, "the body is not JSON in UTF-8")
    await answers.resume(context.database, token, answer.encode())
    context.look_for_work()
    return web.json_response({"accepted": True})
