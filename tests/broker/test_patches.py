import asyncio
import socket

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


async def test_a_burst_of_messages_goes_in_one_write_and_in_order(amqp_url, monkeypatch):
    connection, writes, bodies = aio_pika.Connection(URL(amqp_url)), [], [f"letter {n}".encode() for n in range(50)]
    patches.join_writes(connection)
    await connection.connect()
    async with connection, connection.channel() as channel:
        queue, plain = await channel.declare_queue(exclusive=True), await channel.get_underlay_channel()
        send = socket.socket.send
        monkeypatch.setattr(socket.socket, "send", lambda self, data: writes.append(bytes(data)) or send(self, data))
        await asyncio.gather(*(plain.basic_publish(body, routing_key=queue.name, wait=False) for body in bodies))
        assert [write.count(b"letter") for write in writes if b"letter" in write] == [50]
        assert [(await queue.get()).body for _ in bodies] == bodies
