"""A job's history in a sentence or two: why it is where it is. The commands and the dashboard say the same."""

from dataclasses import fields
from datetime import datetime
from typing import Any

from splitter.jobs.job import Event, Status
from splitter.store.operators.history import History
from splitter.store.operators.place_in_line import PlaceInLine


def report(history: History) -> dict[str, Any]:
    """One flat object, for JSON."""
    rest = _to_dict(history)
    return _to_dict(rest.pop("job")) | {"diagnosis": diagnose(history)} | rest


def diagnose(history: History) -> str:
    if history.request is None:
        return "A cancel came for this id, but no job has. The job will be cancelled if it arrives."
    said = _name_step(history) + _explain_status(history)
    if not history.unsent_parts:
        return said
    return (
        f"{said} The broker has not taken {count(history.unsent_parts, 'result part')} yet: "
        f"if that lasts, check that a queue is bound to result.{history.job.business}."
    )


def span(start: datetime | None, end: datetime | None) -> str:
    """Such as `4.2 s` or `3 h 20 min`."""
    seconds = max((end - start).total_seconds(), 0) if start and end else 0
    if seconds < 60:
        return f"{seconds:.1f} s" if seconds < 10 else f"{int(seconds)} s"
    minutes, hours, days = int(seconds // 60), int(seconds // 3600), int(seconds // 86400)
    if days:
        return f"{days} d {hours % 24} h"
    return f"{hours} h {minutes % 60} min" if hours else f"{minutes} min {int(seconds % 60)} s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _name_step(history: History) -> str:
    job, steps = history.job, history.request.steps if history.request else []
    if len(steps) < 2 or job.status == Status.SUCCEEDED:
        return ""
    return f"It {'stopped' if job.finished_at else 'is'} at step {job.step + 1} of {len(steps)}, {job.task_type}. "


def _only_splits(history: History) -> bool:
    """Of several steps, the database does not say which one splits."""
    return bool(history.request and history.request.rule and len(history.request.steps) == 1)


def _explain_status(history: History) -> str:
    job, now = history.job, history.now
    if history.standing:
        return f"Accepted {span(job.queued_at, now)} ago. {_explain_wait(history.standing, job.task_type)}"
    if job.due_at and job.due_at < now:
        return _explain_overdue(history)
    match job.status:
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
            return (
                f"It succeeded {span(job.queued_at, job.finished_at)} after it was accepted. "
                f"Its last run took {span(job.started_at, job.finished_at)} of that."
            )
    return f"It was cancelled {span(job.finished_at, now)} ago."


def _explain_wait(place: PlaceInLine, task_type: str | None) -> str:
    ahead = f"{count(place.ahead, 'job')} ahead of it"
    line = f"It has {'about ' if place.other_businesses else ''}{ahead}"
    if not place.instances:
        return f"{line}, and no instance is alive."
    if not place.slots:
        return f"{line}, and no live instance has slots for the task type {task_type}: see SPLITTER_CAPACITY."
    slots = f"{place.slots_in_use:,} of {count(place.slots, 'slot')} for {task_type} in use"
    if place.slots_in_use < place.slots:
        return f"{line}, with {slots}. If it does not start, see its business's SPLITTER_BUSINESS_LIMITS."
    return f"{line}, with {slots}."


def _explain_suspension(history: History) -> str:
    job, now = history.job, history.now
    since = next((entry.last_at for entry in reversed(history.timeline) if entry.event == Event.SUSPENDED), None)
    ago = span(max(filter(None, [since, job.started_at]), default=None), now)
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


def _explain_overdue(history: History) -> str:
    job = history.job
    what = {
        Status.RUNNING: f"The lease of {job.instance} ran out",
        Status.SUSPENDED: "The converter's time ran out" if _only_splits(history) else "Its callback was due",
        Status.RETRY_WAIT: "Its retry fell due",
    }[Status(job.status)]
    return f"{what} {span(job.due_at, history.now)} ago. Any live instance will move the job on."


def _to_dict(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
