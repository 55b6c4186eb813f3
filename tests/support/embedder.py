"""An OpenAI-compatible API for the faults that a real one cannot be made to show."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class FakeEmbedder(ThreadingHTTPServer):
    """A text's vector is its length. It answers last text first, so that only `index` tells which is which."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.embedded = [], []
        self.script = []  # for the next requests: None for vectors, a status, a status and a body, or an Event to await
        self.refuse = lambda texts: None  # once the script has run out


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api.requests.append(request | {"path": self.path, "authorization": self.headers["Authorization"]})
        match api.script.pop(0) if api.script else api.refuse(request["input"]):
            case None:
                api.embedded += request["input"]
                data = [{"index": index, "embedding": [len(text)]} for index, text in enumerate(request["input"])]
                self.answer(200, {"data": data[::-1]})
            case int(status):
                self.answer(status, {"error": {"message": f"Not with {self.headers['Authorization']}"}})
            case status, body:
                self.answer(status, body)
            case event:
                event.wait()

    def answer(self, status, body):
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", 7)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def embedder():
    with FakeEmbedder() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
