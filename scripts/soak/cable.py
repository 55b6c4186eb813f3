"""A network between a client and a server, which can be broken."""

import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from splitter.dev.ports import HOST


class Cable(socketserver.ThreadingTCPServer):
    """Carries connections to the server at `url`. Its own `url` leads through it."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, url: str) -> None:
        super().__init__((HOST, 0), _Carrier)
        parts = urlsplit(url)
        self.far_end = parts.hostname, parts.port or {"amqp": 5672}.get(parts.scheme, 5432)
        sign_in = parts.netloc.rpartition("@")[0]
        self.url = parts._replace(netloc=f"{sign_in}@{HOST}:{self.server_address[1]}").geturl()
        self.sockets: set[socket.socket] = set()  # the open ones
        self.silenced: set[socket.socket] = set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.unplug()

    def unplug(self) -> None:
        """For good."""
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self) -> None:
        for end in self.sockets.copy():
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def silence(self) -> None:
        """The connections that are open now carry nothing more, not even the news that the server has closed one."""
        self.silenced.update(self.sockets)


class _Carrier(socketserver.BaseRequestHandler):
    server: Cable

    def handle(self) -> None:
        cable, client = self.server, self.request
        cable.sockets.add(client)
        with suppress(OSError), socket.create_connection(cable.far_end) as server:
            other = {client: server, server: client}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := (end := select.select(list(other), [], [])[0][0]).recv(2**16):
                if client not in cable.silenced:
                    other[end].sendall(data)
        with suppress(OSError):
            while client in cable.silenced and client.recv(2**16):
                pass
        cable.sockets.discard(client)
