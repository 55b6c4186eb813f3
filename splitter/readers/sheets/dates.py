"""A spreadsheet's dates and times, which are counts of days, in ISO order."""

from datetime import datetime, timedelta

_DAY = 86_400
_MOST_DECIMALS = 3  # of a second
_EPOCH_1900 = datetime(1899, 12, 30)
_EPOCH_1904 = datetime(1904, 1, 1)
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900


def write_date(days: float, letters: str, from_1904: bool) -> str:
    """`letters` are those of the display format. They say which parts are shown, though not how."""
    decimals = min(letters.count("0"), _MOST_DECIMALS)
    seconds, rest = divmod(round(abs(days) * _DAY * 10**decimals), 10**decimals)
    fraction = f".{rest:0{decimals}}" if rest else ""
    is_time = not ("y" in letters or "d" in letters) and ("h" in letters or "s" in letters)
    if "[" in letters or (days < 0 and is_time):
        return "-" * (days < 0) + _duration(seconds, with_seconds="s" in letters) + fraction
    if days < 0:
        seconds, fraction = -seconds, ""
    epoch = _EPOCH_1904 if from_1904 else _EPOCH_1900 + timedelta(days=days < _FALSE_LEAP_DAY)
    moment = epoch + timedelta(seconds=seconds)
    time = moment.time().isoformat("seconds" if "s" in letters else "minutes") + fraction
    has_time = "h" in letters or "s" in letters
    if is_time or (has_time and 0 <= days < 1):
        return time
    date = moment.date().isoformat()
    if "y" in letters and "d" not in letters:
        return date[:7] if "m" in letters else date[:4]
    return f"{date} {time}" if has_time and seconds % _DAY else date


def _duration(seconds: int, with_seconds: bool) -> str:
    minutes, rest = divmod(seconds, 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{rest:02}" if with_seconds else "")


def write_iso(stamp: str) -> str:
    """For a date that is stored as text, such as `2023-03-15T10:05:00`."""
    date, _, time = stamp.partition("T")
    time = time[:8].removesuffix(":00")
    return date if time in ("", "00:00") else f"{date} {time}".strip()
