"""`splitter jobs`: finds a job, says why it is where it is, and retries, cancels or erases it."""

import argparse
import sys
from collections.abc import Iterator

import orjson

from splitter.cli.errors import CommandError
from splitter.cli.operating import a_job_id, a_limit, a_name, add_action, with_database
from splitter.cli.tables import one_line, print_json, print_line, print_table
from splitter.jobs.job import Status
from splitter.store.database import Database
from splitter.store.operators import diagnosis, history, interventions, listing
from splitter.store.operators.history import History, NoSuchJobError
from splitter.store.operators.interventions import WrongStatusError
from splitter.store.operators.wording import count

_DUE_LABELS: dict[str, str] = {
    Status.RUNNING: "Lease ends",
    Status.SUSPENDED: "Answer due",
    Status.RETRY_WAIT: "Next try",
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    action = add_action(actions, "list", "list jobs, newest first")
    action.add_argument("--status", type=str.lower, choices=[status.value for status in Status])
    action.add_argument("--business", type=a_name)
    action.add_argument("--batch", type=a_job_id, metavar="JOB_ID", help="only the jobs of this batch")
    action.add_argument("--limit", type=a_limit, default=100, metavar="N", help="at most N (default: %(default)s)")
    action.set_defaults(act=_list)
    for name, act, summary in (
        ("show", _show, "say why a job is where it is, with its history and failed attempts"),
        ("retry", _retry, "run a failed or cancelled job afresh, or end a job's wait for its retry or run_at"),
        ("cancel", _cancel, "cancel a job that has not ended"),
        ("forget", _forget, "stop a job, and erase its source, its results and its id"),
    ):
        action = add_action(actions, name, summary)
        action.add_argument("business", type=a_name, metavar="BUSINESS")
        action.add_argument("job_id", type=a_job_id, metavar="JOB_ID")
        action.set_defaults(act=act)


def run(arguments: argparse.Namespace) -> None:
    try:
        with_database(lambda database: arguments.act(database, arguments))
    except (NoSuchJobError, WrongStatusError) as error:
        raise CommandError(one_line(str(error))) from None


async def _list(database: Database, arguments: argparse.Namespace) -> None:
    wanted = listing.Filter(arguments.status and Status(arguments.status), arguments.business, batch=arguments.batch)
    jobs = await listing.list_jobs(database, wanted, arguments.limit)
    if arguments.json:
        print_json(jobs)
        return
    columns = "business", "job_id", "status", "task_type", "priority", "attempts", "queued_at", "error_code"
    print_table([[name.upper() for name in columns], *([getattr(job, name) for name in columns] for job in jobs)])
    if len(jobs) == arguments.limit:
        print("There may be more: raise --limit.", file=sys.stderr)


async def _show(database: Database, arguments: argparse.Namespace) -> None:
    found = await history.load(database, arguments.business, arguments.job_id)
    if arguments.json:
        print_json(diagnosis.report(found))
        return
    print_line(diagnosis.diagnose(found))
    print_line()
    print_table((label, value) for label, value in _facts(found) if value is not None)
    if found.timeline:
        print_line()
        print_table([["AT", "REVISION", "WHAT HAPPENED"], *([e.at, e.revision, e.summary] for e in found.timeline)])
    if found.files and found.files.failures:
        print_line()
        print_table([["FAILED JOB", "CODE", "MESSAGE"], *found.files.failures])
    if found.failures:
        print_line()
        columns = "revision", "attempt", "task_type", "started_at", "failed_at", "instance", "code", "message"
        rows = ([getattr(failure, name) for name in columns] for failure in found.failures)
        print_table([[name.upper() for name in columns], *rows])


async def _retry(database: Database, arguments: argparse.Namespace) -> None:
    await interventions.retry(database, arguments.business, arguments.job_id)
    _confirm(arguments, Status.WAIT, "waits to run again")


async def _cancel(database: Database, arguments: argparse.Namespace) -> None:
    await interventions.cancel(database, arguments.business, arguments.job_id)
    _confirm(arguments, Status.CANCELLED, "is cancelled")


async def _forget(database: Database, arguments: argparse.Namespace) -> None:
    await interventions.forget(database, arguments.business, arguments.job_id)
    _confirm(arguments, None, "is erased")


def _confirm(arguments: argparse.Namespace, status: Status | None, outcome: str) -> None:
    if arguments.json:
        print_json({"business": arguments.business, "job_id": arguments.job_id, "status": status})
    else:
        print_line(f"The job {arguments.job_id} of {arguments.business} {outcome}.")


def _facts(found: History) -> Iterator[tuple[str, object]]:
    job = found.job
    yield from (("Business", job.business), ("Job", job.job_id), ("Status", job.status))
    if not (request := found.request):
        yield "Cancel came", job.finished_at
        return
    yield "In the batch", job.batch
    yield "Steps", ", ".join(request.steps) if len(request.steps) > 1 else None
    yield from (("Task type", job.task_type), ("Priority", job.priority), ("Rule", request.rule))
    yield "Options", orjson.dumps(request.options).decode() if request.rule else None
    yield from (("Source", request.source), ("Metadata", orjson.dumps(request.metadata).decode()))
    yield from (("Trace", request.traceparent), ("Revision", job.revision), ("Attempts", job.attempts))
    yield from (("Instance", job.instance), ("Run at", found.run_at) if found.run_at else ("Queued", job.queued_at))
    yield from (("Last started", job.started_at), ("Ended", job.finished_at))
    yield _DUE_LABELS.get(job.status, ""), job.due_at if job.attempts else None
    if found.parts or found.unsent_parts:
        yield from (("Result parts", found.parts), ("Unsent parts", found.unsent_parts))
    if (line := found.standing) and line.business_slots != 0:
        yield (
            "Ahead of it",
            f"{line.ahead:,}: {line.higher_priority:,} of higher priority, {line.same_business:,} of its business, "
            f"about {line.other_businesses:,} of other businesses",
        )
        yield (
            "Slots",
            f"{line.slots_in_use:,} of {line.slots:,} in use on {count(line.instances, 'live instance')}",
        )
