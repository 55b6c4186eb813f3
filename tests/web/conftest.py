import pytest

from splitter.dev.ports import free_port
from splitter.settings import Settings
from splitter.store.database import Database
from splitter.web.context import Context
from splitter.web.server import listening
from tests.support.browser import open_page


@pytest.fixture
def token():
    return "an admin 口令"


@pytest.fixture
async def url(store, database_url, token):
    """The HTTP side alone, so that no instance moves the test's jobs on."""
    settings = Settings(database_url=database_url, amqp_url="amqp://unused", admin_token=token, http_port=free_port())
    async with Database(database_url, connections=3) as database:
        context = Context(
            settings,
            database,
            loops={},
            is_serving=lambda: True,
            has_broker=lambda: False,
            render_metrics=None,
            look_for_work=lambda: None,
            report_moves=lambda moves: None,
        )
        async with listening(context):
            yield settings.own_url


@pytest.fixture
async def page(chromium, url):
    async with open_page(chromium, url) as page:
        yield page
