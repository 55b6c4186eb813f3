"""A network between a client and a server, which a test can break."""

import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Cable(socketserver.ThreadingTCPServer):
    """Carries connections to the server at `url`. Its own `url` leads through it."""

    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), Carrier)
        parts = urlsplit(url)
        self.server = parts.hostname, parts.port or {"amqp": 5672}.get(parts.scheme, 5432)
        sign_in = parts.netloc.rpartition("@")[0]
        self.url = parts._replace(netloc=f"{sign_in}@127.0.0.1:{self.server_address[1]}").geturl()
        self.sockets, self.silenced = [], set()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.unplug()

    def unplug(self):
        """For good."""
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self):
        for end in list(self.sockets):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def silence(self):
        """The connections that are open now stay so, and carry nothing more."""
        self.silenced.update(self.sockets)


class Carrier(socketserver.BaseRequestHandler):
    def handle(self):
        cable = self.server
        cable.sockets.append(self.request)
        with suppress(OSError), socket.create_connection(cable.server) as server:
            other = {self.request: server, server: self.request}
            while data := (end := select.select(list(other), [], [])[0][0]).recv(2**16):
                if self.request not in cable.silenced:
                    other[end].sendall(data)


def with_hosts(url, *ports):
    """The URL with these ports of loopback as its hosts."""
    parts = urlsplit(url)
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    return parts._replace(netloc=f"{parts.netloc.rpartition('@')[0]}@{hosts}").geturl()
