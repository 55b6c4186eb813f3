"""The HTTP server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from splitter.settings import PREFIX, SettingError
from splitter.web import callbacks, health
from splitter.web.context import CONTEXT, Context
from splitter.web.errors import reply_to_faults


def build_app(context: Context) -> web.Application:
    app = web.Application(middlewares=[reply_to_faults])
    app[CONTEXT] = context
    app.add_routes(health.routes)
    app.add_routes(callbacks.routes)
    return app


@asynccontextmanager
async def listening(context: Context) -> AsyncIterator[None]:
    host, port = context.settings.http_host, context.settings.http_port
    runner = web.AppRunner(build_app(context), access_log=None, shutdown_timeout=1)  # a path may hold a token
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SettingError(f"{PREFIX}HTTP_HOST and {PREFIX}HTTP_PORT: cannot listen there: {error}") from None
        yield
    finally:
        await runner.cleanup()
