import json
import os
from collections import defaultdict

import pika

NAMESPACE = os.environ.get("SPLITTER_NAMESPACE", "splitter")
QUEUE = f"{NAMESPACE}.results.crm"

with pika.BlockingConnection(pika.URLParameters(os.environ["SPLITTER_AMQP_URL"])) as connection:
    channel = connection.channel()

    # 1. Declare and bind the business's queue.
    channel.queue_declare(QUEUE, durable=True)
    channel.queue_bind(QUEUE, f"{NAMESPACE}.events", "result.crm")

    # 2. Publish a persistent job, and wait for the broker's confirm.
    job = {
        "business": "crm",
        "job_id": "note-1",
        "source": {"text": "It rained. We stayed in."},
        "options": {"max_size": 15},
    }
    channel.confirm_delivery()
    properties = pika.BasicProperties(content_type="application/json", delivery_mode=2)
    channel.basic_publish(f"{NAMESPACE}.jobs", "submit", json.dumps(job), properties, mandatory=True)

    # 3. Store each part, and only then ack it. Its key makes a repeat harmless.
    store = defaultdict(dict)
    channel.basic_qos(prefetch_count=10)
    for delivery, _, body in channel.consume(QUEUE):
        part = json.loads(body)
        parts = store[part["job_id"], part["revision"]]
        parts[part["part"]] = part
        channel.basic_ack(delivery.delivery_tag)
        if part["job_id"] == job["job_id"] and len(parts) == part["parts"]:
            break

print(part["status"], [chunk["text"] for number in sorted(parts) for chunk in parts[number]["chunks"]])
