"""A Celery worker that loses no job, with nothing switched on that the job does not need."""

# The peers are not installed where the types are checked.
# mypy: disable-error-code="import-not-found, untyped-decorator"

import argparse
import os
from functools import cache

from celery import Celery, signals
from kombu import Producer, Queue

from splitter.broker.consumer import PREFETCH
from splitter.broker.topology import Topology

from .work import RESULT_KEY, counted, result_of

TOPOLOGY = Topology(os.environ["SPLITTER_NAMESPACE"])

app = Celery(broker=os.environ["SPLITTER_AMQP_URL"])
app.conf.update(
    # For not losing jobs.
    task_acks_late=True,
    task_reject_on_worker_lost=True,
    broker_transport_options={"confirm_publish": True},
    task_queues=[Queue(TOPOLOGY.jobs, no_declare=True, queue_arguments={"x-queue-type": "quorum"})],
    task_default_queue=TOPOLOGY.jobs,
    # For its best cost.
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_disable_rate_limits=True,
    database_engine_options={"pool_pre_ping": False},
    broker_native_delayed_delivery_queue_type="classic",  # its 28 queues for delays stay empty, and these lie still
)


@cache
def producer() -> Producer:
    """One for each process. A pool's would be taken and given back for every task."""
    return Producer(app.connection_for_write().channel(), auto_declare=False)


def split(business: str, job_id: str, source: dict[str, str]) -> str:
    body = result_of(business, job_id, source)
    publish(job_id, body)
    return body.decode()


def count(earlier: int, job_id: str | None = None) -> int:
    """A trivial task of a chain. The last has the job's id."""
    if job_id:
        publish(job_id, counted(job_id, earlier + 1))
    return earlier + 1


def publish(job_id: str, body: bytes) -> None:
    producer().publish(
        body,
        exchange=TOPOLOGY.events,
        routing_key=RESULT_KEY,
        content_type="application/json",
        content_encoding="utf-8",
        delivery_mode=2,
        message_id=job_id,
        mandatory=True,
    )


def keep_database_connection(**_: object) -> None:
    """Otherwise the backend may open a connection for every task."""
    app.backend.session_manager.forked = True


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("concurrency", type=int)
    parser.add_argument("--store-results", action="store_true")
    arguments = parser.parse_args()
    if arguments.store_results:
        url = os.environ["SPLITTER_DATABASE_URL"].replace("postgresql", "db+postgresql+psycopg", 1)
        app.conf.update(result_backend=url, task_ignore_result=False)
        signals.worker_process_init.connect(keep_database_connection)
    app.conf.worker_prefetch_multiplier = max(1, PREFETCH // arguments.concurrency)  # as many in hand as the service
    app.task(split, name="split")
    app.task(count, name="count")
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=warning"]
    app.worker_main(["worker", "--pool=prefork", f"--concurrency={arguments.concurrency}", *quiet])


if __name__ == "__main__":
    main()
