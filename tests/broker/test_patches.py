import asyncio

import aio_pika
import pytest
from pamqp import commands
from pamqp.header import ContentHeader
from yarl import URL

from splitter.broker import patches


def test_a_property_that_cannot_be_read_is_skipped_and_the_rest_are_kept():
    sent = commands.Basic.Properties(content_type="text/plain", correlation_id="????", message_id="7")
    patches.skip_unreadable_properties()
    header = ContentHeader()
    header.unmarshal(ContentHeader(properties=sent).marshal().replace(b"????", b"\xff\xfe\xfd\xfc"))
    found = header.properties
    assert (found.content_type, found.correlation_id, found.message_id) == ("text/plain", None, "7")


async def test_nothing_is_read_while_there_is_no_room(amqp_url):
    has_room, connection = asyncio.Event(), aio_pika.Connection(URL(amqp_url))
    patches.read_only_while(has_room, connection)
    connecting = asyncio.create_task(connection.connect())
    async with await aio_pika.connect(amqp_url) as later, later.channel():  # many more round trips than the first needs
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.shield(connecting), 0.2)
    has_room.set()
    await connecting
    await connection.close()
