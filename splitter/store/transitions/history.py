"""How a transition enters itself in its job's history, in the same statement."""


def noting(event: str, jobs: str) -> str:
    """An insert of the SQL expression `event` for each row of `jobs`, which has the job's columns as they are now.

    A repeat with nothing else changed only counts up, so a handler that snoozes every second adds one row.
    """
    return f"""
        insert into history
            (job, revision, step, attempt, suspension, event, task_type, instance, queued_at, started_at)
        select id, revision, step, attempts, suspension, {event}, task_type, instance, queued_at, started_at from {jobs}
        on conflict (job, revision, step, attempt, suspension, event)
            do update set times = history.times + 1, last_at = now()
    """
