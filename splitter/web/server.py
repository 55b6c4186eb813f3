"""The HTTP server."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from splitter.settings import PREFIX, SettingError, Settings
from splitter.web import callbacks, dashboard, health
from splitter.web.access import restrict_browser
from splitter.web.api import build_api
from splitter.web.context import CONTEXT, Context
from splitter.web.errors import reply_to_faults


def build_app(context: Context) -> web.Application:
    app = web.Application(middlewares=[reply_to_faults])
    app[CONTEXT] = context
    app[callbacks.LARGE_ANSWER] = asyncio.Lock()
    app.add_routes(health.routes)
    app.add_routes(callbacks.routes)
    if context.settings.admin_token:
        app.add_routes(dashboard.routes)
        app.add_subapp("/api", build_api(context))
        app.on_response_prepare.append(restrict_browser)
    return app


@asynccontextmanager
async def listening(context: Context) -> AsyncIterator[None]:
    runner = web.AppRunner(build_app(context), access_log=None, shutdown_timeout=1)  # a path may hold a token
    await runner.setup()
    try:
        try:
            await _site(runner, context.settings).start()
        except OSError as error:
            raise SettingError(f"{PREFIX}HTTP_HOST and {PREFIX}HTTP_PORT: cannot listen there: {error}") from None
        yield
    finally:
        await runner.cleanup()


def _site(runner: web.AppRunner, settings: Settings) -> web.BaseSite:
    if settings.http_socket is None:
        return web.TCPSite(runner, settings.http_host, settings.http_port)
    inherited = socket.socket(fileno=settings.http_socket)
    inherited.set_inheritable(False)
    return web.SockSite(runner, inherited)
