"""Who may use the API, and what a browser may do with our replies."""

import hashlib
import hmac

from aiohttp import web
from aiohttp.typedefs import Handler

from splitter.web.context import CONTEXT
from splitter.web.errors import refuse

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


@web.middleware
async def require_token(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Only in a header, which no other site can make a browser send: there is no cookie, and no CORS."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not _matches(token, request.config_dict[CONTEXT].settings.admin_token or ""):
        return refuse(401, "send the header Authorization: Bearer <admin token>", **{"WWW-Authenticate": "Bearer"})
    return await handler(request)


async def restrict_browser(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _matches(given: str, token: str) -> bool:
    """By digests, so that the time tells nothing of the token's length either."""
    digests = (hashlib.sha256(text.strip().encode(errors="surrogateescape")).digest() for text in (given, token))
    return bool(given.strip()) and hmac.compare_digest(*digests)
