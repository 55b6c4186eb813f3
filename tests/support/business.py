"""A business system on plain AMQP, which shares no code with our client."""

import base64
import json
from collections import defaultdict
from typing import NamedTuple

import pika

from tests.support.waiting import until


class Message(NamedTuple):
    body: dict
    properties: pika.BasicProperties
    size: int


def inline(data, filename=None):
    """A source that carries a file's bytes."""
    return {"base64": base64.b64encode(data).decode(), "filename": filename}


class Business:
    def __init__(self, amqp_url, namespace, name, listen):
        self.name = name
        self.queue = f"{namespace}.results.{name}"
        self.parts = defaultdict(list)  # by job id, as they came, repeats too
        self.notes = defaultdict(list)
        self._url = amqp_url
        self._namespace = namespace
        self.connect()
        if listen:
            self.listen()

    def connect(self):
        parameters = pika.URLParameters(self._url)
        parameters.heartbeat = 0  # a test may leave the connection alone for long
        self.connection = pika.BlockingConnection(parameters)
        self.channel = self.connection.channel()
        self.channel.confirm_delivery()

    def listen(self):
        self.channel.queue_declare(self.queue, durable=True)
        self.channel.queue_bind(self.queue, f"{self._namespace}.events", f"*.{self.name}")
        self.channel.basic_consume(self.queue, self._receive, auto_ack=True)

    def close(self):
        if self.connection.is_open:
            self.connection.channel().queue_delete(self.queue)
            self.connection.close()

    def publish(self, key, body, **properties):
        body = body if isinstance(body, bytes) else json.dumps(body)
        about = pika.BasicProperties(delivery_mode=2, **properties)
        self.channel.basic_publish(f"{self._namespace}.jobs", key, body, about, mandatory=True)

    def submit(self, job_id, source="Some text.", properties=None, **fields):
        """A string source is a URL if it looks like one, and else the text. Returns the job id."""
        if isinstance(source, str):
            source = {"url" if source.startswith("http://") else "text": source}
        job = {"business": self.name, "job_id": job_id, "source": source} | fields
        self.publish("submit", job, **properties or {})
        return job_id

    def cancel(self, job_id, **properties):
        self.publish("cancel", {"business": self.name, "job_id": job_id}, **properties)

    def until(self, condition, seconds=30, what="a message"):
        """Waits as `until` does, and receives meanwhile."""

        def check():
            self.connection.process_data_events()
            return condition()

        return until(check, seconds, what)

    def result(self, job_id, revision=None, seconds=30):
        """The whole result, of the highest revision so far unless one is named."""

        def whole():
            bodies = [message.body for message in self.parts[job_id]]
            wanted = max((body["revision"] for body in bodies), default=None) if revision is None else revision
            parts = {body["part"]: body for body in bodies if body["revision"] == wanted}
            return parts and len(parts) == parts[min(parts)]["parts"] and [parts[number] for number in sorted(parts)]

        parts = self.until(whole, seconds, f"the result of {job_id}")
        joined = {field: [item for part in parts for item in part[field]] for field in ("chunks", "parents")}
        text = None if parts[0]["text"] is None else "".join(part["text"] for part in parts)
        return parts[0] | joined | {"text": text}

    def outcome(self, job_id, revision=None, seconds=30):
        """The error code if there is one, and else the status."""
        result = self.result(job_id, revision, seconds)
        return result["error"]["code"] if result["error"] else result["status"]

    def texts(self, job_id):
        return [chunk["text"] for chunk in self.result(job_id)["chunks"]]

    def depth(self, queue):
        """How many messages are ready in one of the namespace's queues."""
        return self.channel.queue_declare(f"{self._namespace}.{queue}", passive=True).method.message_count

    def dead_letters(self, count):
        """Takes that many, as (properties, body)."""
        self.until(lambda: self.depth("dead") >= count, what=f"{count} dead letters")
        return [self.channel.basic_get(f"{self._namespace}.dead", auto_ack=True)[1:] for _ in range(count)]

    def _receive(self, channel, method, properties, raw):
        body = json.loads(raw)
        if body["type"] == "progress":
            self.notes[body["job_id"]].append(body)
        else:
            self.parts[body["job_id"]].append(Message(body, properties, len(raw)))
