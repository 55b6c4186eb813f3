"""A web server on loopback that stands for a business's file store and for a converter."""

import email.policy
import threading
import time
from collections import defaultdict, deque
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

CONVERTER = "/convert"
TRICKLE_S = 0.05


@dataclass
class Reply:
    status: int = 200
    headers: dict = field(default_factory=dict)  # a Content-Length above the body's makes a cut-off download
    body: bytes = b""


HANG_UP = Reply(status=0)  # closes the connection with no answer


@dataclass
class Request:
    method: str
    path: str  # decoded, without the query
    target: str  # as it was sent
    headers: Message
    time: float  # time.monotonic()


@dataclass
class Conversion:
    file: bytes
    filename: str
    pages: str
    token: str
    callback_url: str
    headers: Message


class Web:
    """Paths start with a slash. One that is not served gives 404. `tls` is a server's SSLContext."""

    def __init__(self, tls=None):
        self.requests = []  # every Request, oldest first
        self.downloading = []  # the paths of the held downloads that are open now
        self.conversions = []  # every Conversion, refused ones too
        self.on_conversion = lambda conversion: None  # runs before the converter's 202
        self._files = {}
        self._scripts = defaultdict(deque)
        self._held = set()
        self._server = Server(("127.0.0.1", 0), Handler)
        self._server.web = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.converter_url = self.url + CONVERTER
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def serve(self, path, body=b"Some text.", headers=None, hold=False):
        """Returns the file's URL. A held download gets blank lines, and then the body once it is released."""
        self._files[path] = Reply(200, headers or {}, body.encode() if isinstance(body, str) else body)
        if hold:
            self._held.add(path)
        return self.url + path

    def release(self, *paths):
        """Lets these held downloads end, or all of them."""
        self._held -= set(paths or self._held)

    def script(self, path, *replies):
        """Gives these answers first, one a request: each a status, a Reply or HANG_UP. Works for CONVERTER too."""
        self._scripts[path].extend(Reply(reply) if isinstance(reply, int) else reply for reply in replies)
        return self.url + path

    def redirect(self, path, location, status=302):
        self._files[path] = Reply(status, {"Location": location})
        return self.url + path

    def requests_for(self, path):
        return [request for request in self.requests if request.path == path]

    def close(self):
        self.release()
        self._server.shutdown()
        self._server.server_close()


class Server(ThreadingHTTPServer):
    request_queue_size = 256  # a full set of slots may connect at once


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, path = self.server.web, self.record()
        if web._scripts[path]:
            self.answer(web._scripts[path].popleft())
        elif path in web._held:
            self.trickle(web, path)
        else:
            self.answer(web._files.get(path, Reply(404)))

    def do_HEAD(self):
        reply = self.server.web._files.get(self.record(), Reply(404))
        self.send_head(reply.status, {"Content-Length": len(reply.body)} | reply.headers)

    def do_POST(self):
        web, path = self.server.web, self.record()
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if path == CONVERTER:
            conversion = parse_conversion(self.headers, body)
            web.conversions.append(conversion)
        if web._scripts[path]:
            self.answer(web._scripts[path].popleft())
        elif path == CONVERTER:
            web.on_conversion(conversion)
            self.answer(Reply(202))
        else:
            self.answer(Reply(404))

    def record(self):
        path = unquote(urlsplit(self.path).path)
        self.server.web.requests.append(Request(self.command, path, self.path, self.headers, time.monotonic()))
        return path

    def answer(self, reply):
        if reply is not HANG_UP:
            self.send_head(reply.status, {"Content-Length": len(reply.body)} | reply.headers)
            self.wfile.write(reply.body)

    def trickle(self, web, path):
        """Writing is how a server learns that its client has gone."""
        web.downloading.append(path)
        try:
            self.send_head(200, web._files[path].headers)
            while path in web._held:
                self.wfile.write(b"\n")
                time.sleep(TRICKLE_S)
            self.wfile.write(web._files[path].body)
        finally:
            web.downloading.remove(path)

    def send_head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()

    def handle(self):
        with suppress(ConnectionError):  # tests kill clients on purpose
            super().handle()

    def log_message(self, *_):
        pass


def parse_conversion(headers, body):
    head = f"Content-Type: {headers['Content-Type']}\n\n".encode()
    form = email.message_from_bytes(head + body, policy=email.policy.HTTP)
    parts = {part["Content-Disposition"].params["name"]: part for part in form.iter_parts()}
    file = parts.pop("file")
    fields = {name: part.get_payload(decode=True).decode() for name, part in parts.items()}
    return Conversion(file.get_payload(decode=True), file.get_filename(), headers=headers, **fields)


@pytest.fixture
def web():
    with closing(Web()) as server:
        yield server
