"""The dashboard: static files that hold no data, and so need no token. The page gets all it shows from the API."""

from pathlib import Path

from aiohttp import web

STATIC = Path(__file__).with_name("static")

routes = web.RouteTableDef()
routes.static("/static", STATIC)


@routes.get("/")
async def page(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")
