"""A job's history in a sentence or two: why it is where it is. The commands and the dashboard say the same."""

from dataclasses import fields
from itertools import pairwise
from typing import Any

from splitter.jobs.batch import Tally
from splitter.jobs.job import Event, Status
from splitter.store.operators.history import History
from splitter.store.operators.listing import Listed
from splitter.store.operators.place_in_line import PlaceInLine
from splitter.store.operators.wording import count, duration, span


def report(history: History) -> dict[str, Any]:
    """One flat object, for JSON."""
    rest = _to_dict(history)
    if files := history.files:
        failures = [failure._asdict() for failure in files.failures]
        rest["files"] = _to_dict(files) | {"live": files.live, "failures": failures}
    return _to_dict(rest.pop("job")) | {"diagnosis": diagnose(history)} | rest


def diagnose(history: History) -> str:
    if history.request is None:
        return "A cancel came for this id, but no job has. The job will be cancelled if it arrives."
    sentences = _count_files(history.files), _name_step(history), _explain_status(history), _explain_unsent(history)
    return " ".join(filter(None, sentences))


def _name_step(history: History) -> str:
    job, steps = history.job, history.request.steps if history.request and not history.request.is_batch else []
    if len(steps) < 2 or job.status == Status.SUCCEEDED:
        return ""
    return f"It {'stopped' if job.finished_at else 'is'} at step {job.step + 1} of {len(steps)}, {job.task_type}."


def _only_splits(history: History) -> bool:
    return bool(history.request and history.request.only_splits)


def _explain_status(history: History) -> str:
    job, now = history.job, history.now
    if history.standing:
        return f"{_name_beginning(history)} {span(job.queued_at, now)} ago. {_explain_wait(history.standing, job)}"
    if job.due_at and job.due_at < now:
        return _explain_overdue(history)
    match job.status:
        case Status.RUNNING if job.started_at is None:
            return f"It has a slot on {job.instance}, and waits for a worker process: see SPLITTER_PROCESSES."
        case Status.RUNNING:
            return f"Attempt {job.attempts} has been running on {job.instance} for {span(job.started_at, now)}."
        case Status.SUSPENDED:
            return _explain_suspension(history)
        case Status.RETRY_WAIT if not job.attempts:
            return f"It asked not to run before its run_at, which is in {span(now, job.due_at)}."
        case Status.RETRY_WAIT:
            return f"{_explain_retry(history)} The next try is in {span(now, job.due_at)}."
        case Status.FAILED:
            return f"It failed with {job.error_code} after {count(job.attempts, 'attempt')}."
        case Status.SUCCEEDED:
            return _explain_success(history)
    return f"It was cancelled {span(job.finished_at, now)} ago."


def _name_beginning(history: History) -> str:
    if history.run_at:
        return "It fell due"
    return "Accepted" if history.job.revision == 1 else f"Revision {history.job.revision} began"


def _explain_wait(place: PlaceInLine, job: Listed) -> str:
    task_type = job.task_type
    if place.business_slots == 0:
        return f"It cannot start: SPLITTER_BUSINESS_LIMITS gives {job.business} no slots."
    ahead = f"{count(place.ahead, 'job')} ahead of it"
    line = f"It has {'about ' if place.other_businesses else ''}{ahead}"
    if not place.instances:
        return f"{line}, and no instance is alive."
    if not place.slots:
        return f"{line}, and no live instance has slots for the task type {task_type}: see SPLITTER_CAPACITY."
    if place.business_slots and place.is_at_limit:
        limit = count(place.business_slots, "slot")
        return f"{line}, and {job.business} is at its limit of {limit}: see SPLITTER_BUSINESS_LIMITS."
    slots = f"{place.slots_in_use:,} of {count(place.slots, 'slot')} for {task_type} in use"
    if place.slots_in_use < place.slots:
        return f"{line}, with {slots}. If it does not start, see its business's SPLITTER_BUSINESS_LIMITS."
    return f"{line}, with {slots}."


def _explain_suspension(history: History) -> str:
    job, now = history.job, history.now
    since = next((entry.last_at for entry in reversed(history.timeline) if entry.event == Event.SUSPENDED), None)
    ago = span(max(filter(None, [since, job.started_at]), default=None), now)
    if history.files:
        return f"It has waited {ago} for them."
    if job.due_at is None:
        return f"It was suspended {ago} ago, with no deadline."
    if _only_splits(history):
        return f"It went to the converter {ago} ago, which has {span(now, job.due_at)} left to answer."
    return f"It was suspended {ago} ago, and waits {span(now, job.due_at)} more for its callback."


def _explain_retry(history: History) -> str:
    job = history.job
    # A snooze puts a job off with no failure.
    if any((failure.revision, failure.attempt) == (job.revision, job.attempts) for failure in history.failures):
        return f"Attempt {job.attempts} failed with {job.error_code}."
    return "The converter was busy." if _only_splits(history) else "Its handler asked to run again later."


def _explain_success(history: History) -> str:
    job = history.job
    who, beginning = ("It", "was accepted") if job.revision == 1 else (f"Revision {job.revision}", "began")
    took = span(job.queued_at, job.finished_at)
    said = f"{who} succeeded {took} after it {'fell due' if history.run_at else beginning}"
    first = history.timeline[0]
    is_revised = job.revision > 1 and (first.revision, first.event) == (1, "accepted")
    said += f", and {span(first.at, job.finished_at)} after the job was accepted." if is_revised else "."
    if history.files:
        return said
    last_run = f"last run took {span(job.started_at, job.finished_at)}"
    if suspended_s := _seconds_suspended(history):
        where = "at the converter" if _only_splits(history) else "suspended"
        return f"{said} It was {where} for {duration(suspended_s)}, and its {last_run}."
    return f"{said} Its {last_run}."


def _seconds_suspended(history: History) -> float:
    """In the present revision. A suspension that a start follows had its answer already."""
    entries = (entry for entry in history.timeline if entry.revision == history.job.revision)
    return sum(
        (after.at - entry.at).total_seconds()
        for entry, after in pairwise(entries)
        if entry.event == Event.SUSPENDED and after.event != "started"
    )


def _explain_overdue(history: History) -> str:
    job = history.job
    what = {
        Status.RUNNING: f"The lease of {job.instance} ran out",
        Status.SUSPENDED: "The converter's time ran out" if _only_splits(history) else "Its callback was due",
        Status.RETRY_WAIT: "It fell due",
    }[Status(job.status)]
    return f"{what} {span(job.due_at, history.now)} ago. Any live instance will move the job on."


def _count_files(files: Tally | None) -> str:
    if files is None:
        return ""
    counts = {"succeeded": files.succeeded, "failed": files.failed, "cancelled": files.cancelled, "to go": files.live}
    some = ", ".join(f"{jobs:,} {kind}" for kind, jobs in counts.items() if jobs)
    return f"It is a batch of {count(files.total, 'job')}{some and ': '}{some}."


def _explain_unsent(history: History) -> str:
    if not history.unsent_parts:
        return ""
    parts = count(history.unsent_parts, "result part")
    if history.broker_is_away:
        return f"The broker (RabbitMQ) is unavailable, and gets {parts} when it is back."
    return (
        f"The broker has not taken {parts} yet: "
        f"if that lasts, check that a queue is bound to result.{history.job.business}."
    )


def _to_dict(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
