"""Times and counts as operators read them."""

from datetime import datetime


def span(start: datetime | None, end: datetime | None) -> str:
    return duration((end - start).total_seconds() if start and end else 0)


def duration(seconds: float) -> str:
    """Such as `4.2 s` or `3 h 20 min`."""
    if seconds < 60:
        return f"{max(seconds, 0):.1f} s" if seconds < 10 else f"{int(seconds)} s"
    minutes, hours, days = int(seconds // 60), int(seconds // 3600), int(seconds // 86400)
    if days:
        return f"{days} d {hours % 24} h"
    return f"{hours} h {minutes % 60} min" if hours else f"{minutes} min {int(seconds % 60)} s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
